#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Functions that are too large get a reason within a cap on memory, and the others their answers.
#
# usage: limits.sh DWARFSCOPE CLANG
. cases/harness/support/expect.sh

"$2" --target=aarch64-linux-gnu -fuse-ld=lld -nostdlib -shared -DLARGE -o "$temporary/large" \
	cases/unit/fixtures/limits.S

ulimit -v $((3 << 20)) -s 512
succeeds "$1" types "$temporary/large" --jobs 1
says 'far_too_deep_struct.*unknown: type-limit' 'plain.*struct pair \+0 first'
for place in {too_long_function,ladder_of_loops,too_many_{states,facts,ranges}}.0x0 \
	too_long_function.0x1000004; do
	says "${place}[[:space:]].*unknown: work-limit"
done
rm "$temporary/large"
