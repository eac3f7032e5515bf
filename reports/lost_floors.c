// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Finds the floors that ask for less than they did at the base. */
#include "reports/accuracy_floors.h"
#include "reports/evidence.h"
#include "reports/losses.h"

static void compare_share(GPtrArray *losses, const char *name, const char *of, unsigned int then,
			  unsigned int now)
{
	if (now < then)
		loss_add(losses, name,
			 text("fell from %s to %s of %s", floor_text(then), floor_text(now), of),
			 NULL);
}

static bool compare_coverage(GPtrArray *losses, const char *then_path, const struct floors *now,
			     GError **error)
{
	struct floors then;

	if (!floors_read(&then, then_path, error))
		return false;
	array_for_each(const struct floor, old, then.rows) {
		const struct floor *floor = floors_find(now, old->name);
		const char *name = text("floor %s", old->name);

		if (!floor) {
			loss_add(losses, name, text("is gone from %s", now->path), NULL);
			continue;
		}
		compare_share(losses, name, "lines", old->lines, floor->lines);
		compare_share(losses, name, "branches", old->branches, floor->branches);
	}
	return true;
}

/*
 * For the toolchain of each group in @listing, compares the floor in @then with that in @now.
 * @listing is one of those two files.
 */
static void compare_groups(GPtrArray *losses, GKeyFile *listing, GKeyFile *then, GKeyFile *now)
{
	g_auto(GStrv) groups = g_key_file_get_groups(listing, NULL);

	for (char **group = groups; *group; group++) {
		g_autofree char *toolchain =
			g_key_file_get_string(listing, *group, "toolchain", NULL);
		g_auto(GStrv) words = g_strsplit(*group, " ", 0);
		struct accuracy_floor old, floor;
		const char *name;

		if (!toolchain || !accuracy_floor_find(then, words[0], words[1], toolchain, &old))
			continue;
		name = text("floor %s %s", words[0], words[1]);
		if (!accuracy_floor_find(now, words[0], words[1], toolchain, &floor)) {
			loss_add(losses, name, "is gone", NULL);
			continue;
		}
		if (floor.exact < old.exact)
			loss_add(losses, name,
				 text("fell from %u to %u exact under %s", old.exact, floor.exact,
				      toolchain),
				 NULL);
		if (floor.wrong > old.wrong)
			loss_add(losses, name,
				 text("allows %u wrong, and no longer %u, under %s", floor.wrong,
				      old.wrong, toolchain),
				 NULL);
	}
}

static bool compare_accuracy(GPtrArray *losses, const char *then_path, const char *now_path,
			     GError **error)
{
	g_autoptr(GKeyFile) then = accuracy_floors_read(then_path, error);
	g_autoptr(GKeyFile) now = then ? accuracy_floors_read(now_path, error) : NULL;

	if (!now)
		return false;
	compare_groups(losses, then, then, now);
	compare_groups(losses, now, then, now);
	return true;
}

/* A floor that stays in the file holds nothing once its guest or its folder is not measured. */
static void find_unused(GPtrArray *losses, const struct floors *floors, const GPtrArray *known)
{
	g_autoptr(GPtrArray) names = run_names(known);

	g_ptr_array_add(names, "merged");
	for (GStrv folder = subject->folder_floors; *folder; folder++)
		g_ptr_array_add(names, (char *)folder_floor_name(*folder));
	array_for_each(const struct floor, floor, floors->rows)
		if (!strings_have(names, floor->name))
			loss_add(losses, text("floor %s", floor->name),
				 g_str_has_suffix(floor->name, "/") ?
					 "is for a folder that folder_floors does not name" :
					 "is for a guest that is gone",
				 NULL);
}

void check_lost_floors(struct gate *gate, const GPtrArray *known, const char *base_tree)
{
	const char *coverage = text("%s/%s", base_tree, subject->floors);
	const char *accuracy =
		subject->accuracy_floors ? text("%s/%s", base_tree, subject->accuracy_floors) : "";
	g_autoptr(GPtrArray) losses = g_ptr_array_new();
	g_autoptr(GError) coverage_error = NULL, accuracy_error = NULL;

	if (!file_exists(coverage) && !file_exists(accuracy))
		return;
	if (file_exists(coverage) &&
	    !compare_coverage(losses, coverage, &gate->floors, &coverage_error))
		loss_add(losses, "floors", text("cannot be compared: %s", coverage_error->message),
			 NULL);
	if (file_exists(accuracy) &&
	    !compare_accuracy(losses, accuracy, subject->accuracy_floors, &accuracy_error))
		loss_add(losses, "floors", text("cannot be compared: %s", accuracy_error->message),
			 NULL);
	find_unused(losses, &gate->floors, known);
	losses_judge(check_add(gate->checks, "lowered floors", "coverage"), losses, &gate->base,
		     text("none, since %s", gate->base.description));
}
