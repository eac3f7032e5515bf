// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Sums, products and bit operations on the dataflow's values, in the notation of values.h. */
#include "cases/unit/support/values.h"

static struct value plus(const struct domain *domain, struct value a, struct value b)
{
	return value_plus(domain, a, b.offset);
}

START_TEST(a_constant_moves_a_value)
{
	static const struct value_row rows[] = {
		{ "item+8 origin:1 as:pair", "4", "item+12 origin:1 delta:4 as:pair+4" },
		{ "item from-union", "0", "item from-union" },
		{ "item from-union", "4", "item+4" },
		{ "none", "4", "none" },
		{ "0*4 raised", "4", "4*4" },
		{ "0*1 small", "4095", "4095*1 small" },
		{ "0*1 small", "4096", "4096*1" },
		/* Each field has its limit. */
		{ "frame", "0x1000000000000", "frame+0x1000000000000" },
		{ "frame+1", "0x1000000000000", "?arithmetic" },
		{ "0 origin:1 delta:0x7fffffff", "1", "1" },
		{ "0x7fffffff 32-bit", "1", "-0x80000000" },
		/* Of a far element, only the offset within it is kept. */
		{ "item*40", "40000016", "item+16*40" },
		{ "item*40", "-39999984", "item+16*40" },
		{ "byte*1", "40000000", "byte*1" },
		{ "item*4", "40000016", "item+40000016*4" },
		{ "void*1", "40000000", "void+40000000*1" },
		{ "text*4", "40000000", "text+40000000*4" },
		/* If the product may have wrapped around, the size must be a power of two. */
		{ "item*40", "0x1000000000000", "item+16*40" },
		{ "item*40", "0x1000000000004", "item+0x1000000000004*40" },
		{ "pair*8", "0x1000000000004", "pair+4*8" },
		{ "item*40 32-bit", "40000016", "item+40000016*40" },
		{ "pair*8 32-bit", "40000004", "pair+4*8" },
	};

	check_values(plus, rows);
}
END_TEST

START_TEST(a_pointer_stays_unaligned_when_it_moves)
{
	static const struct value_row rows[] = {
		{ "byte unaligned", "4", "byte+4 unaligned" },
		{ "byte unaligned", "4*8", "byte+4*8 unaligned" },
		{ "{byte,item} unaligned", "-4", "{byte,item}-4 unaligned" },
	};

	check_values(value_add, rows);
}
END_TEST

static struct value scale(const struct domain *domain, struct value a, struct value b)
{
	(void)domain;
	return value_scale(a, b.offset);
}

static struct value multiply(const struct domain *domain, struct value a, struct value b)
{
	(void)domain;
	return value_multiply(a, b);
}

START_TEST(a_product_is_a_number_with_a_stride)
{
	static const struct value_row scaled[] = {
		{ "item origin:1", "1", "item origin:1" },
		{ "address+8", "2", "16" },
		{ "0*1 small", "-1", "0*1 small factor:-1" },
		{ "0*1 small", "2", "0*2 factor:2" },
		{ "0*1", "-1", "0*1 factor:-1" },
		/* An entry of a table stays one only if it is scaled up before it gets its base. */
		{ "entry*1", "4", "entry*4" },
		{ "entry*1", "-4", "0*4 index factor:-4" },
		{ "entry*1", "0", "0 index" },
		{ "entry+8*1", "2", "0*2 index factor:2" },
		/* The product remembers what it is a multiple of, while the factor fits. */
		{ "?integer origin:1", "4", "0*4 index term:1 factor:4" },
		{ "?integer origin:1", "0", "0 index" },
		{ "?integer origin:1", "0x100000000", "0*1 index" },
		{ "0*2 factor:2", "2", "0*4 factor:4" },
		{ "0*2 factor:2 origin:1", "2", "0*4 term:1 factor:2" },
		/* A constant that was subtracted from a free index is dropped. */
		{ "?integer+3", "4", "12*4 index factor:4" },
		{ "?integer-3", "4", "0*4 index factor:4" },
		{ "-3*1", "4", "-12*4 factor:4" },
		{ "?integer from-zero", "4", "0*4 free factor:4" },
		{ "?arithmetic", "4", "0*4 free factor:4" },
	};
	static const struct value_row multiplied[] = {
		{ "4", "?integer", "0*4 index factor:4" },
		{ "?integer", "4", "0*4 index factor:4" },
		{ "?integer", "?integer", "0*1 index" },
	};

	check_values(scale, scaled);
	check_values(multiply, multiplied);
}
END_TEST

static struct value extend(const struct domain *domain, struct value a, struct value bits)
{
	(void)domain;
	return value_extend(a, (unsigned int)bits.offset, bits.flags & VALUE_SIGNED);
}

START_TEST(an_extension_keeps_the_low_bits)
{
	static const struct value_row rows[] = {
		{ "255", "8 signed", "-1" },
		{ "-1", "8", "255" },
		{ "address+0x1000", "32", "address+0x1000" },
		{ "address+0x100001000", "32", "0x1000" },
		/* The table's entries have 16 bits. */
		{ "entry*1", "16 signed", "entry*1 signed" },
		{ "entry*1", "16", "entry*1" },
		{ "entry*1", "32 signed", "entry*1" },
		/* An odd width is that of a mask, whose result starts at 0. */
		{ "?integer", "32", "0*1 index factor:1" },
		{ "?integer", "9", "0*1 free factor:1" },
		{ "?integer+4", "9", "4*1 index factor:1" },
	};

	check_values(extend, rows);
}
END_TEST

START_TEST(numbers_add_up)
{
	static const struct value_row rows[] = {
		{ "0*4 term:1 factor:4", "8*6 free term:2 factor:6", "8*2 free" },
		/* These are multiples of one number. */
		{ "0*2 term:1 factor:2", "0*4 free term:1 factor:4", "0*6 free term:1 factor:6" },
		{ "0*1 term:1 factor:2", "0*1 term:1 factor:1", "0*3 term:1 factor:3" },
		{ "?integer origin:1", "?integer origin:1", "0*2 index term:1 factor:2" },
		/* These are remainders. */
		{ "5*1 index", "0*8 free factor:-8", "0*1 free" },
		{ "0*8 free factor:-8", "5*1 index", "0*1 free" },
		{ "0*1", "8*8 free factor:-8", "0*1 free" },
		{ "4*4", "0*8 free factor:-8", "0*1 free" },
		/* These are not. */
		{ "5*1", "0*8 factor:-8", "5*1" },
		{ "5*1", "0*8 free factor:8", "5*1 free" },
		{ "5*1 factor:-1", "0*8 free factor:-8", "5*1 free" },
		{ "0*4", "0*8 free factor:-8", "0*4 free" },
		{ "4*8", "0*8 free factor:-8", "4*8 free" },
		/* An unknown value may be a pointer, so it stays unknown. */
		{ "?call-result", "0*4", "?call-result" },
		{ "?call-result", "0*4 factor:-4", "?call-result from-zero" },
		{ "?call-result", "?integer", "?call-result" },
		{ "?integer", "?call-result", "?call-result" },
		{ "?spill", "?call-result", "?spill" },
		{ "none", "item", "none" },
		{ "item", "none", "none" },
	};

	check_values(value_add, rows);
}
END_TEST

START_TEST(a_sum_has_one_base)
{
	static const struct value_row rows[] = {
		{ "item by:load", "4 by:loop-end", "item+4 by:load by:loop-end" },
		{ "item origin:1", "?integer", "item*1 index" },
		{ "item", "0*4 free factor:-4", "item*4 free down" },
		{ "item", "?difference", "?difference" },
		{ "item", "item", "?arithmetic" },
		{ "thread", "item", "?arithmetic" },
		{ "?call-result", "address+64", "address+64*1 index" },
		{ "address+64", "thread", "thread+64" },
		{ "address+64", "address+8", "address+72" },
		{ "entry*1", "address+0x2000", "entry+0x2000*1" },
		/* An entry has a base once it is more than a page from 0. */
		{ "entry+4096*4", "0*4", "0*4 index" },
		{ "entry-4096*4", "0*4", "0*4 index" },
		{ "entry+4097*4", "0*4", "address+4097*4 index" },
		{ "entry-4097*4", "0*4", "address-4097*4 index" },
		/* An offset may look like an address, up to a page past the struct. */
		{ "frame", "address+0x200000", "frame+0x200000" },
		{ "item", "address+4136", "item+4136" },
		{ "item", "address+4137", "?arithmetic" },
		{ "int", "address+8", "?arithmetic" },
		/* A CPU's offset takes anything that can be a per-CPU variable. */
		{ "percpu", "64", "percpu+64" },
		{ "address+64", "percpu", "percpu+64" },
		{ "percpu", "item", "item on-cpu" },
		{ "{item,pair}", "percpu", "{item,pair} on-cpu" },
		{ "percpu", "?call-result", "?call-result" },
		{ "percpu", "frame", "?arithmetic" },
		/* a[i + 1].counts[j] becomes a[i].counts[j], if the stride shows an array. */
		{ "item+60*40", "0*4", "item+20*4" },
		{ "item+60*40", "0*80", "item+60*40" },
		{ "item+60*40 as:pair", "0*4", "item+60*4 as:pair*4" },
		{ "item+100*80", "0*4", "item+100*4" },
		{ "item-60*40", "0*4", "item-60*4" },
		{ "pair+12*8", "0*4", "pair+12*4" },
		{ "frame+60*40", "0*4", "frame+60*4" },
		/* A union's word is its number, if any count of bytes is added to a struct. */
		{ "item doubts", "?integer", "?integer" },
		{ "item doubts", "0*1", "?integer" },
		{ "{item,pair} doubts", "0*1", "?integer" },
		{ "item doubts", "0*4", "item*4 may-be-number" },
		{ "item doubts", "8", "item+8 may-be-number" },
		{ "byte doubts", "0*1", "byte*1 may-be-number" },
		{ "{byte,item} doubts", "0*1", "{byte,item}*1 may-be-number" },
		{ "{item,byte} doubts", "0*1", "{item,byte}*1 may-be-number" },
		{ "item from-union", "0*1", "item*1" },
		{ "?spill doubts", "0*1", "?spill" },
	};

	check_values(value_add, rows);
}
END_TEST

START_TEST(a_difference_is_a_number_only_within_one_object)
{
	static const struct value_row rows[] = {
		{ "item+8 origin:1 delta:8", "item+3 origin:1 delta:3", "5" },
		{ "int+8", "int", "0*4 index" },
		{ "frame-8", "frame-24", "16" },
		{ "address+24", "address+8", "16" },
		{ "item", "item", "?difference" },
		{ "int", "long", "?difference" },
		{ "void", "void", "?difference" },
		{ "frame-8*4", "frame-24", "?difference" },
		{ "frame-8", "frame-24*4", "?difference" },
		{ "frame", "thread", "?difference" },
		{ "{item,pair}", "{item,pair}", "?difference" },
		{ "item", "address+8", "?difference" },
		{ "?spill", "item", "?difference" },
		{ "?spill", "?call-result", "?arithmetic" },
		/* What is subtracted here is a number. */
		{ "item", "8", "item-8" },
		{ "item", "?call-result", "item*1 index down" },
		{ "frame", "address+0x2000", "frame-0x2000" },
		{ "?spill", "?integer", "?spill from-zero" },
		{ "?spill", "4", "?spill-4" },
		{ "item", "none", "none" },
	};

	check_values(value_subtract, rows);
}
END_TEST

static struct value bit_and(const struct domain *domain, struct value a, struct value b)
{
	return value_bitwise(domain, &(struct op){ .kind = OP_AND, .size = 8 }, a, b);
}

static struct value bit_or(const struct domain *domain, struct value a, struct value b)
{
	return value_bitwise(domain, &(struct op){ .kind = OP_OR, .size = 8 }, a, b);
}

static struct value bit_xor(const struct domain *domain, struct value a, struct value b)
{
	return value_bitwise(domain, &(struct op){ .kind = OP_XOR, .size = 8 }, a, b);
}

START_TEST(an_and_untags_masks_or_selects)
{
	static const struct value_row rows[] = {
		{ "12", "10", "8" },
		{ "none", "1", "none" },
		/* A tag has up to three bits, and is on a pointer to the start of a struct. */
		{ "item origin:1", "-8", "item by:untag" },
		{ "item guessed", "-2", "item guessed by:untag" },
		{ "item", "-9", "?arithmetic" },
		{ "item+8", "-8", "?arithmetic" },
		{ "int", "-4", "?arithmetic" },
		{ "item may-be-number", "-8", "?arithmetic" },
		{ "item without:untag", "-8", "?arithmetic" },
		{ "?spill", "-8", "?spill" },
		/* A mask leaves a multiple of its lowest bit. */
		{ "item", "0", "0" },
		{ "item", "7", "0*1 free" },
		{ "?spill", "24", "0*8 free" },
		{ "0*16", "-8", "0*16 factor:1" },
		{ "0*4", "-8", "0*8 free" },
		{ "4*16", "-8", "0*8 free" },
		{ "0*16", "8", "0*8 free" },
		/* A mask of all bits or none gives the pointer or null. */
		{ "item origin:1", "0*1 small", "item" },
		{ "0*1 small", "item", "item" },
		{ "0*4", "0*1 small", "0*1 free" },
		{ "item", "0*1", "?arithmetic" },
		{ "item", "item", "?arithmetic" },
		/* The result is a number only if both operands are. */
		{ "?integer", "?integer", "0*1 free" },
		{ "0*1 small", "0*1 small", "0*1 free" },
		{ "?integer", "?spill", "?arithmetic" },
		{ "?spill", "0*1", "?arithmetic" },
	};

	check_values(bit_and, rows);
}
END_TEST

START_TEST(an_or_may_add_or_select_and_an_xor_does_neither)
{
	static const struct value_row ors[] = {
		{ "12", "10", "14" },
		{ "item origin:1", "item", "item" },
		{ "item", "item+8", "?arithmetic" },
		{ "frame", "frame", "?arithmetic" },
		/* A small constant is added if its bits are known to be clear. */
		{ "frame-64", "4", "frame-60" },
		{ "frame-64", "0", "frame-64" },
		{ "frame-128", "63", "frame-65" },
		{ "frame-128", "64", "?arithmetic" },
		{ "frame", "-8", "?arithmetic" },
		{ "frame-60", "4", "?arithmetic" },
		{ "frame-64", "4*8", "?arithmetic" },
		{ "item*8", "4", "?arithmetic" },
		{ "0*8", "7", "7*8" },
		{ "0*8", "8", "0*1 free" },
		{ "0*12", "4", "0*1 free" },
		/* A jump table of Thumb code sets the mode bit. */
		{ "entry*2 32-bit", "1", "entry*2" },
		{ "entry*2 32-bit", "2", "?arithmetic" },
		{ "item 32-bit", "1", "?arithmetic" },
		/* x | x << 8 is a multiplication. */
		{ "?integer origin:1", "0*256 term:1 factor:256", "0*257 index term:1 factor:257" },
		{ "?integer origin:2", "0*256 term:1 factor:256", "0*1 free" },
		{ "0*4", "0*8", "0*1 free" },
	};
	static const struct value_row xors[] = {
		{ "12", "10", "6" },
		{ "item", "item", "?arithmetic" },
		{ "item", "-8", "?arithmetic" },
		{ "frame-64", "4", "?arithmetic" },
		{ "entry*2 32-bit", "1", "?arithmetic" },
		{ "?integer origin:1", "0*256 term:1 factor:256", "0*1 free" },
	};

	check_values(bit_or, ors);
	check_values(bit_xor, xors);
}
END_TEST

START_TEST(fields_are_extracted_and_inserted)
{
	static const struct {
		uint8_t kind, shift, bits;
		bool is_signed;
		const char *source, *operand,
			*result; /* An insertion without a source shifts left. */
	} rows[] = {
		{ OP_EXTRACT, 4, 8, false, "0xabcd", "0", "0xbc" },
		{ OP_EXTRACT, 4, 8, true, "0xabcd", "0", "-0x44" },
		{ OP_ROTATE, 4, 0, false, "0x80000001", "0", "0x18" },
		{ OP_INSERT, 4, 8, false, "0xffff", "0x12", "0xf12f" },
		{ OP_EXTRACT, 0, 32, false, "0*4", "0", "0*4 factor:1" },
		{ OP_EXTRACT, 0, 64, false, "0*4", "0", "0*4 factor:1" },
		{ OP_EXTRACT, 0, 0, false, "0*4", "0", "0*1 free" },
		{ OP_EXTRACT, 8, 8, false, "0*4 raised", "0", "0*1 free" },
		/* An index is shifted to the top of the register. */
		{ OP_INSERT, 32, 32, false, NULL, "?integer", "0*1 index raised factor:1" },
		{ OP_INSERT, 34, 30, false, NULL, "?integer", "0*4 free raised factor:4" },
		{ OP_INSERT, 32, 32, false, NULL, "0x100000003*2", "3*2 raised factor:1" },
		{ OP_INSERT, 32, 32, false, "?integer", "?integer", "0*1 free" },
		{ OP_INSERT, 8, 56, false, NULL, "?integer", "0*1 free" },
		{ OP_INSERT, 32, 8, false, NULL, "?integer", "0*1 free" },
		{ OP_INSERT, 32, 32, false, NULL, "item", "?arithmetic" },
		/* It keeps its stride on the way back, unless bits are lost. */
		{ OP_EXTRACT, 30, 34, false, "0*1 index raised factor:1", "0",
		  "0*4 index factor:4" },
		{ OP_EXTRACT, 34, 30, false, "8*4 raised factor:4", "0", "2*1 factor:1" },
		{ OP_EXTRACT, 34, 30, false, "2*4 raised factor:4", "0", "0*1 free" },
		{ OP_EXTRACT, 34, 30, false, "0*2 raised factor:4", "0", "0*1 free" },
		{ OP_EXTRACT, 34, 30, false, "0*4 raised factor:2", "0", "0*1 free" },
		{ OP_EXTRACT, 32, 32, false, "0*4", "0", "0*1 free" },
		{ OP_EXTRACT, 30, 34, false, "byte unaligned", "0", "0*1 free" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		struct op op = { .kind = rows[i].kind,
				 .size = rows[i].kind == OP_ROTATE ? 4 : 8,
				 .src = rows[i].source ? 0 : REG_NONE,
				 .field_shift = rows[i].shift,
				 .field_bits = rows[i].bits,
				 .is_signed = rows[i].is_signed };

		expect_value(text_of("row %zu", i),
			     value_bitwise(&analysis->domain, &op,
					   value_from(rows[i].source ?: "0"),
					   value_from(rows[i].operand)),
			     rows[i].result);
	}
}
END_TEST

START_TEST(a_constant_is_an_address_only_in_a_file_that_is_not_moved)
{
	static const struct {
		int64_t number;
		bool is_address, fixed_address, relocatable;
		const char *result;
	} rows[] = {
		{ 4095, false, true, false, "4095" },
		{ 4096, false, true, false, "address+4096" },
		{ 4096, false, false, false, "4096" },
		{ 0x2000, false, true, false, "0x2000" },
		{ 0x2000, true, true, false, "address+0x2000" },
		{ 0x3000, false, true, true, "address+0x3000" },
		{ 0x3000, false, true, false, "0x3000" },
		{ 0x4000, false, true, true, "0x4000" },
	};
	struct section sections[] = { { .address = 4000, .size = 200 },
				      { .address = 0x2000, .size = 8, .percpu = true } };
	struct symbol import = { .address = 0x3000, .size = 8 };
	struct image image = { .arch = analysis->image->arch,
			       .sections = { .at = sections, .count = ARRAY_SIZE(sections) },
			       .symbols = { .at = &import, .count = 1 } };
	struct domain domain = { .image = &image, .word_size = 8 };

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		image.fixed_address = rows[i].fixed_address;
		image.relocatable = rows[i].relocatable;
		expect_value(text_of("row %zu", i),
			     value_constant(&domain, rows[i].number, rows[i].is_address),
			     rows[i].result);
	}
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_checked_fixture(tcase, open_analysis, close_analysis);
	tcase_add_test(tcase, a_constant_moves_a_value);
	tcase_add_test(tcase, a_pointer_stays_unaligned_when_it_moves);
	tcase_add_test(tcase, a_product_is_a_number_with_a_stride);
	tcase_add_test(tcase, an_extension_keeps_the_low_bits);
	tcase_add_test(tcase, numbers_add_up);
	tcase_add_test(tcase, a_sum_has_one_base);
	tcase_add_test(tcase, a_difference_is_a_number_only_within_one_object);
	tcase_add_test(tcase, an_and_untags_masks_or_selects);
	tcase_add_test(tcase, an_or_may_add_or_select_and_an_xor_does_neither);
	tcase_add_test(tcase, fields_are_extracted_and_inserted);
	tcase_add_test(tcase, a_constant_is_an_address_only_in_a_file_that_is_not_moved);
}
