#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# A debug file and its dwz file are found through symbolic links, however a relative link counts.
#
# usage: store.sh DWARFSCOPE
. cases/harness/support/expect.sh

dwarfscope=$(realpath "$1")
cd "$temporary"

echo 'struct pair { long first, second; }; long second(struct pair *p) { return p->second; }' >pair.c
gcc -O2 -g -fPIC -shared -Wl,--build-id=0xabcdef0123456789 -o pair.so pair.c
cp pair.so twin.so
dwz -m shared.dwz -M shared.dwz pair.so twin.so
objcopy --only-keep-debug pair.so pair.debug
objcopy --strip-all --add-gnu-debuglink=pair.debug pair.so

# Both are links into a store, where they have other names.
mkdir store
mv pair.debug store/1
mv shared.dwz store/2
ln -s store/1 pair.debug
ln -s store/2 shared.dwz
succeeds "$dwarfscope" types pair.so second
says 'struct pair \+8 second'

# The build id leads to the folder that has both.
rm pair.debug shared.dwz
mv store/2 store/shared.dwz
mkdir -p debug/.build-id/ab
ln -s ../../../store/1 debug/.build-id/ab/cdef0123456789.debug
succeeds "$dwarfscope" types pair.so second --debug-path debug
says 'struct pair \+8 second'
