// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Compiles a row of CFI into a plain rule, where it has that form. */
#include "lib/unwind/column.h"
#include "lib/unwind/rule.h"

/* Whether @offset fits an int32_t, with room to add the CFA's bias. */
static bool is_near(int64_t offset)
{
	return offset >= INT32_MIN / 2 && offset <= INT32_MAX / 2;
}

static bool compile_cfa(const struct frame_abi *abi, Dwarf_Frame *row, struct rule *rule)
{
	struct column cfa;

	if (!read_cfa(row, &cfa) || cfa.count != 1 || cfa.ops->atom != DW_OP_bregx ||
	    cfa.ops->number >= REG_LIMIT || !is_near((int64_t)cfa.ops->number2))
		return false;
	rule->cfa_reg = (reg_t)cfa.ops->number;
	rule->cfa_offset = (int32_t)cfa.ops->number2 - abi->arch->cfa_bias;
	return true;
}

static bool compile_return(const struct frame_abi *abi, int number, const struct column *column,
			   struct rule *rule)
{
	int64_t offset;

	if (is_same_value(column) && number == abi->link_column) {
		rule->return_reg = abi->link;
		return true;
	}
	if (!is_saved(column, &offset) || !is_near(offset))
		return false;
	rule->return_reg = REG_NONE;
	rule->return_offset = (int32_t)offset + abi->arch->cfa_bias;
	return true;
}

static bool compile_register(const struct frame_abi *abi, Dwarf_Frame *row, reg_t reg,
			     struct draft *draft)
{
	struct column column;
	int64_t offset;

	if (!read_column(row, reg, &column))
		return false;
	if (reg == abi->sp)
		return abi->arch->cfa_bias || is_cfa(&column);
	if (!column.count) {
		/* libdw's defaults leave some callee-saved registers out, such as rbx. */
		if (reg < PLAIN_REGS &&
		    (is_same_value(&column) || regset_has(&abi->callee_saved, reg)))
			draft->rule.kept |= BIT_ULL(reg);
		return true;
	}
	if (reg >= PLAIN_REGS || !is_saved(&column, &offset) || !is_near(offset))
		return false;
	draft_add_slot(draft, reg, (int32_t)offset + abi->arch->cfa_bias);
	return true;
}

/* The caller's PC comes from the return column, and the call overwrote its link register. */
static bool compile_registers(const struct frame_abi *abi, Dwarf_Frame *row, struct draft *draft)
{
	for (const reg_t *reg = abi->regs; reg < abi->regs + abi->reg_count; reg++)
		if (*reg != abi->pc && *reg != abi->link &&
		    !compile_register(abi, row, *reg, draft))
			return false;
	return true;
}

void compile_row(const struct frame_abi *abi, Dwarf_Frame *row, struct draft *draft)
{
	bool is_signal = false;
	int number = dwarf_frame_info(row, NULL, NULL, &is_signal);
	struct rule *rule = &draft->rule;
	struct column address;
	bool readable = read_column(row, number, &address);

	*rule = (struct rule){ .kind = RULE_PLAIN, .is_signal = is_signal };
	if (readable && is_undefined(&address))
		rule->kind = RULE_OUTERMOST;
	else if (!readable || is_signal || !compile_cfa(abi, row, rule) ||
		 !compile_return(abi, number, &address, rule) ||
		 !compile_registers(abi, row, draft))
		*rule = (struct rule){ .kind = RULE_GENERAL, .is_signal = is_signal, .row = row };
}
