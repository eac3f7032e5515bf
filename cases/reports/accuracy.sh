#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Which kinds of program the gate holds to accuracy floors, and how `floors` sets and raises those.
# shellcheck disable=SC2016
. cases/reports/support/made.sh

project accuracy 'accuracy_floors = accuracy.floors'
measured x86_64
export ARCH=x86_64

# scored TOOLCHAIN KIND:EXACT:WRONG...: the oracle judged 1000 instructions of each kind.
scored() {
	local rows=() row kind exact wrong

	for row in "${@:2}"; do
		IFS=: read -r kind exact wrong <<<"$row"
		rows+=("{\"resolver\":\"dwarfscope\",\"programs\":\"$kind\",\"variant\":\"all\",\"toolchain\":\"$1\",
			\"judged\":1000,\"exact\":$exact,\"wrong\":$wrong}")
	done
	stored x86_64 score.json "\"arch\":\"x86_64\",\"rows\":[$(joined "${rows[@]}")]"
}

# raised LINE...: `floors` says this of the accuracy floors.
raised() {
	succeeds harness floors
	only '.*at least.*'
	prints "$@"
}

echo $'[floors]\nversion=1' >accuracy.floors
scored A
judged 'x86_64 accuracy' 'FAIL the oracle judged no instruction' {cases,generated,python}': nothing was judged'
scored A cases:900:9 kernel:40:0
judged 'x86_64 accuracy' 'FAIL 47.00% exact, 0.45% wrong, of 2000 instructions' 'cases: no floor is set; `make floors` sets it' \
	{generated,python}': nothing was judged' 'kernel: no floor is set; `make floors` sets it'

# A new floor leaves its kind's leeway. Later runs tighten each of its two counts by itself.
scored A cases:900:9 generated:800:0 python:700:1 jq:600:0 kernel:40:0
raised 'x86_64 '{'cases: at least 900 exact, at most 9','generated: at least 800 exact, at most 0','python: at least 680 exact, at most 1','jq: at least 590 exact, at most 0','kernel: at least 0 exact, at most 0'}' wrong, under A'
scored A cases:899:8 generated:801:1 python:699:2
raised 'x86_64 cases: at least 900 exact, at most 8 wrong' 'x86_64 generated: at least 801 exact, at most 0 wrong'

# The gate misses jq, which has a floor here, but never the kernel. A partial run misses neither.
scored A cases:900:8 generated:801:0 python:680:1
judged 'x86_64 accuracy' 'FAIL 79.37% exact, 0.30% wrong, of 3000 instructions' 'jq: nothing was judged'
scored A cases:899:8 lua:1:1
succeeds "$tool" partial build/results/x86_64/score.json
prints 'cases: 899 exact of 1000 is under the floor of 900' 'note: lua: no floor is set; `make floors` sets it'

# Each further toolchain borrows from the first, until it has a group of its own.
scored B cases:809:11
succeeds "$tool" partial build/results/x86_64/score.json
prints 'cases: 809 exact of 1000 is under the floor of 810' 'cases: 11 wrong of 1000 is over the ceiling of 10' \
	'note: cases: B has no floor, and is held to at least 810 exact and at most 10 wrong; `make floors` sets its own'
raised 'x86_64 cases 2: at least 809 exact, at most 11 wrong, under B'
scored C cases:0:0
raised 'x86_64 cases 3: at least 0 exact, at most 0 wrong, under C'

# A row that sums all programs is the total.
scored A cases:900:8 all:500:5 generated:801:0
fails harness gate
has '50.00% exact, 0.50% wrong, of 1000 instructions'

# A group that the base had may not go, and the file must stay readable.
rm dwarfscope.floors
commit
export BASE=HEAD
judged 'lowered floors' 'ok none, since HEAD (BASE)'
sed -i '/ \(jq\|kernel\)]/,/^toolchain/d' accuracy.floors
judged 'lowered floors' 'FAIL 2 not accepted' 'floor x86_64 '{jq,kernel}' is gone' \
	"note: to accept one, end a commit's message with \`Gate-accept: floor x86_64 jq: REASON\`"
printf '[floors]\nversion=1\n[x86_64 cases]\ntoolchain=caf\351\n' >accuracy.floors
fails harness gate
says '^floors cannot be compared: accuracy.floors:4: expected the toolchain'
fails harness floors
has 'accuracy.floors:4: expected the toolchain'

rm -r build/results/x86_64
judged 'x86_64 accuracy' '- not judged without its results'
