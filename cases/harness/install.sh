#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# make install gives a command that works, and a library that pkg-config finds.
. cases/harness/support/expect.sh

prefix=$temporary/prefix

succeeds make "-j$(nproc)" install O="$work/install-build" CFLAGS=-O0 PREFIX="$prefix"
cd "$temporary"
succeeds "$prefix/bin/dwarfscope" regs --arch arm64
says '\<sp\>.*\<31\>'

read -ra flags < <(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --cflags --libs libdwarfscope)
succeeds gcc -Wall -Werror -o shared "$source_root/cases/harness/support/installed.c" "${flags[@]}"
succeeds env LD_LIBRARY_PATH="$prefix/lib" ./shared
says '^sp is 31$'

rm "$prefix"/lib/*.so*
read -ra flags < <(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --static --cflags --libs \
	libdwarfscope)
succeeds gcc -Wall -Werror -o static "$source_root/cases/harness/support/installed.c" "${flags[@]}"
succeeds ./static
says '^sp is 31$'
