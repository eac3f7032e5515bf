#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Zero tests, only skips, missing coverage and a failed build are no success.
. cases/harness/support/scratch.sh

enter_scratch_tree
add_fault uninstrumented <<<'true'
add_fault skip host: <<<'echo not today; exit 4'

fails make check ARCH=arm64 TESTS= TEST_LISTS=
says 'ERROR zero tests in'

fails make check ARCH=arm64 CASE=fault/skip
says 'ERROR every test was skipped' '^0 passed, 0 failed, 1 skipped$'

fails make check ARCH=arm64 TESTS=fault/uninstrumented@sh TEST_LISTS=
says 'ok    fault/uninstrumented@sh' 'ERROR missing coverage'

echo 'not C' >lib/broken.c
fails make check ARCH=arm64
says 'ERROR arm64: the build failed' '^0 passed, 0 failed, 0 skipped$'
