// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Where each rule of the type engine applies, and where it stops. The fixtures are assembly with
 * exact debug info, and carry their expected answers: see fixtures/dataflow/program.inc.
 */
#include <gelf.h>
#include <inttypes.h>
#include <stdio.h>

#include "cases/unit/support/objects.h"
#include "util/bytes.h"

struct expectation {
	uint64_t start, end; /* The access is the last one in this range. */
	uint64_t line;
	const char *text;
	char answer[512];
};

static void write_candidates(FILE *out, const struct dws_access *access)
{
	for (size_t i = 0; i < access->answer_count; i++) {
		const struct dws_answer *answer = access->answers[i];
		bool is_struct = strncmp(answer->type, "struct ", strlen("struct ")) == 0;

		fprintf(out, "%s%s", i ? "|" : "",
			answer->type + (is_struct ? strlen("struct ") : 0));
		for (size_t n = 0; n < answer->member_count; n++)
			fprintf(out, "%c%s", n ? ',' : '.', answer->members[n]);
	}
}

/* Writes the answer, and each further part that the expectation has. */
static int note_answer(const struct dws_access *access, void *context)
{
	struct expectation *expected = context;
	const char *address = access->explanation + strlen("address = ");
	FILE *out = fmemopen(expected->answer, sizeof(expected->answer), "w");

	if (!out)
		return -1;
	if (access->status == DWS_STATUS_UNKNOWN)
		fprintf(out, "?%s", access->reason);
	else if (!access->answer_count)
		fputs(dws_status_name(access->status), out);
	write_candidates(out, access);
	if (strstr(expected->text, " in "))
		fprintf(out, " in %s", access->variable ?: "nothing");
	if (strstr(expected->text, " from "))
		fprintf(out, " from %s", access->from ?: "nothing");
	if (strstr(expected->text, " at "))
		fprintf(out, " at %.*s", (int)strcspn(address, ";"), address);
	for (size_t i = 0; strstr(expected->text, " by ") && i < access->rule_count; i++)
		fprintf(out, "%s%s", i ? "," : " by ", access->rules[i]->name);
	return fclose(out);
}

static struct reader expectations_in(const struct copy *file)
{
	struct reader records = { 0 };
	size_t names = 0;
	Elf *elf;

	elf_version(EV_CURRENT);
	elf = elf_memory((char *)file->bytes, file->size);
	ck_assert_int_eq(elf_getshdrstrndx(elf, &names), 0);
	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		GElf_Shdr header;

		if (gelf_getshdr(section, &header) &&
		    strcmp(elf_strptr(elf, names, header.sh_name), ".expected") == 0)
			records = (struct reader){ .at = file->bytes + header.sh_offset,
						   .left = header.sh_size };
	}
	records.big_endian = file->bytes[EI_DATA] == ELFDATA2MSB;
	elf_end(elf);
	return records;
}

static const char *next_text(struct reader *records)
{
	const char *text = (const char *)records->at;

	ck_assert(read_bytes(records, strlen(text) + 1));
	return text;
}

static void check_fixture(const char *path)
{
	struct dws_object *object cleanup_object = open_fixture(path, NULL);
	struct copy file cleanup_copy = copy_of(path);
	struct reader records = expectations_in(&file);
	unsigned int wrong = 0;

	ck_assert_uint_gt(records.left, 0);
	while (records.left) {
		struct dws_types_options options = { .size = sizeof(options), .explain = true };
		struct expectation expected = { .answer = "no access" };
		struct dws_error error = {};

		expected.start = read_uint(&records, 4);
		expected.end = read_uint(&records, 4);
		expected.line = read_uint(&records, 4);
		expected.text = next_text(&records);
		options.without_rules = next_text(&records);
		ck_assert_msg(!dws_types_range(object, expected.start, expected.end, &options,
					       note_answer, &expected, &error),
			      "%s", error.message);
		if (strcmp(expected.answer, expected.text) == 0)
			continue;
		printf("# %s.S:%" PRIu64 ": expected \"%s\", got \"%s\"\n", path, expected.line,
		       expected.text, expected.answer);
		wrong++;
	}
	fflush(stdout);
	ck_assert_uint_eq(wrong, 0);
}

#define FIXTURE_TEST(name)                                 \
	START_TEST(name)                                   \
	{                                                  \
		check_fixture(FIXTURE("dataflow/" #name)); \
	}                                                  \
	END_TEST

FIXTURE_TEST(guards)
FIXTURE_TEST(loops)
FIXTURE_TEST(switches)
FIXTURE_TEST(stack)
FIXTURE_TEST(slots)
FIXTURE_TEST(uses)
FIXTURE_TEST(unions)
FIXTURE_TEST(variables)
FIXTURE_TEST(calls)
FIXTURE_TEST(containers)
FIXTURE_TEST(x86_32)
FIXTURE_TEST(riscv64)
FIXTURE_TEST(s390x)
FIXTURE_TEST(arm64)
FIXTURE_TEST(arm)
FIXTURE_TEST(tags)
FIXTURE_TEST(union_pointers)

UNIT_SUITE(tcase)
{
	tcase_add_test(tcase, arm);
	tcase_add_test(tcase, arm64);
	tcase_add_test(tcase, riscv64);
	tcase_add_test(tcase, s390x);
	if (!X86_DECODER) {
		unit_skip("built without the x86 decoder");
		return;
	}
	tcase_add_test(tcase, guards);
	tcase_add_test(tcase, loops);
	tcase_add_test(tcase, switches);
	tcase_add_test(tcase, stack);
	tcase_add_test(tcase, slots);
	tcase_add_test(tcase, uses);
	tcase_add_test(tcase, unions);
	tcase_add_test(tcase, variables);
	tcase_add_test(tcase, calls);
	tcase_add_test(tcase, containers);
	tcase_add_test(tcase, union_pointers);
	tcase_add_test(tcase, tags);
	tcase_add_test(tcase, x86_32);
}
