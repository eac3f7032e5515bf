// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The goals repro and shell, which each use one guest and leave the results of check alone. */
#include <unistd.h>

#include "harness/goals.h"
#include "harness/run/summary.h"
#include "harness/settings.h"

static struct run *build_one_run(const char *goal)
{
	const struct target *target = target_chosen();
	struct build *build = target_provide(target);
	g_autoptr(GPtrArray) runs = target_runs(target, build, false);
	struct run *run = runs->pdata[0];
	const char *failure;

	run->results = out_path("%s/%s", goal, target->name);
	failure = build_make(build);
	if (failure)
		die("%s", failure);
	return run;
}

static void compare_versions(const struct run *run)
{
	const char *path = settings.record ?: results_last_record(run->name);
	g_autoptr(GError) error = NULL;
	const struct record *record = path ? record_read(path, &error) : NULL;
	json_object_iter part;

	if (error)
		progress_say(run->progress, "warning: %s", error->message);
	if (!record)
		return;
	json_object_object_foreachC(record->versions, part) {
		const char *here = json_text(run->record->versions, part.key) ?: "";

		if (g_strcmp0(here, json_object_get_string(part.val)) != 0)
			progress_say(run->progress, "warning: %s is '%s' here, but was '%s' in %s",
				     part.key, here, json_object_get_string(part.val), path);
	}
}

void require_case(void)
{
	if (!settings.cases)
		die("name the test, as in CASE=group/case@variant; each failure prints its own line");
}

int goal_repro(void)
{
	g_autoptr(GPtrArray) folders = g_ptr_array_new();
	struct run *run;
	bool planned;

	require_case();
	if (settings.gdb)
		require_program("gdb-multiarch", "gdb-multiarch");
	remove_tree(out_path("repro/%s", target_chosen()->name));
	run = build_one_run("repro");
	run->detailed = true;
	run_begin(run);
	compare_versions(run);
	planned = run_plan(run);
	if (planned && settings.gdb)
		return run_debugger(run);
	if (planned)
		run_execute(run);
	run_end(run);
	g_ptr_array_add(folders, (char *)run->results);
	return summary_print(folders, false) ? EXIT_SUCCESS : EXIT_FAILURE;
}

int goal_shell(void)
{
	if (!target_chosen()->arch)
		die("a shell needs a guest, and %s runs on this machine", target_chosen()->name);
	if (!settings.command && !isatty(STDIN_FILENO))
		die("a prompt needs a terminal; CMD='...' runs a command without one");
	return run_shell(build_one_run("shell"));
}
