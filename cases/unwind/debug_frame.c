// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * A program whose CFI is only in .debug_frame, above a libc that has .eh_frame.
 *
 * @variants: gcc-O2 clang-O2
 * @flags: -fno-asynchronous-unwind-tables -fno-unwind-tables -fomit-frame-pointer
 * @shape elf: \.debug_frame
 */
#include "cases/unwind/two_calls.h"

int main(void)
{
	sample_in_leaf();
	return 0;
}
