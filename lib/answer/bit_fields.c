// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Finds which bits of a loaded word the next instructions use, or change before they store it back.
 * Nothing else shows which of the bit-fields in a word an access is for.
 */
#include <limits.h>

#include "lib/answer/answer.h"

#define WINDOW 24
/* While nothing has used the word, the search follows up to this many further branches. */
#define MAX_BRANCHES 6
#define LOOK_AROUND 256 /* operations */
#define TEMPS 2

/* Bit n of the loaded word is bit n + @shift of the register, for each n in @bits. */
struct copy {
	uint64_t bits;
	int shift;
	bool constant; /* the register holds @number instead */
	bool mixed;    /* a part of the word, with another value added or merged in */
	bool altered;  /* an OR or an XOR may have changed any of @bits */
	uint64_t number;
	uint8_t ring;  /* if not 0, the word was rotated, and positions count modulo this */
	uint64_t sign; /* the bit of the word that fills the register above it, or 0 */
};

struct follower {
	const struct op *load;
	uint64_t whole;
	uint8_t sp, frame_pointer;
	struct copy copies[MAX_REGISTER_CELLS + TEMPS + 1];
	uint64_t used;
	bool used_whole;
	bool copied;	   /* the whole word was stored elsewhere in memory */
	bool reckoned;	   /* the whole word was scaled, subtracted or ordered */
	bool reloaded;	   /* the word was loaded again, so a store writes back that later load */
	uint8_t condition; /* of the branch that ends the current block */
	uint64_t changed;
	const struct op *store;
	const struct step *store_step;
};

/* Registers that we do not follow share the last copy, which stays empty. */
static struct copy *copy_in(struct follower *follower, uint8_t cell)
{
	if (cell < MAX_REGISTER_CELLS)
		return &follower->copies[cell];
	return &follower->copies[MAX_REGISTER_CELLS + min(cell - CELL_TEMP0, TEMPS)];
}

/* Returns the bits of the loaded word that lie under @mask in the register. */
static uint64_t under(const struct copy *copy, uint64_t mask)
{
	if (copy->ring)
		return rotate_left(mask, (unsigned int)-copy->shift, copy->ring);
	if (copy->shift <= -64 || copy->shift >= 64)
		return 0;
	mask = copy->shift >= 0 ? mask >> copy->shift : mask << -copy->shift;
	return mask >= copy->sign ? mask | copy->sign : mask;
}

static struct copy use(struct follower *follower, struct copy copy)
{
	follower->used |= copy.bits;
	follower->used_whole |= copy.bits == follower->whole;
	return (struct copy){ 0 };
}

/*
 * Ends the life of a register's value. If the value was cut down to some bits of the word, those
 * bits count as used.
 */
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

/*
 * Scores how likely @copy is to be the unchanged rest of the word, and not the field that is merged
 * into it. The rest is neither shifted nor mixed, and usually has more bits.
 */
static int likeness_to_rest(const struct follower *follower, const struct copy *copy)
{
	if (!copy->bits || copy->bits == follower->whole)
		return copy->bits ? INT_MAX : 0;
	return __builtin_popcountll(copy->bits) + 64 * !copy->mixed + 128 * !copy->shift;
}

/* Follows the merge of a field into the rest of its word, and returns the rest. */
static struct copy merge(struct follower *follower, struct copy a, struct copy b)
{
	bool first = likeness_to_rest(follower, &a) >= likeness_to_rest(follower, &b);

	use(follower, first ? b : a);
	a = first ? a : b;
	a.constant = false;
	a.mixed = a.bits != follower->whole;
	return a;
}

static struct copy follow_index(struct follower *follower, const struct sum *sum)
{
	struct copy copy = *copy_in(follower, sum->index);

	follower->reckoned |= copy.bits == follower->whole && sum->scale != 1;
	if (sum->scale <= 0 || (sum->scale & (sum->scale - 1)))
		return use(follower, copy);
	if (sum->index_bits)
		copy.bits &= under(&copy, low_bits(sum->index_bits));
	copy.shift += __builtin_ctz((unsigned int)sum->scale);
	copy.constant = false;
	return copy;
}

/*
 * Follows a constant, a copy, an extension or a left shift. An addition into cleared bits counts as
 * a merge.
 */
static struct copy follow_sum(struct follower *follower, const struct sum *sum)
{
	struct copy base = *copy_in(follower, sum->base), index = follow_index(follower, sum);

	if (sum->base == CELL_NONE && sum->index == CELL_NONE)
		return (struct copy){ .constant = true, .number = (uint64_t)sum->disp };
	if (!sum->disp && (sum->base == CELL_NONE || sum->index == CELL_NONE))
		return sum->base == CELL_NONE ? index : base;
	follower->reckoned |= base.bits == follower->whole && sum->scale < 0;
	base = merge(follower, base, index);
	if (base.bits == follower->whole || (base.bits & under(&base, (uint64_t)sum->disp)))
		return use(follower, base);
	return base;
}

static struct copy follow_logic(struct follower *follower, const struct op *op)
{
	struct copy a = *copy_in(follower, op->src), b = follow_sum(follower, &op->sum);
	struct copy copy = a.constant ? b : a, constant = a.constant ? a : b;

	if (!constant.constant && op->kind == OP_AND)
		return use(follower, merge(follower, a, b));
	if (!constant.constant) {
		copy = merge(follower, a, b);
		copy.altered = true;
		return copy;
	}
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

/* Compilers rotate a field to the edge of the register, where a mask can reach it, and back. */
static struct copy follow_rotation(struct copy copy, const struct op *op)
{
	unsigned int width = op->size * 8U;

	copy.bits &= under(&copy, low_bits(width));
	copy.shift = (int)((unsigned int)(copy.shift + op->field_shift) % width);
	copy.ring = copy.shift ? width : 0;
	copy.number = rotate_left(copy.number, op->field_shift, width);
	return copy;
}

static void follow_comparison(struct follower *follower, const struct op *op, struct copy *copy)
{
	bool with_zero = op->sum.base == CELL_NONE && op->sum.index == CELL_NONE && !op->sum.disp;

	if (follower->condition == COND_SIGN && with_zero)
		copy->bits &= under(copy, BIT_ULL(op->size * 8 - 1));
	/* IS_ERR() orders a pointer against a constant. */
	if (follower->condition >= COND_BELOW && op->sum.base != CELL_NONE)
		follower->reckoned |= copy->bits == follower->whole ||
				      copy_in(follower, op->sum.base)->bits == follower->whole;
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
		copy.bits &= under(&copy, field);
		copy.shift -= op->field_shift;
		copy.constant = false;
		return copy;
	default:
		break;
	}
	follower->reloaded |= op->kind == OP_LOAD && same_place(op, follower->load);
	if (op->kind == OP_STORE && copy.bits && !copy.shift && !follower->reloaded &&
	    same_place(op, follower->load)) {
		follower->changed = ~copy.bits;
		follower->store = op;
	}
	follower->copied |= op->kind == OP_STORE && copy.bits == follower->whole && !copy.shift &&
			    !copy.altered && op->size == follower->load->size &&
			    op->sum.base != follower->sp && op->sum.base != follower->frame_pointer;
	if (op->kind == OP_COMPARE)
		follow_comparison(follower, op, &copy);
	if (op->kind == OP_STORE || op->kind == OP_COMPARE)
		copy.bits &= under(&copy, low_bits(op->size * 8));
	use(follower, *copy_in(follower, op->sum.base));
	use(follower, *copy_in(follower, op->sum.index));
	return use(follower, copy);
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
		if (op->dst < MAX_REGISTER_CELLS && !has_operand(op, op->dst))
			retire(follower, copy_in(follower, op->dst));
		*copy_in(follower, op->dst) = copy;
		if (op->dst < MAX_REGISTER_CELLS)
			clobbered &= ~BIT_ULL(op->dst);
	}
	for (; clobbered; clobbered &= clobbered - 1)
		retire(follower, &follower->copies[__builtin_ctzll(clobbered)]);
}

static uint8_t closing_condition(const struct analysis *an, const struct step *step)
{
	const struct block *block = &an->code->blocks.at[step->block];
	const struct step *last = last_step_of(an->code, block);

	for (const struct step *later = step + 1; later <= last; later++)
		for (unsigned int i = 0; i < later->op_count; i++)
			if (later->ops[i].kind == OP_COMPARE)
				return COND_OTHER;
	return last->flow == FLOW_BRANCH ? last->condition : COND_OTHER;
}

/* Follows the straight code from step @n on. Returns the step that ends it, or NULL. */
static const struct step *follow_run(const struct analysis *an, uint32_t n, const struct op *first,
				     struct follower *follower)
{
	for (uint32_t end = min(n + WINDOW, (uint32_t)an->code->steps.count); n < end; n++) {
		const struct step *step = &an->code->steps.at[n];
		const struct op *ops = step->ops;

		for (unsigned int i = 0; i < step->op_count; i++)
			if (ops[i].kind == OP_COMPARE)
				follower->condition = closing_condition(an, step);
		follow_step(follower, first ?: ops, ops + step->op_count,
			    first ? 0 : step->written);
		first = NULL;
		follower->store_step = step;
		if (follower->store || step->flow != FLOW_NEXT)
			return step;
	}
	return NULL;
}

/*
 * Whether a register still holds the whole word. After a call, only the preserved registers count.
 * All other copies are retired.
 */
static bool is_kept(const struct analysis *an, const struct step *last, struct follower *follower)
{
	bool kept = false;

	for (unsigned int cell = 0; cell < an->regs->count; cell++) {
		struct copy *copy = &follower->copies[cell];

		if (copy->bits != follower->whole ||
		    (last && last->flow == FLOW_CALL && (an->regs->caller_saved >> cell & 1)))
			retire(follower, copy);
		kept |= copy->bits;
	}
	return kept;
}

static void follow_paths(const struct analysis *an, uint32_t n, const struct op *first,
			 struct follower *follower, unsigned int *branches)
{
	const struct step *last = follow_run(an, n, first, follower);
	uint32_t target;

	if (!is_kept(an, last, follower) || !last || follower->used || follower->store ||
	    !*branches)
		return;
	--*branches;
	target = last->flow == FLOW_CALL || !last->target ? NO_INDEX :
							    step_at(an->code, last->target);
	if (target != NO_INDEX) {
		struct follower taken = *follower;

		follow_paths(an, target, NULL, &taken, branches);
		follower->used = taken.used;
		follower->used_whole = taken.used_whole;
		follower->reckoned = taken.reckoned;
		follower->copied = taken.copied;
		if (taken.store)
			*follower = taken;
	}
	if (!follower->store && (last->flow == FLOW_BRANCH || last->flow == FLOW_CALL))
		follow_paths(an, (uint32_t)(last - an->code->steps.at) + 1, NULL, follower,
			     branches);
}

/* Follows the value that @op loads. Returns false if it goes to no register that we follow. */
static bool follow(const struct analysis *an, const struct op *op, struct follower *follower)
{
	const struct step *step = current_step(an);
	unsigned int branches = MAX_BRANCHES;
	uint8_t loaded = op->dst;

	/* A load into the low part of a register defines no value. */
	if (loaded == CELL_NONE && step->op_count == 1 && __builtin_popcountll(step->written) == 1)
		loaded = (uint8_t)__builtin_ctzll(step->written);
	if (loaded > CELL_TEMP1)
		return false;
	*follower = (struct follower){
		.load = op,
		.whole = low_bits(op->size * 8),
		.sp = an->regs->sp,
		.frame_pointer = read_cell(an, an->regs->frame_pointer).kind == VALUE_FRAME ?
					 an->regs->frame_pointer :
					 an->regs->sp,
	};
	for (unsigned int cell = 0; cell < an->regs->count; cell++) {
		follower->copies[cell].constant = value_is_constant(&an->cells[cell]);
		follower->copies[cell].number = (uint64_t)an->cells[cell].offset;
	}
	*copy_in(follower, loaded) =
		(struct copy){ .bits = follower->whole,
			       .sign = op->is_signed ? BIT_ULL(op->size * 8 - 1) : 0 };
	follow_paths(an, an->step, op + 1, follower, &branches);
	return true;
}

bool is_reckoned_with(const struct analysis *an, const struct op *op)
{
	struct follower follower;

	return follow(an, op, &follower) && follower.reckoned;
}

bool is_copied(const struct analysis *an, const struct op *op)
{
	struct follower follower;

	return follow(an, op, &follower) && follower.copied;
}

bool is_recomputed(const struct analysis *an, const struct op *op)
{
	const struct op *end = op + min(an->code->ops.at + an->code->ops.count - op, WINDOW);
	struct follower follower;

	for (const struct op *store = op + 1; store < end; store++)
		if (store->kind == OP_STORE && same_place(store, op))
			return follow(an, op, &follower) && !follower.store;
	return false;
}

static uint64_t bits_loaded(const struct question *question, bool of_fields)
{
	struct write_back *write_back = question->write_back;
	const struct analysis *an = question->an;
	struct follower follower;

	if (!follow(an, question->op, &follower))
		return 0;
	if (!follower.store && follower.used_whole)
		return of_fields && follower.copied ? follower.whole : 0;
	if (!follower.store)
		return follower.used;
	write_back->store = follower.store;
	write_back->bits = bits_changed(an, follower.store_step, follower.store);
	if (!write_back->bits)
		write_back->bits = of_fields && follower.copied ? follower.whole :
								  follower.changed & follower.whole;
	return write_back->bits;
}

static bool overlaps(const struct op *a, const struct op *b)
{
	uint64_t ahead = (uint64_t)a->sum.disp - (uint64_t)b->sum.disp;

	return ahead < b->size || -ahead < a->size;
}

/*
 * Whether a nearby load may overlap @store. To change only some bit-fields of a word, the code must
 * have read the others.
 */
static bool was_loaded(const struct analysis *an, const struct op *store)
{
	const struct op *end =
		an->code->ops.at +
		min(an->code->ops.count, (size_t)(store - an->code->ops.at) + LOOK_AROUND);

	for (const struct op *op = store - min(store - an->code->ops.at, LOOK_AROUND); op < end;
	     op++)
		if (op->kind == OP_LOAD && overlaps(op, store) &&
		    (op->sum.base == store->sum.base || op->sum.disp))
			return true;
	return false;
}

uint64_t bits_in_use(const struct question *question, bool of_fields)
{
	const struct analysis *an = question->an;
	const struct op *op = question->op;
	struct value stored = read_cell(an, op->src);
	uint64_t changed;

	if (op->kind == OP_LOAD)
		return bits_loaded(question, of_fields);
	if (op->kind == OP_UPDATE)
		return op->has_imm ? op->imm & low_bits(op->size * 8) : 0;
	changed = bits_changed(an, current_step(an), op);
	if (changed)
		return changed;
	if (op == question->write_back->store)
		return question->write_back->bits;
	return op->has_imm || (op->src != CELL_NONE && value_is_constant(&stored)) ||
			       !was_loaded(an, op) ?
		       low_bits(op->size * 8) :
		       0;
}
