// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Recognises PLT entries, veneers and thunks by what their first instructions do. */
#include <string.h>

#include "lib/elf/code_map.h"
#include "lib/infer/rules/go.h"

#define MAX_STUB_LENGTH 8

/* The registers whose values are constants. */
struct tracer {
	const struct image *image;
	uint64_t values[256];
	bool known[256];
	uint8_t sp;
};

static bool trace_sum(const struct tracer *tracer, const struct sum *sum, uint64_t *value)
{
	*value = image_address(tracer->image, tracer->values[sum->base] + (uint64_t)sum->disp);
	return tracer->known[sum->base] && sum->index == REG_NONE && !sum->special;
}

static bool trace_op(struct tracer *tracer, const struct op *op)
{
	const struct linked_word *word;
	uint64_t value;

	/* A stub may save the global pointer, which is a push of nothing that we follow. */
	if (op->kind == OP_STORE && op->stack_op && op->src == REG_NONE &&
	    tracer->image->arch->code->entry_pointer)
		return true;
	if ((op->kind != OP_SUM && op->kind != OP_LOAD) || op->dst == REG_NONE ||
	    !trace_sum(tracer, &op->sum, &value))
		return false;
	if (op->kind == OP_LOAD) {
		word = image_word_at(tracer->image, value);
		if (!word || word->kind != DYNAMIC_SYMBOL)
			return false;
		value = word->value;
	}
	tracer->values[op->dst] = value;
	tracer->known[op->dst] = true;
	return true;
}

static bool touches_return_address(const struct analysis *an, const struct op *op)
{
	return op_is_access(op) && an->regs.cell_of[op->sum.base] == an->regs.sp && !op->sum.disp &&
	       op->sum.index == REG_NONE && !op->stack_op;
}

/*
 * A pc thunk loads its return address and returns. A retpoline calls on and overwrites it, or has
 * the indirect jump executed out of line.
 */
static bool find_thunk(const struct analysis *an, uint64_t pc, const struct insn *first,
		       bool executed, struct callee *callee)
{
	const struct op *op = first->ops;
	struct insn next;

	if (executed && first->flow == FLOW_JUMP && first->target_reg < REG_LIMIT) {
		callee->kind = CALLEE_RETPOLINE;
		callee->cell = an->regs.cell_of[first->target_reg];
		return true;
	}
	if (first->flow == FLOW_CALL && image_decode(an->image, first->target, &next) &&
	    next.op_count == 1 && next.ops->kind == OP_STORE &&
	    touches_return_address(an, next.ops)) {
		callee->kind = CALLEE_RETPOLINE;
		callee->cell = an->regs.cell_of[next.ops->src];
		return true;
	}
	if (first->op_count == 1 && op->kind == OP_LOAD && touches_return_address(an, op) &&
	    image_decode(an->image, pc + first->length, &next) && next.flow == FLOW_RETURN) {
		callee->kind = CALLEE_PC_THUNK;
		callee->cell = an->regs.cell_of[op->dst];
		return callee->cell < an->regs.count;
	}
	return false;
}

/* A jump there is the function's own, and no linker's stub. */
static bool is_in_function(const struct image *image, uint64_t pc)
{
	const struct symbol *symbol = image_symbol_before(image, pc);

	return !symbol || symbol->function;
}

/* A linker puts such a jump before a stub that callers in the other mode need too. */
static bool changes_mode(const struct image *image, uint64_t pc, const struct insn *insn)
{
	return insn->flow == FLOW_JUMP && insn->target_reg == REG_NONE &&
	       code_mode_at(image, insn->target) != code_mode_at(image, pc);
}

static void trace(const struct analysis *an, uint64_t pc, struct stub *stub)
{
	struct tracer tracer = { .image = an->image, .known[REG_NONE] = true };
	reg_t got_base = an->image->arch->code->plt_got_base;
	struct callee thunk = { 0 };
	struct insn insn;

	if (got_base != REG_NONE) {
		tracer.values[got_base] = an->image->got;
		tracer.known[got_base] = true;
	}
	if (an->image->global_pointer) {
		tracer.values[an->image->arch->code->global_pointer] = an->image->global_pointer;
		tracer.known[an->image->arch->code->global_pointer] = true;
	}
	for (int n = 0; n < MAX_STUB_LENGTH && image_decode(an->image, pc, &insn); n++) {
		bool executed = insn.executes;

		if (executed)
			follow_execute(an->image, &insn);
		if (find_thunk(an, pc, &insn, executed, &thunk)) {
			stub->callee = thunk;
			return;
		}
		for (unsigned int i = 0; i < insn.op_count; i++)
			if (!trace_op(&tracer, &insn.ops[i]))
				return;
		if (insn.flow == FLOW_JUMP && insn.target_reg != REG_NONE &&
		    tracer.known[insn.target_reg])
			stub->destination =
				image_code_address(an->image, tracer.values[insn.target_reg]);
		if (insn.flow == FLOW_JUMP && insn.target_reg == REG_NONE &&
		    !is_in_function(an->image, pc))
			stub->destination = insn.target;
		if (insn.flow != FLOW_NEXT && !changes_mode(an->image, pc, &insn))
			return;
		pc = insn.flow == FLOW_NEXT ? pc + insn.length : insn.target;
	}
}

static bool is_one_of(const char *name, const char *const *names)
{
	for (; *names; names++)
		if (strcmp(name, *names) == 0)
			return true;
	return false;
}

/* The compiler's own run-time functions, for which it writes no declaration. */
static void describe_by_name(const char *name, struct callee *callee)
{
	static const char *const noreturn[] = {
		"__stack_chk_fail",
		"__stack_chk_fail_local",
		"__chk_fail",
		"__assert_fail",
		"abort",
		"exit",
		"_exit",
		"longjmp",
		"__longjmp_chk",
		"siglongjmp",
		"_Unwind_Resume",
		"__cxa_throw",
		"__cxa_rethrow",
		"__cxa_bad_cast",
		"__cxa_bad_typeid",
		"__cxa_throw_bad_array_new_length",
		"__clang_call_terminate",
		"_ZSt9terminatev",
		NULL,
	};
	static const char *const tracers[] = { "__fentry__", "mcount", "_mcount", NULL };
	static const char *const resolvers[] = { "__tls_get_addr", "___tls_get_addr",
						 "__tls_get_offset", NULL };

	callee->noreturn = is_one_of(name, noreturn) ||
			   (strncmp(name, "_ZSt", 4) == 0 && strstr(name, "__throw_"));
	if (is_one_of(name, tracers))
		callee->kind = CALLEE_TRACER;
	if (is_one_of(name, resolvers))
		callee->kind = CALLEE_TLS_RESOLVER;
}

static void describe_helper(const struct helper *helper, const char *name, struct callee *callee)
{
	static const enum callee_kind kinds[] = {
		[HELPER_TRANSPARENT] = CALLEE_TRACER,
		[HELPER_TLS_RESOLVER] = CALLEE_TLS_RESOLVER,
		[HELPER_POPPING_TRACER] = CALLEE_POPPING_TRACER,
		[HELPER_THREAD_POINTER] = CALLEE_THREAD_POINTER,
	};

	for (; helper && helper->name; helper++)
		if (strstr(name, helper->name))
			callee->kind = kinds[helper->kind];
}

const struct stub *stub_at(struct analysis *an, uint64_t address)
{
	static const struct stub nothing;
	struct stub *stub = table_find(&an->stubs, address);
	const struct symbol *symbol;

	if (stub)
		return stub;
	stub = debug_add(an->debug, &an->stubs, address, sizeof(*stub));
	if (!stub)
		return &nothing;
	stub->destination = address;
	trace(an, address, stub);
	symbol = image_symbol_before(an->image, stub->destination);
	if (symbol && symbol->function &&
	    stub->destination - symbol->address == an->image->arch->code->local_entry)
		stub->destination = symbol->address;
	if (symbol && symbol->address == stub->destination) {
		stub->name = symbol->name;
		describe_by_name(symbol->name, &stub->callee);
		go_describe_by_name(an, symbol->name, &stub->callee);
		describe_helper(an->image->arch->code->helpers, symbol->name, &stub->callee);
	}
	return stub;
}

bool allocates(struct analysis *an, const struct step *step)
{
	const char *name =
		step->flow == FLOW_CALL && step->target ? stub_at(an, step->target)->name : NULL;

	/* The mangled names of operator new and new[]. */
	return name && (strcasestr(name, "alloc") || strncmp(name, "_Znw", 4) == 0 ||
			strncmp(name, "_Zna", 4) == 0);
}
