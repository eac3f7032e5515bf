// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Puts a run's coverage together. gcov judges each function that it has instrumented, and the
 * plugin all the rest: assembly, noinstr functions, and the whole of a kernel that is not ours.
 */
#include "harness/subjects/kernel/measure.h"

#include <unistd.h>

#include "harness/run/ktap.h"
#include "harness/settings.h"
#include "harness/subjects/kernel/kbuild.h"
#include "harness/subjects/kernel/kunit.h"
#include "harness/subjects/kernel/patch.h"
#include "harness/subjects/kernel/snapshot.h"
#include "harness/subjects/kernel/symbols.h"
#include "reports/diff.h"

/* A process measures one run at a time. */
static struct measurement {
	/*
	 * Until the guests have run, this has only the built files and the lines that gcov knows.
	 */
	struct coverage *coverage;
	/* The files for the plugin, and its plan; or NULL. */
	GPtrArray *traced;
	struct trace *trace;
	GError *error;
} now;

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
	/* A KUnit suite has a guest of its own, and runs while that boots. */
	if (names->len > 1 && g_str_has_prefix(names->pdata[1], KUNIT_GROUP "/"))
		names->pdata[0] = (char *)text(BOOT_NAME " of %s", (const char *)names->pdata[1]);
	return names;
}

/* Whether the patch changes assembly in the file, or a function in which gcov has no line. */
static bool is_beyond_gcov(const char *path)
{
	g_autoptr(outline_t) outline = outline_read(path);

	array_for_each(const struct changed_line, line, patch.lines) {
		const struct span *span = outline && line->path == path ?
						  outline_function_at(outline, line->number) :
						  NULL;

		if (span &&
		    !source_has_lines(coverage_find(now.coverage, path), span->first, span->last))
			return true;
	}
	return g_str_has_suffix(path, ".S");
}

static void begin_built(const struct run *run)
{
	int lock = snapshot_check_out(patch.tree);
	struct objects objects;

	objects_find(&objects, run->build);
	gcov_add_blank(now.coverage, run, objects.measured, &now.error);
	close(lock);
	array_for_each(char, path, objects.built) {
		coverage_source(now.coverage, path);
		if (is_beyond_gcov(path))
			g_ptr_array_add(now.traced, path);
	}
	array_for_each(const char, path, objects.sampled)
		progress_say(run->progress,
			     "note: %s is measured in only %u of the objects that use it", path,
			     MAX_INCLUDERS);
	objects_clear(&objects);
}

static void begin_foreign(const struct run *run)
{
	if (!run->kernel->is_own && !setting("VMLINUX")) {
		progress_say(run->progress, "note: Debian's kernel is taken to lack the patch; "
					    "VMLINUX=debian measures it all the same");
		return;
	}
	array_for_each(char, path, patch.gated) {
		g_ptr_array_add(now.traced, path);
		/* The line table has no trace of a header's types and macros. */
		if (g_str_has_suffix(path, ".h") && !is_beyond_gcov(path))
			coverage_source(now.coverage, path);
	}
}

static void plan_trace(const struct run *run)
{
	const char *vmlinux = vmlinux_find(run->kernel, false);

	if (!vmlinux) {
		fail(&now.error,
		     "the changed lines cannot be measured without the debug info of %s: "
		     "name its file with VMLINUX=",
		     run->kernel->origin);
		return;
	}
	now.trace = trace_plan(vmlinux, now.traced, run->work, &now.error);
	array_for_each(const char, path, now.traced) {
		const char *mismatch =
			now.error || run->kernel->is_built ? NULL : trace_mismatch(now.trace, path);

		if (mismatch)
			fail(&now.error, "%s was not built from %s: %s", vmlinux, path, mismatch);
	}
}

void measure_prepare(const struct run *run)
{
	now = (struct measurement){ .coverage = coverage_new(), .traced = g_ptr_array_new() };
	if (run->kernel->is_built)
		begin_built(run);
	else
		begin_foreign(run);
	if (now.traced->len && !now.error)
		plan_trace(run);
}

void measure_equip(struct vm *vm)
{
	if (now.trace && !now.error)
		vm->plugin = trace_option(now.trace, vm->work);
}

static void add_gcov(const struct run *run, const GPtrArray *workers)
{
	g_autoptr(GPtrArray) scope = scope_new(subject->folders);
	int lock = snapshot_check_out(patch.tree);
	bool any = false;

	array_for_each(const char, worker, workers)
		any |= !now.error && gcov_add_guest(now.coverage, run, worker, &now.error);
	close(lock);
	if (!any && !now.error && coverage_totals(now.coverage, scope).lines.found)
		progress_say(run->progress,
			     "warning: no guest returned the kernel's gcov counters");
	array_for_each(struct source, source, now.coverage->sources)
		gcov_judge_breaks(source);
}

static void add_trace(const GPtrArray *workers)
{
	g_autoptr(GPtrArray) segments =
		g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);

	array_for_each(const char, worker, workers) {
		if (now.error || !trace_read(now.trace, worker, &now.error))
			return;
		g_ptr_array_add(segments, measure_segments(worker));
	}
	array_for_each(const char, path, now.traced)
		traced_add(now.coverage, path, trace_lines(now.trace, path), segments);
}

void measure_collect(struct run *run, const GPtrArray *workers)
{
	if (run->kernel->is_built)
		add_gcov(run, workers);
	if (now.trace)
		add_trace(workers);
	if (now.error || !reach_write(now.coverage, run_path(run, REACH_FILE), &now.error) ||
	    !tracefile_write(now.coverage, "", run_path(run, "coverage.info"), &now.error))
		run_error(run, "%s", now.error->message);
	g_clear_error(&now.error);
	g_ptr_array_unref(now.traced);
	coverage_free(now.coverage);
}
