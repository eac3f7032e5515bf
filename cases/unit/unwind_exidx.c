// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Unwinding by .ARM.exidx and .ARM.extab (fixtures/indexed.S), whole and damaged. */
#include "cases/unit/support/made_stack.h"
#include "lib/maps/maps.h"

/* The return address of the function's call, with the bit that says Thumb. */
static uint64_t in(const char *function)
{
	return (at(function, 0) & ~UINT64_C(1)) + 5;
}

/* A sample in a leaf that @function called. */
static void start(const char *function)
{
	start_in("indexed", ARM, "leaf");
	set_reg("pc", in("leaf") - 1);
	set_reg("lr", in(function));
}

/* The file is mapped privately, so this changes only what the library sees. */
static void patch(uint64_t address, uint32_t word)
{
	struct mapped_file *file = maps_window(scene.maps, at("leaf", 0))->file;

	ck_assert_int_eq(file_read(file, scene.files), 0);
	bytes_store((uint8_t *)file_bytes(file, address - BIAS, 4), 4, false, word);
}

START_TEST(undoes_each_kind_of_prologue)
{
	start("plain");
	ck_assert_str_eq(unwound(), "=leaf plain /stack_end");
	set_slot(3, in("variadic"));
	set_slot(4 + 4, slot_address(31));
	set_slot(4 + 6, in("by_r7"));
	set_slot(32, in("with_handler"));
	set_slot(33 + 140, in("thread_start"));
	ck_assert_str_eq(unwound(),
			 "=leaf plain variadic by_r7 with_handler thread_start /outermost");
	ck_assert_uint_eq(scene.last.address, in("thread_start") - 1);
}
END_TEST

START_TEST(keeps_what_no_entry_pops)
{
	start("plain");
	set_slot(3, in("by_r7"));
	set_slot(9, in("thread_start"));
	ck_assert_str_eq(unwound(), "=leaf plain by_r7 /no_register");
	set_reg("r7", slot_address(8));
	ck_assert_str_eq(unwound(), "=leaf plain by_r7 thread_start /outermost");
}
END_TEST

START_TEST(stops_where_there_is_no_entry)
{
	start("cannot");
	ck_assert_str_eq(unwound(), "=leaf cannot /no_cfi");
	set_reg("pc", in("before_the_table") - 1);
	ck_assert_str_eq(unwound(), "=before_the_table /no_cfi");
	/* Only a frame that returns to exit() is known to be the last. */
	set_reg("pc", in("thread_start") - 1);
	ck_assert_str_eq(unwound(), "=thread_start /no_cfi");
}
END_TEST

/* The slot of the return address at each instruction of `whole`; the first two have it in lr. */
static const struct {
	unsigned int offset, slot;
	const char *mark;
} instructions[] = { { 0, 9, "~" }, { 2, 1, "~" }, { 4, 3, "" }, { 8, 3, "" }, { 16, 1, "~" } };

START_TEST(reads_prologues_and_epilogues_from_the_code)
{
	const bool stripped = _i % 2;
	const unsigned int nth = (unsigned int)_i / 2;
	struct mapped_file *file;
	char expected[64];

	start(nth > 1 ? "cannot" : "thread_start");
	unwound();
	file = maps_window(scene.maps, at("leaf", 0))->file;
	if (stripped)
		file->symbols.count = 0;
	set_reg("pc", in("whole") - 5 + instructions[nth].offset);
	set_slot(instructions[nth].slot, in("thread_start"));
	snprintf(expected, sizeof(expected), "=whole %sthread_start /outermost",
		 instructions[nth].mark);
	if (stripped)
		ck_assert_ptr_nonnull(strstr(unwound(), "/outermost"));
	else
		ck_assert_str_eq(unwound(), expected);
	ck_assert_uint_eq(scene.last.address, in("thread_start") - 1);
}
END_TEST

/* Its entry says that it cannot be unwound, and no return follows the call. A label is no entry. */
START_TEST(finds_the_start_of_a_function_without_a_symbol)
{
	start("endless");
	set_reg("lr", in("endless") + 6);
	set_slot(3, in("plain"));
	set_slot(6 + 3, in("thread_start"));
	ck_assert_str_eq(unwound(), "=leaf endless ~plain thread_start /outermost");
}
END_TEST

#define REFUSED (-1)

/* The words of .ARM.extab, and the slot in which they find the return address. */
static const struct {
	uint32_t words[3];
	int slot;
} lists[] = {
	{ { 0x808400b0 }, 0 },			       /* pop {lr} */
	{ { 0x808800b0 }, 0 },			       /* pop {pc} */
	{ { 0x808c00b0 }, 1 },			       /* pop {lr, pc} */
	{ { 0x80a2a8b0 }, 4 },			       /* pop {r4-r6}; pop {r4, lr} */
	{ { 0x80a0a8b0 }, 2 },			       /* pop {r4}; pop {r4, lr} */
	{ { 0x800541a8 }, 5 },			       /* 24 up, 8 down */
	{ { 0x80b105a8 }, 3 },			       /* pop {r0, r2} */
	{ { 0x80b201a8 }, 131 },		       /* 0x208 up */
	{ { 0x80b311a8 }, 6 },			       /* d1 and d2, with a word of format */
	{ { 0x80b9a8b0 }, 6 },			       /* d8 and d9, likewise */
	{ { 0x80d1a8b0 }, 5 },			       /* d8 and d9 */
	{ { 0x80c802a8 }, 7 },			       /* d16 to d18 */
	{ { 0x80c980a8 }, 3 },			       /* d8 */
	{ { 0x80c1a8b0 }, 5 },			       /* wR10 and wR11 */
	{ { 0x80c0a8b0 }, 3 },			       /* wR10 */
	{ { 0x80c5a8b0 }, 13 },			       /* wR10 to wR15 */
	{ { 0x80c620a8 }, 3 },			       /* wR2 */
	{ { 0x80c70ba8 }, 4 },			       /* three of wCGR */
	{ { 0x80a8b000 }, 1 },			       /* nothing counts after the end */
	{ { 0x82020000, 0, 0x000000a8 }, 10 },	       /* two more words */
	{ { 0x00000100, 0x01000000, 0xa8b0b0b0 }, 4 }, /* after a personality routine */
	{ { 0x808000a8 }, REFUSED },
	{ { 0x809da8b0 }, REFUSED }, /* from SP */
	{ { 0x809fa8b0 }, REFUSED }, /* from the PC */
	{ { 0x80a897b0 }, REFUSED }, /* from r7, after a pop */
	{ { 0x808600b0 }, REFUSED }, /* SP is popped, but not the PC */
	{ { 0x80b100a8 }, REFUSED },
	{ { 0x80b110a8 }, REFUSED },
	{ { 0x80b400a8 }, REFUSED },
	{ { 0x80c700a8 }, REFUSED },
	{ { 0x80c710a8 }, REFUSED },
	{ { 0x80ca00a8 }, REFUSED },
	{ { 0x80ff00a8 }, REFUSED },
	{ { 0x80a800b3 }, REFUSED }, /* its operand is missing */
	{ { 0x80a8b280 }, REFUSED },
	{ { 0x8101b2ff, 0xffff07a8 }, REFUSED }, /* 64 MiB up */
	{ { 0x8102b2ff, 0xffffffff, 0x7fa8b0b0 }, REFUSED },
	{ { 0x83a8b0b0 }, REFUSED }, /* no such model */
	{ { 0x81ffa8b0 }, REFUSED }, /* longer than the segment */
};

START_TEST(applies_each_operation)
{
	start("patched");
	for (size_t i = 0; i < ARRAY_SIZE(lists->words); i++)
		patch(at("room", 4 * i) - 4, lists[_i].words[i]);
	set_slot(200, 0);
	set_slot((unsigned int)max(lists[_i].slot, 0), in("thread_start"));
	ck_assert_str_eq(unwound(), lists[_i].slot == REFUSED ?
					    "=leaf patched /no_cfi" :
					    "=leaf patched thread_start /outermost");
}
END_TEST

START_TEST(pops_a_range_from_r4)
{
	start("patched");
	patch(at("room", 0) - 4, 0x80abb0b0); /* pop {r4-r7, lr} */
	set_slot(3, slot_address(8));
	set_slot(4, in("by_r7"));
	set_slot(9, in("thread_start"));
	ck_assert_str_eq(unwound(), "=leaf patched by_r7 thread_start /outermost");
}
END_TEST

/* glibc's entry for a trampoline, here at code that we do not know. */
START_TEST(takes_popping_sp_and_pc_for_a_signal)
{
	start("patched");
	patch(at("room", 0) - 4, 0x810107b1);
	patch(at("room", 0), 0x0f8fffb0);
	set_slot(8 + 13, slot_address(40));
	set_slot(8 + 14, in("plain"));
	set_slot(8 + 15, in("leaf") - 1);
	set_slot(43, in("thread_start"));
	ck_assert_str_eq(unwound(), "=leaf =patched =leaf plain thread_start /outermost");
}
END_TEST

START_TEST(survives_a_damaged_index)
{
	struct mapped_file *file;

	start("plain");
	set_slot(3, in("thread_start"));
	file = maps_window(scene.maps, at("leaf", 0))->file;
	ck_assert_int_eq(file_read(file, scene.files), 0);
	if (_i == 0)
		file->elf.exidx.size = UINT32_MAX;
	else /* plain's entry points out of the file */
		patch(BIAS + file->elf.exidx.address + 8 + 4, 0x3ffffff0);
	ck_assert_str_eq(unwound(), _i ? "=leaf plain /no_cfi" : "=leaf /no_cfi");
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_checked_fixture(tcase, NULL, tear_down);
	tcase_add_test(tcase, undoes_each_kind_of_prologue);
	tcase_add_test(tcase, keeps_what_no_entry_pops);
	tcase_add_test(tcase, stops_where_there_is_no_entry);
	tcase_add_loop_test(tcase, reads_prologues_and_epilogues_from_the_code, 0,
			    2 * ARRAY_SIZE(instructions));
	tcase_add_test(tcase, finds_the_start_of_a_function_without_a_symbol);
	tcase_add_loop_test(tcase, applies_each_operation, 0, ARRAY_SIZE(lists));
	tcase_add_test(tcase, pops_a_range_from_r4);
	tcase_add_test(tcase, takes_popping_sp_and_pc_for_a_signal);
	tcase_add_loop_test(tcase, survives_a_damaged_index, 0, 2);
}
