// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The public look-ups: the variable in a register, the global at an address, the member at an
 * offset. */
#include <errno.h>
#include <string.h>

#include "cases/unit/fixtures/shop.h"
#include "cases/unit/support/objects.h"

#define REGISTERS FIXTURE("registers")

struct in_register {
	unsigned int offset; /* in the function */
	unsigned int reg;
	const char *name; /* NULL for no match */
};

static void assert_registers(const struct in_register *rows, size_t count)
{
	struct dws_object *object cleanup_object = open_fixture(REGISTERS, NULL);
	uint64_t start = symbol_value(REGISTERS, "scopes");

	for (const struct in_register *row = rows; row < rows + count; row++) {
		struct dws_variable variable = { .size = sizeof(variable), .name = "nothing" };
		int result = dws_object_register_variable(object, start + row->offset, row->reg,
							  &variable);

		ck_assert_msg(row->name ? !result && !strcmp(variable.name, row->name) :
					  result == -ENOENT,
			      "register %u at +%u: expected %s, got %s (%d)", row->reg, row->offset,
			      row->name ?: "nothing", variable.name, result);
	}
}

#define ASSERT_REGISTERS(...)                                             \
	do {                                                              \
		static const struct in_register rows[] = { __VA_ARGS__ }; \
		assert_registers(rows, ARRAY_SIZE(rows));                 \
	} while (0)

START_TEST(registers_are_found_in_both_encodings)
{
	ASSERT_REGISTERS({ 0, 0, "first" }, { 63, 0, "first" }, { 0, 31, "in_31" },
			 { 0, 32, "in_32" }, { 0, 200, "in_200" }, { 0, 33, NULL },
			 { 64, 0, NULL });
}
END_TEST

/* DW_OP_reg0 + 37 is DW_OP_breg5, and DW_OP_reg0 + 64 is DW_OP_regx. */
START_TEST(large_numbers_are_not_added_to_an_opcode)
{
	ASSERT_REGISTERS({ 0, 37, NULL }, { 0, 64, NULL }, { 0, 200 - 128, NULL }, { 0, 256, NULL },
			 { 0, UINT32_MAX, NULL });
}
END_TEST

START_TEST(other_expressions_are_no_match)
{
	ASSERT_REGISTERS({ 0, 5, NULL }, { 0, 6, NULL }, { 0, 7, NULL }, { 0, 8, NULL },
			 { 0, 9, NULL });
}
END_TEST

START_TEST(the_innermost_scope_wins)
{
	ASSERT_REGISTERS({ 15, 1, "outer" }, { 16, 1, "nested" }, { 31, 1, "nested" },
			 { 32, 1, "argument" }, { 39, 1, "argument" }, { 40, 1, "nested" },
			 { 48, 1, "outer" }, { 32, 0, "first" });
}
END_TEST

START_TEST(location_ranges_are_half_open)
{
	ASSERT_REGISTERS({ 7, 3, NULL }, { 8, 3, "moving" }, { 15, 3, "moving" }, { 16, 3, NULL },
			 { 8, 2, NULL }, { 24, 2, "moving" }, { 32, 2, NULL });
}
END_TEST

START_TEST(an_inlined_parameter_has_its_origins_type)
{
	struct dws_object *object cleanup_object = open_fixture(REGISTERS, NULL);
	struct dws_variable variable = { .size = sizeof(variable) };
	uint64_t pc = symbol_value(REGISTERS, "scopes") + 32;

	ck_assert_int_eq(dws_object_register_variable(object, pc, 1, &variable), 0);
	ck_assert_str_eq(dws_type_name(variable.type), "int *");
	ck_assert_uint_eq(dws_type_size(variable.type), sizeof(int *));
	ck_assert_str_eq(dws_type_name(dws_type_target(variable.type)), "int");
	ck_assert_ptr_null(dws_type_target(dws_type_target(variable.type)));
}
END_TEST

static struct dws_variable global_at(struct dws_object *object, const char *symbol, size_t offset)
{
	struct dws_variable variable = { .size = sizeof(variable) };
	uint64_t address = symbol_value(SHOP("plain"), symbol) + offset;

	ck_assert_int_eq(dws_object_global(object, address, &variable), 0);
	return variable;
}

START_TEST(globals_are_found_by_any_of_their_bytes)
{
	struct dws_object *object cleanup_object = open_fixture(SHOP("plain"), NULL);
	struct dws_variable last = global_at(object, "window", sizeof(shelf_t) - 1);
	uint64_t end = symbol_value(SHOP("plain"), "window") + sizeof(shelf_t);

	ck_assert_str_eq(global_at(object, "window", 0).name, "window");
	ck_assert_str_eq(last.name, "window");
	ck_assert_uint_eq(last.offset, sizeof(shelf_t) - 1);
	ck_assert_str_eq(dws_type_name(last.type), "shelf_t");
	ck_assert_uint_eq(dws_type_size(last.type), sizeof(shelf_t));
	if (dws_object_global(object, end, &last) != -ENOENT)
		ck_assert_str_ne(last.name, "window");
	ck_assert_str_eq(global_at(object, "visits", 0).name, "visits");
}
END_TEST

START_TEST(other_addresses_hold_no_global)
{
	struct dws_object *object cleanup_object = open_fixture(SHOP("plain"), NULL);
	struct dws_variable variable = { .size = sizeof(variable) };

	ck_assert_int_eq(dws_object_global(object, 0, &variable), -ENOENT);
	ck_assert_int_eq(dws_object_global(object, UINT64_MAX, &variable), -ENOENT);
	ck_assert_int_eq(dws_object_global(object, symbol_value(SHOP("plain"), "main"), &variable),
			 -ENOENT);
}
END_TEST

START_TEST(a_declared_type_has_no_size_or_members)
{
	struct dws_object *object cleanup_object = open_fixture(SHOP("plain"), NULL);
	const struct dws_type *type = dws_type_target(global_at(object, "ledger", 0).type);
	struct dws_member member = { .size = sizeof(member) };

	ck_assert_str_eq(dws_type_name(type), "struct ledger");
	ck_assert_uint_eq(dws_type_size(type), 0);
	ck_assert_int_eq(dws_type_member(type, 0, 0, &member), -ENOENT);
}
END_TEST

#define AT(member) offsetof(struct shop, member)
#define BIT_FIELDS (AT(price) + sizeof(union price))

static const struct {
	size_t offset, nth;
	const char *path, *type; /* NULL for no member */
	size_t start;
	uint32_t bit_offset, bit_size;
} members[] = {
	{ 0, 0, "initial", "char", 0, 0, 0 },
	{ 0, 1, NULL, NULL, 0, 0, 0 },
	{ 1, 0, NULL, NULL, 0, 0, 0 }, /* padding */
	{ AT(next) + 1, 0, "next", "struct shop *", AT(next), 0, 0 },
	{ AT(in), 0, "in.count", "int", AT(in), 0, 0 },
	{ AT(in.items[0].key), 0, "in.items[].key", "int", AT(in.items[0].key), 0, 0 },
	{ AT(in.items[3].weight) + 1, 0, "in.items[].weight", "short int", AT(in.items[3].weight),
	  0, 0 },
	{ AT(in.items[3].weight) + 2, 0, NULL, NULL, 0, 0, 0 }, /* an element's padding */
	{ AT(price), 0, "price.cents", "int", AT(price), 0, 0 },
	{ AT(price), 1, "price.code", "unsigned int", AT(price), 0, 0 },
	{ AT(price), 2, NULL, NULL, 0, 0, 0 },
	{ BIT_FIELDS, 0, "open", "unsigned int", BIT_FIELDS, 0, 1 },
	{ BIT_FIELDS, 1, "floor", "unsigned int", BIT_FIELDS, 1, 4 },
	{ BIT_FIELDS + 1, 0, NULL, NULL, 0, 0, 0 },
	{ AT(till), 0, "till", "long int *", AT(till), 0, 0 },
	{ AT(street), 0, "street", "int", AT(street), 0, 0 },
	{ AT(grid[1][2]), 0, "grid[][]", "short int", AT(grid[1][2]), 0, 0 },
	{ AT(tail), 0, "tail[]", "int", AT(tail), 0, 0 },
	{ AT(tail) + 400, 0, "tail[]", "int", AT(tail) + 400, 0, 0 },
};

static void assert_member(const struct dws_type *shop, size_t i)
{
	struct dws_member member = { .size = sizeof(member) };
	int result = dws_type_member(shop, members[i].offset, members[i].nth, &member);

	ck_assert_msg(result == (members[i].path ? 0 : -ENOENT), "row %zu gives %d", i, result);
	if (result)
		return;
	ck_assert_str_eq(member.path, members[i].path);
	ck_assert_str_eq(dws_type_name(member.type), members[i].type);
	ck_assert_uint_eq(member.offset, members[i].start);
	ck_assert_uint_eq(member.bit_offset, members[i].bit_offset);
	ck_assert_uint_eq(member.bit_size, members[i].bit_size);
}

/* DWARF 4 and 5 describe bit-fields differently. */
START_TEST(members_are_found_by_offset)
{
	const char *path = _i ? SHOP("dwarf4") : SHOP("plain");
	struct dws_object *object cleanup_object = open_fixture(path, NULL);
	struct dws_variable shop = { .size = sizeof(shop) };

	ck_assert_int_eq(dws_object_global(object, symbol_value(path, "shop"), &shop), 0);
	ck_assert_str_eq(dws_type_name(shop.type), "struct shop");
	for (size_t i = 0; i < ARRAY_SIZE(members); i++)
		assert_member(shop.type, i);
}
END_TEST

START_TEST(nothing_lies_outside_a_type)
{
	struct dws_object *object cleanup_object = open_fixture(SHOP("plain"), NULL);
	const struct dws_type *shelf = global_at(object, "window", 0).type;
	struct dws_member member = { .size = sizeof(member) };

	ck_assert_int_eq(dws_type_member(shelf, sizeof(shelf_t), 0, &member), -ENOENT);
	ck_assert_int_eq(dws_type_member(shelf, UINT64_MAX, 0, &member), -ENOENT);
	ck_assert_int_eq(dws_type_member(shelf, BIT_ULL(61), 0, &member), -ENOENT);
}
END_TEST

/* The fixture is built for this machine, and on arm a function's symbol also holds its mode. */
#ifdef __arm__
#define THUMB_BIT UINT64_C(1)
#else
#define THUMB_BIT UINT64_C(0)
#endif

START_TEST(functions_that_share_a_name_come_in_address_order)
{
	struct dws_object *object cleanup_object = open_fixture(SHOP("plain"), NULL);
	struct dws_symbol first = function_named(object, "helper");
	struct dws_symbol second = { .size = sizeof(second) };

	ck_assert_uint_eq(function_named(object, "audit").address,
			  symbol_value(SHOP("plain"), "audit") & ~THUMB_BIT);
	ck_assert_int_eq(dws_object_function(object, "helper", 1, &second), 0);
	ck_assert_uint_gt(first.length, 0);
	ck_assert_uint_ge(second.address, first.address + first.length);
	ck_assert_int_eq(dws_object_function(object, "helper", 2, &second), -ENOENT);
	ck_assert_int_eq(dws_object_function(object, "window", 0, &second), -ENOENT);
}
END_TEST

/* The symbol audit becomes aud.t. */
START_TEST(a_clone_stands_for_a_function_that_is_gone)
{
	struct copy copy cleanup_copy = copy_of(SHOP("plain"));
	struct dws_symbol other = { .size = sizeof(other) };
	struct dws_object *object cleanup_object = NULL;

	for (uint8_t *name; (name = memmem(copy.bytes, copy.size, "audit", sizeof("audit")));)
		name[3] = '.';
	object = open_fixture(save_copy(&copy, copy.size), NULL);
	ck_assert_uint_eq(function_named(object, "aud").address,
			  symbol_value(SHOP("plain"), "audit") & ~THUMB_BIT);
	ck_assert_int_eq(dws_object_function(object, "aud", 1, &other), -ENOENT);
	ck_assert_int_eq(dws_object_function(object, "au", 0, &other), -ENOENT);
}
END_TEST

START_TEST(instructions_have_lines)
{
	struct dws_object *object cleanup_object = open_fixture(SHOP("plain"), NULL);
	uint64_t pc = function_named(object, "audit").address;
	const char *file = "";
	unsigned int line = 0;

	ck_assert_int_eq(dws_object_line(object, pc, &file, &line), 0);
	ck_assert_str_eq(basename(file), "shop_audit.c");
	ck_assert_msg(line == 12 || line == 13, "line %u is not where audit() starts", line);
	ck_assert_int_eq(dws_object_line(object, 0, &file, &line), -ENOENT);
}
END_TEST

START_TEST(results_respect_the_callers_size)
{
	struct dws_object *object cleanup_object = open_fixture(SHOP("plain"), NULL);
	struct dws_symbol older = { .size = offsetof(struct dws_symbol, length), .length = 77 };
	struct dws_symbol unset = {};

	ck_assert_int_eq(dws_object_function(object, "audit", 0, &older), 0);
	ck_assert_uint_ne(older.address, 0);
	ck_assert_uint_eq(older.length, 77);
	ck_assert_int_eq(dws_object_function(object, "audit", 0, &unset), -EINVAL);
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_test(tcase, registers_are_found_in_both_encodings);
	tcase_add_test(tcase, large_numbers_are_not_added_to_an_opcode);
	tcase_add_test(tcase, other_expressions_are_no_match);
	tcase_add_test(tcase, the_innermost_scope_wins);
	tcase_add_test(tcase, location_ranges_are_half_open);
	tcase_add_test(tcase, an_inlined_parameter_has_its_origins_type);
	tcase_add_test(tcase, globals_are_found_by_any_of_their_bytes);
	tcase_add_test(tcase, other_addresses_hold_no_global);
	tcase_add_test(tcase, a_declared_type_has_no_size_or_members);
	tcase_add_loop_test(tcase, members_are_found_by_offset, 0, 2);
	tcase_add_test(tcase, nothing_lies_outside_a_type);
	tcase_add_test(tcase, functions_that_share_a_name_come_in_address_order);
	tcase_add_test(tcase, a_clone_stands_for_a_function_that_is_gone);
	tcase_add_test(tcase, instructions_have_lines);
	tcase_add_test(tcase, results_respect_the_callers_size);
}
