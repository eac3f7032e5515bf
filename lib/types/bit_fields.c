// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Tells which bits of a loaded word the next instructions use, or change before they store it
 * back. That is all that shows which bit-field of a unit an access is for.
 */
#include "lib/types/resolve.h"

#define WINDOW 16

/* Bit n of the loaded word is bit n + @shift of the register, for each n in @bits. */
struct copy {
	uint64_t bits;
	int shift;
	bool held;
};

struct follower {
	const struct op *load;
	struct copy copies[256]; /* by cell */
	uint64_t used;
	uint64_t changed;
	const struct op *store;
};

/* The bits of the loaded word that stand where the register has @mask. */
static uint64_t under(const struct copy *copy, uint64_t mask)
{
	if (copy->shift <= -64 || copy->shift >= 64)
		return 0;
	return copy->shift >= 0 ? mask >> copy->shift : mask << -copy->shift;
}

static void use(struct follower *follower, uint8_t cell)
{
	follower->used |= follower->copies[cell].bits;
	follower->copies[cell].bits = 0;
}

static bool is_immediate(const struct sum *sum)
{
	return sum->base == CELL_NONE && sum->index == CELL_NONE;
}

static bool same_place(const struct op *a, const struct op *b)
{
	return a->size == b->size && a->sum.base == b->sum.base && a->sum.index == b->sum.index &&
	       a->sum.scale == b->sum.scale && a->sum.special == b->sum.special &&
	       a->sum.disp == b->sum.disp;
}

/* A copy, an extension or a left shift. */
static struct copy follow_sum(struct follower *follower, const struct sum *sum)
{
	struct copy copy = follower->copies[sum->index];

	if (sum->index == CELL_NONE && !sum->disp)
		return follower->copies[sum->base];
	if (sum->base != CELL_NONE || sum->disp || sum->scale <= 0 ||
	    (sum->scale & (sum->scale - 1))) {
		use(follower, sum->base);
		use(follower, sum->index);
		return (struct copy){ 0 };
	}
	if (sum->index_bits)
		copy.bits &= under(&copy, low_bits(sum->index_bits));
	copy.shift += __builtin_ctz((unsigned int)sum->scale);
	return copy;
}

/* A merge of two registers carries on whichever has more of the word in its old place. */
static struct copy follow_merge(struct follower *follower, const struct op *op)
{
	struct copy copy = follower->copies[op->src], other = follow_sum(follower, &op->sum);

	if (is_immediate(&op->sum))
		copy.bits &= ~under(&copy, (uint64_t)op->sum.disp);
	if (!other.held || (copy.held && !copy.shift &&
			    __builtin_popcountll(copy.bits) >= __builtin_popcountll(other.bits))) {
		follower->used |= other.bits;
		return copy;
	}
	follower->used |= copy.bits;
	return other;
}

static struct copy follow_op(struct follower *follower, const struct op *op)
{
	uint64_t field = low_bits(op->field_bits) << op->field_shift;
	struct copy copy = follower->copies[op->src];

	if (op->kind == OP_SUM)
		return follow_sum(follower, &op->sum);
	if (op->kind == OP_OR || op->kind == OP_XOR)
		return follow_merge(follower, op);
	if (op->kind == OP_AND && is_immediate(&op->sum)) {
		copy.bits &= under(&copy, (uint64_t)op->sum.disp);
	} else if (op->kind == OP_EXTRACT) {
		copy.bits &= under(&copy, field);
		copy.shift -= op->field_shift;
	} else if (op->kind == OP_INSERT) {
		copy.bits &= ~under(&copy, field);
	} else if (op->kind == OP_STORE && copy.held && !copy.shift &&
		   same_place(op, follower->load)) {
		follower->changed = ~copy.bits;
		follower->store = op;
	} else {
		use(follower, op->src);
		use(follower, op->sum.base);
		use(follower, op->sum.index);
		return (struct copy){ 0 };
	}
	return copy;
}

/* Returns the cell that @op defines. */
static uint8_t run_op(struct follower *follower, const struct op *op)
{
	struct copy copy = follow_op(follower, op);

	if (op->size < sizeof(uint64_t))
		copy.bits &= under(&copy, low_bits(op->size * 8));
	if (op->dst == CELL_NONE)
		follower->used |= op->kind == OP_AND ? copy.bits : 0;
	else
		follower->copies[op->dst] = copy;
	return op->dst;
}

/* What is still in a register at the end counts as used, unless it is the whole word. */
static void follow(const struct analysis *an, uint32_t first, struct follower *follower)
{
	const struct block *block = &an->blocks.at[an->block];
	uint32_t end = min(first + WINDOW, block->first_step + block->step_count);
	uint64_t whole = low_bits(follower->load->size * 8);

	follower->copies[follower->load->dst] = (struct copy){ whole, 0, true };
	follower->copies[CELL_NONE] = (struct copy){ 0 };
	for (uint32_t n = first; n < end && !follower->store; n++) {
		const struct step *step = &an->steps.at[n];
		const struct op *op = n == first ? follower->load + 1 : ops_of(an, step);
		uint64_t clobbered = n == first ? 0 : step->written;

		for (; op < ops_of(an, step) + step->op_count; op++) {
			uint8_t cell = run_op(follower, op);

			if (cell < an->regs.count)
				clobbered &= ~BIT_ULL(cell);
		}
		for (; clobbered; clobbered &= clobbered - 1) {
			use(follower, (uint8_t)__builtin_ctzll(clobbered));
			follower->copies[__builtin_ctzll(clobbered)].held = false;
		}
		if (step->flow == FLOW_CALL)
			break;
	}
	for (unsigned int cell = 0; cell < an->regs.count && !follower->store; cell++)
		if (follower->copies[cell].bits != whole)
			use(follower, (uint8_t)cell);
}

static uint64_t bits_stored(const struct analysis *an, const struct op *store)
{
	uint32_t first = an->blocks.at[an->block].first_step;

	for (uint32_t n = an->step; n > first && an->step - n < WINDOW;) {
		const struct step *step = &an->steps.at[--n];
		struct follower follower = { .load = ops_of(an, step) };

		if (!step->op_count || follower.load->kind != OP_LOAD ||
		    !same_place(follower.load, store))
			continue;
		follow(an, n, &follower);
		return follower.store == store ? follower.changed : 0;
	}
	return 0;
}

uint64_t bits_in_use(const struct analysis *an, const struct op *op)
{
	uint64_t whole = low_bits(op->size * 8), bits;
	struct follower follower = { .load = op };

	if (op->kind == OP_UPDATE)
		return op->has_imm ? op->imm & whole : 0;
	if (op->kind == OP_STORE) {
		struct value value = read_cell(an, op->src);

		if (op->has_imm || (op->src != CELL_NONE && value_is_constant(&value)))
			return whole;
		return bits_stored(an, op) & whole;
	}
	follow(an, an->step, &follower);
	bits = (follower.store ? follower.changed : follower.used) & whole;
	return bits == whole ? 0 : bits;
}
