// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Which callers a guess accepts, and what it knows of their registers (fixtures/inferred). */
#include "cases/unit/support/made_stack.h"

#define JIT 0x10000
#define JIT_SIZE 0x1000
#define STACK_LIMIT (8U << 20)

/* The return address of a function that starts with a call. */
static uint64_t in(const char *function)
{
	return at(function, 4);
}

static void map_anonymous(uint64_t start, uint64_t flags)
{
	struct dws_mapping mapping = {
		.size = sizeof(mapping), .start = start, .length = JIT_SIZE, .flags = flags
	};

	ck_assert_int_eq(dws_maps_add(scene.maps, &mapping, NULL), 0);
}

static const char *with_reg(const char *name, uint64_t value)
{
	set_reg(name, value);
	return unwound();
}

static const char *with_slot(unsigned int slot, uint64_t value)
{
	set_slot(slot, value);
	return unwound();
}

static void start_in_jit(const char *folder, int machine, const char *any_function)
{
	set_reg(start_in(folder, machine, any_function)->pc, JIT);
	map_anonymous(JIT, 0);
}

START_TEST(restores_the_slots_that_the_sample_has)
{
	start_in("inferred", ARM64, "callee");
	set_reg("x30", in("saves_three"));
	set_slot(0, slot_address(6));
	set_slot(2, in("by_x19"));
	set_slot(3, slot_address(4));
	set_slot(5, in("by_x29"));
	ck_assert_str_eq(with_slot(7, in("outermost")),
			 "=callee ~saves_three by_x19 by_x29 outermost /outermost");
	/* The sample lacks the last byte of x19's slot, but has x29's. */
	scene.sample.stack_size = 31;
	ck_assert_str_eq(unwound(), "=callee ~saves_three by_x19 /no_register");
	ck_assert_str_eq(with_slot(2, in("by_x0")), "=callee ~saves_three by_x0 /no_register");
	ck_assert_str_eq(with_slot(2, in("by_x29")), "=callee ~saves_three by_x29 /stack_end");
	/* Where a sampled register was lost, the frame record is tried. */
	set_reg("x19", 0);
	ck_assert_str_eq(with_slot(2, in("by_x19")), "=callee ~saves_three by_x19 /stack_end");
}
END_TEST

START_TEST(a_return_address_is_in_code_and_not_on_the_stack)
{
	start_in("inferred", ARM64, "callee");
	map_anonymous(JIT, 0);
	map_anonymous(STACK, 0);
	set_slot(3, 0);
	ck_assert_str_eq(with_reg("x30", JIT), "=callee /no_cfi");
	ck_assert_str_eq(with_reg("x30", JIT + JIT_SIZE), "=callee ~? /no_object");
	ck_assert_str_eq(with_reg("x30", slot_address(3)), "=callee /no_cfi");
	ck_assert_str_eq(with_reg("x30", slot_address(4)), "=callee ~? /no_object");
	ck_assert_str_eq(with_reg("x30", at("sigreturn", 0)), "=callee =sigreturn /stack_end");
}
END_TEST

START_TEST(a_caller_is_another_frame_and_no_lower)
{
	start_in("inferred", ARM64, "callee");
	set_reg("pc", in("calls_and_returns"));
	ck_assert_str_eq(with_reg("x30", in("calls_and_returns")), "=calls_and_returns /no_cfi");
	set_reg("pc", at("leaves.cold", 0));
	set_reg("x30", in("outermost"));
	ck_assert_str_eq(with_reg("x29", STACK), "=leaves.cold ~outermost /outermost");
	ck_assert_str_eq(with_reg("x29", STACK - 16), "=leaves.cold /no_cfi");
}
END_TEST

START_TEST(a_nameless_leaf_is_followed_from_its_call)
{
	start_in("inferred", ARM64, "callee");
	set_reg("pc", at("calls_nameless", 12));
	ck_assert_str_eq(unwound(), "=? /no_cfi");
	ck_assert_uint_eq(scene.last.symbol_offset, 0);
	set_reg("x30", in("calls_nameless"));
	ck_assert_str_eq(with_slot(3, in("outermost")), "=? ~calls_nameless outermost /outermost");
}
END_TEST

/* The JIT's record is in slots 2 and 3, so its caller's SP is at slot 4 or above. */
START_TEST(the_callers_own_record_gives_its_sp)
{
	start_in_jit("inferred", ARM64, "callee");
	set_reg("x29", slot_address(2));
	set_slot(2, slot_address(10));
	set_slot(11, in("outermost"));
	ck_assert_str_eq(with_slot(3, in("outermost")), "=? ~outermost /outermost");
	ck_assert_str_eq(with_slot(3, in("by_any_row")), "=? ~by_any_row /no_register");
	ck_assert_str_eq(with_slot(3, in("saves_x29")), "=? ~saves_x29 outermost /outermost");
	/* Without CFI too: x19 is found only by the right SP. */
	set_slot(8, slot_address(20));
	set_slot(11, in("by_x19"));
	set_slot(21, in("outermost"));
	ck_assert_str_eq(with_slot(3, at("keeps_a_record", 24)),
			 "=? ~keeps_a_record ~by_x19 outermost /outermost");
	set_slot(3, in("saves_x29"));
	set_slot(7, in("outermost"));
	ck_assert_str_eq(with_slot(2, slot_address(6)), "=? ~saves_x29 outermost /outermost");
	ck_assert_str_eq(with_slot(2, slot_address(5)), "=? ~saves_x29 /no_register");
}
END_TEST

/*
 * A pointer that is believed leads beyond the sample. Any other leaves the JIT's code unexplained.
 */
static const struct {
	int machine;
	uint32_t above_sp;
	const char *frames;
} pointers[] = {
	{ ARM64, 4, "=? /no_object" },
	{ ARM64, STACK_LIMIT - 8, "=? /stack_end" },
	{ ARM64, STACK_LIMIT, "=? /no_object" },
	{ RISCV64, 8, "=? /no_object" },
	{ RISCV64, 16, "=? /stack_end" },
	{ RISCV64, STACK_LIMIT + 8, "=? /stack_end" },
	{ RISCV64, STACK_LIMIT + 16, "=? /no_object" },
	{ PPC64, STACK_LIMIT, "=? /stack_end" },
	{ PPC64, STACK_LIMIT + 8, "=? /no_object" },
};

START_TEST(a_frame_record_or_back_chain_is_aligned_and_near)
{
	start_in_jit("frames", pointers[_i].machine, "leaf");
	set_reg(scene.machine->fp, STACK + pointers[_i].above_sp);
	ck_assert_str_eq(with_slot(0, STACK + pointers[_i].above_sp), pointers[_i].frames);
}
END_TEST

START_TEST(a_bad_call_is_in_no_code_and_changes_no_register)
{
	static const char whole[] = "=? ~by_x19 outermost /outermost";

	start_in("inferred", ARM64, "callee");
	set_reg("x30", in("by_x19"));
	set_reg("x19", STACK);
	set_slot(1, in("outermost"));
	ck_assert_str_eq(with_reg("pc", 4096), "=? /no_mapping");
	ck_assert_str_eq(with_reg("pc", 4095), whole);
	map_anonymous(0, DWS_MAPPING_DATA);
	ck_assert_str_eq(unwound(), whole);
	map_anonymous(0, DWS_MAPPING_MISSING);
	ck_assert_str_eq(unwound(), "=? /no_object");
}
END_TEST

START_TEST(a_return_address_is_no_bad_call)
{
	start_in("frames", X86, "plain");
	set_slot(3, 8);
	ck_assert_str_eq(with_slot(4, in("calls")), "=plain ? /no_mapping");
}
END_TEST

/* Above a return address of 0, it takes two others to show garbage, or one of a first frame. */
START_TEST(a_zero_is_the_top_unless_frames_follow)
{
	start_in("inferred", ARM64, "callee");
	set_reg("x30", in("saves_x29"));
	set_reg("x0", 1);
	set_slot(4, at("by_x0", 8)); /* It follows no call. */
	ck_assert_str_eq(with_slot(5, in("by_x19")), "=callee ~saves_x29 /outermost");
	ck_assert_str_eq(with_slot(5, in("outermost")), "=callee ~saves_x29 /bad_frame");
	ck_assert_str_eq(with_slot(5, in("exits")), "=callee ~saves_x29 /bad_frame");
	/* Nor is a function a fibre's first if other code calls it. */
	set_slot(5, 0);
	ck_assert_str_eq(with_reg("x30", in("is_called")), "=callee ~is_called /bad_frame");
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_checked_fixture(tcase, NULL, tear_down);
	tcase_add_test(tcase, restores_the_slots_that_the_sample_has);
	tcase_add_test(tcase, a_return_address_is_in_code_and_not_on_the_stack);
	tcase_add_test(tcase, a_caller_is_another_frame_and_no_lower);
	tcase_add_test(tcase, a_nameless_leaf_is_followed_from_its_call);
	tcase_add_test(tcase, the_callers_own_record_gives_its_sp);
	tcase_add_loop_test(tcase, a_frame_record_or_back_chain_is_aligned_and_near, 0,
			    ARRAY_SIZE(pointers));
	tcase_add_test(tcase, a_bad_call_is_in_no_code_and_changes_no_register);
	tcase_add_test(tcase, a_return_address_is_no_bad_call);
	tcase_add_test(tcase, a_zero_is_the_top_unless_frames_follow);
}
