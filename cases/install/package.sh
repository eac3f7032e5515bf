#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Installed from a clone and from the Debian package, with the checkout gone, the command and every
# example work.
. cases/install/support.sh

prefix=$temporary/prefix package=$temporary/package stage="$temporary/a stage"

clone_tree "$temporary/clone"
cd "$temporary/clone"
export_debian_flags hardening=+all
succeeds make "-j$(nproc)" deb HARNESS_CFLAGS=-O0
succeeds dpkg-deb --field build/dwarfscope_*.deb Depends
says 'libdw1'
succeeds dpkg-deb -x build/dwarfscope_*.deb "$package"

# As under sudo: the flags are gone, and what was built with them is installed.
unset CFLAGS CPPFLAGS LDFLAGS
succeeds make install PREFIX="$prefix"
never_says '^  (CC|LD|AR) '
for file in bin/dwarfscope lib/libdwarfscope.so.0; do
	succeeds readelf -d "$prefix/$file"
	says BIND_NOW
	succeeds nm -D -u "$prefix/$file"
	says __stack_chk_fail
done

succeeds make install DESTDIR="$stage" LIBDIR=/usr/lib64
succeeds grep -x libdir=/usr/lib64 "$stage/usr/lib64/pkgconfig/libdwarfscope.pc"
succeeds make uninstall DESTDIR="$stage" LIBDIR=/usr/lib64
succeeds find "$stage" ! -type d
never_says .

# The flags that pkg-config prints lead to the folders, however the prefix was written.
odd="R&D's \"#1\" a|b"
for written in "$temporary/$odd" "../$odd" \~/"$odd"; do
	HOME=$temporary succeeds make install PREFIX="$written"
	PKG_CONFIG_PATH=$temporary/$odd/lib/pkgconfig succeeds pkg-config --cflags --libs libdwarfscope
	succeeds diff <(xargs -n1 <<<"$output") \
		<(printf '%s\n' "-I$temporary/$odd/include" "-L$temporary/$odd/lib" -ldwarfscope)
	HOME=$temporary succeeds make uninstall PREFIX="$written"
	succeeds find "$temporary/$odd" ! -type d
	never_says .
done

fails make O="$temporary/a folder"
says 'has a space'

cd "$temporary"
rm -rf clone
write_namesakes namesakes.c
gcc -O2 -g -o orders "$source_root/cases/profile/orders.c"
command -v perf >/dev/null || fail 'perf is missing: install linux-perf'
can_sample=true
perf record -q -N --no-bpf-event -e page-faults:u -c 100 --call-graph dwarf ./orders >/dev/null ||
	can_sample=false

# check_examples FOLDER LINKER_FLAG...
check_examples() {
	for example in "$1"/share/doc/dwarfscope/examples/*.c; do
		# shellcheck disable=SC2046 # pkg-config prints several words
		succeeds gcc -std=c99 -Wall -Wextra -Werror $(pkg-config --cflags libdwarfscope) \
			-o "$(basename "$example" .c)" "$example" namesakes.c "${@:2}"
	done
	succeeds ./registers
	says '^sp is DWARF register 31 and holds 0xfffff000$'
	succeeds ./types orders
	says '^0x[0-9a-f]+ struct order quantity$'
	$can_sample || return 0
	succeeds ./unwind
	says '^touch sample_faults main .*\(outermost\)$'
	succeeds ./recording perf.data
	says '^orders: main .*\(outermost\)$'
	succeeds ./accesses perf.data
	says '^struct order id < main .*/orders.c:[0-9]+ < '
	succeeds ./report perf.data
	says '^ +[0-9]+ struct order id$'
}

check_installation() {
	local -x PKG_CONFIG_PATH=$1/lib/pkgconfig
	local flags

	succeeds "$1/bin/dwarfscope" --version
	says "^dwarfscope $(pkg-config --modversion libdwarfscope)\$"
	succeeds "$1/bin/dwarfscope" types orders turnover
	says 'struct order \+64 quantity'
	read -ra flags < <(pkg-config --libs libdwarfscope)
	LD_LIBRARY_PATH=$1/lib check_examples "$1" "${flags[@]}"
	succeeds readelf -d types
	says 'NEEDED.*libdwarfscope\.so\.0'
	read -ra flags < <(pkg-config --static --libs libdwarfscope)
	check_examples "$1" "${flags[@]/#-ldwarfscope/-l:libdwarfscope.a}"
	succeeds readelf -d types
	never_says libdwarfscope
}

check_installation "$prefix"
PKG_CONFIG_SYSROOT_DIR=$package check_installation "$package/usr"
$can_sample || { echo 'this kernel does not let perf record: four examples did not run' && exit 4; }
