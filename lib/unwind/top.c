// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Tells the top of a stack from garbage that looks like it. A fibre, and on some machines a
 * program, starts with a return address of 0. Wrong CFI or an overrun buffer gives the same.
 */
#include "lib/unwind/return_place.h"
#include "lib/unwind/walk.h"

#define CALLER_REACH UINT64_C(32768)

bool code_returns_elsewhere(struct walk *walk, struct site *site)
{
	const struct rule *rule = cache_inferred(site);
	struct way_out out;
	enum dws_stop stop;

	walk->out_of_memory |= !rule;
	if (!rule || rule->kind != RULE_INFERRED)
		return false;
	if (!rule_way_out(rule, walk->abi, &walk->frame, &walk->stack, &out, &stop))
		return stop == DWS_STOP_STACK_END;
	return out.address;
}

/*
 * The memory above a fibre's stack may hold the PC at which another fibre was suspended. So one
 * return address is not enough: it takes two, or one in an outermost frame.
 */
bool has_frames_above(struct walk *walk, uint64_t address)
{
	const struct window *highest = tree_floor(&walk->maps->windows, UINT64_MAX);
	uint64_t word, first = 0, mask = walk->abi->code_mask;

	/* Most words are not addresses, so a plain mask strips any pointer signature. */
	if (walk->abi->arch->signed_above)
		mask = UINT64_MAX >> __builtin_clzll(highest->last | 1);
	for (; stack_read(&walk->stack, address, &word); address += walk->stack.slot_size) {
		const struct site *site;
		bool mapped;

		word &= mask;
		if (word == first || word - 1 > highest->last)
			continue;
		site = return_site(walk, word, &mapped);
		if (!site || !is_return_address(walk, word))
			continue;
		if (first || site->rule.kind == RULE_OUTERMOST || site->rule.kind == RULE_ENTRY)
			return true;
		first = word;
	}
	return false;
}

/* A fibre's first function is only jumped to, whereas most other functions have a call nearby. */
static bool is_called_nearby(const struct site *site)
{
	const struct mapped_file *file = site->rules->file;
	const uint64_t start = site->elf_address - site->symbol_offset;
	struct decoder_state state = { .mode = file_mode(file, start) };
	struct insn insn;

	for (uint64_t pc = start - min(start, CALLER_REACH); pc < start + CALLER_REACH;
	     pc += insn.length)
		if (!file_decode_next(file, &state, pc, &insn))
			insn.length = file->code->alignment;
		else if (insn.flow == FLOW_CALL && insn.target_reg == REG_NONE &&
			 (insn.target & site->rules->abi.code_mask) == start)
			return true;
	return false;
}

bool is_top_frame(struct walk *walk, struct site *site, uint64_t cfa)
{
	uint64_t chain;

	if (always_chains_frames(walk->abi->arch) && stack_read(&walk->stack, cfa, &chain))
		return !chain;
	if (has_frames_above(walk, cfa))
		return false;
	if (!site->sought_callers)
		site->is_called = site->symbol && site->rules->file->code && is_called_nearby(site);
	site->sought_callers = true;
	return !site->is_called;
}
