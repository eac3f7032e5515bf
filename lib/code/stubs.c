// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Recognises PLT entries, veneers and thunks by what their first instructions do. */
#include <string.h>

#include "lib/code/callees.h"
#include "lib/elf/code_map.h"
#include "lib/elf/idioms.h"

#define MAX_STUB_LENGTH 8

/* Only a word that the dynamic linker fills with a symbol's address may be loaded. */
static bool trace_op(const struct image *image, struct stub_trace *trace, const struct op *op)
{
	const struct linked_word *word;

	/* A stub may save the global pointer. That store changes nothing that we follow. */
	if (op->kind == OP_STORE && op->stack_op && op->src == REG_NONE &&
	    image->arch->code->entry_pointer)
		return true;
	if (!stub_trace_op(trace, op))
		return false;
	if (op->kind != OP_LOAD)
		return true;
	word = image_word_at(image, trace->regs[op->dst].number);
	if (!word || word->kind != DYNAMIC_SYMBOL)
		return false;
	trace->regs[op->dst] = (struct stub_value){ STUB_CONSTANT, word->value };
	return true;
}

/*
 * A PC thunk loads its return address and returns. A retpoline either calls code that overwrites
 * the return address, or executes its indirect jump out of line.
 */
static bool find_thunk(const struct code *code, uint64_t pc, const struct insn *first,
		       bool executed, struct callee *callee)
{
	const struct arch *arch = code->image->arch;
	struct insn next;

	if (executed && first->flow == FLOW_JUMP && first->target_reg < REG_LIMIT) {
		callee->kind = CALLEE_RETPOLINE;
		callee->cell = code->regs.cell_of[first->target_reg];
		return true;
	}
	if (first->flow == FLOW_CALL && image_decode(code->image, first->target, &next) &&
	    touches_return_address(arch, &next, OP_STORE)) {
		callee->kind = CALLEE_RETPOLINE;
		callee->cell = code->regs.cell_of[next.ops->src];
		return true;
	}
	if (image_decode(code->image, pc + first->length, &next)) {
		callee->kind = CALLEE_PC_THUNK;
		callee->cell = code->regs.cell_of[pc_thunk_reg(arch, first, &next)];
		return callee->cell < code->regs.count;
	}
	return false;
}

/* A jump inside a function's symbol is the function's own code, and not a linker's stub. */
static bool is_in_function(const struct image *image, uint64_t pc)
{
	const struct symbol *symbol = image_symbol_before(image, pc);

	return !symbol || symbol->function;
}

/* A linker puts a jump that changes the mode before a stub which both modes call. */
static bool changes_mode(const struct image *image, uint64_t pc, const struct insn *insn)
{
	return insn->flow == FLOW_JUMP && insn->target_reg == REG_NONE &&
	       code_mode_at(image, insn->target) != code_mode_at(image, pc);
}

static void trace(const struct code *code, uint64_t pc, uint64_t *destination,
		  struct callee *callee)
{
	struct callee thunk = { 0 };
	struct stub_trace regs;
	struct insn insn;

	stub_trace_start(&regs, code->image->arch, code->image->got, code->image->global_pointer);
	for (int n = 0; n < MAX_STUB_LENGTH && image_decode(code->image, pc, &insn); n++) {
		bool executed = insn.executes;
		struct stub_value target;

		if (executed)
			follow_execute(code->image, &insn);
		if (find_thunk(code, pc, &insn, executed, &thunk)) {
			*callee = thunk;
			return;
		}
		for (unsigned int i = 0; i < insn.op_count; i++)
			if (!trace_op(code->image, &regs, &insn.ops[i]))
				return;
		target = stub_trace_target(&regs, &insn);
		if (target.kind == STUB_CONSTANT)
			*destination = image_code_address(code->image, target.number);
		if (insn.flow == FLOW_JUMP && insn.target_reg == REG_NONE &&
		    !is_in_function(code->image, pc))
			*destination = insn.target;
		if (insn.flow != FLOW_NEXT && !changes_mode(code->image, pc, &insn))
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

/* Knows the run-time functions that a compiler calls without writing a DIE for them. */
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

static const char *after_prefix(const char *text, const char *prefix)
{
	return strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

/* Go's panic functions never return, and its write barriers have a convention of their own. */
static void describe_go_function(const struct code *code, const char *name, struct callee *callee)
{
	static const char *const panics[] = { "gopanic",     "panicIndex",  "panicSlice",
					      "panicBounds", "panicExtend", "panicdivide",
					      "panicshift",  "panicdottype" };

	name = after_prefix(name, "runtime.");
	if (!name)
		return;
	for (size_t i = 0; i < ARRAY_SIZE(panics); i++)
		callee->noreturn |= after_prefix(name, panics[i]) != NULL;
	if (after_prefix(name, "gcWriteBarrier")) {
		callee->kind = CALLEE_WRITE_BARRIER;
		callee->cell = code->regs.cell_of[code->image->arch->code->go.barrier_buffer];
	}
}

static void describe_stub(struct callees *callees, uint64_t address, struct stub *stub)
{
	const struct code *code = callees->code;
	const struct image *image = code->image;
	struct callee callee = { 0 };
	const struct symbol *symbol;

	stub->destination = address;
	trace(code, address, &stub->destination, &callee);
	symbol = image_symbol_before(image, stub->destination);
	if (symbol && symbol->function &&
	    stub->destination - symbol->address == image->arch->code->local_entry)
		stub->destination = symbol->address;
	if (symbol && symbol->address == stub->destination) {
		stub->name = symbol->name;
		describe_by_name(symbol->name, &callee);
		describe_go_function(code, symbol->name, &callee);
		describe_helper(image->arch->code->helpers, symbol->name, &callee);
	}
	symbol = image_symbol_at(image, stub->destination);
	stub->is_external = symbol && symbol->external && !strchr(symbol->name, '.');
	if (callee.kind != CALLEE_UNKNOWN || callee.noreturn)
		stub->callee = arena_copy(&callees->stub_arena, &callee, sizeof(callee));
}

struct stub *stub_at(struct callees *callees, uint64_t address)
{
	struct stub *stub = table_find(&callees->stubs, address);

	if (stub)
		return stub;
	stub = arena_new(&callees->stub_arena, struct stub, 1);
	if (stub)
		describe_stub(callees, address, stub);
	if (!note_success(callees->code->budget,
			  !callees->stub_arena.failed && table_put(&callees->stubs, address, stub)))
		return NULL;
	return stub;
}
