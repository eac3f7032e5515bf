// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
// Words from all over the A64 encoding space, by a linear congruential generator, for the
// instructions that compilers seldom emit. --defsym COUNT=n sets their number.
	.set state, 1
	.rept COUNT
	.set state, state * 6364136223846793005 + 1442695040888963407
	.inst state >> 32 & 0xffffffff
	.endr
