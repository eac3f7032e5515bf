#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# The plugin's verdicts on cases/trace/kernel, whose comments have the right ones. TRACE_QEMU names
# another qemu-system-aarch64.
tool=$(realpath "$O")/bin/trace-lines
. cases/harness/support/expect.sh

temporary=$(realpath "$temporary")
tree="$temporary/a tree" out="$temporary/out,put"
sources=(arch/head.S init/main.c kernel/rules.c kernel/sys.c arch/kernel/sys.c)
qemu=("${TRACE_QEMU:-qemu-system-aarch64}" -M virt -cpu cortex-a57 -smp 2 -nodefaults -nic none
	-display none -serial "file:$temporary/console" -device "loader,addr=0x40200000,cpu-num=0"
	-device "loader,addr=0x40200000,force-raw=on,file=${temporary//,/,,}/Image")
cp -r cases/trace/kernel "$tree"
mkdir "$out"
cd "$tree"

# build ADDRESS FLAG...: the image runs at 0x40200000, wherever it is linked.
build() {
	(cd "$out" && aarch64-linux-gnu-gcc -O2 -g -ffreestanding -nostdlib -static -fno-pie -no-pie \
		-mgeneral-regs-only -fno-reorder-blocks -I"$source_root" -Wl,-Ttext="$1",--build-id,--no-warn-rwx-segments \
		-T "$tree/vmlinux.lds" \
		"${@:2}" "${sources[@]/#/$tree/}" "$source_root/harness/guest/marker.c" -o vmlinux)
	aarch64-linux-gnu-objcopy -O binary "$out/vmlinux" "$temporary/Image"
}

trace() {
	"$tool" "$out/vmlinux" "$out" "$@"
}

# verdicts_hold COMMAND...
verdicts_hold() {
	local expected

	succeeds trace "${sources[@]}" include/tiny.h kernel/absent.c -- "$@"
	says '^kernel/absent.c has no code$'
	never_says 'does not match'
	mapfile -t expected < <(grep -rn '[/*] is: ' . |
		sed -E 's|^\./([^:]*:[0-9]+):.* is: ([^*]*[^ *])( \*/)?$|^\1 \2$|')
	[ ${#expected[@]} -gt 20 ] || fail "only ${#expected[@]} lines have a verdict in a comment"
	says "${expected[@]}"
}

build 0x40200000
verdicts_hold timeout -s KILL 60 "${qemu[@]}"

echo '# A kernel that runs at other addresses than its own, with older DWARF and relative names'
build 0xffff800080000000 -gdwarf-4 -gz -fdebug-prefix-map="$tree"=.. -fdebug-prefix-map="$out"=debian/b
verdicts_hold timeout -s KILL 60 "${qemu[@]}"

echo "# Debian's names: relative for C, and absolute for assembly"
build 0x40200000 -fdebug-prefix-map="$tree/"= -Wa,--debug-prefix-map="$tree/"=/build/linux/
verdicts_hold timeout -s KILL 60 "${qemu[@]}"

echo '# A QEMU that is killed'
build 0x40200000 -DHANGS
# shellcheck disable=SC2016 # The inner shell expands these.
verdicts_hold bash -c 'timeout -s KILL 60 "$@" -pidfile "$0/pid" &
	until [ -s "$0/console" ] || ! kill -0 $!; do sleep 0.05; done
	kill -KILL "$(cat "$0/pid")"; wait $!' "$temporary" "${qemu[@]}"
says '^QEMU failed$'

echo '# Another kernel than the one that boots'
build 0x40200000 -Wl,--build-id=0x0123456789012345678901234567890123456789
cp "$temporary/Image" "$temporary/other"
build 0x40200000
cp "$temporary/other" "$temporary/Image"
fails trace kernel/sys.c -- timeout -s KILL 60 "${qemu[@]}"
says 'the kernel that booted is not .*/vmlinux$'

echo '# Sources that the kernel was not built from'
cp -r "$tree" "$temporary/copy"
cd "$temporary/copy"
succeeds trace "${sources[@]}"
never_says 'does not match'
sed -i 's/return 7/return 8/' kernel/sys.c
succeeds trace kernel/sys.c
says 'does not match: it was built from .*/a tree/kernel/sys.c, which differs'
cd "$tree"
touch -d tomorrow kernel/sys.c
succeeds trace kernel/sys.c
says '^kernel/sys.c does not match: the file has changed since it was linked'
mv "$tree" "$temporary/moved"
succeeds trace "${sources[@]}"
never_says 'does not match'
sed -i '1{G;G}' kernel/sys.c arch/head.S
sed -i 's/check(1)/(void)check(1)/; s/note(seen)/  &/' init/main.c
succeeds trace "${sources[@]}"
says '^kernel/sys.c does not match: it defines check\(\) on line 4, and the file does not' \
	'^arch/head.S does not match: it has code for line' \
	'^init/main.c does not match: it has code for line 18, column 2, where the file has none'

echo '# Files that are no vmlinux'
fails "$tool" "$temporary/Image" "$out" kernel/sys.c
says 'Image is not an ELF file'
fails "$tool" "$tool" "$out" kernel/sys.c
says 'so it is not a kernel|has no line table'
aarch64-linux-gnu-strip -g "$out/vmlinux"
fails trace kernel/sys.c
says 'has no line table: build it with CONFIG_DEBUG_INFO'
