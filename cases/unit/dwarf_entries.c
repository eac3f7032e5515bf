// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Made-up units whose abbreviations and references are unusual or damaged. */
#include <dwarf.h>

#include "cases/unit/support/failing_alloc.h"
#include "cases/unit/unit.h"
#include "lib/dwarf/location.h"
#include "lib/dwarf/routine.h"

#define cleanup_debug cleanup(debug_close)

static struct unit_reader unit_of(struct debug *debug, const uint8_t *specs, size_t specs_size,
				  const uint8_t *bytes, size_t size)
{
	debug->abbreviations.arena = &debug->arena;
	return (struct unit_reader){ .debug = debug,
				     .version = 4,
				     .address_size = 8,
				     .offset_size = 4,
				     .section_size = size,
				     .specs = { .at = specs, .left = specs_size },
				     .bytes = { .at = bytes, .left = size } };
}

static struct entry first_entry(struct unit_reader *unit)
{
	struct entry entry;

	ck_assert_int_eq(abbreviations_keep(unit), true);
	ck_assert_int_eq(entry_read((struct die){ unit, unit->bytes.at }, &entry), true);
	return entry;
}

START_TEST(units_that_share_abbreviations_keep_their_own_sizes)
{
	static const uint8_t specs[] = {
		1, DW_TAG_label, 0, DW_AT_low_pc, DW_FORM_addr, DW_AT_type, DW_FORM_ref_addr, 0, 0,
		0
	};
	static const struct {
		uint8_t version, address_size, offset_size, length;
	} rows[] = { { 4, 8, 4, 13 }, { 2, 8, 4, 17 }, { 4, 4, 4, 9 }, { 4, 8, 8, 17 } };
	static const uint8_t bytes[17] = { 1 };
	struct debug debug cleanup_debug = {};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		struct unit_reader unit =
			unit_of(&debug, specs, sizeof(specs), bytes, sizeof(bytes));

		unit.version = rows[i].version;
		unit.address_size = rows[i].address_size;
		unit.offset_size = rows[i].offset_size;
		ck_assert_int_eq(first_entry(&unit).end - bytes, rows[i].length);
	}
}
END_TEST

/* An attribute with the number 0 does not end the list, as its form is not 0. */
START_TEST(the_first_of_two_like_attributes_counts)
{
	static const uint8_t specs[] = { 1,
					 DW_TAG_label,
					 0,
					 0,
					 DW_FORM_data1,
					 DW_AT_count,
					 DW_FORM_data1,
					 DW_AT_count,
					 DW_FORM_data1,
					 0,
					 0,
					 0 };
	static const uint8_t bytes[] = { 1, 7, 8, 9 };
	struct debug debug cleanup_debug = {};
	struct unit_reader unit = unit_of(&debug, specs, sizeof(specs), bytes, sizeof(bytes));
	struct entry entry;

	fail_allocation(1);
	ck_assert_int_eq((_i ? abbreviations_lend : abbreviations_keep)(&unit), false);
	ck_assert_int_eq(allocation_failed(), true);
	entry = first_entry(&unit);
	ck_assert_uint_eq(entry_number(&entry, AT_count, 0), 8);
	ck_assert_int_eq(unit_holds(&unit, bytes + 3), true);
	ck_assert_int_eq(unit_holds(&unit, bytes + 4), false);
}
END_TEST

/* A label follows the block's children at offset 8. */
static const struct {
	uint8_t form, sibling, child;
	bool finds_label;
} siblings[] = {
	{ DW_FORM_ref4, 8, 3, true },
	/* A good reference leads past a damaged child. */
	{ DW_FORM_ref4, 8, 99, true },
	{ DW_FORM_data4, 8, 99, false },
	/* One that leads back or out of the unit is ignored. */
	{ DW_FORM_ref4, 1, 3, true },
	{ DW_FORM_ref4, 6, 4, true },
	{ DW_FORM_ref4, 10, 4, true },
};

START_TEST(a_sibling_is_a_short_cut_if_it_lies_ahead)
{
	const uint8_t specs[] = { 1,
				  DW_TAG_compile_unit,
				  1,
				  0,
				  0,
				  2,
				  DW_TAG_lexical_block,
				  1,
				  DW_AT_sibling,
				  siblings[_i].form,
				  0,
				  0,
				  3,
				  DW_TAG_label,
				  0,
				  0,
				  0,
				  4,
				  DW_TAG_variable,
				  0,
				  0,
				  0,
				  0 };
	const uint8_t bytes[] = {
		1, 2, siblings[_i].sibling, 0, 0, 0, siblings[_i].child, 0, 3, 0
	};
	struct debug debug cleanup_debug = {};
	struct unit_reader unit = unit_of(&debug, specs, sizeof(specs), bytes, sizeof(bytes));
	const struct entry top = first_entry(&unit);
	struct cursor cursor = cursor_below(&top);
	struct entry child;

	ck_assert_int_eq(cursor_next_child(&cursor, &top, &child), true);
	ck_assert_int_eq(cursor_next_child(&cursor, &top, &child), siblings[_i].finds_label);
	if (siblings[_i].finds_label)
		ck_assert_ptr_eq(child.die.at, bytes + 8);
}
END_TEST

START_TEST(a_list_needs_its_section)
{
	static const uint8_t specs[] = {
		1, DW_TAG_variable, 0, DW_AT_location, DW_FORM_sec_offset, 0, 0, 0
	};
	static const uint8_t bytes[] = { 1, 0, 0, 0, 0 };
	struct debug debug cleanup_debug = {};
	struct unit_reader unit = unit_of(&debug, specs, sizeof(specs), bytes, sizeof(bytes));
	const struct entry entry = first_entry(&unit);
	struct location_list list;

	ck_assert_int_eq(location_list_open(&list, &entry), false);
	unit.lists = unit.bytes;
	ck_assert_int_eq(location_list_open(&list, &entry), true);
}
END_TEST

START_TEST(a_thumb_range_loses_its_mode_at_both_ends)
{
	const struct image image = { .arch = arch_by_name("arm") };
	const struct range range = without_mode(&image, (struct range){ 0x1001, 0x1009 });

	ck_assert_uint_eq(range.start, 0x1000);
	ck_assert_uint_eq(range.end, 0x1008);
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_test(tcase, units_that_share_abbreviations_keep_their_own_sizes);
	tcase_add_loop_test(tcase, the_first_of_two_like_attributes_counts, 0, 2);
	tcase_add_loop_test(tcase, a_sibling_is_a_short_cut_if_it_lies_ahead, 0,
			    ARRAY_SIZE(siblings));
	tcase_add_test(tcase, a_list_needs_its_section);
	tcase_add_test(tcase, a_thumb_range_loses_its_mode_at_both_ends);
}
