#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# The made-up inputs of bench-speed hold what docs/benchmarks.md says, for a small program that
# also stands for a kernel.
#
# usage: inputs.sh BENCH-INPUT BENCH-CALLS DWARFSCOPE X86_64-TOOL-PREFIX
set -euo pipefail

input=$(realpath "$1") calls=$(realpath "$2") dwarfscope=$(realpath "$3") x86=$4
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
export XDG_CACHE_HOME=$work/cache

{
	echo 'struct item { long a, b, c; }; struct cell { long x, y; } cells[256];'
	printf 'void f%s(struct item *p, long n) { p->a = n; p->b += n; p->c ^= n; }\n' {100..299}
} >program.c
"${x86}gcc" -O1 -g -nostdlib -static -Wl,-e,f100,--defsym,_text=f100,--undefined,_etext -o program program.c

make_input() { "$input" "${x86}objdump" operands "$1" program "$1.out"; }

# Prints the samples of a recording: all, those typed, and those typed by their data address.
counts() {
	"$dwarfscope" report -s type --no-shift --format json "$@" | grep '"kind":"event"' |
		grep -oP '"(samples|by_address)":\K\d+' | xargs
}

make_input names
sort -u names.out | grep -c '^f[12][0-9][0-9]$' | diff - <(echo 100)
make_input names-by-size
wc -l <names-by-size.out | diff - <(echo 100)
make_input operands
wc -l <operands.out | diff - <(echo 600)
make_input kernel
counts -k program kernel.out | diff - <(echo 100000 100000 0)
make_input loads
counts loads.out | diff - <(echo 1000000 1000000 0)
make_input addresses
# About a tenth of the addresses are in the global.
counts addresses.out | awk '{ print $1, $2, int($3 / 10000 + 0.5) }' | diff - <(echo 1000000 1000000 10)

for call in range register name; do
	xargs -a names.out "$calls" "$call" program | grep -E '^[0-9]+\.[0-9]+ microseconds$'
done
if "$calls" name program f100 absent 2>errors; then
	echo 'one function was enough for bench-calls' >&2
	exit 1
fi
grep -F 'only 1 of the functions' errors
