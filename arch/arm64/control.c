// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Lowers A64's branches, exceptions and system instructions. */
#include "arch/arm64/fields.h"

/* A system register or operation, as bits 20 to 5 hold it. */
#define SYSTEM(op0, op1, crn, crm, op2) \
	((op0) << 14 | (op1) << 11 | (crn) << 7 | (crm) << 3 | (op2))

enum system_name {
	DC_ZVA = SYSTEM(1, 3, 7, 4, 1),
	DC_GZVA = SYSTEM(1, 3, 7, 4, 4),
	NZCV = SYSTEM(3, 3, 4, 2, 0),
	SP_EL0 = SYSTEM(3, 0, 4, 1, 0),
	SVCR = SYSTEM(3, 3, 4, 2, 2),
	TPIDR_EL0 = SYSTEM(3, 3, 13, 0, 2),
	TPIDR_EL1 = SYSTEM(3, 0, 13, 0, 4),
	TPIDR_EL2 = SYSTEM(3, 4, 13, 0, 2),
};

static bool go_to(struct insn *insn, enum flow flow, uint64_t pc, int64_t words)
{
	insn->flow = flow;
	insn->target = pc + (uint64_t)words * 4;
	if (flow == FLOW_CALL)
		clobber(insn, LINK_REGISTER);
	return true;
}

static bool conditional_branch(uint32_t word, uint64_t pc, struct insn *insn)
{
	static const uint8_t conditions[16] = {
		[0] = COND_EQUAL, [1] = COND_NOT_EQUAL, [2] = COND_ABOVE_OR_EQUAL,
		[3] = COND_BELOW, [8] = COND_ABOVE,	[9] = COND_BELOW_OR_EQUAL,
	};
	bool always = field(word, 3, 1) == 7;

	insn->condition = conditions[field(word, 3, 0)];
	return go_to(insn, always ? FLOW_JUMP : FLOW_BRANCH, pc, signed_field(word, 23, 5));
}

static bool compare_and_branch(uint32_t word, uint64_t pc, struct insn *insn)
{
	insn->zero_test = reg_or_zero(word, RD);
	if (insn->zero_test != REG_NONE)
		insn->condition = bit(word, 24) ? COND_NOT_EQUAL : COND_EQUAL;
	return go_to(insn, FLOW_BRANCH, pc, signed_field(word, 23, 5));
}

static bool test_and_branch(uint32_t word, uint64_t pc, struct insn *insn)
{
	unsigned int number = field(word, 31, 31) << 5 | field(word, 23, 19);

	emit(insn, OP_AND, data_size(word), REG_NONE, reg_or_zero(word, RD),
	     sum_const(BIT_ULL(number)));
	insn->zero_test = reg_or_zero(word, RD);
	if (insn->zero_test != REG_NONE)
		insn->condition = bit(word, 24) ? COND_NOT_EQUAL : COND_EQUAL;
	return go_to(insn, FLOW_BRANCH, pc, signed_field(word, 18, 5));
}

/* Bit 24 only says where a pointer authentication code's modifier comes from. */
static bool branch_to_register(uint32_t word, struct insn *insn)
{
	switch (field(word, 23, 21)) {
	case 0:
		insn->flow = FLOW_JUMP;
		insn->target_reg = reg_or_zero(word, RN);
		return true;
	case 1:
		insn->flow = FLOW_CALL;
		insn->target_reg = reg_or_zero(word, RN);
		clobber(insn, LINK_REGISTER);
		return true;
	case 2:
		insn->flow = FLOW_RETURN;
		return true;
	case 4: /* eret */
	case 5: /* drps */
		insn->flow = FLOW_STOP;
		return true;
	default:
		return false;
	}
}

/* Linux answers an svc in x0. By the SMC calling convention, hvc and smc may use x0 to x17. */
static bool exception(uint32_t word, struct insn *insn)
{
	unsigned int last = field(word, 1, 0) == 1 ? 0 : 17;

	if (field(word, 23, 21)) {
		insn->flow = FLOW_TRAP;
		return true;
	}
	for (unsigned int reg = 0; reg <= last; reg++)
		clobber(insn, reg);
	insn->writes_flags = true;
	return true;
}

static void hint(uint32_t word, struct insn *insn)
{
	enum {
		NOP = 0,
		XPACLRI = 7,
		PAC_1716 = 8, /* and three more, for both keys and for authentication */
		PAC_LR = 24,  /* and seven more */
		CHKFEAT = 40,
	};
	unsigned int number = field(word, 11, 5);

	insn->is_nop = number == NOP;
	if (number == XPACLRI || (number & ~7) == PAC_LR)
		emit_sum(insn, 8, LINK_REGISTER, sum_reg(LINK_REGISTER));
	else if ((number & ~6) == PAC_1716)
		emit_sum(insn, 8, 17, sum_reg(17));
	else if (number == CHKFEAT)
		clobber(insn, 16);
}

static void read_system(uint32_t word, struct insn *insn)
{
	reg_t dst = reg_or_zero(word, RD);

	switch (field(word, 20, 5)) {
	case TPIDR_EL0:
		emit_sum(insn, 8, dst, sum_special(BASE_THREAD));
		break;
	case TPIDR_EL1:
	case TPIDR_EL2:
		emit_sum(insn, 8, dst, sum_special(BASE_PERCPU));
		break;
	case SP_EL0:
		emit_sum(insn, 8, dst, sum_special(BASE_TASK));
		break;
	default:
		clobber(insn, dst);
		insn->writes_flags = true; /* as the random number registers do */
		break;
	}
}

static void write_system(uint32_t word, struct insn *insn)
{
	unsigned int name = field(word, 20, 5);
	bool is_smstart_or_smstop = matches(word, 0xfffff0ff, 0xd503407f);
	bool is_flag_manipulation = matches(word, 0xffffff9f, 0xd500401f);

	insn->writes_flags = name == NZCV || is_flag_manipulation;
	/* These zero a block whose size the processor chooses. */
	if (name == DC_ZVA || name == DC_GZVA)
		op_set_imm(emit_store(insn, 0, REG_NONE, sum_reg(reg_or_zero(word, RD))), 0);
	if (name == SVCR || is_smstart_or_smstop)
		for (unsigned int i = 0; i < 32; i++)
			clobber(insn, vector(i));
}

static bool system_instruction(uint32_t word, struct insn *insn)
{
	if (matches(word, 0xfffff01f, 0xd503201f))
		hint(word, insn);
	else if (bit(word, 21))
		read_system(word, insn);
	else
		write_system(word, insn);
	return true;
}

bool arm64_control(uint32_t word, uint64_t pc, struct insn *insn)
{
	if (matches(word, 0x7c000000, 0x14000000))
		return go_to(insn, bit(word, 31) ? FLOW_CALL : FLOW_JUMP, pc,
			     signed_field(word, 25, 0));
	if (matches(word, 0xff000000, 0x54000000))
		return conditional_branch(word, pc, insn);
	if (matches(word, 0x7e000000, 0x34000000))
		return compare_and_branch(word, pc, insn);
	if (matches(word, 0x7e000000, 0x36000000))
		return test_and_branch(word, pc, insn);
	if (matches(word, 0xfe1f0000, 0xd61f0000))
		return branch_to_register(word, insn);
	if (matches(word, 0xffc00000, 0xd5000000))
		return system_instruction(word, insn);
	return matches(word, 0xff000000, 0xd4000000) && exception(word, insn);
}
