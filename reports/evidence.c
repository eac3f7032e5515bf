// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Decides which runs and folders the gate judges, and measures their coverage. */
#include "reports/evidence.h"

#include <string.h>

static const char *arch_name(const char *entry)
{
	return text("%.*s", (int)strcspn(entry, "="), entry);
}

/* ARCH+LABEL is that architecture on another kernel. */
static void load_kernel_runs(GPtrArray *runs, const struct run *arch,
			     const struct gate_options *options, GHashTable *sources)
{
	g_autoptr(GPtrArray) names = list_folder(options->results);

	array_for_each(const char, name, names)
		if (g_str_has_prefix(name, text("%s+", arch->name)))
			g_ptr_array_add(runs, run_load(options->results, text("%s", name),
						       arch->arch_folder, sources));
}

/* Every run that this tree knows of, whether it has results or not. */
static GPtrArray *load_runs(const struct gate_options *options, GHashTable *sources)
{
	GPtrArray *runs = g_ptr_array_new();

	for (char **entry = options->arches; *entry; entry++) {
		const char *folder = strchr(*entry, '=');

		g_ptr_array_add(runs, run_load(options->results, arch_name(*entry),
					       folder ? folder + 1 : *entry, sources));
		load_kernel_runs(runs, runs->pdata[runs->len - 1], options, sources);
	}
	g_ptr_array_add(runs, run_load(options->results, "host", NULL, sources));
	g_ptr_array_add(runs, run_load(options->results, "tools", NULL, sources));
	return runs;
}

GPtrArray *run_names(const GPtrArray *runs)
{
	GPtrArray *names = g_ptr_array_new();

	array_for_each(const struct run, run, runs)
		g_ptr_array_add(names, (char *)run->name);
	return names;
}

static bool select_runs(struct gate *gate, const GPtrArray *known,
			const struct gate_options *options, GError **error)
{
	g_autoptr(GPtrArray) names = run_names(known);

	for (char **name = options->runs; *name; name++)
		if (!g_ptr_array_find_with_equal_func(names, *name, g_str_equal, NULL))
			return fail(error, "unknown run '%s': there are %s", *name,
				    text_list(names));
	array_for_each(struct run, run, known)
		if (*options->runs ?
			    g_strv_contains((const char *const *)options->runs, run->name) :
			    g_file_test(text("%s/%s", options->results, run->name),
					G_FILE_TEST_IS_DIR))
			g_ptr_array_add(gate->runs, run);
	return true;
}

static bool is_host(const struct run *run)
{
	return strcmp(run->name, "host") == 0;
}

static bool has_coverage_to_give(const struct run *run)
{
	return run->arch_folder || is_host(run);
}

static bool gates_everything(const struct gate *gate, const GPtrArray *known)
{
	array_for_each(struct run, run, known)
		if (has_coverage_to_give(run) && !run_has_other_kernel(run) &&
		    !g_ptr_array_find(gate->runs, run, NULL))
			return false;
	return true;
}

static void add_arch_folder(GPtrArray *scope, const struct run *run)
{
	const char *folder = run->arch_folder ? text("arch/%s/", run->arch_folder) : NULL;

	if (folder && !scope_has(scope, folder))
		g_ptr_array_add(scope, (char *)folder);
}

static void choose_scope(struct gate *gate, bool everything)
{
	g_autoptr(GPtrArray) names = run_names(gate->runs);

	if (subject->foreign) {
		gate->scope = scope_new(subject->folders);
		gate->scope_text = text("Gating %s in %s, by the results of %s.", subject->name,
					subject_tree, names->len ? text_list(names) : "nothing");
		return;
	}
	if (everything) {
		gate->scope = scope_new(subject->folders);
		gate->scope_text = text("Gating everything: %s.", text_list(gate->scope));
		return;
	}
	gate->scope = scope_new(ARGV("lib/"));
	array_for_each(const struct run, run, gate->runs)
		add_arch_folder(gate->scope, run);
	gate->scope_text =
		text("Gating only %s, by the results of %s; `make test` gates everything.",
		     text_list(gate->scope), names->len ? text_list(names) : "nothing");
}

/* The host comes last in @runs, so that the guests' branches are known by then. */
struct coverage *merge_runs(const GPtrArray *runs, const GPtrArray *scope)
{
	struct coverage *merged = NULL;

	array_for_each(const struct run, run, runs) {
		if (!run->coverage)
			continue;
		merged = merged ?: coverage_new();
		coverage_merge(merged, run->coverage, scope,
			       is_host(run) ? MERGE_MATCHING_BRANCHES : MERGE_ALL);
	}
	/* Much of another project is for other machines or libraries, and no part of its totals. */
	if (merged && !subject->foreign)
		coverage_add_unbuilt(merged, scope);
	return merged;
}

static void add_measure(struct gate *gate, struct measure measure)
{
	if (measure.coverage)
		measure.totals = coverage_totals(measure.coverage, measure.scope);
	g_ptr_array_add(gate->measures, g_memdup2(&measure, sizeof(measure)));
}

static void measure_run(struct gate *gate, struct run *run)
{
	GPtrArray *scope = is_host(run) || subject->foreign ? gate->scope : scope_new(ARGV("lib/"));
	g_autoptr(GPtrArray) alone = g_ptr_array_new();

	g_ptr_array_add(alone, run);
	if (!subject->foreign)
		add_arch_folder(scope, run);
	add_measure(gate, (struct measure){
				  .name = run->name,
				  .coverage = merge_runs(alone, scope),
				  .scope = scope,
				  .complete = run->coverage,
				  .needs_floor = !is_host(run) && !run_has_other_kernel(run) &&
						 !subject->foreign,
			  });
}

static void measure_runs(struct gate *gate, bool everything)
{
	unsigned int expected = 0, present = 0;

	array_for_each(const struct run, run, gate->runs) {
		expected += has_coverage_to_give(run);
		present += run->coverage != NULL;
	}
	if (expected != 1)
		add_measure(gate, (struct measure){
					  .name = "merged",
					  .coverage = merge_runs(gate->runs, gate->scope),
					  .scope = everything ? scope_new(ARGV("lib/", "arch/")) :
								gate->scope,
					  .complete = present && present == expected,
					  .needs_floor = everything,
				  });
	array_for_each(struct run, run, gate->runs)
		if (has_coverage_to_give(run))
			measure_run(gate, run);
	gate->merged = gate->measures->pdata[0];
}

GPtrArray *evidence_gather(struct gate *gate, const struct gate_options *options, GError **error)
{
	g_autoptr(GHashTable) sources = sources_read(options->sources, error);
	g_autoptr(GPtrArray) known = sources ? load_runs(options, sources) : NULL;
	bool everything;

	if (!known || !select_runs(gate, known, options, error))
		return NULL;
	everything = gates_everything(gate, known);
	choose_scope(gate, everything);
	measure_runs(gate, everything);
	return g_steal_pointer(&known);
}
