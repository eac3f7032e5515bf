// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Reads the few dozen opcodes that make up nine tenths of compiled x86 code, several times faster
 * than Zydis. It fills in those parts of Zydis's structs that lowering uses, so both readers share
 * one lowering. Other opcodes, and any prefix but one 0x66 and REX, are left to Zydis.
 */
#if X86_DECODER
#include "arch/x86/lower.h"
#include "util/bytes.h"

/* Where an operand is encoded. */
enum place {
	ABSENT,
	RM,   /* ModRM's register or memory */
	RM_8, /* likewise, of a fixed width */
	RM_16,
	RM_32,
	ADDRESS,   /* likewise, only memory, and not accessed */
	REG,	   /* ModRM's other register */
	IN_OPCODE, /* a register in the opcode's low bits */
	ACCUMULATOR,
	IMM_8,
	IMM, /* of the operand size, but at most 32 bits */
	IMM_FULL,
};

enum trait {
	BYTES = 1 << 0,	     /* the operand size is 8 bits */
	WORD_SIZED = 1 << 1, /* the operand size is an address's, and no prefix may change it */
	SETS_FLAGS = 1 << 2,
	WRITES = 1 << 3,   /* the first operand */
	UPDATES = 1 << 4,  /* likewise, after reading it */
	BY_DIGIT = 1 << 5, /* ModRM's reg field picks the instruction, from a group */
};

struct form {
	uint16_t mnemonic; /* ZydisMnemonic, or the group of BY_DIGIT; 0 to leave it to Zydis */
	uint8_t category;  /* ZydisInstructionCategory, where lowering goes by it */
	uint8_t traits;
	uint8_t places[2];
};

/* clang-format off */
#define FORM(name, traits, ...) { ZYDIS_MNEMONIC_##name, 0, traits, { __VA_ARGS__ } }
#define IN_CATEGORY(name, category, traits, ...) \
	{ ZYDIS_MNEMONIC_##name, ZYDIS_CATEGORY_##category, traits, { __VA_ARGS__ } }
#define GROUP(group, traits, ...) { group, 0, BY_DIGIT | (traits), { __VA_ARGS__ } }
/* clang-format on */

/* These are in the order of their opcodes, and of their digits in a group. */
#define FOR_EACH_ARITHMETIC(X)                                                         \
	X(0, ADD, UPDATES), X(1, OR, UPDATES), X(2, ADC, UPDATES), X(3, SBB, UPDATES), \
		X(4, AND, UPDATES), X(5, SUB, UPDATES), X(6, XOR, UPDATES), X(7, CMP, 0)
#define FOR_EACH_CONDITION(X)                                                                     \
	X(0x0, O), X(0x1, NO), X(0x2, B), X(0x3, NB), X(0x4, Z), X(0x5, NZ), X(0x6, BE),          \
		X(0x7, NBE), X(0x8, S), X(0x9, NS), X(0xa, P), X(0xb, NP), X(0xc, L), X(0xd, NL), \
		X(0xe, LE), X(0xf, NLE)

#define ARITHMETIC(n, name, traits)                                         \
	[(n) * 8] = FORM(name, SETS_FLAGS | (traits) | BYTES, RM, REG),     \
	       FORM(name, SETS_FLAGS | (traits), RM, REG),                  \
	       FORM(name, SETS_FLAGS | (traits) | BYTES, REG, RM),          \
	       FORM(name, SETS_FLAGS | (traits), REG, RM),                  \
	       FORM(name, SETS_FLAGS | (traits) | BYTES, ACCUMULATOR, IMM), \
	       FORM(name, SETS_FLAGS | (traits), ACCUMULATOR, IMM)
#define ARITHMETIC_DIGIT(n, name, traits) [n] = FORM(name, SETS_FLAGS | (traits), ABSENT)

/* An opcode after the escape byte 0x0f. */
#define ESCAPED(opcode) (0x100 + (opcode))
#define CONDITIONAL(n, name)                                                            \
	[0x70 + (n)] = IN_CATEGORY(J##name, COND_BR, WORD_SIZED, IMM_8),                \
		[ESCAPED(0x80 + (n))] = IN_CATEGORY(J##name, COND_BR, WORD_SIZED, IMM), \
		[ESCAPED(0x90 + (n))] = FORM(SET##name, WRITES | BYTES, RM),            \
		[ESCAPED(0x40 + (n))] = IN_CATEGORY(CMOV##name, CMOV, UPDATES, REG, RM)

enum group {
	ARITHMETIC_GROUP = 1,
	SHIFT_GROUP,
	MOVE_GROUP,
	TEST_GROUP,
	INDIRECT_GROUP,
};

static const struct form groups[][8] = {
	[ARITHMETIC_GROUP] = { FOR_EACH_ARITHMETIC(ARITHMETIC_DIGIT) },
	[SHIFT_GROUP][4] = FORM(SHL, SETS_FLAGS | UPDATES, ABSENT),
	[SHIFT_GROUP][5] = FORM(SHR, SETS_FLAGS | UPDATES, ABSENT),
	[SHIFT_GROUP][7] = FORM(SAR, SETS_FLAGS | UPDATES, ABSENT),
	[MOVE_GROUP][0] = FORM(MOV, WRITES, ABSENT),
	[TEST_GROUP][0] = FORM(TEST, SETS_FLAGS, ABSENT),
	[INDIRECT_GROUP][2] = FORM(CALL, 0, ABSENT),
	[INDIRECT_GROUP][4] = FORM(JMP, 0, ABSENT),
	[INDIRECT_GROUP][6] = IN_CATEGORY(PUSH, PUSH, 0, ABSENT),
};

static const struct form forms[ESCAPED(0x100)] = {
	FOR_EACH_ARITHMETIC(ARITHMETIC),
	FOR_EACH_CONDITION(CONDITIONAL),
	[0x50 ... 0x57] = IN_CATEGORY(PUSH, PUSH, WORD_SIZED, IN_OPCODE),
	[0x58 ... 0x5f] = IN_CATEGORY(POP, POP, WORD_SIZED | WRITES, IN_OPCODE),
	[0x63] = FORM(MOVSXD, WRITES, REG, RM_32),
	[0x68] = IN_CATEGORY(PUSH, PUSH, WORD_SIZED, IMM),
	[0x6a] = IN_CATEGORY(PUSH, PUSH, WORD_SIZED, IMM_8),
	[0x80] = GROUP(ARITHMETIC_GROUP, BYTES, RM, IMM),
	[0x81] = GROUP(ARITHMETIC_GROUP, 0, RM, IMM),
	[0x83] = GROUP(ARITHMETIC_GROUP, 0, RM, IMM_8),
	[0x84] = FORM(TEST, SETS_FLAGS | BYTES, RM, REG),
	[0x85] = FORM(TEST, SETS_FLAGS, RM, REG),
	[0x88] = FORM(MOV, WRITES | BYTES, RM, REG),
	[0x89] = FORM(MOV, WRITES, RM, REG),
	[0x8a] = FORM(MOV, WRITES | BYTES, REG, RM),
	[0x8b] = FORM(MOV, WRITES, REG, RM),
	[0x8d] = FORM(LEA, WRITES, REG, ADDRESS),
	[0x90] = FORM(NOP, 0, ABSENT),
	[0xa8] = FORM(TEST, SETS_FLAGS | BYTES, ACCUMULATOR, IMM),
	[0xa9] = FORM(TEST, SETS_FLAGS, ACCUMULATOR, IMM),
	[0xb8 ... 0xbf] = FORM(MOV, WRITES, IN_OPCODE, IMM_FULL),
	[0xc1] = GROUP(SHIFT_GROUP, 0, RM, IMM_8),
	[0xc3] = FORM(RET, WORD_SIZED, ABSENT),
	[0xc6] = GROUP(MOVE_GROUP, BYTES, RM, IMM),
	[0xc7] = GROUP(MOVE_GROUP, 0, RM, IMM),
	[0xcc] = FORM(INT3, 0, ABSENT),
	[0xe8] = FORM(CALL, WORD_SIZED, IMM),
	[0xe9] = FORM(JMP, WORD_SIZED, IMM),
	[0xeb] = FORM(JMP, WORD_SIZED, IMM_8),
	[0xf6] = GROUP(TEST_GROUP, BYTES, RM, IMM),
	[0xf7] = GROUP(TEST_GROUP, 0, RM, IMM),
	[0xff] = GROUP(INDIRECT_GROUP, WORD_SIZED, RM),
	[ESCAPED(0x0b)] = FORM(UD2, 0, ABSENT),
	[ESCAPED(0x1f)] = FORM(NOP, 0, RM),
	[ESCAPED(0xb6)] = FORM(MOVZX, WRITES, REG, RM_8),
	[ESCAPED(0xb7)] = FORM(MOVZX, WRITES, REG, RM_16),
	[ESCAPED(0xbe)] = FORM(MOVSX, WRITES, REG, RM_8),
	[ESCAPED(0xbf)] = FORM(MOVSX, WRITES, REG, RM_16),
};

enum rex {
	REX_B = 1 << 0,
	REX_X = 1 << 1,
	REX_R = 1 << 2,
	REX_W = 1 << 3,
};

struct encoding {
	struct reader bytes; /* what follows the fields below */
	struct form form;
	unsigned int word_bits, operand_bits;
	unsigned int rex; /* the whole prefix, or 0 */
	unsigned int opcode, modrm;
};

static inline unsigned int next_byte(struct encoding *encoding)
{
	return (unsigned int)read_uint(&encoding->bytes, 1);
}

static inline int64_t next_signed(struct encoding *encoding, unsigned int bits)
{
	return sign_extend(read_uint(&encoding->bytes, bits / 8), bits);
}

/* The general register in the low three bits of @field and one bit of REX. */
static ZydisRegister general(const struct encoding *encoding, unsigned int field, enum rex high,
			     unsigned int bits)
{
	unsigned int number = (field & 7) + (encoding->rex & high ? 8 : 0);

	if (bits == 8) /* With REX, spl to dil take the place of ah to bh. */
		return ZYDIS_REGISTER_AL + number + (encoding->rex && number >= SP ? 4 : 0);
	return ZYDIS_REGISTER_AX + bits / 32 * GPR_COUNT + number;
}

static void read_memory(struct encoding *encoding, ZydisDecodedOperandMem *mem)
{
	unsigned int mod = encoding->modrm >> 6, base = encoding->modrm & 7;
	unsigned int bits = encoding->word_bits;
	bool has_sib = base == SP;

	*mem = (ZydisDecodedOperandMem){ .type = ZYDIS_MEMOP_TYPE_MEM };
	if (has_sib) {
		unsigned int sib = next_byte(encoding);

		base = sib & 7;
		if ((sib >> 3 & 7) != SP || (encoding->rex & REX_X)) {
			mem->index = general(encoding, sib >> 3, REX_X, bits);
			mem->scale = 1U << (sib >> 6);
		}
	}
	if (mod || base != BP)
		mem->base = general(encoding, base, REX_B, bits);
	else if (!has_sib && bits == 64)
		mem->base = ZYDIS_REGISTER_RIP;
	if (mod == 1)
		mem->disp.value = next_signed(encoding, 8);
	else if (mod || base == BP)
		mem->disp.value = next_signed(encoding, 32);
}

static bool names_memory(const struct encoding *encoding)
{
	return encoding->modrm >> 6 != 3;
}

static void read_operand(struct encoding *encoding, enum place place, ZydisDecodedOperand *operand)
{
	unsigned int bits =
		place >= RM_8 && place <= RM_32 ? 8U << (place - RM_8) : encoding->operand_bits;

	operand->size = bits;
	operand->type = ZYDIS_OPERAND_TYPE_REGISTER;
	operand->actions = ZYDIS_OPERAND_ACTION_READ;
	if (place >= IMM_8) {
		operand->type = ZYDIS_OPERAND_TYPE_IMMEDIATE;
		operand->imm.value.s = next_signed(encoding, place == IMM_8 ? 8 :
							     place == IMM   ? min(bits, 32) :
									      bits);
	} else if (place == ACCUMULATOR) {
		operand->reg.value = general(encoding, AX, 0, bits);
	} else if (place == IN_OPCODE) {
		operand->reg.value = general(encoding, encoding->opcode, REX_B, bits);
	} else if (place == REG) {
		operand->reg.value = general(encoding, encoding->modrm >> 3, REX_R, bits);
	} else if (!names_memory(encoding)) {
		operand->reg.value = general(encoding, encoding->modrm, REX_B, bits);
	} else {
		operand->type = ZYDIS_OPERAND_TYPE_MEMORY;
		operand->element_type = ZYDIS_ELEMENT_TYPE_INT;
		operand->element_count = 1;
		read_memory(encoding, &operand->mem);
	}
}

/* Reads the prefixes and the opcode, and sets the operand size. The form's traits may change it. */
static void read_opcode(struct encoding *encoding)
{
	unsigned int byte = next_byte(encoding);

	encoding->operand_bits = 32;
	if (byte == 0x66) {
		encoding->operand_bits = 16;
		byte = next_byte(encoding);
	}
	if (encoding->word_bits == 64 && byte >> 4 == 4) {
		encoding->rex = byte;
		byte = next_byte(encoding);
	}
	if (encoding->rex & REX_W)
		encoding->operand_bits = 64;
	encoding->opcode = byte == 0x0f ? ESCAPED(next_byte(encoding)) : byte;
}

/* Whether these bytes are a different instruction from the table's entry, or an invalid one. */
static bool is_exception(const struct encoding *encoding)
{
	const struct form *form = &encoding->form;

	return ((form->traits & WORD_SIZED) && encoding->operand_bits == 16) ||
	       (form->places[1] == RM_32 && encoding->operand_bits != 64) || /* arpl */
	       (form->places[1] == ADDRESS && !names_memory(encoding)) ||
	       (encoding->opcode == 0x90 && encoding->rex); /* xchg */
}

static bool read_form(struct encoding *encoding)
{
	struct form *form = &encoding->form;

	read_opcode(encoding);
	*form = forms[encoding->opcode];
	if (form->places[0] != ABSENT && form->places[0] <= REG)
		encoding->modrm = next_byte(encoding);
	if (form->traits & BY_DIGIT) {
		const struct form *member = &groups[form->mnemonic][encoding->modrm >> 3 & 7];

		form->mnemonic = member->mnemonic;
		form->category = member->category;
		form->traits |= member->traits;
	}
	if (!form->mnemonic || is_exception(encoding))
		return false;
	if (form->traits & (BYTES | WORD_SIZED))
		encoding->operand_bits = form->traits & BYTES ? 8 : encoding->word_bits;
	return true;
}

bool x86_read_common(struct x86_insn *x86, const uint8_t *bytes, size_t size)
{
	static const ZydisAccessedFlags sets_flags = { .modified = ZYDIS_CPUFLAG_ZF };
	struct encoding encoding = { .bytes = { .at = bytes, .left = size },
				     .word_bits = x86->mode->word_size * 8 };
	const struct form *form = &encoding.form;
	ZydisDecodedInstruction *raw = &x86->raw;
	unsigned int count = 0;

	if (!read_form(&encoding))
		return false;
	for (; count < ARRAY_SIZE(form->places) && form->places[count]; count++)
		read_operand(&encoding, form->places[count], &x86->operands[count]);
	if (form->traits & (WRITES | UPDATES))
		x86->operands[0].actions = form->traits & WRITES ? ZYDIS_OPERAND_ACTION_WRITE :
								   ZYDIS_OPERAND_ACTION_READWRITE;
	raw->mnemonic = form->mnemonic;
	raw->length = encoding.bytes.at - bytes;
	raw->operand_width = encoding.operand_bits;
	raw->address_width = encoding.word_bits;
	raw->operand_count = raw->operand_count_visible = count;
	raw->cpu_flags = form->traits & SETS_FLAGS ? &sets_flags : NULL;
	raw->avx.mask.mode = ZYDIS_MASK_MODE_INVALID;
	raw->meta.category = form->category;
	raw->meta.branch_type = ZYDIS_BRANCH_TYPE_NONE;
	return !encoding.bytes.overrun;
}
#endif
