// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Structs that carry their size serve programs that are older or newer than the library. */
#include <dwarfscope.h>
#include <errno.h>

#include "cases/unit/unit.h"

/* A later field in padding would not change the size, so an old program's junk would be read. */
#define ENDS_WITH(tag, field)                                                           \
	_Static_assert(offsetof(struct tag, field) + sizeof((struct tag){ 0 }.field) == \
			       sizeof(struct tag),                                      \
		       "struct " #tag " must end with " #field ", and no padding")

ENDS_WITH(dws_files_options, context);
ENDS_WITH(dws_function_query, length);
ENDS_WITH(dws_location, elf_address);
ENDS_WITH(dws_mapping, flags);
ENDS_WITH(dws_member, bit_size);
ENDS_WITH(dws_object_options, flags);
ENDS_WITH(dws_position, line);
ENDS_WITH(dws_recording_options, debug_path);
ENDS_WITH(dws_reg, result);
ENDS_WITH(dws_reg_value, high);
ENDS_WITH(dws_regs, count);
ENDS_WITH(dws_report_options, flags);
ENDS_WITH(dws_report_query, baseline);
ENDS_WITH(dws_sample, stack_size);
ENDS_WITH(dws_stack_options, leaf);
ENDS_WITH(dws_symbol, length);
ENDS_WITH(dws_types_options, without_rules);
ENDS_WITH(dws_unwind_options, flags);
ENDS_WITH(dws_variable, offset);

static const uint64_t words[] = { 0x10, 0x11 };

static struct dws_regs sample_of_xmm0(void)
{
	struct dws_regs regs = { sizeof(regs), NULL, UINT64_C(3) << 32, words, 2 };

	ck_assert_int_eq(dws_arch_by_name("x86_64", &regs.arch, NULL), 0);
	return regs;
}

START_TEST(fills_no_more_than_an_old_result)
{
	struct dws_reg_value value = { offsetof(struct dws_reg_value, high), .high = 7 };
	struct dws_regs regs = sample_of_xmm0();

	ck_assert_int_eq(dws_regs_value(&regs, 32, &value), 0);
	ck_assert_uint_eq(value.size, offsetof(struct dws_reg_value, high));
	ck_assert_uint_eq(value.low, 0x10);
	ck_assert_uint_eq(value.high, 7);
	value.size = 0;
	ck_assert_int_eq(dws_regs_value(&regs, 32, &value), -EINVAL);
}
END_TEST

START_TEST(zeroes_the_rest_of_a_new_result)
{
	struct {
		struct dws_reg_value known;
		uint64_t later;
	} value = { { .size = sizeof(value) }, 7 };
	struct dws_regs regs = sample_of_xmm0();

	ck_assert_int_eq(dws_regs_value(&regs, 32, &value.known), 0);
	ck_assert_uint_eq(value.known.high, 0x11);
	ck_assert_uint_eq(value.later, 0);
}
END_TEST

START_TEST(takes_new_options_unless_they_are_used)
{
	struct {
		struct dws_files_options known;
		size_t later;
	} options = { { .size = sizeof(options) }, 0 };
	struct dws_files *files;

	ck_assert_int_eq(dws_files_new(&options.known, &files), 0);
	dws_files_free(files);
	options.later = 1;
	ck_assert_int_eq(dws_files_new(&options.known, &files), -EINVAL);
}
END_TEST

START_TEST(reads_no_more_than_an_old_input)
{
	struct dws_mapping mapping = { .size = sizeof(mapping), .length = 1, .flags = UINT64_MAX };
	struct dws_files *files;
	struct dws_maps *maps;

	ck_assert_int_eq(dws_files_new(NULL, &files), 0);
	ck_assert_int_eq(dws_maps_new(files, &maps), 0);
	ck_assert_int_eq(dws_maps_add(maps, &mapping, NULL), -EINVAL);
	mapping.size = offsetof(struct dws_mapping, flags);
	ck_assert_int_eq(dws_maps_add(maps, &mapping, NULL), 0);
	dws_maps_free(maps);
	dws_files_free(files);
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_test(tcase, fills_no_more_than_an_old_result);
	tcase_add_test(tcase, zeroes_the_rest_of_a_new_result);
	tcase_add_test(tcase, takes_new_options_unless_they_are_used);
	tcase_add_test(tcase, reads_no_more_than_an_old_input);
}
