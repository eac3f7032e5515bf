// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Writes and reads run.json. */
#include <json-c/json.h>

#include "harness/host/run/record.h"
#include "harness/host/run/system.h"
#include "util/escape.h"

#define RECORD_VERSION 1
#define FAILURES_SHOWN 20

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_object, json_object_put)

static const char *const status_names[OUTCOMES] = {
	[PASSED] = "pass",
	[FAILED] = "fail",
	[SKIPPED] = "skip",
};

static void add_string(json_object *object, const char *key, const char *text)
{
	json_object_object_add(object, key, text ? json_object_new_string(text) : NULL);
}

static void add_count(json_object *object, const char *key, unsigned int count)
{
	json_object_object_add(object, key, json_object_new_int64(count));
}

static void add_seconds(json_object *object, double seconds)
{
	g_autofree char *text = g_strdup_printf("%.3f", seconds);

	json_object_object_add(object, "seconds", json_object_new_double_s(seconds, text));
}

static json_object *versions_json(const struct options *options)
{
	g_auto(GStrv) lines = g_strsplit(options->versions ?: "", "\n", -1);
	json_object *versions = json_object_new_object();

	for (char **version = lines; *version; version++) {
		g_auto(GStrv) parts = g_strsplit(*version, "=", 2);

		if (parts[0])
			add_string(versions, parts[0], parts[1]);
	}
	return versions;
}

static json_object *shard_json(const struct options *options)
{
	json_object *shard;

	if (!options->shards)
		return NULL;
	shard = json_object_new_object();
	add_count(shard, "index", options->shard);
	add_count(shard, "count", options->shards);
	return shard;
}

static json_object *test_json(const struct options *options, const struct test *test)
{
	g_autofree char *repro = repro_line(options, test);
	json_object *object = json_object_new_object();

	add_string(object, "name", test->line.name);
	add_string(object, "status", status_names[test->outcome]);
	add_string(object, "reason", test->reason);
	add_seconds(object, test->seconds);
	add_string(object, "log", test->log->str);
	add_string(object, "repro", repro);
	return object;
}

static void add_results(json_object *record, const struct run *run)
{
	json_object *errors = json_object_new_array(), *tests = json_object_new_array();
	unsigned int counts[OUTCOMES] = { 0 };

	for (guint i = 0; i < run->errors->len; i++)
		json_object_array_add(errors, json_object_new_string(run->errors->pdata[i]));
	for (guint i = 0; i < run->tests->len; i++) {
		const struct test *test = run->tests->pdata[i];

		counts[test->outcome]++;
		json_object_array_add(tests, test_json(run->options, test));
	}
	json_object_object_add(record, "ok",
			       json_object_new_boolean(!counts[FAILED] && !run->errors->len));
	add_count(record, "passed", counts[PASSED]);
	add_count(record, "failed", counts[FAILED]);
	add_count(record, "skipped", counts[SKIPPED]);
	json_object_object_add(record, "errors", errors);
	json_object_object_add(record, "tests", tests);
}

void record_write(const struct run *run)
{
	const int style = JSON_C_TO_STRING_PRETTY | JSON_C_TO_STRING_NOSLASHESCAPE;
	g_autoptr(json_object) record = json_object_new_object();
	g_autofree char *path = result_path(run, "run.json");
	const struct options *options = run->options;

	add_count(record, "version", RECORD_VERSION);
	add_string(record, "arch", options->name);
	json_object_object_add(record, "shard", shard_json(options));
	add_string(record, "case", options->cases);
	add_string(record, "commit", options->commit);
	add_string(record, "started", run->started);
	add_seconds(record, seconds_now() - run->start);
	add_string(record, "accel", run->accel);
	json_object_object_add(record, "versions", versions_json(options));
	add_results(record, run);
	write_file(path, json_object_to_json_string_ext(record, style), -1);
}

static const char *string_at(const json_object *object, const char *key)
{
	return json_object_get_string(json_object_object_get(object, key)) ?: "";
}

static int count_at(const json_object *object, const char *key)
{
	return json_object_get_int(json_object_object_get(object, key));
}

static bool has(const json_object *object, const char *key, json_type type)
{
	return json_object_is_type(json_object_object_get(object, key), type);
}

static json_object *record_read(const char *path)
{
	g_autoptr(json_object) record = json_object_from_file(path);

	if (count_at(record, "version") != RECORD_VERSION ||
	    !has(record, "versions", json_type_object) || !has(record, "errors", json_type_array) ||
	    !has(record, "tests", json_type_array))
		return NULL;
	return g_steal_pointer(&record);
}

void record_compare_versions(const struct run *run, const char *path)
{
	g_autoptr(json_object) current = versions_json(run->options);
	g_autoptr(json_object) record = record_read(path);
	json_object_iter part;

	if (!record) {
		run_say(run, "warning: %s is not the record of a run", path);
		return;
	}
	/* clang-format off */
	json_object_object_foreachC(json_object_object_get(record, "versions"), part) {
		const char *here = string_at(current, part.key);

		if (g_strcmp0(here, json_object_get_string(part.val)))
			run_say(run, "warning: %s is '%s' here, but was '%s' in %s", part.key, here,
				json_object_get_string(part.val), path);
	}
	/* clang-format on */
}

static void print_first_line(const char *label, const char *run, const char *text)
{
	g_autofree char *line = g_strndup(text, strcspn(text, "\n"));

	printf("%s %s: ", label, run);
	put_text(stdout, line);
	putchar('\n');
}

static void print_failures(const json_object *record)
{
	json_object *errors = json_object_object_get(record, "errors");
	json_object *tests = json_object_object_get(record, "tests");
	const char *name = string_at(record, "arch");
	unsigned int failures = 0;

	for (size_t i = 0; i < json_object_array_length(tests); i++) {
		const json_object *test = json_object_array_get_idx(tests, i);
		g_autofree char *text = NULL;

		if (!g_str_equal(string_at(test, "status"), status_names[FAILED]) ||
		    g_str_equal(string_at(test, "reason"), REASON_NOT_RUN) ||
		    ++failures > FAILURES_SHOWN)
			continue;
		text = g_strdup_printf("%s: %s", string_at(test, "name"),
				       string_at(test, "reason"));
		print_first_line("FAIL", name, text);
		printf("     %s\n", string_at(test, "repro"));
	}
	if (failures > FAILURES_SHOWN)
		printf("FAIL %s: and %u more\n", name, failures - FAILURES_SHOWN);
	for (size_t i = 0; i < json_object_array_length(errors); i++)
		print_first_line("ERROR", name,
				 json_object_get_string(json_object_array_get_idx(errors, i)) ?:
												"");
}

bool record_summarize(char **folders)
{
	int passed = 0, failed = 0, skipped = 0;
	bool ok = true;

	for (; *folders; folders++) {
		g_autofree char *path = g_build_filename(*folders, "run.json", NULL);
		g_autoptr(json_object) record = record_read(path);

		if (!record) {
			printf("ERROR %s: the run left no record\n", path);
			ok = false;
			continue;
		}
		print_failures(record);
		ok &= json_object_get_boolean(json_object_object_get(record, "ok"));
		passed += count_at(record, "passed");
		failed += count_at(record, "failed");
		skipped += count_at(record, "skipped");
	}
	if (ok && !passed)
		puts(skipped ? "ERROR every test was skipped" : "ERROR zero tests were run");
	printf("%d passed, %d failed, %d skipped\n", passed, failed, skipped);
	return ok && passed;
}
