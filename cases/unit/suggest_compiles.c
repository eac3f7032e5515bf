// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Pastes each suggestion into its source, and checks that the compiler lays it out as predicted. */
#include <stdio.h>

#include "cases/unit/support/suggested.h"

#ifndef CLANG
#define CLANG "clang"
#endif

#define BEGIN "/* BEGIN "
#define END "/* END */"
#define FOR(target) CLANG " -fuse-ld=lld --target=" target

static const char *const compilers[] = {
	"gcc",
	"gcc -gdwarf-4 -fdebug-types-section",
	FOR("x86_64-linux-gnu"),
	FOR("i686-linux-gnu"),
	FOR("armv7a-linux-gnueabihf"),
	FOR("s390x-linux-gnu"),
};

static const char *const sources[] = { "reordered.c", "reordered.cc" };

static const char *read_source(const char *name)
{
	FILE *file = fopen(text_of(FIXTURE("reordered/%s"), name), "re");
	cleanup_free char *text = NULL;
	size_t size = 0;

	ck_assert_ptr_nonnull(file);
	ck_assert_int_gt(getdelim(&text, &size, '\0', file), 0);
	fclose(file);
	return text_of("%s", text);
}

static struct sampled build(const char *compiler, const char *name, const char *text)
{
	const char *source = write_text(name, text), *binary = text_of("%s.so", source);
	const char *command = text_of("%s -O2 -g -w -fPIC -nostdlib -shared -o '%s' '%s' >&2",
				      compiler, binary, source);

	// NOLINTNEXTLINE(cert-env33-c): the shell splits the compiler's words
	ck_assert_msg(!system(command), "this failed: %s", command);
	return open_sampled(record_functions(text_of("%s.data", name), binary, "use_"),
			    (struct dws_report_options){});
}

/* Moves *@at past the next marker, and returns its name; or NULL. */
static const char *next_name(const char **at)
{
	const char *marker = strstr(*at, BEGIN);

	if (!marker)
		return NULL;
	marker += strlen(BEGIN);
	*at = strchr(marker, '\n') + 1;
	return text_of("%.*s", (int)strcspn(marker, " "), marker);
}

static const char *paste_all(struct dws_report *report, const char *source)
{
	const char *pasted = "", *name;

	for (const char *at = source; (name = next_name(&at)); source = at = strstr(at, END)) {
		const struct dws_suggestion *suggestion = suggestion_for(report, name);

		ck_assert_msg(suggestion->declaration, "%s: %s", name, suggestion->summary);
		pasted = text_of("%s%.*s%s", pasted, (int)(at - source), source,
				 suggestion->declaration);
	}
	return text_of("%s%s", pasted, source);
}

static const struct dws_field *field_named(const struct dws_layout *layout, const char *name)
{
	for (size_t i = 0; i < layout->field_count; i++)
		if (strcmp(layout->fields[i]->path ?: "", name) == 0)
			return layout->fields[i];
	ck_abort_msg("%s has no %s", layout->type, name);
	return NULL;
}

static void assert_as_predicted(const struct dws_suggestion *predicted, struct dws_report *rebuilt,
				const char *name)
{
	const struct dws_suggestion *again = suggestion_for(rebuilt, name);
	const struct dws_layout *layout;

	ck_assert_int_eq(dws_report_layout(rebuilt, again->type_id, NULL, &layout), 0);
	ck_assert_msg(layout->size == predicted->size, "%" PRIu64 " bytes, not %" PRIu64 ":\n%s",
		      layout->size, predicted->size, predicted->declaration);
	for (size_t i = 0; i < predicted->member_count; i++) {
		const struct dws_placed_member *member = predicted->members[i];
		const struct dws_field *field = field_named(layout, member->name);

		ck_assert_msg(field->offset == member->offset &&
				      field->bit_offset == member->bit_offset,
			      "%s is at %" PRIu64 ".%u:\n%s", member->name, field->offset,
			      field->bit_offset, predicted->declaration);
	}
	ck_assert_uint_eq(again->member_count, predicted->member_count);
}

START_TEST(the_compiler_agrees)
{
	const char *compiler = compilers[_i / ARRAY_SIZE(sources)];
	const char *file = sources[_i % ARRAY_SIZE(sources)], *source = read_source(file), *name;
	struct sampled old cleanup_sampled = build(compiler, file, source);
	struct sampled new cleanup_sampled =
		build(compiler, text_of("new-%s", file), paste_all(old.report, source));
	size_t count = 0;

	for (const char *at = source; (name = next_name(&at)); count++)
		assert_as_predicted(suggestion_for(old.report, name), new.report, name);
	ck_assert_uint_ge(count, 3);
}
END_TEST

UNIT_SUITE(tcase)
{
	use_recordings(tcase);
	tcase_add_loop_test(tcase, the_compiler_agrees, 0,
			    ARRAY_SIZE(compilers) * ARRAY_SIZE(sources));
}
