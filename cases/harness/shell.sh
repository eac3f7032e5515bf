#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# make shell runs a command in the guest, in the mounted tree, and hands on its status.
. cases/harness/support/scratch.sh

enter_scratch_tree
# shellcheck disable=SC2016 # The guest expands it.
fails make shell ARCH=arm64 \
	CMD='echo "on $(uname -m)"; dwarfscope --version; head -c 6 Makefile >written; exit 7'
says '^on aarch64$' '^dwarfscope [0-9]' 'Error 7$'
[ "$(cat written)" = '# SPDX' ] || fail 'the guest did not read and write the tree'
