// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Compares the whole answers for short runs of instructions with those that their fixture expects.
 * fixtures/snippets/snippet.h describes the notation.
 */
#include <fnmatch.h>
#include <gelf.h>
#include <stdio.h>
#include <string.h>

#include "cases/unit/support/objects.h"

struct listing {
	bool first, last, types, explanation;
	FILE *out;
	size_t count;
};

static void put_answer(const struct listing *listing, const struct dws_answer *answer)
{
	if (listing->types || !answer->member_count)
		fprintf(listing->out, "%s%s", answer->type, answer->member_count ? "." : "");
	for (size_t i = 0; i < answer->member_count; i++)
		fprintf(listing->out, "%s%s", i ? "," : "", answer->members[i]);
}

static void put_row(const struct listing *listing, const struct dws_access *access)
{
	FILE *out = listing->out;

	fputs(access->stack_based ? "stack " : "", out);
	if (!access->answer_count)
		fputs(access->reason ?: dws_status_name(access->status), out);
	for (size_t i = 0; i < access->answer_count; i++) {
		fputs(i ? " | " : "", out);
		put_answer(listing, access->answers[i]);
	}
	if (listing->types && access->from)
		fprintf(out, " from %s", access->from);
	for (size_t i = 0; listing->types && i < access->rule_count; i++)
		fprintf(out, " %s%s%s", i ? "" : "(", access->rules[i]->name,
			i + 1 < access->rule_count ? "" : ")");
}

static int put_access(const struct dws_access *access, void *context)
{
	struct listing *listing = context;

	if ((access->stack_based && !listing->types && !listing->explanation) ||
	    (listing->first && listing->count))
		return 0;
	if (listing->last)
		ck_assert_int_eq(fseek(listing->out, 0, SEEK_SET), 0);
	else if (listing->count++)
		fputs("; ", listing->out);
	if (listing->explanation)
		fputs(access->explanation, listing->out);
	else
		put_row(listing, access);
	return 0;
}

/* @record is a function's name, a space, the signs and the answers. Prints any difference. */
static bool is_as_expected(struct dws_object *object, const char *record)
{
	char *name cleanup_free = strndup(record, strcspn(record, " "));
	const char *signs = record + strlen(name) + 1, *expected = signs + strspn(signs, "<>TE");
	size_t sign_count = (size_t)(expected - signs);
	struct dws_symbol function = function_named(object, name);
	char text[1024] = "";
	struct listing listing = { .first = memchr(signs, '<', sign_count),
				   .last = memchr(signs, '>', sign_count),
				   .types = memchr(signs, 'T', sign_count),
				   .explanation = memchr(signs, 'E', sign_count),
				   .out = fmemopen(text, sizeof(text), "w") };
	struct dws_types_options options = { .size = sizeof(options),
					     .explain = listing.explanation };

	ck_assert_int_eq(dws_types_range(object, function.address,
					 function.address + function.length, &options, put_access,
					 &listing, NULL),
			 0);
	fputc('\0', listing.out);
	fclose(listing.out);
	if ((listing.explanation ? fnmatch(expected, text, 0) : strcmp(expected, text)) == 0)
		return true;
	printf("# %s: expected \"%s\", got \"%s\"\n", name, expected, text);
	return false;
}

static Elf_Data *answers_in(Elf *elf)
{
	GElf_Shdr header;
	size_t names;

	ck_assert_int_eq(elf_getshdrstrndx(elf, &names), 0);
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));)
		if (gelf_getshdr(section, &header) &&
		    strcmp(elf_strptr(elf, names, header.sh_name), ".answers") == 0)
			return elf_getdata(section, NULL);
	return NULL;
}

static void check_fixture(const char *path)
{
	struct dws_object *object cleanup_object = open_fixture(path, NULL);
	size_t size, checked = 0, wrong = 0;
	char *bytes cleanup_free = file_contents(path, &size);
	Elf *elf = elf_memory(bytes, size);
	const Elf_Data *answers = answers_in(elf);
	const char *records;

	ck_assert_ptr_nonnull(answers);
	records = answers->d_buf;
	for (size_t at = 0; at < answers->d_size; at += strlen(records + at) + 1) {
		/* Zeros may pad a record. */
		checked += records[at] != '\0';
		wrong += records[at] && !is_as_expected(object, records + at);
	}
	elf_end(elf);
	ck_assert_uint_gt(checked, 0);
	ck_assert_msg(!wrong, "%s: %zu of %zu snippets differ", path, wrong, checked);
}

START_TEST(bit_fields_by_the_code_around)
{
	check_fixture(FIXTURE("snippets/bits-arm64"));
}
END_TEST

START_TEST(unions_by_shape_and_value)
{
	check_fixture(FIXTURE("snippets/values-arm64"));
}
END_TEST

START_TEST(idioms_of_other_machines)
{
	check_fixture(FIXTURE("snippets/bits-s390x"));
	check_fixture(FIXTURE("snippets/bits-ppc64le"));
	check_fixture(FIXTURE("snippets/values-arm"));
#if X86_DECODER
	check_fixture(FIXTURE("snippets/bits-x86_64"));
	check_fixture(FIXTURE("snippets/values-x86_64"));
#endif
}
END_TEST

START_TEST(unions_by_tag_and_company)
{
	check_fixture(FIXTURE("snippets/tags-arm64"));
}
END_TEST

START_TEST(rust_enums_by_tag)
{
	check_fixture(FIXTURE("snippets/variants-arm64"));
}
END_TEST

START_TEST(unions_by_name)
{
	check_fixture(FIXTURE("snippets/names-arm64"));
}
END_TEST

START_TEST(rules_sources_and_explanations)
{
	check_fixture(FIXTURE("snippets/rows-arm64"));
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_test(tcase, bit_fields_by_the_code_around);
	tcase_add_test(tcase, unions_by_shape_and_value);
	tcase_add_test(tcase, idioms_of_other_machines);
	tcase_add_test(tcase, unions_by_tag_and_company);
	tcase_add_test(tcase, rust_enums_by_tag);
	tcase_add_test(tcase, unions_by_name);
	tcase_add_test(tcase, rules_sources_and_explanations);
}
