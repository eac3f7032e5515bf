// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The jobs of a CI service, so that its files hold no logic. docs/ci.md describes them. */
#include "harness/goals.h"
#include "harness/settings.h"
#include "reports/ci.h"

static const char *token;

/* GitHub takes a line of output such as ::error:: for a command, whoever printed it. */
static void stop_commands(void)
{
	if (!g_getenv("GITHUB_ACTIONS"))
		return;
	token = g_uuid_string_random();
	printf("::stop-commands::%s\n", token);
}

static int end_job(bool passed)
{
	if (token)
		printf("::%s::\n", token);
	return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

/* Without ARCH=, a pipeline covers all of the subject's architectures. */
static void default_to_all(void)
{
	settings.arch = settings.arch ?: "all";
}

int goal_ci_matrix(void)
{
	g_autoptr(GString) list = g_string_new(NULL);
	g_autoptr(GPtrArray) targets = NULL;

	default_to_all();
	targets = targets_chosen();
	array_for_each(const struct target, target, targets)
		g_string_append_printf(list, "%s\"%s\"", list->len ? "," : "", target->name);
	printf("arches=[%s]\n", list->str);
	/* The report needs the host's runs too. They boot no guest, so one job does them all. */
	g_string_truncate(list, 0);
	array_for_each(const struct recipe, recipe, subject->host_runs)
		if (!recipe->optional)
			g_string_append_printf(list, "%s%s", list->len ? " " : "", recipe->name);
	if (list->len)
		printf("hosts=%s\n", list->str);
	return EXIT_SUCCESS;
}

int goal_ci_guest(void)
{
	stop_commands();
	return end_job(goal_check(GATE_RUNS) == EXIT_SUCCESS);
}

static bool use_branch(const char *step)
{
	g_setenv("HISTORY_REMOTE", settings.history_remote, true);
	return run_program(ARGV(data_path("reports/history-branch"), step, settings.history_branch,
				settings.history));
}

static void add_to_summary_page(const char *page)
{
	g_autofree char *summary = read_file(out_path("dashboard/summary.md"));
	FILE *file = fopen(page, "ae");

	if (!file || fputs(summary, file) < 0 || fclose(file))
		die("cannot write to %s", page);
}

int goal_ci_report(void)
{
	/* A HISTORY= of the user's own is never replaced, and only a CI job pushes. */
	bool on_branch = !settings.history, passed = true;
	g_autoptr(GPtrArray) runs = NULL;

	stop_commands();
	if (!settings.arch) {
		default_to_all();
		array_for_each(const struct recipe, recipe, subject->host_runs)
			if (!recipe->optional)
				settings.arch = format("%s %s", settings.arch, recipe->name);
	}
	runs = run_names_chosen();
	output_prepare();
	if (on_branch) {
		settings.history = out_path("ci-history.jsonl");
		passed = use_branch("fetch");
	}
	passed &= give_verdict(&(struct verdict){ runs, .prints = true, .writes_site = true,
						  .lists_failures = true });
	if (*(g_getenv("GITHUB_STEP_SUMMARY") ?: ""))
		add_to_summary_page(g_getenv("GITHUB_STEP_SUMMARY"));
	if (on_branch && ci_is_running())
		passed &= use_branch("push");
	return end_job(passed);
}
