/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * Floors are counts of instructions in a key file, with a group for each architecture and kind of
 * program, and for each toolchain that they were counted under. Counts, unlike shares, do not fall
 * when someone adds a hard case.
 */
#include "harness/oracle/floors.h"

#include <string.h>

#include "reports/support.h"
#include "reports/versions.h"

/* The order of a folder's files differs between hosts, and with it a few of python's paths. */
#define PYTHON_LEEWAY 20
/* Another compiler emits other instructions. In percent of the floor's exact ones: */
#define FOREIGN_FEWER_EXACT 10
#define FOREIGN_MORE_WRONG 0.5

struct floor {
	unsigned int exact, wrong;
	char *toolchain;
};

static bool read_floor(GKeyFile *floors, const char *group, struct floor *floor)
{
	g_autoptr(GError) error = NULL;

	floor->exact = g_key_file_get_uint64(floors, group, "exact", &error);
	floor->wrong = error ? 0 : g_key_file_get_uint64(floors, group, "wrong", &error);
	floor->toolchain = error ? NULL : g_key_file_get_string(floors, group, "toolchain", NULL);
	return floor->toolchain;
}

/*
 * The groups are "ARCH KIND", "ARCH KIND 2" and so on. Names the one for @toolchain, or else the
 * first that is free.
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

/* A toolchain without a floor of its own is held to the first one, with some room. */
static bool find_floor(GKeyFile *floors, struct card *card, const char *programs,
		       struct floor *floor)
{
	const char *toolchain = card_toolchain(card, programs);
	g_autofree char *own = group_for(floors, card->arch, programs, toolchain);
	g_autofree char *first = g_strdup_printf("%s %s", card->arch, programs);

	if (g_key_file_has_group(floors, own))
		return read_floor(floors, own, floor);
	if (!read_floor(floors, first, floor))
		return false;
	floor->wrong += (unsigned int)(floor->exact * FOREIGN_MORE_WRONG / 100);
	floor->exact -= floor->exact * FOREIGN_FEWER_EXACT / 100;
	g_ptr_array_add(card->notes,
			g_strdup_printf("%s: the floor for %s is loosened for %s, which has none; "
					"`make floors` sets it",
					programs, floor->toolchain, toolchain));
	return true;
}

static void check_programs(GKeyFile *floors, struct card *card, const char *programs)
{
	unsigned int exact = 0, wrong = 0, judged = 0;
	struct floor floor;

	for (unsigned int i = 0; i < card->rows->len; i++) {
		const struct row *row = &g_array_index(card->rows, struct row, i);

		if (!strcmp(row->programs, programs) && !strcmp(row->variant, "all")) {
			exact = row->counts[OURS][EXACT];
			wrong = row->counts[OURS][WRONG];
			judged = row->judged;
		}
	}
	if (!judged)
		g_ptr_array_add(card->problems,
				g_strdup_printf("%s: nothing was judged", programs));
	if (!find_floor(floors, card, programs, &floor)) {
		g_ptr_array_add(
			card->problems,
			g_strdup_printf("%s: no floor is set; `make floors` sets it", programs));
		return;
	}
	if (exact < floor.exact)
		g_ptr_array_add(card->problems,
				g_strdup_printf("%s: %u exact of %u is under the floor of %u",
						programs, exact, judged, floor.exact));
	if (wrong > floor.wrong)
		g_ptr_array_add(card->problems,
				g_strdup_printf("%s: %u wrong of %u is over the ceiling of %u",
						programs, wrong, judged, floor.wrong));
	g_free(floor.toolchain);
}

void floors_check(const char *path, struct card *card)
{
	static const char *const kinds[] = { "cases", "generated", "python" };
	g_autoptr(GError) error = NULL;
	g_autoptr(GKeyFile) floors = floors_load(path, &error);

	if (!floors)
		g_ptr_array_add(card->problems, g_strdup(error->message));
	for (size_t i = 0; floors && i < G_N_ELEMENTS(kinds); i++)
		check_programs(floors, card, kinds[i]);
}

static const char *text_of(json_object *object, const char *key)
{
	return json_text(object, key) ?: "";
}

static void raise_row(GKeyFile *floors, const char *arch, json_object *row, GString *said)
{
	const char *programs = text_of(row, "programs"), *toolchain = text_of(row, "toolchain");
	g_autofree char *group = group_for(floors, arch, programs, toolchain);
	unsigned int exact = json_number(row, "exact");
	unsigned int wrong = json_number(row, "wrong");
	struct floor old;
	bool comparable = read_floor(floors, group, &old);

	g_free(old.toolchain);
	if (!strcmp(programs, "python"))
		exact -= MIN(exact, PYTHON_LEEWAY);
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

bool floors_raise(const char *path, const char *scorecard, GString *said, GError **error)
{
	g_autoptr(GKeyFile) floors = floors_load(path, error);
	g_autoptr(json_object) card = floors ? json_read(scorecard, SCORE_VERSION, error) : NULL;
	g_autoptr(GPtrArray) rows = json_items(card, "rows");

	if (!card)
		return false;
	if (!rows->len)
		return fail(error, "%s: the scorecard has no rows", scorecard);
	array_for_each(json_object, row, rows) {
		if (!strcmp(text_of(row, "resolver"), resolver_names[OURS]) &&
		    !strcmp(text_of(row, "variant"), "all") &&
		    strcmp(text_of(row, "programs"), "all") != 0)
			raise_row(floors, text_of(card, "arch"), row, said);
	}
	return g_key_file_save_to_file(floors, path, error);
}
