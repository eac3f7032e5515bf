// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Lowers s390x's shifts, its rotations under a mask, and its immediates for part of a register. */
#include "arch/s390/lower.h"

static void load_part(const struct operands *in, struct insn *insn, uint64_t value)
{
	/*
	 * No compiler loads a zero this way. Linux does, as a placeholder that it patches with the
	 * address of a relocated lowcore.
	 */
	bool is_lowcore = !value && in->opcode->width == 2;

	emit_sum(insn, 8, in->first, is_lowcore ? sum_special(BASE_CPU_BLOCK) : sum_const(value));
}

static void on_part(const struct operands *in, struct insn *insn)
{
	unsigned int shift = in->opcode->width * 8, bits = in->opcode->size * 8;
	uint64_t value = (uint64_t)in->immediate << shift, rest = ~(low_bits(bits) << shift);
	enum action action = in->opcode->action;
	reg_t reg = in->first;

	if (action == LOAD_PART)
		load_part(in, insn, value);
	else if (action == INSERT_PART && !shift && bits == 32)
		emit_sum(insn, 4, reg, sum_const(value));
	else if (action == INSERT_PART)
		emit_insert(insn, 8, reg, reg, shift, bits, sum_const((uint64_t)in->immediate));
	else if (action == AND_PART)
		emit(insn, OP_AND, 8, reg, reg, sum_const(value | rest));
	else if (action == TEST_PART)
		emit(insn, OP_AND, 8, REG_NONE, reg, sum_const(value));
	else
		emit(insn, action == OR_PART ? OP_OR : OP_XOR, 8, reg, reg, sum_const(value));
}

/* The count is written as an address. The short forms shift R1 itself. */
static void shift(const struct operands *in, struct insn *insn)
{
	unsigned int count = in->address.disp & 63, width = in->opcode->width;
	reg_t src = in->opcode->format == RS ? in->r1 : in->r3;

	if (in->address.base != REG_NONE || count >= width * 8)
		clobber(insn, in->first);
	else if (in->opcode->action == SHIFT_LEFT)
		emit_shift_left(insn, width, in->first, src, count);
	else
		emit_extract(insn, width, in->first, src, count, width * 8 - count,
			     has_flag(in, SIGNED));
}

/* The bits of R2 that a rotation moves under a mask. */
struct selection {
	uint64_t mask;
	unsigned int rotation;
	unsigned int to, bits, from; /* if the mask is one field: its place, and its source's */
	bool is_field;
};

/*
 * For the forms on half a register, the opcode's @width is 4 and its @size is that half's offset.
 */
static struct selection selection_of(const struct operands *in)
{
	unsigned int last = in->opcode->width * 8 - 1;
	unsigned int high = last - (bits_at(in->word, 16, 8) & last);
	unsigned int low = last - (bits_at(in->word, 24, 8) & last);
	uint64_t upto = low_bits(high + 1), from = low_bits(last + 1) & ~low_bits(low);
	struct selection selection = {
		.mask = (high >= low ? upto & from : upto | from) << in->opcode->size * 8,
		.rotation = bits_at(in->word, 34, 6),
		.to = low + in->opcode->size * 8,
		.bits = high - low + 1,
	};

	selection.from = (selection.to - selection.rotation) % 64;
	selection.is_field = high >= low && selection.from + selection.bits <= 64;
	return selection;
}

static reg_t field_at_bit_0(const struct operands *in, struct insn *insn,
			    const struct selection *selection)
{
	if (!selection->from)
		return in->r2;
	emit_extract(insn, 8, REG_TEMP0, in->r2, selection->from, selection->bits, false);
	return REG_TEMP0;
}

/* dst = the selected bits, and zeros around them. False if no operations express that. */
static bool select_bits(const struct operands *in, struct insn *insn,
			const struct selection *selection, reg_t dst)
{
	unsigned int to = selection->to, bits = selection->bits;

	if (!selection->rotation)
		emit(insn, OP_AND, 8, dst, in->r2, sum_const(selection->mask));
	else if (!selection->is_field)
		return false;
	else if (!to)
		emit_extract(insn, 8, dst, in->r2, selection->from, bits, false);
	else if (to <= MAX_SCALE_SHIFT)
		emit_sum(insn, 8, dst,
			 sum_extended(REG_NONE, field_at_bit_0(in, insn, selection), bits, false,
				      INT32_C(1) << to));
	else
		emit_insert(insn, 8, dst, REG_NONE, to, bits,
			    sum_reg(field_at_bit_0(in, insn, selection)));
	return true;
}

static void rotate_and_insert(const struct operands *in, struct insn *insn)
{
	struct selection selection = selection_of(in);
	bool zeroes_rest = bits_at(in->word, 24, 1), in_high_half = in->opcode->size;

	clobber(insn, in->first);
	if (zeroes_rest && !in_high_half) {
		select_bits(in, insn, &selection, in->first);
	} else if (!zeroes_rest && selection.is_field) {
		emit_insert(insn, 8, in->first, in->first, selection.to, selection.bits,
			    sum_reg(field_at_bit_0(in, insn, &selection)));
	} else if (!zeroes_rest && select_bits(in, insn, &selection, REG_TEMP0)) {
		emit(insn, OP_AND, 8, REG_TEMP1, in->first, sum_const(~selection.mask));
		emit(insn, OP_OR, 8, in->first, REG_TEMP1, sum_reg(REG_TEMP0));
	}
}

static void rotate_and_combine(const struct operands *in, struct insn *insn)
{
	struct selection selection = selection_of(in);
	enum action action = in->opcode->action;
	/* With this bit set, it only tests. */
	reg_t dst = bits_at(in->word, 16, 1) ? REG_NONE : in->first;

	clobber(insn, dst);
	if (!select_bits(in, insn, &selection, REG_TEMP0))
		return;
	if (action == ROTATE_AND) {
		emit(insn, OP_OR, 8, REG_TEMP0, REG_TEMP0, sum_const(~selection.mask));
		emit(insn, OP_AND, 8, dst, in->first, sum_reg(REG_TEMP0));
	} else {
		emit(insn, action == ROTATE_OR ? OP_OR : OP_XOR, 8, dst, in->first,
		     sum_reg(REG_TEMP0));
	}
}

void s390_bits(const struct operands *in, struct insn *insn)
{
	enum action action = in->opcode->action;

	if (action < SHIFT_LEFT)
		on_part(in, insn);
	else if (action < ROTATE_INSERT)
		shift(in, insn);
	else if (action == ROTATE_INSERT)
		rotate_and_insert(in, insn);
	else
		rotate_and_combine(in, insn);
}
