// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Finds the call before a return address, and reads a callee as far as its return. */
#include "lib/elf/idioms.h"
#include "lib/unwind/cache.h"

#define LONGEST_CALL 15
#define MAX_STEPS 1024
#define MAX_BRANCHES 64

/* The call's length is not known, so each possible length is tried. */
bool file_call_ends_at(const struct mapped_file *file, uint64_t end, struct insn *call)
{
	const unsigned int unit = file->code->alignment;

	for (unsigned int length = unit; length <= LONGEST_CALL; length += unit)
		if (file_decode(file, end - length, call) && call->length == length &&
		    call->flow == FLOW_CALL)
			return true;
	return false;
}

static reg_t thunk_reg(const struct mapped_file *file, uint64_t address)
{
	struct insn first, second;

	if (!file_decode(file, address, &first) ||
	    !file_decode(file, address + first.length, &second))
		return REG_NONE;
	return pc_thunk_reg(file->arch, &first, &second);
}

struct branches {
	uint64_t targets[MAX_BRANCHES];
	size_t count, taken;
};

static void add_branch(struct branches *branches, uint64_t target)
{
	for (size_t i = 0; i < branches->count; i++)
		if (branches->targets[i] == target)
			return;
	if (branches->count < MAX_BRANCHES)
		branches->targets[branches->count++] = target;
}

/*
 * All returns of a function pop the same amount, so any will do. A path ends at a call that is
 * followed by padding.
 */
static bool find_return(const struct mapped_file *file, uint64_t pc, uint16_t *popped)
{
	struct branches branches = {};
	bool after_call = false;
	struct insn insn;

	for (int steps = 0; steps < MAX_STEPS && file_decode(file, pc, &insn); steps++) {
		bool goes_on = insn.flow == FLOW_NEXT ?
				       !(after_call && is_padding_after_call(file->code, &insn)) :
				       insn.flow == FLOW_CALL || insn.flow == FLOW_BRANCH;

		if (insn.flow == FLOW_RETURN) {
			*popped = insn.pops;
			return true;
		}
		if ((insn.flow == FLOW_JUMP || insn.flow == FLOW_BRANCH) &&
		    insn.target_reg == REG_NONE)
			add_branch(&branches, insn.target);
		if (!goes_on && branches.taken == branches.count)
			break;
		pc = goes_on ? pc + insn.length : branches.targets[branches.taken++];
		after_call = insn.flow == FLOW_CALL;
	}
	return false;
}

struct callee_effect effect_of_call(const struct mapped_file *file, const struct insn *call)
{
	struct callee_effect *known = &file->rules->callees[call->target % KNOWN_CALLEES];

	if (!file->code->callee_may_pop || call->target_reg != REG_NONE || !call->target)
		return (struct callee_effect){ .thunk_reg = REG_NONE };
	if (known->address != call->target) {
		*known = (struct callee_effect){ .address = (uint32_t)call->target,
						 .thunk_reg = thunk_reg(file, call->target) };
		known->seen = find_return(file, call->target, &known->popped);
	}
	return *known;
}
