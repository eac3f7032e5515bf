// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Decides where in the output folder a run's results go. */
#include <string.h>

#include "harness/goals.h"
#include "harness/settings.h"

void output_prepare(void)
{
	const char *out = absolute_path(settings.out);

	if (g_str_has_prefix(format("%s/", subject->root), format("%s/", out)))
		die("O=%s holds the sources: name another folder", settings.out);
	if (!file_exists(out))
		save_file(out_path(".gitignore"), "*\n", -1);
	else if (g_str_has_prefix(out, format("%s/", subject->root)) &&
		 *(git("ls-files", "--", out) ?: ""))
		die("O=%s has files that git tracks: name another folder, as in O=out",
		    settings.out);
}

/* The records in the folder of a run, or in those of its shards. */
static GPtrArray *find_records(const char *folder)
{
	g_autoptr(GPtrArray) names = list_folder(folder);
	GPtrArray *paths = g_ptr_array_new();

	array_for_each(const char, name, names) {
		const char *path = g_str_has_prefix(name, "shard-") ?
					   format("%s/%s/" RECORD_FILE, folder, name) :
					   format("%s/%s", folder, name);

		if (g_str_has_suffix(path, "/" RECORD_FILE) && file_exists(path))
			g_ptr_array_add(paths, (char *)path);
	}
	return paths;
}

static bool has_whole_run(const char *folder)
{
	g_autoptr(GPtrArray) paths = find_records(folder);

	array_for_each(const char, path, paths) {
		const struct record *record = record_read(path, NULL);

		if (record && !record->cases)
			return true;
	}
	return false;
}

/*
 * A run that CASE= narrows does not replace a whole one. Otherwise a run replaces whatever would
 * count twice beside it: the same shard, a whole run, and the shards of another split.
 */
const char *results_prepare(const char *run, const char *hashes)
{
	const char *folder = out_path("results/%s", run), *narrowed = out_path("narrowed/%s", run);
	const char *same_split = format("shard-*-of-%u", settings.shards);
	g_autoptr(GPtrArray) names = NULL;

	remove_tree(narrowed);
	if (settings.cases && has_whole_run(folder))
		folder = narrowed;
	names = list_folder(folder);
	array_for_each(const char, name, names)
		if (!g_pattern_match_simple(same_split, name))
			remove_tree(format("%s/%s", folder, name));
	if (settings.shards)
		folder = format("%s/shard-%u-of-%u", folder, settings.shard, settings.shards);
	remove_tree(folder);
	save_file(format("%s/sources.sha256", folder), hashes, -1);
	return folder;
}

const char *results_last_record(const char *run)
{
	g_autoptr(GPtrArray) paths = find_records(out_path("narrowed/%s", run));

	g_ptr_array_extend_and_steal(paths, find_records(out_path("results/%s", run)));
	return paths->len ? paths->pdata[0] : NULL;
}
