// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Decides which runs and folders the gate judges, and measures their coverage. */
#include "reports/evidence.h"

#include <string.h>

#include "harness/provision/provision.h"
#include "harness/subject/sources.h"

/* A scope of more entries is named by the patterns that gave it. */
#define SCOPE_NAMED 8

/* A run named ARCH+LABEL tested that architecture on another kernel. */
static void load_kernel_runs(GPtrArray *runs, const struct arch *arch, GHashTable *sources)
{
	g_autoptr(GPtrArray) names = list_folder(out_path("results"));

	array_for_each(const char, name, names)
		if (g_str_has_prefix(name, text("%s+", arch->name)))
			g_ptr_array_add(runs, run_load(out_path("results"), text("%s", name),
						       arch->folder, sources));
}

/* Every run that there can be, whether it has results or not. */
static GPtrArray *load_runs(GHashTable *sources)
{
	GPtrArray *runs = g_ptr_array_new();

	array_for_each(const struct arch, arch, arches_all()) {
		g_ptr_array_add(runs,
				run_load(out_path("results"), arch->name, arch->folder, sources));
		load_kernel_runs(runs, arch, sources);
	}
	array_for_each(const struct recipe, recipe, subject->host_runs)
		g_ptr_array_add(runs, run_load(out_path("results"), recipe->name, NULL, sources));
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

	array_for_each(const char, name, options->runs)
		if (!strings_have(names, name))
			return fail(error, "unknown run '%s': there are %s", name,
				    text_list(names));
	array_for_each(struct run, run, known)
		if (options->runs->len ? strings_have(options->runs, run->name) :
					 file_exists(out_path("results/%s", run->name)))
			g_ptr_array_add(gate->runs, run);
	return true;
}

/* Whether the gate has all of the subject's measured runs, in guests and on the host. */
static bool gates_everything(const struct gate *gate, const GPtrArray *known)
{
	g_autoptr(GPtrArray) arches = subject_arches();

	array_for_each(struct run, run, known) {
		bool is_needed = run->arch_folder ?
					 g_ptr_array_find(arches, arch_find(run->name), NULL) :
					 !subject_host_run(subject, run->name)->optional;

		if (is_needed && run->measured && !g_ptr_array_find(gate->runs, run, NULL))
			return false;
	}
	return true;
}

/* Adds the folders that one guest gates. If @run is NULL, adds those that every guest gates. */
static void add_guest_scope(GPtrArray *scope, const struct run *run)
{
	g_autoptr(GPtrArray) own =
		subject_scope(subject->gated_per_guest, run ? run->arch_folder : NULL);

	array_for_each(char, entry, own)
		if (!strings_have(scope, entry))
			g_ptr_array_add(scope, entry);
}

static const char *scope_text(const GPtrArray *scope)
{
	g_autofree char *patterns = g_strjoinv(" ", subject->gated);

	return scope->len > SCOPE_NAMED || strings_have(scope, "") ? text("'%s'", patterns) :
								     text_list(scope);
}

static void choose_scope(struct gate *gate, bool everything)
{
	g_autoptr(GPtrArray) names = run_names(gate->runs);
	const char *results = names->len ? text_list(names) : "nothing";

	gate->scope =
		scope_new(everything || !*subject->gated_per_guest ? subject->folders : ARGV(NULL));
	if (subject->driver) {
		gate->scope_text = text("Gating %s of %s, by the results of %s.",
					text_count(gate->scope->len, "changed source"),
					subject->name, results);
	} else if (!*subject->gated_per_guest) {
		gate->scope_text = text("Gating %s of %s, by the results of %s.",
					scope_text(gate->scope), subject->name, results);
	} else if (everything) {
		gate->scope_text = text("Gating everything: %s.", scope_text(gate->scope));
	} else {
		add_guest_scope(gate->scope, NULL);
		array_for_each(const struct run, run, gate->runs)
			add_guest_scope(gate->scope, run);
		gate->scope_text = text(
			"Gating only %s, by the results of %s; those of all runs gate everything.",
			scope_text(gate->scope), results);
	}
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
			       run->arch_folder ? MERGE_ALL : MERGE_MATCHING_BRANCHES);
	}
	/* Unbuilt code counts only on request, as it may be for other machines or libraries. */
	if (merged && subject->count_unbuilt)
		coverage_add_unbuilt(merged, scope);
	return merged;
}

static struct measure *measure_new(const char *name, struct coverage *coverage, GPtrArray *scope,
				   bool complete)
{
	struct measure measure = { name, coverage, scope, .complete = complete };

	if (coverage)
		measure.totals = coverage_totals(coverage, scope);
	return g_memdup2(&measure, sizeof(measure));
}

static void add_measure(struct gate *gate, struct measure *measure, bool needs_floor)
{
	g_ptr_array_add(gate->measures, measure);
	if (needs_floor)
		g_ptr_array_add(gate->floored, measure);
}

static void measure_run(struct gate *gate, struct run *run)
{
	bool own_scope = run->arch_folder && *subject->gated_per_guest;
	GPtrArray *scope = own_scope ? g_ptr_array_new() : gate->scope;
	g_autoptr(GPtrArray) alone = g_ptr_array_new();

	g_ptr_array_add(alone, run);
	if (own_scope)
		add_guest_scope(scope, run);
	add_measure(gate, measure_new(run->name, merge_runs(alone, scope), scope, run->coverage),
		    run->arch_folder && !run_has_other_kernel(run));
}

static void measure_folders(struct gate *gate)
{
	for (GStrv folder = subject->folder_floors; *folder; folder++)
		g_ptr_array_add(gate->floored,
				measure_new(folder_floor_name(*folder), gate->merged->coverage,
					    subject_scope((GStrv)ARGV(*folder), NULL),
					    gate->merged->complete));
}

static void measure_runs(struct gate *gate, bool everything)
{
	GPtrArray *merged_scope = everything && *subject->merged_floor ?
					  subject_scope(subject->merged_floor, NULL) :
					  gate->scope;
	unsigned int expected = 0, present = 0;

	array_for_each(const struct run, run, gate->runs) {
		expected += run->measured;
		present += run->coverage != NULL;
	}
	if (expected != 1)
		add_measure(gate,
			    measure_new("merged", merge_runs(gate->runs, gate->scope), merged_scope,
					present && present == expected),
			    everything && expected);
	array_for_each(struct run, run, gate->runs)
		if (run->measured)
			measure_run(gate, run);
	gate->merged = gate->measures->pdata[0];
	if (everything && expected)
		measure_folders(gate);
}

GPtrArray *evidence_gather(struct gate *gate, const struct gate_options *options, GError **error)
{
	g_autoptr(GHashTable) sources =
		sources_parse(subject->driver ? subject->driver->hash(true) :
						sources_hash(subject, subject->root));
	g_autoptr(GPtrArray) known = load_runs(sources);
	bool everything;

	if (!select_runs(gate, known, options, error))
		return NULL;
	everything = gates_everything(gate, known);
	choose_scope(gate, everything);
	measure_runs(gate, everything);
	return g_steal_pointer(&known);
}
