// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The places that location expressions name, and the entries of location lists. */
#include <dwarf.h>
#include <inttypes.h>
#include <stdio.h>

#include "cases/unit/unit.h"
#include "lib/dwarf/location.h"
#include "util/append.h"

#define BYTES(...) { __VA_ARGS__ }, sizeof((uint8_t[]){ __VA_ARGS__ })
#define BREG(number, offset) DW_OP_breg0 + (number), (offset)
#define PIECE(size) DW_OP_piece, (size)

static const uint8_t addresses[] = { 0x00, 0x10, 0, 0, 0x00, 0x20, 0, 0 };

static struct unit_reader unit_of(Dwarf_Half version, bool split)
{
	return (struct unit_reader){ .version = version,
				     .split = split,
				     .address_size = 4,
				     .addresses = { addresses, .left = sizeof(addresses) } };
}

static void write_place(FILE *out, const struct place *place)
{
	static const char *const kinds[] = {
		[PLACE_REGISTER] = "register",
		[PLACE_VALUE] = "value",
		[PLACE_SUM] = "sum",
		[PLACE_MEMORY] = "memory",
		[PLACE_STORED_VALUE] = "stored",
		[PLACE_INDIRECT] = "indirect",
		[PLACE_GLOBAL] = "global",
		[PLACE_TLS] = "tls",
	};

	fprintf(out, "%s ", kinds[place->kind]);
	if (place->kind != PLACE_GLOBAL && place->kind != PLACE_TLS)
		fprintf(out, "r%u", place->reg);
	if (place->kind == PLACE_SUM)
		fprintf(out, "+r%u", place->index);
	fprintf(out, "%+" PRId64, place->offset);
	if (place->addend)
		fprintf(out, " then %+" PRId32, place->addend);
	if (place->piece_size || place->all_pieces)
		fprintf(out, " for %" PRIu32 "+%" PRIu32 " of %" PRIu32, place->piece_offset,
			place->piece_size, place->all_pieces);
	fputc(';', out);
}

/* The frame base is r29+16. */
static const char *places_of(const uint8_t *code, size_t size)
{
	static const struct place frame_base = { .kind = PLACE_MEMORY, .reg = 29, .offset = 16 };
	static char text[256];
	const struct unit_reader unit = unit_of(5, false);
	struct place places[MAX_PIECES];
	const size_t count =
		read_places(&unit, (struct reader){ code, .left = size }, &frame_base, places);
	FILE *out = fmemopen(text, sizeof(text), "w");

	for (size_t i = 0; i < count; i++)
		write_place(out, &places[i]);
	fclose(out);
	return count ? text : "";
}

static const struct {
	const char *places;
	uint8_t code[16];
	size_t size;
} expressions[] = {
	{ "", { DW_OP_reg1 }, 0 },
	{ "register r0+0;", BYTES(DW_OP_nop, DW_OP_reg0) },
	{ "register r31+0;", BYTES(DW_OP_reg31, DW_OP_GNU_uninit) },
	{ "", BYTES(DW_OP_regx, 0x80, 0x80, 0x04) },
	{ "memory r29+12;", BYTES(DW_OP_fbreg, 0x7c) },
	/* Constants of each size, with and without a sign. */
	{ "global +0;", BYTES(DW_OP_lit0) },
	{ "global +31;", BYTES(DW_OP_lit31) },
	{ "global +255;", BYTES(DW_OP_const1u, 0xff) },
	{ "global -1;", BYTES(DW_OP_const1s, 0xff) },
	{ "global +32769;", BYTES(DW_OP_const2u, 0x01, 0x80) },
	{ "global -32767;", BYTES(DW_OP_const2s, 0x01, 0x80) },
	{ "global +2147483649;", BYTES(DW_OP_const4u, 1, 0, 0, 0x80) },
	{ "global -2147483647;", BYTES(DW_OP_const4s, 1, 0, 0, 0x80) },
	{ "global +4294967296;", BYTES(DW_OP_const8s, 0, 0, 0, 0, 1, 0, 0, 0) },
	{ "tls +8192;", BYTES(DW_OP_constx, 1, DW_OP_form_tls_address) },
	{ "", BYTES(DW_OP_const2u, 1) },
	{ "", BYTES(DW_OP_lit1, DW_OP_stack_value) },
	{ "", BYTES(DW_OP_lit1, DW_OP_deref) },
	/* Sums of up to two registers and four terms. */
	{ "value r1-3;", BYTES(BREG(1, 2), DW_OP_lit5, DW_OP_minus, DW_OP_stack_value) },
	{ "sum r1+r2+7;", BYTES(BREG(1, 3), BREG(2, 4), DW_OP_plus, DW_OP_stack_value) },
	{ "memory r1+6;", BYTES(DW_OP_lit1, DW_OP_lit2, DW_OP_lit3, BREG(1, 0), DW_OP_plus,
				DW_OP_plus, DW_OP_plus) },
	{ "", BYTES(BREG(1, 0), DW_OP_lit1, DW_OP_lit2, DW_OP_lit3, DW_OP_lit4, DW_OP_plus,
		    DW_OP_plus, DW_OP_plus) },
	{ "", BYTES(BREG(1, 0), BREG(2, 0)) },
	{ "", BYTES(BREG(1, 0), BREG(2, 0), DW_OP_plus) },
	{ "", BYTES(BREG(1, 0), BREG(2, 0), DW_OP_minus, DW_OP_stack_value) },
	{ "", BYTES(BREG(1, 0), DW_OP_plus) },
	{ "", BYTES(DW_OP_plus, BREG(1, 0)) },
	{ "",
	  BYTES(BREG(1, 0), BREG(2, 0), DW_OP_plus, BREG(3, 0), DW_OP_plus, DW_OP_stack_value) },
	{ "",
	  BYTES(BREG(1, 0), BREG(2, 0), BREG(3, 0), DW_OP_plus, DW_OP_plus, DW_OP_stack_value) },
	{ "", BYTES(DW_OP_addr, 0, 1, 0, 0, BREG(1, 0), DW_OP_plus) },
	{ "", BYTES(BREG(1, 0), DW_OP_form_tls_address) },
	{ "", BYTES(BREG(1, 0), DW_OP_stack_value, DW_OP_plus_uconst, 1) },
	/* One load of a whole word. */
	{ "indirect r1+8 then +4;", BYTES(BREG(1, 8), DW_OP_deref, DW_OP_plus_uconst, 4) },
	{ "stored r1+8;", BYTES(BREG(1, 8), DW_OP_deref_size, 4, DW_OP_stack_value) },
	{ "", BYTES(BREG(1, 8), DW_OP_deref_size, 2, DW_OP_stack_value) },
	{ "", BYTES(BREG(1, 8), DW_OP_deref, DW_OP_deref) },
	{ "", BYTES(BREG(1, 8), DW_OP_lit1, DW_OP_deref, DW_OP_plus) },
	{ "", BYTES(BREG(1, 0), BREG(2, 0), DW_OP_plus, DW_OP_deref, DW_OP_stack_value) },
	{ "", BYTES(DW_OP_lit1, DW_OP_deref, BREG(2, 0), DW_OP_plus) },
	/* A piece with no place is left out. An operation of unknown length ends the reading. */
	{ "register r1+0 for 0+4 of 14;register r2+0 for 6+8 of 14;",
	  BYTES(DW_OP_reg1, PIECE(4), PIECE(2), DW_OP_reg2, PIECE(8)) },
	{ "register r2+0 for 4+4 of 8;", BYTES(DW_OP_entry_value, 1, DW_OP_reg1, DW_OP_stack_value,
					       PIECE(4), DW_OP_reg2, PIECE(4)) },
	{ "", BYTES(DW_OP_entry_value, 1, DW_OP_reg1, BREG(2, 0)) },
	{ "", BYTES(BREG(2, 0), DW_OP_neg) },
	{ "", BYTES(PIECE(4), DW_OP_reg1) },
};

START_TEST(an_expression_names_its_places)
{
	ck_assert_str_eq(places_of(expressions[_i].code, expressions[_i].size),
			 expressions[_i].places);
}
END_TEST

START_TEST(the_first_constant_is_whole_and_no_address)
{
	static const struct {
		int64_t number; /* -1 for none */
		uint8_t code[8];
		size_t size;
	} rows[] = {
		{ 24, BYTES(DW_OP_dup, DW_OP_deref, DW_OP_lit24, DW_OP_minus) },
		{ -1, BYTES(DW_OP_addr, 1, 0, 0, 0) },
		{ -1, BYTES(DW_OP_const2u, 1) },
		{ -1, BYTES(DW_OP_nop) },
	};
	const struct unit_reader unit = unit_of(5, false);

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		const struct reader code = { rows[i].code, .left = rows[i].size };
		uint64_t number = 0;

		ck_assert_int_eq(first_constant(&unit, code, &number) ? (int64_t)number : -1,
				 rows[i].number);
	}
}
END_TEST

/* Each entry is "START-END:LENGTH", with the length of its expression. The base starts at 0x100. */
static const char *entries_of(struct unit_reader unit, const uint8_t *bytes, size_t size)
{
	static char text[128];
	struct location_list list = { &unit, { bytes, .left = size }, 0x100 };
	FILE *out = fmemopen(text, sizeof(text), "w");
	struct reader expression;
	struct range range;

	while (ftell(out) < 64 && location_list_next(&list, &range, &expression))
		fprintf(out, "%" PRIx64 "-%" PRIx64 ":%zu ", range.start, range.end,
			expression.left);
	fprintf(out, "%zu left", list.entries.left);
	fclose(out);
	return text;
}

static const struct {
	Dwarf_Half version;
	bool split;
	const char *entries;
	uint8_t bytes[32];
	size_t size;
} lists[] = {
	{ 4, false, "2001-2002:1 0 left",
	  BYTES(0xff, 0xff, 0xff, 0xff, 0, 0x20, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 1, 0, DW_OP_reg0) },
	{ 4, true, "2000-2010:1 0 left",
	  BYTES(DW_LLE_startx_length, 1, 0x10, 0, 0, 0, 1, 0, DW_OP_reg0) },
	{ 5, false, "0-0:1 1000-2000:0 1 left",
	  BYTES(DW_LLE_default_location, 1, DW_OP_reg0, DW_LLE_startx_endx, 0, 1, 0, 0, 0) },
	{ 5, false, "0 left", BYTES(DW_LLE_offset_pair, 1, 2) },
};

START_TEST(a_list_gives_its_entries)
{
	ck_assert_str_eq(entries_of(unit_of(lists[_i].version, lists[_i].split), lists[_i].bytes,
				    lists[_i].size),
			 lists[_i].entries);
}
END_TEST

/* The offsets lie on both sides of each change in the length of a LEB128 number. */
START_TEST(an_offset_pair_reads_alike_at_every_length)
{
	static const uint64_t offsets[] = { 1, 0x7f, 0x80, 0x3fff, 0x4000, 0x1fffff, 0x200000 };
	static const size_t lengths[] = { 0, 1, 0x7e, 0x7f, 0x80 };
	static const uint8_t kind = DW_LLE_offset_pair, zeros[400];
	const uint64_t start = offsets[_i / 7], end = offsets[_i % 7];

	for (size_t i = 0; i < ARRAY_SIZE(lengths); i++) {
		byte_vec list = {};
		char expected[64];

		ck_assert(append_bytes(&list, &kind, 1));
		ck_assert(append_uleb128(&list, start));
		ck_assert(append_uleb128(&list, end));
		ck_assert(append_uleb128(&list, lengths[i]));
		ck_assert(append_bytes(&list, zeros, lengths[i] + 200));
		snprintf(expected, sizeof(expected), "%" PRIx64 "-%" PRIx64 ":%zu 199 left",
			 0x100 + start, 0x100 + end, lengths[i]);
		ck_assert_str_eq(entries_of(unit_of(5, false), list.at, list.count), expected);
		/* The list ends one byte before the entry does. */
		ck_assert_str_eq(entries_of(unit_of(5, false), list.at, list.count - 201),
				 "0 left");
		vec_free(&list);
	}
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_loop_test(tcase, an_expression_names_its_places, 0, ARRAY_SIZE(expressions));
	tcase_add_test(tcase, the_first_constant_is_whole_and_no_address);
	tcase_add_loop_test(tcase, a_list_gives_its_entries, 0, ARRAY_SIZE(lists));
	tcase_add_loop_test(tcase, an_offset_pair_reads_alike_at_every_length, 0, 7 * 7);
}
