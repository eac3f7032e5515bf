// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Decodes z/Architecture: picks the operands out by the opcode's format, and passes them on. */
#include "arch/s390/lower.h"
#include "util/bytes.h"

#define MAX_LENGTH 6
/* A caller keeps this much room below its outgoing arguments for the callee's registers. */
#define SAVE_AREA 160
#define FLOAT_REGISTERS 0xffff0000

/* Compilers put a pointer in either field. The stack pointer, or a register alone, is the base. */
static struct sum with_index(struct sum address, unsigned int number)
{
	reg_t index = address_register(number);

	if (address.base == REG_NONE || index == STACK_REGISTER) {
		address.index = address.base;
		address.base = index;
	} else {
		address.index = index;
	}
	address.scale = address.index != REG_NONE;
	return address;
}

static void read_address(struct operands *in, bool is_long, bool is_indexed)
{
	in->second = AT_ADDRESS;
	in->address = short_address(in->word, 16);
	if (is_long)
		in->address.disp += sign_extend(bits_at(in->word, 32, 8), 8) * 4096;
	if (is_indexed)
		in->address = with_index(in->address, bits_at(in->word, 12, 4));
}

static void read_distance(struct operands *in, unsigned int bits)
{
	in->second = AT_ADDRESS;
	in->address =
		sum_address(in->pc + (uint64_t)sign_extend(bits_at(in->word, 16, bits), bits) * 2);
}

static void read_immediate(struct operands *in, unsigned int first, unsigned int bits)
{
	uint32_t value = bits_at(in->word, first, bits);

	in->immediate = has_flag(in, SIGNED) ? sign_extend(value, bits) : value;
}

static void read_fields(struct operands *in)
{
	enum format format = in->opcode->format;

	in->r1 = bits_at(in->word, format == RXF || format == RSL || format == VSI ? 32 : 8, 4);
	in->r2 = in->r3 = bits_at(in->word, 12, 4);
	switch (format) {
	case RRE:
	case RRF:
		in->r1 = bits_at(in->word, 24, 4);
		in->r2 = bits_at(in->word, 28, 4);
		in->r3 = bits_at(in->word, 16, 4);
		break;
	case RX:
	case RXY:
	case RXF:
		read_address(in, format == RXY, true);
		break;
	case RS:
	case RSY:
	case RSL:
	case VSI:
	case SS:
		read_address(in, format == RSY, false);
		break;
	case SI:
	case SIY:
	case SIL:
		read_address(in, format == SIY, false);
		read_immediate(in, format == SIL ? 32 : 8, format == SIL ? 16 : 8);
		break;
	case RI:
	case RIE:
		in->second = IMMEDIATE;
		read_immediate(in, 16, in->opcode->size * 8);
		break;
	case RI_PC:
	case RIL_PC:
		read_distance(in, format == RI_PC ? 16 : 32);
		break;
	case VRV:
		read_address(in, false, false);
		in->address.index = vector_register(in->r2 + 16 * bits_at(in->word, 37, 1));
		in->address.scale = 1;
		break;
	default:
		break;
	}
}

/* The register of that number, of the kind that R1 is. */
static reg_t in_bank(const struct operands *in, unsigned int number)
{
	return has_flag(in, FLOAT | VECTOR) ? vector_register(number % 32) : number % 16;
}

/* Bits 36 and 37 give the first two vector registers their fifth bit. */
static void name_registers(struct operands *in)
{
	if (has_flag(in, VECTOR)) {
		in->r1 += 16 * bits_at(in->word, in->opcode->format == VSI ? 39 : 36, 1);
		in->r3 += 16 * bits_at(in->word, 37, 1);
	}
	in->first = in_bank(in, in->r1);
	in->left = in->opcode->format == RIE ? in->r3 : in->first;
	if (in->opcode->format == RRF) {
		in->left = in->r2;
		in->r2 = in->r3;
	}
}

/* The two registers of a floating-point pair have numbers that are two apart. */
static void write_pair(const struct operands *in, struct insn *insn, unsigned int number,
		       enum opcode_flag first, enum opcode_flag next)
{
	if (has_flag(in, first))
		clobber(insn, in_bank(in, number));
	if (has_flag(in, next))
		clobber(insn, in_bank(in, number | (has_flag(in, FLOAT) ? 2 : 1)));
}

static void note_writes(const struct operands *in, struct insn *insn)
{
	insn->writes_flags = has_flag(in, CC);
	insn->written.bits[0] = in->opcode->fixed;
	write_pair(in, insn, in->r1, W1, W1_NEXT);
	write_pair(in, insn, in->r2, W2, W2_NEXT);
	write_pair(in, insn, in->r3, W3, W3_NEXT);
	for (unsigned int i = 0; has_flag(in, W_RANGE) && i < range_length(in); i++)
		clobber(insn, in_bank(in, in->r1 + i));
}

static void lower(const struct operands *in, struct insn *insn)
{
	enum action action = in->opcode->action;

	if (action < COPY)
		s390_memory(in, insn);
	else if (action < MOVE)
		s390_storage(in, insn);
	else if (action < LOAD_PART)
		s390_integer(in, insn);
	else if (action < BRANCH)
		s390_bits(in, insn);
	else
		s390_control(in, insn);
}

/* A function that has saved r14 may jump through it, so `br %r14` is not always a return. */
static bool restores_return_address(const struct operands *in)
{
	enum action action = in->opcode->action;
	reg_t base = in->address.base;

	if (action != MOVE || in->second != AT_ADDRESS)
		return action == MOVE || action == LOAD_MULTIPLE;
	return in->address.index == REG_NONE && (base == STACK_REGISTER || base == FRAME_REGISTER);
}

static uint32_t carry_after(const struct operands *in, const struct insn *insn)
{
	enum action action = in->opcode->action;

	if (insn->flow != FLOW_NEXT)
		return 0;
	if (action == ACCESS_REGISTER && insn->op_count)
		return CARRY_THREAD + in->r1;
	if (action >= STRING_READ && action <= STRING_UPDATE)
		return CARRY_INTERRUPTED;
	if (regset_has(&insn->written, RETURN_REGISTER))
		return restores_return_address(in) ? 0 : CARRY_COMPUTED;
	return in->carry == CARRY_COMPUTED ? CARRY_COMPUTED : 0;
}

static unsigned int length_of(uint8_t first_byte)
{
	if (first_byte < 0x40)
		return 2;
	return first_byte < 0xc0 ? 4 : MAX_LENGTH;
}

static bool decode(struct decoder_state *state, const uint8_t *bytes, size_t size, uint64_t pc,
		   struct insn *insn)
{
	struct operands in = { .pc = pc, .carry = state->carry };
	unsigned int length = size ? length_of(*bytes) : MAX_LENGTH;

	if (length > size)
		return false;
	in.word = bytes_load(bytes, length, true) << (MAX_LENGTH - length) * 8;
	in.opcode = s390_opcode(in.word);
	/*
	 * An execute modifies its target's second byte, which only in format SS is a mere length.
	 */
	if (in.opcode->format == UNASSIGNED ||
	    (in.carry == CARRY_MODIFIED && in.opcode->format != SS))
		return false;
	read_fields(&in);
	name_registers(&in);
	insn_start(insn, length);
	note_writes(&in, insn);
	lower(&in, insn);
	state->carry = carry_after(&in, insn);
	return true;
}

static const struct cpu_block lowcore = {
	.type = "lowcore",
	.task = "current_task",
	.offset = "percpu_offset",
};

static const struct kernel_tables kernel_tables = {
	.static_keys = { { .size = 16 } },
	.exceptions = {
		{ .size = 16 }, /* before 5.18 */
		{ .size = 12 },
	},
	.alternatives = {
		{ .size = 12, .length_at = 11, .length_size = 1 }, /* before 5.19 */
		{ .size = 11, .length_at = 10, .length_size = 1 }, /* before 6.11 */
		{ .size = 13, .length_at = 12, .length_size = 1 },
	},
	.alternatives_section = ".altinstructions",
};

const struct arch_code s390x_code = {
	.decode = decode,
	.dynamic_reloc = s390_dynamic_reloc,
	.relocate = s390_relocate,
	.alignment = 2,
	.alignment_of_wider = 8,
	.entry_cfa_offset = SAVE_AREA,
	.result_pointer = REG_NONE,
	.by_reference = true,
	.spill_registers = FLOAT_REGISTERS,
	.tls_below_tp = true,
	.tls_argument = 2,
	.tls_got_base = 12,
	.plt_got_base = REG_NONE,
	.kernel_tables = &kernel_tables,
	.go = { .goroutine = 13, .scratch = 10, .barrier_buffer = 9 },
	.cpu_block = &lowcore,
};
