// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * A program whose CFI is only in .debug_frame, above a libc that has .eh_frame.
 *
 * @variants: gcc-O2 clang-O2
 * @flags: -fno-asynchronous-unwind-tables -fno-unwind-tables -fomit-frame-pointer
 * @shape elf: \.debug_frame
 */
#include "cases/case.h"
#include "cases/sample.h"

opaque void leaf(void)
{
	sample_here();
}

opaque void middle(void)
{
	leaf();
	barrier();
}

int main(void)
{
	expect_chain("leaf middle main ... _start");
	middle();
	return 0;
}
