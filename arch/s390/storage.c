// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Lowers the s390x instructions with two operands in storage. The second is accessed first. */
#include "arch/s390/lower.h"

/* These instructions move bytes of any type. Under an execute, the length is in a register. */
static struct op *access_bytes(const struct operands *in, struct insn *insn, enum op_kind kind,
			       unsigned int size, struct sum address)
{
	bool repeated = in->carry == CARRY_MODIFIED && size > UNSIZED;
	struct op *op = s390_access(insn, kind, repeated ? 1 : s390_size(in, size), REG_NONE,
				    REG_NONE, address);

	op->reg_class = CLASS_VECTOR;
	op->repeated = repeated;
	return op;
}

static void two_operands(const struct operands *in, struct insn *insn, enum op_kind first_kind)
{
	if (in->opcode->size)
		access_bytes(in, insn, OP_LOAD, in->opcode->size, short_address(in->word, 32));
	if (in->opcode->width)
		access_bytes(in, insn, first_kind, in->opcode->width, in->address);
}

/* A copy of one word may move a pointer to or from a stack slot, so its value is followed. */
static void copy(const struct operands *in, struct insn *insn)
{
	two_operands(in, insn, OP_STORE);
	if (insn->ops->size == 8)
		insn->ops[0].dst = insn->ops[1].src = REG_TEMP0;
}

/* An exclusive or of an operand with itself is how compilers store zeros. */
static void exclusive_or(const struct operands *in, struct insn *insn)
{
	if (bits_at(in->word, 16, 16) == bits_at(in->word, 32, 16))
		op_set_imm(access_bytes(in, insn, OP_STORE, L8, in->address), 0);
	else
		two_operands(in, insn, OP_UPDATE);
}

static void access_string(struct insn *insn, enum op_kind kind, unsigned int size, reg_t base)
{
	s390_access(insn, kind, size, REG_NONE, REG_NONE, sum_reg(base))->repeated = true;
}

/* A string instruction has each address in a register, and r0 does not mean "none" here. */
static void strings(const struct operands *in, struct insn *insn, enum op_kind first_kind)
{
	if (in->opcode->size)
		access_string(insn, OP_LOAD, in->opcode->size, in->r2);
	if (in->opcode->width)
		access_string(insn, first_kind, in->opcode->width, in->r1);
}

void s390_storage(const struct operands *in, struct insn *insn)
{
	switch (in->opcode->action) {
	case COPY:
		copy(in, insn);
		break;
	case EXCLUSIVE_OR:
		exclusive_or(in, insn);
		break;
	case STORAGE_READ:
		two_operands(in, insn, OP_LOAD);
		break;
	case STORAGE_WRITE:
		two_operands(in, insn, OP_STORE);
		break;
	case STORAGE_UPDATE:
		two_operands(in, insn, OP_UPDATE);
		break;
	case STRING_READ:
		strings(in, insn, OP_LOAD);
		break;
	case STRING_WRITE:
		strings(in, insn, OP_STORE);
		break;
	default:
		strings(in, insn, OP_UPDATE);
	}
}
