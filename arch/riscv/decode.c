// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Decodes RV64 from its bit fields: this file picks the major opcode. */
#include "arch/riscv/code.h"
#include "arch/riscv/fields.h"
#include "util/bytes.h"

/* Comparisons, conversions to an integer, fclass and fmv.x write an integer register. */
static void float_arithmetic(uint32_t word, struct insn *insn)
{
	unsigned int funct5 = field(word, 31, 27);

	if (opcode_of(word) == OPCODE_OP_FP && (funct5 == 0x14 || funct5 == 0x18 || funct5 == 0x1c))
		clobber_rd(word, insn);
	else
		regset_add(&insn->written, float_reg(word, RD));
}

static void vector_arithmetic(uint32_t word, struct insn *insn)
{
	enum {
		OPFVV = 1,
		OPMVV = 2,
		OPCFG = 7,
		TO_SCALAR = 0x10,
	};
	bool to_scalar = field(word, 31, 26) == TO_SCALAR;

	if (funct3(word) == OPCFG || (to_scalar && funct3(word) == OPMVV))
		clobber_rd(word, insn);
	else if (to_scalar && funct3(word) == OPFVV)
		regset_add(&insn->written, float_reg(word, RD));
	else
		clobber_vector_group(word, insn);
}

static void upper_immediate(uint32_t word, uint64_t pc, struct insn *insn)
{
	uint64_t upper = (uint64_t)riscv_immediate(&riscv_format_u, word);
	reg_t dst = integer_reg(word, RD);

	if (dst != REG_NONE)
		emit_sum(insn, 8, dst,
			 opcode_of(word) == OPCODE_LUI ? sum_const(upper) :
							 sum_address(pc + upper));
}

static bool lower(uint32_t word, uint32_t previous, uint64_t pc, struct insn *insn)
{
	switch (opcode_of(word)) {
	case OPCODE_LOAD:
		return riscv_load(word, insn);
	case OPCODE_STORE:
		return riscv_store(word, insn);
	case OPCODE_LOAD_FP:
	case OPCODE_STORE_FP:
		return riscv_float_access(word, insn);
	case OPCODE_AMO:
		return riscv_atomic(word, insn);
	case OPCODE_BRANCH:
		return riscv_branch(word, pc, insn);
	case OPCODE_JALR:
		return riscv_jump_register(word, previous, pc, insn);
	case OPCODE_JAL:
		riscv_jump(word, pc, insn);
		return true;
	case OPCODE_OP_IMM:
	case OPCODE_OP_IMM_32:
		riscv_integer_immediate(word, insn);
		return true;
	case OPCODE_OP:
	case OPCODE_OP_32:
		riscv_integer_register(word, insn);
		return true;
	case OPCODE_LUI:
	case OPCODE_AUIPC:
		upper_immediate(word, pc, insn);
		return true;
	case OPCODE_MISC_MEM:
		riscv_fence_or_cache(word, insn);
		return true;
	case OPCODE_SYSTEM:
		riscv_system(word, insn);
		return true;
	case OPCODE_MADD:
	case OPCODE_MSUB:
	case OPCODE_NMSUB:
	case OPCODE_NMADD:
	case OPCODE_OP_FP:
		float_arithmetic(word, insn);
		return true;
	case OPCODE_OP_V:
		vector_arithmetic(word, insn);
		return true;
	case OPCODE_OP_VE:
		clobber_vector_group(word, insn);
		return true;
	default:
		return false;
	}
}

/* The decoder's carry is the previous instruction, which a jalr after an auipc needs. */
static bool decode(struct decoder_state *state, const uint8_t *bytes, size_t size, uint64_t pc,
		   struct insn *insn)
{
	unsigned int length = size && (bytes[0] & 3) == 3 ? 4 : 2;
	uint32_t previous = state->carry, word;

	state->carry = 0;
	if (size < length)
		return false;
	/* Instructions are little-endian whatever the data is. */
	word = (uint32_t)bytes_load(bytes, length, false);
	insn_start(insn, length);
	if (!word) { /* illegal by definition, and what linkers pad with */
		insn->flow = FLOW_TRAP;
		insn->is_nop = true;
		return true;
	}
	state->carry = length == 2 ? riscv_expand(word) : word;
	return lower(state->carry, previous, pc, insn);
}

static const struct kernel_tables kernel_tables = {
	.static_keys = { { .size = 16 } },
	.exceptions = {
		{ .size = 16, .absolute = true }, /* before 5.17 */
		{ .size = 12 },
	},
	.alternatives = {
		{ .size = 36, .absolute = true, .length_at = 24, .length_size = 8 }, /* before 6.3 */
		{ .size = 16, .length_at = 10, .length_size = 2 },
	},
	.alternatives_section = ".alternative",
};

const struct arch_code riscv64_code = {
	.decode = decode,
	.dynamic_reloc = riscv_dynamic_reloc,
	.relocate = riscv_relocate,
	.has_partner = riscv_has_partner,
	.alignment = 2,
	.result_pointer = REG_NONE,
	.tls_argument = X_A0,
	.plt_got_base = REG_NONE,
	.kernel_tables = &kernel_tables,
	.go = { .goroutine = 27, .scratch = REG_NONE, .barrier_buffer = 24 },
	.dtv_bias = 0x800,
	.thread_pointer = X_TP,
	.global_pointer = X_GP,
	.global_pointer_symbol = "__global_pointer$",
};
