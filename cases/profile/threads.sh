#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Runs threads.c, which ThreadSanitizer fails if it sees a race.
#
# usage: threads.sh THREADS ELF
set -euo pipefail

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# gcc 12's runtime needs addresses randomised by at most 28 bits. A container may forbid setarch.
fixed=(setarch -R)
"${fixed[@]}" true 2>/dev/null || fixed=()
"${fixed[@]}" "$1" "$(realpath "$2")" "$work/perf.data"
