// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Watches what the code does with the values that it has loaded from unions. */
#include "lib/infer/rules/rules.h"

/* Null and error codes are compared with pointers too, but small positive numbers are not. */
static bool is_plain_number(const struct sum *sum)
{
	const struct value number = value_at(VALUE_NUMBER, sum->disp);

	return sum->base == CELL_NONE && sum->index == CELL_NONE && !sum->pc_relative &&
	       value_is_small_positive(&number);
}

static unsigned int treatment_in_sum(const struct op *op, uint8_t cell)
{
	const struct sum *sum = &op->sum;
	bool is_alone = sum->base == CELL_NONE || sum->index == CELL_NONE;

	if (cell == sum->index && sum->scale != 1 && sum->scale != -1)
		return TREATED_AS_FACTOR;
	if (cell == sum->index && sum->index_bits)
		return TREATED_AS_TERM;
	if (cell != sum->base && cell != sum->index)
		return 0;
	if (op_is_access(op))
		return is_alone || sum->scale != 1 ? TREATED_AS_ADDRESS : 0;
	return !is_alone && sum->scale == 1 ? TREATED_AS_TERM : 0;
}

/* What @op does with the value in @cell. */
static unsigned int treatment_by(const struct op *op, uint8_t cell)
{
	bool is_operand = cell == op->src || cell == op->sum.base;

	switch (op->kind) {
	case OP_MULTIPLY:
		return cell == op->src || cell == op->sum.index ? TREATED_AS_FACTOR : 0;
	case OP_AND:
		return is_operand && op->sum.base != CELL_NONE && op->sum.base != op->src ?
			       TREATED_AS_TERM :
			       0;
	case OP_COMPARE:
		return cell == op->src && is_plain_number(&op->sum) ? TREATED_AS_TERM : 0;
	case OP_EXTRACT:
		return cell == op->src && op->field_bits < op->size * 8U ? TREATED_AS_TERM : 0;
	case OP_SUM:
	case OP_LOAD:
	case OP_STORE:
	case OP_UPDATE:
		return treatment_in_sum(op, cell);
	default:
		return 0;
	}
}

/*
 * Compilers also test for equality with a subtraction or an XOR, and test two values for null with
 * an OR.
 */
static bool may_compare(const struct op *op)
{
	return op->kind == OP_COMPARE || op->kind == OP_XOR || op->kind == OP_OR ||
	       (op->kind == OP_SUM && op->sum.scale == -1);
}

/* The value that @op may compare the one in @cell with; an unknown one if there is none. */
static struct value compared_with(const struct analysis *an, const struct op *op, uint8_t cell)
{
	uint8_t left = op->kind == OP_SUM ? op->sum.index : op->src, right = op->sum.base;
	uint8_t other = cell == left ? right : cell == right ? left : CELL_NONE;

	return may_compare(op) && other < an->regs->count &&
			       !(an->cells[other].flags & VALUE_DOUBTS) ?
		       an->cells[other] :
		       value_unknown(REASON_INSTRUCTION);
}

/* A constant that is added may be the offset of a member, also when it comes from a register. */
static bool adds_constant(const struct analysis *an, const struct op *op, uint8_t cell)
{
	uint8_t other = cell == op->sum.base ? op->sum.index : op->sum.base;

	return op->kind == OP_SUM && op->sum.scale == 1 && other < an->regs->count &&
	       value_is_exact(&an->cells[other], VALUE_NUMBER);
}

/* Whatever is compared with an integer is one too. */
static unsigned int treatment_of_operand(const struct analysis *an, const struct op *op,
					 uint8_t cell)
{
	struct value other = compared_with(an, op, cell);

	if (value_is_integer(&other))
		return TREATED_AS_TERM;
	return adds_constant(an, op, cell) ? 0 : treatment_by(op, cell);
}

static bool only_moves(const struct op *op)
{
	return op->kind == OP_STORE || (op->kind == OP_SUM && !op->sum.disp);
}

static void note_operand(struct analysis *an, const struct op *op, uint8_t cell)
{
	bool is_cut = !op_is_access(op) && op->dst != CELL_NONE && op->size < word_size(an);
	struct value other = compared_with(an, op, cell);
	unsigned int treatment = is_cut ? TREATED_AS_TERM : treatment_of_operand(an, op, cell);

	if ((cells_read_by(op) >> cell & 1) && (treatment || !only_moves(op)))
		note_treatment(an, &an->cells[cell], treatment);
	if (other.kind == VALUE_POINTER && op->kind != OP_OR)
		note_pointer_use(an, &an->cells[cell], view_of(&other), false);
}

struct view pointer_compared_in_step(const struct analysis *an, const struct op *load)
{
	const struct step *step = current_step(an);
	struct value other = compared_with(an, &step->ops[step->op_count - 1], load->dst);

	return load->dst == CELL_TEMP0 && other.kind == VALUE_POINTER ? view_of(&other) :
									(struct view){ 0 };
}

void note_operands(struct analysis *an)
{
	const struct step *step = current_step(an);

	for (uint64_t left = step->read; left; left &= left - 1) {
		uint8_t cell = (uint8_t)__builtin_ctzll(left);

		if (!(an->cells[cell].flags & VALUE_FROM_UNION))
			continue;
		for_each_op(op, step)
			note_operand(an, op, cell);
	}
	if (step->zero_cell < an->regs->count)
		note_treatment(an, &an->cells[step->zero_cell], 0);
	if (step->target_cell < an->regs->count)
		note_treatment(an, &an->cells[step->target_cell], TREATED_AS_CODE);
}

/*
 * A load of a word by an instruction that we do not follow is taken to be a division or a
 * conversion, and so the word is a number.
 */
unsigned int treatments_in_step(const struct analysis *an, const struct op *load)
{
	const struct step *step = current_step(an);
	unsigned int treatments = 0;

	if (load->dst > CELL_TEMP1)
		return load->reg_class == CLASS_INTEGER && step->op_count == 1 &&
				       load->size == word_size(an) ?
			       TREATED_AS_FACTOR :
			       0;
	if (load->dst < CELL_TEMP0)
		return 0;
	for (const struct op *op = load + 1; op < step->ops + step->op_count; op++)
		treatments |= treatment_of_operand(an, op, load->dst);
	return treatments | (step->target_cell == load->dst ? TREATED_AS_CODE : 0);
}

void note_passed(struct analysis *an, const struct callee *callee)
{
	for (uint64_t left = callee->integer_cells; left; left &= left - 1)
		note_treatment(an, &an->cells[__builtin_ctzll(left)], TREATED_AS_INTEGER);
	for (unsigned int i = 0; callee->takes_aggregate && i < an->regs->argument_count; i++)
		note_treatment(an, &an->cells[an->regs->arguments[i]], TREATED_AS_WHOLE);
}

void note_returned(struct analysis *an, const struct type *result)
{
	if (result->kind == TYPE_INTEGER)
		note_treatment(an, &an->cells[an->regs->results[0]], TREATED_AS_INTEGER);
	for (unsigned int nth = 0;
	     nth < 2 && type_is_aggregate(result) && returns_in_words(an->code, result); nth++)
		if (word_of_aggregate(an, result, nth * word_size(an)).flags & VALUE_FROM_UNION)
			note_treatment(an, &an->cells[an->regs->results[nth]], TREATED_AS_WHOLE);
}

static bool holds_all(const struct analysis *an, struct view view, const struct fits *fits)
{
	const struct type *type = type_element(complete(&an->domain, view.type));

	for (size_t i = 0; i < fits->count; i++)
		if (!layout_starts_with(fits->at[i].type, type))
			return false;
	return true;
}

void learn_from_access(struct analysis *an, const struct op *op, const struct fits *fits)
{
	struct value *base = &an->cells[op->sum.base];
	struct view view = { 0 };
	size_t count = 0;

	if (!fits->count || !base->is_loaded || base->cast.type ||
	    (op->sum.index != CELL_NONE && op->sum.scale == 1))
		return;
	if (base->kind == VALUE_POINTER && holds_all(an, view_of(base), fits)) {
		view = view_of(base);
		count++;
	}
	for (size_t i = 0; base->kind == VALUE_CHOICE && i < base->choices->count; i++) {
		if (holds_all(an, base->choices->at[i], fits)) {
			view = view_moved(base->choices->at[i], base->offset, base->stride);
			count++;
		}
	}
	if (count == 1)
		learn(an, base, view, RULE_UNION_POINTER);
}
