/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Walks a layout down to the scalars that an access touched. */
#include "cases/tools/oracle/site.h"

#include <string.h>

#include "harness/plugin/channel.h"

struct walk {
	const struct site *site;
	uint64_t start, end;
	leaf_fn *visit;
	void *context;
	struct step steps[MAX_STEPS];
};

static bool overlap(uint64_t a, uint64_t a_size, uint64_t b, uint64_t b_size)
{
	return a < b + b_size && b < a + a_size;
}

static bool is_active(const struct active *active, uint64_t base, const struct field *field)
{
	const char *dot;

	if (!field->name || base + field->offset != active->offset)
		return false;
	dot = strrchr(field->name, '.');
	return !strcmp(dot ? dot + 1 : field->name, active->name);
}

/* A member is not there while a sibling that shares its bytes is active. */
static bool is_displaced(const struct walk *walk, const struct step *record,
			 const struct field *field)
{
	const GArray *fields = record->layout->fields;

	for (const struct active *active = walk->site->object.actives; active;
	     active = active->next) {
		if (!overlap(active->offset, active->size, record->start + field->offset,
			     field->size))
			continue;
		for (unsigned int i = 0; i < fields->len; i++) {
			const struct field *sibling = &g_array_index(fields, struct field, i);

			if (sibling != field && is_active(active, record->start, sibling))
				return true;
		}
	}
	return false;
}

static void descend(struct walk *walk, unsigned int depth, struct step step);

/* A flexible array reaches to the object's end, and so does whatever ends in one. */
static bool is_open(const struct layout *layout)
{
	if (layout->kind == LAYOUT_ARRAY)
		return !layout->size;
	for (unsigned int i = 0; layout->fields && i < layout->fields->len; i++) {
		const struct field *field = &g_array_index(layout->fields, struct field, i);

		if (field->offset + field->size + sizeof(max_align_t) > layout->size &&
		    is_open(field->layout))
			return true;
	}
	return false;
}

static void descend_record(struct walk *walk, unsigned int depth, const struct step *record)
{
	const GArray *fields = record->layout->fields;
	bool extended = record->size > record->layout->size;

	for (unsigned int i = 0; i < fields->len; i++) {
		const struct field *field = &g_array_index(fields, struct field, i);
		struct step step = { field->layout, record->start + field->offset, field->size,
				     field };

		if (extended && (is_open(field->layout) ||
				 (walk->site->object.is_allocated && i + 1 == fields->len &&
				  layout_open_array(field->layout, &(uint64_t){ 0 }))))
			step.size = record->size - field->offset;
		if (overlap(step.start, step.size, walk->start, walk->end - walk->start) &&
		    !is_displaced(walk, record, field))
			descend(walk, depth + 1, step);
	}
}

static void descend_array(struct walk *walk, unsigned int depth, const struct step *array)
{
	const struct layout *element = array->layout->element;
	uint64_t end = MIN(walk->end, array->start + array->size), start = array->start;

	if (!element->size)
		return;
	if (walk->start > start)
		start += (walk->start - start) / element->size * element->size;
	for (unsigned int n = 0; n < 2 && start < end; n++, start += element->size)
		descend(walk, depth + 1, (struct step){ element, start, element->size, NULL });
}

/*
 * The index, among the words touched, of the one in which @scalar starts. The trace has values only
 * for those below WORDS_SEEN.
 */
static uint64_t word_of(const struct site *site, const struct step *scalar)
{
	return scalar->start / site->word_size - (uint64_t)site->offset / site->word_size;
}

/* Whether the leaf is a member of a union that cannot have the value which the word had. */
static bool is_refuted(const struct site *site, const struct leaf *leaf)
{
	const struct step *scalar = &leaf->steps[leaf->count - 1];
	uint64_t word_start = scalar->start - scalar->start % site->word_size;
	enum word_value value;
	bool in_union = false;

	for (const struct step *step = leaf->steps; step < scalar; step++)
		in_union |= step->layout->is_union;
	/* The tag of a Rust enum is present in every variant, so no value rules it out. */
	if (!in_union || word_of(site, scalar) >= WORDS_SEEN ||
	    (scalar[-1].layout->is_union && !scalar->field->name))
		return false;
	value = site->words >> word_of(site, scalar) * WORD_VALUE_BITS & WORD_VALUE_MASK;
	if (scalar->layout->kind == LAYOUT_POINTER)
		return value == WORD_NUMBER;
	/* A narrower store leaves most of an old pointer in the word. */
	return value == WORD_POINTER && (uint64_t)site->offset <= word_start &&
	       site->offset + site->size >= word_start + site->word_size;
}

static void descend(struct walk *walk, unsigned int depth, struct step step)
{
	const struct leaf leaf = { walk->steps, depth + 1 };

	if (depth == MAX_STEPS)
		return;
	walk->steps[depth] = step;
	if (step.layout->kind == LAYOUT_RECORD)
		descend_record(walk, depth, &step);
	else if (step.layout->kind == LAYOUT_ARRAY)
		descend_array(walk, depth, &step);
	else if (!walk->site->words || !is_refuted(walk->site, &leaf))
		walk->visit(&leaf, walk->context);
}

void site_for_each_leaf(const struct site *site, leaf_fn *visit, void *context)
{
	struct walk walk;

	walk.site = site;
	walk.start = MAX(site->offset, 0);
	walk.end = site->offset + site->size;
	walk.visit = visit;
	walk.context = context;
	descend(&walk, 0, (struct step){ site->object.layout, 0, site->object.size, NULL });
}

struct settler {
	const struct site *site;
	unsigned int kept; /* a mask for its words */
};

static void keep_word(const struct leaf *leaf, void *context)
{
	struct settler *settler = context;
	uint64_t word = word_of(settler->site, &leaf->steps[leaf->count - 1]);

	if (word < WORDS_SEEN && !leaf_is_storage(leaf))
		settler->kept |= WORD_VALUE_MASK << word * WORD_VALUE_BITS;
}

void site_settle_words(struct site *site)
{
	struct settler settler = { site, 0 };

	if (site->words)
		site_for_each_leaf(site, keep_word, &settler);
	site->words &= settler.kept;
}

void site_take_share(struct site *site, unsigned int nth, unsigned int parts)
{
	uint64_t before = (uint64_t)site->offset, skipped;

	site->size = MAX(site->size / parts, 1);
	site->offset += nth * site->size;
	if (!site->words)
		return;
	skipped = (uint64_t)site->offset / site->word_size - before / site->word_size;
	site->words >>= MIN(skipped, WORDS_SEEN) * WORD_VALUE_BITS;
}

bool leaf_is_storage(const struct leaf *leaf)
{
	for (unsigned int i = 0; i < leaf->count; i++) {
		if (leaf->steps[i].field && leaf->steps[i].field->role == FIELD_STORAGE)
			return true;
	}
	return false;
}

/*
 * An array of bytes is raw storage. So is a large array of double, which programs such as CPython's
 * dtoa.c declare to get an arena that is aligned for anything.
 */
static bool is_arena(const struct step *array, const struct step *element)
{
	return element->size == 1 || (element->layout->kind == LAYOUT_REAL && array->size >= 2048);
}

static void survey_leaf(const struct leaf *leaf, void *context)
{
	const struct step *scalar = &leaf->steps[leaf->count - 1];
	struct site_survey *survey = context;

	if (leaf_is_storage(leaf))
		return;
	survey->any = true;
	survey->raw |= leaf->count > 1 && !scalar->field && is_arena(scalar - 1, scalar);
	survey->bit_field |= scalar->field && scalar->field->bit_field;
	survey->first = MIN(survey->first, scalar->start);
}

struct site_survey site_survey(const struct site *site)
{
	struct site_survey survey = { .first = UINT64_MAX };

	site_for_each_leaf(site, survey_leaf, &survey);
	survey.first = MAX(survey.first, (uint64_t)MAX(site->offset, 0));
	if (site->object.trust != TRUST_BUT_BYTES)
		survey.raw = site->object.trust == TRUST_NONE;
	return survey;
}

struct describer {
	struct description result;
	uint64_t start; /* of the scalar described */
};

static void describe_leaf(const struct leaf *leaf, void *context)
{
	const struct step *step = leaf->steps, *scalar = &leaf->steps[leaf->count - 1];
	struct describer *describer = context;
	GString *type, *member;

	if (scalar->start >= describer->start || leaf_is_storage(leaf))
		return;
	describer->start = scalar->start;
	while (step->layout->kind == LAYOUT_ARRAY)
		step++;
	type = g_string_new(NULL);
	layout_print(type, step->layout);
	member = g_string_new(NULL);
	describer->result.offset = 0;
	while (step++ < scalar) {
		describer->result.offset += step->field ? step->field->offset : 0;
		if (!step->field)
			g_string_append(member, "[]");
		else if (step->field->name)
			g_string_append_printf(member, "%s%s", member->len ? "." : "",
					       step->field->name);
	}
	g_free(describer->result.type);
	g_free(describer->result.member);
	describer->result.type = g_string_free(type, false);
	describer->result.member = g_string_free(member, !member->len);
}

struct description site_describe(const struct site *site)
{
	struct describer describer = { .start = UINT64_MAX };

	site_for_each_leaf(site, describe_leaf, &describer);
	return describer.result;
}
