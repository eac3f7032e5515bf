// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Tells which bits of a loaded word the next instructions use, or change before they store it
 * back. That is all that shows which bit-field of a unit an access is for.
 */
#include "lib/types/resolve.h"

#define WINDOW 24
#define TEMPS 2

/* Bit n of the loaded word is bit n + @shift of the register, for each n in @bits. */
struct copy {
	uint64_t bits;
	int shift;
	bool constant; /* the register holds @number instead */
	uint64_t number;
	uint8_t ring; /* if not 0, it was rotated, so places count modulo this */
};

struct follower {
	const struct op *load;
	uint64_t whole;
	struct copy copies[MAX_REGISTER_CELLS + TEMPS + 1];
	uint64_t used;
	bool used_whole;
	uint64_t changed;
	const struct op *store;
};

/* Registers that we do not follow share the last copy, which stays empty. */
static struct copy *copy_in(struct follower *follower, uint8_t cell)
{
	if (cell < MAX_REGISTER_CELLS)
		return &follower->copies[cell];
	return &follower->copies[MAX_REGISTER_CELLS + min(cell - CELL_TEMP0, TEMPS)];
}

/* The bits of the loaded word that stand where the register has @mask. */
static uint64_t under(const struct copy *copy, uint64_t mask)
{
	if (copy->ring)
		return rotate_left(mask, (unsigned int)-copy->shift, copy->ring);
	if (copy->shift <= -64 || copy->shift >= 64)
		return 0;
	return copy->shift >= 0 ? mask >> copy->shift : mask << -copy->shift;
}

static struct copy use(struct follower *follower, struct copy copy)
{
	follower->used |= copy.bits;
	follower->used_whole |= copy.bits == follower->whole;
	return (struct copy){ 0 };
}

/* The end of a register's value. One that was cut down to some bits was made for their sake. */
static void retire(struct follower *follower, struct copy *copy)
{
	if (copy->bits != follower->whole)
		use(follower, *copy);
	*copy = (struct copy){ 0 };
}

static bool same_place(const struct op *a, const struct op *b)
{
	return a->size == b->size && a->sum.base == b->sum.base && a->sum.index == b->sum.index &&
	       a->sum.scale == b->sum.scale && a->sum.special == b->sum.special &&
	       a->sum.disp == b->sum.disp;
}

/* A field is merged into the rest of its word. The register with more of the word carries on. */
static struct copy merge(struct follower *follower, struct copy a, struct copy b)
{
	bool first = __builtin_popcountll(a.bits) >= __builtin_popcountll(b.bits);

	use(follower, first ? b : a);
	a = first ? a : b;
	a.constant = false;
	return a;
}

static struct copy follow_index(struct follower *follower, const struct sum *sum)
{
	struct copy copy = *copy_in(follower, sum->index);

	if (sum->scale <= 0 || (sum->scale & (sum->scale - 1)))
		return use(follower, copy);
	if (sum->index_bits)
		copy.bits &= under(&copy, low_bits(sum->index_bits));
	copy.shift += __builtin_ctz((unsigned int)sum->scale);
	copy.constant = false;
	return copy;
}

/* A constant, a copy, an extension or a left shift. An addition into cleared bits is a merge. */
static struct copy follow_sum(struct follower *follower, const struct sum *sum)
{
	struct copy base = *copy_in(follower, sum->base), index = follow_index(follower, sum);

	if (sum->base == CELL_NONE && sum->index == CELL_NONE)
		return (struct copy){ .constant = true, .number = (uint64_t)sum->disp };
	if (!sum->disp && (sum->base == CELL_NONE || sum->index == CELL_NONE))
		return sum->base == CELL_NONE ? index : base;
	base = merge(follower, base, index);
	return base.bits == follower->whole ? use(follower, base) : base;
}

static struct copy follow_logic(struct follower *follower, const struct op *op)
{
	struct copy a = *copy_in(follower, op->src), b = follow_sum(follower, &op->sum);
	struct copy copy = a.constant ? b : a, constant = a.constant ? a : b;

	if (!constant.constant && op->kind == OP_AND)
		return use(follower, merge(follower, a, b));
	if (!constant.constant)
		return merge(follower, a, b);
	copy.bits &= under(&copy, op->kind == OP_AND ? constant.number : ~constant.number);
	copy.constant = false;
	return copy;
}

static struct copy follow_insert(struct follower *follower, const struct op *op, uint64_t field)
{
	struct copy into = *copy_in(follower, op->src), part = follow_sum(follower, &op->sum);

	if (into.constant && part.constant) {
		into.number = (into.number & ~field) | (part.number << op->field_shift & field);
		return into;
	}
	if (!part.bits && !(into.bits & ~under(&into, field)))
		retire(follower, &into);
	into.bits &= ~under(&into, field);
	part.shift += op->field_shift;
	part.bits &= under(&part, field);
	return merge(follower, into, part);
}

/* Code turns a field to the edge of the register, where a mask can reach it, and back. */
static struct copy follow_rotation(struct copy copy, const struct op *op)
{
	unsigned int width = op->size * 8U;

	copy.bits &= under(&copy, low_bits(width));
	copy.shift = (int)((unsigned int)(copy.shift + op->field_shift) % width);
	copy.ring = copy.shift ? width : 0;
	copy.number = rotate_left(copy.number, op->field_shift, width);
	return copy;
}

static struct copy follow_op(struct follower *follower, const struct op *op)
{
	uint64_t field = low_bits(op->field_bits) << op->field_shift;
	struct copy copy = *copy_in(follower, op->src);

	switch (op->kind) {
	case OP_SUM:
		return follow_sum(follower, &op->sum);
	case OP_AND:
	case OP_OR:
	case OP_XOR:
		return follow_logic(follower, op);
	case OP_INSERT:
		return follow_insert(follower, op, field);
	case OP_ROTATE:
		return follow_rotation(copy, op);
	case OP_EXTRACT:
		return (struct copy){ copy.bits & under(&copy, field), copy.shift - op->field_shift,
				      false, 0, copy.ring };
	default:
		break;
	}
	if (op->kind == OP_STORE && copy.bits && !copy.shift && same_place(op, follower->load)) {
		follower->changed = ~copy.bits;
		follower->store = op;
	}
	if (op->kind == OP_STORE || op->kind == OP_COMPARE)
		copy.bits &= under(&copy, low_bits(op->size * 8));
	use(follower, *copy_in(follower, op->sum.base));
	use(follower, *copy_in(follower, op->sum.index));
	return use(follower, copy);
}

static bool reads(const struct op *op, uint8_t cell)
{
	return op->src == cell || op->sum.base == cell || op->sum.index == cell;
}

static void follow_step(struct follower *follower, const struct op *op, const struct op *end,
			uint64_t clobbered)
{
	for (; op < end && !follower->store; op++) {
		struct copy copy = follow_op(follower, op);

		copy.bits &= under(&copy, low_bits(op->size * 8));
		copy.number &= low_bits(op->size * 8);
		if (op->dst > CELL_TEMP1) {
			use(follower, copy);
			continue;
		}
		if (op->dst < MAX_REGISTER_CELLS && !reads(op, op->dst))
			retire(follower, copy_in(follower, op->dst));
		*copy_in(follower, op->dst) = copy;
		if (op->dst < MAX_REGISTER_CELLS)
			clobbered &= ~BIT_ULL(op->dst);
	}
	for (; clobbered; clobbered &= clobbered - 1)
		retire(follower, &follower->copies[__builtin_ctzll(clobbered)]);
}

static void follow(const struct analysis *an, uint8_t cell_loaded, struct follower *follower)
{
	uint32_t end = min(an->step + WINDOW, (uint32_t)an->steps.count);

	for (unsigned int cell = 0; cell < an->regs.count; cell++) {
		follower->copies[cell].constant = value_is_constant(&an->cells[cell]);
		follower->copies[cell].number = (uint64_t)an->cells[cell].offset;
	}
	*copy_in(follower, cell_loaded) = (struct copy){ .bits = follower->whole };
	for (uint32_t n = an->step; n < end && !follower->store; n++) {
		const struct step *step = &an->steps.at[n];
		const struct op *ops = ops_of(an, step);

		follow_step(follower, n == an->step ? follower->load + 1 : ops,
			    ops + step->op_count, n == an->step ? 0 : step->written);
		if (step->flow != FLOW_NEXT)
			break;
	}
	for (unsigned int cell = 0; cell < an->regs.count; cell++)
		retire(follower, &follower->copies[cell]);
}

static uint64_t bits_loaded(struct analysis *an, const struct op *op)
{
	struct follower follower = { .load = op, .whole = low_bits(op->size * 8) };
	const struct step *step = current_step(an);
	uint8_t cell = op->dst;

	/* A load into the low part of a register defines no value. */
	if (cell == CELL_NONE && step->op_count == 1 && __builtin_popcountll(step->written) == 1)
		cell = (uint8_t)__builtin_ctzll(step->written);
	if (cell > CELL_TEMP1)
		return 0;
	follow(an, cell, &follower);
	if (!follower.store)
		return follower.used_whole ? 0 : follower.used;
	an->write_back = follower.store;
	an->changed_bits = follower.changed & follower.whole;
	return an->changed_bits;
}

uint64_t bits_in_use(struct analysis *an, const struct op *op)
{
	struct value stored = read_cell(an, op->src);

	if (op->kind == OP_LOAD)
		return bits_loaded(an, op);
	if (op->kind == OP_UPDATE)
		return op->has_imm ? op->imm & low_bits(op->size * 8) : 0;
	if (op == an->write_back)
		return an->changed_bits;
	return op->has_imm || (op->src != CELL_NONE && value_is_constant(&stored)) ?
		       low_bits(op->size * 8) :
		       0;
}
