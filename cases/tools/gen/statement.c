/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * Writes statements that read and change members. None is undefined: signed members only ever
 * get small values, an index is in range, and a union is read as its tag says.
 */
#include "cases/tools/gen/statement.h"

#include <string.h>

#define MAX_NESTING 3

struct writer {
	struct program *program;
	struct dice *dice;
	GString *out;
	unsigned int depth;
	unsigned int nesting; /* of blocks that we opened */
};

/* In a form, @ stands for the member. */
static const char *const number_reads[] = {
	"acc += @;", "acc += @;", "acc ^= @;", "acc = acc * 31 + @;", "acc -= @ & 15;",
};
static const char *const number_tests[] = { "@", "!@", "@ > 3", "@ & 1", "@ != (acc & 3)" };
static const char *const unsigned_writes[] = {
	"@ = acc;", "@++;", "@ += acc & 255;", "@ |= 4;", "@ &= ~2u;", "@ = 0;", "@ = acc >> 3;",
};
static const char *const signed_writes[] = {
	"@ = acc & 63;", "@++;", "@--;", "@ += acc & 7;", "@ = -1;", "@ = acc % 100;",
};
static const char *const bool_writes[] = { "@ = true;", "@ = false;", "@ = acc & 1;", "@ = !@;" };
static const char *const enum_writes[] = { "@ = LEVEL_HIGH;", "@ = acc % 3;" };
static const char *const real_reads[] = { "acc += @ > 2.5;", "acc += (int)@;" };
static const char *const real_writes[] = { "@ = acc & 127;", "@ += 0.25f;", "@ *= 0.5f;" };
static const char *const bits_writes[] = { "@ = 1;", "@ = 0;", "@ = acc;", "@++;", "@ ^= 1;" };
static const char *const string_reads[] = { "acc += @ ? @[0] : 0;", "acc += @ ? strlen(@) : 1;" };
static const char *const string_writes[] = { "@ = \"ready\";", "@ = acc & 1 ? \"on\" : \"off\";" };

static void use_record(struct writer w, const char *prefix, const struct record *record,
		       enum usage usage);
static void use_member(struct writer w, const char *prefix, const struct member *member,
		       enum usage usage);

static const char *fill(struct writer w, const char *form, const char *lvalue)
{
	GString *result = g_string_new(form);

	g_string_replace(result, "@", lvalue, 0);
	return program_own(w.program, g_string_free(result, false));
}

static struct writer inside(struct writer w)
{
	w.depth++;
	w.nesting++;
	return w;
}

static const char *scalar_form(struct dice *dice, enum member_kind kind, bool write)
{
	switch (kind) {
	case MEMBER_REAL:
		return write ? pick(dice, real_writes) : pick(dice, real_reads);
	case MEMBER_STRING:
		return write ? pick(dice, string_writes) : pick(dice, string_reads);
	case MEMBER_SIGNED:
		return write ? pick(dice, signed_writes) : pick(dice, number_reads);
	case MEMBER_BOOL:
		return write ? pick(dice, bool_writes) : pick(dice, number_reads);
	case MEMBER_ENUM:
		return write ? pick(dice, enum_writes) : pick(dice, number_reads);
	case MEMBER_BITS:
		return write ? pick(dice, bits_writes) : pick(dice, number_reads);
	default:
		return write ? pick(dice, unsigned_writes) : pick(dice, number_reads);
	}
}

static bool writes(struct writer w, enum usage usage)
{
	return usage == USE_WRITE || (usage == USE_BOTH && chance(w.dice, 50));
}

static void use_pointer(struct writer w, const char *lvalue, const struct record *target,
			enum usage usage)
{
	if (usage != USE_READ && chance(w.dice, 60)) {
		emit(w.out, w.depth, "%s = &%s;", lvalue, target->instance);
		if (chance(w.dice, 50))
			use_record(w, text(w.program, "%s->", lvalue), target, usage);
		return;
	}
	emit(w.out, w.depth, "if (%s) {", lvalue);
	use_record(inside(w), text(w.program, "%s->", lvalue), target, usage);
	emit(w.out, w.depth, "}");
}

static void use_embedded(struct writer w, const char *lvalue, const struct record *record,
			 enum usage usage)
{
	unsigned int style = roll(w.dice, 100);

	if (usage != USE_READ && !record->has_union && style < 15) {
		emit(w.out, w.depth, "%s = %s;", lvalue, record->instance);
	} else if (style < 35 && w.nesting < MAX_NESTING) {
		emit(w.out, w.depth, "{");
		emit(w.out, w.depth + 1, "%s%s *part%u = &%s;\n", usage == USE_READ ? "const " : "",
		     record->spelling, w.nesting, lvalue);
		for (unsigned int i = 0; i < 2; i++)
			use_record(inside(w), text(w.program, "part%u->", w.nesting), record,
				   usage);
		emit(w.out, w.depth, "}");
	} else {
		use_record(w, text(w.program, "%s.", lvalue), record, usage);
	}
}

static void use_element(struct writer w, const char *lvalue, const struct member *member,
			unsigned int dimension, enum usage usage)
{
	unsigned int length = dimension < 2 ? member->dimensions[dimension] : 0;
	unsigned int style = roll(w.dice, 100);

	if (length && style < 35 && w.nesting < MAX_NESTING) {
		unsigned int n = w.nesting;

		emit(w.out, w.depth, "for (int j%u = 0; j%u < %u; j%u++) {", n, n, length, n);
		use_element(inside(w), text(w.program, "%s[j%u]", lvalue, n), member, dimension + 1,
			    usage);
		emit(w.out, w.depth, "}");
	} else if (length) {
		const char *index = style < 75 ? text(w.program, "acc %% %u", length) :
						 text(w.program, "%u", roll(w.dice, length));

		/* The index is kept in a variable where acc could change between two uses of it. */
		if (style < 75 && member->kind == MEMBER_RECORD) {
			emit(w.out, w.depth, "{");
			emit(w.out, w.depth + 1, "unsigned int k%u = %s;\n", w.nesting, index);
			use_element(inside(w), text(w.program, "%s[k%u]", lvalue, w.nesting),
				    member, dimension + 1, usage);
			emit(w.out, w.depth, "}");
		} else {
			use_element(w, text(w.program, "%s[%s]", lvalue, index), member,
				    dimension + 1, usage);
		}
	} else if (member->kind == MEMBER_POINTER) {
		use_pointer(w, lvalue, member->record, usage);
	} else if (member->kind == MEMBER_RECORD) {
		use_embedded(w, lvalue, member->record, usage);
	} else {
		const char *form = scalar_form(w.dice, member->kind, writes(w, usage));

		emit(w.out, w.depth, "%s", fill(w, form, lvalue));
	}
}

/* After a union switches arms, the old bytes are not a valid value of the new member. */
static void reset_member(struct writer w, const char *lvalue, const struct member *member)
{
	if (member->dimensions[0] || member->kind == MEMBER_RECORD)
		emit(w.out, w.depth, "memset(&%s, 0, sizeof(%s));", lvalue, lvalue);
	else if (member->kind == MEMBER_POINTER)
		emit(w.out, w.depth, "%s = &%s;", lvalue, member->record->instance);
	else if (member->kind == MEMBER_STRING)
		emit(w.out, w.depth, "%s = \"none\";", lvalue);
	else
		emit(w.out, w.depth, "%s = acc %% 3;", lvalue);
}

static void switch_arm(struct writer w, const char *prefix, const struct member *tag)
{
	unsigned int choice = roll(w.dice, tag->arms->len);
	const GPtrArray *arm = tag->arms->pdata[choice];

	for (unsigned int i = 0; i < arm->len; i++)
		emit(w.out, w.depth, "ACTIVE(%s%s);", prefix,
		     ((const struct member *)arm->pdata[i])->path);
	emit(w.out, w.depth, "%s%s = %u;", prefix, tag->path, choice);
	for (unsigned int i = 0; i < arm->len; i++) {
		const struct member *member = arm->pdata[i];

		reset_member(w, text(w.program, "%s%s", prefix, member->path), member);
	}
}

static void use_union(struct writer w, const char *prefix, const struct member *tag,
		      enum usage usage)
{
	if (writes(w, usage)) {
		switch_arm(w, prefix, tag);
		return;
	}
	emit(w.out, w.depth, "switch (%s%s) {", prefix, tag->path);
	for (unsigned int i = 0; i < tag->arms->len; i++) {
		GPtrArray *arm = tag->arms->pdata[i];

		emit(w.out, w.depth, "case %u:", i);
		use_member(inside(w), prefix, pick_from(w.dice, arm), usage);
		emit(w.out, w.depth + 1, "break;");
	}
	emit(w.out, w.depth, "}");
}

static void use_member(struct writer w, const char *prefix, const struct member *member,
		       enum usage usage)
{
	if (member->kind == MEMBER_TAG)
		use_union(w, prefix, member, usage);
	else
		use_element(w, text(w.program, "%s%s", prefix, member->path), member, 0, usage);
}

static bool is_number(const struct member *member)
{
	return !member->dimensions[0] &&
	       (member->kind == MEMBER_SIGNED || member->kind == MEMBER_UNSIGNED ||
		member->kind == MEMBER_BITS || member->kind == MEMBER_BOOL);
}

static void use_record(struct writer w, const char *prefix, const struct record *record,
		       enum usage usage)
{
	const struct member *member = pick_from(w.dice, record->members);

	if (usage != USE_WRITE && is_number(member) && w.nesting < 2 && chance(w.dice, 25)) {
		const char *lvalue = text(w.program, "%s%s", prefix, member->path);

		emit(w.out, w.depth, "if (%s) {", fill(w, pick(w.dice, number_tests), lvalue));
		use_record(inside(w), prefix, record, usage);
		if (chance(w.dice, 40)) {
			emit(w.out, w.depth, "} else {");
			use_record(inside(w), prefix, record, usage);
		}
		emit(w.out, w.depth, "}");
		return;
	}
	use_member(w, prefix, member, usage);
}

void emit_statement(struct program *program, GString *out, unsigned int depth, const char *pointer,
		    const struct record *record, enum usage usage)
{
	struct writer w = { program, &program->dice, out, depth, 0 };
	const char *prefix = pointer[0] == '&' ? text(program, "%s.", pointer + 1) :
						 text(program, "%s->", pointer);

	use_record(w, prefix, record, usage);
}
