// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Lowers RISC-V's branches, jumps and system instructions. */
#include "arch/riscv/fields.h"

bool riscv_branch(uint32_t word, uint64_t pc, struct insn *insn)
{
	static const uint8_t conditions[8] = {
		[0] = COND_EQUAL, [1] = COND_NOT_EQUAL, [4] = COND_SIGN,
		[5] = COND_SIGN,  [6] = COND_BELOW,	[7] = COND_ABOVE_OR_EQUAL,
	};

	insn->flow = FLOW_BRANCH;
	insn->condition = conditions[funct3(word)];
	insn->target = pc + (uint64_t)riscv_immediate(&riscv_format_b, word);
	emit(insn, OP_COMPARE, 8, REG_NONE, integer_reg(word, RS1),
	     sum_reg(integer_reg(word, RS2)));
	return field(word, 14, 13) != 1;
}

/*
 * Only ra and t0 are link registers. A PLT entry's jump links in t1, but just to tell the lazy
 * binder its address. A routine that is called through t0 may move SP to make its caller's frame,
 * as with -msave-restore.
 */
static void jump_or_call(uint32_t word, struct insn *insn)
{
	reg_t link = integer_reg(word, RD);

	insn->flow = link == X_RA || link == X_T0 ? FLOW_CALL : FLOW_JUMP;
	clobber_rd(word, insn);
	if (link == X_T0)
		regset_add(&insn->written, X_SP);
}

void riscv_jump(uint32_t word, uint64_t pc, struct insn *insn)
{
	jump_or_call(word, insn);
	insn->target = pc + (uint64_t)riscv_immediate(&riscv_format_j, word);
}

/* A jalr after an auipc is a direct call or jump that the linker did not shorten. */
bool riscv_jump_register(uint32_t word, uint32_t previous, uint64_t pc, struct insn *insn)
{
	int64_t offset = riscv_immediate(&riscv_format_i, word);
	reg_t base = integer_reg(word, RS1);

	jump_or_call(word, insn);
	if (opcode_of(previous) == OPCODE_AUIPC && field(previous, 11, 7) == base) {
		offset += riscv_immediate(&riscv_format_u, previous);
		insn->target = pc - 4 + (uint64_t)offset;
	} else if (base == REG_NONE || offset) {
		emit_sum(insn, 8, REG_TEMP0, sum_offset(base, offset));
		insn->target_reg = REG_TEMP0;
	} else if (base == X_RA && integer_reg(word, RD) == REG_NONE) {
		insn->flow = FLOW_RETURN;
	} else {
		insn->target_reg = base;
	}
	return !funct3(word);
}

void riscv_system(uint32_t word, struct insn *insn)
{
	enum {
		ECALL = 0x00000073,
		EBREAK = 0x00100073,
		SRET = 0x10200073,
		MRET = 0x30200073,
		MNRET = 0x70200073,
		DRET = 0x7b200073,
	};
	const uint32_t unimp = 0xc0001073; /* a write to the cycle counter */

	if (word == ECALL) { /* Linux answers in a0, and the firmware in a1 too */
		regset_add(&insn->written, X_A0);
		regset_add(&insn->written, X_A1);
	} else if (word == EBREAK || word == unimp) {
		insn->flow = FLOW_TRAP;
	} else if (word == SRET || word == MRET || word == MNRET || word == DRET) {
		insn->flow = FLOW_STOP;
	} else if (matches(word, 0xf0007000, 0x60004000)) {
		riscv_guest_access(word, insn);
	} else {
		clobber_rd(word, insn);
	}
}
