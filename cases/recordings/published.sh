#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Each recording in the folder PERF_DATA gives the count that its README.md lists, from a file and
# through a pipe. A row of that list is: | `FILE` | SAMPLES | anything |
set -euo pipefail

if [ -z "${PERF_DATA:-}" ]; then
	echo 'PERF_DATA names no folder of published recordings'
	exit 4
fi

count() {
	"$O/bin/dwarfscope" stacks --format json "$1" 2>/dev/null | jq -e .frames[0].address | wc -l
}

checked=0
# shellcheck disable=SC2016 # The backquotes are Markdown's.
while read -r name samples; do
	found="$(count "$PERF_DATA/$name") $(count - < <(cat "$PERF_DATA/$name"))"
	if [ "$found" != "$samples $samples" ]; then
		echo "$name: $found samples from the file and a pipe, not $samples"
		exit 1
	fi
	checked=$((checked + 1))
done < <(sed -n 's/^| `\([^`]*\)` | \([0-9]*\) |.*/\1 \2/p' "$PERF_DATA/README.md")
echo "$checked recordings"
[ "$checked" -gt 0 ]
