// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Describes an access by its size and its register class, and by whether it only moves bytes. */
#include "lib/infer/rules/rules.h"

bool stores_constant(const struct analysis *an, const struct op *op, uint64_t *constant)
{
	struct value value = read_cell(an, op->src);

	*constant = op->has_imm ? op->imm : (uint64_t)value.offset;
	return op->kind == OP_STORE &&
	       (op->has_imm || (op->src != CELL_NONE && value_is_exact(&value, VALUE_NUMBER)));
}

/* Compilers turn the copy of a short string into stores of numbers. */
static bool stores_text(const struct analysis *an, const struct op *op)
{
	unsigned int letters = 0;
	uint64_t constant;

	if (op->size > sizeof(constant) || !stores_constant(an, op, &constant))
		return false;
	for (unsigned int i = 0; i < op->size; i++, constant >>= 8) {
		uint8_t byte = (uint8_t)constant;

		if (byte >= 0x7f || (byte < ' ' && byte && byte != '\n'))
			return false;
		letters += byte != 0;
	}
	return letters >= max(op->size - 1U, 2U);
}

struct probe probe_for(const struct analysis *an, const struct op *op, const struct value *address)
{
	struct probe probe = { .size = op->size, .reg_class = op->reg_class };

	if (!uses_rule(&an->domain, RULE_UNION_SHAPE))
		probe.also = UINT8_MAX;
	/* An update that takes its mask from memory changes a number all the same. */
	if (op->kind == OP_UPDATE && op->size <= sizeof(uint64_t))
		probe.reg_class = CLASS_INTEGER;
	if ((address->kind == VALUE_CHOICE ||
	     (address->kind == VALUE_POINTER && type_is_raw(address->type))) &&
	    uses_rule(&an->domain, RULE_BYTES))
		probe.as_bytes = (an->inlined && an->inlined[an->step].moves_memory) ||
				 (address->flags & VALUE_UNALIGNED) || stores_text(an, op);
	return probe;
}
