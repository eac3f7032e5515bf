# SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
# Every compressed instruction, then words from all over the 32-bit encoding space by a linear
# congruential generator. --defsym COUNT=n sets the number of those. Strip the result: objdump
# reads a mapping symbol's list of extensions again for each instruction.
	.attribute arch, "rv64gcqvh_zfh_zba_zbb_zbc_zbs_zk_zks_zicbom_zicbop_zicboz_zawrs_svinval"
	.set half, 0
	.rept 0x10000
	.if (half & 3) != 3
	.insn 2, half
	.endif
	.set half, half + 1
	.endr

	.set state, 1
	.rept COUNT
	.set state, state * 6364136223846793005 + 1442695040888963407
	.set word, (state >> 32 & 0xffffffff) | 3
	.if (word & 0x1f) != 0x1f
	.insn 4, word
	.endif
	.endr
