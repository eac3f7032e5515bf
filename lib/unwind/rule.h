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
	RULE_ENTRY,    /* the code at a file's entry point, which has no caller */

	RULE_PLAIN,	/* the CFA is a register plus an offset, and all else lies around it */
	RULE_GENERAL,	/* any other row, which is evaluated for each frame */
	RULE_SIGRETURN, /* a trampoline that the architecture's struct signal_frame describes */
	RULE_OUTERMOST,
};

struct slot {
	int32_t offset; /* from the CFA */
	reg_t reg;
	bool outlives_pop; /* below SP, it means that the register has its value back */
};

struct rule {
	uint8_t kind; /* enum rule_kind */
	bool is_signal;
	reg_t cfa_reg;
	reg_t return_reg; /* or REG_NONE: the address is at @return_offset from the CFA */
	uint8_t slot_count;
	int32_t cfa_offset;
	int32_t return_offset;
	struct regset kept; /* the caller has these as they are. Its SP is the CFA. */
	const struct slot *slots;
	Dwarf_Frame *row; /* of a general rule */
};

static inline bool rule_is_described(const struct rule *rule)
{
	return rule->kind >= RULE_PLAIN;
}

/* A rule in the making. */
struct draft {
	struct rule rule;
	struct slot slots[REG_LIMIT];
};

static inline void draft_add_slot(struct draft *draft, struct slot slot)
{
	draft->slots[draft->rule.slot_count++] = slot;
	draft->rule.slots = draft->slots;
}

/* compile.c. A general rule points to @row. */
void compile_row(const struct frame_abi *abi, Dwarf_Frame *row, struct draft *draft);

/* The part of a file's code in which to look for a path from @entry to @goal. */
struct route {
	uint64_t start, end;
	uint64_t entry;
	uint64_t goal; /* an instruction, or with @in_call the last byte of a call */
	bool in_call;
	bool in_stub;	/* lazy binding goes on after the stub's jump */
	uint8_t pushed; /* bytes on the stack at @entry, beyond what a call puts there */
};

/* infer.c: an inferred rule, or RULE_NONE. False if memory runs out. */
must_check bool infer_rule(const struct mapped_file *file, const struct frame_abi *abi,
			   const struct route *route, struct draft *draft);

/* What a plain or inferred rule finds first. */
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

/* Turns @frame's registers, but for the PC, into its caller's. */
static inline void rule_restore(const struct rule *rule, const struct frame_abi *abi,
				struct frame_state *frame, const struct stack *stack, uint64_t cfa)
{
	const uint64_t sp = frame->values[abi->sp], word_mask = abi->word_mask;
	const struct stack bytes = *stack;
	struct regset known = rule->kept;

	for (size_t i = 0; i < ARRAY_SIZE(known.bits); i++)
		known.bits[i] &= frame->known.bits[i];
	for (unsigned int i = 0, count = rule->slot_count; i < count; i++) {
		const struct slot slot = rule->slots[i];
		uint64_t place = (cfa + (uint64_t)slot.offset) & word_mask, value;

		if (stack_read(&bytes, place, &value))
			frame->values[slot.reg] = value & word_mask;
		else if (!slot.outlives_pop || place >= sp || !regset_has(&frame->known, slot.reg))
			continue;
		regset_add(&known, slot.reg);
	}
	regset_add(&known, abi->sp);
	frame->known = known;
	frame->values[abi->sp] = cfa;
}

#endif
