# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Every opcode of s390x, with operands from a linear congruential generator, for the instructions
# that compilers seldom emit. --defsym COUNT=n sets the number of rounds.

# Many are valid only with some fields zero. The nops end whatever objdump makes of an invalid one.
	.macro instruction opcode, mask
	.set state, state * 6364136223846793005 + 1442695040888963407
	.set word, state >> 16 & 0xffffffffffff
	.irp field, 0, 1, 2, 3, 4
	.if state >> (6 + 2 * \field) & 1
	.set word, word & ~(0xff << 8 * \field)
	.endif
	.endr
	.set word, word & ~\mask | \opcode
	.short word >> 32
	.if word >> 46
	.short word >> 16 & 0xffff
	.endif
	.if word >> 46 == 3
	.short word & 0xffff
	.endif
	.fill 3, 2, 0x0707
	.endm

	.set state, 1
	.rept COUNT
	.set n, 0
	.rept 256
	instruction (n<<40), 0xff0000000000
	.irp first, 0x01, 0xb2, 0xb3, 0xb9, 0xe5
	instruction (\first<<40|n<<32), 0xffff00000000
	.endr
	.irp first, 0xe3, 0xe6, 0xe7, 0xeb, 0xec, 0xed
	instruction (\first<<40|n), 0xff00000000ff
	.endr
	.if n < 16
	.irp first, 0xa5, 0xa7, 0xc0, 0xc2, 0xc4, 0xc6, 0xc8, 0xcc
	instruction (\first<<40|n<<32), 0xff0f00000000
	.endr
	.endif
	.set n, n + 1
	.endr
	.endr
