// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reads the structs of fixtures/spelled.c and .cc from their DIEs, and spells them as source
 * again. */
#include <dwarf.h>
#include <inttypes.h>

#include "cases/unit/support/failing_alloc.h"
#include "cases/unit/support/objects.h"
#include "cases/unit/support/recorded.h"
#include "lib/object/object.h"
#include "lib/reorder/order.h"
#include "lib/reorder/spell.h"

#define LINE 64

/* The first unit of a fixture. */
struct declared {
	struct dws_object *object;
	struct arena arena;
	struct definitions all;
	struct entry top;
};

#define cleanup_declared cleanup(close_declared)

static void open_declared(struct declared *declared, const char *build)
{
	struct home *home;

	*declared = (struct declared){ .object = open_fixture(text_of(FIXTURE("spelled/%s"), build),
							      NULL) };
	home = home_of(&declared->object->debug, 0);
	declared->all =
		(struct definitions){ home, &declared->arena, .read.arena = &declared->arena };
	ck_assert(entry_read((struct die){ home->unit, home->unit->die.addr }, &declared->top));
}

static void close_declared(struct declared *declared)
{
	arena_free(&declared->arena);
	dws_object_close(declared->object);
}

static const char *spelling_of(struct declared *declared, const struct definition *definition)
{
	struct arrangement as_is;

	ck_assert(arrange_as_is(&declared->arena, definition, &as_is));
	return spell_definition(&declared->all, definition, &as_is, LINE, NULL);
}

/* The figure that a variable called @name claims, as fixtures/spelled.h describes. */
static uint64_t figure_of(struct declared *declared, const char *name, const struct type *type,
			  const char *source)
{
	const struct definition *definition = find_definition(&declared->all, type);
	const char *text, *other;

	ck_assert_msg(definition, "%s was not found", type->name);
	if (strstr(name, "header_"))
		return shared_header(definition, &other);
	if (strstr(name, "early_") || strstr(name, "late_"))
		return definition->first_free[*name == 'l'];
	text = spelling_of(declared, definition);
	if (strstr(name, "spelled_"))
		return text != NULL;
	ck_assert_msg(text, "%s has no spelling", type->name);
	ck_assert_msg(strstr(source, text_of("*/\n%s", text)) ||
			      strstr(source, text_of("/*\n%s*/", text)),
		      "the source lacks:\n%s", text);
	return definition->alignment;
}

/* Returns the number of claims. */
static size_t check_claims(const char *suffix, const char *arch)
{
	struct declared declared cleanup_declared;
	size_t size, claims = 0;
	cleanup_free char *bytes =
		file_contents(text_of(FIXTURE("spelled/spelled.%s"), suffix), &size);
	const char *source = text_of("%.*s", (int)size, bytes);
	struct cursor cursor;

	open_declared(&declared, text_of("%s-%s", suffix, arch));
	cursor = cursor_below(&declared.top);
	cursor_for_each_child(child, &cursor, &declared.top) {
		const struct type *array = type_of(declared.all.home, &child);
		uint64_t figure;

		if (child.tag != DW_TAG_variable || array->kind != TYPE_ARRAY)
			continue;
		figure = figure_of(&declared, entry_name(&child), array->target, source);
		ck_assert_msg(figure == array->dimension.count,
			      "%s of %s: %" PRIu64 ", not %" PRIu64, entry_name(&child),
			      array->target->name, figure, array->dimension.count);
		claims++;
	}
	return claims;
}

static const char *const arches[] = { "arm64", "arm", "i386", "s390x" };

START_TEST(each_claim_of_c_holds)
{
	ck_assert_uint_eq(check_claims("c", arches[_i]), 29);
}
END_TEST

START_TEST(each_claim_of_cxx_holds)
{
	ck_assert_uint_eq(check_claims("cc", "arm64"), 25);
}
END_TEST

static const struct type *type_of_variable(struct declared *declared, const char *name)
{
	struct cursor cursor = cursor_below(&declared->top);

	cursor_for_each_child(child, &cursor, &declared->top)
		if (child.tag == DW_TAG_variable && strcmp(entry_name(&child), name) == 0)
			return type_of(declared->all.home, &child);
	ck_abort_msg("no variable %s", name);
	return NULL;
}

/* Moves the last member to the front, and aligns the one at @aligned to a line. */
static const char *rearranged(struct declared *declared, const struct type *type, size_t aligned)
{
	static const char *const remarks[] = { "one", "two", "three", "four" };
	const struct definition *definition = find_definition(&declared->all, type);
	bool starts_line[ARRAY_SIZE(remarks)] = {};
	const struct arrangement arrangement = { (size_t[]){ 3, 0, 1, 2 },
						 .starts_line = starts_line, .alignment = LINE };

	starts_line[aligned] = true;
	if (!definition || declared->arena.failed)
		return NULL;
	return spell_definition(&declared->all, definition, &arrangement, LINE, remarks);
}

/* The text is right whichever allocation fails, unless the arena tells of the failure. */
START_TEST(remarks_stand_in_a_column)
{
	struct declared declared cleanup_declared;
	const struct type *type;
	bool failed = true;

	open_declared(&declared, "c-arm64");
	type = type_of_variable(&declared, "remarked");
	assert_has(rearranged(&declared, type, 0), "\n};\n");
	for (unsigned long nth = 1; failed; nth++) {
		const char *text;

		declared.all.read = (struct table){ .arena = &declared.arena };
		declared.arena.failed = false;
		fail_allocation(nth);
		text = rearranged(&declared, type, 3);
		failed = allocation_failed();
		if (!failed || !declared.arena.failed)
			ck_assert_pstr_eq(
				text,
				"struct remarked {\n"
				"\tint last __attribute__((aligned(64)));  /* four */\n"
				"\tenum {\n"
				"\t\tONLY = 0,\n"
				"\t} mode, old_mode;                       /* one */\n"
				"\tint a_member_whose_name_reaches_past_the_column; /* three */\n"
				"};\n");
	}
}
END_TEST

START_TEST(a_name_must_not_end_a_line_or_a_comment)
{
	static const char *const names[] = { "a b<c>", "a\nb", "a;b", "a*/" };

	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		struct speller speller = {};

		ck_assert_str_eq(checked_name(&speller, names[i]), names[i]);
		ck_assert_int_eq(speller.failed, i > 0);
	}
}
END_TEST

UNIT_SUITE(tcase)
{
	use_recordings(tcase);
	tcase_add_loop_test(tcase, each_claim_of_c_holds, 0, ARRAY_SIZE(arches));
	tcase_add_test(tcase, each_claim_of_cxx_holds);
	tcase_add_test(tcase, remarks_stand_in_a_column);
	tcase_add_test(tcase, a_name_must_not_end_a_line_or_a_comment);
}
