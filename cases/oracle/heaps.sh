#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# The judge's rules for allocated objects, and the scorecard's counts of executions and its floors.
set -euo pipefail
trap 'echo "$0:$LINENO: failed: $BASH_COMMAND"; cat "$work/said"' ERR

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
touch "$work/said"
known=$O/score/x86_64/heaps/known@clang-O2

verdicts() { "$O/bin/judge-test" known cases/tools/heaps/known/main.cc x86_64 "$@"; }
verdicts gnu "$known.trace"
verdicts llvm "$known-libcxx.trace"

# The same accesses, as if each size of block were a kernel's slab cache.
awk -F'\t' -v OFS='\t' '$1 == "block" { $0 = "slab" OFS $2 OFS "size-" $2 }
	$1 == "insn" && !seen++ { print "image" } { print }' "$known.trace" >"$work/kernel.trace"
verdicts kernel "$work/kernel.trace"

# edited SED-SCRIPT ARGUMENT...: scores the trace as one of lua's, once the script has edited it.
edited() {
	sed -e '2s/known/lua/' -e "$1" "$known.trace" >"$work/lua.trace"
	"$O/bin/score" --arch x86_64 --dwarfscope "$work/resolver" --out "$work/out" "${@:2}" \
		<(echo "$work/lua.trace") >"$work/said" 2>&1
}
fails() { if edited "$@"; then false; fi; }
said() { grep -qE "$1" "$work/said"; }
answers() { printf '#!/bin/sh\necho '\''%s'\''\n' "$1" >"$work/resolver" && chmod +x "$work/resolver"; }

# One instruction that ran a million times is one of many by instruction, and all by execution.
answers ''
edited ''
grep -qP '\tmain.cc:\d+ statements\tstruct Order\[\]\t1$' "$work/out/origins.tsv"
pc=$(grep -P '\tstruct Guarded.second \+8, 8 bytes\tstatements\tno-row\t1$' "$work/out/findings.tsv" | cut -f4)
hot="/^tally.store.${pc#0x}\\t/s/1\$/1000000/"
answers '{"pc":"'"$pc"'","access":"store","status":"typed","type":"Guarded","offset":8,"member":"second"}'
edited "$hot"
said '^real-heaps +all +[0-9]{2} \| +[1-9]\.[0-9]% +0.0% +0.0% +0.00% +9[0-9.]+%$'
said '^real-heaps +all +1000[0-9]{3} \| +100.0% +0.0% +0.0% +0.00% +0.0%$'
tr -d ' \n' <"$work/out/score.json" | grep -qE '"executions":\{"judged":1000[0-9]{3},"exact":1000000,'

# A run of some programs is held to their floors alone, and the gate misses none that it has.
printf '[floors]\nversion=1\n' >"$work/floors"
edited '' --floors "$work/floors" --partial
said 'note: lua: no floor is set'
"$O/bin/score" --raise --floors "$work/floors" "$work/out/score.json" >"$work/said"
printf '[%s]\nexact=1\nwrong=0\ntoolchain=cc\n' 'x86_64 jq' 'x86_64 kernel' >>"$work/floors"
edited '' --floors "$work/floors" --partial
fails '' --floors "$work/floors"
said 'jq: nothing was judged'
if said 'kernel: '; then false; fi
sed -i s/second/first/ "$work/resolver"
fails '' --floors "$work/floors" --partial
said 'lua: 1 wrong of [0-9]+ is over the ceiling of 0$'

echo 'labelled Table' >"$work/labels"
fails "s,^labels.*,labels\\t$work/labels,"
said 'labels:1: expected PLACE \[TEXT\] = TYPE$'
fails '/^block/d'
said 'a bad line'
