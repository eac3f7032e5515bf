#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Each report, whole: of a change that fails in many ways, of one that passes, and of broken runs.
. cases/reports/support/made.sh

sed -i '/^merged_floor/a folder_floors = util' dwarfscope.conf
accuracy_floors 100 5
printf 'version 1\nmerged 60 75.1\narm64 55 0\nx86_64 70.5 40\nutil/ 100 0\n' >reports/coverage.floors
printf 'version 1\narm64 unit/big too slow\n' >reports/allowed.skips
printf '%s\n' 'arm64 regs/'{read,gone}@gcc 'x86_64 regs/read@gcc' >cases/names
unused helper >util/helper.c
cat >"$scratch/walk.c" <<'END'
int walk(int n)
{
	int sum = 0;

	while (n-- > 0 && sum < 9)
		sum += n;
	if (sum < 0) {
		sum = -sum;
		/* Never. */
		sum++;
	}
	if (n)
		return 0;
	return sum;
}
END
sed '10d; 12,13d' "$scratch/walk.c" >lib/walk.c
commit 'Walk <n> steps'
head=$(git rev-parse HEAD)
cp "$scratch/walk.c" lib
unused unbuilt >lib/new.c

subtests() { echo "\"subtests\":[$(joined "$@" | sed -E 's/([^,]*):(\w*)/{"name":"\1","status":"\2"}/g')]"; }
first=arm64/shard-1-of-2 second=arm64/shard-2-of-2
ran $first "$(joined "$(result regs/read@gcc pass '"seconds":1.25')" \
	"$(result regs/read@clang fail "\"seconds\":0.5,\"reason\":\"a < b\\nfailed\",\"log\":\"one\\ntwo\\n\",
		\"attempts\":1,\"failures\":1,$(subtests sp:skip pc:fail fp:pass)")" \
	"$(result types/known@gcc pass "\"reason\":\"XFAIL 1 point\",$(subtests old:fail new:pass)")" \
	"$(result types/racy@gcc fail '"reason":"exit status 1","attempts":3,"failures":1')")" \
	'"seconds":61.4,"accel":"tcg","versions":{"gcc":"12.2","qemu":null,"kernel":"6.1"}'
ran $second "$(joined "$(result always fail '"log":"first\nlast\n","attempts":2,"failures":2')" \
	"$(result racy fail '"log":"alone","attempts":2,"failures":1')" \
	"$(result unit/big skip '"reason":"too slow"')" "$(result unit/noted pass '"reason":"took two tries"')" \
	"$(result unit/partly pass "$(subtests a:pass b:skip)")" "$(result unit/whole pass "$(subtests a:pass)")")"
ran arm64+next "$(result regs/read@gcc pass)"
ran x86_64 "$(joined "$(result regs/read@gcc pass)" "$(result regs/read@clang pass)" \
	"$(result unit/big skip '"reason":"no memory"')")"
ran host "$(result unit/whole pass)"
ran tools '' '"errors":["the build failed"]'
printf '\0booted\0\n' >build/results/$first/console.log

counted $first lib/walk.c walk@1=2 1=2 3=2 5=7/5/2/5/0 6=5 7=2/0/2 8=0 10=0 12=2/0/2 13=0 14=2
counted $first arch/arm64/a64.c on_arm64@1=1 1=1 3=1
for part in $second arm64+next; do
	counted "$part" lib/sign.c sign@1=1 1=1 3=1/1/0 4=1 5=0/-/- 6=0 7=0
done
counted arm64+next lib/walk.c walk@1=0 1=0 3=0 5=0/-/-/-/- 6=0 7=0/-/- 8=0 10=0 12=0/-/- 13=0 14=0
counted x86_64 lib/walk.c walk@1=1 1=1 3=1 5=1/0/1/0/0 6=0 7=1/0/1 8=0 10=0 12=1/0/1 13=0 14=1
counted x86_64 lib/sign.c sign@1=3 1=3 3=3/0/3 4=0 5=3/2/1 6=2 7=1
counted x86_64 arch/x86/code.c on_x86@1=1 1=1 3=0
counted host util/helper.c helper@1=4 1=4 3=4

# row RESOLVER PROGRAMS VARIANT EXACT COARSE AMBIGUOUS WRONG UNKNOWN
row() {
	echo "{\"resolver\":\"$1\",\"programs\":\"$2\",\"variant\":\"$3\",\"toolchain\":\"cc 1\",\"exact\":$4,
		\"coarse\":$5,\"ambiguous\":$6,\"wrong\":$7,\"unknown\":$8,\"judged\":$(($4 + $5 + $6 + $7 + $8))}"
}
stored $first score.json "\"arch\":\"arm64\",\"toolchain\":\"cc 1\",\"rows\":[$(joined \
	"$(row dwarfscope cases gcc-O2 0 0 0 0 0)" "$(row perf cases all 10 0 0 40 150)" \
	"$(row dwarfscope cases all 150 20 10 4 16)" "$(row dwarfscope generated all 100 0 0 0 0)" \
	"$(row dwarfscope python all 90 4 2 1 3)")],
	\"unknown_reasons\":[{\"reason\":\"call\",\"count\":19},{\"resolver\":\"perf\",\"reason\":\"no type\",\"count\":150}],
	\"wrong\":[{\"program\":\"p\",\"variant\":\"gcc-O2\",\"source\":\"p.cc:3\",\"instruction\":\"ldr w0, [x1]\",
		\"answer\":\"box<int>.end\",\"truth\":\"box<int>.begin\"},{\"resolver\":\"perf\",\"answer\":\"int\"}]"

stored $first comparison.json "\"base\":\"$head\",\"broke\":[{\"name\":\"regs/read@clang\",\"points\":[\"pc\"]}],
	\"unchanged\":[{\"name\":\"regs/read@gcc\"},{\"name\":\"types/known@gcc\",\"points\":[\"old\"]}]"
stored $second comparison.json "\"base\":\"$head\",\"unchanged\":[{\"name\":\"unit/whole\"},{\"name\":\"regs/read@tcc\"}],
	\"fixed\":[{\"name\":\"unit/partly\",\"points\":[\"a\"],\"still_failing\":[\"c\"]}]"
stored x86_64 comparison.json "\"base\":\"$head\",\"fixed\":[{\"name\":\"regs/read@gcc\"}]"

kept='{"type":"struct kept","unit":"lib/walk.c","old":{"size":8,"holes":1,"padding":0},"new":{"size":8,"holes":0,"hole_bytes":0}}'
layouts $first "\"structs\":[$kept,$(changed_struct 'struct box' 64 65),$(changed_struct 'struct less' 16 8)],
	\"touched_at_base\":[$(joined "$(touched 'struct box' 64 60 last 1000 10)" "$(touched 'struct gone' 8 0 a 999 30)")],
	\"touched\":[$(joined "$(touched 'struct box' 65 64 last 250 20)" "$(touched 'struct box' 65 0 first 500 5)" \
		"$(touched 'struct busy' 128 127 z 1234567 30)" "$(touched 'struct missed' 1 0 a 1 31)")]"
layouts $second "\"touched\":[$(touched 'struct box' 65 8 second 100 1)]"
layouts x86_64 "\"structs\":[$kept,$(changed_struct 'struct box' 64 56)],\"touched\":[$(touched 'struct box' 56 0 first 0 2)]"

# planted FILE LINE COLUMN FROM TO CODE FATE
planted() { printf '{"file":"%s","line":%d,"column":%d,"from":"%s","to":"%s","code":"%s","fate":"%s","tests":1}' "$@"; }
# This older run is left from before the split, and counts for nothing.
ran arm64 '' '"started":"2000-01-01T00:00:00Z"'
mutants "$head" false "$(joined "$(mutant lib/sign.c killed)" "$(mutant lib/sign.c unbuilt)" \
	"$(planted lib/walk.c 10 6 ++ -- '\t\tsum++;' uncovered)" "$(planted lib/walk.c 12 2 ! '' '\t!n;' survived)" \
	"$(planted cli/moved.c 1 3 + - '\tn + 1;' survived)")"

cat >build/history.jsonl <<'END'
{"version":1,"commit":"1111111111aa","subject":"First","passed":false,"time":"2001-01-01T00:00:00Z","runs":{"arm64":{"passed":9,"lines":3,"lines_hit":2}}}
{"version":1,"commit":"2222222222bb","subject":"Second","uncommitted":true,"passed":false,"time":"2001-01-02T00:00:00Z","runs":{"arm64":{"passed":2,"judged":8,"exact":7,"wrong":0,"flaky":[{"name":"racy","attempts":4,"failures":3}]}}}
{"version":1,"commit":"1111111111aa","subject":"First","passed":true,"time":"2001-01-03T00:00:00Z","runs":{"merged":{"lines":10,"lines_hit":9}}}
END

before=$EPOCHSECONDS
fails harness gate dashboard BASE=HEAD
as_expected failed.txt
complete
for file in index.html summary.md junit.xml cobertura.xml coverage.info badge.svg; do
	reading $site/$file
	as_expected "failed.$file"
done
reading $site/coverage/merged/{index.html,lib/index.html,lib/walk.c.gcov.html}
as_expected failed.view.html
succeeds tail -1 build/history.jsonl
as_expected failed.history.jsonl
xpath cobertura.xml 'string(/*/@timestamp)'
((before <= output && output <= EPOCHSECONDS + 1)) || fail "the timestamp $output is not the time"
reading $site/logs/{arm64-3.txt,$first/console.log.txt}
prints 'regs/read@clang on arm64: a < b failed' 'make repro CASE=regs/read@clang' '' one two ' booted '
succeeds env -C $site find logs coverage/arm64 coverage/x86_64/arch -type f
output=$(LC_ALL=C sort <<<"$output")
prints coverage/arm64/{arch/arm64/{a64.c.gcov,index},index,lib/{index,{new,sign,walk}.c.gcov}}.html \
	coverage/x86_64/arch/x86/{code.c.gcov,index}.html logs/arm64+next/run.json logs/arm64-{1,2,3,6}.txt \
	logs/$first/{comparison.json,console.log.txt,layouts.json,run.json,score.json} \
	logs/$second/{comparison,layouts,run}.json logs/{host,tools}/run.json logs/x86_64/{comparison,layouts,run}.json

# A project with one run, no floors, and a source in its root.
project plain
measured arm64
succeeds harness gate dashboard BASE=HEAD
as_expected passed.txt
complete
reading $site/{summary.md,badge.svg,index.html,coverage/arm64/{index.html,a.c.gcov.html}}
as_expected passed.site

# One run has lost its coverage, one was killed, and one has its structs' profile and nothing else.
cd "$scratch/tree"
rm -r build
git checkout -q . && git clean -qf
ran arm64
mkdir build/results/host && touch build/results/host/sources.sha256
ran x86_64
counted x86_64 arch/x86/code.c 1=1 3=1
stored x86_64 layouts.json '"touched":[]'
fails harness gate dashboard BASE=HEAD HISTORY_APPEND=0
as_expected broken.txt
complete
succeeds sed '/^<h2 id="trends"/,/^<h2 id="runs"/d' $site/index.html
as_expected broken.index.html
