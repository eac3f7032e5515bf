// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The only reader and writer of run.json. */
#include "harness/run/record.h"

#include <string.h>

#include "harness/support/versions.h"

static const char *const status_names[OUTCOME_COUNT] = { "pass", "fail", "skip", "pass" };

struct record *record_new(const char *name)
{
	struct record *record = g_new(struct record, 1);

	*record = (struct record){
		.name = name,
		.versions = json_object_new_object(),
		.errors = g_ptr_array_new(),
		.unmatched = g_ptr_array_new(),
		.results = g_ptr_array_new(),
	};
	return record;
}

GPtrArray *result_points(const struct result *result)
{
	GPtrArray *points = g_ptr_array_new();

	array_for_each(const struct subtest, subtest, result->subtests)
		if (subtest->outcome == OUTCOME_FAIL)
			g_ptr_array_add(points, (char *)subtest->name);
	if (result->cause)
		g_ptr_array_add(points, (char *)result->cause);
	return points;
}

bool strings_have(const GPtrArray *strings, const char *wanted)
{
	return g_ptr_array_find_with_equal_func((GPtrArray *)strings, wanted, g_str_equal, NULL);
}

bool result_fails_at(const struct result *result, const char *point)
{
	g_autoptr(GPtrArray) points = result ? result_points(result) : NULL;

	return points && strings_have(points, point);
}

static int by_name(const void *a, const void *b)
{
	return strcmp((*(const struct result *const *)a)->name,
		      (*(const struct result *const *)b)->name);
}

const struct result *record_find(const struct record *record, const char *name)
{
	const struct result wanted = { .name = name }, *key = &wanted;
	const struct result *const *found =
		record->results->len ? bsearch(&key, record->results->pdata, record->results->len,
					       sizeof(gpointer), by_name) :
				       NULL;

	return found ? *found : NULL;
}

void record_count(const struct record *record, unsigned int counts[OUTCOME_COUNT])
{
	array_for_each(const struct result, result, record->results)
		counts[result->outcome]++;
}

const char *counts_text(const unsigned int counts[OUTCOME_COUNT])
{
	unsigned int expected = counts[OUTCOME_EXPECTED];

	return text("%u passed, %u failed, %u skipped%s", counts[OUTCOME_PASS],
		    counts[OUTCOME_FAIL], counts[OUTCOME_SKIP],
		    expected ? text(", %u failed as expected", expected) : "");
}

/* json-c passes on what is not UTF-8, as a path or CASE= may be. */
static json_object *string_json(const char *string)
{
	g_autofree char *valid = g_utf8_make_valid(string, -1);

	return json_object_new_string(valid);
}

static void add_string(json_object *object, const char *key, const char *string)
{
	json_object_object_add(object, key, string ? string_json(string) : NULL);
}

static void add_count(json_object *object, const char *key, unsigned int count)
{
	json_object_object_add(object, key, json_object_new_int64(count));
}

static void add_seconds(json_object *object, double seconds)
{
	json_object_object_add(object, "seconds",
			       json_object_new_double_s(seconds, format("%.3f", seconds)));
}

static json_object *add_array(json_object *object, const char *key)
{
	json_object *array = json_object_new_array();

	json_object_object_add(object, key, array);
	return array;
}

static void add_strings(json_object *object, const char *key, const GPtrArray *strings)
{
	json_object *array = add_array(object, key);

	array_for_each(const char, string, strings)
		json_object_array_add(array, string_json(string));
}

static json_object *add_outcome(json_object *array, const char *name, enum outcome outcome)
{
	json_object *object = json_object_new_object();

	json_object_array_add(array, object);
	add_string(object, "name", name);
	add_string(object, "status", status_names[outcome]);
	return object;
}

static void add_result(json_object *array, const struct result *result)
{
	json_object *object = add_outcome(array, result->name, result->outcome), *subtests;

	add_string(object, "reason", *result->reason ? result->reason : NULL);
	add_seconds(object, result->seconds);
	add_string(object, "log", result->log);
	add_string(object, "repro", result->repro);
	if (result->cause)
		add_string(object, "cause", result->cause);
	if (result->attempts > 1) {
		add_count(object, "attempts", result->attempts);
		add_count(object, "failures", result->failures);
	}
	subtests = result->subtests->len ? add_array(object, "subtests") : NULL;
	array_for_each(const struct subtest, subtest, result->subtests)
		add_outcome(subtests, subtest->name, subtest->outcome);
}

void record_write(struct record *record, const char *path)
{
	const int style = JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_NOSLASHESCAPE;
	g_autoptr(json_object) file = json_object_new_object();
	json_object *shard = record->shards ? json_object_new_object() : NULL, *tests;
	unsigned int counts[OUTCOME_COUNT] = { 0 };

	g_ptr_array_sort(record->results, by_name);
	record_count(record, counts);
	record->ok = !counts[OUTCOME_FAIL] && !record->errors->len && !record->unmatched->len;
	if (shard) {
		add_count(shard, "index", record->shard);
		add_count(shard, "count", record->shards);
	}
	add_count(file, "version", RUN_VERSION);
	add_string(file, "arch", record->name);
	json_object_object_add(file, "shard", shard);
	add_string(file, "case", record->cases);
	add_string(file, "commit", record->commit);
	add_string(file, "started", record->started);
	add_seconds(file, record->seconds);
	add_string(file, "accel", record->accel);
	json_object_object_add(file, "versions", json_object_get(record->versions));
	json_object_object_add(file, "ok", json_object_new_boolean(record->ok));
	add_count(file, "passed", counts[OUTCOME_PASS]);
	add_count(file, "failed", counts[OUTCOME_FAIL]);
	add_count(file, "skipped", counts[OUTCOME_SKIP]);
	add_count(file, "expected", counts[OUTCOME_EXPECTED]);
	add_strings(file, "errors", record->errors);
	add_strings(file, "unmatched", record->unmatched);
	tests = add_array(file, "tests");
	array_for_each(const struct result, result, record->results)
		add_result(tests, result);
	save_file(path, json_object_to_json_string_ext(file, style), -1);
}

/* An unknown status counts as a failure. */
static enum outcome read_outcome(json_object *object)
{
	for (enum outcome outcome = 0; outcome < OUTCOME_COUNT; outcome++)
		if (g_strcmp0(json_text(object, "status"), status_names[outcome]) == 0)
			return outcome;
	return OUTCOME_FAIL;
}

static struct result *read_result(json_object *object)
{
	g_autoptr(GPtrArray) subtests = json_items(object, "subtests");
	struct result *result = g_new(struct result, 1);

	*result = (struct result){
		.name = json_text(object, "name") ?: "(no name)",
		.outcome = read_outcome(object),
		.reason = json_text(object, "reason") ?: "",
		.log = json_text(object, "log") ?: "",
		.repro = json_text(object, "repro") ?: "",
		.seconds = json_object_get_double(json_object_object_get(object, "seconds")),
		.attempts = MAX(json_number(object, "attempts"), 0),
		.failures = MAX(json_number(object, "failures"), 0),
		.subtests = g_ptr_array_new(),
		.cause = json_text(object, "cause"),
	};
	if (result->outcome == OUTCOME_PASS && g_str_has_prefix(result->reason, "XFAIL"))
		result->outcome = OUTCOME_EXPECTED;
	array_for_each(json_object, item, subtests) {
		struct subtest subtest = { json_text(item, "name") ?: "(no name)",
					   read_outcome(item) };

		g_ptr_array_add(result->subtests, g_memdup2(&subtest, sizeof(subtest)));
	}
	return result;
}

static void read_strings(GPtrArray *strings, json_object *object, const char *key)
{
	g_autoptr(GPtrArray) items = json_items(object, key);

	array_for_each(json_object, item, items)
		g_ptr_array_add(strings, (char *)text("%s", json_object_get_string(item)));
}

struct record *record_read(const char *path, GError **error)
{
	g_autoptr(json_object) file = json_read(path, RUN_VERSION, error);
	g_autoptr(GPtrArray) tests = json_items(file, "tests");
	json_object *shard = json_member(file, "shard", json_type_object);
	json_object *versions = json_member(file, "versions", json_type_object);
	struct record *record;

	if (!file)
		return NULL;
	record = record_new(json_text(file, "arch") ?: "nothing");
	record->shard = json_number(shard, "index");
	record->shards = json_number(shard, "count");
	record->cases = json_text(file, "case");
	record->commit = json_text(file, "commit");
	record->started = json_text(file, "started");
	record->accel = json_text(file, "accel");
	record->seconds = json_object_get_double(json_object_object_get(file, "seconds"));
	record->ok = json_object_get_boolean(json_member(file, "ok", json_type_boolean));
	if (versions) {
		json_object_put(record->versions);
		record->versions = json_object_get(versions);
	}
	read_strings(record->errors, file, "errors");
	read_strings(record->unmatched, file, "unmatched");
	array_for_each(json_object, test, tests)
		g_ptr_array_add(record->results, read_result(test));
	g_ptr_array_sort(record->results, by_name);
	return record;
}
