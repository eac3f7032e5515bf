// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Finds the registers and stack slots in which a function takes its pointer arguments. */
#include "lib/code/callees.h"

static void add_argument(struct callee *callee, const struct type *pointee, uint8_t cell,
			 int64_t stack_offset)
{
	if (pointee && callee->argument_count < MAX_ARGUMENTS)
		callee->arguments[callee->argument_count++] =
			(struct argument){ pointee, (int32_t)stack_offset, cell };
}

static bool starts_with_float(const struct type *type)
{
	while (type_is_aggregate(type) && type->member_count)
		type = type_element(type->members->type);
	return type->kind == TYPE_FLOAT;
}

bool may_return_in_floats(const struct image *image, const struct type *result)
{
	return !image->soft_float && result->size <= image->arch->code->float_result_size &&
	       starts_with_float(result);
}

bool returns_in_words(const struct code *code, const struct type *result)
{
	const struct arch *arch = code->image->arch;

	return code->language->c_registers && code->regs.argument_count &&
	       !arch->code->by_reference && result->size <= largest_result(arch) &&
	       !starts_with_float(result);
}

/*
 * How many argument words a hidden result pointer takes. False if the type does not tell: C++
 * returns a small class in memory if it has a destructor.
 */
static bool hidden_words(const struct code *code, const struct type *result, unsigned int *words)
{
	const struct arch *arch = code->image->arch;

	*words = arch->code->by_reference &&
		 (type_is_aggregate(result) || result->size > arch->word_size);
	if (*words || !type_is_aggregate(result) || arch->code->result_pointer != REG_NONE)
		return true;
	if (result->size > largest_result(arch) && may_return_in_floats(code->image, result))
		return false;
	*words = result->size > largest_result(arch) || !code->regs.argument_count;
	return *words || result->is_plain_c || result->role == CONTAINER_ITERATOR;
}

/* Places the arguments in order, and stops at the first that is not passed simply as one word. */
void place_by_abi(struct callees *callees, const struct type *function, struct callee *callee)
{
	const struct code *code = callees->code;
	const struct arch_code *abi = code->image->arch->code;
	unsigned int position, word = code->image->arch->word_size;
	bool on_stack = !code->regs.argument_count;

	/* Where the ABI passes arguments on the stack, the kernel still uses registers. */
	if ((on_stack && code->image->kernel) || !hidden_words(code, callee->result, &position))
		return;
	for (uint32_t i = 0; i < function->related_count; i++) {
		const struct type *type = function->related[i].type;

		if (type->kind == TYPE_FLOAT && !on_stack && !code->image->soft_float &&
		    !abi->floats_take_words && (type->size <= word || !abi->by_reference))
			continue;
		if (type->is_complex || type_is_aggregate(type) || !type->size ||
		    (type->size > word && !abi->by_reference) ||
		    (!on_stack && position == code->regs.argument_count))
			return;
		if (type->kind == TYPE_POINTER)
			add_argument(callee, type_pointee(callees->home, type),
				     on_stack ? CELL_NONE : code->regs.arguments[position],
				     position * word);
		if (type->kind == TYPE_INTEGER && type->size == word && !on_stack)
			callee->integer_cells |= bit_of_cell(code->regs.arguments[position]);
		position++;
	}
}

static void add_in_register(const struct callees *callees, struct callee *callee,
			    const struct variable *variable, uint8_t cell)
{
	add_argument(callee, variable->declaration->pointee, cell, 0);
	if (variable->type->kind == TYPE_INTEGER &&
	    variable->type->size == callees->code->image->arch->word_size)
		callee->integer_cells |= bit_of_cell(cell);
}

/*
 * Places the arguments by the locations of the parameters at @entry. A compiler that sees all calls
 * of a function may have dropped, split or moved its arguments.
 */
void place_by_locations(struct callees *callees, const struct entry *function, uint64_t entry,
			struct callee *callee)
{
	const struct registers *regs = &callees->code->regs;
	const struct locals *locals = &callees->parameters;

	locals_read(&callees->parameters, callees->home, function, ONLY_PARAMETERS);
	vec_for_each(binding, &locals->bindings) {
		const struct variable *variable = &locals->variables.at[binding->variable];
		const struct type *pointee = variable->declaration->pointee;
		const struct place *place = &binding->place;

		if (entry < binding->range.start || entry >= binding->range.end ||
		    variable->is_result)
			continue;
		if (place->kind == PLACE_REGISTER && place->reg < REG_LIMIT &&
		    (bit_of_cell(regs->cell_of[place->reg]) & ~regs->preserved))
			add_in_register(callees, callee, variable, regs->cell_of[place->reg]);
		if (place->kind == PLACE_MEMORY && place->reg == PLACE_CFA && place->offset >= 0)
			add_argument(callee, pointee, CELL_NONE, place->offset);
	}
}
