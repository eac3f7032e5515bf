#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Two shards merge to the totals of one run, and one alone does not pass the gate.
. cases/harness/support/scratch.sh

enter_scratch_tree
# The scratch tree has too few cases for the committed floors.
sed -i 's/[0-9.]\+%/0.0%/g' reports/coverage.floors

# The tests and the covered lines and branches, as the history has them.
totals() {
	rm -f "$temporary/history"
	succeeds make dashboard gate ARCH=arm64 HISTORY="$temporary/history" >&2
	grep -o '"arm64":{[^}]*}' "$temporary/history"
}

succeeds make check ARCH=arm64
whole=$(totals)

succeeds make check ARCH=arm64 SHARD=1/2
fails make gate ARCH=arm64
says 'shard.* 2'

succeeds make check ARCH=arm64 SHARD=2/2
merged=$(totals)
echo "one run: $whole"
[ "$merged" = "$whole" ] || fail "two shards: $merged"
