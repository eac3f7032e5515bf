// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Narrows the members of a union, or the bit-fields of a word, to those that the code shows. */
#include "lib/answer/answer.h"

/*
 * Evidence only separates the fits at one place. It cannot rule out another place, to which a
 * different path or index leads. So if all fits at a place fail the test, they all stay.
 */
void keep_if(const struct question *question, fit_test *test, struct view view)
{
	const struct evidence evidence = { &question->an->domain, &question->resolution->fits,
					   view };
	struct fits *fits = &question->resolution->fits;
	bool failed[MAX_FITS];

	if (fits->count < 2)
		return;
	for (size_t i = 0; i < fits->count; i++)
		failed[i] = !test(&fits->at[i], &evidence);
	drop_marked(fits, failed);
}

bool passes_any(const struct question *question, fit_test *test, struct view view)
{
	const struct fits *fits = &question->resolution->fits;
	const struct evidence evidence = { &question->an->domain, fits, view };

	for (size_t i = 0; i < fits->count; i++)
		if (test(&fits->at[i], &evidence))
			return true;
	return false;
}

static bool is_whole_or_integer(const struct fit *fit, const struct evidence *unused)
{
	(void)unused;
	return fit->quality != FIT_PART || fit->leaf->kind == TYPE_INTEGER;
}

/* Whether the fit's path leads through the object that the evidence's view points into. */
static bool passes_through(const struct fit *fit, const struct evidence *evidence)
{
	const struct type *type = fit->type;
	uint64_t offset = fit->offset;

	for (unsigned int i = 0; i < fit->path.depth; i++) {
		const struct member *member = fit->path.steps[i];

		type = member ? member->type : type->target;
		offset = member ? offset - member->offset : offset % type->size;
		if (offset == (uint64_t)evidence->view.offset &&
		    type_same(type, evidence->view.type))
			return true;
	}
	return false;
}

/*
 * A pointer may be taken long before its use, so it does not rule out a member that matches the
 * access better in size and class.
 */
static bool passes_or_fits_better(const struct fit *fit, const struct evidence *evidence)
{
	const struct fits *fits = evidence->fits;

	if (passes_through(fit, evidence))
		return true;
	for (size_t i = 0; fit->quality == FIT_EXACT && i < fits->count; i++)
		if (fits->at[i].quality != FIT_SPAN && passes_through(&fits->at[i], evidence))
			return false;
	return fit->quality == FIT_EXACT;
}

/* An inlined function that takes a pointer to one member of the union accesses that member. */
static void narrow_by_variables(const struct question *question)
{
	const struct sum *sum = &question->op->sum;
	struct value start = *question->address;
	struct view view;

	if (sum->index != CELL_NONE && sum->scale > 1)
		start = value_plus(&question->an->domain, read_cell(question->an, sum->base),
				   sum->disp);
	for (const struct fact *fact = NULL;
	     (fact = next_fact_on(question->an, &start, fact, &view));)
		if (passes_any(question, passes_through, view))
			keep_if(question, passes_or_fits_better, view);
}

/* These rules run in order, for as long as more than one fit remains. */
static const struct {
	enum rule rule;
	void (*apply)(const struct question *question);
} narrowing_rules[] = {
	{ RULE_UNION_VARIABLE, narrow_by_variables },
	{ RULE_UNION_SYNONYM, drop_synonyms },
	{ RULE_UNION_OVERLAY, drop_overlays },
	{ RULE_UNION_USE, narrow_by_use },
	{ RULE_UNION_STORE, narrow_by_stored_value },
	{ RULE_UNION_SYNONYM, drop_rcu_heads },
	{ RULE_COMMON_STRUCT, meet_in_common_struct },
	{ RULE_UNION_COPY, widen_copy },
	{ RULE_TAG, narrow_by_tag },
	{ RULE_UNION_COMPANY, narrow_by_company },
	{ RULE_UNION_CLEAR, widen_clearing },
	{ RULE_NICHE, prefer_tag },
	{ RULE_NAMESAKE, narrow_by_names },
	{ RULE_TWINS, merge_twins },
};

/* A compiler may load a whole word for the sake of one member. */
static bool is_wide_load(const struct op *op, const struct fits *fits)
{
	if (op->kind != OP_LOAD || op->size > sizeof(uint64_t) ||
	    (fits->count != 1 && !fits->of_relatives))
		return false;
	for (const struct fit *fit = fits->at; fit < fits->at + fits->count; fit++)
		if (fit->quality == FIT_SPAN && fit->leaf->kind == TYPE_STRUCT)
			return true;
	return false;
}

/*
 * Drops the fits that are part of a pointer or a float. Code reads no part of a float, and of a
 * pointer only the tag bits.
 */
static void drop_parts(const struct question *question)
{
	uint64_t bits = question->resolution->fits.count > 1 ? bits_in_use(question, false) : 0;

	if (!bits || bits > TAG_BITS)
		keep_if(question, is_whole_or_integer, (struct view){ 0 });
}

/* Fits the access again, with what the code around it shows of its bits and of its true shape. */
static void refit(const struct question *question)
{
	struct resolution *resolution = question->resolution;
	const struct fits *fits = &resolution->fits;
	const struct op *op = question->op;
	struct analysis *an = question->an;
	struct probe probe = probe_for(an, op, question->address);
	bool by_shape = fits->in_union && uses_rule(&an->domain, RULE_UNION_SHAPE);
	bool half = by_shape && may_be_half(question);
	unsigned int also = 0;

	if ((fits->bit_fields || is_wide_load(op, fits)) && uses_rule(&an->domain, RULE_BITS))
		probe.mask = bits_in_use(question, fits->bit_fields && !fits->in_union);
	if (half)
		also = ALSO_PARTS | ALSO_OTHER_CLASS | ALSO_SPANS;
	else if (by_shape && fits->count)
		also = doubts_of(question, probe.mask);
	if (may_store_float(question))
		probe.reg_class = CLASS_VECTOR;
	probe.also |= also;
	if (probe.mask || also || probe.reg_class != op->reg_class)
		resolve(an, question->address, &probe, op->kind == OP_STORE, resolution);
	if (probe.mask)
		resolution->rules |= RULE(RULE_BITS);
	if (also && !half && op->kind == OP_LOAD)
		drop_parts(question);
}

void narrow(const struct question *question)
{
	struct resolution *resolution = question->resolution;
	const struct fits *fits = &resolution->fits;

	if (fits->in_union || fits->bit_fields || is_wide_load(question->op, fits))
		refit(question);
	for (size_t i = 0; i < ARRAY_SIZE(narrowing_rules) && fits->count > 1; i++) {
		size_t before = fits->count;

		if (uses_rule(&question->an->domain, narrowing_rules[i].rule))
			narrowing_rules[i].apply(question);
		if (fits->count < before)
			resolution->rules |= RULE(narrowing_rules[i].rule);
	}
	note_possible_tag(question);
	if (fits->in_union)
		note_variant(question);
}
