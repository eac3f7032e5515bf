// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The effect of calls, tail calls and returns on the state. */
#include "lib/infer/rules/rules.h"

struct value *argument_holder(struct analysis *an, const struct argument *argument,
			      int64_t stack_shift)
{
	const struct value *sp = &an->cells[an->regs->sp];

	if (argument->cell != CELL_NONE)
		return &an->cells[argument->cell];
	return value_is_exact(sp, VALUE_FRAME) ?
		       slot_at(an, sp->offset + stack_shift + argument->stack_offset, false) :
		       NULL;
}

static void pass_arguments(struct analysis *an, const struct callee *callee, int64_t stack_shift)
{
	for (unsigned int i = 0; i < callee->argument_count; i++) {
		const struct argument *argument = &callee->arguments[i];
		struct value *holder = argument_holder(an, argument, stack_shift);

		if (!holder)
			continue;
		learn(an, holder, (struct view){ .type = argument->pointee }, RULE_ARGUMENT);
		note_change(an, holder, true);
		if (argument->cell != CELL_NONE && argument->pointee->kind == TYPE_VOID)
			note_untyped_argument(an, holder, argument->cell);
	}
	if (an->uses.of_unions)
		note_passed(an, callee);
}

static const struct callee *indirect_callee(struct analysis *an, const struct value *target,
					    const struct callee *otherwise)
{
	const struct step *step = current_step(an);

	if (target->kind == VALUE_POINTER && target->type->kind == TYPE_FUNCTION)
		return callee_of_type(an->callees, target->type);
	if (value_is_exact(target, VALUE_ADDRESS))
		return callee_of_call(an->callees,
				      image_code_address(an->image, (uint64_t)target->offset),
				      step->pc + step->length);
	return otherwise;
}

static const struct callee *actual_callee(struct analysis *an)
{
	const struct callee *callee = an->callees->of_step[an->step];
	const struct step *step = current_step(an);

	if (callee->kind == CALLEE_RETPOLINE)
		an->jump_target = read_cell(an, callee->cell);
	else if (step->target_cell == CELL_NONE || callee->result)
		return callee;
	return indirect_callee(an, &an->jump_target, callee);
}

static struct value tls_argument(const struct analysis *an)
{
	const struct arch_code *code = an->image->arch->code;
	struct value argument = read_cell(an, an->regs->cell_of[code->tls_argument]);

	if (!code->tls_got_base)
		return argument;
	return value_add(&an->domain, read_cell(an, an->regs->cell_of[code->tls_got_base]),
			 argument);
}

/*
 * The argument of __tls_get_addr() points to two words of the GOT: the module, and an offset in the
 * module's block. The GOT that we make up for a relocatable file has only the offset, and starts
 * with a 0 for the block itself.
 */
static struct value tls_address(const struct analysis *an)
{
	const struct image *image = an->image;
	struct value argument = tls_argument(an);
	uint64_t at = image_address(image, (uint64_t)argument.offset +
						   (image->relocatable ? 0 : word_size(an)));
	const struct linked_word *word = image_word_at(image, at);
	uint64_t offset;

	if (!value_is_exact(&argument, VALUE_ADDRESS) ||
	    !image_read(image, at, word_size(an), &offset))
		return value_unknown(REASON_CALL_RESULT);
	if (image->relocatable)
		return value_at(VALUE_THREAD, (int64_t)offset);
	offset = word ? word->value : offset + image->arch->code->dtv_bias;
	return value_at(image->arch->code->tls_got_base ? VALUE_NUMBER : VALUE_THREAD,
			image->tls_start + (int64_t)offset);
}

/*
 * Returns the @nth word of a small aggregate result. C++ returns some such aggregates in memory.
 * That does no harm, since the caller then knows the address and does not read the register.
 */
static struct value word_of_result(const struct analysis *an, const struct callee *callee,
				   unsigned int nth)
{
	struct value word;

	if (callee->cloned || !callee->result || !type_is_aggregate(callee->result) ||
	    !returns_in_words(an->code, callee->result) || !uses_rule(&an->domain, RULE_RESULT))
		return value_unknown(REASON_CALL_RESULT);
	word = word_of_aggregate(an, callee->result, nth * word_size(an));
	if (word.kind != VALUE_UNKNOWN)
		word.rules |= RULE(RULE_RESULT);
	return word;
}

static struct value result_of(const struct analysis *an, const struct callee *callee)
{
	if (callee->kind == CALLEE_TLS_RESOLVER)
		return tls_address(an);
	if (!callee->result || callee->result->kind == TYPE_VOID)
		return value_unknown(REASON_CALL_RESULT);
	if (type_is_aggregate(callee->result))
		return word_of_result(an, callee, 0);
	return value_of_type(&an->domain, callee->result, RULE_RESULT);
}

/*
 * A compiler that knows which registers a callee leaves alone keeps values in them across the
 * call. It reads no other caller-saved register afterwards, so keeping them all does no harm. We
 * do this only within a unit, since another unit may have less debug info, in which every
 * function looks void.
 */
static uint64_t clobbered_by(const struct analysis *an, const struct callee *callee)
{
	const struct type *result = callee->result;
	uint8_t frame_pointer = an->regs->frame_pointer;

	if (!an->code->language->c_registers && read_cell(an, frame_pointer).kind == VALUE_FRAME)
		return an->regs->caller_saved & ~bit_of_cell(frame_pointer);
	if (callee->kind != CALLEE_COMPILED || callee->unit != an->domain.home->number ||
	    !an->code->language->c_results || type_is_aggregate(result) ||
	    result->size > word_size(an))
		return an->regs->caller_saved;
	return result->kind == TYPE_VOID ? 0 : bit_of_cell(an->regs->results[0]);
}

static uint64_t set_result(struct analysis *an, uint8_t cell, struct value value)
{
	value.origin = step_origin(an->step, CLOBBER_TAG(cell));
	an->cells[cell] = value;
	return BIT_ULL(cell);
}

void frame_from_cfi(struct analysis *an, uint64_t pc)
{
	unsigned int reg;
	int64_t offset;

	if (debug_cfa(an->domain.home->debug, pc, &reg, &offset) && reg < REG_LIMIT &&
	    an->regs->cell_of[reg] < an->regs->count)
		an->cells[an->regs->cell_of[reg]] = value_at(VALUE_FRAME, -offset);
}

/* A callee that returns a struct may pop the hidden pointer, and a stdcall one its arguments. */
static void restore_stack_pointer(struct analysis *an, const struct callee *callee)
{
	const struct step *step = current_step(an);
	struct value *sp = &an->cells[an->regs->sp];

	if (callee->result && type_is_aggregate(callee->result) && !an->image->kernel)
		*sp = value_plus(&an->domain, *sp, word_size(an));
	frame_from_cfi(an, step->pc + step->length);
}

uint64_t run_call(struct analysis *an)
{
	const struct step *step = current_step(an);
	const struct callee *callee = actual_callee(an);
	uint8_t result_cell = an->regs->results[0];
	struct value result, second;
	uint64_t clobbered;

	if (callee->kind == CALLEE_POPPING_TRACER)
		an->cells[an->regs->sp] =
			value_plus(&an->domain, an->cells[an->regs->sp], word_size(an));
	if (callee->kind == CALLEE_TRACER || callee->kind == CALLEE_POPPING_TRACER)
		return 0;
	if (callee->kind == CALLEE_THREAD_POINTER)
		return set_result(an, result_cell, special_base(an, BASE_THREAD));
	if (callee->kind == CALLEE_WRITE_BARRIER) {
		forget_escaped_slots(an);
		return set_result(an, callee->cell, value_unknown(REASON_CALL_RESULT));
	}
	if (callee->kind == CALLEE_PC_THUNK)
		return set_result(
			an, callee->cell,
			value_constant(&an->domain, (int64_t)(step->pc + step->length), true));
	if (step->target_cell != CELL_NONE && an->jump_target.kind == VALUE_RESOLVER)
		return set_result(an, result_cell, value_at(VALUE_NUMBER, an->jump_target.offset));
	pass_arguments(an, callee, an->regs->cfa_bias);
	result = result_of(an, callee);
	second = word_of_result(an, callee, 1);
	follow_link_call(an, callee, &result);
	follow_link_call(an, callee, &second);
	if (callee != an->callees->of_step[an->step] && result.kind == VALUE_POINTER)
		result.rules |= an->jump_target.rules;
	clobbered = clobbered_by(an, callee);
	for (uint64_t left = clobbered; left; left &= left - 1) {
		uint8_t cell = (uint8_t)__builtin_ctzll(left);

		set_result(an, cell,
			   cell == result_cell ? result : value_unknown(REASON_CALL_RESULT));
	}
	if (second.kind != VALUE_UNKNOWN || second.flags)
		set_result(an, an->regs->results[1], second);
	forget_escaped_slots(an);
	if (an->code->language->go)
		go_forget_results(an);
	if (an->image->arch->code->callee_may_pop)
		restore_stack_pointer(an, callee);
	else if (step->written >> an->regs->sp & 1) /* a routine that makes its caller's frame */
		frame_from_cfi(an, step->pc + step->length);
	return clobbered;
}

void run_exit(struct analysis *an)
{
	const struct callee *self = an->callees->self;
	const struct step *step = current_step(an);

	if (step->flow == FLOW_JUMP && an->callees->of_step[an->step])
		pass_arguments(an, actual_callee(an), an->regs->entry_cfa_offset);
	if (step->flow != FLOW_RETURN || !self || self->cloned)
		return;
	learn_declared(an, &an->cells[an->regs->results[0]], self->result, RULE_RETURN);
	if (an->uses.of_unions)
		note_returned(an, self->result);
}

/*
 * Whether a large @result is returned through a hidden pointer, as in C. Rust returns a pair of
 * scalars in registers, and has no fixed place for that pointer on the stack.
 */
static bool returns_as_c(const struct analysis *an, const struct type *result)
{
	return an->code->language->c_results ||
	       (an->code->language->large_results && an->regs->argument_count &&
		result->size > 2 * sizeof(uint64_t));
}

static void learn_result_pointer(struct analysis *an)
{
	const struct type *result =
		an->callees->self && !an->callees->self->cloned ? an->callees->self->result : NULL;
	reg_t reg = an->image->arch->code->result_pointer;
	struct value *holder;

	if (!result || !type_is_aggregate(result) || !returns_as_c(an, result) ||
	    (an->image->kernel && !an->image->arch->code->by_reference))
		return;
	if (!an->regs->argument_count)
		holder = slot_at(an, 0, true);
	else if ((result->size > largest_result(an->image->arch) &&
		  !may_return_in_floats(an->image, result)) ||
		 an->image->arch->code->by_reference)
		holder = &an->cells[reg == REG_NONE ? an->regs->arguments[0] :
						      an->regs->cell_of[reg]];
	else
		return;
	if (holder)
		learn(an, holder, (struct view){ .type = result }, RULE_RETURN);
}

void learn_parameters(struct analysis *an)
{
	learn_result_pointer(an);
	for (unsigned int i = 0; an->callees->self && i < an->callees->self->argument_count; i++) {
		const struct argument *argument = &an->callees->self->arguments[i];
		struct value *holder = argument->cell == CELL_NONE ?
					       slot_at(an, argument->stack_offset, true) :
					       &an->cells[argument->cell];

		if (holder)
			learn(an, holder, (struct view){ .type = argument->pointee },
			      RULE_PARAMETER);
	}
}
