// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The cursor reads what libdw reads, passes over every form, and stops at damage. */
#include "lib/dwarf/attributes.h"

#include <dwarf.h>
#include <string.h>

#include "cases/unit/support/objects.h"
#include "lib/object/object.h"

static const char *const files[] = {
	SHOP("plain"),	    SHOP("dwarf4"), SHOP("split"),
	SHOP("dwz-shared"), SHOP("lto"),    SHOP("type-units-dwarf4")
};

static bool has_same_attributes(struct entry *entry, Dwarf_Die *die)
{
	for (enum attribute attribute = AT_OTHER + 1; attribute < ATTRIBUTE_COUNT; attribute++) {
		Dwarf_Attribute ours = { 0 }, theirs = { 0 };

		entry_attr(entry, attribute, &ours);
		if (dwarf_hasattr(die, attribute_codes[attribute]))
			dwarf_attr(die, attribute_codes[attribute], &theirs);
		if (ours.valp != theirs.valp || ours.form != theirs.form)
			return false;
	}
	return entry_name(entry) == dwarf_diename(die);
}

/* Returns how many DIEs it compared. Structs are left unread, so that some lists are skipped. */
static size_t compare_children(struct cursor *cursor, struct entry *parent)
{
	Dwarf_Die above = entry_libdw(parent);
	struct entry child;
	size_t count = 0;

	die_for_each_child(die, &above) {
		if (!cursor_next_child(cursor, parent, &child) || child.die.at != die.addr ||
		    (int)child.tag != dwarf_tag(&die) || !has_same_attributes(&child, &die))
			ck_abort_msg("they differ at DIE %#llx",
				     (unsigned long long)dwarf_dieoffset(&die));
		count +=
			1 +
			(child.tag == DW_TAG_structure_type ? 0 : compare_children(cursor, &child));
	}
	if (cursor_next_child(cursor, parent, &child))
		ck_abort_msg("the cursor has a child too many");
	return count;
}

START_TEST(it_agrees_with_libdw)
{
	struct dws_object *object cleanup_object = open_fixture(files[_i], NULL);
	size_t count = 0;

	for (uint32_t number = 0; number < object->index.units.count; number++) {
		struct unit_reader *unit = unit_numbered(&object->debug, number);
		struct cursor cursor;
		struct entry top;

		ck_assert_ptr_nonnull(unit);
		ck_assert_int_eq(entry_read((struct die){ unit, unit->die.addr }, &top), true);
		cursor = cursor_below(&top);
		count += compare_children(&cursor, &top);
	}
	ck_assert_uint_gt(count, 50);
}
END_TEST

/* A string of bytes and its length. */
#define BYTES(text) text, sizeof(text) - 1

static const struct {
	uint16_t form;
	const char *value;
	size_t size;
} values[] = {
	{ DW_FORM_flag_present, BYTES("") },
	{ DW_FORM_ref1, BYTES("1") },
	{ DW_FORM_ref2, BYTES("12") },
	{ DW_FORM_strx3, BYTES("123") },
	{ DW_FORM_addrx2, BYTES("12") },
	{ DW_FORM_ref_sup4, BYTES("1234") },
	{ DW_FORM_ref_sup8, BYTES("12345678") },
	{ DW_FORM_data16, BYTES("1234567812345678") },
	{ DW_FORM_ref_addr, BYTES("12") }, /* an address, in DWARF 2 */
	{ DW_FORM_GNU_strp_alt, BYTES("12345678") },
	{ DW_FORM_GNU_str_index, BYTES("\x81\x81\x01") },
	{ DW_FORM_string, BYTES("text\0") },
	{ DW_FORM_block, BYTES("\x82\0..") },
	{ DW_FORM_block1, BYTES("\3...") },
	{ DW_FORM_block2, BYTES("\0\3...") },
	{ DW_FORM_block4, BYTES("\0\0\0\3...") },
	{ DW_FORM_indirect, BYTES("\x05..") },	   /* data2 */
	{ DW_FORM_indirect, BYTES("\x08text\0") }, /* string */
};

/*
 * How many children a made-up unit has, whose first has @value in @form, and whose second is a
 * label. Its abbreviations are numbered as no compiler does it.
 */
static size_t children_around(unsigned int form, const char *value, size_t size, size_t cut)
{
	const uint8_t specs[] = { 9,
				  DW_TAG_compile_unit,
				  DW_CHILDREN_yes,
				  0,
				  0,
				  2,
				  DW_TAG_variable,
				  DW_CHILDREN_no,
				  DW_AT_const_value,
				  (form & 0x7f) | 0x80,
				  form >> 7,
				  0,
				  0,
				  5,
				  DW_TAG_label,
				  DW_CHILDREN_no,
				  0,
				  0,
				  0 };
	uint8_t bytes[32] = { 9, 2 };
	struct debug debug = { 0 };
	struct unit_reader unit = {
		.debug = &debug,
		.version = 2,
		.address_size = 2,
		.offset_size = 8,
		.bytes = { .at = bytes, .left = size + 4 - cut, .big_endian = true },
		.specs = { .at = specs, .left = sizeof(specs) },
	};
	struct cursor cursor;
	struct entry top;
	size_t count = 0;

	memcpy(bytes + 2, value, size);
	bytes[2 + size] = 5;
	ck_assert_int_eq(abbreviations_lend(&unit), true);
	ck_assert_int_eq(entry_read((struct die){ &unit, bytes }, &top), true);
	cursor = cursor_below(&top);
	cursor_for_each_child(child, &cursor, &top)
		ck_assert_uint_eq(child.tag, count++ ? DW_TAG_label : DW_TAG_variable);
	debug_close(&debug);
	return count;
}

START_TEST(it_passes_over_each_form)
{
	for (size_t i = 0; i < ARRAY_SIZE(values); i++) {
		ck_assert_uint_eq(
			children_around(values[i].form, values[i].value, values[i].size, 0), 2);
		/* Without the last byte of the value. */
		ck_assert_uint_eq(
			children_around(values[i].form, values[i].value, values[i].size, 3), 0);
	}
}
END_TEST

START_TEST(it_stops_at_what_it_does_not_know)
{
	ck_assert_uint_eq(children_around(0x7e, BYTES("."), 0), 0);
	ck_assert_uint_eq(children_around(DW_FORM_indirect, BYTES("\x16\x0b."), 0), 0);
	/* After the value come the codes of no abbreviation. */
	ck_assert_uint_eq(children_around(DW_FORM_data1, BYTES(".\1"), 0), 1);
	ck_assert_uint_eq(children_around(DW_FORM_data1, BYTES(".\7"), 0), 1);
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_loop_test(tcase, it_agrees_with_libdw, 0, ARRAY_SIZE(files));
	tcase_add_test(tcase, it_passes_over_each_form);
	tcase_add_test(tcase, it_stops_at_what_it_does_not_know);
}
