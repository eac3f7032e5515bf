// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Detects where a compiler may have changed an access's size or register class. */
#include "lib/answer/answer.h"

#define NEARBY_OPS 4

/*
 * Compilers store a float constant through an integer register. Read as an integer, no usual float
 * but 0.0 is a small number.
 */
bool may_store_float(const struct question *question)
{
	const struct fits *fits = &question->resolution->fits;
	uint64_t constant;

	return fits->in_union && !fits->bit_fields &&
	       stores_constant(question->an, question->op, &constant) &&
	       (!constant || (int64_t)constant > UINT16_MAX || (int64_t)constant < -UINT16_MAX);
}

static bool is_adjacent(const struct op *a, const struct op *b)
{
	return a->sum.base == b->sum.base && a->sum.index == b->sum.index &&
	       (a->sum.disp + a->size == b->sum.disp || b->sum.disp + b->size == a->sum.disp);
}

static bool is_double_word(struct analysis *an, const struct op *op, struct value address)
{
	struct probe probe = { .size = 2 * op->size, .reg_class = CLASS_INTEGER };
	struct resolution whole;

	resolve(an, &address, &probe, op->kind == OP_STORE, &whole);
	return whole.fits.count && whole.fits.at->quality >= FIT_SIZE;
}

/* A 32-bit target moves a 64-bit scalar as two words, so a word next to another may be a half. */
bool may_be_half(const struct question *question)
{
	struct analysis *an = question->an;
	const struct op *op = question->op;
	const struct op *first = op - min(op - an->code->ops.at, NEARBY_OPS);
	const struct op *end =
		op + min(an->code->ops.at + an->code->ops.count - op, NEARBY_OPS + 1);

	if (word_size(an) != 4 || op->size != 4 || op->reg_class != CLASS_INTEGER)
		return false;
	for (const struct op *other = first; other < end; other++)
		if (other->kind == op->kind && other->size == op->size && is_adjacent(op, other) &&
		    is_double_word(an, op,
				   value_plus(&an->domain, *question->address,
					      min(other->sum.disp - op->sum.disp, 0))))
			return true;
	return false;
}

const struct op *load_of_origin(const struct analysis *an, uint32_t origin)
{
	uint32_t nth = origin & low_bits(ORIGIN_SHIFT);
	const struct step *step;

	if (!origin || (origin & ORIGIN_JOIN))
		return NULL;
	step = &an->code->steps.at[origin_step(origin)];
	return nth < step->op_count && step->ops[nth].kind == OP_LOAD &&
			       step->ops[nth].sum.base != an->regs->sp &&
			       step->ops[nth].sum.base != an->regs->frame_pointer ?
		       &step->ops[nth] :
		       NULL;
}

/* Whether the stored register comes straight from a load of the same size. */
static bool stores_copy(const struct analysis *an, const struct op *op)
{
	struct value value = read_cell(an, op->src);
	const struct op *load = value.delta ? NULL : load_of_origin(an, value.origin);

	return load && load->size == op->size;
}

/*
 * Compilers narrow the load of a number to the bytes that are used, unless a sum is computed and
 * stored back. They copy a float or a small struct through an integer register, and such a copy may
 * lie further ahead than we look. They also merge the loads of adjacent members, to compare them or
 * to pass them on.
 */
static unsigned int doubts_of_load(const struct question *question)
{
	const struct fits *fits = &question->resolution->fits;
	const struct analysis *an = question->an;
	const struct op *op = question->op;
	unsigned int also = fits->count > 1 ? ALSO_OTHER_CLASS : 0;

	if (op->reg_class != CLASS_INTEGER || op->size > sizeof(uint64_t))
		return 0;
	if (is_copied(an, op) || (fits->by_class && is_moved_whole(question)))
		return ALSO_PARTS | ALSO_OTHER_CLASS | ALSO_SPANS;
	return is_recomputed(an, op) ? also : also | ALSO_PARTS | ALSO_SPANS;
}

/*
 * A store of zero clears a range of bytes, whichever members lie there. Compilers also merge the
 * constants for several members into one store.
 */
static unsigned int doubts_of_store(const struct question *question)
{
	const struct fits *fits = &question->resolution->fits;
	const struct analysis *an = question->an;
	const struct op *op = question->op;
	uint64_t constant;
	bool is_one_integer = fits->count == 1 && fits->at->leaf->kind == TYPE_INTEGER;

	if (stores_constant(an, op, &constant))
		return constant ? ALSO_SPANS : ALSO_PARTS | ALSO_SPANS;
	if (op->reg_class != CLASS_INTEGER ?
		    is_one_integer :
		    stores_copy(an, op) || (fits->by_class && is_moved_whole(question)))
		return ALSO_OTHER_CLASS | ALSO_SPANS;
	return 0;
}

unsigned int doubts_of(const struct question *question, uint64_t mask)
{
	const struct fits *fits = &question->resolution->fits;
	const struct op *op = question->op;
	bool uses_some_bits = mask && mask != low_bits(op->size * 8);

	/* The union as a whole is a true answer for any of its members. */
	if (fits->count == 1 && fits->at->leaf->kind == TYPE_UNION)
		return 0;
	if (fits->bit_fields && (uses_some_bits || fits->at->quality == FIT_PART))
		return ALSO_PARTS | ALSO_SPANS;
	if (op->kind == OP_UPDATE)
		return op->has_imm ? ALSO_PARTS : 0;
	/* A float that is only loaded and stored again has this class too. */
	if (op->reg_class == CLASS_VECTOR)
		return ALSO_OTHER_CLASS | ALSO_SPANS;
	return op->kind == OP_LOAD ? doubts_of_load(question) : doubts_of_store(question);
}
