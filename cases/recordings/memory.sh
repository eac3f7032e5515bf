#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# A recording of ten times the size takes no more memory, give or take a quarter.
set -euo pipefail
shopt -s inherit_errexit

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
export XDG_CACHE_HOME=$work/cache

# peak COMMAND FORM PROCESSES: in KiB. Only pipe mode goes through a pipe.
peak() {
	local measure=(/usr/bin/time -f %M -o "$work/peak" "$O/bin/dwarfscope" stacks --format folded)
	local expected="^brief;\[absent\] $3\$"

	if [ "$1" = report ]; then
		measure=("${measure[@]::6}" report) expected=" $3  total\$"
	fi
	shift
	if [ "$1" = pipe ]; then
		"$O/bin/write-long" "$@" | "${measure[@]}" -
	else
		"$O/bin/write-long" "$@" >"$work/data" && "${measure[@]}" "$work/data"
	fi 2>/dev/null >"$work/output"
	grep -q "$expected" "$work/output"
	cat "$work/peak"
}

# Without marks, the smaller one must already fill the window of two rounds.
for run in stacks:{file:1500,pipe:1500,zstd:1500,unmarked:5000} report:file:1500; do
	IFS=: read -r command form processes <<<"$run"
	small=$(peak "$command" "$form" "$processes")
	large=$(peak "$command" "$form" "${processes}0")
	echo "$run: $small KiB, and $large KiB at ten times the size"
	[ "$large" -le $((small * 5 / 4)) ]
done
