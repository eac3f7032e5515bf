// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * The rules that are read from code, as the assembly in fixtures/inferred states them.
 *
 * "rsp+16 ra@-8 rbx@-16 rbp? call" has the CFA at rsp plus 16, the return address and rbx at those
 * offsets from the CFA, and rbp lost. "ra=x30" has the return address in a register. Other
 * callee-saved registers are unchanged. "call" says that a search crossed one, and "assumed" that
 * it did not see what the callee pops. A rule that is not inferred starts with its kind.
 */
#include <inttypes.h>

#include "cases/unit/support/failing_alloc.h"
#include "cases/unit/support/made_stack.h"
#include "lib/elf/sections.h"
#include "lib/maps/linkage.h"
#include "lib/maps/maps.h"
#include "lib/unwind/cache.h"
#include "lib/unwind/infer/shape.h"

static const int fixtures[] = { X86, X86 + 2, ARM64, ARM, S390X };
#define FIRST (X86_DECODER ? 0 : 2)

struct expectation {
	uint64_t address;
	unsigned int line;
	bool in_call;
	const char *way, *text;
};

static void print_register(FILE *out, const struct frame_abi *abi, const struct rule *rule,
			   const struct arch_reg *reg)
{
	const bool is_preserved = reg->dwarf != abi->sp && (reg->roles & ROLE_CALLEE_SAVED);
	const bool is_kept = rule->kept & BIT_ULL(reg->dwarf);

	for (uint32_t i = 0; i < rule->slot_count; i++)
		if (rule->slots[i].reg == reg->dwarf)
			fprintf(out, " %s@%" PRId32, reg->name, rule->slots[i].offset);
	if (is_kept && !is_preserved)
		fprintf(out, " %s=%s", reg->name, reg->name);
	if (!is_kept && is_preserved && !(rule->saved & BIT_ULL(reg->dwarf)))
		fprintf(out, " %s?", reg->name);
}

static void print_rule(FILE *out, const struct frame_abi *abi, const struct rule *rule)
{
	static const char *const kinds[RULE_OUTERMOST + 1] = {
		[RULE_NONE] = "none",		[RULE_INFERRED] = "",
		[RULE_ENTRY] = "entry",		[RULE_PLANTED] = "planted",
		[RULE_PLAIN] = "plain ",	[RULE_INDEXED] = "indexed",
		[RULE_GENERAL] = "general",	[RULE_SIGRETURN] = "sigreturn",
		[RULE_OUTERMOST] = "outermost",
	};

	fputs(kinds[rule->kind], out);
	if (rule->kind != RULE_INFERRED && rule->kind != RULE_PLAIN)
		return;
	fprintf(out, "%s%+" PRId32, arch_reg_by_dwarf(abi->arch, rule->cfa_reg)->name,
		rule->cfa_offset);
	if (rule->return_reg == REG_NONE)
		fprintf(out, " ra@%" PRId32, rule->return_offset);
	else
		fprintf(out, " ra=%s", arch_reg_by_dwarf(abi->arch, rule->return_reg)->name);
	for (unsigned int number = 0; number < PLAIN_REGS; number++)
		if (arch_reg_by_dwarf(abi->arch, number))
			print_register(out, abi, rule, arch_reg_by_dwarf(abi->arch, number));
}

static void print_search(FILE *out, struct mapped_file *file, const struct expectation *expected)
{
	const uint64_t goal = expected->address - expected->in_call;
	const struct frame_abi *abi = &file->rules->abi;
	struct function function;
	struct draft draft;
	struct route route;
	bool crossed_call, done = false;

	ck_assert_int_eq(file_function(file, goal, &function), 0);
	route = route_to(file->rules, &function, goal, !expected->in_call);
	for (unsigned long nth = 1; !done; nth++) {
		fail_allocation(nth);
		done = (strcmp(expected->way, "entry") != 0 ? infer_from_return : infer_from_entry)(
			file, abi, &route, &draft, &crossed_call);
		ck_assert_int_eq(allocation_failed(), !done);
	}
	print_rule(out, abi, &draft.rule);
	if (draft.rule.kind == RULE_NONE)
		return;
	fputs(crossed_call ? " call" : "", out);
	fputs(file->code->callee_may_pop && draft.assumed_pop ? " assumed" : "", out);
}

static void print_site(FILE *out, const struct expectation *expected)
{
	const uint64_t address = BIAS + expected->address - expected->in_call;
	const struct window *window = maps_window(scene.maps, address);
	struct site *site = NULL;
	int result = -ENOMEM;

	for (unsigned long nth = 1; result; nth++) {
		fail_allocation(nth);
		result = cache_site(scene.files, window->file, window_offset(window, address),
				    !expected->in_call, &site);
		ck_assert_int_eq(result, allocation_failed() ? -ENOMEM : 0);
	}
	print_rule(out, &site->rules->abi, &site->rule);
	fputs(expected->in_call && site->is_exact ? " exact" : "", out);
}

static struct mapped_file *open_fixture(int machine)
{
	start_in("inferred", machine, "callee");
	unwound();
	return maps_window(scene.maps, at("callee", 0))->file;
}

/* Each rule is also sought with each allocation failing, which must be reported. */
START_TEST(finds_the_stated_rules)
{
	struct mapped_file *file = open_fixture(fixtures[_i]);
	const Elf_Data *data = elf_rawdata(elf_section_named(file->elf.handle, ".expected"), NULL);
	struct reader records = { data->d_buf, data->d_size, file->elf.big_endian, false };

	ck_assert_uint_gt(records.left, 0);
	while (records.left) {
		struct expectation expected;
		char found[256] = "";
		FILE *out = fmemopen(found, sizeof(found), "w");

		ck_assert_ptr_nonnull(out);
		expected.address = read_uint(&records, 4);
		expected.line = (unsigned int)read_uint(&records, 4);
		expected.in_call = read_uint(&records, 4);
		expected.way = read_text(&records);
		expected.text = read_text(&records);
		if (strcmp(expected.way, "rule") == 0)
			print_site(out, &expected);
		else
			print_search(out, file, &expected);
		fclose(out);
		ck_assert_msg(strcmp(found, expected.text) == 0,
			      "%s.S:%u: %s: expected \"%s\", got \"%s\"", scene.machine->file,
			      expected.line, expected.way, expected.text, found);
	}
}
END_TEST

START_TEST(tells_a_program_from_a_library)
{
	ck_assert_int_eq(file_is_program(open_fixture(fixtures[_i])), fixtures[_i] == S390X);
}
END_TEST

START_TEST(reads_no_code_beyond_a_segment)
{
	const struct mapped_file *file = open_fixture(ARM64);

	vec_for_each(segment, &file->elf.segments) {
		const uint64_t last = segment->address + segment->size - 1;

		ck_assert_ptr_nonnull(file_bytes(file, last, 1));
		ck_assert_ptr_null(file_bytes(file, last, 2));
	}
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_checked_fixture(tcase, NULL, tear_down);
	tcase_add_loop_test(tcase, finds_the_stated_rules, FIRST, ARRAY_SIZE(fixtures));
	tcase_add_test(tcase, reads_no_code_beyond_a_segment);
	tcase_add_loop_test(tcase, tells_a_program_from_a_library, FIRST, ARRAY_SIZE(fixtures));
}
