// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Stores the results of `mutate`, words them, and judges them. */
#include "reports/mutants.h"

#include <string.h>

#include "harness/settings.h"
#include "harness/subject/sources.h"
#include "harness/support/versions.h"
#include "reports/check.h"

#define MAX_LISTED_SURVIVORS 20

static const char *const fate_names[FATE_COUNT] = { "killed", "survived", "uncovered", "unbuilt" };

static void add_text(json_object *object, const char *key, const char *value)
{
	json_object_object_add(object, key,
			       value ? json_object_new_string(text("%s", value)) : NULL);
}

static void add_number(json_object *object, const char *key, int64_t value)
{
	json_object_object_add(object, key, json_object_new_int64(value));
}

static json_object *mutant_json(const struct mutant *mutant)
{
	json_object *object = json_object_new_object();

	add_text(object, "file", mutant->path);
	add_number(object, "line", mutant->line);
	add_number(object, "column", mutant->column);
	add_text(object, "from", mutant->from);
	add_text(object, "to", mutant->to);
	add_text(object, "code", mutant->code);
	add_text(object, "fate", fate_names[mutant->fate]);
	add_text(object, "killer", mutant->killer);
	add_number(object, "tests", mutant->tests);
	add_number(object, "milliseconds", (int64_t)(mutant->seconds * 1000));
	return object;
}

void mutation_write(const struct mutation *mutation, const char *hashes)
{
	g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, hashes, -1);
	g_autoptr(json_object) file = json_object_new_object();
	json_object *mutants = json_object_new_array();

	add_number(file, "version", MUTANTS_VERSION);
	add_text(file, "sources", sum);
	add_text(file, "base", mutation->base);
	add_text(file, "runs", mutation->runs);
	add_number(file, "seed", mutation->seed);
	json_object_object_add(file, "partial", json_object_new_boolean(mutation->is_partial));
	array_for_each(const struct mutant, mutant, mutation->mutants)
		json_object_array_add(mutants, mutant_json(mutant));
	json_object_object_add(file, "mutants", mutants);
	save_file(out_path("results/" MUTANTS_FILE),
		  json_object_to_json_string_ext(file, JSON_C_TO_STRING_PRETTY |
							       JSON_C_TO_STRING_NOSLASHESCAPE),
		  -1);
}

/* A mutant whose fate has an unknown name counts as a survivor. */
static struct mutant *mutant_from(json_object *object)
{
	struct mutant mutant = {
		.path = json_text(object, "file") ?: "",
		.line = (unsigned int)json_number(object, "line"),
		.column = (unsigned int)json_number(object, "column"),
		.from = json_text(object, "from") ?: "",
		.to = json_text(object, "to") ?: "",
		.code = json_text(object, "code") ?: "",
		.fate = FATE_SURVIVED,
		.killer = json_text(object, "killer"),
		.tests = (unsigned int)json_number(object, "tests"),
	};

	for (enum fate fate = 0; fate < FATE_COUNT; fate++)
		if (g_strcmp0(json_text(object, "fate"), fate_names[fate]) == 0)
			mutant.fate = fate;
	return g_memdup2(&mutant, sizeof(mutant));
}

bool mutation_read(struct mutation *mutation, const char *hashes, GError **error)
{
	g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_SHA256, hashes, -1);
	g_autoptr(json_object) file =
		json_read(out_path("results/" MUTANTS_FILE), MUTANTS_VERSION, error);
	g_autoptr(GPtrArray) items = json_items(file, "mutants");

	if (g_strcmp0(json_text(file, "sources"), sum) != 0)
		return file;
	*mutation = (struct mutation){
		.base = json_text(file, "base"),
		.runs = json_text(file, "runs") ?: "",
		.seed = (unsigned int)json_number(file, "seed"),
		.is_partial = json_object_get_boolean(json_object_object_get(file, "partial")),
		.mutants = g_ptr_array_new(),
	};
	array_for_each(json_object, item, items)
		g_ptr_array_add(mutation->mutants, mutant_from(item));
	return true;
}

static unsigned int count_fate(const struct mutation *mutation, enum fate fate)
{
	unsigned int count = 0;

	array_for_each(const struct mutant, mutant, mutation->mutants)
		count += mutant->fate == fate;
	return count;
}

unsigned int mutation_survivors(const struct mutation *mutation)
{
	return count_fate(mutation, FATE_SURVIVED) + count_fate(mutation, FATE_UNCOVERED);
}

const char *mutant_fault(const struct mutant *mutant)
{
	return *mutant->to ? text("`%s` became `%s`", mutant->from, mutant->to) :
			     text("`%s` was dropped", mutant->from);
}

const char *mutant_fate(const struct mutant *mutant)
{
	switch (mutant->fate) {
	case FATE_KILLED:
		return text("killed by %s", mutant->killer ?: "a test");
	case FATE_UNCOVERED:
		return "no test runs the line";
	case FATE_UNBUILT:
		return "does not build";
	default:
		return text("not noticed by %s", text_count(mutant->tests, "test"));
	}
}

const char *mutant_text(const struct mutant *mutant)
{
	g_autofree char *code = g_strstrip(g_strdup(mutant->code));

	return text("%s:%u:%u: %s, %s: %s", mutant->path, mutant->line, mutant->column,
		    mutant_fault(mutant), mutant_fate(mutant), code);
}

const char *mutation_summary(const struct mutation *mutation)
{
	unsigned int killed = count_fate(mutation, FATE_KILLED);
	unsigned int unbuilt = count_fate(mutation, FATE_UNBUILT);
	struct ratio ratio = { killed, killed + mutation_survivors(mutation) };
	const char *place = !mutation->base	 ? text("a sample with SEED=%u", mutation->seed) :
			    mutation->is_partial ? "a part of the change" :
						   "the changed lines";
	const char *rest = unbuilt ? text("; %u more did not build", unbuilt) : "";

	if (!ratio.found)
		return text("no fault to plant in %s on %s%s", place, mutation->runs, rest);
	return text("%u of %u killed, %s, in %s on %s%s", killed, (unsigned int)ratio.found,
		    ratio_text(ratio), place, mutation->runs, rest);
}

void check_mutants(GPtrArray *checks, struct mutation *mutation, const char *base)
{
	bool is_wanted = subject->kill_mutants && base;
	g_autoptr(GError) error = NULL;
	unsigned int survivors = 0;
	struct check *check;

	if (file_exists(out_path("results/" MUTANTS_FILE)))
		mutation_read(mutation, sources_hash(subject, subject->root), &error);
	if (!mutation->mutants && !is_wanted && !error)
		return;
	check = check_add(checks, "mutants", mutation->mutants ? "mutants" : "verdict");
	if (!mutation->mutants) {
		conclude(check, error && is_wanted ? OUTCOME_FAIL : OUTCOME_SKIP,
			 "%s; run `%s mutate`",
			 error ? error->message : "these sources have not been mutated",
			 settings.program);
		return;
	}
	array_for_each(const struct mutant, mutant, mutation->mutants)
		if (mutant_survived(mutant) && survivors++ < MAX_LISTED_SURVIVORS)
			add_detail(check, "%s", mutant_text(mutant));
	if (survivors > MAX_LISTED_SURVIVORS)
		add_detail(check, "and %u more", survivors - MAX_LISTED_SURVIVORS);
	if (is_wanted && g_strcmp0(mutation->base, base) == 0 &&
	    (survivors || !mutation->is_partial))
		conclude(check, survivors ? OUTCOME_FAIL : OUTCOME_PASS, "%s",
			 mutation_summary(mutation));
	else if (is_wanted)
		conclude(check, OUTCOME_SKIP, "%s, which is not the whole of this change",
			 mutation_summary(mutation));
	else
		conclude(check, survivors ? OUTCOME_SKIP : OUTCOME_PASS, "%s",
			 mutation_summary(mutation));
}
