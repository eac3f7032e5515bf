/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The ways to get from one frame to its caller. */
#ifndef LIB_UNWIND_STEP_H
#define LIB_UNWIND_STEP_H

#include <dwarfscope/unwind.h>

#include "lib/maps/maps.h"
#include "lib/unwind/rule.h"

struct step {
	const struct frame_abi *abi;	 /* the file's */
	const struct frame_state *frame; /* its SP is known */
	const struct stack *stack;
	size_t *steps_left; /* for the expressions of the whole stack */
	struct place place; /* of the frame's PC, or of the byte before a return address */

	bool is_signal;		    /* the frame is a signal handler's return trampoline */
	struct frame_state *caller; /* starts with no register known */
	enum dws_stop stop;
	uint64_t cfa_of_zero; /* if the step stops at a return address of 0, the CFA; else 0 */
};

/* Each step function either fills in @caller and returns true, or sets @stop and returns false. */

/* By a row of CFI, which we evaluate. */
bool step_by_row(struct step *step, Dwarf_Frame *row);
/* By the file's CFI, which libdwfl evaluates. */
bool step_with_dwfl(struct step *step);
/* By a rule of RULE_SIGRETURN. */
bool step_over_signal(struct step *step, const struct rule *rule);

/* Whether @row finds a return address of 0. */
bool row_returns_to_zero(const struct step *step, Dwarf_Frame *row);
/*
 * Where the ABI's CFA lies above the caller's SP, computes that SP from the CFA, since @row may
 * have no rule for it.
 */
void unbias_sp(struct step *step, Dwarf_Frame *row);
/* Copies to the caller the callee-saved registers for which @row has no rule. */
void keep_callee_saved(struct step *step, Dwarf_Frame *row);

static inline bool step_stops(struct step *step, enum dws_stop stop)
{
	step->stop = stop;
	return false;
}

/* The stack pointer, of a frame that knows it. */
static inline uint64_t state_sp(const struct frame_state *state)
{
	return state->values[arch_reg_by_role(state->arch, ROLE_SP)->dwarf];
}

#endif
