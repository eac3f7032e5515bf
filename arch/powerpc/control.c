// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Lowers Power's branches, traps, system calls and system instructions. */
#include "arch/powerpc/fields.h"

/* The BO field of a conditional branch. */
enum {
	KEEPS_COUNT = 23,
	IF_SET = 24,
	IGNORES_CONDITION = 25,
};

static bool is_unconditional(uint32_t word)
{
	return bit(word, IGNORES_CONDITION) && bit(word, KEEPS_COUNT);
}

static enum condition condition_of(uint32_t word, struct comparison last)
{
	/* Indexed by the CR field's bit (less, greater or equal), and the value that is tested. */
	static const uint8_t conditions[4][2] = {
		{ COND_ABOVE_OR_EQUAL, COND_BELOW },
		{ COND_BELOW_OR_EQUAL, COND_ABOVE },
		{ COND_NOT_EQUAL, COND_EQUAL },
	};
	enum condition condition = conditions[field(word, 17, 16)][bit(word, IF_SET)];

	if (!last.known || last.cr_field != field(word, 20, 18) || !bit(word, KEEPS_COUNT))
		return COND_OTHER;
	if (condition < COND_BELOW || last.is_unsigned)
		return condition;
	return field(word, 17, 16) ? COND_OTHER : COND_SIGN;
}

static void set_flow(uint32_t word, enum flow flow, struct insn *insn)
{
	insn->flow = bit(word, 0) ? FLOW_CALL : flow;
	if (bit(word, 0))
		clobber(insn, LINK_REGISTER);
}

/* @always is the flow to use if the BO field makes the branch unconditional. */
static bool conditional(uint32_t word, struct comparison last, enum flow always, struct insn *insn)
{
	set_flow(word, is_unconditional(word) ? always : FLOW_BRANCH, insn);
	if (insn->flow == FLOW_BRANCH)
		insn->condition = condition_of(word, last);
	if (!bit(word, KEEPS_COUNT))
		clobber(insn, COUNT_REGISTER);
	return true;
}

static uint64_t target_of(uint32_t word, unsigned int top_bit, uint64_t pc)
{
	return (bit(word, 1) ? 0 : pc) + (uint64_t)signed_field(word, top_bit, 2) * WORD_BYTES;
}

static bool branch_conditional(uint32_t word, uint64_t pc, struct comparison last,
			       struct insn *insn)
{
	uint64_t target = target_of(word, 15, pc);

	/* `bcl 20,31,.+4` is how code reads the pc. */
	if (bit(word, 0) && is_unconditional(word) && target == pc + WORD_BYTES) {
		emit_sum(insn, 8, LINK_REGISTER, sum_address(target));
		return true;
	}
	insn->target = target;
	return conditional(word, last, FLOW_JUMP, insn);
}

static void add_to_next_pc(uint32_t word, uint64_t pc, struct insn *insn)
{
	uint32_t high = (word & 0xffc1) | field(word, 20, 16) << 1;

	emit_sum(insn, 8, general(word, RT),
		 sum_address(pc + WORD_BYTES + (uint64_t)sign_extend(high << 16, 32)));
}

static bool opcode_19(uint32_t word, uint64_t pc, struct comparison last, struct insn *insn)
{
	switch (extended_opcode(word)) {
	case 16: /* bclr */
		if (!is_unconditional(word) || bit(word, 0))
			insn->target_reg = LINK_REGISTER;
		return conditional(word, last, FLOW_RETURN, insn);
	case 528: /* bcctr */
		insn->target_reg = COUNT_REGISTER;
		return conditional(word, last, FLOW_JUMP, insn);
	case 560: /* bctar, whose register we do not follow */
		return conditional(word, last, FLOW_STOP, insn);
	case 18:  /* rfid */
	case 50:  /* rfi */
	case 82:  /* rfscv */
	case 146: /* rfebb */
	case 274: /* hrfid */
	case 306: /* urfid */
		insn->flow = FLOW_STOP;
		return true;
	case 150: /* isync */
	case 370: /* stop, and the older ways to save power */
	case 402:
	case 434:
	case 466:
	case 498:
		return true;
	default:
		break;
	}
	if (field(word, 5, 1) == 2)
		add_to_next_pc(word, pc, insn);
	else /* mcrf and the logic on condition bits */
		insn->writes_flags = !extended_opcode(word) || field(word, 5, 1) == 1;
	return insn->op_count || insn->writes_flags;
}

/* Linux and hypervisors may change all volatile registers. */
static bool system_call(uint32_t word, struct insn *insn)
{
	clobber(insn, 0);
	for (reg_t reg = 3; reg <= 12; reg++)
		clobber(insn, reg);
	clobber(insn, COUNT_REGISTER);
	if (!bit(word, 1)) /* scv */
		clobber(insn, LINK_REGISTER);
	insn->writes_flags = true;
	return true;
}

/* A trap with a condition, as from BUG_ON(), goes on if that does not hold. */
static bool trap(uint32_t word, struct insn *insn)
{
	if (field(word, 25, 21) == 31)
		insn->flow = FLOW_TRAP;
	return true;
}

bool ppc64_control(uint32_t word, uint64_t pc, struct comparison last, struct insn *insn)
{
	switch (primary_opcode(word)) {
	case 16:
		return branch_conditional(word, pc, last, insn);
	case 17:
		return system_call(word, insn);
	case 18:
		insn->target = target_of(word, 25, pc);
		set_flow(word, FLOW_JUMP, insn);
		return true;
	case 19:
		return opcode_19(word, pc, last, insn);
	default:
		return trap(word, insn);
	}
}

static reg_t special_register(uint32_t word)
{
	unsigned int number = field(word, 15, 11) << 5 | field(word, 20, 16);

	return number == 8 ? LINK_REGISTER : number == 9 ? COUNT_REGISTER : REG_NONE;
}

static bool move_special(uint32_t word, bool to_general, struct insn *insn)
{
	reg_t special = special_register(word), reg = general(word, RT);

	if (special != REG_NONE)
		emit_sum(insn, 8, to_general ? reg : special, sum_reg(to_general ? special : reg));
	else if (to_general)
		clobber(insn, reg);
	return true;
}

static bool is_among(unsigned int opcode, const uint16_t *opcodes, size_t count)
{
	while (count && opcodes[count - 1] != opcode)
		count--;
	return count;
}

bool ppc64_system(uint32_t word, struct insn *insn)
{
	/* mfcr, mfmsr, mfbhrbe, mftb, darn, and the reads of segment tables */
	static const uint16_t reads[] = { 19, 83, 302, 371, 595, 659, 755, 851, 915, 979 };
	/* mtcrf, mcrxr, cmprb, cmpeqb, transactions, and requests to accelerators */
	static const uint16_t set_flags[] = { 144, 192, 224, 406, 512, 576, 654, 686, 718,
					      750, 782, 814, 846, 878, 902, 910, 942, 1006 };
	/* Barriers, prefetches, messages, and the upkeep of caches and of translation */
	static const uint16_t others[] = { 22,	30,  54,  78,  82,  86,	 110, 114, 142, 146, 174,
					   178, 206, 210, 238, 242, 246, 274, 278, 306, 338, 342,
					   370, 374, 402, 430, 434, 466, 470, 498, 566, 598, 774,
					   822, 838, 850, 854, 886, 978, 982, 1010 };
	unsigned int opcode = extended_opcode(word);

	if (opcode == 339 || opcode == 467)
		return move_special(word, opcode == 339, insn);
	if (opcode == 4 || opcode == 68)
		return trap(word, insn);
	if (is_among(opcode, reads, ARRAY_SIZE(reads))) {
		clobber(insn, general(word, RT));
		insn->writes_flags = bit(word, 0);
		return true;
	}
	insn->writes_flags = is_among(opcode, set_flags, ARRAY_SIZE(set_flags));
	return insn->writes_flags || is_among(opcode, others, ARRAY_SIZE(others));
}
