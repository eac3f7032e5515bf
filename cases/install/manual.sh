#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# The man pages, docs/cli.md and docs/api.md have the commands, options and headers that there are.
#
# usage: manual.sh DWARFSCOPE
. cases/harness/support/expect.sh

dwarfscope=$1

# The options that open the lines of the input.
options() {
	grep -Eo -- '^(-[a-z], )?--[a-z][a-z-]*' | sort
}

in_markdown() {
	sed -n "/^## $1\$/I,/^## /{ s/\`//g; s/^| //; p }" docs/cli.md
}

in_man_page() {
	sed -n "/^\.SS $1\$/I,/^\.S[SH] /{ s/\\\\-/-/g; s/^\.B //; p }" docs/man/dwarfscope.1
}

# with_groups READER SECTION: that section, and the groups of options that it says it includes.
with_groups() {
	"$1" "$2"
	while read -r group; do
		with_groups "$1" "$group"
	done < <("$1" "$2" | grep -Po '(takes|include) the \[?\K[a-z]+ options')
}

succeeds "$dwarfscope" --help
mapfile -t commands < <(awk '/^  [a-z]/ { print $1 }' <<<"$output")
((${#commands[@]})) || fail "--help lists no command"
for command in "${commands[@]}"; do
	"$dwarfscope" "$command" --help | sed -n 's/^  -/-/p' | options >"$temporary/$command"
	succeeds diff "$temporary/$command" <(with_groups in_markdown "$command" | options)
	succeeds diff "$temporary/$command" <(with_groups in_man_page "$command" | options)
done

for header in lib/include/dwarfscope/*.h; do
	succeeds grep -q "<dwarfscope/${header##*/}>" docs/man/libdwarfscope.3
	succeeds grep -q "dwarfscope/${header##*/}" docs/api.md
done
