// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reads the history file and appends to it. A line that cannot be read is skipped, and kept. */
#include "reports/history.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "reports/score.h"
#include "reports/tally.h"

#define HISTORY_VERSION 1

static void set_count(json_object *object, const char *key, uint64_t count)
{
	json_object_object_add(object, key, json_object_new_int64((int64_t)count));
}

static void set_text(json_object *object, const char *key, const char *value)
{
	json_object_object_add(object, key, value ? json_object_new_string(value) : NULL);
}

static json_object *figures_of(json_object *runs, const char *name)
{
	if (!json_object_object_get(runs, name))
		json_object_object_add(runs, name, json_object_new_object());
	return json_object_object_get(runs, name);
}

static void record_flaky(json_object *figures, const struct test *test)
{
	json_object *item = json_object_new_object();

	set_text(item, "name", test->name);
	set_count(item, "attempts", test->attempts);
	set_count(item, "failures", test->failures);
	if (!json_object_object_get(figures, "flaky"))
		json_object_object_add(figures, "flaky", json_object_new_array());
	json_object_array_add(json_object_object_get(figures, "flaky"), item);
}

static void record_run(json_object *figures, const struct run *run)
{
	struct score score = score_total(run->score);

	set_count(figures, "passed", run->counts[OUTCOME_PASS]);
	set_count(figures, "failed", run->counts[OUTCOME_FAIL]);
	set_count(figures, "skipped", run->counts[OUTCOME_SKIP]);
	set_count(figures, "expected", run->counts[OUTCOME_EXPECTED]);
	array_for_each(const struct test, test, run->tests)
		if (test_is_flaky(test))
			record_flaky(figures, test);
	if (!score.judged)
		return;
	set_count(figures, "judged", score.judged);
	set_count(figures, "exact", score.exact);
	set_count(figures, "wrong", score.wrong);
}

static void record_coverage(json_object *figures, struct totals totals)
{
	set_count(figures, "lines", totals.lines.found);
	set_count(figures, "lines_hit", totals.lines.hit);
	set_count(figures, "branches", totals.branches.found);
	set_count(figures, "branches_hit", totals.branches.hit);
}

/* Without a floor, the merged figures and the host's depend on which runs were at hand. */
static bool is_comparable(const struct gate *gate, const struct measure *measure)
{
	array_for_each(const struct run, run, gate->runs)
		if (run->arch_folder && g_str_equal(run->name, measure->name))
			return true;
	return g_ptr_array_find(gate->floored, measure, NULL);
}

static json_object *make_record(const struct gate *gate)
{
	json_object *record = json_object_new_object(), *runs = json_object_new_object();

	set_count(record, "version", HISTORY_VERSION);
	set_text(record, "commit", gate->commit);
	set_text(record, "subject", gate->subject);
	json_object_object_add(record, "uncommitted", json_object_new_boolean(gate->uncommitted));
	json_object_object_add(record, "passed", json_object_new_boolean(gate->passed));
	json_object_object_add(record, "runs", runs);
	array_for_each(const struct measure, measure, gate->measures)
		if (measure->complete && is_comparable(gate, measure))
			record_coverage(figures_of(runs, measure->name), measure->totals);
	array_for_each(const struct run, run, gate->runs)
		if (!run->faults->len)
			record_run(figures_of(runs, run->name), run);
	return record;
}

static void parse_records(GPtrArray *records, char **lines, const char *path)
{
	for (unsigned int i = 0; lines[i]; i++) {
		g_autoptr(json_object) record = json_tokener_parse(lines[i]);

		if (json_number(record, "version") == HISTORY_VERSION &&
		    json_member(record, "runs", json_type_object))
			g_ptr_array_add(records, g_steal_pointer(&record));
		else if (*lines[i])
			g_printerr("%s:%u: skipped: not a history record of version %d\n", path,
				   i + 1, HISTORY_VERSION);
	}
}

static bool read_records(GPtrArray *records, const char *path, GError **error)
{
	g_auto(GStrv) lines = NULL;

	if (!g_file_test(path, G_FILE_TEST_EXISTS))
		return true;
	lines = read_lines(path, error);
	if (lines)
		parse_records(records, lines, path);
	return lines;
}

/* Gives @record its time, and returns whether it says anything that the last record does not. */
static bool stamp_record(json_object *record, const GPtrArray *records)
{
	json_object *last = records->len ? records->pdata[records->len - 1] : NULL;
	g_autoptr(GDateTime) now = g_date_time_new_now_utc();
	g_autofree char *time = g_date_time_format(now, "%FT%TZ");

	set_text(record, "time", json_text(last, "time"));
	if (json_object_equal(record, last))
		return false;
	set_text(record, "time", time);
	return json_object_object_length(json_object_object_get(record, "runs")) > 0;
}

/* A writer that was killed may have left half a line, which must not swallow this one. */
static bool append_record(int fd, json_object *record)
{
	off_t size = lseek(fd, 0, SEEK_END);
	char last = '\n';
	const char *line;

	if (size > 0 && pread(fd, &last, 1, size - 1) != 1)
		return false;
	line = text("%s%s\n", last == '\n' ? "" : "\n",
		    json_object_to_json_string_ext(record, JSON_C_TO_STRING_PLAIN |
								   JSON_C_TO_STRING_NOSLASHESCAPE));
	errno = ENOSPC;
	return write(fd, line, strlen(line)) == (ssize_t)strlen(line);
}

/* @fd is the locked file, or -1 to leave the file as it is. */
static GPtrArray *update(const struct gate *gate, const char *path, int fd, GError **error)
{
	g_autoptr(GPtrArray) records = g_ptr_array_new();
	g_autoptr(json_object) record = make_record(gate);

	if (!read_records(records, path, error))
		return NULL;
	if (!stamp_record(record, records))
		return g_steal_pointer(&records);
	if (fd >= 0 && !append_record(fd, record)) {
		fail(error, "%s: %s", path, g_strerror(errno));
		return NULL;
	}
	g_ptr_array_add(records, g_steal_pointer(&record));
	return g_steal_pointer(&records);
}

GPtrArray *history_update(const struct gate *gate, const char *path, bool append, GError **error)
{
	g_autofree char *folder = g_path_get_dirname(path);
	GPtrArray *records = NULL;
	int fd;

	if (!append)
		return update(gate, path, -1, error);
	g_mkdir_with_parents(folder, 0777);
	fd = open(path, O_RDWR | O_APPEND | O_CREAT | O_CLOEXEC, 0666);
	if (fd < 0 || flock(fd, LOCK_EX))
		fail(error, "%s: %s", path, g_strerror(errno));
	else
		records = update(gate, path, fd, error);
	if (fd >= 0)
		close(fd);
	return records;
}
