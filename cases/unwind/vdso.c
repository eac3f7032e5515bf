// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * A sample inside the vDSO, as it stores the time. It reads a coarse clock without the kernel on
 * any machine. No file holds it, and arm64's has no CFI.
 *
 * @variants: gcc-O2 clang-O2
 * @flags: -D_FILE_OFFSET_BITS=64 -D_TIME_BITS=64
 */
#include <time.h>

#include "cases/case.h"
#include "cases/sample.h"

opaque void read_clock(void)
{
	keep(clock_gettime(CLOCK_MONOTONIC_COARSE, (struct timespec *)sample_page));
}

int main(void)
{
	/* The vDSO's frame, and libc's. */
	expect_chain("* * ... read_clock " FROM_MAIN);
	read_clock();
	return 0;
}
