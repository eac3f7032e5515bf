// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Callers that a frame-pointer chain has skipped, or that the interrupt came too late to see. */
#include "cases/unit/support/sites.h"
#include "lib/recording/recording.h"

#define CALLS FIXTURE("recorded/calls")
#define EXACT (USER | PERF_RECORD_MISC_EXACT_IP)
/* From the functions of one file to those of its copy. */
#define IN_COPY 0x100000

static uint64_t at(const char *function, uint64_t offset)
{
	return BIAS + symbol_value(scratch("root/calls"), function) + offset;
}

static void run_calls(void)
{
	writer.machine = "aarch64";
	writer.events[0].sample_type |= PERF_SAMPLE_CALLCHAIN;
	ck_assert(writer_map_elf(&writer, install(CALLS, "root/calls"), "/calls", BIAS, NULL));
	ck_assert(writer_map_elf(&writer, install(CALLS, "root/copy"), "/copy", BIAS + IN_COPY,
				 NULL));
}

START_TEST(an_interrupted_function_is_a_caller_only_after_its_call)
{
	static const struct {
		const char *sampled, *interrupted;
		unsigned int offset;
		bool is_caller;
	} rows[] = {
		{ "leaf", "straight", 0, false },  { "leaf", "straight", 4, false },
		{ "leaf", "straight", 8, true },   { "other", "straight", 12, false },
		{ "other", "straight", 16, true }, { "leaf", "looped", 0, false },
		{ "leaf", "looped", 4, true },	   { "leaf", "jumped", 4, true },
		{ "leaf", "idle", 8, false },	   { "leaf", "straight", IN_COPY + 12, false },
	};
	const char *expected = "";

	run_calls();
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		add_sample(.misc = EXACT, .ip = at(rows[i].sampled, 4),
			   .callchain =
				   WORDS(at(rows[i].interrupted, rows[i].offset), at("top", 4)));
		expected = text_of("%s%s+4 %s<top+4\n", expected, rows[i].sampled,
				   rows[i].is_caller ?
					   text_of("%s+%x ", rows[i].interrupted, rows[i].offset) :
					   "");
	}
	add_sample(.misc = EXACT, .ip = at("leaf", 4), .callchain = WORDS(8, at("top", 4)));
	add_sample(.misc = EXACT, .ip = at("straight", 4),
		   .callchain = WORDS(at("other", 0), at("straight", 20)));
	ck_assert_str_eq(sites(), text_of("%sleaf+4 <top+4\nstraight+4\n", expected));
}
END_TEST

START_TEST(only_a_precise_counter_has_an_ip_of_its_own)
{
	writer.events[0].precise = 2;
	writer.events[0].type = _i ? PERF_TYPE_SOFTWARE : PERF_TYPE_HARDWARE;
	run_calls();
	add_sample(.ip = at("leaf", 4), .callchain = WORDS(at("idle", 4)));
	ck_assert_str_eq(sites(), _i ? "idle+4\n" : "leaf+4\n");
}
END_TEST

/* The caller of leaf, or "-", for each sample. A ? marks a sample without a stack. */
static const char *callers(void)
{
	struct dws_recording *recording = open_recording(save_recording());
	const char *text = "", *caller;
	bool has_stack;

	while (next_sample(recording)) {
		ck_assert_int_eq(find_caller(recording, &caller, &has_stack), 0);
		text = text_of("%s%s%s ", text, caller ?: "-", has_stack ? "" : "?");
	}
	return text;
}

START_TEST(a_skipped_caller_is_the_function_that_the_next_frame_called)
{
	run_calls();
	add_chain(USER, at("leaf", 4), at("top", 4));
	add_chain(USER, at("leaf", 4), at("top", 8));
	add_chain(USER, at("leaf", 4), at("top", 12));
	add_chain(USER, at("leaf", 4), at("top", IN_COPY + 4));
	add_chain(USER, at("leaf", 4), at("__libc_start_main", 4));
	add_chain(USER, at("leaf", 4), 8);
	add_chain(USER, at("leaf", 4));
	ck_assert_str_eq(callers(), "straight - - - main - - ");
}
END_TEST

START_TEST(a_sample_without_a_stack_has_no_caller)
{
	add_sample(.ip = 8);
	ck_assert_str_eq(callers(), "-? ");
}
END_TEST

/* The registers x29 and x30 have the numbers 29 and 30, and x30 is the link register. */
START_TEST(a_sampled_link_register_is_a_return_address)
{
	run_calls();
	writer.events[0].sample_type |= PERF_SAMPLE_REGS_USER;
	writer.events[0].user_mask = BIT_ULL(29 + _i);
	add_sample(.callchain = WORDS(at("leaf", 0), at("top", 4)), .abi = PERF_SAMPLE_REGS_ABI_64,
		   .regs = WORDS(at("looped", 12)));
	ck_assert_str_eq(sites(), _i ? "leaf+0 <looped+c <top+4\n" : "leaf+0 <top+4\n");
	ck_assert_str_eq(callers(), _i ? "looped " : "straight ");
}
END_TEST

START_TEST(a_leaf_without_a_name_has_no_known_caller)
{
	run_calls();
	add_chain(USER, at("leaf", 0) - 4, at("top", 4));
	add_sample(.misc = EXACT, .ip = at("leaf", 0) - 4,
		   .callchain = WORDS(at("main", 4), at("top", 4)));
	assert_has(sites(), "/calls+0 <top+4\n/calls+0 <top+4\n");
}
END_TEST

/* Nothing is mapped at 8, so unwinding stops there. The registers are x86's rsp and rip. */
START_TEST(a_chain_takes_over_only_from_a_frame_of_its_own)
{
	writer.events[0].sample_type |=
		PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
	writer.events[0].user_mask = 0x180;
	run_program();
	for (size_t i = 0; i < 3; i++)
		add_sample(.callchain = { (const uint64_t[]){ i ? 8 : 9, 10 }, i == 2 ? 1 : 2 },
			   .abi = PERF_SAMPLE_REGS_ABI_64, .regs = WORDS(0x7000, 8),
			   .stack = "12345678", .stack_size = 8);
	assert_stacks("name: ? no_mapping\nname: ?<? callchain\nname: ? no_mapping\nunmapped 3\n");
}
END_TEST

START_TEST(branch_records_follow_a_kernel_chain)
{
	run_calls();
	writer.events[0].sample_type |= PERF_SAMPLE_BRANCH_STACK;
	writer.events[0].branch_type = PERF_SAMPLE_BRANCH_CALL_STACK;
	add_sample(.misc = KERNEL, .callchain = WORDS(8, 0, 9), .branches = WORDS(at("top", 0)));
	ck_assert_str_eq(sites(), "[kernel.kallsyms]+0 <[kernel.kallsyms]+0 top+0\n");
}
END_TEST

START_TEST(a_deferred_chain_does_not_serve_a_later_sample)
{
	run_calls();
	writer_record(&writer, RECORD_CALLCHAIN_DEFERRED, USER, WORDS(7, 1, at("top", 0)));
	add_sample(.ip = at("leaf", 0), .callchain = WORDS(CONTEXT_USER_DEFERRED, 7));
	ck_assert_str_eq(sites(), "leaf+0\n");
}
END_TEST

START_TEST(a_return_address_in_jit_code_lies_with_its_call)
{
	writer.events[0].sample_type |= PERF_SAMPLE_CALLCHAIN;
	write_text("root/tmp/perf-10.map", "1000 10 a\n1010 10 b\n");
	add_chain(USER, 0x1010, 0x1010);
	ck_assert_str_eq(sites(), "b+0 <a+10\n");
}
END_TEST

/* The callers of code without a file are guessed, for which this sample lacks the stack pointer. */
START_TEST(no_caller_is_guessed_in_a_file_that_is_missing)
{
	static const char *const names[] = { "/lost", "//anon", "[vdso]" };

	writer.events[0].sample_type |= PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
	writer.events[0].user_mask = 0x100;
	writer_mmap(&writer, USER, BIAS, 0x1000, 0, names[_i], NULL);
	add_sample(.abi = PERF_SAMPLE_REGS_ABI_64, .regs = WORDS(BIAS));
	assert_has(stacks_in(save_recording(), false), _i ? " no_register\n" : " no_object\n");
}
END_TEST

UNIT_SUITE(tcase)
{
	use_recordings(tcase);
	tcase_add_test(tcase, an_interrupted_function_is_a_caller_only_after_its_call);
	tcase_add_loop_test(tcase, only_a_precise_counter_has_an_ip_of_its_own, 0, 2);
	tcase_add_test(tcase, a_skipped_caller_is_the_function_that_the_next_frame_called);
	tcase_add_test(tcase, a_sample_without_a_stack_has_no_caller);
	tcase_add_loop_test(tcase, a_sampled_link_register_is_a_return_address, 0, 2);
	tcase_add_test(tcase, a_leaf_without_a_name_has_no_known_caller);
	tcase_add_test(tcase, a_chain_takes_over_only_from_a_frame_of_its_own);
	tcase_add_test(tcase, branch_records_follow_a_kernel_chain);
	tcase_add_test(tcase, a_deferred_chain_does_not_serve_a_later_sample);
	tcase_add_test(tcase, a_return_address_in_jit_code_lies_with_its_call);
	tcase_add_loop_test(tcase, no_caller_is_guessed_in_a_file_that_is_missing, 0, 3);
}
