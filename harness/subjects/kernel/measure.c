// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Puts a run's coverage together. */
#include "harness/subjects/kernel/measure.h"

#include <unistd.h>

#include "harness/run/ktap.h"
#include "harness/subjects/kernel/kbuild.h"
#include "harness/subjects/kernel/patch.h"
#include "harness/subjects/kernel/snapshot.h"

GPtrArray *measure_segments(const char *worker)
{
	g_auto(GStrv) lines = read_lines(format("%s/results.ktap", worker), NULL);
	GPtrArray *names = g_ptr_array_new();

	g_ptr_array_add(names, (char *)text(BOOT_NAME));
	for (char **line = lines; line && *line; line++) {
		struct ktap_line parsed = ktap_parse(*line, 0);

		if (parsed.kind == KTAP_START)
			g_ptr_array_add(names, (char *)text("%s", parsed.name));
	}
	return names;
}

void measure_equip(struct run *run G_GNUC_UNUSED, struct vm *vm G_GNUC_UNUSED)
{
}

void measure_collect(struct run *run, const GPtrArray *workers)
{
	g_autoptr(coverage_t) coverage = coverage_new();
	g_autoptr(GError) error = NULL;
	struct objects objects;

	if (run->kernel->is_built) {
		int lock = snapshot_check_out(patch.tree);

		objects_find(&objects, run->build);
		array_for_each(const char, path, objects.built)
			coverage_source(coverage, path);
		array_for_each(const char, worker, workers)
			if (!error)
				gcov_add_guest(coverage, run, worker, &error);
		objects_clear(&objects);
		close(lock);
	}
	if (error || !reach_write(coverage, run_path(run, REACH_FILE), &error) ||
	    !tracefile_write(coverage, "", run_path(run, "coverage.info"), &error))
		run_error(run, "%s", error->message);
}
