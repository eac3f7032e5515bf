// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Chooses among the structs of a union by the routine's other accesses to the same object. */
#include "lib/answer/answer.h"

/* Only this many of the latest unambiguous accesses to a union are looked at. */
#define MAX_WITNESSES 64

struct witness {
	const struct witness *earlier;
	const struct member *variant;
	uint32_t step;
};

/* A union on the path to a member. @key identifies the union within one object. */
struct passage {
	uint64_t key;
	const struct member *variant;
};

/*
 * Describes the union whose member step @depth of the path selects. Returns false if that step is
 * in no union, or if an index follows it.
 */
static bool passage_at(const struct question *question, const struct fit *fit, unsigned int depth,
		       struct passage *passage)
{
	struct based_address address = based_address_of(question->an, question->op);
	const struct type *type = depth ? NULL : fit->type;
	uint64_t offset = fit->leaf_offset;

	if (depth && fit->path.steps[depth - 1])
		type = fit->path.steps[depth - 1]->type;
	if (!address.base || !type || type->kind != TYPE_UNION)
		return false;
	for (unsigned int i = depth; i < fit->path.depth; i++) {
		if (!fit->path.steps[i])
			return false;
		offset += fit->path.steps[i]->offset;
	}
	*passage = (struct passage){ hash_number(hash_number(type->id, address.base),
						 (uint64_t)address.offset - offset),
				     fit->path.steps[depth] };
	return true;
}

void note_variant(const struct question *question)
{
	const struct resolution *resolution = question->resolution;
	struct table *variants = &question->notes->variants;
	const struct fit *fit = resolution->fits.at;
	struct analysis *an = question->an;
	struct passage passage;

	if (resolution->fits.count != 1 ||
	    (resolution->rules & (RULE(RULE_TWINS) | RULE(RULE_UNION_SYNONYM) |
				  RULE(RULE_UNION_COMPANY) | RULE(RULE_NAMESAKE))))
		return;
	variants->arena = &an->budget->arena;
	for (unsigned int depth = 0; depth < fit->path.depth; depth++) {
		struct witness *witness;

		if (!passage_at(question, fit, depth, &passage) ||
		    !(witness = arena_new(variants->arena, struct witness, 1)))
			continue;
		*witness = (struct witness){ table_find(variants, passage.key), passage.variant,
					     an->step };
		table_put(variants, passage.key, witness);
	}
}

static bool precedes(struct analysis *an, const struct witness *witness)
{
	uint32_t block = an->code->steps.at[witness->step].block;
	const uint32_t *dominators = block == an->block ? NULL : dominators_of(an);

	return dominators ? dominates(dominators, block, an->block) :
			    block == an->block && witness->step < an->step;
}

/* Returns the struct variant that all earlier unambiguous accesses agree on, or NULL. */
static const struct member *variant_in_use(const struct question *question, uint64_t key)
{
	const struct witness *witness = table_find(&question->notes->variants, key);
	uint32_t origin = read_cell(question->an, question->op->sum.base).origin;
	const struct member *variant = NULL;

	for (int n = 0; witness && n < MAX_WITNESSES; n++, witness = witness->earlier) {
		if (!precedes(question->an, witness) ||
		    may_have_changed(question->an, origin, ANY_PLACE, witness->step))
			continue;
		if (variant && variant != witness->variant)
			return NULL;
		variant = witness->variant;
	}
	return variant && variant->type->kind == TYPE_STRUCT ? variant : NULL;
}

static bool has_struct_variant(const struct fits *fits)
{
	for (size_t i = 0; i < fits->count; i++)
		if (fit_owner(&fits->at[i])->kind == TYPE_STRUCT || fits->at[i].path.depth > 2)
			return true;
	return false;
}

void narrow_by_company(const struct question *question)
{
	struct fits *fits = &question->resolution->fits;
	bool failed[MAX_FITS] = { false };
	struct passage passage;

	/*
	 * A store may be the first access to another variant. A test of the tag shows that the
	 * program itself does not know the variant.
	 */
	if (question->op->kind == OP_STORE || !fits->in_union || !has_struct_variant(fits) ||
	    !is_second_round(question->an) || has_tested_tag(question))
		return;
	for (size_t i = 0; i < fits->count; i++) {
		const struct fit *fit = &fits->at[i];

		for (unsigned int depth = 0; depth < fit->path.depth; depth++) {
			const struct member *variant;

			if (!passage_at(question, fit, depth, &passage))
				continue;
			variant = variant_in_use(question, passage.key);
			failed[i] |= variant && variant != passage.variant;
		}
	}
	drop_marked(fits, failed);
}

void prefer_tag(const struct question *question)
{
	struct fits *fits = &question->resolution->fits;

	for (size_t i = 0; fits->count == 2 && fits->at[0].place == fits->at[1].place && i < 2;
	     i++) {
		const struct member *member = fit_member(&fits->at[i]);

		if (member && member == fit_owner(&fits->at[i])->tag) {
			copy_fit(fits->at, &fits->at[i]);
			fits->count = 1;
		}
	}
}
