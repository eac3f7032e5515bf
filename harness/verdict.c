// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The goals that judge results: gate, dashboard and floors. */
#include <string.h>

#include "harness/settings.h"
#include "harness/verdict.h"
#include "reports/accuracy_floors.h"
#include "reports/ci.h"
#include "reports/dashboard/dashboard.h"
#include "reports/formats.h"
#include "reports/history.h"

static struct gate *judge(const struct verdict *verdict)
{
	static struct gate gate;
	g_autoptr(GError) error = NULL;

	gate_judge(&gate, &(struct gate_options){ verdict->runs, verdict->defers_change }, &error);
	die_on(error);
	return &gate;
}

static void print_verdict(const struct gate *gate, bool list_failures)
{
	g_autoptr(GString) out = g_string_new(NULL);

	put_plain(out, gate, list_failures);
	fputs(out->str, stdout);
}

/*
 * Removes the old site first, so that a failed write cannot leave an earlier verdict in place. Only
 * the site's own files go, since HISTORY= may be in the same folder.
 */
static void clear_site(void)
{
	for (const char *const *name =
		     ARGV("index.html", "junit.xml", "cobertura.xml", "coverage.info", "summary.md",
			  "badge.svg", "coverage", "logs");
	     *name; name++)
		remove_tree(out_path("dashboard/%s", *name));
}

static void write_site(const struct gate *gate)
{
	bool append = settings.history_append && (!ci_is_running() || ci_on_default_branch());
	g_autoptr(GError) error = NULL, history_error = NULL;
	g_autoptr(GPtrArray) history =
		history_update(gate, settings.history ?: out_path("history.jsonl"), append, &history_error) ?:
			g_ptr_array_new();

	if (site_write(gate, history, out_path("dashboard"), &error))
		printf("Dashboard (%s): %s\n", gate->passed ? "passed" : "failed",
		       out_path("dashboard/index.html"));
	die_on(history_error ?: error);
}

bool give_verdict(const struct verdict *verdict)
{
	const struct gate *gate;

	if (verdict->writes_site)
		clear_site();
	gate = judge(verdict);
	if (verdict->prints || !gate->passed)
		print_verdict(gate, verdict->lists_failures);
	if (verdict->writes_site)
		write_site(gate);
	return gate->passed;
}

static void raise_accuracy_floors(const struct gate *gate)
{
	g_autoptr(GString) said = g_string_new(NULL);
	g_autoptr(GError) error = NULL;

	array_for_each(const struct run, run, gate->runs)
		if (run->score && !error)
			accuracy_floors_raise(subject->accuracy_floors, run->score, said, &error);
	fputs(text("%s", said->str), stdout);
	die_on(error);
}

int raise_floors(GPtrArray *runs)
{
	struct gate *gate = judge(&(struct verdict){ .runs = runs });
	g_autoptr(GError) error = NULL;

	if (!gate->sound) {
		print_verdict(gate, true);
		die("floors are raised only by complete, fresh results in which no test failed");
	}
	array_for_each(const struct measure, measure, gate->floored)
		puts(floors_raise(&gate->floors, measure->name, measure->totals));
	floors_write(&gate->floors, &error);
	die_on(error);
	if (subject->accuracy_floors)
		raise_accuracy_floors(gate);
	return EXIT_SUCCESS;
}
