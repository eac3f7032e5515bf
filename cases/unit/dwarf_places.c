// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Where the debug info puts variables and code. The fixtures carry the answers. */
#include <inttypes.h>

#include "cases/unit/support/expected_dies.h"
#include "lib/dwarf/globals.h"
#include "lib/dwarf/inlines.h"
#include "lib/dwarf/locals.h"
#include "lib/dwarf/routine.h"

/* The code of each function that is asked about. */
#define CODE_START 0x1000
#define CODE_END 0x1020

static void start_item(FILE *out)
{
	fputs(ftell(out) ? "; " : "", out);
}

/* A parameter is "NAME(DEPTH)", and another variable "NAME/DEPTH". A listed range has a "~". */
static void write_variable(FILE *out, const struct locals *locals, uint32_t number)
{
	const struct variable *variable = &locals->variables.at[number];

	start_item(out);
	fprintf(out, variable->parameter ? "%s(%u)" : "%s/%u", variable_name(variable) ?: "",
		variable->depth);
	vec_for_each(binding, &locals->bindings)
		if (binding->variable == number)
			fprintf(out, " r%u %" PRIx64 "%c%" PRIx64, binding->place.reg,
				binding->range.start, binding->fixed ? '-' : '~',
				binding->range.end);
}

static void write_accessor(FILE *out, const struct locals *locals, const struct inlined_call *call)
{
	const struct accessor *accessor = call->accessor;

	start_item(out);
	fprintf(out, "%" PRIx64 " takes %u%s", locals->scopes.at[call->first_range].start,
		accessor->object_count, accessor->takes_memory ? " memory" : "");
	if (accessor->result)
		fprintf(out, " gives %s%s", accessor->result->name,
			accessor->finds_container ? " container" : "");
}

static void write_locals(FILE *out, struct home *home, const struct entry *function,
			 enum locals_extent extent)
{
	struct locals locals = {};

	locals_read(&locals, home, function, extent);
	fputs(locals.past_limit ? "too many" : "", out);
	for (uint32_t i = 0; i < locals.variables.count; i++)
		write_variable(out, &locals, i);
	vec_for_each(call, &locals.inlined)
		write_accessor(out, &locals, call);
	vec_for_each(call, &locals.calls)
		fprintf(out, "; call %" PRIx64, call->return_pc);
	if (locals.all_inlined.count)
		fprintf(out, "; %zu inlined", locals.all_inlined.count);
	locals_free(&locals);
}

static void all_locals(FILE *out, struct home *home, const struct entry *function)
{
	write_locals(out, home, function, ALL_LOCALS);
}

static void parameters(FILE *out, struct home *home, const struct entry *function)
{
	write_locals(out, home, function, ONLY_PARAMETERS);
}

/* Writes the name of the unit that has the source of each instruction. */
static void sources(FILE *out, struct home *home, const struct entry *function)
{
	struct locals locals = {};

	locals_read(&locals, home, function, ALL_LOCALS);
	for (uint64_t pc = CODE_START; pc < CODE_END; pc += 4)
		fputs(dwarf_diename(&source_unit_at(&locals, pc)->die), out);
	locals_free(&locals);
}

/* Writes the calls around each instruction as "NAME:LINE", from the innermost outward. */
static void inlines(FILE *out, struct home *home, const struct entry *function)
{
	const uint8_t *top = home->unit ? home->unit->die.addr : function->die.at;
	const struct die_ref die = { home->number, function->die.at - top };
	struct inline_names names = { .lock = PTHREAD_MUTEX_INITIALIZER };
	struct arena *arena = &home->debug->arena;
	struct inline_packer packer = {};
	const struct packed_calls packed = inlines_pack(&packer, &names, home->debug, die, arena);
	const struct inline_tree *tree = packed.at ? inlines_unpack(packed, &names, arena) : NULL;

	arena->failed |= !tree;
	for (uint64_t pc = CODE_START; tree && pc < CODE_END; pc += 4) {
		const struct inline_call *call = innermost_call(tree, pc);

		fputs(call ? "" : "- ", out);
		for (; call; call = call->outer)
			fprintf(out, "%s:%" PRIu32 "%c", inline_name_text(&names, call->name),
				call->line, call->outer ? '<' : ' ');
	}
	fprintf(out, "%zu names", names.all.count);
	inline_packer_free(&packer);
	inline_names_free(&names);
}

/* The address of the symbol that a probe names, or 0 if it names none. */
static uint64_t base_of(const struct home *home, const struct entry *probe)
{
	const struct image *image = home->debug->image;
	const char *name = entry_name(probe);

	if (!name)
		return 0;
	return (symbol_named(&image->symbols, name) ?: symbol_named(&image->tls_symbols, name))
		->address;
}

static uint64_t address_of(const struct home *home, const struct entry *probe)
{
	return base_of(home, probe) + entry_number(probe, AT_const_value, 0);
}

/* The extent counts from @base. */
static void write_global(FILE *out, const struct global *global, uint64_t base)
{
	if (global)
		fprintf(out, "%s %s %" PRIu64 "-%" PRIu64, global->name, global->type->name,
			global->extent.start - base, global->extent.end - base);
	else
		fputs("none", out);
}

static void global(FILE *out, struct home *home, const struct entry *probe)
{
	struct global found;

	write_global(out, global_at(home, address_of(home, probe), &found) ? &found : NULL,
		     base_of(home, probe));
}

static void thread(FILE *out, struct home *home, const struct entry *probe)
{
	struct global found;

	write_global(out, thread_local_at(home, address_of(home, probe), &found) ? &found : NULL,
		     base_of(home, probe));
}

static void named_struct(FILE *out, struct home *home, const struct entry *probe)
{
	const struct type *type = struct_named(home, entry_name(probe));

	if (type)
		fprintf(out, "%" PRIu64 " bytes", type->size);
	else
		fputs("none", out);
}

static void declarations(FILE *out, struct home *home, const struct entry *probe)
{
	const struct named_entry *end, *first;

	first = entries_named(&unit_contents(home->debug, home->number)->function_declarations,
			      hash_string(HASH_START, entry_name(probe)), &end);
	fprintf(out, "%td", first ? end - first : 0);
}

static void write_range(FILE *out, struct range range)
{
	fprintf(out, " %" PRIx64 "-%" PRIx64, range.start, range.end);
}

static void routine(FILE *out, struct home *home, const struct entry *probe)
{
	struct routine found;
	range_vec parts = {};
	uint64_t entry = 0;
	Dwarf_Die die;

	if (!routine_at(home->debug, address_of(home, probe), &found))
		return;
	fputs(debug_die(home->debug, found.die, &die) ? die_symbol_name(&die) : "-", out);
	write_range(out, found.part);
	home->debug->arena.failed |= !routine_parts(home->debug, &found, &parts, &entry);
	fprintf(out, ", entry %" PRIx64 " of", entry);
	vec_for_each(part, &parts)
		write_range(out, *part);
	vec_free(&parts);
}

static void unit(FILE *out, struct home *home, const struct entry *probe)
{
	struct range around;
	const uint32_t number = index_unit_at(home->debug->index, address_of(home, probe), &around);

	fputs(number == NO_UNIT ? "none" : number == home->number ? "own" : "other", out);
	write_range(out, around);
}

static void cfa(FILE *out, struct home *home, const struct entry *probe)
{
	unsigned int reg;
	int64_t offset;

	if (debug_cfa(home->debug, address_of(home, probe), &reg, &offset))
		fprintf(out, "r%u%+" PRId64, reg, offset);
	else
		fputs("none", out);
}

DIE_TEST(locals_have_their_places_and_scopes, "places", "locals", all_locals, true)
DIE_TEST(too_many_ranges_leave_no_locals, "ranges", "locals", all_locals)
DIE_TEST(parameters_can_be_read_alone, "places", "parameters", parameters)
DIE_TEST(code_belongs_to_the_unit_of_its_source, "places", "sources", sources, true)
DIE_TEST(inlined_calls_nest, "places", "inlines", inlines, true)
DIE_TEST(an_address_has_its_global, "places", "global", global)
DIE_TEST(a_global_is_found_or_fails, "places", "costly global", global, true)
DIE_TEST(an_offset_has_its_thread_local, "places", "thread", thread)
DIE_TEST(a_thread_local_is_found_or_fails, "places", "costly thread", thread, true)
DIE_TEST(only_a_definition_at_the_top_has_a_name, "places", "struct", named_struct)
DIE_TEST(a_member_function_is_not_declared, "places", "declarations", declarations)
DIE_TEST(an_address_has_its_routine, "places", "routine", routine)
DIE_TEST(a_routine_is_whole_or_fails, "places", "costly routine", routine, true)
DIE_TEST(an_address_has_its_unit, "places", "unit", unit)
DIE_TEST(only_a_plain_cfa_is_read, "places", "cfa", cfa)

UNIT_SUITE(tcase)
{
	tcase_add_test(tcase, locals_have_their_places_and_scopes);
	tcase_add_test(tcase, too_many_ranges_leave_no_locals);
	tcase_add_test(tcase, parameters_can_be_read_alone);
	tcase_add_test(tcase, code_belongs_to_the_unit_of_its_source);
	tcase_add_test(tcase, inlined_calls_nest);
	tcase_add_test(tcase, an_address_has_its_global);
	tcase_add_test(tcase, a_global_is_found_or_fails);
	tcase_add_test(tcase, an_offset_has_its_thread_local);
	tcase_add_test(tcase, a_thread_local_is_found_or_fails);
	tcase_add_test(tcase, only_a_definition_at_the_top_has_a_name);
	tcase_add_test(tcase, a_member_function_is_not_declared);
	tcase_add_test(tcase, an_address_has_its_routine);
	tcase_add_test(tcase, a_routine_is_whole_or_fails);
	tcase_add_test(tcase, an_address_has_its_unit);
	tcase_add_test(tcase, only_a_plain_cfa_is_read);
}
