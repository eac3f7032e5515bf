// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reads layouts.json, and puts together what several runs say of each struct. */
#include <inttypes.h>
#include <string.h>

#include "harness/support/versions.h"
#include "reports/check.h"

#define MAX_LISTED_STRUCTS 8

static struct hot_struct *hot_named(GPtrArray *hot, GHashTable *by_name, const char *name)
{
	struct hot_struct *found = g_hash_table_lookup(by_name, name);

	if (found)
		return found;
	found = g_new0(struct hot_struct, 1);
	found->name = name;
	for (enum side side = 0; side < SIDE_COUNT; side++)
		found->sides[side].lines = g_ptr_array_new();
	g_ptr_array_add(hot, found);
	g_hash_table_insert(by_name, (char *)name, found);
	return found;
}

static struct touched_line *line_numbered(GPtrArray *lines, uint64_t number)
{
	struct touched_line line = { .number = number };
	guint at = 0;

	array_for_each(struct touched_line, known, lines) {
		if (known->number == number)
			return known;
		at += known->number < number;
	}
	line.members = g_ptr_array_new();
	g_ptr_array_insert(lines, (gint)at, g_memdup2(&line, sizeof(line)));
	return lines->pdata[at];
}

/*
 * Rows are sorted by weight, so of several structs with one name and different sizes, only the
 * hottest is kept.
 */
static void add_row(struct hot_side *side, json_object *row)
{
	const char *member = json_text(row, "member") ?: "";
	uint64_t size = (uint64_t)json_number(row, "type_size");
	uint64_t weight = (uint64_t)json_number(row, "weight");
	bool is_miss = g_str_has_prefix(json_text(row, "event") ?: "", "misses");
	struct touched_line *line;

	if (side->size && side->size != size)
		return;
	side->size = size;
	line = line_numbered(side->lines, (uint64_t)json_number(row, "offset") / CACHE_LINE);
	*(is_miss ? &line->touches.misses : &line->touches.accesses) += weight;
	*(is_miss ? &side->touches.misses : &side->touches.accesses) += weight;
	if (!strings_have(line->members, member))
		g_ptr_array_add(line->members, (char *)member);
}

static struct touches most_of(const struct hot_struct *hot)
{
	const struct touches *old = &hot->sides[SIDE_OLD].touches;
	const struct touches *new = &hot->sides[SIDE_NEW].touches;

	return (struct touches){ MAX(old->accesses, new->accesses), MAX(old->misses, new->misses) };
}

static int by_heat(const void *a, const void *b)
{
	struct touches left = most_of(*(const struct hot_struct *const *)a);
	struct touches right = most_of(*(const struct hot_struct *const *)b);

	if (left.misses != right.misses)
		return left.misses < right.misses ? 1 : -1;
	return (left.accesses < right.accesses) - (left.accesses > right.accesses);
}

static void read_touched(struct layouts *layouts, json_object *file)
{
	static const char *const keys[SIDE_COUNT] = { "touched_at_base", "touched" };
	g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);

	layouts->hot = layouts->hot ?: g_ptr_array_new();
	layouts->has_old_profile |= json_member(file, keys[SIDE_OLD], json_type_array) != NULL;
	array_for_each(struct hot_struct, hot, layouts->hot)
		g_hash_table_insert(by_name, (char *)hot->name, hot);
	for (enum side side = 0; side < SIDE_COUNT; side++) {
		g_autoptr(GPtrArray) rows = json_items(file, keys[side]);

		array_for_each(json_object, row, rows)
			add_row(&hot_named(layouts->hot, by_name, json_text(row, "type") ?: "")
					 ->sides[side],
				row);
	}
	g_ptr_array_sort(layouts->hot, by_heat);
}

bool layouts_read(struct layouts *layouts, const char *folder, GError **error)
{
	const char *path = text("%s/" LAYOUTS_FILE, folder);
	g_autoptr(json_object) file = NULL;

	if (!g_file_test(path, G_FILE_TEST_EXISTS))
		return true;
	file = json_read(path, LAYOUTS_VERSION, error);
	if (!file)
		return false;
	layouts->base = layouts->base ?: json_text(file, "base");
	/* All shards build the same structs, so the first shard's list is enough. */
	if (!layouts->changed && json_member(file, "structs", json_type_array))
		layouts->changed = json_items(json_object_get(file), "structs");
	if (json_member(file, "touched", json_type_array))
		read_touched(layouts, file);
	return true;
}

json_object *change_figure(json_object *change, enum side side, const char *key)
{
	return json_member(json_member(change, side == SIDE_OLD ? "old" : "new", json_type_object),
			   key, json_type_int);
}

static int64_t size_of(json_object *change, enum side side)
{
	return json_object_get_int64(change_figure(change, side, "size"));
}

int64_t change_growth(json_object *change)
{
	return size_of(change, SIDE_NEW) - size_of(change, SIDE_OLD);
}

static void add_variant(struct changed_struct *changed, json_object *change, const char *run)
{
	struct struct_variant *same = NULL;

	array_for_each(struct struct_variant, variant, changed->variants)
		if (json_object_equal(variant->change, change))
			same = variant;
	if (!same) {
		same = g_memdup2(&(struct struct_variant){ change, g_ptr_array_new() },
				 sizeof(*same));
		g_ptr_array_add(changed->variants, same);
	}
	if (!strings_have(same->runs, run))
		g_ptr_array_add(same->runs, (char *)run);
	g_ptr_array_remove(changed->unchanged, (char *)run);
	changed->growth = MAX(changed->growth, change_growth(change));
}

/* A unit's folder may differ from one architecture's build to the next. */
static const char *name_of(json_object *change)
{
	const char *type = json_text(change, "type") ?: "", *unit = json_text(change, "unit");

	return unit ? text("%s in %s", type, basename(unit)) : type;
}

static struct changed_struct *changed_new(const char *name, const GPtrArray *runs)
{
	struct changed_struct changed = { name, g_ptr_array_new(), g_ptr_array_new(), INT64_MIN };

	array_for_each(const struct run, run, runs)
		if (run->layouts.changed)
			g_ptr_array_add(changed.unchanged, (char *)run->name);
	return g_memdup2(&changed, sizeof(changed));
}

static int by_growth(const void *a, const void *b)
{
	int64_t left = (*(const struct changed_struct *const *)a)->growth;
	int64_t right = (*(const struct changed_struct *const *)b)->growth;

	return (left < right) - (left > right);
}

GPtrArray *layouts_changed(const GPtrArray *runs)
{
	g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
	GPtrArray *all = g_ptr_array_new();

	array_for_each(const struct run, run, runs) {
		if (!run->layouts.changed)
			continue;
		array_for_each(json_object, change, run->layouts.changed) {
			const char *name = name_of(change);

			if (!g_hash_table_contains(by_name, name)) {
				g_ptr_array_add(all, changed_new(name, runs));
				g_hash_table_insert(by_name, (char *)name,
						    all->pdata[all->len - 1]);
			}
			add_variant(g_hash_table_lookup(by_name, name), change, run->name);
		}
	}
	g_ptr_array_sort(all, by_growth);
	return all;
}

const char *variant_summary(const struct struct_variant *variant)
{
	int64_t growth = change_growth(variant->change);

	if (!growth)
		return text("kept its size on %s", text_list(variant->runs));
	return text("%s from %" PRId64 " to %" PRId64 " bytes on %s",
		    growth > 0 ? "grew" : "shrank", size_of(variant->change, SIDE_OLD),
		    size_of(variant->change, SIDE_NEW), text_list(variant->runs));
}

/* Describes how the struct's size changed, or returns NULL if it changed in no run. */
static const char *sizes_text(const struct changed_struct *changed)
{
	const char *sizes = NULL;

	array_for_each(const struct struct_variant, variant, changed->variants)
		if (change_growth(variant->change))
			sizes = sizes ? text("%s; %s", sizes, variant_summary(variant)) :
					variant_summary(variant);
	return sizes;
}

void check_layouts(GPtrArray *checks, const GPtrArray *runs)
{
	g_autoptr(GPtrArray) all = layouts_changed(runs);
	unsigned int grown = 0, resized = 0;
	struct check *check;

	if (!all->len)
		return;
	check = check_add(checks, "struct layouts", "layouts");
	array_for_each(const struct changed_struct, changed, all) {
		grown += changed->growth > 0;
		if (sizes_text(changed) && resized++ < MAX_LISTED_STRUCTS)
			add_detail(check, "%s %s", changed->name, sizes_text(changed));
	}
	if (resized > MAX_LISTED_STRUCTS)
		add_detail(check, "and %u more changed size", resized - MAX_LISTED_STRUCTS);
	conclude(check, OUTCOME_PASS, "%s changed, of which %u grew",
		 text_count(all->len, "struct"), grown);
}
