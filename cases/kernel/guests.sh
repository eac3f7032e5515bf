#!/bin/bash
# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# The other six guests boot a kernel that the harness has built from Debian's 6.12, and return coverage.
. cases/kernel/support/tree.sh

every_guest() {
	local arches=(i386 x86_64 arm riscv64 ppc64le s390x)

	gate_names_return ARCH="${arches[*]}"
	for arch in "${arches[@]}"; do
		succeeds grep -E "^DA:$at,[1-9]" "$out/results/$arch/coverage.info"
	done
}

# The part of the file for 32-bit kernels comes first.
high_registers() {
	insert arch/x86/kernel/perf_regs.c '^int perf_reg_validate\(' 'if \(!mask' <<<$'\tmask &= ~REG_NOSUPPORT;'
	fails harness setup check ARCH=i386 BASE=HEAD
	says '^The patch chose dwarfscope, for arch/x86/kernel/perf_regs.c' '^ +broke +dwarfscope/' \
		'ok +changed lines +1 of 1 covered'
}

enter_tree trixie out-guests
run_tests every_guest high_registers
