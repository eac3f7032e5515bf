// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Runs tests at the base. Results are kept under a hash of all that they depend on, so a base is
 * tested once, and not at all if it was tested when it was the working tree.
 */
#include <string.h>
#include <sys/stat.h>
#include <utime.h>

#include "harness/goals.h"
#include "harness/run/compare.h"
#include "harness/settings.h"
#include "harness/subject/sources.h"
#include "harness/subject/structs.h"
#include "reports/change.h"

#define RECORDS_KEPT 64
/*
 * Each record has four files: itself, the names of its tests, its structs, and the touched members.
 */
#define FILES_PER_RECORD 4

static struct base base;
/* The base's sources, their hashes, and the subject as they describe it. */
static const char *tree, *hashes;
static const struct subject *base_subject;
/* The hashes of the working tree before anything was built from it. */
static const char *own_hashes;

/* A change may edit the subject file, and the change that adds that file has none at its base. */
static const struct subject *read_base_subject(void)
{
	struct subject *then = *subject->file == '/' ?
				       NULL :
				       subject_read(format("%s/%s", tree, subject->file), NULL);

	if (!then)
		return subject;
	then->file = subject->file;
	subject_complete(then, tree);
	return then;
}

void base_settle(void)
{
	g_autoptr(GError) error = NULL;

	own_hashes = sources_identity(subject, subject->root);
	/* A default base that cannot be used does not stop the tests. The gate reports it. */
	if (!base_find(&base, settings.base ?: "", &error) && settings.base)
		die("%s", error->message);
	if (error)
		base.commit = NULL;
	if (!base.commit)
		return;
	output_prepare();
	if (subject->driver) {
		hashes = subject->driver->identify(base.commit);
		base.commit = hashes ? base.commit : NULL;
		return;
	}
	tree = sources_export(base.commit, out_path("base/commit"), &error);
	die_on(error);
	base_subject = read_base_subject();
	hashes = sources_identity(base_subject, tree);
}

/*
 * Returns where the record is kept for @cases, in the sources that have @of_hashes, with the guest
 * and the settings of @run.
 */
static const char *kept_path(const struct run *run, const char *of_hashes, const char *cases)
{
	g_autoptr(GString) inputs = g_string_new(of_hashes);
	g_autoptr(json_object) versions = json_object_new_object();
	g_autofree char *key = NULL;

	run_add_versions(run, versions);
	if (run->kernel->is_built)
		json_object_object_del(versions, "kernel");
	g_string_append_printf(inputs, "%s\n%s\n%s\n%g\n%s\n%s", run->name, cases ?: "",
			       settings.repeated, settings.scale,
			       json_object_to_json_string(versions), DWS_VERSION);
	key = g_compute_checksum_for_string(G_CHECKSUM_SHA256, inputs->str, -1);
	return out_path("base/records/%.24s.json", key);
}

static time_t last_use(const char *name)
{
	struct stat status;

	return stat(out_path("base/records/%s", name), &status) ? 0 : status.st_mtime;
}

static int newest_first(const void *a, const void *b)
{
	time_t left = last_use(*(const char *const *)a), right = last_use(*(const char *const *)b);

	return (left < right) - (left > right);
}

/*
 * Saves the run's record at @path, with the names of all tests that the build lists, whether or not
 * they ran. Then removes the records that have gone unused the longest.
 */
static void keep(const struct run *run, const char *path)
{
	g_autoptr(GString) names = g_string_new(NULL);
	g_autoptr(GPtrArray) kept = NULL;

	array_for_each(const struct planned, test, run->listed)
		g_string_append_printf(names, "%s\n", test->line.name);
	save_file(format("%s.tests", path), names->str, -1);
	record_write(run->record, path);
	kept = list_folder(out_path("base/records"));
	g_ptr_array_sort(kept, newest_first);
	for (guint i = FILES_PER_RECORD * RECORDS_KEPT; i < kept->len; i++)
		remove_tree(out_path("base/records/%s", (const char *)kept->pdata[i]));
}

static const struct record *load(const struct run *run, const char *path)
{
	const char *names_path = format("%s.tests", path);
	const struct record *record = record_read(path, NULL);
	g_autofree char *names = NULL;

	if (!record || !g_file_get_contents(names_path, &names, NULL, NULL) ||
	    !structs_are_kept(path))
		return NULL;
	utime(path, NULL);
	utime(names_path, NULL);
	if (!subject->names)
		save_file(run_path(run, BASE_TESTS_FILE),
			  format(BASE_TESTS_HEADING "%s\n%s", base.commit, names), -1);
	return record;
}

/* The record of a run that broke is not kept, but the results that it has are still used. */
static const struct record *run_at_base(const struct run *now, const struct target *target,
					const char *cases)
{
	struct build *build = subject->driver ? build_at(now->build, base.commit, cases) :
						build_new(base_subject, target->name, tree,
							  out_path("base"), cases);
	struct progress before = *now->progress;
	struct run run = {
		.name = now->name,
		.kernel = now->kernel,
		.progress = now->progress,
		.results = out_path("base/results/%s", now->name),
		.cases = cases,
		.repeat = now->repeat,
		.guests = now->guests,
		.steady = now->steady,
		.quiet = true,
	};
	const char *failure;

	now->progress->total = 0;
	progress_stage(now->progress, "building BASE");
	build_provide(build);
	if (run_build_and_test(&run, build))
		structs_keep_run(&run, kept_path(now, hashes, cases));
	*now->progress = before;
	if (!run.record->errors->len) {
		keep(&run, kept_path(now, hashes, cases));
		return load(now, kept_path(now, hashes, cases));
	}
	failure = run.record->errors->pdata[0];
	if (!interruption())
		progress_say(now->progress, "warning: at BASE, %.*s", (int)strcspn(failure, "\n"),
			     failure);
	return run.tests->len ? run.record : NULL;
}

/* Lists the run's tests for CASE=, since the same shard at the base would hold other tests. */
static const char *name_tests(const struct run *run, bool only_failed)
{
	g_autoptr(GString) names = g_string_new(NULL);

	array_for_each(const struct result, result, run->record->results)
		if (!only_failed || result_failed(result))
			g_string_append_printf(names, "%s%s", names->len ? " " : "", result->name);
	return names->len ? g_intern_string(names->str) : NULL;
}

/* The record of a whole run can stand in for any subset, except when a shard is profiled. */
static const struct record *find_or_run(const struct run *run, const struct target *target,
					const char *cases)
{
	const struct record *whole =
		settings.profile && run->shards ? NULL : load(run, kept_path(run, hashes, NULL));

	return whole ?: load(run, kept_path(run, hashes, cases)) ?: run_at_base(run, target, cases);
}

static const char *cases_at_base(const struct run *run)
{
	return run->shards && run->record ? name_tests(run, false) : run->cases;
}

const struct record *base_results(const struct run *run, const struct target *target)
{
	return base.commit && target->arch ? find_or_run(run, target, cases_at_base(run)) : NULL;
}

/*
 * Builds a base whose tests do not run, only to read its structs. The build has a folder of its
 * own, since its flags differ from those of the tests.
 */
static const char *build_structs(const struct run *run, const struct target *target)
{
	const char *stem = kept_path(run, hashes, "(structs)"), *failure;
	struct build *build;

	if (structs_are_kept(stem))
		return stem;
	if (!settings.base || !subject->structs_build)
		return NULL;
	build = build_new(base_subject, target->name, tree, out_path("base/structs"), NULL);
	/* The packages that the base names may not have been fetched. */
	build_provide(build);
	progress_stage(run->progress, "building BASE for its structs");
	failure = build_by(build, subject->structs_build);
	if (!failure)
		structs_keep(run, build, stem);
	else if (!interruption())
		progress_say(run->progress, "warning: at BASE, %.*s", (int)strcspn(failure, "\n"),
			     failure);
	return stem;
}

static void compare_structs(const struct run *run, const struct target *target, const char *own)
{
	struct kept_structs kept = { .base = base.commit, .new = own };

	if (base.commit && structs_are_kept(kept_path(run, hashes, cases_at_base(run))))
		kept.old = kept.old_profile = kept_path(run, hashes, cases_at_base(run));
	else if (base.commit && structs_are_kept(kept_path(run, hashes, NULL)))
		kept.old = kept_path(run, hashes, NULL);
	else if (base.commit && subject->lazy_base)
		kept.old =
			structs_may_differ(base_subject, tree) ? build_structs(run, target) : own;
	structs_compare(run, &kept);
}

static void compare_tests(const struct run *run, const struct target *target)
{
	const struct record *then = run->tolerated;
	g_autoptr(GError) error = NULL;
	struct comparison comparison;
	bool only_failed = false;

	if (!subject->tolerate && (!subject->lazy_base || (settings.profile && settings.base)))
		then = base_results(run, target);
	else if (!subject->tolerate)
		then = load(run, kept_path(run, hashes, NULL));
	if (!then && subject->lazy_base && settings.base && name_tests(run, true)) {
		then = find_or_run(run, target, name_tests(run, true));
		only_failed = true;
	}
	if (!then)
		return;
	comparison_init(&comparison);
	comparison.base = base.commit;
	compare_records(&comparison, then, run->record, only_failed,
			subject->driver ? subject->driver->leaves_test : NULL);
	comparison_write(&comparison, run->results, &error);
	die_on(error);
}

void base_compare(const struct run *run, const struct target *target)
{
	const char *own;
	bool is_kept;

	if (!target->arch)
		return;
	/* After an edit during the run, nothing tells which sources were tested. */
	is_kept = !run->cases && !run->shards &&
		  g_str_equal(own_hashes, sources_identity(subject, subject->root));
	own = is_kept ? kept_path(run, own_hashes, NULL) : out_path("base/unkept/%s", run->name);
	if (!run->cases)
		structs_keep_run(run, own);
	if (is_kept)
		keep(run, own);
	if (base.commit && run->tests->len)
		compare_tests(run, target);
	if (!run->cases)
		compare_structs(run, target, own);
}
