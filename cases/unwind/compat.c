// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * An i386 program on the x86_64 kernel: its samples have the kernel's mask, but another register
 * table, 32-bit stack words and another vDSO.
 *
 * @arch: x86_64
 * @target: i386
 * @variants: gcc-O2 clang-O2-nopie
 * @shape elf: Machine: +Intel 80386
 */
#include "cases/unwind/signals.h"
#include "cases/unwind/two_calls.h"

int main(void)
{
	sample_in_leaf();
	sample_in_handlers();
	return 0;
}
