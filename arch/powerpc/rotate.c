// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Lowers the rotate-and-mask instructions, which are Power's shifts, zero extensions, masks and
 * bit-field moves all in one.
 */
#include "arch/powerpc/fields.h"

/* The source rotates left by @count. The mask has @bits ones from bit @low up, and may wrap. */
struct rotation {
	unsigned int size, count, low, bits;
	reg_t dst, src;
};

/* The ISA gives a mask by its first and last bit, counted from the top. */
static struct rotation rotation_of(uint32_t word, unsigned int size, unsigned int count,
				   unsigned int begin, unsigned int end)
{
	unsigned int width = size * 8;

	return (struct rotation){
		.size = size,
		.count = count,
		.low = width - 1 - end,
		.bits = (end - begin) % width + 1,
		.dst = general(word, RA),
		.src = general(word, RT),
	};
}

/* The bit of the source that lands on the mask's lowest. */
static unsigned int source_bit(const struct rotation *r)
{
	return (r->low - r->count) % (r->size * 8);
}

static bool mask_wraps(const struct rotation *r)
{
	return r->low + r->bits > r->size * 8;
}

static bool moves_one_field(const struct rotation *r)
{
	return !mask_wraps(r) && source_bit(r) + r->bits <= r->size * 8;
}

static uint64_t mask_of(const struct rotation *r)
{
	uint64_t mask = low_bits(r->bits) << r->low;

	if (mask_wraps(r))
		mask |= low_bits(r->low + r->bits - r->size * 8);
	return (uint64_t)sign_extend(mask, r->size * 8);
}

/* The low bits of @src move up to the mask. */
static void field_up(const struct rotation *r, reg_t src, struct insn *insn)
{
	if (r->low + r->bits == r->size * 8 || src == REG_TEMP0)
		emit_shift_left(insn, r->size, r->dst, src, r->low);
	else if (r->low <= MAX_SCALE_SHIFT)
		emit_sum(insn, r->size, r->dst,
			 sum_extended(REG_NONE, src, r->bits, false, INT32_C(1) << r->low));
	else
		emit_insert(insn, r->size, r->dst, REG_NONE, r->low, r->bits, sum_reg(src));
}

/* Rotates the source into @dst, and returns the register that has the result. */
static reg_t turn(const struct rotation *r, reg_t dst, struct insn *insn)
{
	if (!r->count)
		return r->src;
	emit(insn, OP_ROTATE, r->size, dst, r->src, sum_const(0))->field_shift = r->count;
	return dst;
}

static void rotate_and_mask(const struct rotation *r, struct insn *insn)
{
	bool extends = !r->low && (r->bits == 8 || r->bits == 16 || r->bits >= 32);

	if (r->count && r->bits == r->size * 8) {
		turn(r, r->dst, insn);
	} else if (!moves_one_field(r) || (!r->count && !extends)) {
		emit(insn, OP_AND, r->size, r->dst, turn(r, REG_TEMP0, insn),
		     sum_const(mask_of(r)));
	} else if (!source_bit(r)) {
		field_up(r, r->src, insn);
	} else {
		emit_extract(insn, r->size, r->low ? REG_TEMP0 : r->dst, r->src, source_bit(r),
			     r->bits, false);
		if (r->low)
			field_up(r, REG_TEMP0, insn);
	}
}

static void rotate_and_insert(const struct rotation *r, struct insn *insn)
{
	if (moves_one_field(r)) {
		if (source_bit(r))
			emit_extract(insn, r->size, REG_TEMP0, r->src, source_bit(r), r->bits,
				     false);
		emit_insert(insn, 8, r->dst, r->dst, r->low, r->bits,
			    sum_reg(source_bit(r) ? REG_TEMP0 : r->src));
	} else {
		emit(insn, OP_AND, r->size, REG_TEMP0, turn(r, REG_TEMP0, insn),
		     sum_const(mask_of(r)));
		emit(insn, OP_AND, r->size, REG_TEMP1, r->dst, sum_const(~mask_of(r)));
		emit(insn, OP_OR, r->size, r->dst, REG_TEMP0, sum_reg(REG_TEMP1));
	}
}

static bool rotate_word(uint32_t word, struct insn *insn)
{
	struct rotation r =
		rotation_of(word, 4, field(word, 15, 11), field(word, 10, 6), field(word, 5, 1));

	if (primary_opcode(word) == 20)
		rotate_and_insert(&r, insn);
	else if (primary_opcode(word) == 21)
		rotate_and_mask(&r, insn);
	else
		clobber(insn, r.dst);
	return primary_opcode(word) != 22;
}

static bool rotate_doubleword(uint32_t word, struct insn *insn)
{
	enum {
		CLEAR_LEFT,
		CLEAR_RIGHT,
		CLEAR,
		INSERT,
		BY_REGISTER
	} form = field(word, 4, 2);
	unsigned int count = field(word, 1, 1) << 5 | field(word, 15, 11);
	unsigned int edge = field(word, 5, 5) << 5 | field(word, 10, 6);
	struct rotation r = form == CLEAR_RIGHT ? rotation_of(word, 8, count, 0, edge) :
			    form == CLEAR_LEFT	? rotation_of(word, 8, count, edge, 63) :
						  rotation_of(word, 8, count, edge, 63 - count);

	if (form < INSERT)
		rotate_and_mask(&r, insn);
	else if (form == INSERT)
		rotate_and_insert(&r, insn);
	else
		clobber(insn, r.dst);
	return form <= BY_REGISTER;
}

bool ppc64_rotate(uint32_t word, struct insn *insn)
{
	insn->writes_flags = bit(word, 0);
	return primary_opcode(word) == 30 ? rotate_doubleword(word, insn) : rotate_word(word, insn);
}
