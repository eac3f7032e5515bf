// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Evaluates a DWARF expression on a frame's registers and the sampled stack, in target words. */
#include "lib/unwind/expression.h"

#define MAX_DEPTH 32
#define MAX_STEPS 1024 /* an expression can loop */

struct machine {
	const struct step *step;
	uint64_t cfa;
	uint64_t stack[MAX_DEPTH];
	unsigned int depth;
	bool failed;
	enum dws_stop stop;
};

static void give_up(struct machine *machine, enum dws_stop stop)
{
	if (!machine->failed)
		machine->stop = stop;
	machine->failed = true;
}

static void spend(struct machine *machine, size_t steps)
{
	size_t *left = machine->step->steps_left;

	if (steps > *left)
		give_up(machine, DWS_STOP_BAD_FRAME);
	*left -= min(steps, *left);
}

static void push(struct machine *machine, uint64_t value)
{
	if (machine->depth < MAX_DEPTH)
		machine->stack[machine->depth++] = value & machine->step->abi->word_mask;
	else
		give_up(machine, DWS_STOP_BAD_FRAME);
}

static uint64_t peek(struct machine *machine, uint64_t below_top)
{
	if (below_top < machine->depth)
		return machine->stack[machine->depth - 1 - below_top];
	give_up(machine, DWS_STOP_BAD_FRAME);
	return 0;
}

static uint64_t pop(struct machine *machine)
{
	uint64_t value = peek(machine, 0);

	machine->depth -= machine->depth > 0;
	return value;
}

static int64_t as_signed(const struct machine *machine, uint64_t value)
{
	return sign_extend(value, 8U * machine->step->abi->arch->word_size);
}

static void push_register(struct machine *machine, uint64_t reg, uint64_t offset)
{
	const struct frame_state *frame = machine->step->frame;

	if (reg < REG_LIMIT && regset_has(&frame->known, (unsigned int)reg))
		push(machine, frame->values[reg] + offset);
	else
		give_up(machine, DWS_STOP_NO_REGISTER);
}

static void dereference(struct machine *machine, uint64_t size)
{
	const struct stack *stack = machine->step->stack;
	uint64_t address = pop(machine), offset = address - stack->address;

	if (size > sizeof(uint64_t))
		give_up(machine, DWS_STOP_BAD_FRAME);
	else if (offset < stack->size && size <= stack->size - offset)
		push(machine,
		     bytes_load(stack->bytes + offset, (unsigned int)size, stack->big_endian));
	else
		give_up(machine, address >= state_sp(machine->step->frame) ? DWS_STOP_STACK_END :
									     DWS_STOP_BAD_FRAME);
}

/* False if @atom is not a binary operator, or has no result for @a and @b. */
static bool combine(const struct machine *machine, uint8_t atom, uint64_t a, uint64_t b,
		    uint64_t *result)
{
	int64_t left = as_signed(machine, a), right = as_signed(machine, b);

	/* clang-format off */
	switch (atom) {
	case DW_OP_and:   *result = a & b; return true;
	case DW_OP_or:    *result = a | b; return true;
	case DW_OP_xor:   *result = a ^ b; return true;
	case DW_OP_plus:  *result = a + b; return true;
	case DW_OP_minus: *result = a - b; return true;
	case DW_OP_mul:   *result = a * b; return true;
	case DW_OP_div:   *result = right == -1 || !b ? -a : (uint64_t)(left / right); return b;
	case DW_OP_mod:   *result = b ? a % b : 0; return b;
	case DW_OP_shl:   *result = b < 64 ? a << b : 0; return true;
	case DW_OP_shr:   *result = b < 64 ? a >> b : 0; return true;
	case DW_OP_shra:  *result = (uint64_t)(left >> min(b, 63)); return true;
	case DW_OP_eq:    *result = left == right; return true;
	case DW_OP_ne:    *result = left != right; return true;
	case DW_OP_lt:    *result = left < right; return true;
	case DW_OP_le:    *result = left <= right; return true;
	case DW_OP_gt:    *result = left > right; return true;
	case DW_OP_ge:    *result = left >= right; return true;
	default:          return false;
	}
	/* clang-format on */
}

static void run_binary(struct machine *machine, uint8_t atom)
{
	uint64_t b = pop(machine), a = pop(machine), result;

	if (combine(machine, atom, a, b, &result))
		push(machine, result);
	else
		give_up(machine, DWS_STOP_BAD_FRAME);
}

/* Moves the top entry below the next @count. */
static void sink(struct machine *machine, unsigned int count)
{
	uint64_t top = peek(machine, 0), *bottom;

	peek(machine, count);
	if (machine->failed)
		return;
	bottom = &machine->stack[machine->depth - 1 - count];
	memmove(bottom + 1, bottom, count * sizeof(*bottom));
	*bottom = top;
}

static uint64_t magnitude(const struct machine *machine, uint64_t value)
{
	return as_signed(machine, value) < 0 ? -value : value;
}

static void run_op(struct machine *machine, const Dwarf_Op *op)
{
	/* clang-format off */
	switch (op->atom) {
	case DW_OP_lit0 ... DW_OP_lit31:     push(machine, op->atom - DW_OP_lit0); break;
	case DW_OP_const1u ... DW_OP_consts: push(machine, op->number); break;
	case DW_OP_call_frame_cfa:           push(machine, machine->cfa); break;
	case DW_OP_reg0 ... DW_OP_reg31:     push_register(machine, op->atom - DW_OP_reg0, 0); break;
	case DW_OP_regx:                     push_register(machine, op->number, 0); break;
	case DW_OP_bregx:                    push_register(machine, op->number, op->number2); break;
	case DW_OP_breg0 ... DW_OP_breg31:
		push_register(machine, op->atom - DW_OP_breg0, op->number);
		break;
	case DW_OP_deref:       dereference(machine, machine->step->stack->slot_size); break;
	case DW_OP_deref_size:  dereference(machine, op->number); break;
	case DW_OP_dup:         push(machine, peek(machine, 0)); break;
	case DW_OP_over:        push(machine, peek(machine, 1)); break;
	case DW_OP_pick:        push(machine, peek(machine, op->number)); break;
	case DW_OP_drop:        pop(machine); break;
	case DW_OP_swap:        sink(machine, 1); break;
	case DW_OP_rot:         sink(machine, 2); break;
	case DW_OP_plus_uconst: push(machine, pop(machine) + op->number); break;
	case DW_OP_neg:         push(machine, -pop(machine)); break;
	case DW_OP_not:         push(machine, ~pop(machine)); break;
	case DW_OP_abs:         push(machine, magnitude(machine, pop(machine))); break;
	case DW_OP_nop:
	case DW_OP_stack_value: break;
	default:                run_binary(machine, op->atom);
	}
	/* clang-format on */
}

/* The index of the operation that a branch leads to; the count if that is the end. */
static size_t branch_target(struct machine *machine, const struct column *column,
			    const Dwarf_Op *branch)
{
	uint64_t target = branch->offset + 3 + (uint64_t)(int16_t)branch->number;

	spend(machine, column->count);
	for (size_t i = 0; i < column->count; i++)
		if (column->ops[i].offset == target)
			return i;
	if ((int64_t)target < (int64_t)column->ops[column->count - 1].offset)
		give_up(machine, DWS_STOP_BAD_FRAME);
	return column->count;
}

/*
 * libdw starts a register's expression with the CFA, and ends it with DW_OP_stack_value if the
 * result is a value and not an address.
 */
static bool gives_address(const struct column *column)
{
	return column->ops[0].atom == DW_OP_call_frame_cfa &&
	       column->ops[column->count - 1].atom != DW_OP_stack_value;
}

bool evaluate_column(const struct step *step, const struct column *column, uint64_t cfa,
		     uint64_t *value, enum dws_stop *stop)
{
	struct machine machine = { .step = step, .cfa = cfa };

	for (size_t next = 0, steps = 0; next < column->count && !machine.failed; steps++) {
		const Dwarf_Op *op = &column->ops[next++];

		spend(&machine, 1);
		if (steps == MAX_STEPS)
			give_up(&machine, DWS_STOP_BAD_FRAME);
		else if (op->atom != DW_OP_skip && op->atom != DW_OP_bra)
			run_op(&machine, op);
		else if (op->atom == DW_OP_skip || pop(&machine))
			next = branch_target(&machine, column, op);
	}
	if (gives_address(column))
		dereference(&machine, step->stack->slot_size);
	*value = pop(&machine);
	*stop = machine.stop;
	return !machine.failed;
}
