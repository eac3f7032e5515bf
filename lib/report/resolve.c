// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * The slow part of a report, on several threads: they open the files, and then answer the sampled
 * instructions. The answers are taken in a fixed order, so the report is the same for any number of
 * threads, and whatever the cache holds.
 */
#include <errno.h>
#include <string.h>

#include "lib/report/report.h"
#include "util/sort.h"

/* A file takes a few descriptors while it is being opened. */
#define MAX_OPENERS 16

struct resolution_job {
	const struct dws_report *report;
	VEC(struct sampled_file *) files;
	enum resolve_goal goal;
};

static int by_pc(const void *left, const void *right)
{
	const struct unresolved_code *a = left, *b = right;

	return compare(a->pc, b->pc) ?: compare(a->serial, b->serial);
}

static void place_codes(struct sampled_file *file)
{
	vec_for_each(next, &file->unresolved) {
		struct sampled_code *code = next->code;

		next->is_code = !dws_object_code_address(file->object, next->section, code->address,
							 &code->pc);
		next->pc = code->pc;
	}
	vec_sort_by(&file->unresolved, pc, by_pc);
}

/*
 * Also asks for the start of the symbol. A later annotation starts there, and can find its routine
 * in the cache only through a point.
 */
static void ask_for(const struct dws_report *report, struct sampled_file *file,
		    struct unresolved_code *next)
{
	const struct sampled_code *code = next->code;

	next->point = point_of(&file->digests, code->pc);
	if (!next->point ||
	    (report->cache && !point_of(&file->digests, code->pc - code->symbol_offset)))
		file->error.code = -ENOMEM;
}

/* Readies the file for answer_points(), or sets its error. */
static void start_answers(struct sampled_file *file)
{
	if (has_waiting_points(&file->digests) && (file->digests.sketches || file_read_units(file)))
		points_start(&file->digests, &file->error);
}

/* Changes nothing but the file and its codes. */
static void prepare_file(void *context, unsigned int thread, size_t nth)
{
	const struct resolution_job *job = context;
	struct sampled_file *file = job->files.at[nth];

	(void)thread;
	file_prepare(file);
	if (!file->object || !file->unresolved.count)
		return;
	place_codes(file);
	if (file->error.code || dws_object_check(file->object, &file->error))
		return;
	if (job->goal == RESOLVE_LATER) {
		points_start(&file->digests, &file->error);
		return;
	}
	vec_for_each(next, &file->unresolved)
		if (next->is_code)
			ask_for(job->report, file, next);
	if (!file->error.code)
		start_answers(file);
}

/* Gives the answered codes their targets. Codes that nobody has asked for stay unresolved. */
static void take_answers(struct dws_report *report, struct sampled_file *file)
{
	size_t kept = 0;

	vec_for_each(next, &file->unresolved) {
		if (!file->reason && next->is_code && !next->point)
			file->unresolved.at[kept++] = *next;
		else if (!report->arena.failed)
			report_take_answer(report, next->code, file->reason ? NULL : next->point);
	}
	file->unresolved.count = kept;
	if (file->object)
		object_warn_of_missing(file->object);
}

static int by_path(const void *left, const void *right)
{
	return strcmp((*(struct sampled_file *const *)left)->path,
		      (*(struct sampled_file *const *)right)->path);
}

void report_resolve_codes(struct dws_report *report, enum resolve_goal goal)
{
	struct resolution_job job = { .report = report, .goal = goal };
	VEC(struct digests *) waiting = {};

	vec_for_each(file, &report->files)
		if (!(*file)->in_use || (*file)->unresolved.count)
			report_push(report, &job.files, *file);
	run_in_parallel(min(report->threads, MAX_OPENERS), job.files.count, prepare_file, &job);
	vec_sort(&job.files, by_path);
	vec_for_each(file, &job.files) {
		report_note_failure(report, *file);
		if (!(*file)->reason && has_waiting_points(&(*file)->digests))
			report_push(report, &waiting, &(*file)->digests);
	}
	if (!report->arena.failed)
		report->arena.failed = !answer_points(waiting.at, waiting.count, report->threads,
						      goal == RESOLVE_SO_FAR);
	vec_for_each(file, &job.files)
		take_answers(report, *file);
	vec_free(&job.files);
	vec_free(&waiting);
}

/* False if the file has failed, or memory has run out. */
static bool answer_file(struct dws_report *report, struct sampled_file *file)
{
	struct digests *digests = &file->digests;

	if (!file->error.code)
		start_answers(file);
	report_note_failure(report, file);
	if (file->reason || report->arena.failed)
		return false;
	report->arena.failed = !answer_points(&digests, 1, 1, true);
	return !report->arena.failed;
}

const struct point *report_resolve_routine(struct dws_report *report, struct sampled_file *file,
					   uint64_t pc)
{
	const struct point *point = point_of(&file->digests, pc);

	report->arena.failed |= !point;
	if (!point || !answer_file(report, file))
		return NULL;
	vec_for_each(next, &file->unresolved)
		if (point->digest && digest_holds(point->digest, next->pc))
			ask_for(report, file, next);
	if (!answer_file(report, file))
		return NULL;
	take_answers(report, file);
	return point;
}
