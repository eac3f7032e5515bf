# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Words from all over Power's encoding space, by a linear congruential generator, for the
# instructions that compilers seldom emit. --defsym COUNT=n sets the number of rounds.
	.set state, 1
	.rept COUNT
	.set state, state * 6364136223846793005 + 1442695040888963407
	.set word, state >> 32 & 0xffffffff
	.long word
# Opcode 31 has most instructions. Many are valid only with some fields zero.
	.long 31 << 26 | (word & (0x3ffffff ^ (state >> 20 & 1) * 0xf801))
# A prefix, with its reserved bits zero, may not cross 64 bytes.
	.long 1 << 26 | (state >> 6 & 0x213ffff), word
	.endr
