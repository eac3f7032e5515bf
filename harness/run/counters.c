// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Gathers each guest's .gcda files beside the build's .gcno files, and has gcov read them. */
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "harness/run/run.h"
#include "reports/capture.h"

/*
 * Copies the .gcno files, since the next build replaces them. Further guests get links to the copy.
 */
static void copy_notes(const char *objects, const GPtrArray *folders)
{
	g_autoptr(GPtrArray) notes = g_ptr_array_new();

	find_files(objects, ".gcno", notes);
	array_for_each(const char, path, notes) {
		const char *name = path + strlen(objects) + 1;
		const char *first = format("%s/%s", (const char *)folders->pdata[0], name);
		g_autofree char *data = NULL;
		gsize size;

		if (!g_file_get_contents(path, &data, &size, NULL))
			continue;
		save_file(first, data, (gssize)size);
		for (guint i = 1; i < folders->len; i++) {
			const char *other = format("%s/%s", (const char *)folders->pdata[i], name);
			g_autofree char *folder = g_path_get_dirname(other);

			make_folder(folder);
			if (link(first, other))
				die("%s: %s", other, g_strerror(errno));
		}
	}
}

/* Below GCOV_PREFIX, a .gcda file has the whole path of its object. False if @worker left none. */
static bool move_counters(const char *worker, const char *objects, const char *folder)
{
	const char *prefix = format("%s/gcda", worker), *archive = format("%s.tar", prefix);
	g_autoptr(GPtrArray) counters = g_ptr_array_new();
	bool any = false;

	make_folder(prefix);
	if (file_exists(archive) && !run_program(ARGV("tar", "-C", prefix, "-xmf", archive)))
		return false;
	find_files(prefix, ".gcda", counters);
	array_for_each(const char, path, counters) {
		g_autofree char *home = g_path_get_dirname(path + strlen(prefix)),
				*real = realpath(home, NULL);
		const char *inner = real ? format("%s%s", real, strrchr(path, '/')) : "", *target;

		if (!g_str_has_prefix(inner, format("%s/", objects)))
			continue;
		target = format("%s%s", folder, inner + strlen(objects));
		g_free(home);
		home = g_path_get_dirname(target);
		make_folder(home);
		if (rename(path, target))
			die("%s: %s", target, g_strerror(errno));
		any = true;
	}
	return any;
}

static const char *why_no_counters(const char *objects)
{
	g_autoptr(GPtrArray) notes = g_ptr_array_new();

	find_files(objects, ".gcno", notes);
	return notes->len ? "" : "; nothing was compiled for coverage, as $CC and $CXX would do it";
}

void run_collect_coverage(struct run *run, const GPtrArray *workers)
{
	const struct build *build = run->build;
	const char *objects = real_path(build->objects);
	g_autoptr(GPtrArray) folders = g_ptr_array_new_null_terminated(0, NULL, true);
	/* A subset of the tests may run no instrumented code at all. */
	bool required = !run->cases && !run->record->errors->len;
	g_autoptr(GError) error = NULL;

	array_for_each(const char, worker, workers) {
		const char *folder =
			absolute_path(run_path(run, format("gcda/%u", folders->len + 1)));

		if (move_counters(worker, objects, folder))
			g_ptr_array_add(folders, (char *)folder);
	}
	if (!folders->len) {
		if (required)
			run_error(run, "missing coverage: no test left a .gcda file%s",
				  why_no_counters(objects));
		return;
	}
	copy_notes(objects, folders);
	if (!coverage_capture((const char *const *)folders->pdata, real_path(build->tree),
			      build->arch ? format("%s-gcov", build->arch->triplet) : "gcov",
			      run_path(run, "coverage.info"), &error) &&
	    required)
		run_error(run, "%s", error->message);
}
