// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The limits on reading frames and names from code, in fixtures/oversized.S. */
#include "cases/unit/support/made_stack.h"
#include "lib/maps/maps.h"

#define INSTRUCTION_SIZE 4

static const struct {
	const char *place, *frames;
} samples[] = {
	{ "longest_far", "=longest ~caller /no_cfi" },
	{ "too_long_near", "=too_long ~caller /no_cfi" },
	{ "too_long_far", "=too_long /no_cfi" },
	{ "most_paths_goal", "=most_paths ~caller /no_cfi" },
	{ "too_many_paths_goal", "=too_many_paths /no_cfi" },
};

START_TEST(a_frame_is_read_within_the_limits)
{
	start_in("oversized", ARM64, samples[_i].place);
	set_slot(1, at("returned", 0));
	describe(0);
	ck_assert_str_eq(scene.frames, samples[_i].frames);
}
END_TEST

/* Of the stub that the @nth instruction of calls_stubs calls. */
static const char *stub_name(unsigned int nth)
{
	struct dws_location location = { .size = sizeof(location) };
	const uint64_t call = at("calls_stubs", nth * INSTRUCTION_SIZE);
	struct insn insn;

	ck_assert_int_eq(dws_maps_locate(scene.maps, call, &location), 0);
	ck_assert(file_decode(maps_window(scene.maps, call)->file, call - BIAS, &insn));
	ck_assert_int_eq(dws_maps_locate(scene.maps, BIAS + insn.target, &location), 0);
	return location.symbol;
}

START_TEST(the_name_of_a_stub_has_4096_bytes)
{
	start_in("oversized", ARM64, "calls_stubs");
	ck_assert_uint_eq(strlen(stub_name(0) ?: ""), 4096 + strlen("@plt"));
	ck_assert_ptr_null(stub_name(1));
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_checked_fixture(tcase, NULL, tear_down);
	tcase_add_loop_test(tcase, a_frame_is_read_within_the_limits, 0, ARRAY_SIZE(samples));
	tcase_add_test(tcase, the_name_of_a_stub_has_4096_bytes);
}
