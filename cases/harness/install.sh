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
succeeds gcc -Wall -Werror -o shared "$source_root/docs/examples/registers.c" "${flags[@]}"
succeeds gcc -g -Wall -Werror -o types "$source_root/docs/examples/types.c" "${flags[@]}"
succeeds env LD_LIBRARY_PATH="$prefix/lib" ./types types
says 'struct dws_access$'
succeeds env LD_LIBRARY_PATH="$prefix/lib" ./shared
says '^sp is 31$'

rm "$prefix"/lib/*.so*
read -ra flags < <(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --static --cflags --libs \
	libdwarfscope)
succeeds gcc -Wall -Werror -o static "$source_root/docs/examples/registers.c" "${flags[@]}"
succeeds ./static
says '^sp is 31$'

for header in "$prefix"/include/*.h "$prefix"/include/dwarfscope/*.h; do
	succeeds gcc -std=c99 -pedantic -Wall -Werror -fsyntax-only -I"$prefix/include" -xc "$header"
done

succeeds "$prefix/bin/dwarfscope" --version
says "^dwarfscope $(PKG_CONFIG_PATH=$prefix/lib/pkgconfig pkg-config --modversion libdwarfscope)\$"

cd "$source_root"
staged=(O="$work/install-build" CFLAGS=-O0 DESTDIR="$temporary/a stage" LIBDIR=/usr/lib64)
succeeds make install "${staged[@]}"
succeeds grep -x libdir=/usr/lib64 "$temporary/a stage/usr/lib64/pkgconfig/libdwarfscope.pc"
succeeds make uninstall "${staged[@]}"
succeeds find "$temporary/a stage" ! -type d
never_says .

fails make O="$temporary/a folder"
says 'has a space'

# Each command has a section in the man page, with the same options as its --help.
options() {
	grep -Eo -- '(^| |\[)--?[a-z][a-z-]*' | tr -d ' [' | grep -vx -- --help | sort -u
}

succeeds "$prefix/bin/dwarfscope" --help
mapfile -t commands < <(awk '/^  [a-z]/ { print $1 }' <<<"$output")
((${#commands[@]})) || fail "--help lists no command"
for command in "${commands[@]}"; do
	succeeds diff <("$prefix/bin/dwarfscope" "$command" --help | options) \
		<(sed -n "s/\\\\-/-/g; /^\.SS $command\$/,/^\.S[SH]/p" \
			"$prefix/share/man/man1/dwarfscope.1" | options)
done

# The package alone is enough to run the command, and to build and run its examples.
succeeds make deb O="$work/install-build" CFLAGS=-O0
succeeds dpkg-deb -x "$work"/install-build/dwarfscope_*.deb "$temporary/package"
cd "$temporary/package"
succeeds usr/bin/dwarfscope --version
read -ra flags < <(PKG_CONFIG_SYSROOT_DIR=$PWD PKG_CONFIG_PATH=usr/lib/pkgconfig \
	pkg-config --cflags --libs libdwarfscope)
for example in registers types; do
	succeeds gcc -g -o $example usr/share/doc/dwarfscope/examples/$example.c "${flags[@]}"
done
succeeds env LD_LIBRARY_PATH=usr/lib ./registers
says '^sp is 31$'
succeeds env LD_LIBRARY_PATH=usr/lib ./types types
says 'struct dws_access$'
