#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# perf, or $PERF, reads made-up Arm SPE recordings as we do.
set -euo pipefail

perf=${PERF:-perf}
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

ours() {
	"$O/bin/dwarfscope" stacks --format json "$work/data" 2>/dev/null | jq -r '
		(.memory | map_values(if . == null then "N/A" else . end)) as $m |
		"\(.tid) \(.cpu) \(.time) \(.data_address[2:]) \(.weight) \(.frames[0].address[2:])" +
		" \($m.op) \($m.tlb)|\($m.level) \(if $m.missed then "miss" else "hit" end)" +
		" \($m.snoop)|\($m.remote)"'
}

perfs() {
	"$perf" script -i "$work/data" --itrace=M --ns -F tid,cpu,time,addr,data_src,weight,ip \
		2>/dev/null | awk -F'|' -f "${0%.sh}.awk"
}

# compare MIDR CPUS FIELDS. Where perf knows no level, only what comes before it is compared.
compare() {
	"$O/bin/write-spe" "$work/data" "$1" "$2"
	paste -d'\n' <(ours | cut -d'|' -f"$3") <(perfs | cut -d'|' -f"$3") |
		awk -v midr="$1" 'NR % 2 { ours = $0; next }
			sub(/\|(N\/A|cache).*/, "") { sub(/\|.*/, "", ours) }
			ours != $0 && ++bad < 6 { print midr ": ours " ours "; perf " $0 }
			/\|/ { levels++ }
			END { exit bad || NR != 4096 || levels < 400 }'
}

if [[ $("$perf" version) != 'perf version '[0-6].* ]]; then
	for midr in 0x410fd0c0 0x410fd4f0 0xc00fac40 0x480fd060 0x12345678; do
		compare "$midr" 2 1-3
	done
fi
# An older perf knows only the old description and Neoverse's sources, and takes nothing from events.
compare 0x00000000410fd0c0 0 1-2
