#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# The whole wording of each check, on both sides of the conditions that decide it.
# shellcheck disable=SC2016
. cases/reports/support/made.sh

# The results.
project results
judged results 'FAIL there are none in build/results; run `make check` first'
shows tests '- no results to judge'
fails harness gate ARCH=arm64
shows results 'FAIL incomplete or refused' 'arm64: its results are missing from build/results; run `make check ARCH=arm64`'

measured arm64
measured arm64+next
for stale in 'b.h:b.h differs' 'c.h:b.h and 1 other file differ' 'd.h:b.h and 2 other files differ'; do
	touch "${stale%:*}"
	judged results 'FAIL incomplete or refused' \
		"arm64: stale results: ${stale#*:} from what was tested; run \`make check ARCH=arm64\`" \
		"arm64+next: stale results: ${stale#*:} from what was tested; run \`make check ARCH=arm64 KERNEL=...\`"
done
rm -r ./*.h build

# The split that started last counts, and a folder that names no possible shard is ignored.
measured arm64 '' '"started":"2001-01-02"'
measured arm64/shard-1-of-2 "$(result twice pass)" '"started":"2001-01-02"'
for name in 0-of-2 3-of-2 1-of-0 1-of-10001 1-of-x 1-to-3; do
	measured arm64/shard-$name '' '"started":"2001-01-09"'
done
judged results 'FAIL incomplete or refused' \
	'arm64: shard 2 of 2 is missing from build/results; run `make check ARCH=arm64 SHARD=2/2`'
measured arm64/shard-2-of-2 "$(result twice fail)" '"ok":false'
stored arm64/shard-1-of-2 comparison.json '"base":"a"'
stored arm64/shard-2-of-2 comparison.json '"base":"b"'
echo '{' >build/results/arm64/shard-1-of-2/score.json
judged results 'FAIL incomplete or refused' \
	'arm64/shard-1-of-2: build/results/arm64/shard-1-of-2/score.json: cut short, or not a JSON object' \
	"arm64/shard-2-of-2: build/results/arm64/shard-2-of-2/comparison.json: the run's other shards had another BASE" \
	'arm64: twice has two results'
shows tests 'FAIL 1 passed, 1 failed, 0 skipped'
rm -r build/results/arm64/shard-*
measured arm64/shard-1-of-1 "$(result a pass),$(result b pass)"
measured arm64/shard-10-of-10 '' '"started":"2000"'
rm build/results/arm64/{run.json,sources.sha256}
judged tests 'ok 2 passed, 0 failed, 0 skipped'
measured arm64/shard-1-of-1 "$(result a pass)" '"started":"1999"'
fails harness gate
says '^arm64: shard 9 of 10 is missing'
never_says 'shard 10 of 10 is missing'
rm -r build

# A run that says why it failed gets no second error.
measured arm64 "$(result a pass)" '"ok":false,"errors":["a panic"]'
judged tests 'FAIL 1 passed, 0 failed, 0 skipped' 'arm64: a panic'

# A partial run has no coverage to judge the change by.
measured arm64 "$(result a pass)" '"case":"a"'
BASE=HEAD judged 'changed lines' '- changed lines not gated: coverage data is missing'
measured arm64
BASE=HEAD succeeds "$tool" defer
shows 'changed lines'
BASE=mian succeeds "$tool" defer
shows base 'FAIL mian (BASE) names no commit; the nearest names are main and HEAD'

# The scope is named up to eight entries, and else by its patterns.
project scope 'gated = *.c'
touch {b..h}.c
fails harness gate
has 'Gating a.c, b.c, c.c, d.c, e.c, f.c, g.c and h.c of scope, by the results of nothing.'
touch i.c
fails harness gate
has "Gating '*.c' of scope, by the results of nothing."

# Raising moves each floor by itself.
project floors
measured arm64
counted arm64 b.c 1=1/1/0 2=0 3=1
succeeds harness floors
prints 'arm64: lines 0.0% -> 74.5%, branches 0.0% -> 49.5%'
reading dwarfscope.floors
prints 'version 1' '# run       lines  branches' 'arm64       74.5%     49.5%'
for row in '74.5 49.5:stays at 74.5% of lines and 49.5% of branches' '74.4 60:lines 74.4% -> 74.5%, branches 60.0% -> 60.0%' \
	'100.0 49.4:lines 100.0% -> 100.0%, branches 49.4% -> 49.5%'; do
	printf 'version 1\narm64 %s\n' "${row%:*}" >dwarfscope.floors
	succeeds harness floors
	prints "arm64: ${row#*:}"
done
printf 'version 1\narm64 1 100.1\n' >dwarfscope.floors
fails harness floors
shows floors 'FAIL dwarfscope.floors:2: a floor is a percentage from 0 to 100, with at most one decimal'

# From here on no check needs the changed lines, which take most of the gate's time.
gate() { DWS_PROGRAM='make' "$tool" defer; }

# The floors of the base must be readable, and a floor must still be for something that is measured.
commit
printf 'version 1\narm64 1 1\n' >dwarfscope.floors
export BASE=HEAD
fails harness gate
says '^floors cannot be compared: .*dwarfscope.floors:2: a floor is'
mkdir lib && touch lib/b.c
echo 'folder_floors = lib' >>dwarfscope.conf
printf 'version 1\nmerged 1 1\narm64 1.1 1\nlib/ 0 0\n' >dwarfscope.floors
commit
judged 'lowered floors' 'ok none, since HEAD (BASE)'
sed -i /^folder_floors/d dwarfscope.conf
printf 'version 1\narm64 1 1\nlib/ 0 0\n' >dwarfscope.floors
judged 'lowered floors' 'FAIL 3 not accepted' 'floor merged is gone from dwarfscope.floors' \
	'floor arm64 fell from 1.1% to 1.0% of lines' 'floor lib/ is for a folder that folder_floors does not name' \
	"note: to accept one, end a commit's message with \`Gate-accept: floor merged: REASON\`"

# The tests of the base are those that a run wrote down for that very commit.
project lost
head=$(git rev-parse HEAD)
accept="note: to accept one, end a commit's message with \`Gate-accept:"
listed() { printf '%s\n' "version 1, commit $1" "${@:2}" >build/results/arm64/base.tests; truncate -s-1 build/results/arm64/base.tests; }
measured arm64 "$(result a pass),$(result b pass)"
listed 0123456789 a c
judged 'lost tests' '- not judged: these results have no list of the tests at HEAD (BASE)'
shows 'lowered floors'
listed "$head" a b
measured arm64+next
judged 'lost tests' 'ok none of 2, since HEAD (BASE); not judged for arm64+next'
listed "$head" a c
judged 'lost tests' 'FAIL 1 not accepted' 'c no longer runs on arm64' "$accept c: REASON\`"
rm -r build/results/arm64+next
for broken in '"errors":["a panic"]' '"case":"a"'; do
	measured arm64 "$(result a pass)" "$broken"
	judged 'lost tests' '- not judged: these results have no list of the tests at HEAD (BASE)'
done
rm -r build

# A failure is newly expected if a line for it is new, unless a comparison judges it.
printf 'version 1\nold\nmore p\n' >dwarfscope.expected
commit
head=$(git rev-parse HEAD)
printf 'version 1\nnew\nmore q\nmore p\nold\npassing\n' >dwarfscope.expected
xfail() { result "$1" pass '"reason":"XFAIL"'; }
tests=$(joined "$(xfail more)" "$(xfail new)" "$(xfail old)" "$(result passing pass)" "$(result skipped skip '"reason":"why  not"')" "$(result worse fail)")
measured arm64 "$tests"
judged 'lost tests' 'FAIL 2 not accepted' {more,new}' is newly expected to fail on arm64' "$accept more: REASON\`"
shows skips

# patched NAME LINE...: the check of a comparison in which that test broke.
patched() {
	stored arm64 comparison.json "\"base\":\"$head\",\"broke\":[{\"name\":\"$1\",\"points\":[\"p\",\"q\"]}]"
	judged 'arm64 patch' "$2 fixed 0, broke 1 and left 0 unchanged, since ${head::10}" "${@:3}"
}
patched worse FAIL
shows 'lost tests' '- not judged: these results have no list of the tests at HEAD (BASE)'
for name in new skipped absent; do
	patched $name FAIL "$name broke: p and q" "$accept $name: REASON\`"
done
# With a list of skips, that list judges a test that now skips.
printf 'version 1\n\narm64 skipped why not\n' >dwarfscope.skips
patched skipped ok
shows skips 'ok dwarfscope.skips allows each' 'note: this change lets skipped skip on arm64: why  not'
patched new FAIL 'new broke: p and q' "$accept new: REASON\`"

stored arm64 comparison.json '"base":"0123456789abc"'
judged 'arm64 patch' 'ok fixed 0, broke 0 and left 0 unchanged, since 0123456789'
echo 'tolerate = yes' >>dwarfscope.conf
measured arm64 "$tests"
judged 'arm64 patch' 'FAIL the run excused what fails at 0123456789, not at HEAD (BASE): run the tests with this BASE'
BASE=none judged 'arm64 patch' 'ok fixed 0, broke 0 and left 0 unchanged, since 0123456789'
patched skipped ok

# A line for an architecture holds on its other kernels, and a reason may have a glob's characters.
rm -r build
measured arm64+next "$(result a pass),$(result b skip '"reason":"no [x]"'),$(result c skip '"reason":"old"')"
printf 'version 1\narm64 b no [x]\narm64+next c old\n' >dwarfscope.skips
commit
judged skips 'ok dwarfscope.skips allows each'
# A change cannot remove the list. The latest trailer that gives a reason counts.
rm dwarfscope.skips
for trailer in 'b: first' 'b: second' b; do
	git commit -q --allow-empty -m Explain -m "Gate-accept: $trailer"
done
BASE=HEAD~3 judged skips 'FAIL 1 not accepted, 1 accepted by a trailer' \
	"accepted: b skips with 'no [x]' on arm64+next, because: second" "c skips with 'old' on arm64+next" \
	"$accept c: REASON\`" 'note: a skip that is to stay needs a line `RUN TEST REASON` in dwarfscope.skips'
echo 'version 1' >dwarfscope.skips
BASE=none judged skips 'FAIL 2 not accepted' {"b skips with 'no [x]'","c skips with 'old'"}' on arm64+next' \
	'note: a skip that is to stay needs a line `RUN TEST REASON` in dwarfscope.skips'
measured arm64+next
judged skips
echo 'version 2' >dwarfscope.skips
judged skips 'FAIL dwarfscope.skips:1: its format is version 2, and this tree reads version 1'
rm dwarfscope.skips

# Mutants fail nothing unless the subject asks, and even then only with a base.
measured arm64
mutants "$head" false "$(mutant a.c unbuilt)"
judged mutants 'ok no fault to plant in the changed lines on arm64; 1 more did not build'
sed -i 's/"base":"[^"]*"/"base":null/; s/unbuilt/killed/' build/results/mutants.json
judged mutants 'ok 1 of 1 killed, 100.0%, in a sample with SEED=1 on arm64'
echo '{' >build/results/mutants.json
judged mutants '- build/results/mutants.json: cut short, or not a JSON object; run `make mutate`'
rm build/results/mutants.json
echo 'kill_mutants = yes' >>dwarfscope.conf
BASE=none judged mutants

# Lists and floors outside the tree are no part of the change.
project outside "floors = $scratch/own.floors" "skips = $scratch/own.skips" "expected = $scratch/own.expected"
printf 'version 1\nvax 1 1\narm64 0 0\n' >"$scratch/own.floors"
printf 'version 1\n* * *\n' >"$scratch/own.skips"
printf 'version 1\nknown\n' >"$scratch/own.expected"
measured arm64 "$(xfail known),$(result b skip '"reason":"no"')"
succeeds harness gate
shows skips "ok $scratch/own.skips allows each"
shows 'lowered floors'
