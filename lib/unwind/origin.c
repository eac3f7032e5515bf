// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Knows the code in which a stack starts: that of a program, a thread or a coroutine. Much of it
 * has no CFI, or CFI that claims a caller.
 */
#include "lib/elf/idioms.h"
#include "lib/unwind/cache.h"

/* A program's entry point reaches its calls within this many bytes. */
#define ENTRY_CODE 128

/* Older linkers give a library an entry point too, which is just its first function. */
static bool is_program(const struct elf_file *elf)
{
	return elf->has_interpreter || elf->header.e_type == ET_EXEC;
}

/*
 * Whether the code runs straight from the entry point to a call that ends at or after @address, as
 * in ld.so. A call may never return, and another function may then follow it. So with @first_only,
 * the call must be the first one.
 */
static bool runs_from_entry(const struct mapped_file *file, uint64_t address, bool first_only)
{
	struct decoder_state state = { .mode = file->elf.header.e_entry & file->arch->mode_bits };
	const uint64_t entry = file->elf.header.e_entry - state.mode;
	bool after_call = false;
	struct insn insn;

	if (address - entry >= ENTRY_CODE)
		return false;
	for (uint64_t pc = entry; pc - entry < ENTRY_CODE; pc += insn.length) {
		if (!file_decode_next(file, &state, pc, &insn) ||
		    (insn.flow != FLOW_NEXT && insn.flow != FLOW_CALL))
			return false;
		if (after_call && (first_only || is_padding_after_call(file->code, &insn)))
			return false;
		after_call = insn.flow == FLOW_CALL;
		if (after_call && pc + insn.length > address)
			return true;
	}
	return false;
}

static bool is_entry_code(const struct site *site, const struct function *function,
			  uint64_t address)
{
	const struct mapped_file *file = site->rules->file;
	const bool described = rule_is_described(&site->rule);
	const bool has_symbol = function->end && !function->is_label;

	if (!file->elf.header.e_entry ||
	    (has_symbol &&
	     function->start != (file->elf.header.e_entry & site->rules->abi.code_mask)))
		return false;
	if (has_symbol && is_program(&file->elf))
		return true;
	return runs_from_entry(file, address, described) && (!described || is_program(&file->elf));
}

/* These functions start a Go stack. Go's linker says so in the CFI only with a link register. */
static bool starts_go_stack(const char *name)
{
	static const char *const firsts[] = { "runtime.goexit", "runtime.rt0_go" };

	for (size_t i = 0; name && i < ARRAY_SIZE(firsts); i++) {
		const size_t length = strlen(firsts[i]);

		if (strncmp(name, firsts[i], length) == 0 &&
		    (!name[length] || strcmp(name + length, ".abi0") == 0))
			return true;
	}
	return false;
}

static bool follows_call(const struct site *site, uint32_t mode)
{
	const struct mapped_file *file = site->rules->file;
	struct insn call;

	return !file->code || file_call_ends_at(file, site->elf_address + mode, &call);
}

/* The code at a return address may be of another instruction set than the call before it. */
static bool may_follow_call(const struct site *site)
{
	const uint32_t mode = site->rules->file->arch->mode_bits;

	return follows_call(site, 0) || (mode && follows_call(site, mode));
}

static bool is_first_frame(const struct site *site, const struct trampoline *trampoline)
{
	switch (trampoline->kind) {
	case TRAMPOLINE_EXIT:
		return site->rule.kind == RULE_NONE || site->rule.kind == RULE_INDEXED;
	case TRAMPOLINE_PLANTED:
		return !follows_call(site, 0);
	default:
		return trampoline->kind == TRAMPOLINE_FIRST;
	}
}

/*
 * Code that creates a fibre may plant a function's address as the return address of the fibre's
 * first frame. The program's entry point does not count, as every main thread's stack holds it.
 */
static bool check_planted(struct site *site)
{
	struct mapped_file *file = site->rules->file;
	const uint64_t address = site->elf_address;
	struct function next;
	struct rule rule;

	if (address == (file->elf.header.e_entry & site->rules->abi.code_mask) ||
	    may_follow_call(site))
		return true;
	if (file_function(file, address, &next) ||
	    !rule_from_cfi(site->rules, address, true, &rule))
		return false;
	if (rule.kind == RULE_OUTERMOST)
		site->rule = (struct rule){ .kind = RULE_ENTRY };
	else if (next.end ? next.start == address :
			    rule.kind != RULE_NONE && site->rule.kind == RULE_NONE)
		site->rule = (struct rule){ .kind = RULE_PLANTED };
	else
		return true;
	site->is_exact = true;
	return true;
}

bool check_origin(struct site *site, const struct function *function,
		  const struct trampoline *trampoline, bool exact)
{
	if (site->rule.is_signal || site->rule.kind == RULE_OUTERMOST)
		return true;
	if (trampoline && is_first_frame(site, trampoline)) {
		site->rule = (struct rule){ .kind = RULE_ENTRY };
		site->is_exact = trampoline->kind == TRAMPOLINE_PLANTED || !may_follow_call(site);
		return true;
	}
	if (is_entry_code(site, function, site->elf_address - !exact) ||
	    starts_go_stack(function->name)) {
		site->rule = (struct rule){ .kind = RULE_ENTRY };
		return true;
	}
	return exact || site->elf_address < function->end || check_planted(site);
}
