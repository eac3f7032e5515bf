// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Unwinds hand-made stacks through fixtures/frames.S, for machines of either word size and byte
 * order, whatever the host is.
 */
#include <dwarfscope/unwind.h>
#include <elfutils/libdwfl.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "cases/unit/support/failing_alloc.h"
#include "cases/unit/support/made_stack.h"
#include "cases/tools/runners/sample_check.h"
#include "lib/regs/regs.h"

static const struct machine *start(int machine, const char *function)
{
	return start_in("frames", machine, function);
}

START_TEST(walks_to_the_outermost_frame)
{
	start(_i, "plain");
	/* The call was plain's last instruction. */
	set_slot(3, at("plain", 16));
	set_slot(7, at("outermost", 8));
	ck_assert_str_eq(unwound(), "=plain plain outermost /outermost");
	ck_assert_uint_eq(scene.last.address, at("outermost", 8));
	ck_assert_uint_eq(scene.last.elf_address, at("outermost", 8) - BIAS);
	ck_assert_uint_eq(scene.last.symbol_offset, 8);
	ck_assert_str_eq(scene.last.object, scene.path);
	scene.options.max_frames = 3;
	ck_assert_str_eq(unwound(), "=plain plain outermost /outermost");
	scene.options.max_frames = 2;
	ck_assert_str_eq(unwound(), "=plain plain /max_frames");
	scene.options.max_frames = 0;
	set_slot(7, 0);
	ck_assert_str_eq(unwound(), "=plain plain /outermost");
	scene.sample.stack_size--;
	ck_assert_str_eq(unwound(), "=plain plain /stack_end");
	scene.sample.stack = NULL;
	ck_assert_str_eq(unwound(), "=plain /stack_end");
}
END_TEST

START_TEST(recovers_callee_saved_registers)
{
	const struct machine *machine = start(_i, "plain");

	set_slot(2, slot_address(8));
	set_slot(3, at("by_fp", 4));
	set_slot(8, at("by_saved", 4));
	set_slot(12, at("outermost", 4));
	/* Not sampled is not zero. */
	ck_assert_str_eq(unwound(), "=plain by_fp by_saved /no_register");
	/* No frame mentions it; on x86_64 it is rbx, which libdw's defaults lose. */
	set_reg(machine->saved, slot_address(12));
	ck_assert_str_eq(unwound(), "=plain by_fp by_saved outermost /outermost");
}
END_TEST

START_TEST(evaluates_expressions)
{
	const struct machine *machine = start(_i, "by_fp_expression");

	set_slot(5, at("bad_expression", 4));
	ck_assert_str_eq(unwound(), "=by_fp_expression /no_register");
	set_reg(machine->fp, slot_address(5));
	ck_assert_str_eq(unwound(), "=by_fp_expression bad_expression /bad_frame");
}
END_TEST

/* Each computes SP + 16 in its own way. */
static const char *const sixteens[] = { "by_arithmetic", "by_bits",	"by_comparisons",
					"by_shuffling",	 "by_branches", "by_memory" };

START_TEST(evaluates_each_operation)
{
	for (size_t i = 0; i < ARRAY_SIZE(sixteens); i++) {
		const struct machine *machine = i ? scene.machine : start(_i, "plain");
		char expected[64];

		set_reg(machine->pc, at(sixteens[i], 0));
		set_slot(0, 16);
		set_slot(16 / machine->slot - 1, at("outermost", 4));
		snprintf(expected, sizeof(expected), "=%s outermost /outermost", sixteens[i]);
		ck_assert_str_eq(unwound(), expected);
	}
}
END_TEST

/* The routes differ, and the true chain is that of the compiled rules. */
START_TEST(reads_a_byte_where_libdwfl_cannot)
{
	start(X86, "by_one_byte");
	set_slot(0, 0x7710);
	set_slot(1, at("outermost", 4));
	describe(0);
	ck_assert_str_eq(scene.frames, "=by_one_byte outermost /outermost");
	describe(DWS_UNWIND_LIBDWFL);
	ck_assert_str_eq(scene.frames, "=by_one_byte /bad_frame");
}
END_TEST

#define WHOLE " outermost /outermost"

/*
 * What follows the first frame, by our rules and by libdwfl. That is kept from expressions which
 * might make it trap or loop, and NULL stands where its answer is not defined.
 */
static const struct {
	const char *function, *compiled, *by_libdwfl;
} rare_expressions[] = {
	{ "by_equal_operands", WHOLE, WHOLE },
	{ "by_largest_literal", WHOLE, WHOLE },
	{ "by_empty_skip", WHOLE, WHOLE },
	{ "by_minus_one", WHOLE, " /bad_frame" },
	{ "by_late_division", WHOLE, " /bad_frame" },
	{ "by_loop", WHOLE, " /bad_frame" },
	{ "by_wide_shifts", WHOLE, NULL },
	{ "by_register_name", WHOLE, NULL },
	{ "saves_a_byte", WHOLE, WHOLE },
	{ "divides_rax", WHOLE, " /bad_frame" },
	{ "reads_rax", " /no_register", " /no_register" },
};

START_TEST(evaluates_rare_expressions)
{
	start_in("inferred", X86, rare_expressions[_i].function);
	set_slot(1, at("outermost", 5));
	describe(0);
	ck_assert_str_eq(strchr(scene.frames, ' '), rare_expressions[_i].compiled);
	if (rare_expressions[_i].by_libdwfl) {
		describe(DWS_UNWIND_LIBDWFL);
		ck_assert_str_eq(strchr(scene.frames, ' '), rare_expressions[_i].by_libdwfl);
	}
}
END_TEST

START_TEST(an_expressions_frame_keeps_only_what_calls_preserve)
{
	start(X86, "by_fp_expression");
	set_reg("rbp", slot_address(0));
	set_reg("rbx", slot_address(1));
	set_slot(0, at("by_saved", 4));
	set_slot(1, at("outermost", 4));
	ck_assert_str_eq(unwound(), "=by_fp_expression by_saved outermost /outermost");
	tear_down();
	start_in("inferred", ARM64, "by_any_row");
	set_reg("x0", slot_address(2));
	set_slot(1, at("by_x0", 4));
	ck_assert_str_eq(unwound(), "=by_any_row by_x0 /no_register");
}
END_TEST

START_TEST(an_expression_may_lack_the_word_at_sp)
{
	start(X86, "by_memory");
	ck_assert_str_eq(unwound(), "=by_memory /stack_end");
}
END_TEST

START_TEST(ends_an_endless_expression)
{
	start(X86, "loops");
	ck_assert_str_eq(unwound(), "=loops /bad_frame");
}
END_TEST

/* libdw says that the third row starts where the first does. */
START_TEST(keeps_rows_apart_after_restore_state)
{
	static const unsigned int offsets[] = { 12, 9, 5, 0, 15, 8, 7, 4, 3 };
	const struct machine *machine = start(X86, "restores");

	set_slot(0, at("outermost", 4));
	set_slot(3, at("outermost", 8));
	for (size_t i = 0; i < ARRAY_SIZE(offsets); i++) {
		set_reg(machine->pc, at("restores", offsets[i]));
		ck_assert_str_eq(unwound(), "=restores outermost /outermost");
		ck_assert_uint_eq(scene.last.symbol_offset, offsets[i] / 4 == 1 ? 4 : 8);
	}
}
END_TEST

START_TEST(drops_the_thumb_bit)
{
	const struct machine *machine = start(OTHERS, "leaf");

	set_reg(machine->link, at("outermost", 5));
	ck_assert_str_eq(unwound(), "=leaf outermost /outermost");
	ck_assert_uint_eq(scene.last.address, at("outermost", 4));
}
END_TEST

START_TEST(a_warm_walk_allocates_nothing)
{
	enum dws_stop stop;
	int result;

	start(X86, "plain");
	set_slot(2, slot_address(8));
	set_slot(3, at("by_fp_expression", 4));
	set_slot(8, at("outermost", 4));
	ck_assert_str_eq(unwound(), "=plain by_fp_expression outermost /outermost");
	fail_allocation(1);
	result = try_unwind(NULL, &stop, NULL);
	ck_assert(!allocation_failed());
	ck_assert_int_eq(result, 0);
}
END_TEST

START_TEST(takes_the_link_register_once)
{
	const struct machine *machine = start(_i, "leaf");

	ck_assert_str_eq(unwound(), "=leaf /no_register");
	set_reg(machine->link, 0);
	ck_assert_str_eq(unwound(), "=leaf /outermost");
	set_reg(machine->link, at("plain", 4));
	set_slot(3, at("leaf", 4));
	ck_assert_str_eq(unwound(), "=leaf plain leaf /no_register");
}
END_TEST

START_TEST(keeps_a_popped_register)
{
	const struct machine *machine = start(_i, "popped");

	set_reg(machine->fp, slot_address(4));
	set_slot(0, at("by_fp", 4));
	set_slot(1, 1); /* no back chain */
	set_slot(4, at("outermost", 4));
	/* Elsewhere a slot below SP is in the red zone, and the register may hold anything. */
	ck_assert_str_eq(unwound(), _i < ARM64 ? "=popped by_fp outermost /outermost" :
						 "=popped by_fp /no_register");
}
END_TEST

START_TEST(does_not_decrement_above_a_signal_frame)
{
	start(_i, "plain");
	set_slot(3, at("trampoline", 0));
	set_slot(4, at("plain", 0));
	set_slot(5, slot_address(10));
	set_slot(13, at("outermost", 4));
	ck_assert_str_eq(unwound(), "=plain =trampoline =plain outermost /outermost");
	/* The handler ran on another stack. */
	set_slot(5, STACK - 0x10000);
	ck_assert_str_eq(unwound(), "=plain =trampoline =plain /stack_end");
}
END_TEST

START_TEST(stops_at_bad_frames)
{
	const struct machine *machine = start(_i, "stuck");

	set_slot(0, at("stuck", 4));
	ck_assert_str_eq(unwound(), "=stuck stuck /bad_frame");
	set_reg(machine->pc, at("plain", 0));
	set_slot(2, slot_address(0));
	set_slot(3, at("by_fp", 4));
	ck_assert_str_eq(unwound(), "=plain by_fp /bad_frame");
	/* libdwfl would follow this frame pointer, and make frames up. */
	set_slot(3, at("no_cfi", 4));
	set_slot(4, 1);
	ck_assert_str_eq(unwound(), "=plain no_cfi /no_cfi");
	set_slot(3, 0x1000);
	ck_assert_str_eq(unwound(), "=plain ? /no_mapping");
	ck_assert_ptr_null(scene.last.object);
}
END_TEST

static const char *const broken[][2] = {
	{ "no_cfa", "=no_cfa /bad_frame" },
	{ "unreadable_cfa", "=unreadable_cfa /bad_frame" },
	{ "unreadable_rule", "=unreadable_rule /bad_frame" },
	{ "loses_sp", "=loses_sp /bad_frame" },
	{ "divides_by_zero", "=divides_by_zero /bad_frame" },
	{ "pops_too_much", "=pops_too_much /bad_frame" },
	{ "pushes_for_ever", "=pushes_for_ever /bad_frame" },
	{ "jumps_into_an_operand", "=jumps_into_an_operand /bad_frame" },
	{ "reads_too_wide", "=reads_too_wide /bad_frame" },
	{ "reads_below_sp", "=reads_below_sp /bad_frame" },
	{ "reads_beyond", "=reads_beyond /stack_end" },
	{ "by_unheard_of_register", "=by_unheard_of_register /no_register" },
};

START_TEST(stops_at_broken_cfi)
{
	start(X86, broken[_i][0]);
	set_slot(0, at("outermost", 4));
	ck_assert_str_eq(unwound(), broken[_i][1]);
}
END_TEST

START_TEST(returns_through_any_register)
{
	const struct machine *machine = start(_i, "in_register");

	ck_assert_str_eq(unwound(), "=in_register /no_register");
	set_reg(machine->saved, at("outermost", 4));
	ck_assert_str_eq(unwound(), "=in_register outermost /outermost");
}
END_TEST

START_TEST(stops_without_pc_or_sp)
{
	const struct machine *machine = start(X86, "plain");

	set_mask(reg_named(machine->pc).mask);
	ck_assert_str_eq(unwound(), "=plain /no_register");
	set_mask(reg_named(machine->sp).mask);
	ck_assert_str_eq(unwound(), "/no_register");
}
END_TEST

START_TEST(stops_at_unusable_objects)
{
	struct dws_mapping jit = { .size = sizeof(jit), .start = 0x1000, .length = 0x1000 };
	const struct machine *machine = start(X86, "plain");

	ck_assert_int_eq(dws_maps_add(scene.maps, &jit, NULL), 0);
	set_slot(3, 0x2000);
	ck_assert_str_eq(unwound(), "=plain ? /no_object");
	ck_assert_str_eq(scene.last.object, "//anon");
	/* Another machine's file of the same name. */
	load_file(scene.maps, FIXTURE("frames/i386"), 0x100000);
	set_reg(machine->pc, 0x100000 + symbol_value(FIXTURE("frames/i386"), "plain"));
	ck_assert_str_eq(unwound(), "=? /no_object");
}
END_TEST

START_TEST(strips_signatures)
{
	static const unsigned int widths[] = { 39, 48, 52 };
	const struct machine *machine = start(_i, "leaf");

	for (size_t i = 0; i < ARRAY_SIZE(widths); i++) {
		uint64_t bias = BIT_ULL(widths[i] - 1),
			 signature = low_bits(55) & ~low_bits(widths[i]);

		/* The stack is low, as a thread's may be, and so does not give the width away. */
		load_file(scene.maps, scene.path, BIAS + bias);
		set_reg(machine->link, signature | (at("plain", 4) + bias));
		set_slot(3, BIT_ULL(54) | (at("outermost", 4) + bias));
		ck_assert_str_eq(unwound(), "=leaf plain outermost /outermost");
		ck_assert_uint_eq(scene.last.address, at("outermost", 4) + bias);
	}
	/* Bits that the stack's own address has are no signature. */
	set_reg(machine->sp, BIT_ULL(47));
	set_reg(machine->link, BIT_ULL(53) | BIT_ULL(45) | at("plain", 4));
	ck_assert_str_eq(unwound(), "=leaf ? /no_mapping");
	ck_assert_uint_eq(scene.last.address, BIT_ULL(45) | at("plain", 4));
}
END_TEST

START_TEST(reads_the_kernels_signal_frame)
{
	const unsigned int x0 = 39; /* struct rt_sigframe's slot for it */
	const struct machine *machine = start(_i, "leaf");

	set_reg(machine->link, at("sigreturn", 0));
	set_reg("vg", 2);
	ck_assert_str_eq(unwound(), "=leaf =sigreturn /stack_end");
	set_slot(x0 + 30, at("by_saved", 4));
	set_slot(x0 + 19, slot_address(90));
	set_slot(x0 + 31, slot_address(80));
	set_slot(x0 + 32, at("leaf", 0));
	set_slot(90, at("outermost", 4));
	ck_assert_str_eq(unwound(), "=leaf =sigreturn =leaf by_saved outermost /outermost");
	set_reg(machine->pc, at("sigreturn", 4));
	ck_assert_str_eq(unwound(), "=sigreturn =leaf by_saved outermost /outermost");
}
END_TEST

/*
 * The slots of the kernel's struct rt_sigframe that hold each register, from the handler's first
 * SP. x86 has no link register, and its frame starts with the handler's return address.
 */
static const struct {
	int machine;
	unsigned int pc, sp, link, saved, last;
} signal_frames[] = {
	{ X86, 22, 21, 0, 17, 22 },	    { X86 + 1, 20, 19, 0, 15, 20 },
	{ X86 + 2, 55, 48, 0, 49, 55 },	    { ARM, 55, 53, 54, 44, 55 },
	{ PPC32, 132, 101, 136, 114, 136 }, { PPC64, 77, 46, 81, 59, 81 },
	{ RISCV64, 38, 40, 39, 47, 69 },    { S390X, 43, 59, 58, 51, 84 },
};

START_TEST(reads_other_signal_frames)
{
	const struct machine *machine = start(signal_frames[_i].machine, "leaf");
	const unsigned int top = machine->slot == 4 ? 200 : 100;

	if (machine->link)
		set_reg(machine->link, at("sigreturn", 0));
	else
		set_slot(0, at("sigreturn", 0));
	set_slot(signal_frames[_i].last, 0);
	set_slot(signal_frames[_i].link ?: top - 10, at("by_saved", 4));
	set_slot(signal_frames[_i].saved, slot_address(top));
	set_slot(signal_frames[_i].sp, slot_address(top - 10));
	set_slot(signal_frames[_i].pc, at("leaf", 0));
	scene.sample.stack_size = (signal_frames[_i].last + 1) * machine->slot - 1;
	ck_assert_str_eq(unwound(), "=leaf =sigreturn /stack_end");
	set_slot(top, at("outermost", 4));
	ck_assert_str_eq(unwound(), "=leaf =sigreturn =leaf by_saved outermost /outermost");
	/* The signal came from a call through a bad pointer. */
	set_slot(signal_frames[_i].link ?: top - 10, at("calls", 4));
	set_slot(top - 10 + 3 + !machine->link, at("outermost", 4));
	for (uint64_t pc = 0; pc <= 0x10000; pc += 0x10000) {
		set_slot(signal_frames[_i].pc, pc);
		ck_assert_str_eq(unwound(), "=leaf =sigreturn =? ~calls outermost /outermost");
	}
	set_slot(signal_frames[_i].link ?: top - 10, 0x20000);
	ck_assert_str_eq(unwound(), "=leaf =sigreturn =? /no_mapping");
}
END_TEST

START_TEST(a_signal_frames_cfi_may_give_a_pc_of_zero)
{
	start(_i, "plain");
	set_slot(3, at("trampoline", 0));
	set_slot(4, 0);
	set_slot(5, slot_address(10));
	set_slot(10, at("calls", 4));
	set_slot(14, at("outermost", 4));
	ck_assert_str_eq(unwound(), "=plain =trampoline =? ~calls outermost /outermost");
}
END_TEST

/* Any other unmapped PC may be in code whose mapping was not recorded. */
START_TEST(a_sampled_pc_is_a_bad_call_only_next_to_zero)
{
	const struct machine *machine = start(ARM64, "leaf");

	set_reg(machine->link, at("calls", 4));
	set_reg(machine->pc, 8);
	ck_assert_str_eq(unwound(), "=? ~calls /stack_end");
	set_reg(machine->pc, 0x10000);
	ck_assert_str_eq(unwound(), "=? /no_mapping");
}
END_TEST

START_TEST(a_zero_below_other_frames_is_garbage)
{
	const struct machine *machine = start(_i, "plain");
	const bool is_chained = _i == PPC32 || _i == PPC64;

	set_slot(3, 0);
	set_slot(4, 0);
	set_slot(9, at("calls", 4));
	set_slot(10, at("calls", 4));
	set_slot(11, UINT64_MAX);
	ck_assert_str_eq(unwound(), "=plain /outermost");
	if (is_chained)
		set_slot(4, slot_address(8));
	else
		set_slot(20, at("plain", 16));
	ck_assert_str_eq(unwound(), "=plain /bad_frame");
	/* The same by a rule that is no plain one. */
	set_reg(machine->pc, at("by_fp_expression", 0));
	set_reg(machine->fp, slot_address(3));
	ck_assert_str_eq(unwound(), "=by_fp_expression /bad_frame");
}
END_TEST

/* As glibc's makecontext() does on riscv. */
START_TEST(cfi_may_end_a_stack_by_a_register_that_is_zero)
{
	const struct machine *machine = start(RISCV64, "in_register");

	set_reg(machine->saved, 0);
	set_slot(9, at("calls", 4));
	set_slot(20, at("plain", 16));
	ck_assert_str_eq(unwound(), "=in_register /outermost");
}
END_TEST

START_TEST(a_coroutine_ends_at_a_planted_return_address)
{
	start(ARM64, "plain");
	set_slot(3, at("by_saved", 0));
	ck_assert_str_eq(unwound(), "=plain =by_saved /outermost");
	/* Below other frames, it is only a pointer to a function. */
	set_slot(9, at("calls", 4));
	set_slot(20, at("plain", 16));
	ck_assert_str_eq(unwound(), "=plain =by_saved /bad_frame");
	set_slot(3, at("planted", 0));
	ck_assert_str_eq(unwound(), "=plain =planted /outermost");
	set_slot(3, at("runtime.goexit.abi0", 4));
	ck_assert_str_eq(unwound(), "=plain runtime.goexit.abi0 /outermost");
}
END_TEST

static const struct {
	int machine;
	unsigned int address; /* the slot of the return address in the caller's frame */
} chains[] = { { PPC32, 1 }, { PPC64, 2 }, { S390X, 14 } };

START_TEST(follows_back_chains)
{
	const struct machine *machine = start(chains[_i].machine, "leaf");
	struct dws_mapping jit = { .size = sizeof(jit), .start = 0x1000, .length = 0x1000 };

	ck_assert_int_eq(dws_maps_add(scene.maps, &jit, NULL), 0);
	/* The byte order is that of the file, though no frame has been in it. */
	set_reg(machine->pc, 0x1000);
	set_slot(0, slot_address(20));
	ck_assert_str_eq(unwound(), "=? /stack_end");
	scene.sample.stack_size = 0;
	set_reg(machine->pc, at("leaf", 0));
	set_reg(machine->link, 0x1010);
	ck_assert_str_eq(unwound(), "=leaf ? /stack_end");
	set_slot(0, slot_address(20));
	ck_assert_str_eq(unwound(), "=leaf ? /stack_end");
	set_slot(20 + chains[_i].address, 0x1020);
	set_slot(20 + 15, 0);
	/* On s390 the word may be anything, so the SP that the callee saved must agree. */
	if (chains[_i].machine == S390X)
		ck_assert_str_eq(unwound(), "=leaf ? /no_object");
	set_slot(20 + 15, slot_address(20));
	ck_assert_str_eq(unwound(), chains[_i].machine == S390X ? "=leaf ? ~? /no_object" :
								  "=leaf ? ~? /outermost");
	set_slot(20, slot_address(20));
	ck_assert_str_eq(unwound(), "=leaf ? ~? /no_object");
	set_slot(0, slot_address(20) + 1);
	ck_assert_str_eq(unwound(), "=leaf ? /no_object");
}
END_TEST

START_TEST(reports_failures)
{
	struct dws_error error;
	enum dws_stop stop;
	int result = 7;

	start(X86, "plain");
	set_slot(3, at("outermost", 4));
	/* A failed attempt leaves nothing behind that spoils the next. */
	for (unsigned long nth = 1; result; nth++) {
		fail_small_allocation(nth);
		result = try_unwind(NULL, &stop, NULL);
		ck_assert_int_eq(allocation_failed() ? -ENOMEM : 0, result);
	}
	ck_assert_str_eq(scene.frames, "=plain outermost");
	ck_assert_int_eq(try_unwind(&(int){ 7 }, &stop, NULL), 7);
	ck_assert_str_eq(scene.frames, "=plain");
	scene.options.flags = BIT_ULL(40);
	ck_assert_int_eq(try_unwind(NULL, &stop, NULL), -EINVAL);
	scene.options.flags = 0;
	scene.regs.count++;
	ck_assert_int_eq(try_unwind(NULL, &stop, &error), -EINVAL);
	ck_assert_ptr_nonnull(strstr(error.message, "mask"));
	scene.sample.size = 0;
	ck_assert_int_eq(try_unwind(NULL, &stop, NULL), -EINVAL);
	scene.options.size = 0;
	ck_assert_int_eq(try_unwind(NULL, &stop, NULL), -EINVAL);
	ck_assert_ptr_null(dws_stop_name(DWS_STOP_MAX_FRAMES + 1));
}
END_TEST

static pid_t one_thread(Dwfl *dwfl, void *result, void **thread)
{
	(void)dwfl;
	*thread = result;
	return 1;
}

static bool hand_over(Dwfl_Thread *thread, void *result)
{
	fail_allocation(1);
	*(int *)result = dws_regs_to_dwfl(&scene.regs, thread);
	ck_assert(!allocation_failed());
	return *(int *)result == 0;
}

static int compare_registers(Dwfl_Frame *frame, void *context)
{
	struct dws_reg reg = { .size = sizeof(reg) };
	const uint64_t fresh = scene.regs.mask & ~arch_of(scene.regs.arch)->stale;
	Dwarf_Word value;

	(void)context;
	ck_assert(dwfl_frame_pc(frame, &value, NULL));
	ck_assert_uint_eq(value, at("plain", 0));
	for (size_t i = 0; dws_reg_at(scene.regs.arch, i, DWS_REG_IN_FRAME, &reg) == 0; i++) {
		int unknown = dwfl_frame_reg(frame, (unsigned int)reg.dwarf, &value);

		if (reg.mask & fresh ? unknown || value != scene.by_perf[reg.perf] : unknown != 1)
			ck_abort_msg("%s: libdwfl has a wrong %s", scene.path, reg.name);
	}
	return DWARF_CB_ABORT;
}

/* As a program with its own Dwfl would; returns what dws_regs_to_dwfl() did. */
static int start_dwfl(void)
{
	static const Dwfl_Callbacks callbacks = { .find_debuginfo = dwfl_build_id_find_debuginfo };
	static const Dwfl_Thread_Callbacks thread = { .next_thread = one_thread,
						      .set_initial_registers = hand_over };
	Dwfl *dwfl = dwfl_begin(&callbacks);
	int result = 1, walked;

	ck_assert(dwfl_report_elf(dwfl, "frames", scene.path, -1, BIAS, true));
	ck_assert(dwfl_attach_state(dwfl, NULL, 1, &thread, &result));
	walked = dwfl_getthread_frames(dwfl, 1, compare_registers, NULL);
	dwfl_end(dwfl);
	ck_assert_int_eq(walked, result ? -1 : DWARF_CB_ABORT);
	return result;
}

START_TEST(hands_registers_to_libdwfl)
{
	const struct machine *machine = start(_i, "plain");
	uint64_t all = dws_arch_sample_mask(scene.regs.arch);

	for (unsigned int bit = 0; bit < 64; bit++)
		scene.by_perf[bit] = scene.by_perf[bit] ?: 0x100 + bit;
	set_mask(all);
	ck_assert_int_eq(start_dwfl(), 0);
	set_mask(all & ~reg_named(machine->fp).mask);
	ck_assert_int_eq(start_dwfl(), 0);
	set_mask(all & ~reg_named(machine->pc).mask);
	ck_assert_int_eq(start_dwfl(), -ENODATA);
	scene.regs.count = 0;
	ck_assert_int_eq(start_dwfl(), -EINVAL);
}
END_TEST

START_TEST(libdwfl_refuses_another_machines_registers)
{
	start(X86, "plain");
	ck_assert(!dws_arch_by_name("arm64", &scene.regs.arch, NULL));
	set_mask(dws_arch_sample_mask(scene.regs.arch));
	ck_assert_int_eq(start_dwfl(), -EINVAL);
}
END_TEST

/* On the sample "=plain by_fp outermost", which loses its last frame if @cut. */
static const struct {
	sample_check_fn *check;
	const char *expected;
	bool cut, passes;
	const char *says;
} verdicts[] = {
	{ check_chain, "plain by_fp outermost", false, true, NULL },
	{ check_chain, "plain ... by_fp *", false, true, NULL },
	{ check_chain, "plain outermost", false, false,
	  "a.c:7: expected plain outermost (outermost), got plain by_fp outermost (outermost)" },
	{ check_chain, "plain by_f outermost", false, false, NULL },
	{ check_chain, "plain =by_fp outermost", false, false, NULL },
	{ check_chain, "plain ~by_fp outermost", false, false, NULL },
	{ check_chain, "plain by_fp outermost *", false, false, NULL },
	{ check_chain, "plain ... leaf", false, false, NULL },
	{ check_chain, "plain by_fp", true, false,
	  "a.c:7: expected plain by_fp (outermost), got plain by_fp (stack_end)" },
	{ check_cut_chain, "plain by_fp outermost", true, true, NULL },
	{ check_cut_chain, "plain by_fp", true, false, NULL },
	{ check_cut_chain, "plain leaf outermost", true, false, NULL },
	{ check_cut_chain, "plain by_fp outermost main", false, false, NULL },
	{ check_regs, "rsp=bf000000 rip=PC", false, true, NULL },
	{ check_regs, "rsp=bf000001 rip=PC", false, false,
	  "a.c:7: expected rsp = 0xbf000001, got 0xbf000000 (perf's register 7)" },
	{ check_regs, "rip=PC", false, false, NULL },
	{ check_regs, "rax=0 rsp=bf000000 rip=PC", false, false, NULL },
};

/* The judge of cases/unwind and cases/regs must be able to fail. */
START_TEST(sample_runner_judges)
{
	const char *expected = verdicts[_i].expected, *pc = strstr(expected, "PC");
	char text[64], said[2048] = "";
	struct sample_report report = {
		.place = "a.c:7",
		.mismatches = fmemopen(said, sizeof(said), "w"),
		.matches = fopen("/dev/null", "w"),
	};
	struct fault fault;

	start(X86, "plain");
	set_slot(2, slot_address(8));
	set_slot(3, at("by_fp", 4));
	if (!verdicts[_i].cut)
		set_slot(8, at("outermost", 4));
	fault = (struct fault){ .ip = at("plain", 0), .regs = scene.regs, .sample = scene.sample };
	if (pc)
		snprintf(text, sizeof(text), "%.*s%" PRIx64, (int)(pc - expected), expected,
			 fault.ip);
	ck_assert_int_eq(verdicts[_i].check(pc ? text : expected, &fault, scene.maps, &report),
			 verdicts[_i].passes);
	fclose(report.mismatches);
	fclose(report.matches);
	said[strcspn(said, "\n")] = '\0';
	if (verdicts[_i].says)
		ck_assert_str_eq(said, verdicts[_i].says);
	ck_assert_int_eq(!*said, verdicts[_i].passes);
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_checked_fixture(tcase, NULL, tear_down);
	tcase_add_loop_test(tcase, walks_to_the_outermost_frame, 0, ALL);
	tcase_add_loop_test(tcase, recovers_callee_saved_registers, 0, ALL);
	tcase_add_loop_test(tcase, evaluates_expressions, 0, ALL);
	tcase_add_loop_test(tcase, evaluates_each_operation, 0, OTHERS);
	tcase_add_test(tcase, keeps_rows_apart_after_restore_state);
	tcase_add_test(tcase, reads_a_byte_where_libdwfl_cannot);
	tcase_add_loop_test(tcase, evaluates_rare_expressions, 0, ARRAY_SIZE(rare_expressions));
	tcase_add_test(tcase, an_expressions_frame_keeps_only_what_calls_preserve);
	tcase_add_test(tcase, an_expression_may_lack_the_word_at_sp);
	tcase_add_test(tcase, ends_an_endless_expression);
	tcase_add_test(tcase, drops_the_thumb_bit);
	tcase_add_test(tcase, a_warm_walk_allocates_nothing);
	tcase_add_loop_test(tcase, takes_the_link_register_once, ARM64, ALL);
	tcase_add_loop_test(tcase, keeps_a_popped_register, 0, ALL);
	tcase_add_loop_test(tcase, does_not_decrement_above_a_signal_frame, 0, ALL);
	tcase_add_loop_test(tcase, stops_at_bad_frames, 0, ALL);
	tcase_add_loop_test(tcase, stops_at_broken_cfi, 0, ARRAY_SIZE(broken));
	tcase_add_loop_test(tcase, returns_through_any_register, 0, ALL);
	tcase_add_test(tcase, stops_without_pc_or_sp);
	tcase_add_test(tcase, stops_at_unusable_objects);
	tcase_add_loop_test(tcase, strips_signatures, ARM64, OTHERS);
	tcase_add_loop_test(tcase, reads_the_kernels_signal_frame, ARM64, OTHERS);
	tcase_add_loop_test(tcase, reads_other_signal_frames, 0, ARRAY_SIZE(signal_frames));
	tcase_add_loop_test(tcase, a_signal_frames_cfi_may_give_a_pc_of_zero, X86, ARM64);
	tcase_add_test(tcase, a_sampled_pc_is_a_bad_call_only_next_to_zero);
	tcase_add_loop_test(tcase, a_zero_below_other_frames_is_garbage, 0, ALL);
	tcase_add_test(tcase, cfi_may_end_a_stack_by_a_register_that_is_zero);
	tcase_add_test(tcase, a_coroutine_ends_at_a_planted_return_address);
	tcase_add_loop_test(tcase, follows_back_chains, 0, ARRAY_SIZE(chains));
	tcase_add_test(tcase, reports_failures);
	tcase_add_loop_test(tcase, hands_registers_to_libdwfl, 0, ALL);
	tcase_add_test(tcase, libdwfl_refuses_another_machines_registers);
	tcase_add_loop_test(tcase, sample_runner_judges, 0, ARRAY_SIZE(verdicts));
}
