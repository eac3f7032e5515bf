#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# A runner that ends before its plan does fails the run, though no test has failed.
. cases/harness/support/scratch.sh

enter_scratch_tree
add_fault first <<<'true'
# shellcheck disable=SC2016 # The guest expands it.
add_fault kills-runner <<<'kill -KILL $PPID'

fails make check ARCH=arm64 CASE=fault
says 'ERROR incomplete plan: 1 of 2 tests did not run' '^1 passed, 1 failed, 0 skipped$'
