// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Which entries of a kernel's alternatives are believed, and which routine owns their code. */
#include <inttypes.h>

#include "cases/unit/support/values.h"

START_TEST(a_replacement_belongs_to_the_function_that_it_patches)
{
	/* The offsets are from the symbol "outside", and "farther" follows at 32. */
	static const struct {
		uint64_t pc;
		const char *part;
	} rows[] = {
		{ 0, "0-8" },	 { 8, "8-16 in a function" },
		{ 16, "16-20" }, { 20, "20-24" },
		{ 24, "24-28" }, { 28, "28-32" },
		{ 32, "32-64" },
	};
	uint64_t outside = address_in_fixture("outside"), function = analysis->code->entry;
	struct replacement list[] = { { outside + 8, outside + 16, function },
				      { outside + 20, outside + 24, outside },
				      { outside + 28, outside + 40, function } };
	struct kernel_edges edges = { .replacements = { .at = list, .count = ARRAY_SIZE(list) } };

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		struct routine routine;

		ck_assert(routine_or_replacement_at(analysis->domain.home->debug, &edges,
						    outside + rows[i].pc, &routine));
		expect_text(text_of("at %" PRIu64, rows[i].pc),
			    text_of("%" PRIu64 "-%" PRIu64 "%s", routine.part.start - outside,
				    routine.part.end - outside,
				    routine.die.distance ? " in a function" : ""),
			    rows[i].part);
	}
}
END_TEST

START_TEST(a_function_takes_the_replacements_of_its_sites_that_lie_in_no_other)
{
	uint64_t outside = address_in_fixture("outside"),
		 clone = address_in_fixture("clone.part.0");
	struct range part = *analysis->code->parts.at;
	struct replacement sites[] = { { outside, outside + 4, part.start - 4 },
				       { outside + 8, outside + 16, part.start },
				       { outside + 28, outside + 40, part.start + 4 },
				       { clone, clone + 4, part.start + 4 },
				       { outside + 20, outside + 24, part.end } };
	struct kernel_edges edges = { .sites = { .at = sites, .count = ARRAY_SIZE(sites) } };
	struct code code;

	code_open(&code, analysis->image, &edges, analysis->budget);
	ck_assert(vec_push(&code.parts, part));
	code_add_replacements(&code, analysis->domain.home->debug);
	ck_assert_uint_eq(code.replacements.count, 1);
	ck_assert_uint_eq(code.replacements.at->start, outside + 8);
	ck_assert_uint_eq(code.parts.count, 2);
	code_close(&code);
}
END_TEST

#define TEXT 0x1000
#define TABLE 0x2000
#define ENTRY_SIZE 12

/* An entry of arm64's alternatives: two offsets, a feature, and the two lengths. */
static void put_alternative(uint8_t *table, size_t nth, uint32_t site, uint32_t start,
			    uint8_t length)
{
	uint32_t at = TABLE + (uint32_t)nth * ENTRY_SIZE;
	uint8_t *entry = table + nth * ENTRY_SIZE;

	for (unsigned int i = 0; i < 4; i++) {
		entry[i] = (uint8_t)((site - at) >> 8 * i);
		entry[4 + i] = (uint8_t)((start - at - 4) >> 8 * i);
	}
	entry[10] = entry[11] = length;
}

static const char *read_replacements(const struct image *image)
{
	struct kernel_edges edges = { 0 };
	const char *text = "";

	ck_assert(kernel_edges_read(&edges, image));
	vec_for_each(replacement, &edges.replacements)
		text = text_of("%s %" PRIu64 "-%" PRIu64, text, replacement->start - TEXT,
			       replacement->end - TEXT);
	kernel_edges_free(&edges);
	return text;
}

START_TEST(a_table_must_lie_in_its_section_and_lead_to_code)
{
	static const uint8_t load[] = { 0x01, 0x00, 0x40, 0xf9 }; /* ldr x1, [x0] */
	uint8_t text[32], table[4 * ENTRY_SIZE] = { 0 };
	struct section sections[] = { { TEXT, sizeof(text), ".text", text, .code = true },
				      { TABLE, sizeof(table), ".init.data", .bytes = table } };
	struct symbol symbols[] = { { TABLE, .name = "__alt_instructions" },
				    { TABLE + sizeof(table), .name = "__alt_instructions_end" } };
	struct image image = { .arch = analysis->image->arch,
			       .kernel = true,
			       .sections = { .at = sections, .count = ARRAY_SIZE(sections) },
			       .symbols = { .at = symbols, .count = ARRAY_SIZE(symbols) } };

	for (size_t at = 0; at < sizeof(text); at += sizeof(load))
		memcpy(text + at, load, sizeof(load));
	put_alternative(table, 0, TEXT, TEXT + 16, 8);
	put_alternative(table, 1, TEXT, TEXT + 20, 4);
	put_alternative(table, 2, TEXT, TEXT + 24, 4);
	put_alternative(table, 3, TEXT, 0, 0);
	expect_text("one overlaps and one is empty", read_replacements(&image), " 16-24 24-28");
	sections[1].size--;
	expect_text("the table is cut", read_replacements(&image), "");
	sections[1].size++;
	image.symbols.count--;
	expect_text("the table has no end", read_replacements(&image), "");
	image.symbols.count++;
	put_alternative(table, 3, TEXT, 0, 4);
	expect_text("one leads to no code", read_replacements(&image), "");
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_checked_fixture(tcase, open_analysis, close_analysis);
	tcase_add_test(tcase, a_replacement_belongs_to_the_function_that_it_patches);
	tcase_add_test(tcase, a_function_takes_the_replacements_of_its_sites_that_lie_in_no_other);
	tcase_add_test(tcase, a_table_must_lie_in_its_section_and_lead_to_code);
}
