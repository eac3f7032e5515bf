#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# With no tree, a collection comes from Debian's source and runs on the packaged kernel.
program=${O-}/bin/dwarfscope-harness
. cases/harness/support/expect.sh

cd "$temporary"
harness() { "$program" O=out ARCH=arm64 "$@"; }
built_at() { stat -c %z out/kernel/arm64/collection/size/size/get_size; }

succeeds harness check TARGETS='size x86'
says '^1 passed, 0 failed, 0 skipped$' '^subtests: 1 passed, 0 failed, 0 skipped$'
succeeds cat out/kernel/results/arm64/run.json
says '"name": ?"size/get_size"' '"name": ?"get runtime memory use"'

before=$(built_at)
succeeds harness run TARGETS=size
[ "$(built_at)" = "$before" ] || fail 'the collection was built again for nothing'

fails harness run TARGETS=x86
says 'x86 cannot run on'
