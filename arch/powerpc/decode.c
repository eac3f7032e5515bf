// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Decodes little-endian Power ISA 3.1 from its bit fields: this file picks the group. */
#include "arch/powerpc/code.h"
#include "arch/powerpc/fields.h"
#include "util/bytes.h"

/* What the state's carry holds. */
enum {
	CARRY_CR_FIELD = 7,
	CARRY_COMPARED = 1 << 3,
	CARRY_UNSIGNED = 1 << 4,
	CARRY_IN_TABLE = 1 << 5, /* gcc puts a jump table right after its bctr */
};

static struct comparison last_comparison(uint32_t carry)
{
	return (struct comparison){ carry & CARRY_COMPARED, carry & CARRY_UNSIGNED,
				    carry & CARRY_CR_FIELD };
}

static uint32_t next_carry(uint32_t carry, uint32_t word, const struct insn *insn)
{
	if (insn->op_count && insn->ops->kind == OP_COMPARE) {
		bool is_unsigned = primary_opcode(word) == 31 ? extended_opcode(word) :
								primary_opcode(word) == 10;

		return CARRY_COMPARED | (is_unsigned ? CARRY_UNSIGNED : 0) | field(word, 25, 23);
	}
	if (insn->flow == FLOW_JUMP && insn->target_reg == COUNT_REGISTER)
		return CARRY_IN_TABLE;
	if (insn->is_nop)
		return carry;
	return insn->writes_flags || insn->flow == FLOW_CALL ? 0 :
							       carry & ~(uint32_t)CARRY_IN_TABLE;
}

/* No instruction has opcode 0: it is padding, a traceback table or a jump table's entry. */
static bool illegal(struct insn *insn)
{
	insn->flow = FLOW_TRAP;
	insn->is_nop = true;
	return true;
}

/*
 * A jump table's entry that leads backwards decodes as floating-point arithmetic. It may really be
 * that, so its register counts as written.
 */
static bool backward_entry(uint32_t word, struct insn *insn)
{
	insn->is_nop = true;
	return ppc64_vector(word, insn);
}

static bool prefixed(uint32_t prefix, uint32_t word, uint64_t pc, struct insn *insn)
{
	enum {
		EIGHT_BYTE_ACCESS,
		EIGHT_BYTE_REGISTERS,
		MODIFIED_ACCESS,
		MODIFIED_REGISTERS
	} type = field(prefix, 25, 24);
	int64_t offset = sign_extend((uint64_t)prefix << 16 | field(word, 15, 0), 34);
	struct sum sum = bit(prefix, 20) ? sum_address(pc + (uint64_t)offset) :
					   sum_offset(ra_or_zero(word), offset);

	insn->length = 2 * WORD_BYTES;
	if (type == EIGHT_BYTE_REGISTERS)
		clobber(insn, vsx(word >> RT, bit(word, primary_opcode(word) == 32 ? 16 : 0)));
	else if (type == MODIFIED_REGISTERS) /* the others write accumulators */
		insn->is_nop = !field(prefix, 23, 20);
	else if (type == MODIFIED_ACCESS && primary_opcode(word) == 14)
		emit_sum(insn, 8, general(word, RT), sum);
	else
		return ppc64_prefixed_access(prefix, word, sum, insn);
	return true;
}

static bool lower(uint32_t word, uint64_t pc, uint32_t carry, struct insn *insn)
{
	switch (primary_opcode(word)) {
	case 0:
		return illegal(insn);
	case 2:
	case 3:
	case 16 ... 19:
		return ppc64_control(word, pc, last_comparison(carry), insn);
	case 4:
		return ppc64_integer(word, insn) || ppc64_vector(word, insn);
	case 7 ... 15:
	case 24 ... 29:
		return ppc64_integer(word, insn);
	case 20 ... 23:
	case 30:
		return ppc64_rotate(word, insn);
	case 31:
		return ppc64_indexed(word, insn) || ppc64_integer_extended(word, insn) ||
		       ppc64_system(word, insn) || ppc64_vector_move(word, insn);
	case 59:
	case 60:
	case 63:
		if ((carry & CARRY_IN_TABLE) && signed_field(word, 31, 20) == -1)
			return backward_entry(word, insn);
		return ppc64_vector(word, insn);
	default:
		return ppc64_displaced(word, insn);
	}
}

static bool decode(struct decoder_state *state, const uint8_t *bytes, size_t size, uint64_t pc,
		   struct insn *insn)
{
	uint32_t word, carry = state->carry;

	state->carry = 0;
	if (size < WORD_BYTES)
		return false;
	word = (uint32_t)bytes_load(bytes, WORD_BYTES, false);
	insn_start(insn, WORD_BYTES);
	if (primary_opcode(word) == 1) {
		if (size < 2 * (size_t)WORD_BYTES ||
		    !prefixed(word, (uint32_t)bytes_load(bytes + WORD_BYTES, WORD_BYTES, false), pc,
			      insn))
			return false;
	} else if (!lower(word, pc, carry, insn)) {
		return false;
	}
	state->carry = next_carry(carry, word, insn);
	return true;
}

static const struct cpu_block paca = { .type = "paca_struct", .offset = "data_offset" };

/* gcc -Os saves registers out of line. GNU ld names its stub, which has a fast path of its own. */
static const struct helper helpers[] = {
	{ "_savegpr0_", HELPER_TRANSPARENT },	       { "_savegpr1_", HELPER_TRANSPARENT },
	{ "_savefpr_", HELPER_TRANSPARENT },	       { "_savevr_", HELPER_TRANSPARENT },
	{ "_restgpr1_", HELPER_TRANSPARENT },	       { "_restvr_", HELPER_TRANSPARENT },
	{ "__tls_get_addr_opt", HELPER_TLS_RESOLVER }, {},
};

static const struct kernel_tables kernel_tables = {
	.static_keys = {
		{ .size = 24, .absolute = true }, /* before 5.13 */
		{ .size = 16 },
	},
	.exceptions = { { .size = 8 } },
};

const struct arch_code ppc64_code = {
	.decode = decode,
	.dynamic_reloc = ppc64_dynamic_reloc,
	.relocate = ppc64_relocate,
	.alignment = WORD_BYTES,
	.result_pointer = REG_NONE,
	.tls_argument = 3,
	.plt_got_base = REG_NONE,
	.kernel_tables = &kernel_tables,
	.go = { .goroutine = 30, .scratch = 31, .barrier_buffer = 29 },
	.dtv_bias = 0x8000,
	.thread_pointer = THREAD_POINTER,
	.global_pointer = TOC_POINTER,
	.global_pointer_symbol = ".TOC.",
	.address_table = ".toc",
	.thread_bias = 0x7000,
	.entry_pointer = ENTRY_POINTER,
	.local_entry = 2 * WORD_BYTES,
	.calls_have_tails = true,
	.floats_take_words = true,
	.float_result_size = 8 * 16,
	.little_endian = true,
	.cpu_block = &paca,
	.helpers = helpers,
};
