// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Gathers .gcda files from the work folder and .gcno files from the build. */
#include <err.h>
#include <stdlib.h>

#include "harness/host/run/coverage.h"
#include "harness/host/run/system.h"

char *coverage_prefix(const struct run *run)
{
	g_autofree char *work = real_path(run->work);

	return g_build_filename(work, "gcda", NULL);
}

static void find_files(const char *folder, const char *suffix, GPtrArray *found)
{
	g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);

	for (const char *name; dir && (name = g_dir_read_name(dir));) {
		g_autofree char *path = g_build_filename(folder, name, NULL);

		if (g_str_has_suffix(name, suffix))
			g_ptr_array_add(found, g_steal_pointer(&path));
		else
			find_files(path, suffix, found);
	}
}

/*
 * Copies X/obj/lib/a.gcda to gcda/lib/a.gcda, unless the tree no longer has lib/a.c. A subject's
 * objects are in X/objects, where nothing tells which source each came from.
 */
static bool keep(const struct run *run, const char *path)
{
	const char *folder = run->options->subject ? "/objects/" : "/obj/";
	const char *objects = g_strrstr(path, folder);
	g_autofree char *source = NULL, *target = NULL, *data = NULL;
	g_autoptr(GError) error = NULL;
	const char *name;
	gsize size;

	if (!objects)
		return false;
	name = objects + strlen(folder);
	source = g_strdup_printf("%.*s.c", (int)(strlen(name) - strlen(".gcda")), name);
	if (!run->options->subject && !g_file_test(source, G_FILE_TEST_EXISTS))
		return false;
	if (!g_file_get_contents(path, &data, &size, &error))
		errx(EXIT_FAILURE, "%s", error->message);
	target = g_build_filename(run->options->results, "gcda", name, NULL);
	write_file(target, data, (gssize)size);
	return true;
}

static bool keep_all(const struct run *run, const char *folder, const char *suffix)
{
	g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);
	bool any = false;

	find_files(folder, suffix, paths);
	for (guint i = 0; i < paths->len; i++)
		any |= keep(run, paths->pdata[i]);
	return any;
}

bool coverage_collect(const struct run *run)
{
	g_autofree char *archive = g_build_filename(run->work, "gcda.tar", NULL);
	g_autofree char *counters = coverage_prefix(run);

	if (g_file_test(archive, G_FILE_TEST_EXISTS) &&
	    (g_mkdir_with_parents(counters, 0777) ||
	     !run_quietly((const char *[]){ "tar", "-C", counters, "-xmf", archive, NULL })))
		return false;
	return keep_all(run, counters, ".gcda") && keep_all(run, run->options->objects, ".gcno");
}
