// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Lists the units, and keeps their contents and the catalog that merges them. */
#include "lib/dwarf/index.h"

#include <dwarf.h>
#include <stdatomic.h>

#include "lib/dwarf/debug.h"
#include "util/sort.h"

static const struct contents nothing;

/* clang writes no .debug_aranges, so the ranges come from the units themselves. */
static bool add_ranges(struct index *index, Dwarf_Die *die)
{
	struct unit_range range = { .unit = (uint32_t)index->units.count };
	Dwarf_Addr base;

	for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &range.start, &range.end)) > 0;)
		if (is_live_code(index->image, range.start, range.end) &&
		    !vec_push(&index->ranges, range))
			return false;
	return true;
}

static bool add_units(struct index *index, Dwarf *dwarf, enum unit_home home)
{
	Dwarf_Half version;
	size_t tally = 0;
	Dwarf_Die die;
	uint8_t type;

	for (Dwarf_CU *cu = NULL; !dwarf_get_units(dwarf, cu, &cu, &version, &type, &die, NULL);) {
		bool apart = version < 5 && type == DW_UT_type;

		passing_visit(&index->image->passing, &tally, 0);
		if (!die.addr)
			continue;
		if (!add_ranges(index, &die) ||
		    !vec_push(&index->units, (struct unit){ .offset = dwarf_dieoffset(&die),
							    .home = apart ? HOME_TYPES : home }))
			return false;
	}
	return true;
}

/*
 * Ranges may share a start, as an inline function's do in many units. The first unit's sorts last,
 * so that look-ups find it.
 */
static int by_start(const void *left, const void *right)
{
	const struct unit_range *a = left, *b = right;

	return compare(a->start, b->start) ?: compare(b->unit, a->unit);
}

void index_open(struct index *index, const struct image *image)
{
	*index = (struct index){ .image = image, .catalog_lock = PTHREAD_MUTEX_INITIALIZER };
	type_table_open(&index->types, image->arch->word_size, image->big_endian);
}

bool index_list_units(struct index *index)
{
	const struct image *image = index->image;
	Dwarf *alt = dwarf_getalt(image->dwarf);

	if (!add_units(index, image->dwarf, HOME_INFO) || (alt && !add_units(index, alt, HOME_ALT)))
		return false;
	vec_sort_by(&index->ranges, start, by_start);
	return true;
}

static void free_contents(struct contents *contents)
{
	if (!contents)
		return;
	vec_free(&contents->functions);
	vec_free(&contents->globals);
	vec_free(&contents->thread_locals);
	vec_free(&contents->variable_declarations);
	vec_free(&contents->function_declarations);
	vec_free(&contents->definitions);
	free(contents);
}

void index_close(struct index *index)
{
	vec_for_each(unit, &index->units)
		free_contents(unit->contents);
	free_contents(index->catalog);
	type_table_close(&index->types);
	vec_free(&index->units);
	vec_free(&index->ranges);
}

uint32_t index_unit_at(const struct index *index, uint64_t pc, struct range *around)
{
	size_t after = vec_count_up_to(&index->ranges, start, pc);
	const struct unit_range *range = after ? &index->ranges.at[after - 1] : NULL;

	around->end = after < index->ranges.count ? index->ranges.at[after].start : UINT64_MAX;
	if (!range || pc >= range->end) {
		around->start = range ? range->end : 0;
		return NO_UNIT;
	}
	around->start = range->start;
	around->end = min(around->end, range->end);
	return range->unit;
}

static int compare_dies(struct die_ref a, struct die_ref b)
{
	return compare(a.unit, b.unit) ?: compare(a.distance, b.distance);
}

static int part_order(const void *left, const void *right)
{
	const struct function_part *a = left, *b = right;

	return compare(a->start, b->start) ?: compare_dies(b->die, a->die);
}

static int global_order(const void *left, const void *right)
{
	const struct global_entry *a = left, *b = right;

	return compare(a->address, b->address) ?: compare_dies(b->die, a->die);
}

static int name_order(const void *left, const void *right)
{
	const struct named_entry *a = left, *b = right;

	return compare(a->name, b->name) ?: compare_dies(a->die, b->die);
}

static void sort_contents(struct contents *contents)
{
	vec_sort_by(&contents->functions, start, part_order);
	vec_sort_by(&contents->globals, address, global_order);
	vec_sort_by(&contents->thread_locals, address, global_order);
	vec_sort_by(&contents->variable_declarations, name, name_order);
	vec_sort_by(&contents->function_declarations, name, name_order);
}

/* Two threads may scan one unit at once. Their results are equal, and the slower drops its copy. */
const struct contents *unit_contents(struct debug *debug, uint32_t unit)
{
	struct contents *contents, *published;

	if (unit == NO_UNIT)
		return &nothing;
	published = debug->index->units.at[unit].contents;
	if (published)
		return published;
	contents = calloc(1, sizeof(*contents));
	if (!contents || !scan_unit(debug, unit, contents)) {
		free_contents(contents);
		debug->arena.failed = true;
		return &nothing;
	}
	sort_contents(contents);
	if (contents->missing)
		debug->index->lacks_parts = true;
	if (atomic_compare_exchange_strong(&debug->index->units.at[unit].contents, &published,
					   contents))
		return contents;
	free_contents(contents);
	return published;
}

/*
 * Two structs can agree in name, size and line by chance. The catalog keeps this many definitions
 * of each, so that a difference can be noticed.
 */
#define KEPT_DEFINITIONS 3

struct tally {
	uint64_t key;
	uint32_t count;
};

struct merger {
	struct contents *all;
	struct table seen;
	struct arena keys;
};

/* Most entries repeat in every unit that includes their header. Keeps the first @copies of each. */
static bool merge_named(struct merger *merger, named_vec *into, const named_vec *from,
			unsigned int copies)
{
	vec_for_each(entry, from) {
		struct tally first = { hash_number(entry->name, entry->form), 0 };
		struct tally *tally = table_find(&merger->seen, first.key);

		if (!tally) {
			tally = arena_copy(&merger->keys, &first, sizeof(first));
			if (!tally || !table_add(&merger->seen, &tally->key))
				return false;
		}
		if (tally->count++ < copies && !vec_push(into, *entry))
			return false;
	}
	return true;
}

static bool merge_globals(global_vec *into, const global_vec *from)
{
	vec_for_each(entry, from)
		if (!vec_push(into, *entry))
			return false;
	return true;
}

static bool merge_unit(struct merger *merger, const struct contents *unit)
{
	struct contents *all = merger->all;

	if (!all->get_current.distance)
		all->get_current = unit->get_current;
	return merge_globals(&all->globals, &unit->globals) &&
	       merge_globals(&all->thread_locals, &unit->thread_locals) &&
	       merge_named(merger, &all->variable_declarations, &unit->variable_declarations, 1) &&
	       merge_named(merger, &all->definitions, &unit->definitions, KEPT_DEFINITIONS);
}

static struct contents *build_catalog(struct debug *debug)
{
	struct merger merger = { .all = calloc(1, sizeof(*merger.all)) };
	bool complete = merger.all;

	for (uint32_t unit = 0; complete && unit < debug->index->units.count; unit++)
		complete = merge_unit(&merger, unit_contents(debug, unit)) && !debug->arena.failed;
	table_free(&merger.seen);
	arena_free(&merger.keys);
	if (!complete) {
		free_contents(merger.all);
		debug->arena.failed = true;
		return NULL;
	}
	sort_contents(merger.all);
	vec_sort_by(&merger.all->definitions, name, name_order);
	return merger.all;
}

const struct contents *catalog(struct debug *debug)
{
	struct index *index = debug->index;

	if (!index->catalog && !index->without_catalog && !debug->arena.failed) {
		/* Every thread that needs the catalog helps to scan the units. */
		for (size_t unit; (unit = index->next_to_scan++) < index->units.count;)
			unit_contents(debug, (uint32_t)unit);
		pthread_mutex_lock(&index->catalog_lock);
		if (!index->catalog)
			index->catalog = build_catalog(debug);
		pthread_mutex_unlock(&index->catalog_lock);
	}
	return index->catalog ? index->catalog : &nothing;
}

const struct named_entry *entries_named(const named_vec *entries, uint64_t name,
					const struct named_entry **end)
{
	size_t after = vec_count_up_to(entries, name, name), first = after;

	while (first && entries->at[first - 1].name == name)
		first--;
	*end = first < after ? &entries->at[after] : NULL;
	return first < after ? &entries->at[first] : NULL;
}
