// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Finds the register that a floating-point, vector or VSX instruction writes. */
#include "arch/powerpc/fields.h"

static bool altivec_writes_general(uint32_t word)
{
	switch (field(word, 10, 0)) {
	case 1228: /* vgnb */
		return true;
	case 1538: /* vclzlsbb, vctzlsbb */
		return field(word, 20, 16) <= 1;
	case 1602: /* vextractbm, vcntmbb and the like */
		return bit(word, 19);
	default: /* vextublx and the like */
		return matches(word, 0x63f, 0x60d);
	}
}

/* These conversions keep 64-bit integers in float registers, which code moves like floats. */
static void note_conversion(uint32_t word, struct insn *insn)
{
	bool is_vsx = primary_opcode(word) == 60;

	/* fcfid and xscvsxddp, with their unsigned and single forms */
	if (is_vsx ? matches(word, 0x6bc, 0x4a0) : matches(word, 0x6fe, 0x69c))
		insn->integer_source = vsx(word >> RB, is_vsx && bit(word, 1));
	/* fctid and xscvdpsxds, with their unsigned and truncating forms */
	if (is_vsx ? matches(word, 0x7bc, 0x520) : matches(word, 0x6fc, 0x65c))
		insn->integer_result = vsx(word >> RT, is_vsx && bit(word, 0));
}

/* Opcode 63 has the 128-bit numbers too: decimal ones in a pair, binary ones in a vector. */
static void floating_point(uint32_t word, struct insn *insn)
{
	unsigned int column = primary_opcode(word) == 63 ? field(word, 5, 2) : 0;

	clobber(insn, vsx(word >> RT, column == 2));
	if (column == 1)
		clobber(insn, vsx((word >> RT) + 1, false));
}

/* A comparison has a CR field in place of the register. Clobbering that register is harmless. */
bool ppc64_vector(uint32_t word, struct insn *insn)
{
	insn->writes_flags = true;
	switch (primary_opcode(word)) {
	case 4:
		clobber(insn,
			altivec_writes_general(word) ? general(word, RT) : vsx(word >> RT, true));
		break;
	case 60: /* xsxexpdp and xsxsigdp give integers */
		clobber(insn, matches(word, 0x1e07fc, 0x56c) ? general(word, RT) :
							       vsx(word >> RT, bit(word, 0)));
		note_conversion(word, insn);
		break;
	default:
		floating_point(word, insn);
		note_conversion(word, insn);
	}
	return true;
}

bool ppc64_vector_move(uint32_t word, struct insn *insn)
{
	switch (extended_opcode(word)) {
	case 6: /* lvsl and lvsr only look at the address */
	case 38:
		clobber(insn, vsx(word >> RT, true));
		return true;
	case 51: /* mfvsrd, mfvsrwz, mfvsrld */
	case 115:
	case 307:
		clobber(insn, general(word, RA));
		return true;
	case 177: /* to and from an accumulator, which stands for four registers */
		for (unsigned int i = 0; i < 4; i++)
			clobber(insn, vsx(field(word, 25, 23) * 4 + i, false));
		return true;
	case 179: /* mtvsrd, mtvsrwa, mtvsrwz, mtvsrws, mtvsrdd */
	case 211:
	case 243:
	case 403:
	case 435:
		clobber(insn, vsx(word >> RT, bit(word, 0)));
		return true;
	default:
		return false;
	}
}
