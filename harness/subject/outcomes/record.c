// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reads the points that perf-runner logged out of a run.json. */
#include "harness/subject/outcomes/record.h"

#include "reports/versions.h"

#define FAILED "failed: "

static enum progress progress_of(const struct result *result, const char *status, bool blamed)
{
	if (g_str_equal(status, "skip"))
		return PROGRESS_SKIPPED;
	if (g_str_equal(status, "fail") && !blamed)
		return PROGRESS_ABORTED;
	return result->failed->len == 1 && result_fails(result, PERF_RUNS) ? PROGRESS_CRASHED :
									     PROGRESS_ANSWERED;
}

static struct result *result_new(json_object *test)
{
	g_auto(GStrv) lines = g_strsplit(json_text(test, "log") ?: "", "\n", 0);
	struct result *result = g_new(struct result, 1);
	const char *status = json_text(test, "status") ?: "";
	bool blamed = false;

	*result = (struct result){
		.name = json_text(test, "name") ?: "",
		.reason = json_text(test, "reason") ?: "",
		.failed = g_ptr_array_new(),
	};
	for (char **line = lines; *line && !g_str_equal(status, "skip"); line++) {
		if (g_str_has_prefix(*line, FAILED))
			g_ptr_array_add(result->failed, (char *)text("%s", *line + strlen(FAILED)));
		blamed |= g_str_has_prefix(*line, "BROKEN: ");
	}
	result->progress = progress_of(result, status, blamed);
	return result;
}

bool record_read(struct record *record, const char *folder, GError **error)
{
	g_autoptr(json_object) run = json_read(text("%s/run.json", folder), RUN_VERSION, error);
	g_autoptr(GPtrArray) tests = json_items(run, "tests");
	g_autoptr(GPtrArray) errors = json_items(run, "errors");

	*record = (struct record){
		.arch = text("%s", json_text(run, "arch") ?: ""),
		.results = g_ptr_array_new(),
	};
	if (errors->len)
		return fail(error, "the run in %s broke: %s", folder,
			    json_object_get_string(errors->pdata[0]));
	array_for_each(json_object, test, tests)
		g_ptr_array_add(record->results, result_new(test));
	return run;
}

static int by_name(const void *one, const void *other)
{
	return strcmp((*(struct result *const *)one)->name, (*(struct result *const *)other)->name);
}

const struct result *record_add_skipped(struct record *record, const char *name)
{
	struct result *result = g_new(struct result, 1);

	*result = (struct result){
		.name = name,
		.reason = "",
		.progress = PROGRESS_SKIPPED,
		.failed = g_ptr_array_new(),
	};
	g_ptr_array_add(record->results, result);
	g_ptr_array_sort(record->results, by_name);
	return result;
}

const struct result *record_find(const struct record *record, const char *name)
{
	array_for_each(const struct result, result, record->results)
		if (g_str_equal(result->name, name))
			return result;
	return NULL;
}

bool result_fails(const struct result *result, const char *point)
{
	return g_ptr_array_find_with_equal_func(result->failed, point, g_str_equal, NULL);
}
