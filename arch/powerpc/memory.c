// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Lowers Power's loads and stores, from one table for each form of address. */
#include "arch/powerpc/fields.h"

/* The stack slot in which a PLT stub saves its caller's TOC pointer. */
#define TOC_SAVE_OFFSET 24

/* Which registers RT names. */
enum bank {
	NO_ACCESS,
	GPR,
	GPR_REVERSED, /* with its bytes in the other order */
	GPR_PAIR,     /* even and odd, of which the odd one is first in memory */
	GPR_PAIR_IN_ORDER,
	FPR,
	FPR_PAIR,
	VR,
	VSR_BIT_0, /* that bit picks the half of the VSX registers */
	VSR_BIT_3,
	VSR_PAIR,
};

enum {
	STORES = 1 << 0,
	UPDATES = 1 << 1, /* RA gets the address */
	SIGNED = 1 << 2,
	REAL = 1 << 3,
	RESERVED = 1 << 4, /* a store-conditional */
};

struct transfer {
	uint8_t bank;
	uint8_t size;
	uint8_t flags;
};

#define LOAD(bank, size, ...) { bank, size, 0 __VA_OPT__(| __VA_ARGS__) }
#define STORE(bank, size, ...) { bank, size, STORES __VA_OPT__(| __VA_ARGS__) }

/* By primary opcode. The indexed form of opcode n has the extended opcode 32 * (n - 32) + 23. */
static const struct transfer displaced[64] = {
	[32] = LOAD(GPR, 4),		       /* lwz */
	[33] = LOAD(GPR, 4, UPDATES),	       /* lwzu */
	[34] = LOAD(GPR, 1),		       /* lbz */
	[35] = LOAD(GPR, 1, UPDATES),	       /* lbzu */
	[36] = STORE(GPR, 4),		       /* stw */
	[37] = STORE(GPR, 4, UPDATES),	       /* stwu */
	[38] = STORE(GPR, 1),		       /* stb */
	[39] = STORE(GPR, 1, UPDATES),	       /* stbu */
	[40] = LOAD(GPR, 2),		       /* lhz */
	[41] = LOAD(GPR, 2, UPDATES),	       /* lhzu */
	[42] = LOAD(GPR, 2, SIGNED),	       /* lha */
	[43] = LOAD(GPR, 2, SIGNED | UPDATES), /* lhau */
	[44] = STORE(GPR, 2),		       /* sth */
	[45] = STORE(GPR, 2, UPDATES),	       /* sthu */
	[48] = LOAD(FPR, 4, REAL),	       /* lfs */
	[49] = LOAD(FPR, 4, REAL | UPDATES),   /* lfsu */
	[50] = LOAD(FPR, 8, REAL),	       /* lfd */
	[51] = LOAD(FPR, 8, REAL | UPDATES),   /* lfdu */
	[52] = STORE(FPR, 4, REAL),	       /* stfs */
	[53] = STORE(FPR, 4, REAL | UPDATES),  /* stfsu */
	[54] = STORE(FPR, 8, REAL),	       /* stfd */
	[55] = STORE(FPR, 8, REAL | UPDATES),  /* stfdu */
};

/* By the primary opcode from 56 on, and the two bits below a displacement in words. */
static const struct transfer word_displaced[8][4] = {
	[56 - 56] = { LOAD(GPR_PAIR, 8) },
	[57 - 56] = { LOAD(FPR_PAIR, 16), {}, LOAD(VR, 8, REAL), LOAD(VR, 4, REAL) },
	[58 - 56] = { LOAD(GPR, 8), LOAD(GPR, 8, UPDATES), LOAD(GPR, 4, SIGNED) },
	[61 - 56] = { STORE(FPR_PAIR, 16), {}, STORE(VR, 8, REAL), STORE(VR, 4, REAL) },
	[62 - 56] = { STORE(GPR, 8), STORE(GPR, 8, UPDATES), STORE(GPR_PAIR, 8) },
};

/* By the opcode of the word after an eight-byte prefix. */
static const struct transfer prefixed[64] = {
	[41] = LOAD(GPR, 4, SIGNED),	    /* plwa */
	[42] = LOAD(VR, 8, REAL),	    /* plxsd */
	[43] = LOAD(VR, 4, REAL),	    /* plxssp */
	[46] = STORE(VR, 8, REAL),	    /* pstxsd */
	[47] = STORE(VR, 4, REAL),	    /* pstxssp */
	[50] = LOAD(FPR, 16),		    /* plxv */
	[51] = LOAD(VR, 16),		    /* plxv */
	[54] = STORE(FPR, 16),		    /* pstxv */
	[55] = STORE(VR, 16),		    /* pstxv */
	[56] = LOAD(GPR_PAIR_IN_ORDER, 8),  /* plq */
	[57] = LOAD(GPR, 8),		    /* pld */
	[58] = LOAD(VSR_PAIR, 32),	    /* plxvp */
	[60] = STORE(GPR_PAIR_IN_ORDER, 8), /* pstq */
	[61] = STORE(GPR, 8),		    /* pstd */
	[62] = STORE(VSR_PAIR, 32),	    /* pstxvp */
};

/* By the extended opcode. A size of 0 means that a register gives the size. */
static const struct transfer indexed[1024] = {
	[21] = LOAD(GPR, 8),			/* ldx */
	[53] = LOAD(GPR, 8, UPDATES),		/* ldux */
	[149] = STORE(GPR, 8),			/* stdx */
	[181] = STORE(GPR, 8, UPDATES),		/* stdux */
	[341] = LOAD(GPR, 4, SIGNED),		/* lwax */
	[373] = LOAD(GPR, 4, SIGNED | UPDATES), /* lwaux */

	[52] = LOAD(GPR, 1),		      /* lbarx */
	[116] = LOAD(GPR, 2),		      /* lharx */
	[20] = LOAD(GPR, 4),		      /* lwarx */
	[84] = LOAD(GPR, 8),		      /* ldarx */
	[276] = LOAD(GPR_PAIR, 8),	      /* lqarx */
	[694] = STORE(GPR, 1, RESERVED),      /* stbcx. */
	[726] = STORE(GPR, 2, RESERVED),      /* sthcx. */
	[150] = STORE(GPR, 4, RESERVED),      /* stwcx. */
	[214] = STORE(GPR, 8, RESERVED),      /* stdcx. */
	[182] = STORE(GPR_PAIR, 8, RESERVED), /* stqcx. */

	[790] = LOAD(GPR_REVERSED, 2),	/* lhbrx */
	[534] = LOAD(GPR_REVERSED, 4),	/* lwbrx */
	[532] = LOAD(GPR_REVERSED, 8),	/* ldbrx */
	[918] = STORE(GPR_REVERSED, 2), /* sthbrx */
	[662] = STORE(GPR_REVERSED, 4), /* stwbrx */
	[660] = STORE(GPR_REVERSED, 8), /* stdbrx */

	[853] = LOAD(GPR, 1),	/* lbzcix */
	[821] = LOAD(GPR, 2),	/* lhzcix */
	[789] = LOAD(GPR, 4),	/* lwzcix */
	[885] = LOAD(GPR, 8),	/* ldcix */
	[981] = STORE(GPR, 1),	/* stbcix */
	[949] = STORE(GPR, 2),	/* sthcix */
	[917] = STORE(GPR, 4),	/* stwcix */
	[1013] = STORE(GPR, 8), /* stdcix */

	[855] = LOAD(FPR, 4),	     /* lfiwax */
	[887] = LOAD(FPR, 4),	     /* lfiwzx */
	[983] = STORE(FPR, 4),	     /* stfiwx */
	[791] = LOAD(FPR_PAIR, 16),  /* lfdpx */
	[919] = STORE(FPR_PAIR, 16), /* stfdpx */

	[7] = LOAD(VR, 1),     /* lvebx */
	[39] = LOAD(VR, 2),    /* lvehx */
	[71] = LOAD(VR, 4),    /* lvewx */
	[103] = LOAD(VR, 16),  /* lvx */
	[359] = LOAD(VR, 16),  /* lvxl */
	[135] = STORE(VR, 1),  /* stvebx */
	[167] = STORE(VR, 2),  /* stvehx */
	[199] = STORE(VR, 4),  /* stvewx */
	[231] = STORE(VR, 16), /* stvx */
	[487] = STORE(VR, 16), /* stvxl */

	[781] = LOAD(VSR_BIT_0, 1),	   /* lxsibzx */
	[813] = LOAD(VSR_BIT_0, 2),	   /* lxsihzx */
	[12] = LOAD(VSR_BIT_0, 4),	   /* lxsiwzx */
	[76] = LOAD(VSR_BIT_0, 4),	   /* lxsiwax */
	[524] = LOAD(VSR_BIT_0, 4, REAL),  /* lxsspx */
	[588] = LOAD(VSR_BIT_0, 8, REAL),  /* lxsdx */
	[909] = STORE(VSR_BIT_0, 1),	   /* stxsibx */
	[941] = STORE(VSR_BIT_0, 2),	   /* stxsihx */
	[140] = STORE(VSR_BIT_0, 4),	   /* stxsiwx */
	[652] = STORE(VSR_BIT_0, 4, REAL), /* stxsspx */
	[716] = STORE(VSR_BIT_0, 8, REAL), /* stxsdx */

	[13] = LOAD(VSR_BIT_0, 1),     /* lxvrbx */
	[45] = LOAD(VSR_BIT_0, 2),     /* lxvrhx */
	[77] = LOAD(VSR_BIT_0, 4),     /* lxvrwx */
	[109] = LOAD(VSR_BIT_0, 8),    /* lxvrdx */
	[364] = LOAD(VSR_BIT_0, 4),    /* lxvwsx */
	[332] = LOAD(VSR_BIT_0, 8),    /* lxvdsx */
	[268] = LOAD(VSR_BIT_0, 16),   /* lxvx */
	[876] = LOAD(VSR_BIT_0, 16),   /* lxvb16x */
	[812] = LOAD(VSR_BIT_0, 16),   /* lxvh8x */
	[780] = LOAD(VSR_BIT_0, 16),   /* lxvw4x */
	[844] = LOAD(VSR_BIT_0, 16),   /* lxvd2x */
	[333] = LOAD(VSR_PAIR, 32),    /* lxvpx */
	[269] = LOAD(VSR_BIT_0, 0),    /* lxvl */
	[301] = LOAD(VSR_BIT_0, 0),    /* lxvll */
	[141] = STORE(VSR_BIT_0, 1),   /* stxvrbx */
	[173] = STORE(VSR_BIT_0, 2),   /* stxvrhx */
	[205] = STORE(VSR_BIT_0, 4),   /* stxvrwx */
	[237] = STORE(VSR_BIT_0, 8),   /* stxvrdx */
	[396] = STORE(VSR_BIT_0, 16),  /* stxvx */
	[1004] = STORE(VSR_BIT_0, 16), /* stxvb16x */
	[940] = STORE(VSR_BIT_0, 16),  /* stxvh8x */
	[908] = STORE(VSR_BIT_0, 16),  /* stxvw4x */
	[972] = STORE(VSR_BIT_0, 16),  /* stxvd2x */
	[461] = STORE(VSR_PAIR, 32),   /* stxvpx */
	[397] = STORE(VSR_BIT_0, 0),   /* stxvl */
	[429] = STORE(VSR_BIT_0, 0),   /* stxvll */
};

static reg_t data_register(uint32_t word, enum bank bank)
{
	switch (bank) {
	case FPR:
	case FPR_PAIR:
	case VR:
		return vsx(word >> RT, bank == VR);
	case VSR_BIT_0:
	case VSR_BIT_3:
		return vsx(word >> RT, bit(word, bank == VSR_BIT_0 ? 0 : 3));
	case VSR_PAIR:
		return vsx(word >> RT & ~1U, bit(word, RT));
	default:
		return general(word, RT);
	}
}

static struct op *move(struct transfer how, reg_t reg, struct sum address, struct insn *insn)
{
	struct op *op = how.flags & STORES ? emit_store(insn, how.size, reg, address) :
					     emit_load(insn, how.size, reg, address);

	op->is_signed = how.flags & SIGNED;
	if (how.bank >= FPR)
		op->reg_class = how.flags & REAL ? CLASS_FLOAT : CLASS_VECTOR;
	return op;
}

static void move_pair(struct transfer how, reg_t even, struct sum address, struct insn *insn)
{
	reg_t first = even ^ (how.bank == GPR_PAIR);

	move(how, first, address, insn);
	address.disp += how.size;
	move(how, first ^ 1, address, insn);
}

/* A byte-reversed access moves another value than the register holds. */
static void move_reversed(struct transfer how, reg_t reg, struct sum address, struct insn *insn)
{
	move(how, how.flags & STORES ? REG_NONE : REG_TEMP0, address, insn);
	if (!(how.flags & STORES))
		clobber(insn, reg);
}

/* A PLT stub outside the function saves the TOC pointer, so the reload leaves r2 as it was. */
static void move_toc_pointer(struct transfer how, struct sum address, struct insn *insn)
{
	move(how, REG_NONE, address, insn)->stack_op = true;
	if (!(how.flags & STORES))
		emit_sum(insn, 8, TOC_POINTER, sum_reg(TOC_POINTER));
}

static bool is_toc_slot(struct transfer how, reg_t reg, struct sum address)
{
	return reg == TOC_POINTER && how.size == 8 && address.base == STACK_POINTER &&
	       address.disp == TOC_SAVE_OFFSET && !(how.flags & UPDATES);
}

static bool transfer(uint32_t word, struct transfer how, struct sum address, struct insn *insn)
{
	reg_t reg = data_register(word, how.bank);

	if (how.bank == NO_ACCESS || ((how.flags & UPDATES) && !general(word, RA)))
		return false;
	if (how.bank == GPR_PAIR || how.bank == GPR_PAIR_IN_ORDER)
		move_pair(how, reg & ~1, address, insn);
	else if (how.bank == GPR_REVERSED)
		move_reversed(how, reg, address, insn);
	else if (is_toc_slot(how, reg, address))
		move_toc_pointer(how, address, insn);
	else /* A store that moves SP makes a frame, and writes its back chain. */
		move(how, reg, address, insn)->stack_op =
			how.flags == (STORES | UPDATES) && address.base == STACK_POINTER;
	if ((how.bank == FPR_PAIR || how.bank == VSR_PAIR) && !(how.flags & STORES))
		clobber(insn, reg ^ 1);
	if (how.flags & UPDATES) /* Unlike a prologue, alloca() does not store SP itself. */
		emit_sum(insn, 8, address.base, address)->stack_op =
			insn->ops->stack_op && reg == STACK_POINTER;
	insn->writes_flags = how.flags & RESERVED;
	return true;
}

static struct sum base_plus(uint32_t word, int64_t offset)
{
	return sum_offset(ra_or_zero(word), offset);
}

/* The displacement is a multiple of @unit, and the bits below that are part of the opcode. */
static bool transfer_at(uint32_t word, struct transfer how, int64_t unit, struct insn *insn)
{
	return transfer(word, how, base_plus(word, immediate(word) & -unit), insn);
}

/* Moves words to or from the registers from RT on. A @size of 0 means that a register gives it. */
static bool multiple(uint32_t word, bool stores, unsigned int size, struct sum address,
		     struct insn *insn)
{
	emit(insn, stores ? OP_STORE : OP_LOAD, size, REG_NONE, REG_NONE, address);
	for (unsigned int i = 0; !stores && i < (size ? (size + 3) / 4 : 32); i++)
		clobber(insn, (general(word, RT) + i) % 32);
	return true;
}

bool ppc64_displaced(uint32_t word, struct insn *insn)
{
	static const struct transfer vectors[] = { LOAD(VSR_BIT_3, 16), STORE(VSR_BIT_3, 16) };
	static const struct transfer pairs[16] = { LOAD(VSR_PAIR, 32), STORE(VSR_PAIR, 32) };
	unsigned int opcode = primary_opcode(word);

	if (opcode == 6)
		return transfer_at(word, pairs[field(word, 3, 0)], 16, insn);
	if (opcode == 46 || opcode == 47)
		return multiple(word, opcode == 47, (32 - general(word, RT)) * 4,
				base_plus(word, immediate(word)), insn);
	if (opcode < 56)
		return transfer_at(word, displaced[opcode], 1, insn);
	if (opcode == 61 && field(word, 1, 0) == 1)
		return transfer_at(word, vectors[bit(word, 2)], 16, insn);
	if (opcode == 56)
		return transfer_at(word, word_displaced[0][0], 16, insn);
	return transfer_at(word, word_displaced[opcode - 56][field(word, 1, 0)], 4, insn);
}

bool ppc64_prefixed_access(uint32_t prefix, uint32_t word, struct sum address, struct insn *insn)
{
	struct transfer how = (bit(prefix, 25) ? displaced : prefixed)[primary_opcode(word)];

	return !(how.flags & UPDATES) && transfer(word, how, address, insn);
}

/* lwat, ldat, stwat and stdat. The operands after the first are in the next registers. */
static bool atomic(uint32_t word, struct insn *insn)
{
	emit(insn, OP_UPDATE, bit(word, 6) ? 8 : 4, bit(word, 8) ? REG_NONE : general(word, RT),
	     REG_NONE, base_plus(word, 0));
	return true;
}

/* The hash that guards the return address lies up to 512 bytes below RA. */
static bool return_hash(uint32_t word, struct insn *insn)
{
	int64_t offset = (int64_t)(field(word, 0, 0) << 5 | field(word, 25, 21)) * 8 - 512;

	emit(insn, bit(word, 6) ? OP_LOAD : OP_STORE, 8, REG_NONE, REG_NONE,
	     base_plus(word, offset))
		->stack_op = true;
	return true;
}

bool ppc64_indexed(uint32_t word, struct insn *insn)
{
	unsigned int opcode = extended_opcode(word);
	reg_t index = general(word, RB);
	struct sum address =
		general(word, RA) ? sum_indexed(general(word, RA), index, 1) : sum_reg(index);
	struct transfer how = indexed[opcode];

	if (how.bank != NO_ACCESS)
		return transfer(word, how, how.size ? address : base_plus(word, 0), insn);
	if (opcode % 32 == 23)
		return transfer(word, displaced[32 + opcode / 32], address, insn);
	switch (opcode) {
	case 533: /* lswx, stswx */
	case 661:
		return multiple(word, bit(word, 8), 0, address, insn);
	case 597: /* lswi, stswi */
	case 725:
		return multiple(word, bit(word, 8), index ?: 32, base_plus(word, 0), insn);
	case 582:
	case 614:
	case 710:
	case 742:
		return atomic(word, insn);
	case 658:
	case 690:
	case 722:
	case 754:
		return return_hash(word, insn);
	case 1014: /* dcbz zeroes a block whose size the processor chooses */
		op_set_imm(emit_store(insn, 0, REG_NONE, address), 0);
		return true;
	default:
		return false;
	}
}
