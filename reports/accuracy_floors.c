/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * Floors are counts of instructions in a key file, with a group for each architecture and kind of
 * program, and for each toolchain that they were counted under. Counts, unlike shares, do not fall
 * when someone adds a hard case.
 */
#include "reports/accuracy_floors.h"

#include <math.h>
#include <string.h>

#include "reports/accuracy_kinds.h"

/* Another compiler emits other instructions, and may emit this many percent fewer. */
#define FOREIGN_FEWER_EXACT 10

static struct accuracy_floor read_floor(GKeyFile *floors, const char *group)
{
	return (struct accuracy_floor){
		.exact = g_key_file_get_uint64(floors, group, "exact", NULL),
		.wrong = g_key_file_get_uint64(floors, group, "wrong", NULL),
	};
}

/*
 * The groups are named "ARCH KIND", "ARCH KIND 2" and so on. Returns the name of the group for
 * @toolchain, or else the first name that is free.
 */
static char *group_for(GKeyFile *floors, const char *arch, const char *programs,
		       const char *toolchain)
{
	char *group = g_strdup_printf("%s %s", arch, programs);

	for (unsigned int next = 2; g_key_file_has_group(floors, group); next++) {
		g_autofree char *its = g_key_file_get_string(floors, group, "toolchain", NULL);

		if (!its || !strcmp(its, toolchain))
			break;
		g_free(group);
		group = g_strdup_printf("%s %s %u", arch, programs, next);
	}
	return group;
}

/*
 * A toolchain without a floor of its own is held to the first one. Wrong answers are rare, and a
 * count of rare events differs between like samples by about its square root.
 */
bool accuracy_floor_find(GKeyFile *floors, const char *arch, const char *programs,
			 const char *toolchain, struct accuracy_floor *floor)
{
	g_autofree char *own = group_for(floors, arch, programs, toolchain);
	g_autofree char *first = g_strdup_printf("%s %s", arch, programs);

	if (g_key_file_has_group(floors, own)) {
		*floor = read_floor(floors, own);
		return true;
	}
	if (!g_key_file_has_group(floors, first))
		return false;
	*floor = read_floor(floors, first);
	floor->wrong += (unsigned int)sqrt(floor->wrong);
	floor->exact -= (unsigned int)((uint64_t)floor->exact * FOREIGN_FEWER_EXACT / 100);
	floor->borrowed = true;
	return true;
}

static const char *text_of(json_object *object, const char *key)
{
	return json_text(object, key) ?: "";
}

/* Returns the row that sums dwarfscope's grades over all variants of @programs, or NULL. */
static json_object *find_row(json_object *scorecard, const char *programs)
{
	g_autoptr(GPtrArray) rows = json_items(scorecard, "rows");

	array_for_each(json_object, row, rows)
		if (!strcmp(text_of(row, "resolver"), "dwarfscope") &&
		    !strcmp(text_of(row, "variant"), "all") &&
		    !strcmp(text_of(row, "programs"), programs))
			return row;
	return NULL;
}

#define add_text(array, ...) g_ptr_array_add(array, g_strdup_printf(__VA_ARGS__))

static void check_programs(GKeyFile *floors, json_object *scorecard, const char *programs,
			   GPtrArray *problems, GPtrArray *notes)
{
	json_object *row = find_row(scorecard, programs);
	unsigned int exact = json_number(row, "exact"), wrong = json_number(row, "wrong");
	unsigned int judged = json_number(row, "judged");
	const char *toolchain = text_of(row, "toolchain");
	struct accuracy_floor floor;

	if (!judged) {
		add_text(problems, "%s: nothing was judged", programs);
		return;
	}
	if (!accuracy_floor_find(floors, text_of(scorecard, "arch"), programs, toolchain, &floor)) {
		add_text(problems, "%s: no floor is set; `make floors` sets it", programs);
		return;
	}
	if (floor.borrowed)
		add_text(
			notes,
			"%s: %s has no floor, and is held to at least %u exact and at most %u wrong; "
			"`make floors` sets its own",
			programs, toolchain, floor.exact, floor.wrong);
	if (exact < floor.exact)
		add_text(problems, "%s: %u exact of %u is under the floor of %u", programs, exact,
			 judged, floor.exact);
	if (wrong > floor.wrong)
		add_text(problems, "%s: %u wrong of %u is over the ceiling of %u", programs, wrong,
			 judged, floor.wrong);
}

static bool has_floor(GKeyFile *floors, const char *arch, const struct accuracy_kind *kind)
{
	g_autofree char *group = g_strdup_printf("%s %s", arch, kind->name);

	return g_key_file_has_group(floors, group);
}

void accuracy_floors_check(GKeyFile *floors, json_object *scorecard, GPtrArray *problems,
			   GPtrArray *notes)
{
	const char *arch = text_of(scorecard, "arch");
	const struct accuracy_kind *kind;

	for (size_t i = 0; (kind = accuracy_kind_at(i)); i++) {
		if (!g_strcmp0(kind->gated_on, "all") || find_row(scorecard, kind->name) ||
		    (!g_strcmp0(kind->gated_on, arch) && has_floor(floors, arch, kind)))
			check_programs(floors, scorecard, kind->name, problems, notes);
	}
}

void accuracy_floors_check_judged(GKeyFile *floors, json_object *scorecard, GPtrArray *problems,
				  GPtrArray *notes)
{
	const struct accuracy_kind *kind;

	for (size_t i = 0; (kind = accuracy_kind_at(i)); i++) {
		bool is_held = has_floor(floors, text_of(scorecard, "arch"), kind);

		if (find_row(scorecard, kind->name))
			check_programs(floors, scorecard, kind->name, is_held ? problems : notes,
				       notes);
	}
}

static void raise_row(GKeyFile *floors, const char *arch, json_object *row, GString *said)
{
	const char *programs = text_of(row, "programs"), *toolchain = text_of(row, "toolchain");
	g_autofree char *group = group_for(floors, arch, programs, toolchain);
	unsigned int exact = json_number(row, "exact");
	unsigned int wrong = json_number(row, "wrong");
	struct accuracy_floor old = read_floor(floors, group);
	bool comparable = g_key_file_has_group(floors, group);

	exact -= MIN(exact, accuracy_kind(programs)->leeway);
	if (comparable) {
		exact = MAX(exact, old.exact);
		wrong = MIN(wrong, old.wrong);
		if (exact == old.exact && wrong == old.wrong)
			return;
	}
	g_key_file_set_uint64(floors, group, "exact", exact);
	g_key_file_set_uint64(floors, group, "wrong", wrong);
	g_key_file_set_string(floors, group, "toolchain", toolchain);
	g_string_append_printf(said, "%s: at least %u exact, at most %u wrong%s%s\n", group, exact,
			       wrong, comparable ? "" : ", under ", comparable ? "" : toolchain);
}

bool accuracy_floors_raise(const char *path, json_object *card, GString *said, GError **error)
{
	g_autoptr(GKeyFile) floors = accuracy_floors_read(path, error);

	if (!floors)
		return false;
	for (size_t i = 0; accuracy_kind_at(i); i++) {
		json_object *row = find_row(card, accuracy_kind_at(i)->name);

		if (row)
			raise_row(floors, text_of(card, "arch"), row, said);
	}
	return g_key_file_save_to_file(floors, path, error);
}
