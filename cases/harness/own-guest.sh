#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# A test with append= has a guest of its own, and what happens in that boot is its result.
. cases/harness/support/project.sh

subject 'list = list' 'go_on = yes'
add_fault alone append=mine=1 <<<'grep -q mine=1 /proc/cmdline'
add_fault unbootable append=rdinit=/none <<<'true'
add_fault shared <<<'! grep -q mine=1 /proc/cmdline'
fails harness run ARCH=arm64
says "FAIL  fault/unbootable@sh: the guest's kernel panicked" '^2 passed, 1 failed, 0 skipped$'

rm list
add_fault idle aside: <<<'true'
add_fault skips <<<'echo no hardware; exit 4'
fails harness run ARCH=arm64
says 'every test was skipped'

# Where the clock counts instructions, the time limit is one of real time.
rm list
add_fault spins 'icount=1 timeout=1' <<<'while :; do :; done'
fails harness run ARCH=arm64 PATIENCE=1
says 'FAIL  fault/spins@sh: the guest hung'
