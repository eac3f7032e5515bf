// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Finds the definition of a declared type: at a known DIE, at home, in the catalog or in a peer. */
#include <string.h>

#include "lib/dwarf/import/importer.h"

struct home *home_of(struct debug *debug, uint32_t unit)
{
	struct home *home = table_find(&debug->homes, unit);
	struct table empty = { .arena = &debug->home_arena };

	if (home || !(home = debug_add(&debug->homes, unit, sizeof(*home))))
		return home;
	*home = (struct home){ .debug = debug, .number = unit, .unit = unit_numbered(debug, unit) };
	home->types = home->definitions = home->targets = home->origins = home->accessors = empty;
	home->globals = home->summaries = home->callers = empty;
	return home;
}

static struct import import_at(struct home *home)
{
	return (struct import){ .debug = home->debug, .home = home };
}

const struct type *type_at(struct home *home, const struct entry *entry)
{
	return import_type(import_at(home), entry);
}

const struct type *type_of(struct home *home, const struct entry *entity)
{
	return import_type_of(import_at(home), entity);
}

const uint8_t *home_definition(struct home *home, uint64_t key)
{
	static const struct named_entry several;
	const struct named_entry *found;

	if (!home->unit)
		return NULL;
	if (!home->definitions.count)
		vec_for_each(entry, &unit_contents(home->debug, home->number)->definitions)
			table_put(&home->definitions, entry->name,
				  table_find(&home->definitions, entry->name) ? &several : entry);
	found = table_find(&home->definitions, key);
	return found && found != &several ?
		       (const uint8_t *)home->unit->die.addr + found->die.distance :
		       NULL;
}

static bool read_source(struct import import, const struct type_source *source, struct entry *entry)
{
	struct debug *debug = import.debug;
	const struct unit_reader *host;
	Dwarf *dwarf;
	Dwarf_Die die;

	if (source->kind == SOURCE_IN_CATALOG || source->kind == SOURCE_IN_PEER)
		return false;
	if (source->kind == SOURCE_AT_HOME)
		return import.home &&
		       entry_read((struct die){ import.home->unit,
						home_definition(import.home, source->place) },
				  entry);
	host = unit_numbered(debug, source->unit);
	dwarf = host			   ? dwarf_cu_getdwarf(host->die.cu) :
		source->kind == SOURCE_ALT ? debug->alt :
					     debug->dwarf;
	return (source->kind == SOURCE_TYPES ? dwarf_offdie_types :
					       dwarf_offdie)(dwarf, source->place, &die) &&
	       entry_read_libdw(debug, &die, source->unit, entry);
}

static bool may_define(const struct type *type, const struct type *declared)
{
	return type->kind == declared->kind && !type->declared &&
	       type->name_hash == declared->name_hash;
}

static const struct type *nearby_definition(struct import import, const struct type *declared)
{
	const struct type *type;
	struct entry entry;

	if (!read_source(import, &declared->source, &entry))
		return declared;
	type = import_type(import, &entry);
	return may_define(type, declared) ? type : declared;
}

/*
 * A name with several layouts in the file has no definition that we can trust. A name from an
 * anonymous namespace means another type in each unit.
 */
const struct type *search_catalog(struct debug *debug, const struct type *declared)
{
	const struct type *found = declared;
	const struct named_entry *entry, *end;

	if (!is_found_by_name(declared) || strstr(declared->name, ANONYMOUS_NAMESPACE))
		return NULL;
	entry = entries_named(&catalog(debug)->definitions, declared->source.place, &end);
	for (; entry != end; entry++) {
		const struct type *type;
		struct entry definition;

		if (!entry_read_ref(debug, entry->die, &definition))
			continue;
		type = import_type((struct import){ .debug = debug }, &definition);
		if (!may_define(type, declared))
			continue;
		if (found == declared)
			found = type;
		else if (!type_same(found, type))
			return NULL;
	}
	return found;
}

/* As search_catalog(), but void stands for NULL. */
static const struct type *catalog_definition(struct debug *debug, const struct type *declared)
{
	const struct type *type = table_find(&debug->definitions, declared->id);

	if (type)
		return type;
	if (declared->source.kind == SOURCE_IN_PEER)
		type = borrow_private(debug, declared);
	else
		type = search_catalog(debug, declared) ?: &void_type;
	debug->arena.failed |= !table_put(&debug->definitions, declared->id, type);
	return type;
}

static const struct type *own_definition(struct debug *debug, const struct type *declared)
{
	const struct type *type = catalog_definition(debug, declared);

	return type->kind == TYPE_VOID ? declared : type;
}

/* The peers are not asked for a name that the file itself defines, even if in several ways. */
static bool is_left_to_peers(struct debug *debug, const struct type *declared)
{
	return debug->index->peers && declared->source.kind != SOURCE_IN_PEER &&
	       catalog_definition(debug, declared) == declared;
}

const struct type *distant_definition(struct debug *debug, const struct type *declared,
				      uint32_t holder)
{
	const uint64_t key = hash_number(~declared->id, holder);
	const struct type *type;

	if (!is_left_to_peers(debug, declared))
		return own_definition(debug, declared);
	type = table_find(&debug->borrowed, key);
	if (type)
		return type;
	type = borrow_class(debug, declared, holder);
	debug->arena.failed |= !table_put(&debug->borrowed, key, type);
	return type;
}

/* Only C++ compilers omit definitions that the code needs, so only their units ask the peers. */
static const struct type *definition_for(struct import import, const struct type *declared)
{
	const struct home *home = import.home;

	return home && home->unit && !home->unit->language->templates ?
		       own_definition(import.debug, declared) :
		       distant_definition(import.debug, declared, NO_PEER);
}

const struct type *find_opaque_definition(struct home *home, const struct type *declared)
{
	const struct type *found = table_find(&home->targets, ~declared->id);

	if (found)
		return found;
	found = is_left_to_peers(home->debug, declared) ? borrow_opaque(home, declared) : declared;
	table_put(&home->targets, ~declared->id, found);
	return found;
}

const struct type *import_complete(struct import import, const struct type *type)
{
	if (type->declared)
		type = nearby_definition(
			(struct import){ .debug = import.debug, .home = import.home }, type);
	return type->declared ? definition_for(import, type) : type;
}

static const struct type *complete_array(struct import import, const struct type *type)
{
	struct type draft = *type;

	if (type->kind != TYPE_ARRAY)
		return import_complete(import, type);
	draft.target = complete_array(import, type->target);
	return draft.target == type->target ? type : import_add(import, &draft, NULL);
}

const struct type *find_nearby_definition(struct home *home, const struct type *type)
{
	const struct type *found = table_find(&home->targets, type->id);

	if (found)
		return found;
	found = (type->declared ? nearby_definition : complete_array)(import_at(home), type);
	table_put(&home->targets, type->id, found);
	return found;
}

const struct type *find_any_definition(struct home *home, const struct type *type)
{
	type = find_nearby_definition(home, type);
	return type->declared ? definition_for(import_at(home), type) : type;
}
