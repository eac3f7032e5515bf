// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Narrows the members of a union, or the bit-fields of a unit, to those that the code shows. */
#include "lib/types/resolve.h"

#define NEARBY_OPS 4

typedef bool fit_test(const struct fit *fit, struct view view);

/* Evidence that fits no reading is no evidence. */
static void keep_if(struct fits *fits, fit_test *test, struct view view)
{
	size_t kept = 0;

	for (size_t i = 0; fits->count > 1 && i < fits->count; i++)
		if (test(&fits->at[i], view))
			fits->at[kept++] = fits->at[i];
	if (kept)
		fits->count = kept;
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

static bool is_whole(const struct fit *fit, struct view unused)
{
	(void)unused;
	return fit->quality != FIT_PART;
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

/* Whether the path leads through an object in which the access is at @view. */
static bool passes_through(const struct fit *fit, struct view view)
{
	uint64_t offset = fit->leaf_offset;

	for (unsigned int i = fit->path.depth; i > 0 && fit->path.steps[i - 1]; i--) {
		const struct member *member = fit->path.steps[i - 1];

		if (offset == (uint64_t)view.offset && type_same(member->type, view.type))
			return true;
		offset += member->offset;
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

	if (use.type)
		keep_if(fits, points_to, use);
	else if (op->size <= sizeof(uint64_t) && bits_in_use(an, op, false))
		keep_if(fits, is_no_pointer, use);
	else if (op->size == word_size(an) && is_reckoned_with(an, op))
		keep_if(fits, is_no_link, use);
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

static bool stores_zero(const struct analysis *an, const struct op *op)
{
	uint64_t constant;

	return stores_constant(an, op, &constant) && !constant;
}

/* A float constant goes through an integer register. None but 0.0 is a small number. */
static bool may_store_float(const struct analysis *an, const struct op *op, const struct fits *fits)
{
	uint64_t constant;

	return fits->in_union && !fits->bit_fields && stores_constant(an, op, &constant) &&
	       (!constant || (int64_t)constant > UINT16_MAX || (int64_t)constant < -UINT16_MAX);
}

/* The constants of several members become one. A zero is far more often that of the widest. */
static bool may_be_merged(const struct analysis *an, const struct op *op, const struct fits *fits)
{
	if (op->kind == OP_STORE && op->reg_class != CLASS_INTEGER)
		return fits->in_union && fits->count == 1 && fits->at->leaf->kind == TYPE_INTEGER;
	return may_store_float(an, op, fits) && !stores_zero(an, op);
}

static bool is_adjacent(const struct op *a, const struct op *b)
{
	return a->sum.base == b->sum.base && a->sum.index == b->sum.index &&
	       (a->sum.disp + a->size == b->sum.disp || b->sum.disp + b->size == a->sum.disp);
}

/* Zeros that are stored side by side clear a stretch of bytes, whatever members those hold. */
static bool clears_union(const struct analysis *an, const struct op *op, const struct fits *fits)
{
	const struct op *first = op - min(op - an->ops.at, NEARBY_OPS);
	const struct op *end = op + min(an->ops.at + an->ops.count - op, NEARBY_OPS + 1);

	if (!fits->in_union || !stores_zero(an, op))
		return false;
	for (const struct op *other = first; other < end && !op->repeated; other++)
		if (stores_zero(an, other) && is_adjacent(op, other))
			return true;
	return op->repeated;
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

/* Compilers narrow the change of a few bits to the byte that holds them. */
static bool may_be_narrowed(const struct op *op, const struct fits *fits)
{
	return fits->in_union && !fits->bit_fields && op->kind == OP_UPDATE && op->has_imm &&
	       op->size == 1;
}

void narrow(struct analysis *an, const struct op *op, const struct value *address,
	    struct resolution *resolution)
{
	struct fits *fits = &resolution->fits;
	struct probe probe = probe_for(an, op, address);
	bool in_part;

	if (fits->bit_fields || is_wide_load(op, fits))
		probe.mask = bits_in_use(an, op, fits->bit_fields && !fits->in_union);
	in_part = may_be_half(an, op, address, fits) || clears_union(an, op, fits) ||
		  may_be_narrowed(op, fits);
	probe.every_fit = in_part || may_be_merged(an, op, fits);
	if (may_store_float(an, op, fits))
		probe.reg_class = CLASS_VECTOR;
	if (probe.mask || probe.every_fit || probe.reg_class != op->reg_class)
		resolve(an, address, &probe, op->kind == OP_STORE, resolution);
	if (probe.every_fit && !in_part)
		keep_if(fits, is_whole, address->cast);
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
