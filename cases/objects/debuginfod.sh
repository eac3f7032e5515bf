#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# A stripped file gets its debug info from debuginfod, and only if the user has named a server.
# A folder stands in for the server.
#
# usage: debuginfod.sh DWARFSCOPE
. cases/harness/support/expect.sh

dwarfscope=$(realpath "$1") id=00112233445566778899aabbccddeeff00112233
cd "$temporary"
unset DEBUGINFOD_URLS
export DEBUGINFOD_CACHE_PATH=$PWD/cache

echo 'struct pear { int kind, weight; }; int weigh(struct pear *p) { return p->weight; }' >pear.c
gcc -O2 -g -fPIC -shared -Wl,--build-id=0x$id -o pear.so pear.c
mkdir -p server/buildid/$id
objcopy --only-keep-debug pear.so server/buildid/$id/debuginfo
strip pear.so

fails "$dwarfscope" types pear.so weigh
says 'pear.so: .*debug info'

succeeds env DEBUGINFOD_URLS="file://$PWD/server" "$dwarfscope" types pear.so weigh
says 'struct pear \+4 weight'
