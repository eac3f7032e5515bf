// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Finds the objects of a run, and runs gcov on them, a batch on each core at a time. */
#include "reports/capture.h"

#include <glib/gstdio.h>
#include <string.h>

#include "reports/gcov.h"

/* A batch is long enough to repay gcov's start, and its output still fits in a few megabytes. */
#define OBJECTS_PER_BATCH 24

struct capture {
	const char *gcov;
	const char *root;
	/* The path of each .gcno file that gcov must read. */
	GPtrArray *notes;
	/* The index in @notes of the first object that no thread has taken. */
	int next;
};

struct worker {
	struct capture *capture;
	struct gcov_reader *reader;
	GThread *thread;
	GError *error;
};

static bool has_counters(const char *notes)
{
	g_autofree char *counters = g_strdup_printf("%.*sda", (int)strlen(notes) - 2, notes);

	return g_file_test(counters, G_FILE_TEST_EXISTS);
}

/* Adds the objects that have counters if @ran, or else those whose names are not yet in @seen. */
static void add_objects(GPtrArray *notes, const char *folder, bool ran, GHashTable *seen)
{
	g_autofree char *absolute = g_canonicalize_filename(folder, NULL);
	g_autoptr(GPtrArray) paths = g_ptr_array_new();

	find_files(absolute, ".gcno", paths);
	array_for_each(char, path, paths) {
		char *name = path + strlen(absolute);

		if (ran ? !has_counters(path) : g_hash_table_contains(seen, name))
			continue;
		/* A symbolic link may be left after configure has removed a probe's .gcno file. */
		if (!g_file_test(path, G_FILE_TEST_EXISTS))
			continue;
		g_hash_table_add(seen, name);
		g_ptr_array_add(notes, path);
	}
}

/* Before version 13, gcov exits with 0 after it has refused a file of counters. */
static bool check_complaints(char *complaints, GError **error)
{
	for (const char *line; (line = strsep(&complaints, "\n"));)
		if (strstr(line, ".gcda:") && !strstr(line, "assuming not executed"))
			return fail(error, "%s", line);
	return true;
}

static bool run_batch(struct worker *worker, unsigned int first, GError **error)
{
	const struct capture *capture = worker->capture;
	g_autoptr(GPtrArray) argv = scope_new(
		ARGV(capture->gcov, "--json-format", "--stdout", "--branch-probabilities"));
	g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "LC_ALL", "C", true);
	g_autofree char *complaints = NULL;
	g_autofree char *output = NULL;
	int status;

	for (unsigned int i = first; i < MIN(first + OBJECTS_PER_BATCH, capture->notes->len); i++)
		g_ptr_array_add(argv, capture->notes->pdata[i]);
	g_ptr_array_add(argv, NULL);
	/* To close descriptors, GLib would fork, and that takes longer than gcov does. */
	if (!g_spawn_sync(NULL, (char **)argv->pdata, environment,
			  G_SPAWN_SEARCH_PATH | G_SPAWN_LEAVE_DESCRIPTORS_OPEN, NULL, NULL, &output,
			  &complaints, &status, error))
		return false;
	if (status)
		return fail(error, "%s failed: %s", capture->gcov, g_strchomp(complaints));
	return check_complaints(complaints, error) && gcov_read(worker->reader, output, error);
}

static void *work(void *data)
{
	struct worker *worker = data;
	struct capture *capture = worker->capture;
	unsigned int first;

	do
		first = g_atomic_int_add(&capture->next, OBJECTS_PER_BATCH);
	while (first < capture->notes->len && run_batch(worker, first, &worker->error));
	return NULL;
}

static bool run_workers(struct capture *capture, struct coverage *sum, const GPtrArray *product,
			GError **error)
{
	unsigned int count =
		MIN(g_get_num_processors(), capture->notes->len / OBJECTS_PER_BATCH + 1);
	g_autofree struct worker *workers = g_new0(struct worker, count);
	bool done = true;

	for (struct worker *worker = workers; worker < workers + count; worker++) {
		worker->capture = capture;
		worker->reader = gcov_reader_new(capture->root, product);
		worker->thread = g_thread_new("gcov", work, worker);
	}
	for (struct worker *worker = workers; worker < workers + count; worker++) {
		g_thread_join(worker->thread);
		if (done && worker->error)
			done = fail(error, "missing coverage data: %s", worker->error->message);
		g_clear_error(&worker->error);
		gcov_reader_finish(worker->reader, sum);
	}
	return done;
}

bool coverage_from_notes(struct coverage *sum, GPtrArray *notes, const char *root, const char *gcov,
			 GError **error)
{
	g_autoptr(GPtrArray) product = scope_new(subject->folders);
	struct capture capture = { .gcov = gcov, .root = root, .notes = notes };

	return run_workers(&capture, sum, product, error);
}

bool coverage_capture(const char *const *folders, const char *root, const char *gcov,
		      const char *output, GError **error)
{
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
	g_autofree char *places = g_strjoinv(", ", (char **)folders);
	g_autoptr(GPtrArray) product = scope_new(subject->folders);
	g_autoptr(coverage_t) coverage = coverage_new();
	g_autoptr(GPtrArray) notes = g_ptr_array_new();

	g_unlink(output);
	for (const char *const *folder = folders; *folder; folder++)
		add_objects(notes, *folder, true, seen);
	if (!notes->len)
		return fail(error, "missing coverage data: the run left no .gcda file in %s",
			    places);
	for (const char *const *folder = folders; *folder; folder++)
		add_objects(notes, *folder, false, seen);
	if (!coverage_from_notes(coverage, notes, root, gcov, error))
		return false;
	if (!coverage_totals(coverage, product).lines.hit)
		return fail(
			error,
			"missing coverage data: the .gcda files in %s count no line of this tree",
			places);
	return tracefile_write(coverage, "", output, error);
}
