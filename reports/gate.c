// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Judges runs: their completeness, their tests, the floors, accuracy and the changed lines. */
#include "reports/gate.h"

#include <inttypes.h>
#include <string.h>

#include "harness/settings.h"
#include "harness/subject/sources.h"
#include "reports/accuracy_floors.h"
#include "reports/evidence.h"
#include "reports/losses.h"
#include "reports/score.h"
#include "reports/tally.h"

/* At most this many of the changed files that are not gated are listed by name. */
#define UNGATED_SHOWN 40

static void check_results(struct gate *gate, const struct gate_options *options)
{
	struct check *check = check_add(gate->checks, "results", "runs");
	g_autoptr(GPtrArray) names = run_names(gate->runs);
	g_autoptr(GString) good = g_string_new(NULL);

	array_for_each(const struct run, run, gate->runs) {
		g_ptr_array_extend(check->details, run->faults, NULL, NULL);
		if (!run->faults->len)
			g_string_append_printf(good, "%s%s", good->len ? "," : "", run->name);
	}
	if (!gate->runs->len)
		conclude(check, OUTCOME_FAIL, "there are none in %s; run `%s check` first",
			 out_path("results"), settings.program);
	else if (check->details->len)
		conclude(check, OUTCOME_FAIL, "incomplete or refused");
	else
		conclude(check, OUTCOME_PASS, "%s: complete, and made from these sources",
			 text_list(names));
	if (check->details->len && good->len && !options->runs->len)
		add_detail(check, "to judge only the others, add ARCH=%s", good->str);
}

static void check_tests(struct gate *gate)
{
	struct check *check = check_add(gate->checks, "tests", "tests");
	const char *subtests = subtests_text(gate->runs);

	array_for_each(const struct run, run, gate->runs) {
		g_ptr_array_extend(check->details, run->errors, NULL, NULL);
		for (enum outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
			gate->counts[outcome] += run->counts[outcome];
	}
	if (check->details->len || gate->counts[OUTCOME_FAIL])
		conclude(check, OUTCOME_FAIL, "%s", counts_text(gate->counts));
	else if (gate->counts[OUTCOME_PASS] || gate->counts[OUTCOME_EXPECTED])
		conclude(check, OUTCOME_PASS, "%s", counts_text(gate->counts));
	else
		conclude(check, OUTCOME_SKIP, "no results to judge");
	if (subtests)
		add_detail(check, "note: their subtests: %s", subtests);
}

static const char *against_floor(struct ratio ratio, const char *what, unsigned int floor,
				 struct check *check)
{
	bool under = ratio_permille(ratio) < floor;

	if (under)
		check->outcome = OUTCOME_FAIL;
	return text("%s of %s (%s %s)", ratio_text(ratio), what,
		    under ? "UNDER the floor of" : "floor", floor_text(floor));
}

static void check_floor(struct gate *gate, struct measure *measure)
{
	struct check *check =
		check_add(gate->checks, text("%s coverage", measure->name), "coverage");
	const struct floor *floor = floors_find(&gate->floors, measure->name);
	struct totals totals = measure->totals;

	measure->floor = floor;
	if (!measure->complete)
		conclude(check, OUTCOME_SKIP, "not judged without all of its coverage data");
	else if (!totals.lines.found && g_str_has_suffix(measure->name, "/"))
		conclude(check, OUTCOME_FAIL, "folder_floors names it, but it has no gated line");
	else if (!floor)
		conclude(check, OUTCOME_FAIL, "%s has no floor for it; `%s floors` adds one",
			 gate->floors.path, settings.program);
	else
		check->summary =
			text("%s, %s", against_floor(totals.lines, "lines", floor->lines, check),
			     against_floor(totals.branches, "branches", floor->branches, check));
}

/* A subject may do without floors, until it names their file or has one. */
static bool check_floors(struct gate *gate)
{
	g_autoptr(GError) error = NULL;

	if (!subject->needs_floors && !file_exists(subject->floors)) {
		floors_start(&gate->floors, subject->floors);
		return true;
	}
	if (!floors_read(&gate->floors, subject->floors, &error)) {
		conclude(check_add(gate->checks, "floors", "coverage"), OUTCOME_FAIL, "%s",
			 error->message);
		return false;
	}
	array_for_each(struct measure, measure, gate->floored)
		check_floor(gate, measure);
	return true;
}

static void check_accuracy(struct gate *gate, const struct run *run, const char *floors_path)
{
	struct check *check = check_add(gate->checks, text("%s accuracy", run->name), "accuracy");
	g_autoptr(GPtrArray) recorded = json_items(run->score, "problems");
	g_autoptr(GPtrArray) problems = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
	g_autoptr(GError) error = NULL;
	g_autoptr(GKeyFile) floors = run->score ? accuracy_floors_read(floors_path, &error) : NULL;
	struct score score = score_total(run->score);

	array_for_each(json_object, problem, recorded)
		g_ptr_array_add(problems, g_strdup(json_object_get_string(problem)));
	if (floors)
		accuracy_floors_check(floors, run->score, problems, notes);
	else if (error)
		g_ptr_array_add(problems, g_strdup(error->message));
	array_for_each(const char, problem, problems)
		add_detail(check, "%s", problem);
	array_for_each(const char, note, notes)
		add_detail(check, "note: %s", note);
	if (!run->score && run->faults->len)
		conclude(check, OUTCOME_SKIP, "not judged without its results");
	else if (!run->score)
		conclude(check, OUTCOME_FAIL, "the scorecard, score.json, is missing");
	else if (!score.judged)
		conclude(check, OUTCOME_FAIL, "the oracle judged no instruction");
	else
		conclude(check, problems->len ? OUTCOME_FAIL : OUTCOME_PASS,
			 "%s exact, %s wrong, of %s", score_share(score.exact, score.judged),
			 score_share(score.wrong, score.judged),
			 text_count(score.judged, "instruction"));
}

static void describe_change(const struct gate *gate, struct check *check)
{
	const struct change *change = &gate->change;
	bool enough = ratio_permille(change->lines) >= CHANGED_LINES_FLOOR;

	if (change->lines.found)
		conclude(check, enough ? OUTCOME_PASS : OUTCOME_FAIL,
			 "%" PRIu64 " of %" PRIu64 " covered, %s (%s %s), since %s",
			 change->lines.hit, change->lines.found, ratio_text(change->lines),
			 enough ? "floor" : "UNDER the floor of", floor_text(CHANGED_LINES_FLOOR),
			 gate->base.description);
	else
		conclude(check, OUTCOME_PASS,
			 "no executable line changed in the gated folders since %s",
			 gate->base.description);
	array_for_each(const struct missed_line, line, change->missed)
		add_detail(check, "%s:%u: %s%s: %s", line->path, line->number, missed_verdict(line),
			   line->function ? text(" in %s()", line->function) : "", line->code);
	array_for_each(const char, path, change->unbuilt)
		add_detail(check, "%s: not built into any run's kernel, so it counts as not run",
			   path);
	for (unsigned int i = 0; i < MIN(change->outside->len, UNGATED_SHOWN); i++)
		add_detail(check, "note: not gated by this run: %s",
			   (const char *)change->outside->pdata[i]);
	if (change->outside->len > UNGATED_SHOWN)
		add_detail(check, "note: and %u more", change->outside->len - UNGATED_SHOWN);
	if (change->outside->len)
		check->summary = text("%s; %s not gated", check->summary,
				      text_count(change->outside->len, "changed file"));
}

/* A line is covered if any run executed it, so the fresh results of the other runs count too. */
static void check_change(struct gate *gate, const GPtrArray *known, const GError *base_error)
{
	struct check *check = check_add(gate->checks, "changed lines", "change");
	g_autoptr(GPtrArray) others = g_ptr_array_new();
	g_autoptr(coverage_t) reached = NULL;
	g_autoptr(GError) error = NULL;

	if (base_error) {
		conclude(check, OUTCOME_FAIL, "%s", base_error->message);
		return;
	}
	if (!gate->base.commit || (!gate->merged->complete && subject_is_measured())) {
		conclude(check, OUTCOME_SKIP, "changed lines not gated: %s",
			 gate->base.commit ? "coverage data is missing" : gate->base.description);
		return;
	}
	reached = merge_runs(known, gate->scope) ?: coverage_new();
	if (!change_measure(&gate->change, gate->base.commit, reached, gate->scope, &error)) {
		gate->change.missed = NULL;
		conclude(check, OUTCOME_FAIL, "%s", error->message);
		return;
	}
	describe_change(gate, check);
	array_for_each(struct run, run, known)
		if (run->coverage && !g_ptr_array_find(gate->runs, run, NULL))
			g_ptr_array_add(others, (char *)run->name);
	if (others->len && gate->change.lines.found)
		add_detail(check, "note: the results of %s are from these sources, and count too",
			   text_list(others));
}

/*
 * A built-in subject keeps its skips and floors outside its own tree, under absolute paths. Such
 * files are no part of its change, so they are not compared with the base.
 */
static void check_losses(struct gate *gate, const GPtrArray *known, bool has_floors)
{
	g_autoptr(GError) error = NULL;
	const char *tree = gate->base.commit ? subject->root : NULL;

	if (tree && !subject->driver)
		tree = sources_export(gate->base.commit, out_path("base/commit"), &error);
	check_skips(gate, *subject->skips == '/' ? NULL : tree);
	if (error)
		conclude(check_add(gate->checks, "lost tests", "runs"), OUTCOME_FAIL,
			 "cannot copy %s: %s", gate->base.description, error->message);
	if (tree)
		check_lost_tests(gate, tree);
	if (tree && has_floors && *subject->floors != '/')
		check_lost_floors(gate, known, tree);
}

static bool none_failed(const GPtrArray *checks)
{
	array_for_each(const struct check, check, checks)
		if (check->outcome == OUTCOME_FAIL)
			return false;
	return true;
}

static void describe_commit(struct gate *gate)
{
	g_autoptr(GPtrArray) argv =
		scope_new(ARGV("git", "--no-optional-locks", "status", "--porcelain", "--"));
	const char *status;

	g_ptr_array_extend_and_steal(argv, scope_new((const char *const *)subject->sources));
	g_ptr_array_add(argv, NULL);
	status = command_run((const char *const *)argv->pdata, NULL, NULL);
	gate->commit = git("rev-parse", "--quiet", "--verify", "HEAD");
	gate->subject = git("log", "--no-show-signature", "-1", "--format=%s") ?: "";
	gate->uncommitted = status && *status;
}

const char *commit_label(const char *commit, bool uncommitted)
{
	return commit ? text("%.10s%s", commit, uncommitted ? "+" : "") : "no commit";
}

bool gate_judge(struct gate *gate, const struct gate_options *options, GError **error)
{
	g_autoptr(GPtrArray) known = NULL;
	g_autoptr(GError) base_error = NULL;
	bool has_floors;

	*gate = (struct gate){
		.runs = g_ptr_array_new(),
		.measures = g_ptr_array_new(),
		.floored = g_ptr_array_new(),
		.checks = g_ptr_array_new(),
	};
	known = evidence_gather(gate, options, error);
	if (!known)
		return false;
	describe_commit(gate);
	base_find(&gate->base, settings.base ?: "", &base_error);

	check_results(gate, options);
	check_tests(gate);
	gate->sound = none_failed(gate->checks);
	array_for_each(const struct run, run, gate->runs)
		if (run->comparison.base)
			check_patch(gate, run);
	check_layouts(gate->checks, gate->runs);
	has_floors = check_floors(gate);
	gate->sound &= has_floors;
	array_for_each(const struct run, run, gate->runs)
		if (subject->accuracy_floors && run->arch_folder && !run_has_other_kernel(run))
			check_accuracy(gate, run, subject->accuracy_floors);
	check_losses(gate, known, has_floors);
	if (!options->defers_change &&
	    (subject_is_measured() || (subject->driver && gate->base.commit)))
		check_change(gate, known, base_error);
	else if (base_error)
		conclude(check_add(gate->checks, "base", "change"), OUTCOME_FAIL, "%s",
			 base_error->message);
	check_mutants(gate->checks, &gate->mutation, gate->base.commit);
	gate->passed = none_failed(gate->checks);
	return true;
}
