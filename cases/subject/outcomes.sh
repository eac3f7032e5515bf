#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# perf-outcomes on made-up runs: the expected failures that it writes, and what it says changed.
outcomes=$O/bin/perf-outcomes
# shellcheck source=cases/harness/support/expect.sh
. cases/harness/support/expect.sh

# record NAME FIELDS 'TEST|STATUS|REASON|LOG'...
record() {
	local folder=$temporary/$1 fields=$2 tests=() name status reason log

	for test in "${@:3}"; do
		IFS='|' read -r name status reason log <<<"$test"
		tests+=("{\"name\": \"$name\", \"status\": \"$status\", \"reason\": \"$reason\", \"log\": \"$log\"}")
	done
	mkdir "$folder"
	(IFS=, && echo "{\"version\": 1, \"arch\": \"arm64\", $fields \"tests\": [${tests[*]}]}") >"$folder/run.json"
}

record base '' 'regs/a@gcc|pass||' 'types/b@clang|pass|XFAIL 2|failed: x\nfailed: y\n' \
	'types/b@gcc|pass|XFAIL 1|failed: x\n' 'unwind/c@gcc|pass||' 'unwind/d@gcc|pass||'
record patched '' 'regs/a@gcc|fail|exit status 1|failed: lr\nBROKEN: lr\n' \
	'types/b@clang|pass|XPASS 1 point|failed: x\n' 'types/b@gcc|pass|XFAIL 1|failed: x\n' \
	'unwind/c@gcc|skip|no unwinder|' 'unwind/d@gcc|pass||'
record late '' 'regs/a@gcc|fail|TIMEOUT|'
record panicked '"errors": ["a panic"],'

# listed TEST...: all the tests that there are.
listed() {
	printf '%s ./runner\n' "$@" >"$temporary/tests"
}

# renews RUN LINE...: after that run, the expected failures are those lines.
renews() {
	succeeds "$outcomes" expect "$temporary/$1" "$temporary/tests" "$temporary/expected"
	succeeds grep -v '^#' "$temporary/expected"
	[ "$output" = "$(printf '%s\n' 'version 1' "${@:2}")" ] || fail 'the wrong expected failures'
}

listed regs/a@gcc types/b@{gcc,clang} unwind/{c,d}@gcc
renews base 'types/b@* x' 'types/b@clang y'

# A test that is left out or skipped keeps its lines, also those that it shared with one that ran.
listed regs/a@gcc types/{b,a}@{gcc,clang} unwind/{c,d}@gcc
record new '' 'types/a@clang|fail||failed: z z\nBROKEN: z z\n' 'types/a@gcc|fail||failed: z z\nBROKEN: z z\n'
renews new 'types/a@* z z' 'types/b@* x' 'types/b@clang y'
record variant '' 'types/a@gcc|skip|no typeoff|' 'types/b@gcc|pass|XPASS 1 point|'
renews variant 'types/a@* z z' 'types/b@clang x' 'types/b@clang y'
# One that has gone loses them.
listed types/b@{gcc,clang}
renews base 'types/b@* x' 'types/b@clang y'

for refused in 'late:did not finish' 'panicked:broke: a panic' 'none:run.json'; do
	fails "$outcomes" expect "$temporary/${refused%%:*}" "$temporary/tests" "$temporary/refused"
	says "${refused#*:}"
	[ ! -e "$temporary/refused" ] || fail 'a refused run was written'
done
echo 'version 2' >"$temporary/newer"
fails "$outcomes" expect "$temporary/base" "$temporary/tests" "$temporary/newer"
says 'newer:1: its format is version 2, and this tree reads version 1'

# tidies TEXT: as the guest gets it.
tidies() {
	printf '%b' "$1" >"$temporary/edited"
	"$outcomes" tidy "$temporary/edited" "$temporary/tidy" && cat "$temporary/tidy"
}

succeeds tidies '\xef\xbb\xbf# Why.\r\n\r\n version  1 \r\n\ta/b@*\t finds x  y \r\n\r\nc/d@gcc z'
[ "$output" = $'version 1\na/b@* finds x  y\nc/d@gcc z' ] || fail 'it reads otherwise'
for refused in ':1: expected .version 1|' ':1: expected .version 1|a/b@c x' \
	':3: a point must follow|version 1\n\na/b@c ' ':2: .a/b. is neither|version 1\na/b x'; do
	fails tidies "${refused#*|}"
	says "edited${refused%|*}"
done

# compared RUN BASE-RUN
compared() {
	succeeds "$outcomes" compare "$temporary/$1" "$temporary/$2" 1a2b3c
}

fails "$outcomes" compare "$temporary/base" "$temporary/panicked" 1a2b3c
says 'broke: a panic'
succeeds "$outcomes" report "$temporary/base" update
says '2 tests failed as expected'
never_says 'FIXED|BASE'
compared base base
succeeds "$outcomes" report "$temporary/base" update
says 'fixed 0, broke 0 and left 5 unchanged'

compared patched base
fails "$outcomes" report "$temporary/patched" 'the command'
says '^FIXED arm64: types/b@clang' ': the command$' '^  fixed +types/b@clang$' '^ +y$' \
	'^  broke +regs/a@gcc$' '^ +lr$' '^  broke +unwind/c@gcc$' '^ +no unwinder$' \
	'^  unchanged types/b \(1\) unwind/d \(1\)$' 'fixed 1, broke 2 and left 2 unchanged'

# A crash fixes none of the points that it hides, and its cure breaks none of those that it shows.
record crashed '' 'types/b@clang|fail|exit status 1|failed: perf runs\nBROKEN: perf runs\n' \
	'types/b@gcc|skip|no typeoff|'
compared crashed base
fails "$outcomes" report "$temporary/crashed" update
says '^ +perf runs$' '^ +no typeoff$' 'fixed 0, broke 2 and left 0 unchanged'
compared base crashed
succeeds "$outcomes" report "$temporary/base" update
says 'fixed 2, broke 0 and left 3 unchanged'
succeeds "$outcomes" tolerate "$temporary/tolerated" "$temporary/crashed" "$temporary/late"
succeeds cat "$temporary/tolerated"
[ "$output" = $'version 1\ntypes/b@clang perf runs\ntypes/b@clang *\ntypes/b@gcc *\nregs/a@gcc *' ] ||
	fail 'the wrong failures are tolerated'
