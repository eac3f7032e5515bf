#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# The gate works on the oldest and the newest of Debian's kernels too.
. cases/kernel/support/tree.sh

for suite in bookworm sid; do
	enter_tree $suite out-$suite
	gate_names_return ARCH=arm64
done
