// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Lowers s390x's branches, calls, traps and executes. */
#include "arch/s390/lower.h"

/* A mask has a bit for each condition code: equal, low, high, and one that no comparison gives. */
#define ALWAYS 15
#define UNFINISHED 1

static enum condition condition_of(unsigned int mask)
{
	static const uint8_t conditions[8] = {
		[1] = COND_ABOVE, [2] = COND_BELOW,	     [3] = COND_NOT_EQUAL,
		[4] = COND_EQUAL, [5] = COND_ABOVE_OR_EQUAL, [6] = COND_BELOW_OR_EQUAL,
	};

	return conditions[mask >> 1];
}

/* With register 0 as its target, a branch does the rest of its work and falls through. */
static void go(const struct operands *in, struct insn *insn, enum flow flow)
{
	const struct sum *address = &in->address;

	if (in->second == IN_REGISTER && !in->r2)
		return;
	insn->flow = flow;
	if (in->second == IN_REGISTER) {
		insn->target_reg = in->r2;
	} else if (address->pc_relative) {
		insn->target = (uint64_t)address->disp;
	} else if (in->opcode->size && in->opcode->action == BRANCH) {
		insn->target_reg = s390_load(in, insn, REG_TEMP1)->dst;
	} else if (address->base != REG_NONE && address->index == REG_NONE && !address->disp) {
		insn->target_reg = address->base;
	} else {
		insn->target_reg = emit_sum(insn, 8, REG_TEMP1, *address)->dst;
	}
}

/* A branch that restarts an unfinished string instruction is part of that repeated access. */
static bool resumes_string(const struct operands *in, unsigned int mask)
{
	return in->carry == CARRY_INTERRUPTED && mask == UNFINISHED && in->address.pc_relative &&
	       (uint64_t)in->address.disp == in->pc - 4;
}

static void branch_on(const struct operands *in, struct insn *insn, unsigned int mask)
{
	insn->is_nop = !mask && in->opcode->action == BRANCH;
	if (!mask || resumes_string(in, mask))
		return;
	go(in, insn, mask == ALWAYS ? FLOW_JUMP : FLOW_BRANCH);
	if (insn->flow == FLOW_BRANCH)
		insn->condition = condition_of(mask);
	if (insn->flow != FLOW_JUMP)
		return;
	if (insn->target_reg == RETURN_REGISTER && in->carry != CARRY_COMPUTED) {
		insn->flow = FLOW_RETURN;
		insn->target_reg = REG_NONE;
	} else if (insn->target == in->pc + 2) {
		/* The second half of this jump is no instruction: it is how compilers trap. */
		insn->flow = FLOW_TRAP;
		insn->target = 0;
	}
}

/*
 * Calls link in r14, and calls of a tracer in r0. A short branch that links in another register
 * only jumps over data, such as a literal pool, to get that data's address.
 */
static void link_and_branch(const struct operands *in, struct insn *insn)
{
	bool skips_data = in->opcode->format == RI_PC && in->r1 && in->r1 != RETURN_REGISTER;

	go(in, insn, skips_data ? FLOW_JUMP : FLOW_CALL);
	if (insn->flow == FLOW_CALL)
		clobber(insn, in->first);
	else
		emit_sum(insn, 8, in->first, sum_address(in->pc + insn->length));
}

static void compare_and_branch(const struct operands *in, struct insn *insn)
{
	bool with_register = in->opcode->action == BRANCH_ON_REGISTER;
	unsigned int mask = with_register ? bits_at(in->word, 32, 4) : in->r3;
	uint32_t immediate = bits_at(in->word, 32, 8);
	struct sum operand = sum_reg(in->r2);

	if (!with_register)
		operand = sum_const(has_flag(in, SIGNED) ? sign_extend(immediate, 8) : immediate);
	emit(insn, OP_COMPARE, in->opcode->width, REG_NONE, in->first, operand);
	branch_on(in, insn, mask >= ALWAYS - 1 ? ALWAYS : mask & ~1);
	if (has_flag(in, SIGNED) && insn->condition >= COND_BELOW)
		insn->condition = COND_OTHER;
}

/* If the target is not known, the opcode table's fixed r1 and r2 cover what it may write. */
static void execute(const struct operands *in, struct insn *insn)
{
	if (!in->address.pc_relative) {
		s390_load(in, insn, REG_NONE);
		return;
	}
	insn->target = (uint64_t)in->address.disp;
	insn->executes = in->r1 ? CARRY_MODIFIED : CARRY_EXECUTED;
}

void s390_control(const struct operands *in, struct insn *insn)
{
	unsigned int width = in->opcode->width;

	switch (in->opcode->action) {
	case BRANCH:
		branch_on(in, insn, in->r1);
		break;
	case LINK:
		link_and_branch(in, insn);
		break;
	case COUNT:
		if (width)
			emit_sum(insn, width, in->first, sum_offset(in->first, -1));
		go(in, insn, FLOW_BRANCH);
		break;
	case STEP:
		emit_sum(insn, width, in->first, sum_indexed(in->first, in->r3, 1));
		go(in, insn, FLOW_BRANCH);
		break;
	case EXECUTE:
		execute(in, insn);
		break;
	case TRAP:
		insn->flow = FLOW_TRAP;
		insn->is_nop = !in->word; /* linkers pad with zeros */
		break;
	case STOP:
		if (in->opcode->size)
			s390_load(in, insn, REG_NONE);
		insn->flow = FLOW_STOP;
		break;
	default:
		compare_and_branch(in, insn);
	}
}
