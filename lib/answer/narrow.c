// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Narrows the members of a union, or the bit-fields of a unit, to those that the code shows. */
#include "lib/answer/resolve.h"

#define NEARBY_OPS 4
/* The low bits of an aligned pointer, in which programs keep tags. */
#define TAG_BITS 7

/* For a probe's @also. */
#define ALSO_PARTS (1U << FIT_PART)
#define ALSO_SPANS (1U << FIT_SPAN)
#define ALSO_OTHER_CLASS (1U << FIT_SIZE)

typedef bool fit_test(const struct fit *fit, struct view view);

/*
 * Evidence tells the readings of one place apart. It rules out no other place, to which another
 * path or index leads; so evidence that fits no reading of a place is none.
 */
static void keep_if(struct fits *fits, fit_test *test, struct view view)
{
	bool failed[MAX_FITS];

	if (fits->count < 2)
		return;
	for (size_t i = 0; i < fits->count; i++)
		failed[i] = !test(&fits->at[i], view);
	drop_marked(fits, failed);
}

static bool points_to(const struct fit *fit, struct view use)
{
	return fit->quality >= FIT_SIZE && fit->leaf->kind == TYPE_POINTER &&
	       view_contains((struct view){ .type = type_target(fit->leaf) }, use);
}

static bool is_pointer(const struct fit *fit, struct view unused)
{
	(void)unused;
	return fit->leaf->kind == TYPE_POINTER;
}

static bool is_no_pointer(const struct fit *fit, struct view unused)
{
	return !is_pointer(fit, unused);
}

/* No arithmetic is done on a pointer to a function, or on a link to another of its own struct. */
static bool is_no_link(const struct fit *fit, struct view unused)
{
	return !is_pointer(fit, unused) ||
	       (type_target(fit->leaf)->kind != TYPE_FUNCTION && !fit_is_link(fit));
}

static bool is_no_float(const struct fit *fit, struct view unused)
{
	(void)unused;
	return fit->leaf->kind != TYPE_FLOAT;
}

static bool is_whole_or_integer(const struct fit *fit, struct view unused)
{
	(void)unused;
	return fit->quality != FIT_PART || fit->leaf->kind == TYPE_INTEGER;
}

/* Whether the path leads through an object in which the access is at @view. */
static bool passes_through(const struct fit *fit, struct view view)
{
	const struct dws_type *type = fit->type;
	uint64_t offset = fit->offset;

	for (unsigned int i = 0; i < fit->path.depth; i++) {
		const struct member *member = fit->path.steps[i];

		type = member ? member->type : type->target;
		offset = member ? offset - member->offset : offset % type->size;
		if (offset == (uint64_t)view.offset && type_same(type, view.type))
			return true;
	}
	return false;
}

/* An inlined function that takes a pointer to one member of the union accesses that member. */
static void narrow_by_variables(const struct analysis *an, const struct value *address,
				struct fits *fits)
{
	struct view view;

	for (const struct fact *fact = NULL; (fact = next_fact_on(an, address, fact, &view));)
		keep_if(fits, passes_through, view);
}

static void narrow_store(const struct analysis *an, const struct op *op, struct fits *fits)
{
	struct value value = op->has_imm ? value_constant(an->image, (int64_t)op->imm, false) :
					   read_cell(an, op->src);

	/* What came from a union that also holds a number is not known to be a pointer. */
	if ((value.flags & VALUE_WEAK) && value.source == SOURCE_LOAD)
		return;
	if (value.kind == VALUE_POINTER)
		keep_if(fits, points_to, view_of(&value));
	else if (value.kind == VALUE_ADDRESS || value.kind == VALUE_FRAME)
		keep_if(fits, is_pointer, value.cast);
	else if (value.kind == VALUE_NUMBER && value.stride && !value_is_null_like(&value))
		keep_if(fits, is_no_pointer, value.cast);
	else if (value.kind == VALUE_UNKNOWN && value.reason == REASON_INTEGER)
		keep_if(fits, is_no_link, value.cast);
}

static void narrow_load(struct analysis *an, const struct op *op, struct fits *fits)
{
	struct view use = later_use(an, step_origin(an->step, op - ops_of(an, current_step(an))));
	uint64_t bits;

	if (use.type) {
		keep_if(fits, points_to, use);
		return;
	}
	bits = op->size <= sizeof(uint64_t) ? bits_in_use(an, op, false) : 0;
	if (!bits && (op->size != word_size(an) || !is_reckoned_with(an, op)))
		return;
	keep_if(fits, bits > TAG_BITS ? is_no_pointer : is_no_link, use);
	if (op->reg_class == CLASS_INTEGER)
		keep_if(fits, is_no_float, use);
}

/* A compiler may load a whole word for the sake of one member. */
static bool is_wide_load(const struct op *op, const struct fits *fits)
{
	return op->kind == OP_LOAD && op->size <= sizeof(uint64_t) && fits->count == 1 &&
	       fits->at->quality == FIT_SPAN && fits->at->leaf->kind == TYPE_STRUCT;
}

static bool stores_constant(const struct analysis *an, const struct op *op, uint64_t *constant)
{
	struct value value = read_cell(an, op->src);

	*constant = op->has_imm ? op->imm : (uint64_t)value.offset;
	return op->kind == OP_STORE &&
	       (op->has_imm || (op->src != CELL_NONE && value_is_exact(&value, VALUE_NUMBER)));
}

/* A float constant goes through an integer register. None but 0.0 is a small number. */
static bool may_store_float(const struct analysis *an, const struct op *op, const struct fits *fits)
{
	uint64_t constant;

	return fits->in_union && !fits->bit_fields && stores_constant(an, op, &constant) &&
	       (!constant || (int64_t)constant > UINT16_MAX || (int64_t)constant < -UINT16_MAX);
}

static bool is_adjacent(const struct op *a, const struct op *b)
{
	return a->sum.base == b->sum.base && a->sum.index == b->sum.index &&
	       (a->sum.disp + a->size == b->sum.disp || b->sum.disp + b->size == a->sum.disp);
}

/* Compilers turn the copy of a short string into stores of numbers. */
static bool stores_text(const struct analysis *an, const struct op *op)
{
	unsigned int letters = 0;
	uint64_t constant;

	if (op->size > sizeof(constant) || !stores_constant(an, op, &constant))
		return false;
	for (unsigned int i = 0; i < op->size; i++, constant >>= 8) {
		uint8_t byte = (uint8_t)constant;

		if (byte >= 0x7f || (byte < ' ' && byte && byte != '\n'))
			return false;
		letters += byte != 0;
	}
	return letters >= max(op->size - 1U, 2U);
}

struct probe probe_for(const struct analysis *an, const struct op *op, const struct value *address)
{
	struct probe probe = { .size = op->size, .reg_class = op->reg_class };

	/* An update that takes its mask from memory changes a number all the same. */
	if (op->kind == OP_UPDATE && op->size <= sizeof(uint64_t))
		probe.reg_class = CLASS_INTEGER;
	if (address->kind == VALUE_CHOICE ||
	    (address->kind == VALUE_POINTER && type_is_raw(address->type)))
		probe.as_bytes = current_step(an)->moves_memory ||
				 (address->flags & VALUE_UNALIGNED) || stores_text(an, op);
	return probe;
}

static bool is_double_word(struct analysis *an, const struct op *op, struct value address)
{
	struct probe probe = { .size = 2 * op->size, .reg_class = CLASS_INTEGER };
	struct resolution whole;

	resolve(an, &address, &probe, op->kind == OP_STORE, &whole);
	return whole.fits.count && whole.fits.at->quality >= FIT_SIZE;
}

/* A 64-bit scalar goes through two 32-bit registers, so a word beside another may be its half. */
static bool may_be_half(struct analysis *an, const struct op *op, const struct value *address,
			const struct fits *fits)
{
	const struct op *first = op - min(op - an->ops.at, NEARBY_OPS);
	const struct op *end = op + min(an->ops.at + an->ops.count - op, NEARBY_OPS + 1);

	if (!fits->in_union || word_size(an) != 4 || op->size != 4 ||
	    op->reg_class != CLASS_INTEGER)
		return false;
	for (const struct op *other = first; other < end; other++)
		if (other->kind == op->kind && other->size == op->size && is_adjacent(op, other) &&
		    is_double_word(an, op,
				   value_plus(an->image, *address,
					      min(other->sum.disp - op->sum.disp, 0))))
			return true;
	return false;
}

/* Whether the stored register comes straight from a load of the same size. */
static bool stores_copy(const struct analysis *an, const struct op *op)
{
	struct value value = read_cell(an, op->src);
	uint32_t nth = value.origin & low_bits(ORIGIN_SHIFT);
	const struct step *step;

	if (!value.origin || (value.origin & ORIGIN_JOIN) || value.delta)
		return false;
	step = &an->steps.at[(value.origin >> ORIGIN_SHIFT) - 1];
	return nth < step->op_count && ops_of(an, step)[nth].kind == OP_LOAD &&
	       ops_of(an, step)[nth].size == op->size &&
	       ops_of(an, step)[nth].sum.base != an->regs.sp &&
	       ops_of(an, step)[nth].sum.base != an->regs.frame_pointer;
}

/*
 * Compilers narrow the load of a number to the bytes that are used, but not a sum that is stored
 * back. A copy moves a float or a small struct through an integer register, and one that we cannot
 * see may lie ahead. The loads of adjacent members become one to compare them or pass them on.
 */
static unsigned int doubts_of_load(struct analysis *an, const struct op *op,
				   const struct fits *fits)
{
	unsigned int also = fits->count > 1 ? ALSO_OTHER_CLASS : 0;

	if (op->reg_class != CLASS_INTEGER || op->size > sizeof(uint64_t))
		return 0;
	if (is_copied(an, op))
		return ALSO_PARTS | ALSO_OTHER_CLASS | ALSO_SPANS;
	return is_recomputed(an, op) ? also : also | ALSO_PARTS | ALSO_SPANS;
}

/*
 * Zeros clear a stretch of bytes, whatever members those hold, and the constants of several members
 * become one.
 */
static unsigned int doubts_of_store(const struct analysis *an, const struct op *op,
				    const struct fits *fits)
{
	uint64_t constant;
	bool is_one_integer = fits->count == 1 && fits->at->leaf->kind == TYPE_INTEGER;

	if (stores_constant(an, op, &constant))
		return constant ? ALSO_SPANS : ALSO_PARTS | ALSO_SPANS;
	if (op->reg_class != CLASS_INTEGER ? is_one_integer : stores_copy(an, op))
		return ALSO_OTHER_CLASS | ALSO_SPANS;
	return 0;
}

/* The members of a union that may be the one in use, though others fit better. */
static unsigned int doubts(struct analysis *an, const struct op *op, const struct fits *fits,
			   uint64_t mask)
{
	bool uses_some_bits = mask && mask != low_bits(op->size * 8);

	/* The union as a whole is a true answer for any of its members. */
	if (fits->count == 1 && fits->at->leaf->kind == TYPE_UNION)
		return 0;
	if (fits->bit_fields && (uses_some_bits || fits->at->quality == FIT_PART))
		return ALSO_PARTS | ALSO_SPANS;
	if (op->kind == OP_UPDATE)
		return op->has_imm ? ALSO_PARTS : 0;
	/* This is also the class of a float that is only loaded and stored again. */
	if (op->reg_class == CLASS_VECTOR)
		return ALSO_OTHER_CLASS | ALSO_SPANS;
	return op->kind == OP_LOAD ? doubts_of_load(an, op, fits) : doubts_of_store(an, op, fits);
}

/* Only a pointer's tag is read by itself, and no part of a float is. */
static void drop_parts(struct analysis *an, const struct op *op, struct fits *fits)
{
	uint64_t bits = fits->count > 1 ? bits_in_use(an, op, false) : 0;

	if (!bits || bits > TAG_BITS)
		keep_if(fits, is_whole_or_integer, (struct view){ 0 });
}

void narrow(struct analysis *an, const struct op *op, const struct value *address,
	    struct resolution *resolution)
{
	struct fits *fits = &resolution->fits;
	struct probe probe = probe_for(an, op, address);
	bool half = may_be_half(an, op, address, fits);

	if (fits->bit_fields || is_wide_load(op, fits))
		probe.mask = bits_in_use(an, op, fits->bit_fields && !fits->in_union);
	if (half)
		probe.also = ALSO_PARTS | ALSO_OTHER_CLASS | ALSO_SPANS;
	else if (fits->in_union && fits->count)
		probe.also = doubts(an, op, fits, probe.mask);
	if (may_store_float(an, op, fits))
		probe.reg_class = CLASS_VECTOR;
	if (probe.mask || probe.also || probe.reg_class != op->reg_class)
		resolve(an, address, &probe, op->kind == OP_STORE, resolution);
	if (probe.also && !half && op->kind == OP_LOAD)
		drop_parts(an, op, fits);
	if (fits->count < 2)
		return;
	narrow_by_variables(an, address, fits);
	drop_synonyms(fits);
	if (fits->count > 1 && op->kind == OP_LOAD)
		narrow_load(an, op, fits);
	else if (fits->count > 1 && op->kind == OP_STORE)
		narrow_store(an, op, fits);
	meet_in_common_struct(fits);
}
