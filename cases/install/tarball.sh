#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# The tarball of `make dist` builds without git, as a packager cross-builds it: here for i386.
#
# usage: tarball.sh CROSS_COMPILE SYSROOT_FLAG...
. cases/install/support.sh

cross=$1 sysroot=("${@:2}") stage=$temporary/stage

shows_only_the_api() {
	succeeds "${cross}nm" -g --defined-only --format=just-symbols "$1"
	says '^dws_regs_value$'
	fails grep -Ev '^(dws_|__x86\.get_pc_thunk\.)' <<<"$output"
}

clone_tree "$temporary/clone"
cd "$temporary"
succeeds make -C clone dist
tar -xf clone/build/dwarfscope-*.tar.gz
rm -rf clone
mkdir without-git
printf '#!/bin/sh\ntouch %s/git-ran\nexit 127\n' "$temporary" >without-git/git
chmod +x without-git/git
PATH=$temporary/without-git:$PATH

cd dwarfscope-*/
export DEB_HOST_ARCH=i386
export_debian_flags hardening=+all
export CPPFLAGS="$CPPFLAGS ${sysroot[*]}" LDFLAGS="$LDFLAGS ${sysroot[*]}"
succeeds make "-j$(nproc)" CROSS_COMPILE="$cross" WERROR=1
succeeds make install PREFIX=/usr DESTDIR="$stage"

# Under LTO each link compiles everything again, so a part of the library stands for the whole.
export_debian_flags optimize=+lto
succeeds make CROSS_COMPILE="$cross" CPPFLAGS="${sysroot[*]}" O=lto lto/lib/libdwarfscope.a \
	LIB_SRCS='lib/api.c lib/regs/sample.c'
shows_only_the_api lto/lib/libdwarfscope.a
cd "$temporary"
fails test -e git-ran

for file in bin/dwarfscope lib/libdwarfscope.so lib/libdwarfscope.a; do
	succeeds readelf -h "$stage/usr/$file"
	says 'Machine: +Intel 80386'
done
shows_only_the_api "$stage/usr/lib/libdwarfscope.a"

# The user's code has those thunks too, of which the linker keeps one copy.
write_namesakes namesakes.c
read -ra flags < <(PKG_CONFIG_SYSROOT_DIR=$stage PKG_CONFIG_PATH=$stage/usr/lib/pkgconfig \
	pkg-config --static --cflags --libs libdwarfscope)
succeeds "${cross}gcc" "${sysroot[@]}" -fPIC -o types namesakes.c \
	"$stage/usr/share/doc/dwarfscope/examples/types.c" "${flags[@]/#-ldwarfscope/-l:libdwarfscope.a}"
