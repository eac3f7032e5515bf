/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Grades a resolver's claims. docs/accuracy.md states these rules in words. */
#include "cases/tools/oracle/judge.h"

#include <inttypes.h>
#include <string.h>

#define MAX_PADDING 16

const char *const verdict_names[VERDICTS] = { "exact", "coarse", "ambiguous", "unknown", "wrong" };

static void claim_clear(void *memory)
{
	struct claim *claim = memory;

	g_free(claim->type);
	g_strfreev(claim->members);
	g_free(claim->remark);
	g_clear_pointer(&claim->candidates, g_array_unref);
}

GArray *claims_new(void)
{
	GArray *claims = g_array_new(false, false, sizeof(struct claim));

	g_array_set_clear_func(claims, claim_clear);
	return claims;
}

void claim_print(GString *out, const struct claim *claim)
{
	for (unsigned int i = 0; claim->candidates && i < claim->candidates->len; i++) {
		g_string_append(out, i ? " | " : "");
		claim_print(out, &g_array_index(claim->candidates, struct claim, i));
	}
	if (!claim->type) {
		g_string_append(out, claim->remark ?: "");
		return;
	}
	g_string_append(out, claim->type);
	for (char **member = claim->members; member && *member; member++)
		g_string_append_printf(out, "%c%s", member == claim->members ? '.' : ',', *member);
	g_string_append_printf(out, " +%" PRIu64, claim->offset);
}

/* One member of one claim, checked against one execution of the instruction. */
struct trial {
	const struct site *site;
	struct site_survey survey;
	const struct type_name *type;
	const char *member; /* "" for none */
	bool leads;	    /* it is the claim's first member, to which the offset belongs */
	uint64_t offset;
	enum verdict best;
};

static enum verdict better(enum verdict a, enum verdict b)
{
	return MIN(a, b);
}

static const char *skip_separators(const char *path)
{
	while (*path == '[' && strchr(path, ']'))
		path = strchr(path, ']') + 1;
	return path + (*path == '.');
}

/* Follows @path from @from towards @scalar. Returns where it ends; NULL if it strays. */
static const struct step *follow_path(const char *path, const struct step *from,
				      const struct step *scalar, bool *complete)
{
	const struct step *reached = from;

	*complete = false;
	for (const struct step *step = from + 1; step <= scalar; step++) {
		const char *name = step->field ? step->field->name : NULL;
		size_t length = name ? strlen(name) : 0, given = strlen(path);

		if (!name)
			continue;
		/* A name with dots is a member of an untagged struct, where a path may stop too. */
		if (!given || (given < length && name[given] == '.' && !strncmp(name, path, given)))
			return reached;
		if (strncmp(name, path, length) != 0 || !strchr(".[", path[length]))
			return NULL;
		path = skip_separators(path + length);
		reached = step;
	}
	*complete = true;
	return *path ? NULL : reached;
}

/* Any index may stand for any other, since an answer gives a variable one as 0. */
static bool offset_fits(const struct trial *trial, const struct step *from,
			const struct step *scalar)
{
	int64_t start = trial->site->offset, rest = trial->offset;

	if (trial->type->array && from->layout->size)
		rest %= (int64_t)from->layout->size;
	if (rest == start - (int64_t)from->start)
		return true;
	for (const struct step *step = from + 1; step <= scalar; step++) {
		const struct layout *parent = step[-1].layout;

		if (step->field)
			rest -= step->field->offset;
		else if (rest < 0 || (parent->size &&
				      step[-1].start + step[-1].size < from->start + from->size &&
				      rest >= (int64_t)parent->size))
			return false;
		else
			rest %= (int64_t)step->size;
	}
	return (uint64_t)rest < scalar->size || rest == start - (int64_t)scalar->start;
}

static bool covers(const struct site *site, const struct step *step)
{
	return site->offset <= (int64_t)step->start &&
	       site->offset + site->size >= step->start + step->size;
}

static enum verdict try_path(const struct site *site, const char *path, const struct step *from,
			     const struct step *scalar)
{
	bool complete;
	const struct step *reached = follow_path(path, from, scalar, &complete);

	if (!reached)
		return WRONG;
	return complete || covers(site, reached) ? EXACT : COARSE;
}

static bool is_element(const struct step *step)
{
	return step->field && step->field->role == FIELD_ELEMENT;
}

/*
 * The path through a container's node to its element may be spelled in any way, or left out. So
 * each suffix of @path is tried from the element.
 */
static enum verdict try_endings(const struct site *site, const char *path,
				const struct step *element, const struct step *scalar)
{
	enum verdict best = WRONG;

	for (; *path; path = skip_separators(path + strcspn(path, ".")))
		best = better(best, try_path(site, path, element, scalar));
	return best;
}

static enum verdict try_record(const struct trial *trial, const char *path,
			       const struct step *record, const struct step *scalar)
{
	enum verdict best = try_path(trial->site, path, record, scalar);

	for (const struct step *step = record + 1; step < scalar; step++) {
		if (is_element(step))
			best = better(best, try_endings(trial->site, path, step, scalar));
	}
	return best != WRONG && trial->leads && !offset_fits(trial, record, scalar) ? WRONG : best;
}

/* A program may reach @record through a common header, or a union or a wrapper around it. */
static enum verdict try_cast(const struct trial *trial, const struct layout *cast, const char *path,
			     const struct step *record, const struct step *scalar)
{
	size_t length = strcspn(path, ".[");

	if (cast->kind != LAYOUT_RECORD)
		return WRONG;
	if (layout_is_same(cast, record->layout))
		return try_record(trial, path, record, scalar);
	for (unsigned int i = 0; i < cast->fields->len; i++) {
		const struct field *field = &g_array_index(cast->fields, struct field, i);
		bool is_named =
			field->name && !strncmp(field->name, path, length) && !field->name[length];

		if (!field->offset &&
		    (field->role == FIELD_ELEMENT || (is_named && cast->is_union)))
			return try_cast(trial, field->layout,
					is_named ? skip_separators(path + length) : path, record,
					scalar);
		if (is_named && layout_has_header(record->layout, cast))
			return try_record(trial, path, record, scalar);
	}
	return WRONG;
}

static enum verdict try_step(const struct trial *trial, const struct step *record,
			     const struct step *scalar)
{
	const GPtrArray *casts = trial->type->pointers ? NULL : trial->type->bases;
	enum verdict best = WRONG;

	if (layout_is_named(record->layout, trial->type))
		return try_record(trial, trial->member, record, scalar);
	for (unsigned int i = 0; trial->site->object.is_allocated && casts && i < casts->len; i++)
		best = better(best,
			      try_cast(trial, casts->pdata[i], trial->member, record, scalar));
	return best;
}

static enum verdict try_scalar(const struct trial *trial, const struct leaf *leaf)
{
	static const struct layout byte = { .kind = LAYOUT_INTEGER, .size = 1 };
	const struct step *step = leaf->steps, *scalar = &leaf->steps[leaf->count - 1];

	while (step->layout->kind == LAYOUT_ARRAY)
		step++;
	if (layout_is_named(scalar->layout, trial->type))
		return step == scalar || is_element(scalar) ? EXACT : COARSE;
	/* C lets any object be read as bytes. */
	return trial->site->size == 1 && layout_is_named(&byte, trial->type) ? COARSE : WRONG;
}

static void try_leaf(const struct leaf *leaf, void *context)
{
	const struct step *scalar = &leaf->steps[leaf->count - 1];
	struct trial *trial = context;
	enum verdict best;

	/* An address cannot tell which bits of a unit were meant. */
	if (trial->leads && scalar->start > trial->survey.first && !trial->survey.bit_field &&
	    !trial->site->any_byte)
		return;
	best = *trial->member ? WRONG : try_scalar(trial, leaf);
	for (const struct step *step = leaf->steps; step < scalar; step++) {
		if (step->layout->kind == LAYOUT_RECORD)
			best = better(best, try_step(trial, step, scalar));
	}
	trial->best = MIN(trial->best, leaf_is_storage(leaf) ? MAX(best, COARSE) : best);
}

/* An access that begins in the padding at an aggregate's end does touch that aggregate. */
static bool ends_in_padding(struct trial trial)
{
	struct site before = *trial.site;

	if (trial.survey.first == (uint64_t)before.offset)
		return false;
	before.size = MIN(before.offset, MAX_PADDING);
	before.offset -= before.size;
	before.words = 0;
	trial.leads = false;
	site_for_each_leaf(&before, try_leaf, &trial);
	return *trial.member && trial.best == COARSE;
}

static enum verdict try_typed(const struct site *site, const struct claim *claim,
			      const struct type_name *type)
{
	static char *const no_member[] = { "", NULL };
	char *const *members = claim->members && *claim->members ? claim->members : no_member;
	struct trial trial = { site, site_survey(site), type, NULL, true, claim->offset, WRONG };
	enum verdict worst = EXACT;

	for (; *members; members++, trial.leads = false) {
		trial.member = *members;
		trial.best = WRONG;
		site_for_each_leaf(site, try_leaf, &trial);
		if (trial.best == WRONG && trial.leads && ends_in_padding(trial))
			trial.best = COARSE;
		worst = MAX(worst, trial.best);
	}
	return worst;
}

/* The type of a typed claim, or those of an ambiguous one's candidates. To be freed. */
static struct type_name *types_of(const struct layouts *layouts, const struct claim *claim)
{
	const struct claim *typed =
		claim->candidates ? (const struct claim *)claim->candidates->data : claim;
	unsigned int count = claim->candidates ? claim->candidates->len : claim->type != NULL;
	struct type_name *types = g_new(struct type_name, count);

	for (unsigned int i = 0; i < count; i++)
		types[i] = layouts_look_up(layouts, typed[i].type);
	return types;
}

/* Different executions may confirm different candidates, but each must confirm one. */
static enum verdict try_site(const struct site *site, const struct claim *claim,
			     const struct type_name *types)
{
	const GArray *candidates = claim->candidates;

	if (!site_survey(site).any)
		return EXACT;
	if (!candidates)
		return claim->type ? try_typed(site, claim, types) : UNKNOWN;
	for (unsigned int i = 0; i < candidates->len; i++)
		if (try_typed(site, &g_array_index(candidates, struct claim, i), &types[i]) !=
		    WRONG)
			return AMBIGUOUS;
	return WRONG;
}

/* Judges claim @part of @parts on its share of each site. */
static void judge_part(const struct layouts *layouts, const GArray *sites,
		       const struct claim *claim, unsigned int part, unsigned int parts,
		       struct judgement *result)
{
	g_autofree struct type_name *types = types_of(layouts, claim);

	for (unsigned int i = 0; i < sites->len && result->verdict != WRONG; i++) {
		struct site site = g_array_index(sites, struct site, i);
		enum verdict verdict;

		if (site.row && parts > 1 && site.row != part + 1)
			continue;
		if (!site.row)
			site_take_share(&site, part, parts);
		if (site.offset < 0 || (uint64_t)site.offset >= site.object.size)
			continue;
		verdict = try_site(&site, claim, types);
		if (verdict > result->verdict || !result->claim)
			*result = (struct judgement){ verdict, claim, site };
	}
}

/*
 * QEMU also reports a load for a store-exclusive. So if no claim is about a direction, all claims
 * are judged on it.
 */
static struct judgement judge_direction(const struct layouts *layouts, const GArray *sites,
					enum direction direction, const struct claim *claims,
					unsigned int count)
{
	struct judgement result = { EXACT, NULL, g_array_index(sites, struct site, 0) };
	unsigned int about = 0, part = 0;

	for (unsigned int i = 0; i < count; i++)
		about += claims[i].about[direction];
	for (unsigned int i = 0; i < count; i++) {
		if (!about || claims[i].about[direction])
			judge_part(layouts, sites, &claims[i], part++, about ?: count, &result);
	}
	if (!result.claim)
		result.verdict = UNKNOWN;
	return result;
}

struct judgement judge(const struct layouts *layouts, const struct instruction *instruction,
		       const struct claim *claims, unsigned int count)
{
	/* perf does not say which side of a copy it means, so it gets the better one. */
	bool either = count == 1 && !claims->about[LOAD] && !claims->about[STORE];
	struct judgement result = { .verdict = VERDICTS };

	for (enum direction direction = 0; direction < DIRECTIONS; direction++) {
		struct judgement side;

		if (!instruction->sites[direction])
			continue;
		side = judge_direction(layouts, instruction->sites[direction], direction, claims,
				       count);
		if (result.verdict == VERDICTS ||
		    (either ? side.verdict < result.verdict : side.verdict > result.verdict))
			result = side;
	}
	return result;
}
