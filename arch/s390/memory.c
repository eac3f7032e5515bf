// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Lowers the s390x instructions whose main job is to access one operand in storage. */
#include "arch/s390/lower.h"

unsigned int s390_size(const struct operands *in, unsigned int size)
{
	switch (size) {
	case UNSIZED:
		return 0;
	case L8:
		return bits_at(in->word, 8, 8) + 1;
	case L4_HIGH:
		return bits_at(in->word, 8, 4) + 1;
	case L4_LOW:
		return bits_at(in->word, 12, 4) + 1;
	case ELEMENT:
		/* 6 is a word at the left of the register. */
		return 1U << bits_at(in->word, 34, 2);
	default:
		return size;
	}
}

struct op *s390_access(struct insn *insn, enum op_kind kind, unsigned int size, reg_t dst,
		       reg_t src, struct sum address)
{
	if (address.base == REG_NONE && address.index == REG_NONE && !address.pc_relative)
		address.special = BASE_CPU_BLOCK;
	return emit(insn, kind, size, dst, src, address);
}

static struct op *access_operand(const struct operands *in, struct insn *insn, enum op_kind kind,
				 reg_t dst, reg_t src)
{
	struct op *op =
		s390_access(insn, kind, s390_size(in, in->opcode->size), dst, src, in->address);

	op->reg_class = class_of(in);
	op->conditional = has_flag(in, IF);
	return op;
}

struct op *s390_load(const struct operands *in, struct insn *insn, reg_t dst)
{
	struct op *op = access_operand(in, insn, OP_LOAD, dst, REG_NONE);

	op->is_signed = has_flag(in, SIGNED);
	return op;
}

/*
 * For an access whose result we do not model. A loaded value goes to a temporary, so that it is not
 * taken for R1's new value.
 */
static void access_in_passing(const struct operands *in, struct insn *insn)
{
	if (in->second != AT_ADDRESS || !in->opcode->size)
		return;
	if (in->opcode->action == READ)
		s390_load(in, insn, class_of(in) == CLASS_INTEGER ? REG_TEMP0 : REG_NONE);
	else
		access_operand(in, insn, in->opcode->action == WRITE ? OP_STORE : OP_UPDATE,
			       REG_NONE, REG_NONE);
}

static void examine(const struct operands *in, struct insn *insn, enum op_kind kind)
{
	access_operand(in, insn, OP_LOAD, REG_TEMP0, REG_NONE);
	emit(insn, kind, in->opcode->size, REG_NONE, REG_TEMP0, sum_const((uint64_t)in->immediate));
}

/* The mask picks bytes of one half of R1, which lie side by side in storage. */
static void access_masked(const struct operands *in, struct insn *insn)
{
	unsigned int count = __builtin_popcount(in->r3), below = __builtin_ctz(in->r3 | 16);
	unsigned int shift = (in->opcode->width + below) * 8;
	bool adjacent = in->r3 >> below == low_bits(count);
	enum action action = in->opcode->action;

	if (!count)
		return;
	if (action == STORE_MASKED) {
		s390_access(insn, OP_STORE, count, REG_NONE,
			    adjacent && !shift ? in->first : REG_NONE, in->address);
	} else if (action == LOAD_MASKED && count == 4 && !shift) {
		s390_access(insn, OP_LOAD, count, in->first, REG_NONE, in->address);
	} else {
		s390_access(insn, OP_LOAD, count, REG_TEMP0, REG_NONE, in->address);
		if (action == LOAD_MASKED && adjacent)
			emit_insert(insn, 8, in->first, in->first, shift, count * 8,
				    sum_reg(REG_TEMP0));
	}
}

static void access_registers(const struct operands *in, struct insn *insn, bool loads,
			     unsigned int count)
{
	for (unsigned int i = 0; i < count; i++) {
		reg_t reg = (in->r1 + i) % 16;

		access_operand(in, insn, loads ? OP_LOAD : OP_STORE, loads ? reg : REG_NONE,
			       loads ? REG_NONE : reg)
			->sum.disp += (int64_t)i * in->opcode->size;
	}
}

void s390_memory(const struct operands *in, struct insn *insn)
{
	enum action action = in->opcode->action;
	uint64_t immediate = (uint64_t)in->immediate;

	switch (action) {
	case STORE:
		access_operand(in, insn, OP_STORE, REG_NONE, in->first);
		break;
	case STORE_IMMEDIATE:
		op_set_imm(access_operand(in, insn, OP_STORE, REG_NONE, REG_NONE), immediate);
		break;
	case COMPARE_IMMEDIATE:
	case TEST_BITS:
		examine(in, insn, action == TEST_BITS ? OP_AND : OP_COMPARE);
		break;
	case CLEAR_BITS:
	case CHANGE_BITS:
		op_set_imm(access_operand(in, insn, OP_UPDATE, REG_NONE, REG_NONE),
			   action == CLEAR_BITS ? immediate ^ UINT8_MAX : immediate);
		break;
	case SWAP:
		access_operand(in, insn, OP_UPDATE, in->first, REG_NONE);
		break;
	case LOAD_MASKED:
	case STORE_MASKED:
	case COMPARE_MASKED:
		access_masked(in, insn);
		break;
	case LOAD_MULTIPLE:
	case STORE_MULTIPLE:
		access_registers(in, insn, action == LOAD_MULTIPLE, range_length(in));
		break;
	case LOAD_PAIR:
	case STORE_PAIR:
		access_registers(in, insn, action == LOAD_PAIR, 2);
		break;
	case READ_MULTIPLE:
	case WRITE_MULTIPLE:
		access_operand(in, insn, action == READ_MULTIPLE ? OP_LOAD : OP_STORE, REG_NONE,
			       REG_NONE)
			->size *= range_length(in);
		break;
	default:
		access_in_passing(in, insn);
	}
}
