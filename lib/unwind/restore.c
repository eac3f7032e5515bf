// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Restores a plain rule's registers one by one. This is the slow path, for the ends of the sampled
 * stack and for targets that are 32-bit or of the other byte order.
 */
#include "lib/unwind/rule.h"

/* A slot below SP has been popped, and so the register has the caller's value again. */
static bool was_popped(const struct frame_abi *abi, const struct frame_state *frame, reg_t reg,
		       uint64_t place)
{
	return abi->arch->rules_outlive_pops && place < frame->values[abi->sp] &&
	       regset_has(&abi->callee_saved, reg) && regset_has(&frame->known, reg);
}

uint64_t restore_each(const struct rule *rule, const struct frame_abi *abi,
		      struct frame_state *frame, const struct stack *stack, uint64_t cfa)
{
	uint64_t restored = 0;

	for (uint32_t i = 0; i < rule->slot_count; i++) {
		const struct slot *slot = &rule->slots[i];
		uint64_t place = (cfa + (uint64_t)slot->offset) & abi->word_mask, value;

		if (stack_read(stack, place, &value))
			frame->values[slot->reg] = value & abi->word_mask;
		else if (!was_popped(abi, frame, slot->reg, place))
			continue;
		restored |= BIT_ULL(slot->reg);
	}
	return restored;
}
