// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Finds a call's callee in the debug info: by its definition, or by a declaration. */
#include "lib/code/callees.h"

#include <dwarf.h>
#include <string.h>

static const struct callee unknown_callee;

static const struct callee *remember(struct callees *callees, uint64_t key,
				     const struct callee *callee)
{
	note_success(callees->code->budget, table_put(&callees->signatures, key, callee));
	return callee;
}

static const struct callee *keep(struct callees *callees, uint64_t key, const struct callee *draft)
{
	const struct callee *callee =
		arena_copy(&callees->signature_arena, draft,
			   sizeof(*draft) + draft->argument_count * sizeof(*draft->arguments));

	return note_success(callees->code->budget, callee) ? remember(callees, key, callee) :
							     &unknown_callee;
}

static struct callee *start_draft(struct callees *callees, const struct type *function,
				  union callee_draft *draft)
{
	draft->callee = (struct callee){ .noreturn = function->never_returns };
	if (function->kind == TYPE_FUNCTION && function->returned)
		draft->callee.result = type_defined(callees->home, function->returned);
	for (uint32_t i = 0; function->kind == TYPE_FUNCTION && i < function->related_count; i++)
		draft->callee.takes_aggregate |= type_is_aggregate(function->related[i].type);
	return &draft->callee;
}

/* For a declaration or a function type. gcc declares its built-in functions without types. */
const struct callee *callee_of_type(struct callees *callees, const struct type *function)
{
	const struct callee *known = table_find(&callees->signatures, function->id);
	union callee_draft draft;

	if (known)
		return known;
	if (start_draft(callees, function, &draft)->result)
		place_by_abi(callees, function, &draft.callee);
	return keep(callees, function->id, &draft.callee);
}

static const struct callee *callee_of_function(struct callees *callees, struct die_ref function,
					       uint64_t pc)
{
	uint64_t key = hash_number(hash_number(function.unit, function.distance), pc);
	const struct callee *known = table_find(&callees->signatures, key);
	const struct language *language;
	const struct symbol *symbol;
	union callee_draft draft;
	const struct type *type;
	struct callee *callee;
	struct entry entry;

	if (known)
		return known;
	if (!entry_read_ref(callees->home->debug, function, &entry))
		return &unknown_callee;
	type = type_at(callees->home, &entry);
	callee = start_draft(callees, type, &draft);
	if (!callee->result)
		return &unknown_callee;
	callee->kind = CALLEE_COMPILED;
	callee->unit = function.unit;
	language = entry_language(&entry);
	symbol = image_symbol_at(callees->code->image, pc);
	callee->cloned =
		(symbol && strchr(symbol->name, '.') && !strstr(symbol->name, ".lto_priv")) ||
		entry_number(&entry, AT_calling_convention, DW_CC_normal) == DW_CC_nocall;
	if (language->c_arguments && symbol && symbol->external && !strchr(symbol->name, '.') &&
	    !callee->cloned)
		place_by_abi(callees, type, callee);
	else if (language->tracks_registers)
		place_by_locations(callees, &entry, pc, callee);
	return keep(callees, key, callee);
}

static uint64_t end_of_call(const struct code *code, uint64_t return_pc)
{
	uint32_t next =
		code->image->arch->code->calls_have_tails ? step_at(code, return_pc) : NO_INDEX;

	if (next == NO_INDEX || !code->steps.at[next].is_tail)
		return return_pc;
	return return_pc + code->steps.at[next].length;
}

static const struct call_site *find_call_site(const struct callees *callees, uint64_t return_pc)
{
	uint64_t end = end_of_call(callees->code, return_pc);
	size_t after = vec_count_up_to(&callees->locals->calls, return_pc, end);
	const struct call_site *site = after ? &callees->locals->calls.at[after - 1] : NULL;

	return site && site->return_pc >= return_pc ? site : NULL;
}

static bool find_declaration(const struct home *home, const char *name, struct entry *declaration)
{
	const struct contents *own = unit_contents(home->debug, home->number);
	const struct named_entry *entry, *end;

	entry = name ? entries_named(&own->function_declarations, hash_string(HASH_START, name),
				     &end) :
		       NULL;
	return entry && entry_read_ref(home->debug, entry->die, declaration);
}

static const struct callee *find_definition(struct callees *callees, struct stub *stub)
{
	struct routine routine;

	if (!stub->has_function && routine_at(callees->home->debug, stub->destination, &routine) &&
	    routine.part.start == stub->destination)
		stub->function = routine.die;
	stub->has_function = !debug_failed(callees->home->debug);
	return stub->function.distance ?
		       callee_of_function(callees, stub->function, stub->destination) :
		       NULL;
}

/* An external function of another unit, which must follow the ABI. */
static bool is_foreign(const struct home *home, struct stub *stub)
{
	struct range around;

	if (stub->is_external && !stub->has_unit)
		stub->unit = index_unit_at(home->debug->index, stub->destination, &around);
	stub->has_unit = true;
	return stub->is_external && stub->unit != home->number;
}

/* A declaration in the caller's unit is preferred, as it saves scanning the callee's unit. */
static const struct callee *find_callee(struct callees *callees, uint64_t target,
					const struct call_site *site)
{
	struct stub *stub = target ? stub_at(callees, target) : NULL;
	const struct callee *defined = NULL;
	struct entry entry, origin;
	bool declared;

	if (stub && stub->callee)
		return stub->callee;
	declared = (site && call_site_callee(site, &entry) && entry.tag == DW_TAG_subprogram) ||
		   (stub && find_declaration(callees->home, stub->name, &entry));
	if (stub &&
	    !(declared && entry_has(&entry, AT_declaration) && is_foreign(callees->home, stub)))
		defined = find_definition(callees, stub);
	if (defined && (defined->kind == CALLEE_COMPILED || !declared))
		return defined;
	if (!declared || (stub && strchr(stub->name ?: "", '.')))
		return &unknown_callee;
	return callee_of_type(
		callees,
		type_at(callees->home, entry_follow_inherited(&entry, AT_abstract_origin, &origin) ?
					       &origin :
					       &entry));
}

const struct callee *callee_of_call(struct callees *callees, uint64_t target, uint64_t return_pc)
{
	const struct call_site *site = find_call_site(callees, return_pc);
	uint64_t key =
		hash_number(hash_number(HASH_START, target), site ? (uintptr_t)site->callee : 0);

	return table_find(&callees->signatures, key) ?:
		       remember(callees, key, find_callee(callees, target, site));
}

static void find_callee_of_step(struct callees *callees, struct code *code, struct step *step)
{
	bool has_tail = step + 1 < code->steps.at + code->steps.count && step[1].is_tail;
	const struct callee *callee =
		callee_of_call(callees, step->target, step->pc + step->length);

	callees->of_step[step - code->steps.at] = callee;
	step->never_returns = callee->noreturn;
	if (has_tail && !step[1].is_nop && callee->noreturn)
		step[1].flow = FLOW_STOP;
}

void callees_find(struct callees *callees, struct code *code, struct home *home,
		  const struct locals *locals, struct die_ref function)
{
	if (!callees->code || callees->unit != home->number) {
		arena_reset(&callees->signature_arena);
		callees->signatures = (struct table){ .arena = &callees->signature_arena };
	}
	callees->code = code;
	callees->home = home;
	callees->unit = home->number;
	callees->locals = locals;
	callees->self =
		function.distance ? callee_of_function(callees, function, code->entry) : NULL;
	if (callees->self && callees->self->kind != CALLEE_COMPILED)
		callees->self = NULL;
	callees->of_step =
		arena_new(&code->budget->arena, const struct callee *, code->steps.count);
	if (!callees->of_step)
		return;
	vec_for_each(step, &code->steps)
		if (step->flow == FLOW_CALL ||
		    (step->flow == FLOW_JUMP && step->target_step == NO_INDEX))
			find_callee_of_step(callees, code, step);
}

void callees_free(struct callees *callees)
{
	arena_free(&callees->signature_arena);
	table_free(&callees->stubs);
	arena_free(&callees->stub_arena);
	locals_free(&callees->parameters);
}
