// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Lowers the loads and stores of general registers. Each register makes one access. */
#include "arch/arm/lower.h"

static struct op *move_register(struct insn *insn, bool is_load, unsigned int size, reg_t reg,
				struct sum address)
{
	return is_load ? emit_load(insn, size, reg, address) : emit_store(insn, size, reg, address);
}

/* A push moves SP first and a pop moves it last, so that no live data lies below SP. */
static bool is_push_or_pop(const struct transfer *how)
{
	return how->base == ARM_SP && how->writes_back && how->size == WORD_BYTES &&
	       how->post_indexed == how->is_load && how->subtracts != how->is_load;
}

bool arm_transfer(struct arm_insn *arm, struct transfer how)
{
	struct sum moved =
		arm_plus(arm, how.base, how.subtracts ? arm_negated(how.offset) : how.offset);
	struct sum address = how.post_indexed ? arm_plus(arm, how.base, immediate(0)) : moved;
	const reg_t regs[] = { how.reg, how.second };

	for (size_t i = 0; i < ARRAY_SIZE(regs) && regs[i] != REG_NONE; i++) {
		struct op *op = move_register(arm->insn, how.is_load, how.size, regs[i], address);

		op->is_signed = how.is_signed;
		op->stack_op = is_push_or_pop(&how);
		address.disp += how.size;
	}
	if (how.writes_back)
		emit_sum(arm->insn, WORD_BYTES, how.base, moved);
	return true;
}

/* The lowest register always has the lowest address. */
static int64_t first_offset(enum direction direction, int64_t bytes)
{
	switch (direction) {
	case DECREMENT_AFTER:
		return WORD_BYTES - bytes;
	case DECREMENT_BEFORE:
		return -bytes;
	default:
		return direction == INCREMENT_BEFORE ? WORD_BYTES : 0;
	}
}

static void move_base(struct insn *insn, reg_t base, enum direction direction, int64_t bytes)
{
	bool increments = direction == INCREMENT_AFTER || direction == INCREMENT_BEFORE;

	emit_sum(insn, WORD_BYTES, base, sum_offset(base, increments ? bytes : -bytes));
}

bool arm_multiple(struct arm_insn *arm, bool is_load, reg_t base, enum direction direction,
		  bool writes_back, uint32_t list)
{
	int64_t bytes = (int64_t)__builtin_popcount(list) * WORD_BYTES;
	struct sum address = sum_offset(base, first_offset(direction, bytes));
	bool on_stack = base == ARM_SP && writes_back &&
			direction == (is_load ? INCREMENT_AFTER : DECREMENT_BEFORE);

	for (uint32_t left = list; left; left &= left - 1, address.disp += WORD_BYTES)
		move_register(arm->insn, is_load, WORD_BYTES, __builtin_ctz(left), address)
			->stack_op = on_stack;
	if (writes_back && !(is_load && bit(list, base)))
		move_base(arm->insn, base, direction, bytes);
	/* The old APCS frames return by way of the frame pointer, and restore SP with the rest. */
	if (is_load && bit(list, ARM_PC) && (base == ARM_SP || bit(list, ARM_SP)))
		set_flow(arm, FLOW_RETURN);
	return list;
}

/* srs stores on the stack of a processor mode that it names, which may be the current one. */
bool arm_exception_state(struct arm_insn *arm, enum direction direction)
{
	const unsigned int bytes = 2 * WORD_BYTES;
	bool returns = bit(arm->word, 20);
	reg_t base = reg_at(arm, 16);

	move_register(arm->insn, returns, bytes, REG_NONE,
		      returns ? sum_offset(base, first_offset(direction, bytes)) :
				sum_special(BASE_OTHER));
	if (bit(arm->word, 21))
		overwrite(arm, base);
	return set_flow(arm, returns ? FLOW_STOP : FLOW_NEXT);
}

/* tbb and tbh jump forward by the number of halfwords in the table's entry. */
bool arm_table_branch(struct arm_insn *arm, reg_t base, reg_t index, unsigned int size)
{
	struct sum entry = base == ARM_PC ? sum_address(arm->pc) : sum_reg(base);

	entry.index = index;
	entry.scale = (int32_t)size;
	emit_load(arm->insn, size, REG_TEMP0, entry);
	emit_sum(arm->insn, WORD_BYTES, ARM_PC,
		 arm_plus(arm, ARM_PC, sum_indexed(REG_NONE, REG_TEMP0, 2)));
	return true;
}
