#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# A guest that stops answering, or never boots, fails in bounded time.
. cases/harness/support/scratch.sh

enter_scratch_tree
add_fault first <<<'true'
add_fault hang timeout=1 <<<'kill -STOP -1'

fails make check ARCH=arm64 CASE=fault HARNESS_FLAGS=--patience=1
says 'ok    fault/first@sh' 'FAIL  fault/hang@sh: the guest hung' 'console.log'

fails make check ARCH=arm64 CASE=fault ACCEL=tcg HARNESS_FLAGS=--boot-limit=0.01
says 'ERROR the guest did not boot in time' '^0 passed, 2 failed, 0 skipped$'
