// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Decodes x86_64 and i386 with Zydis. Control flow and the registers written are settled here. An
 * instruction that no family lowers still gives its memory accesses, from Zydis's operand list.
 */
#include "arch/x86/code.h"

#if X86_DECODER
#include "arch/x86/lower.h"

static const struct x86_mode mode_64 = {
	.machine = ZYDIS_MACHINE_MODE_LONG_64,
	.stack_width = ZYDIS_STACK_WIDTH_64,
	.word_size = 8,
	.fs = BASE_THREAD,
	.gs = BASE_PERCPU,
	.gpr_count = 16,
	.xmm_count = 32,
	.gpr = { 0, 2, 1, 3, 7, 6, 4, 5, 8, 9, 10, 11, 12, 13, 14, 15 },
	.xmm0 = 17,
	.xmm16 = 67,
};

static const struct x86_mode mode_32 = {
	.machine = ZYDIS_MACHINE_MODE_LEGACY_32,
	.stack_width = ZYDIS_STACK_WIDTH_32,
	.word_size = 4,
	.fs = BASE_PERCPU,
	.gs = BASE_THREAD,
	.gpr_count = 8,
	.xmm_count = 8,
	.gpr = { 0, 1, 2, 3, 4, 5, 6, 7 },
	.xmm0 = 21,
};

#define ARITHMETIC_FLAGS                                                             \
	(ZYDIS_CPUFLAG_CF | ZYDIS_CPUFLAG_PF | ZYDIS_CPUFLAG_ZF | ZYDIS_CPUFLAG_SF | \
	 ZYDIS_CPUFLAG_OF)

static bool writes_flags(const struct x86_insn *x86)
{
	const ZydisAccessedFlags *flags = x86->raw.cpu_flags;

	return flags && ((flags->modified | flags->set_0 | flags->set_1 | flags->undefined) &
			 ARITHMETIC_FLAGS);
}

static void clobber_gpr(struct x86_insn *x86, enum gpr gpr)
{
	regset_add(&x86->insn->written, x86->mode->gpr[gpr]);
}

static void clobber_general(struct x86_insn *x86)
{
	for (enum gpr gpr = AX; gpr < x86->mode->gpr_count; gpr++)
		if (gpr != SP)
			clobber_gpr(x86, gpr);
}

static void clobber_vectors(struct x86_insn *x86)
{
	for (unsigned int i = 0; i < x86->mode->xmm_count; i++)
		regset_add(&x86->insn->written, x86_xmm(x86->mode, i));
}

static void add_listed_writes(struct x86_insn *x86)
{
	for (unsigned int i = 0; i < x86->raw.operand_count; i++) {
		const ZydisDecodedOperand *operand = &x86->operands[i];

		if (operand->actions & ZYDIS_OPERAND_ACTION_MASK_WRITE)
			regset_add(&x86->insn->written, operand_reg(x86, operand));
	}
}

/* Adds the writes that Zydis does not list: whole register files, and what a hypervisor returns. */
static void add_unlisted_writes(struct x86_insn *x86)
{
	switch (x86->raw.mnemonic) {
	case ZYDIS_MNEMONIC_VZEROALL:
	case ZYDIS_MNEMONIC_FXRSTOR:
	case ZYDIS_MNEMONIC_FXRSTOR64:
	case ZYDIS_MNEMONIC_XRSTOR:
	case ZYDIS_MNEMONIC_XRSTOR64:
	case ZYDIS_MNEMONIC_XRSTORS:
	case ZYDIS_MNEMONIC_XRSTORS64:
		clobber_vectors(x86);
		break;
	case ZYDIS_MNEMONIC_VMCALL:
	case ZYDIS_MNEMONIC_VMMCALL:
	case ZYDIS_MNEMONIC_VMRUN:
	case ZYDIS_MNEMONIC_TDCALL:
	case ZYDIS_MNEMONIC_SEAMCALL:
		clobber_general(x86);
		break;
	default:
		break;
	}
}

/* These name an address, and neither read nor write the data there. */
static bool only_hints(const struct x86_insn *x86)
{
	switch (x86->raw.meta.category) {
	case ZYDIS_CATEGORY_PREFETCH:
	case ZYDIS_CATEGORY_PREFETCHWT1:
	case ZYDIS_CATEGORY_CLDEMOTE:
	case ZYDIS_CATEGORY_CLFLUSHOPT:
	case ZYDIS_CATEGORY_CLWB:
		return true;
	default:
		return x86->raw.mnemonic == ZYDIS_MNEMONIC_CLFLUSH ||
		       x86->raw.mnemonic == ZYDIS_MNEMONIC_INVLPG;
	}
}

static void add_listed_accesses(struct x86_insn *x86)
{
	for (unsigned int i = 0; i < x86->raw.operand_count; i++) {
		const ZydisDecodedOperand *operand = &x86->operands[i];
		struct op *op;

		if (!is_memory(operand) || operand->mem.type == ZYDIS_MEMOP_TYPE_AGEN ||
		    operand->mem.type == ZYDIS_MEMOP_TYPE_MIB)
			continue;
		op = x86_access(x86, operand);
		if (x86->raw.mnemonic == ZYDIS_MNEMONIC_XLAT) {
			op->sum.index = x86->mode->gpr[AX];
			op->sum.index_bits = 8;
			op->sum.scale = 1;
		}
	}
}

/* Zydis lists only the register that holds the address of these stores of a cache line. */
static void add_unlisted_store(struct x86_insn *x86)
{
	if (x86->raw.meta.category == ZYDIS_CATEGORY_CLZERO ||
	    x86->raw.meta.category == ZYDIS_CATEGORY_ENQCMD)
		emit_store(x86->insn, 64, REG_NONE, sum_reg(operand_reg(x86, &x86->operands[0])));
}

static void lower_data(struct x86_insn *x86)
{
	if (x86_lower_integer(x86) || x86_lower_stack(x86) || x86_lower_vector(x86))
		return;
	add_unlisted_writes(x86);
	if (!only_hints(x86))
		add_listed_accesses(x86);
	add_unlisted_store(x86);
}

static void set_target(struct x86_insn *x86)
{
	const ZydisDecodedOperand *operand = &x86->operands[0];
	unsigned int bits = x86->mode->word_size == 8 ? 64 : x86->raw.operand_width;

	if (is_immediate(operand))
		x86->insn->target = (x86->next + operand->imm.value.u) & low_bits(bits);
	else if (is_memory(operand) || is_register(operand))
		x86->insn->target_reg = x86_read(x86, operand, REG_TEMP0);
}

static enum condition condition_of(ZydisMnemonic mnemonic)
{
	switch (mnemonic) {
	case ZYDIS_MNEMONIC_JZ:
		return COND_EQUAL;
	case ZYDIS_MNEMONIC_JNZ:
		return COND_NOT_EQUAL;
	case ZYDIS_MNEMONIC_JS:
	case ZYDIS_MNEMONIC_JNS:
		return COND_SIGN;
	case ZYDIS_MNEMONIC_JB:
		return COND_BELOW;
	case ZYDIS_MNEMONIC_JBE:
		return COND_BELOW_OR_EQUAL;
	case ZYDIS_MNEMONIC_JNBE:
		return COND_ABOVE;
	case ZYDIS_MNEMONIC_JNB:
		return COND_ABOVE_OR_EQUAL;
	default:
		return COND_OTHER;
	}
}

/* Clang's 32-bit PIC code reads its own address with `call next; next: pop %reg`. */
static bool pushes_own_address(const struct x86_insn *x86, const uint8_t *bytes, size_t size)
{
	enum {
		POP_EAX = 0x58
	};

	return x86->mode->word_size == 4 && is_immediate(&x86->operands[0]) &&
	       !x86->operands[0].imm.value.u && size > x86->raw.length &&
	       (bytes[x86->raw.length] & ~7) == POP_EAX;
}

static void transfer(struct x86_insn *x86, enum flow flow)
{
	x86->insn->flow = flow;
	set_target(x86);
}

static enum flow near_or_stop(const struct x86_insn *x86, enum flow flow)
{
	return x86->raw.meta.branch_type == ZYDIS_BRANCH_TYPE_FAR ? FLOW_STOP : flow;
}

/* False for an instruction whose work is on data. */
static bool lower_control(struct x86_insn *x86, const uint8_t *bytes, size_t size)
{
	struct insn *insn = x86->insn;

	switch (x86->raw.mnemonic) {
	case ZYDIS_MNEMONIC_NOP:
		insn->is_nop = true;
		return true;
	case ZYDIS_MNEMONIC_CALL:
		if (!pushes_own_address(x86, bytes, size)) {
			transfer(x86, FLOW_CALL);
			return true;
		}
		emit_sum(insn, 4, REG_TEMP0, sum_address(x86->next));
		x86_push(x86, 4, REG_TEMP0);
		return true;
	case ZYDIS_MNEMONIC_JMP:
		transfer(x86, near_or_stop(x86, FLOW_JUMP));
		return true;
	case ZYDIS_MNEMONIC_RET:
		insn->flow = near_or_stop(x86, FLOW_RETURN);
		insn->pops =
			x86->raw.operand_count_visible ? (uint16_t)x86->operands->imm.value.u : 0;
		return true;
	case ZYDIS_MNEMONIC_INT3:
		insn->is_nop = true;
		insn->flow = FLOW_TRAP;
		return true;
	case ZYDIS_MNEMONIC_INT1:
	case ZYDIS_MNEMONIC_UD0:
	case ZYDIS_MNEMONIC_UD1:
	case ZYDIS_MNEMONIC_UD2:
		insn->flow = FLOW_TRAP;
		return true;
	case ZYDIS_MNEMONIC_IRET:
	case ZYDIS_MNEMONIC_IRETD:
	case ZYDIS_MNEMONIC_IRETQ:
	case ZYDIS_MNEMONIC_UIRET:
	case ZYDIS_MNEMONIC_SYSRET:
	case ZYDIS_MNEMONIC_SYSEXIT:
	case ZYDIS_MNEMONIC_RSM:
		insn->flow = FLOW_STOP;
		return true;
	case ZYDIS_MNEMONIC_SYSENTER:
		clobber_gpr(x86, CX);
		clobber_gpr(x86, DX);
		/* fallthrough */
	case ZYDIS_MNEMONIC_INT:
		clobber_gpr(x86, AX);
		return true;
	case ZYDIS_MNEMONIC_SYSCALL:
		clobber_gpr(x86, AX);
		return false;
	default:
		break;
	}
	if (x86->raw.meta.category != ZYDIS_CATEGORY_COND_BR || !x86->raw.operand_count_visible)
		return false;
	transfer(x86, FLOW_BRANCH);
	insn->condition = condition_of(x86->raw.mnemonic);
	add_listed_writes(x86);
	return true;
}

/* @state->carry is the direction flag. */
static void lower(struct x86_insn *x86, struct decoder_state *state, const uint8_t *bytes,
		  size_t size)
{
	ZydisInstructionCategory category = x86->raw.meta.category;

	x86->insn->writes_flags = writes_flags(x86);
	if (lower_control(x86, bytes, size))
		return;
	if (category == ZYDIS_CATEGORY_STRINGOP || category == ZYDIS_CATEGORY_IOSTRINGOP)
		x86_lower_string(x86, state->carry);
	else if (x86->raw.mnemonic == ZYDIS_MNEMONIC_STD || x86->raw.mnemonic == ZYDIS_MNEMONIC_CLD)
		state->carry = x86->raw.mnemonic == ZYDIS_MNEMONIC_STD;
	else
		lower_data(x86);
	if (!x86->insn->is_nop)
		add_listed_writes(x86);
}

static bool read_with_zydis(struct x86_insn *x86, const uint8_t *bytes, size_t size)
{
	ZydisDecodedInstruction *raw = &x86->raw;
	ZydisDecoderContext context;
	ZydisDecoder decoder;

	ZydisDecoderInit(&decoder, x86->mode->machine, x86->mode->stack_width);
	return ZYAN_SUCCESS(ZydisDecoderDecodeInstruction(&decoder, &context, bytes, size, raw)) &&
	       ZYAN_SUCCESS(ZydisDecoderDecodeOperands(&decoder, &context, raw, x86->operands,
						       raw->operand_count));
}

static bool decode(const struct x86_mode *mode, struct decoder_state *state, const uint8_t *bytes,
		   size_t size, uint64_t pc, struct insn *insn)
{
	/* Not cleared: it is over a kilobyte, and the readers set all that lowering uses. */
	struct x86_insn x86;

	x86.mode = mode;
	if (!x86_read_common(&x86, bytes, size) && !read_with_zydis(&x86, bytes, size))
		return false;
	x86.insn = insn;
	x86.next = pc + x86.raw.length;
	insn_start(insn, x86.raw.length);
	lower(&x86, state, bytes, size);
	return true;
}

static bool decode_64(struct decoder_state *state, const uint8_t *bytes, size_t size, uint64_t pc,
		      struct insn *insn)
{
	return decode(&mode_64, state, bytes, size, pc, insn);
}

static bool decode_32(struct decoder_state *state, const uint8_t *bytes, size_t size, uint64_t pc,
		      struct insn *insn)
{
	return decode(&mode_32, state, bytes, size, pc, insn);
}

/* An entry had 13 bytes in early 5.10 releases and up to 5.12, and then 12 up to 6.2. */
#define ALTERNATIVES                                         \
	{ { .size = 13, .length_at = 11, .length_size = 1 }, \
	  { .size = 12, .length_at = 11, .length_size = 1 }, \
	  { .size = 14, .length_at = 13, .length_size = 1 } }

static const struct kernel_tables x86_64_tables = {
	.static_keys = { { .size = 16 } },
	.exceptions = { { .size = 12 } },
	.alternatives = ALTERNATIVES,
	.alternatives_section = ".altinstructions",
};

const struct arch_code x86_64_code = {
	.decode = decode_64,
	.dynamic_reloc = x86_64_dynamic_reloc,
	.relocate = x86_64_relocate,
	.alignment = 1,
	.entry_cfa_offset = 8,
	.result_pointer = REG_NONE,
	.tls_below_tp = true,
	.tls_argument = 5, /* rdi */
	.plt_got_base = REG_NONE,
	.kernel_tables = &x86_64_tables,
	.go = { .goroutine = 14, .scratch = REG_NONE, .barrier_buffer = 11 },
};

static const struct kernel_tables i386_tables = {
	.static_keys = { { .size = 12 } },
	.exceptions = { { .size = 12 } },
	.alternatives = ALTERNATIVES,
	.alternatives_section = ".altinstructions",
};

const struct arch_code i386_code = {
	.decode = decode_32,
	.dynamic_reloc = i386_dynamic_reloc,
	.relocate = i386_relocate,
	.alignment = 1,
	.alignment_of_8 = 4,
	.entry_cfa_offset = 4,
	.callee_may_pop = true, /* the pointer to a result in memory, or stdcall's arguments */
	.result_pointer = REG_NONE,
	.tls_below_tp = true,
	.tls_argument = 0, /* eax, for the GNU ___tls_get_addr() */
	.plt_got_base = 3, /* ebx */
	.kernel_tables = &i386_tables,
	.go = { .goroutine = REG_NONE, .scratch = REG_NONE, .barrier_buffer = 7 },
};
#endif
