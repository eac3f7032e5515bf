#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# GDB=1 stops a test in the guest at main(), with its sources.
. cases/harness/support/scratch.sh

enter_scratch_tree
succeeds make repro ARCH=arm64 CASE=unit/util GDB=1 <<<$'break vec_grow\ncontinue\nbacktrace'
says 'main \(argc=2' '#0 +vec_grow ' 'at util/vec.c:[0-9]+' '^[0-9]+\s+size_t '
