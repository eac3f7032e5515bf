@ SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
@ Words from all over the encoding spaces of A32 and Thumb, by a linear congruential generator, for
@ the instructions that compilers seldom emit. --defsym COUNT=n sets the number of rounds.
	.syntax unified
	.arch armv8-a
	.fpu crypto-neon-fp-armv8
	.set state, 1

	.macro next
	.set state, state * 6364136223846793005 + 1442695040888963407
	.set word, state >> 32 & 0xffffffff
	.endm

	.arm
	.rept COUNT
	next
	.inst word
	.inst word | 0xf0000000
@ Many are valid only with some fields all ones.
	.inst word | 0xf00 | (state >> 20 & 1) * 0xff000
	.endr

	.thumb
	.rept COUNT
	next
	.inst.w (0xe8000000 + word % 0x18000000) | (state >> 20 & 1) * 0xf000
@ No IT blocks, as most instructions may not stand in one.
	.set half, word % 0xe800
	.if (half >> 8) - 0xbf
	.inst.n half
	.endif
	.endr
