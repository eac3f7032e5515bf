// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Finds global variables by their definitions, or by a symbol and a declaration of its name. */
#include "lib/dwarf/globals.h"

#include <string.h>

/* Aliases and empty variables can stand between an address and the variable that holds it. */
#define LOOK_BACK 4

struct known_variable {
	const char *name;
	const struct type *type;
};

static const struct contents *own_contents(const struct home *home)
{
	return unit_contents(home->debug, home->number);
}

static bool read_variable(struct home *home, struct die_ref ref, struct global *global)
{
	uint64_t key = die_ref_key(ref);
	struct known_variable *known = table_find(&home->globals, key);
	struct entry entry;

	if (!known) {
		if (!entry_read_ref(home->debug, ref, &entry) ||
		    !(known = debug_add(&home->globals, key, sizeof(*known))))
			return false;
		known->name = entry_name(&entry);
		known->type = type_complete(home, type_of(home, &entry));
	}
	global->name = known->name;
	global->type = known->type;
	return true;
}

/* An initializer can make a variable longer than its type, through a flexible array. */
static uint64_t defined_size(const struct global_entry *entry, const struct type *type,
			     const struct symbol *symbol)
{
	if (entry->piece_size)
		return entry->piece_size;
	return symbol && symbol->address == entry->address ? max(symbol->size, type->size) :
							     type->size;
}

static bool find_defined(struct home *home, const global_vec *globals, uint64_t address,
			 const struct symbol *symbol, struct global *global)
{
	size_t after = vec_count_up_to(globals, address, address);

	for (size_t i = after; i > 0 && after - i < LOOK_BACK; i--) {
		const struct global_entry *entry = &globals->at[i - 1];

		/* clang describes string literals as variables without a name. */
		if (!read_variable(home, entry->die, global) || !global->name)
			continue;
		global->address = entry->address - entry->piece_offset;
		global->extent.start = entry->address;
		global->extent.end = entry->address + defined_size(entry, global->type, symbol);
		if (address < global->extent.end)
			return true;
	}
	return false;
}

/* With @exact, only a declaration whose type accounts for the whole symbol will do. */
static bool find_declared(struct home *home, const struct contents *contents,
			  const struct symbol *symbol, bool exact, struct global *global)
{
	const struct named_entry *entry, *end;

	if (!symbol || !symbol->external)
		return false;
	entry = entries_named(&contents->variable_declarations,
			      hash_string(HASH_START, symbol->name), &end);
	if (!entry || !read_variable(home, entry->die, global))
		return false;
	global->address = symbol->address;
	global->extent = (struct range){ symbol->address, symbol->address + symbol->size };
	if (symbol->imported && global->type->size)
		global->extent.end = symbol->address + min(global->type->size, symbol->size);
	return !exact || symbol->imported || global->type->size == symbol->size;
}

bool global_at(struct home *home, uint64_t address, struct global *global)
{
	const struct symbol *symbol = image_symbol_at(home->debug->image, address);
	const struct section *section = image_section_at(home->debug->image, address);
	const struct contents *own = own_contents(home);

	if (symbol && symbol->function)
		return false;
	if (find_defined(home, &own->globals, address, symbol, global) ||
	    find_declared(home, own, symbol, true, global))
		return address < global->extent.end;
	/* Literals and tables have no symbol, and are not worth a scan of the whole file. */
	if (!symbol && (!section || (section->constant && home->number != NO_UNIT)))
		return false;
	return (find_defined(home, &catalog(home->debug)->globals, address, symbol, global) ||
		find_declared(home, own, symbol, false, global) ||
		find_declared(home, catalog(home->debug), symbol, false, global)) &&
	       address < global->extent.end;
}

bool thread_local_at(struct home *home, uint64_t offset, struct global *global)
{
	const struct contents *own = own_contents(home);
	const struct symbol *import = NULL;
	bool defined = false;

	if (offset >= home->debug->image->imports)
		import = image_symbol_at(home->debug->image, offset);
	if (import && import->imported)
		return find_declared(home, own, import, false, global) &&
		       offset < global->extent.end;
	vec_for_each(symbol, &home->debug->image->tls_symbols)
		defined |= offset - symbol->address < symbol->size;
	return find_defined(home, &own->thread_locals, offset, NULL, global) ||
	       (defined &&
		find_defined(home, &catalog(home->debug)->thread_locals, offset, NULL, global));
}

static const struct type *task_type_of(struct home *home, struct die_ref get_current)
{
	const struct type *result;
	struct entry entry;

	if (!entry_read_ref(home->debug, get_current, &entry))
		return NULL;
	result = type_of(home, &entry);
	if (result->kind != TYPE_POINTER ||
	    strcmp(result->target->name ?: "", "struct task_struct") != 0)
		return NULL;
	return type_pointee(home, result);
}

const struct type *current_task_type(struct home *home)
{
	return task_type_of(home, own_contents(home)->get_current) ?:
		       task_type_of(home, catalog(home->debug)->get_current);
}

static const struct type *struct_in(struct home *home, const struct contents *contents,
				    const char *tag)
{
	const struct named_entry *end;
	const struct named_entry *entry =
		entries_named(&contents->definitions, hash_string(HASH_START, tag), &end);
	struct entry type;

	return entry && entry_read_ref(home->debug, entry->die, &type) ? type_at(home, &type) :
									 NULL;
}

const struct type *struct_named(struct home *home, const char *tag)
{
	return struct_in(home, own_contents(home), tag) ?:
							  struct_in(home, catalog(home->debug), tag);
}
