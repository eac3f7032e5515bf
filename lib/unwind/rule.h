/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* How to get from a frame to its caller, in a form that takes a few loads to apply. */
#ifndef LIB_UNWIND_RULE_H
#define LIB_UNWIND_RULE_H

#include <dwarfscope/unwind.h>

#include "lib/maps/file.h"
#include "lib/unwind/state.h"

enum rule_kind {
	/* Without CFI. */
	RULE_NONE,
	RULE_INFERRED, /* like a plain one, but read from the code */
	RULE_ENTRY,    /* code that has no caller: where a program, thread or coroutine starts */
	RULE_PLANTED,  /* a function's start as a return address: a fibre's end, or garbage */

	RULE_PLAIN,	/* the CFA is a register plus an offset, and saves are relative to it */
	RULE_INDEXED,	/* like a plain one, but from .ARM.exidx, which libdw does not read */
	RULE_GENERAL,	/* any other row, which is evaluated for each frame */
	RULE_SIGRETURN, /* a signal's trampoline: its slots hold all registers, SP too */
	RULE_OUTERMOST,
};

/* A plain rule covers only the registers below this number, which fit a mask of one word. */
#define PLAIN_REGS 64
/* No frame that is read from code or from .ARM.exidx is larger. */
#define MAX_FRAME (1 << 24)

/* A rule's CFA is always the caller's SP, even where the ABI's CFA lies above that. */
struct slot {
	int32_t offset; /* from the CFA */
	reg_t reg;
};

struct rule {
	uint8_t kind; /* enum rule_kind */
	bool is_signal;
	reg_t cfa_reg;
	reg_t return_reg; /* or REG_NONE: the address is at @return_offset from the CFA */
	int32_t cfa_offset;
	int32_t return_offset;
	uint32_t slot_count;
	int32_t lowest, highest; /* of the slots' offsets */
	uint64_t kept;		 /* the registers that the caller has unchanged */
	uint64_t saved;		 /* those that have a slot */
	union {
		const struct slot *slots;
		Dwarf_Frame *row; /* of a general rule */
	};
};

static inline bool rule_is_described(const struct rule *rule)
{
	return rule->kind >= RULE_PLAIN;
}

/* A rule that is being built, with room for its slots. */
struct draft {
	struct rule rule;
	struct slot slots[PLAIN_REGS];
	bool assumed_pop; /* The inference crossed a call without seeing what the callee pops. */
};

static inline void draft_add_slot(struct draft *draft, reg_t reg, int32_t offset)
{
	struct rule *rule = &draft->rule;

	rule->lowest = rule->slot_count ? min(rule->lowest, offset) : offset;
	rule->highest = rule->slot_count ? max(rule->highest, offset) : offset;
	rule->saved |= reg < PLAIN_REGS ? BIT_ULL(reg) : 0;
	rule->slots = draft->slots;
	draft->slots[rule->slot_count++] = (struct slot){ offset, reg };
}

/* compile.c. A general rule points to @row. */
void compile_row(const struct frame_abi *abi, Dwarf_Frame *row, struct draft *draft);
/* exidx.c: an indexed rule, a signal's, or RULE_NONE. It holds only in a function's body. */
void compile_exidx(const struct mapped_file *file, const struct frame_abi *abi, uint64_t address,
		   struct draft *draft);
/* signal.c: the known trampoline at @address or, without @exact, after that byte. NULL if none. */
const struct trampoline *trampoline_at(const struct mapped_file *file, uint64_t address,
				       bool exact);
/* @trampoline must be of the kind TRAMPOLINE_SIGNAL. */
void compile_sigreturn(const struct frame_abi *abi, const struct trampoline *trampoline,
		       struct draft *draft);

/* A function without a symbol is taken to start at most this far before an instruction in it. */
#define NAMELESS_REACH 4096

/* An instruction, and the function that holds it. */
struct route {
	uint64_t start, end; /* both 0 if the function is not known */
	uint64_t goal;	     /* with @in_call, the last byte of a call */
	uint32_t mode;	     /* for the decoder */
	bool in_call;
	bool nearby;	/* follow only a few instructions, and no call */
	bool in_stub;	/* lazy binding goes on after the stub's jump */
	uint8_t pushed; /* bytes on the stack at @start, beyond what a call puts there */
};

/* infer.c: an inferred rule, or RULE_NONE. False if memory runs out. */
must_check bool infer_rule(const struct mapped_file *file, const struct frame_abi *abi,
			   const struct route *route, struct draft *draft);

/*
 * As infer_rule(), but gives a rule only if @route's goal is in a prologue or an epilogue that
 * contradicts @described. .ARM.exidx, and on most machines clang's CFI, hold only in the body.
 */
must_check bool infer_correction(const struct mapped_file *file, const struct frame_abi *abi,
				 struct route route, const struct rule *described,
				 struct draft *draft);

/* The CFA and the return address, which a step finds before it restores any register. */
struct way_out {
	uint64_t cfa;
	uint64_t address;
};

/* False with the reason in @stop. */
static inline bool rule_way_out(const struct rule *rule, const struct frame_abi *abi,
				const struct frame_state *frame, const struct stack *stack,
				struct way_out *out, enum dws_stop *stop)
{
	uint64_t place;

	*stop = DWS_STOP_NO_REGISTER;
	if (!regset_has(&frame->known, rule->cfa_reg))
		return false;
	out->cfa = (frame->values[rule->cfa_reg] + (uint64_t)rule->cfa_offset) & abi->word_mask;
	if (rule->return_reg != REG_NONE) {
		if (!regset_has(&frame->known, rule->return_reg))
			return false;
		out->address = frame->values[rule->return_reg] & abi->code_mask;
		return true;
	}
	place = (out->cfa + (uint64_t)rule->return_offset) & abi->word_mask;
	*stop = place >= frame->values[abi->sp] ? DWS_STOP_STACK_END : DWS_STOP_BAD_FRAME;
	if (!stack_read(stack, place, &out->address))
		return false;
	out->address &= abi->code_mask;
	return true;
}

/* restore.c: reads those of @rule's slots that the sample has, and returns their registers. */
uint64_t restore_each(const struct rule *rule, const struct frame_abi *abi,
		      struct frame_state *frame, const struct stack *stack, uint64_t cfa);

/* Turns @frame's registers, but for the PC, into its caller's. */
static inline void rule_restore(const struct rule *rule, const struct frame_abi *abi,
				struct frame_state *frame, const struct stack *stack, uint64_t cfa)
{
	uint64_t first = cfa + (uint64_t)rule->lowest - stack->address;
	uint64_t span = (uint64_t)rule->highest - (uint64_t)rule->lowest + sizeof(uint64_t);
	uint64_t known = (frame->known.bits[0] & rule->kept) | BIT_ULL(abi->sp);

	if (stack_is_native(stack) && abi->word_mask == UINT64_MAX && first < stack->size &&
	    span <= stack->size - first) {
		const uint8_t *bytes = stack->bytes + first;
		const struct slot *slot = rule->slots;
		const int64_t lowest = rule->lowest;

		for (uint32_t left = rule->slot_count; left; left--, slot++)
			memcpy(&frame->values[slot->reg], bytes + (slot->offset - lowest),
			       sizeof(uint64_t));
		known |= rule->saved;
	} else {
		known |= restore_each(rule, abi, frame, stack, cfa);
	}
	frame->known = (struct regset){ { known } };
	frame->values[abi->sp] = cfa;
}

#endif
