#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# The scorecard, the floors and the shrinker's input, with stand-ins for dwarfscope and perf.
set -euo pipefail
trap 'echo "$0:$LINENO: failed: $BASH_COMMAND"; cat "$work/said"' ERR

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
seed=$O/score/x86_64/generated/seed-1.traces
everything=("$seed" "$O"/score/x86_64/{python,types/members}.traces)

score() {
	"$O/bin/score" --arch x86_64 --compilers 'cc 1' --python 'python 1' --out "$work/out" "$@" \
		>"$work/said" 2>&1
}
fails() { if score "$@"; then false; fi; }
said() { grep -qE "$1" "$work/said"; }
stand_in() { printf '#!/bin/sh\n%s\n' "$2" >"$work/$1" && chmod +x "$work/$1"; }

score --dwarfscope true "$seed"
said '^generated +gcc-O2 +[0-9]{3,} \| +0.0% +0.0% +0.0% +0.00% +100.0%$'
said '^Unknown to dwarfscope: no-row [0-9]+$'

# One row of each status, for loads of members that are not in arrays.
mapfile -t picked < <(grep -P '\tmovl? [^%]*\(%r[^s].\), %e..\t.*\t\w[\w ]*\.\w+ \+\d+, 4 bytes\t' \
	"$work/out/findings.tsv" | grep -F 'seed-1.c:' | cut -f4,5,8 | sed -n 1,4p)
IFS=$'\t.+,' read -r exact_pc _ _ type member offset _ <<<"${picked[0]}"
IFS=$'\t' read -r wrong_pc wrong_place wrong_truth <<<"${picked[1]}"
IFS=$'\t.+,' read -r doubt_pc _ _ doubt_type doubt_member doubt_offset _ <<<"${picked[2]}"
true_candidate="{\"type\":\"$doubt_type\",\"offset\":$doubt_offset,\"member\":\"${doubt_member% }\"}"
row() { printf '{"pc":"%s","access":"load",%s}\n' "${1%%$'\t'*}" "$2"; }
{
	row 0x1 '"status":"typed","type":"int","offset":0'
	row "$exact_pc" "\"status\":\"typed\",\"type\":\"$type\",\"offset\":$offset,\"member\":\"${member% }\",
		\"rules\":[\"load\",\"cast\"]" | tr -d '\n' && echo
	row "$wrong_pc" '"status":"typed","type":"struct <b>","rules":["cast"],"offset":0,"member":"x"'
	row "$doubt_pc" '"status":"ambiguous","candidates":[{"type":"a","member":"x"},{"type":"b"},'"$true_candidate]"
	row "${picked[3]}" '"status":"unknown","reason":"stumped"'
} >"$work/rows"
stand_in resolver "cat '$work/rows'"
score --dwarfscope "$work/resolver" "$seed"
said 'stumped 1$'
said '^load +proof +1 +0 +0 +0 +0$'
said '^cast +hint +1 +0 +0 +1 +0$'
said '^stack +proof +0 +0 +0 +0 +0$'
tr -d ' \n' <"$work/out/score.json" | grep -qE '"rule":"cast","kind":"hint","exact":1,[^}]*"wrong":1\}'
said "^$wrong_place: dwarfscope is wrong about \`mov"
said "types --explain .*seed-1@gcc-O2 $wrong_pc$"
grep -qP '^dwarfscope\tambiguous\t.*\ta\.x \+0 \| b \+0 \| ' "$work/out/findings.tsv"
tr -d ' \n' <"$work/out/score.json" | grep -qE '"exact":1,"coarse":0,"ambiguous":1,"unknown":[0-9]+,"wrong":1\}'
sed -n "${wrong_place##*:}p" "$work/out/failing/seed-1.c" | grep -F '// => ' | grep -qF "maybe ${wrong_truth% +*}"
[ "$(grep -c '// => ' "$work/out/failing/seed-1.c")" = 1 ]

# Without the true candidate, the ambiguous row is wrong too.
stand_in doubter "sed 's/,{[^{]*}]/]/' '$work/rows'"
score --dwarfscope "$work/doubter" "$seed"
said 'answer a\.x \+0 \| b \+0$'
tr -d ' \n' <"$work/out/score.json" | grep -qE '"ambiguous":0,"unknown":[0-9]+,"wrong":2\}'

sed -i 's/"member":"x"}$/"member":"x","storage":"stack"}/' "$work/rows"
score --dwarfscope "$work/resolver" "$seed"
grep -qF -e "=> ${wrong_truth% +*}" -e "; ${wrong_truth% +*}" "$work/out/failing/seed-1.c"

# perf names a sample by its period, and a bit-field with its width.
stand_in perf "echo ' 1 ;[.] f+0x1;struct nonesuch +0x8 (a.b:3)'; echo ' 2 ;[.] f+0x2;(stack operation)'
echo ' 3 ;[.] f+0x3;(unknown type) +0x4 (no field)'"
score --dwarfscope true --perf "$work/perf" "$seed"
said 'answer struct nonesuch.a.b \+8$'
said "^  $work/perf report -i .*seed-1@gcc-O2.data .* --time 1,1.5$"
said '\(stack operation\) 1, \(unknown type\) 1$'
[ "$(head -c 8 "$work"/out/perf/*.data)" = PERFILE2 ]
fails --dwarfscope true --perf true "$seed"
said 'must know .-s typeoff'

# Floors.
floors=$work/floors
printf '[floors]\nversion=1\n' >"$floors"
fails --dwarfscope true --floors "$floors" "${everything[@]}"
said 'python: no floor is set'
score --raise --floors "$floors" "$work/out/score.json"
score --dwarfscope true --floors "$floors" "${everything[@]}"
fails --dwarfscope "$work/resolver" --floors "$floors" "$seed"
said 'generated: 1 wrong of [0-9]+ is over the ceiling of 0$'
said 'python: nothing was judged'
score --raise --floors "$floors" "$work/out/score.json"
said '^x86_64 generated: at least 1 exact, at most 0 wrong$'
fails --dwarfscope true --floors "$floors" "${everything[@]}"
said 'generated: 0 exact of [0-9]+ is under the floor of 1$'
score --raise --floors "$floors" "$work/out/score.json"
[ ! -s "$work/said" ]

# Another toolchain is held to the first one's floor, loosened, until it has its own beside that.
fails --dwarfscope true --floors "$floors" --compilers 'cc 2' "${everything[@]}"
said 'note: generated: cc 2 has no floor, and is held to at least 1 exact and at most 0 wrong'
said 'generated: 0 exact of [0-9]+ is under the floor of 1$'
sed -i '/^.x86_64 generated.$/,/^exact/s/^exact=1$/exact=1000/' "$floors"
fails --dwarfscope "$work/resolver" --floors "$floors" --compilers 'cc 2' "$seed"
said 'generated: 1 exact of [0-9]+ is under the floor of 900$'
said 'generated: 1 wrong of [0-9]+ is over the ceiling of 0$'
score --raise --floors "$floors" "$work/out/score.json"
said '^x86_64 generated 2: at least 1 exact, at most 1 wrong, under cc 2$'
fails --dwarfscope true --floors "$floors" --compilers 'cc 2' "$seed"
said 'generated: 0 exact of [0-9]+ is under the floor of 1$'
fails --dwarfscope true --floors "$floors" "$seed"
said 'generated: 0 exact of [0-9]+ is under the floor of 1000$'

# Nothing passes by doing nothing.
stand_in crash 'printf "over\033whelmed\n" >&2; exit 3'
fails --dwarfscope "$work/crash" "$seed"
said 'crash types .*: over'$'\xef\xbf\xbd''whelmed$'
fails --dwarfscope echo "$seed"
said 'not a row of JSON'
fails --dwarfscope true /dev/null
said 'no instruction was judged'
head -n 1000 "$(cat "$seed")" >"$work/short.trace"
fails --dwarfscope true <(echo "$work/short.trace")
said 'short.trace:1001: the trace is cut short'
