// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Finds a call's callee in the debug info, and where it takes its pointer arguments. */
#include <dwarf.h>
#include <string.h>

#include "lib/infer/rules/go.h"

static const struct callee unknown_callee;

static void add_argument(struct callee *callee, const struct dws_type *type, uint8_t cell,
			 int64_t stack_offset)
{
	if (type->kind == TYPE_POINTER && callee->argument_count < MAX_ARGUMENTS)
		callee->arguments[callee->argument_count++] =
			(struct argument){ type, (int32_t)stack_offset, cell };
}

static bool starts_with_float(const struct dws_type *type)
{
	for (int depth = 0; depth < MAX_TYPE_DEPTH && type_is_aggregate(type); depth++) {
		size_t count;
		const struct member *members = type_members(type, &count);

		if (!count)
			return false;
		type = type_element(members->type);
	}
	return type->kind == TYPE_FLOAT;
}

bool may_return_in_floats(const struct analysis *an, const struct dws_type *result)
{
	return !an->image->soft_float && result->size <= an->image->arch->code->float_result_size &&
	       starts_with_float(result);
}

/*
 * How many argument words a hidden result pointer takes. False if the type does not tell: C++
 * returns a small class in memory if it has a destructor.
 */
static bool hidden_words(const struct analysis *an, const struct dws_type *result,
			 unsigned int *words)
{
	Dwarf_Die unit;

	*words = an->image->arch->code->by_reference &&
		 (type_is_aggregate(result) || result->size > word_size(an));
	if (*words || !type_is_aggregate(result) ||
	    an->image->arch->code->result_pointer != REG_NONE)
		return true;
	if (result->size > largest_result(an) && may_return_in_floats(an, result))
		return false;
	*words = result->size > largest_result(an) || !an->regs.argument_count;
	return *words || (dwarf_diecu(&type_cache(result)->die, &unit, NULL, NULL) &&
			  !unit_has_scopes(&unit));
}

/* Even C can ask for another convention. */
static bool follows_c_abi(struct debug *debug, Dwarf_Die *function)
{
	return language_of(debug, function)->c_arguments &&
	       die_number(function, DW_AT_calling_convention, DW_CC_normal) == DW_CC_normal;
}

static bool is_complex(const struct dws_type *type)
{
	return type->kind == TYPE_FLOAT &&
	       die_number(&type_cache(type)->die, DW_AT_encoding, 0) == DW_ATE_complex_float;
}

/* Stops at the first argument whose passing has more rules than a word's. */
static void place_by_abi(const struct analysis *an, Dwarf_Die *function, struct callee *callee)
{
	bool on_stack = !an->regs.argument_count;
	unsigned int position;

	/* A kernel for such an ABI passes arguments in registers all the same. */
	if ((on_stack && an->image->kernel) || !follows_c_abi(an->debug, function) ||
	    !hidden_words(an, callee->result, &position))
		return;
	die_for_each_child(die, function) {
		const struct dws_type *type;

		if (dwarf_tag(&die) == DW_TAG_GNU_formal_parameter_pack)
			return;
		if (dwarf_tag(&die) != DW_TAG_formal_parameter)
			continue;
		type = type_of(an->debug, &die);
		if (type->kind == TYPE_FLOAT && !on_stack && !an->image->soft_float &&
		    !an->image->arch->code->floats_take_words &&
		    (type->size <= word_size(an) || !an->image->arch->code->by_reference))
			continue;
		if (is_complex(type) || type_is_aggregate(type) || !type->size ||
		    (type->size > word_size(an) && !an->image->arch->code->by_reference) ||
		    (!on_stack && position == an->regs.argument_count))
			return;
		add_argument(callee, type, on_stack ? CELL_NONE : an->regs.arguments[position],
			     position * word_size(an));
		position++;
	}
}

/* The compiler may have dropped, split or moved the arguments of a function that it sees whole. */
static void place_by_locations(struct analysis *an, struct die_ref function, uint64_t entry,
			       const struct language *language, struct callee *callee)
{
	const struct locals *locals = &an->callee_locals;

	locals_read(&an->callee_locals, an->debug, function, ONLY_PARAMETERS);
	vec_for_each(binding, &locals->bindings) {
		struct variable *variable = &locals->variables.at[binding->variable];
		const struct dws_type *type = variable->type;
		const struct place *place = &binding->place;

		if (entry < binding->range.start || entry >= binding->range.end ||
		    (language->go && go_is_result(&variable->die)))
			continue;
		if (place->kind == PLACE_REGISTER && place->reg < REG_LIMIT &&
		    an->regs.cell_of[place->reg] < an->regs.count &&
		    !(an->regs.preserved >> an->regs.cell_of[place->reg] & 1))
			add_argument(callee, type, an->regs.cell_of[place->reg], 0);
		if (place->kind == PLACE_MEMORY && place->reg == PLACE_CFA && place->offset >= 0)
			add_argument(callee, type, CELL_NONE, place->offset);
	}
}

static bool is_assembly(Dwarf_Die *die)
{
	Dwarf_Die unit;

	return dwarf_diecu(die, &unit, NULL, NULL) &&
	       dwarf_srclang(&unit) == DW_LANG_Mips_Assembler;
}

/* Void where the convention does not say which register returns it. */
static const struct dws_type *result_type(struct debug *debug, Dwarf_Die *function)
{
	const struct language *language = language_of(debug, function);

	if (language->go)
		return go_result(debug, function);
	return language->c_registers ? type_of(debug, function) : &void_type;
}

static struct callee *new_callee(struct analysis *an, Dwarf_Die *die, uint64_t key)
{
	struct callee *callee = debug_add(an->debug, &an->signatures, key, sizeof(*callee));

	if (callee && !is_assembly(die)) {
		callee->kind = CALLEE_COMPILED;
		callee->result = result_type(an->debug, die);
		callee->noreturn = die_flag(die, DW_AT_noreturn);
	}
	return callee;
}

/* For a declaration or a function type. gcc declares its built-in functions without types. */
static const struct callee *callee_of_prototype(struct analysis *an, Dwarf_Die *die)
{
	struct callee *callee = table_find(&an->signatures, (uintptr_t)die->addr);

	if (callee)
		return callee;
	callee = new_callee(an, die, (uintptr_t)die->addr);
	if (!callee)
		return &unknown_callee;
	if (callee->result)
		place_by_abi(an, die, callee);
	callee->kind = CALLEE_UNKNOWN;
	return callee;
}

const struct callee *callee_of_type(struct analysis *an, const struct dws_type *function)
{
	return callee_of_prototype(an, &type_cache(function)->die);
}

const struct callee *callee_of_function(struct analysis *an, struct die_ref function,
					uint64_t entry)
{
	uint64_t key = hash_number(hash_number(function.unit, function.distance), entry);
	struct callee *callee = table_find(&an->signatures, key);
	const struct language *language;
	const struct symbol *symbol;
	Dwarf_Die die, declaration;

	if (callee)
		return callee;
	if (!debug_die(an->debug, function, &die) || !(callee = new_callee(an, &die, key)))
		return &unknown_callee;
	if (callee->kind != CALLEE_COMPILED)
		return callee;
	callee->unit = function.unit;
	language = language_of(an->debug, &die);
	symbol = image_symbol_at(an->image, entry);
	callee->cloned =
		(symbol && strchr(symbol->name, '.') && !strstr(symbol->name, ".lto_priv")) ||
		die_number(&die, DW_AT_calling_convention, DW_CC_normal) == DW_CC_nocall;
	if (language->c_arguments && symbol && symbol->external && !strchr(symbol->name, '.') &&
	    !callee->cloned)
		place_by_abi(an,
			     die_reference(&die, DW_AT_abstract_origin, &declaration) ?
				     &declaration :
				     &die,
			     callee);
	else if (language->tracks_registers)
		place_by_locations(an, function, entry, language, callee);
	return callee;
}

static uint64_t end_of_call(const struct analysis *an, uint64_t return_pc)
{
	uint32_t next = an->image->arch->code->calls_have_tails ? step_at(an, return_pc) : NO_INDEX;

	if (next == NO_INDEX || !an->steps.at[next].is_tail)
		return return_pc;
	return return_pc + an->steps.at[next].length;
}

static const struct call_site *find_call_site(const struct analysis *an, uint64_t return_pc)
{
	size_t after = vec_count_up_to(&an->locals.calls, return_pc, end_of_call(an, return_pc));
	const struct call_site *site = after ? &an->locals.calls.at[after - 1] : NULL;

	return site && site->return_pc >= return_pc ? site : NULL;
}

static bool find_declaration(struct analysis *an, const char *name, Dwarf_Die *die)
{
	const struct contents *own = unit_contents(an->debug, an->routine.die.unit);
	const struct named_entry *entry, *end;

	entry = name ? entries_named(&own->function_declarations, hash_text(HASH_START, name),
				     &end) :
		       NULL;
	return entry && debug_die(an->debug, entry->die, die);
}

static const struct callee *find_definition(struct analysis *an, uint64_t address)
{
	struct routine routine;

	if (!routine_at(an->debug, address, &routine) || !routine.die.distance ||
	    routine.part.start != address)
		return NULL;
	return callee_of_function(an, routine.die, address);
}

/* An external function of another unit, which must follow the ABI. */
static bool is_foreign(const struct analysis *an, const struct stub *stub)
{
	const struct symbol *symbol = image_symbol_at(an->image, stub->destination);
	struct range around;

	return symbol && symbol->external && !strchr(symbol->name, '.') &&
	       index_unit_at(an->debug->index, stub->destination, &around) != an->routine.die.unit;
}

/* A declaration in this unit saves the scan of the callee's. */
static const struct callee *find_callee(struct analysis *an, uint64_t target,
					const struct call_site *site)
{
	const struct stub *stub = target ? stub_at(an, target) : NULL;
	const struct callee *defined = NULL;
	Dwarf_Die die, origin;
	bool declared;

	if (stub && (stub->callee.kind != CALLEE_UNKNOWN || stub->callee.noreturn))
		return &stub->callee;
	if (site)
		die = site->callee;
	declared = (site && dwarf_tag(&die) == DW_TAG_subprogram) ||
		   (stub && find_declaration(an, stub->name, &die));
	if (stub && !(declared && dwarf_hasattr(&die, DW_AT_declaration) && is_foreign(an, stub)))
		defined = find_definition(an, stub->destination);
	if (defined && (defined->kind == CALLEE_COMPILED || !declared))
		return defined;
	if (!declared || (stub && strchr(stub->name ?: "", '.')))
		return &unknown_callee;
	return callee_of_prototype(
		an, die_reference(&die, DW_AT_abstract_origin, &origin) ? &origin : &die);
}

/* Most calls are like an earlier one of their unit. */
const struct callee *callee_of_call(struct analysis *an, uint64_t target, uint64_t return_pc)
{
	const struct call_site *site = find_call_site(an, return_pc);
	uint64_t key = hash_number(hash_number(HASH_START, an->routine.die.unit), target);
	struct {
		uint64_t key;
		const struct callee *callee;
	} *known;

	key = hash_number(key, site ? (uintptr_t)site->callee.addr : 0);
	known = table_find(&an->signatures, key);
	if (!known && (known = debug_add(an->debug, &an->signatures, key, sizeof(*known))))
		known->callee = find_callee(an, target, site);
	return known ? known->callee : &unknown_callee;
}
