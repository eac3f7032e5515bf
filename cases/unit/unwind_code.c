// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Unwinding through compiled code (fixtures/code.c): without CFI, PLT stubs, inlined functions. */
#include <errno.h>

#include "cases/unit/support/failing_alloc.h"
#include "cases/unit/support/made_stack.h"
#include "lib/maps/maps.h"
#include "lib/elf/image.h"
#include "lib/unwind/cache.h"

#define JIT 0x1000

/* Of machines[], those that have a decoder. */
static const int decoded[] = { X86, X86 + 2, ARM64, ARM, PPC64, RISCV64, S390X };
#define WITH_RECORDS 3 /* the first of them, whose frame records are alike */
#define FIRST (X86_DECODER ? 0 : 2)

static struct mapped_file *the_file(void)
{
	struct mapped_file *file = maps_window(scene.maps, at("leaf", 0))->file;

	ck_assert_int_eq(file_read(file, scene.files), 0);
	return file;
}

static struct function function_at(uint64_t address)
{
	struct function function;

	ck_assert_int_eq(file_function(the_file(), address - BIAS, &function), 0);
	return function;
}

static struct insn insn_at(uint64_t address)
{
	struct insn insn;

	ck_assert(file_decode(the_file(), address - BIAS, &insn));
	return insn;
}

/* The return address of @caller's first call of @callee, whose address goes to @target. */
static uint64_t after_call(const char *caller, const char *callee, uint64_t *target)
{
	struct decoder_state state = {};
	struct insn insn;

	for (uint64_t pc = at(caller, 0);;) {
		ck_assert(file_decode_next(the_file(), &state, pc - BIAS, &insn));
		pc += insn.length;
		if (insn.flow == FLOW_CALL && insn.target_reg == REG_NONE &&
		    strcmp(function_at(BIAS + insn.target).name ?: "", callee) == 0) {
			if (target)
				*target = BIAS + insn.target;
			return pc;
		}
	}
}

/* As just after the call. The stack ends there. */
static void return_to(uint64_t address)
{
	if (scene.machine->link)
		set_reg(scene.machine->link, address);
	else
		set_slot(0, address);
}

static const struct slot *slot_of(const struct rule *rule, reg_t reg)
{
	for (unsigned int i = 0; i < rule->slot_count; i++)
		if (rule->slots[i].reg == reg)
			return &rule->slots[i];
	return NULL;
}

/* Either may be early to use the frame pointer or a saved copy; they may not contradict. */
static void check_against_cfi(const struct rule *inferred, const struct rule *cfi, uint64_t pc)
{
	bool agree = inferred->kind == RULE_INFERRED && cfi->kind == RULE_PLAIN;

	if (inferred->cfa_reg == cfi->cfa_reg)
		agree &= inferred->cfa_offset == cfi->cfa_offset;
	if (inferred->return_reg == REG_NONE)
		agree &= cfi->return_reg == REG_NONE &&
			 inferred->return_offset == cfi->return_offset;
	for (unsigned int i = 0; i < inferred->slot_count; i++) {
		const struct slot *slot = slot_of(cfi, inferred->slots[i].reg);

		agree &= slot ? slot->offset == inferred->slots[i].offset :
				(cfi->kept & BIT_ULL(inferred->slots[i].reg)) != 0;
	}
	for (unsigned int i = 0; i < cfi->slot_count; i++)
		agree &= slot_of(inferred, cfi->slots[i].reg) ||
			 (inferred->kept & BIT_ULL(cfi->slots[i].reg));
	if (!agree)
		ck_abort_msg("%s: the inferred rule at %#jx is not the CFI's", scene.path,
			     (uintmax_t)pc);
}

/* Where calls do not push, clang's CFI is true only at those; nor does it show that a callee has
 * popped. Padding is on no path. */
static bool is_described(const struct insn *insn, const char *function)
{
	return insn->flow == FLOW_CALL ||
	       (!scene.machine->link && !insn->is_nop && strcmp(function, "takes_triples") != 0);
}

/* Counts the rules that were found. With @stripped, no function's start is known. */
static unsigned int infer_each_instruction(const char *name, bool stripped)
{
	const struct function function = function_at(at(name, 0));
	struct mapped_file *file = the_file();
	unsigned int found = 0;
	struct draft draft;
	struct insn insn;
	struct rule cfi;

	for (uint64_t pc = function.start; pc < function.end; pc += insn.length) {
		struct route route = route_to(
			file->rules, stripped ? &(struct function){} : &function, pc, true);

		insn = insn_at(BIAS + pc);
		if (!is_described(&insn, name))
			continue;
		route.in_call = insn.flow == FLOW_CALL;
		route.goal += route.in_call ? insn.length - 1 : 0;
		ck_assert(infer_rule(file, &file->rules->abi, &route, &draft));
		ck_assert(rule_from_cfi(file->rules, pc, true, &cfi));
		if (stripped && draft.rule.kind == RULE_NONE)
			continue;
		/* While a loop probes the stack, the CFI counts from where it will end. */
		if (cfi.kind == RULE_PLAIN)
			check_against_cfi(&draft.rule, &cfi, pc);
		found++;
	}
	return found;
}

START_TEST(infers_what_the_cfi_says)
{
	static const char *const names[] = { "calls_leaf", "busy",	    "variable", "huge",
					     "tail",	   "takes_triples", "aligned" };

	start_in("described", decoded[_i], "leaf");
	unwound();
	for (size_t i = 0; i < ARRAY_SIZE(names); i++) {
		/* ppc64 takes a large or aligned frame down by loading the back chain. */
		bool by_chain = decoded[_i] == PPC64 && (i == 2 || i == 3 || i == 6);

		if (!(by_chain && i == 6))
			ck_assert_uint_gt(infer_each_instruction(names[i], false), 0);
		ck_assert_msg(infer_each_instruction(names[i], true) || by_chain, "%s", names[i]);
	}
	if (scene.machine->link && decoded[_i] != ARM64 && decoded[_i] != PPC64)
		ck_assert_uint_gt(infer_each_instruction("tail_by_pointer", true), 0);
}
END_TEST

/* At its return, all of the frame is gone, whatever the CFI says. */
START_TEST(corrects_the_cfi_of_an_epilogue)
{
	const struct machine *machine = start_in("described", decoded[_i], "leaf");
	const uint64_t caller = after_call("tail", "imported@plt", NULL);

	set_reg(machine->fp, decoded[_i] == ARM ? slot_address(2) : STACK + 0x10000);
	set_reg(machine->link, caller);
	/* arm returns by popping two words, or four. */
	set_slot(1, caller);
	set_slot(3, caller);
	scene.options.max_frames = 2;
	for (int i = 0; i < 2; i++) {
		uint64_t pc = at(i ? "variable" : "calls_leaf", 0);

		while (insn_at(pc).flow != FLOW_RETURN)
			pc += insn_at(pc).length;
		set_reg(machine->pc, pc);
		unwound();
		ck_assert_uint_eq(scene.last.address, caller);
	}
}
END_TEST

START_TEST(takes_only_a_caller_that_called)
{
	start_in("bare", decoded[_i], "leaf");
	if (arch_of(scene.regs.arch)->frame_record == RECORD_CHAIN)
		set_slot(0, 1);
	return_to(after_call("calls_leaf", "leaf", NULL));
	ck_assert_str_eq(unwound(), "=leaf ~calls_leaf /stack_end");
	scene.options.flags = DWS_UNWIND_CFI_ONLY;
	ck_assert_str_eq(unwound(), "=leaf /no_cfi");
	scene.options.flags = 0;
	return_to(at("calls_leaf", insn_at(at("calls_leaf", 0)).length));
	ck_assert_str_eq(unwound(), "=leaf /no_cfi");
	return_to(0x5000);
	ck_assert_str_eq(unwound(), "=leaf /no_cfi");
	return_to(after_call("entry", "other@plt", NULL));
	ck_assert_str_eq(unwound(), "=leaf ~entry /outermost");
}
END_TEST

/* As if the file were stripped. */
static void forget_symbols(void)
{
	the_file()->symbols.count = 0;
}

START_TEST(needs_no_symbol_for_code_that_returns)
{
	uint64_t caller;

	start_in("bare", decoded[_i], "leaf");
	caller = after_call("calls_leaf", "leaf", NULL);
	forget_symbols();
	return_to(caller);
	ck_assert_str_eq(unwound(), "=? ~? /stack_end");
	ck_assert_uint_eq(scene.last.address, caller);
}
END_TEST

/* As musl's caller of main(), which ends by calling exit(). */
START_TEST(finds_the_start_of_nameless_code_that_never_returns)
{
	uint64_t caller, outer;

	start_in("bare", X86, "leaf");
	caller = after_call("never_returns", "imported@plt", NULL);
	outer = after_call("entry", "other@plt", NULL);
	forget_symbols();
	set_slot(0, caller);
	set_slot(2, outer);
	ck_assert_str_eq(unwound(), "=? ~? ~? /outermost");
}
END_TEST

START_TEST(trusts_a_return_address_whose_call_leads_here)
{
	uint64_t fresh, stale, entry;

	start_in("bare", decoded[_i], "spin");
	fresh = after_call("calls_spin", "spin", &entry);
	stale = after_call("busy", "imported@plt", NULL);
	forget_symbols();
	set_reg(scene.machine->pc, entry + insn_at(entry).length);
	set_slot(0, 1); /* no back chain */
	ck_assert_str_eq(unwound(), "=? /no_cfi");
	return_to(fresh);
	unwound();
	ck_assert_uint_eq(scene.last.address, fresh);
	return_to(stale);
	ck_assert_str_eq(unwound(), "=? /no_cfi");
	return_to(0x5000);
	ck_assert_str_eq(unwound(), "=? /no_cfi");
}
END_TEST

START_TEST(steps_out_of_plt_stubs)
{
	const struct machine *machine = start_in("described", decoded[_i], "leaf");
	uint64_t stub, caller = after_call("busy", "imported@plt", &stub);

	return_to(caller);
	set_reg(machine->pc, stub);
	ck_assert_str_eq(unwound(), "=imported@plt ~busy /stack_end");
	/* x86's stub has pushed a number by its last instruction. */
	if (!machine->link)
		set_slot(1, caller), set_slot(0, 0);
	set_reg(machine->pc, stub + (!machine->link ? 11 : decoded[_i] == S390X ? 12 : 8));
	ck_assert_str_eq(unwound(), "=imported@plt ~busy /stack_end");
	/* ppc64's table has no header among its stubs. */
	if (decoded[_i] != PPC64) {
		set_reg(machine->pc, BIAS + the_file()->stubs.at[0].start);
		ck_assert_str_eq(unwound(), "=? ~busy /stack_end");
	}
	/* Its relocation has no symbol, only the address of the function that chooses. On i386, lld
	 * moves the symbol to the stub, and on riscv it writes an address from before relaxation.
	 */
	if (decoded[_i] != RISCV64)
		after_call("calls_chosen", decoded[_i] == X86 + 2 ? "a_choice" : "a_choice@plt",
			   NULL);
}
END_TEST

START_TEST(decompresses_only_debug_frame)
{
	GElf_Shdr header;

	start_in("debug_frame", decoded[_i], "leaf");
	return_to(after_call("calls_leaf", "leaf", NULL));
	describe(0);
	ck_assert_str_eq(scene.frames, "=leaf calls_leaf /stack_end");
	ck_assert(gelf_getshdr(elf_section_named(the_file()->elf.handle, ".debug_info"), &header));
	ck_assert_uint_eq(header.sh_type, SHT_PROGBITS);
	ck_assert_uint_ne(header.sh_flags & SHF_COMPRESSED, 0);
	ck_assert_str_eq(unwound(), "=leaf calls_leaf /stack_end");
}
END_TEST

static void enter_jit(const char *path, uint64_t flags)
{
	struct dws_mapping jit = {
		.size = sizeof(jit), .start = JIT, .length = 0x1000, .path = path, .flags = flags
	};

	ck_assert_int_eq(dws_maps_add(scene.maps, &jit, NULL), 0);
	set_reg(scene.machine->pc, JIT);
	set_reg(scene.machine->fp, slot_address(2));
	set_slot(2, slot_address(6));
	set_slot(3, JIT + 0x20);
	set_slot(6, slot_address(20));
}

START_TEST(follows_frame_records_through_anonymous_code)
{
	const struct machine *machine = start_in("described", decoded[_i], "leaf");

	enter_jit("/memfd:code (deleted)", 0);
	ck_assert_str_eq(unwound(), "=? ~? /stack_end");
	set_slot(7, after_call("variable", "other@plt", NULL));
	ck_assert_str_eq(unwound(), "=? ~? ~variable /stack_end");
	/* Its SP may be wrong from there on, so even CFI's callers must follow a call. */
	set_slot(21, at("leaf", machine->link ? 4 : 1));
	ck_assert_str_eq(unwound(), "=? ~? ~variable /bad_frame");
	set_slot(7, at("leaf", machine->link ? 4 : 1));
	ck_assert_str_eq(unwound(), "=? ~? /no_object");
	set_slot(2, slot_address(2));
	ck_assert_str_eq(unwound(), "=? ~? /no_object");
	set_reg(machine->fp, slot_address(2) + 1);
	ck_assert_str_eq(unwound(), "=? /no_object");
	/* Whether a missing file kept frame pointers is not known. */
	enter_jit("/missing", 0);
	ck_assert_str_eq(unwound(), "=? /no_object");
	enter_jit(NULL, DWS_MAPPING_MISSING);
	ck_assert_str_eq(unwound(), "=? /no_object");
	enter_jit(NULL, DWS_MAPPING_DATA);
	ck_assert_str_eq(unwound(), "=? /no_object");
	set_reg(machine->pc, at("leaf", 0));
	return_to(JIT + 0x20);
	ck_assert_str_eq(unwound(), "=leaf ? /no_object");
	tear_down();
	start_in("bare", decoded[_i], "leaf");
	enter_jit(NULL, DWS_MAPPING_DATA);
	set_reg(machine->pc, at("leaf", 0));
	return_to(JIT + 0x20);
	ck_assert_str_eq(unwound(), "=leaf /no_cfi");
}
END_TEST

START_TEST(finds_sp_from_the_callers_record)
{
	start_in("described", ARM64, "leaf");
	enter_jit(NULL, 0);
	set_slot(7, after_call("aligned", "other@plt", NULL));
	set_slot(20, 0);
	set_slot(21, after_call("calls_leaf", "leaf", NULL));
	ck_assert_str_eq(unwound(), "=? ~? ~aligned calls_leaf /stack_end");
	set_slot(7, after_call("calls_leaf", "leaf", NULL));
	ck_assert_str_eq(unwound(), "=? ~? ~calls_leaf /no_register");
}
END_TEST

START_TEST(riscv_has_its_record_below_the_frame_pointer)
{
	start_in("described", RISCV64, "leaf");
	enter_jit(NULL, 0);
	set_slot(0, 0);
	set_slot(1, after_call("calls_leaf", "leaf", NULL));
	set_slot(3, 0);
	ck_assert_str_eq(unwound(), "=? ~calls_leaf /outermost");
}
END_TEST

static const char *inlined_at(uint64_t address)
{
	const char *const *list, *const *again;
	size_t count;

	ck_assert_int_eq(dws_maps_inlined(scene.maps, address, &list, &count), 0);
	ck_assert_int_eq(dws_maps_inlined(scene.maps, address, &again, &count), 0);
	ck_assert_ptr_eq(again, list);
	scene.frames[0] = '\0';
	for (size_t i = 0; i < count; i++)
		append("", list[i]);
	return scene.frames;
}

START_TEST(lists_inlined_functions)
{
	start_in("debug_frame", decoded[_i], "leaf");
	ck_assert_str_eq(inlined_at(after_call("with_inlines", "imported@plt", NULL) - 1),
			 "innermost between");
	ck_assert_str_eq(inlined_at(after_call("with_inlines", "other@plt", NULL) - 1), "");
	ck_assert_str_eq(inlined_at(BIAS), "");
	ck_assert_str_eq(inlined_at(0), "");
	tear_down();
	start_in("bare", decoded[_i], "leaf");
	ck_assert_str_eq(inlined_at(after_call("with_inlines", "imported@plt", NULL) - 1), "");
}
END_TEST

START_TEST(survives_each_failed_allocation)
{
	const struct machine *machine = start_in("described", ARM64, "leaf");
	uint64_t stub, caller = after_call("with_inlines", "imported@plt", &stub);
	bool failed = true;

	for (unsigned long nth = 1; failed; nth++) {
		enum dws_stop stop;
		int result;

		dws_maps_free(scene.maps);
		dws_files_free(scene.files);
		ck_assert_int_eq(dws_files_new(NULL, &scene.files), 0);
		ck_assert_int_eq(dws_maps_new(scene.files, &scene.maps), 0);
		load_file(scene.maps, scene.path, BIAS);
		set_reg(machine->pc, stub);
		return_to(caller);
		fail_small_allocation(nth);
		result = try_unwind(NULL, &stop, NULL);
		failed = allocation_failed();
		ck_assert_int_eq(result, failed ? -ENOMEM : 0);
		describe(0);
		ck_assert_str_eq(scene.frames, "=imported@plt ~with_inlines /stack_end");
	}
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_checked_fixture(tcase, NULL, tear_down);
	tcase_add_loop_test(tcase, infers_what_the_cfi_says, FIRST, ARRAY_SIZE(decoded));
	tcase_add_loop_test(tcase, corrects_the_cfi_of_an_epilogue, 2, ARRAY_SIZE(decoded));
	tcase_add_loop_test(tcase, needs_no_symbol_for_code_that_returns, FIRST,
			    ARRAY_SIZE(decoded));
	tcase_add_loop_test(tcase, takes_only_a_caller_that_called, FIRST, ARRAY_SIZE(decoded));
	tcase_add_loop_test(tcase, trusts_a_return_address_whose_call_leads_here, FIRST,
			    ARRAY_SIZE(decoded));
	tcase_add_loop_test(tcase, steps_out_of_plt_stubs, FIRST, ARRAY_SIZE(decoded));
	tcase_add_loop_test(tcase, decompresses_only_debug_frame, FIRST, ARRAY_SIZE(decoded));
	tcase_add_loop_test(tcase, follows_frame_records_through_anonymous_code, FIRST,
			    WITH_RECORDS);
	if (X86_DECODER)
		tcase_add_test(tcase, finds_the_start_of_nameless_code_that_never_returns);
	tcase_add_test(tcase, finds_sp_from_the_callers_record);
	tcase_add_test(tcase, riscv_has_its_record_below_the_frame_pointer);
	tcase_add_loop_test(tcase, lists_inlined_functions, FIRST, ARRAY_SIZE(decoded));
	tcase_add_test(tcase, survives_each_failed_allocation);
}
