// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Finds the caller of a frame that has no CFI: by the rule inferred from its function's code, by
 * the call that the return-address register points past, or by the frame pointer. A wrong caller is
 * worse than none, so each must follow a call.
 */
#include "lib/unwind/infer/callee.h"
#include "lib/unwind/return_place.h"
#include "lib/unwind/walk.h"

/* A frame pointer further above SP than the usual limit of a stack is taken for garbage. */
#define STACK_LIMIT (8U << 20)

/*
 * A sample does not say how wide the address space is, and so where a pointer's signature starts.
 * The space is at least as wide as the stack's address. Above that width, bits are dropped from the
 * top until the address is mapped.
 */
uint64_t strip_signature(const struct walk *walk, uint64_t address)
{
	uint64_t narrowest = low_bits(walk->abi->arch->signed_above), mask;

	if (!narrowest)
		return address;
	narrowest |= UINT64_MAX >> __builtin_clzll(walk->stack.address | 1);
	/* Each round clears the highest bit that is set. */
	while (address > narrowest && !maps_window(walk->maps, address)) {
		mask = UINT64_MAX >> __builtin_clzll(address) >> 1;
		address &= mask;
	}
	return address;
}

static bool call_before(const struct site *site, struct insn *call)
{
	return file_call_before(site->rules->file, site->elf_address, call);
}

struct site *return_site(struct walk *walk, uint64_t address, bool *mapped)
{
	const struct window *window = maps_window(walk->maps, address - 1);

	*mapped = window && !(window->flags & DWS_MAPPING_DATA);
	return *mapped ? walk_site(walk, window, address - 1, false) : NULL;
}

/* Code that we cannot read or decode gets the benefit of the doubt. */
bool is_return_address(struct walk *walk, uint64_t address)
{
	bool mapped;
	struct site *site = return_site(walk, address, &mapped);
	struct insn call;

	if (!site)
		return mapped && address - walk->stack.address >= walk->stack.size;
	if (!site->checked)
		site->follows_call = site->rule.is_signal || site->rule.kind == RULE_ENTRY ||
				     !site->rules->file->code || call_before(site, &call);
	site->checked = true;
	return site->follows_call;
}

bool recover_sp(struct walk *walk, const struct rule *rule)
{
	const struct frame_abi *abi = walk->abi;
	struct frame_state *frame = &walk->frame;

	if (rule->kind != RULE_PLAIN && rule->kind != RULE_INDEXED && rule->kind != RULE_INFERRED)
		return rule->kind == RULE_OUTERMOST;
	if (rule->cfa_reg != abi->sp)
		return true;
	for (uint32_t i = 0; i < rule->slot_count; i++) {
		const struct slot *slot = &rule->slots[i];
		uint64_t sp = frame->values[abi->fp] - (uint64_t)slot->offset -
			      (uint64_t)rule->cfa_offset;

		if (slot->reg == abi->fp && regset_has(&frame->known, abi->fp) &&
		    sp >= frame->values[abi->sp]) {
			frame->values[abi->sp] = sp;
			return true;
		}
	}
	return false;
}

static bool try_rule(struct walk *walk, const struct rule *rule, uint64_t *pc)
{
	const uint64_t sp = walk->frame.values[walk->abi->sp];
	struct way_out out;
	enum dws_stop stop;

	if (!rule_way_out(rule, walk->abi, &walk->frame, &walk->stack, &out, &stop))
		return stop == DWS_STOP_STACK_END && walk_stops(walk, stop);
	*pc = strip_signature(walk, out.address);
	/* A frame cannot be its own caller, though clone()'s code suggests so in a new thread. */
	if (out.cfa < sp || (out.cfa == sp && *pc == walk->frame.pc) ||
	    !is_return_address(walk, *pc))
		return false;
	rule_restore(rule, walk->abi, &walk->frame, &walk->stack, out.cfa);
	walk->sp_is_floor = false;
	return true;
}

/* Where a call leaves its return address: the link register, or the top of the stack. */
static bool fresh_return_address(const struct walk *walk, uint64_t *address)
{
	const struct frame_abi *abi = walk->abi;

	if (abi->link == REG_NONE)
		return stack_read(&walk->stack, walk->frame.values[abi->sp], address);
	if (!regset_has(&walk->frame.known, abi->link))
		return false;
	*address = strip_signature(walk, walk->frame.values[abi->link]);
	return true;
}

/*
 * The address in the link register or on top of the stack may be stale. It is trusted only if the
 * call before it leads to the sampled instruction.
 */
static bool try_as_leaf(struct walk *walk, const struct site *site, uint64_t *pc)
{
	struct file_rules *rules = site->rules;
	struct route route = { .goal = site->elf_address };
	const struct site *caller;
	struct draft draft;
	struct insn call;
	bool mapped;

	if (!walk->frame.exact || !rules->file->code || !fresh_return_address(walk, pc))
		return false;
	caller = return_site(walk, *pc, &mapped);
	if (!caller || caller->rules != rules || !call_before(caller, &call) ||
	    call.target_reg != REG_NONE || route.goal - call.target >= NAMELESS_REACH)
		return false;
	route.mode = file_mode(rules->file, route.goal);
	route.start = call.target;
	route.end = call.target + NAMELESS_REACH;
	walk->out_of_memory |= !infer_rule(rules->file, &rules->abi, &route, &draft);
	return draft.rule.kind == RULE_INFERRED && try_rule(walk, &draft.rule, pc);
}

/* No instruction of the callee has run, so all is as the call left it. */
static bool try_as_bad_call(struct walk *walk, uint64_t *pc)
{
	const struct frame_abi *abi = walk->abi;
	const struct rule rule = {
		.cfa_reg = abi->sp,
		.cfa_offset = abi->pushed_by_call,
		.return_reg = abi->link,
		.return_offset = -abi->pushed_by_call,
		.kept = abi->callee_saved.bits[0],
	};

	return try_rule(walk, &rule, pc);
}

/* A frame record is the caller's frame pointer, and then the return address. */
static bool try_frame_record(struct walk *walk, uint64_t *pc)
{
	const struct frame_abi *abi = walk->abi;
	const int32_t size = walk->stack.slot_size;
	const enum frame_record layout = abi->arch->frame_record;
	struct draft draft;
	struct rule *rule = &draft.rule;
	uint64_t record;

	if (layout == RECORD_NONE)
		return false;
	/* A callee saved it, and the sample ends before that place. */
	if (!regset_has(&walk->frame.known, abi->fp))
		return regset_has(walk->sampled, abi->fp) &&
		       walk->frame.values[abi->sp] - walk->stack.address > walk->stack.size &&
		       walk_stops(walk, DWS_STOP_STACK_END);
	*rule = (struct rule){
		.cfa_reg = abi->fp,
		.cfa_offset = layout == RECORD_BELOW_FP ? 0 : 2 * size,
		.return_reg = REG_NONE,
		.return_offset = -size,
	};
	draft_add_slot(&draft, abi->fp, -2 * size);
	record = walk->frame.values[abi->fp] + (uint64_t)(rule->cfa_offset - 2 * size);
	if (record % (uint64_t)size || record - walk->frame.values[abi->sp] >= STACK_LIMIT ||
	    !try_rule(walk, rule, pc))
		return false;
	walk->doubtful = true;
	walk->sp_is_floor = layout == RECORD_ANYWHERE;
	return true;
}

/*
 * A frame that made a call starts with a copy of its caller's SP. So does the sampled frame, unless
 * it is a leaf.
 */
static bool try_back_chain(struct walk *walk, bool in_file, uint64_t *pc)
{
	const struct frame_abi *abi = walk->abi;
	const struct arch *arch = abi->arch;
	const uint64_t sp = walk->frame.values[abi->sp];
	struct rule rule = {
		.cfa_reg = abi->sp,
		.return_reg = REG_NONE,
		.return_offset = arch->chain_return,
	};
	uint64_t caller, copy;

	if (!stack_read(&walk->stack, sp, &caller))
		return walk_stops(walk, DWS_STOP_STACK_END);
	/*
	 * Where all code keeps the back chain, a null link marks a thread's first frame. But a
	 * JIT's code may just have dropped the chain.
	 */
	if (!caller && always_chains_frames(arch) && (in_file || !has_frames_above(walk, sp)))
		return walk_stops(walk, DWS_STOP_OUTERMOST);
	if (caller % walk->stack.slot_size || caller - sp - 1 >= STACK_LIMIT)
		return false;
	if (arch->chain_copy && !stack_read(&walk->stack, caller + arch->chain_copy, &copy))
		return walk_stops(walk, DWS_STOP_STACK_END);
	rule.cfa_offset = (int32_t)(caller - sp);
	return (!arch->chain_copy || copy == caller) && try_rule(walk, &rule, pc);
}

static bool try_code(struct walk *walk, struct site *site, uint64_t *pc)
{
	const struct rule *rule =
		rule_is_described(&site->rule) ? cache_inferred(site) : &site->rule;

	walk->out_of_memory |= !rule;
	if (!rule || rule->kind != RULE_INFERRED)
		return !site->in_function && try_as_leaf(walk, site, pc);
	return (!walk->sp_is_floor || recover_sp(walk, rule)) && try_rule(walk, rule, pc);
}

bool guess_caller(struct walk *walk, struct site *site, uint64_t *pc)
{
	if (walk->flags & DWS_UNWIND_CFI_ONLY)
		return false;
	if (!site && walk->bad_call)
		return try_as_bad_call(walk, pc);
	if (site && try_code(walk, site, pc))
		return true;
	if (walk->stop == DWS_STOP_STACK_END)
		return false;
	return walk->abi->arch->frame_record == RECORD_CHAIN ? try_back_chain(walk, site, pc) :
							       try_frame_record(walk, pc);
}
