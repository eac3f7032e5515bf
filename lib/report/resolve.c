// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * The slow part of a report, on several threads: they open the files, and then analyse the sampled
 * functions. The answers are taken in a fixed order, so the report is the same for any number.
 */
#include <string.h>

#include "lib/api.h"
#include "lib/maps/file.h"
#include "lib/dwarf/routine.h"
#include "lib/recording/recording.h"
#include "lib/report/report.h"
#include "util/parallel.h"
#include "util/sort.h"

/* Each thread reads the types anew, so more would cost more than they save. */
#define MAX_USUAL_THREADS 8
/* The first few, which are a program and its main libraries, are opened while samples are read. */
#define MAX_EARLY_FILES 4
/* A file takes a few descriptors while it is being opened. */
#define MAX_OPENERS 16

/* The sampled instructions of one function. */
struct task {
	struct unresolved_code *first, *end;
	uint64_t size;
};

struct job {
	struct dws_report *report;
	VEC(struct sampled_file *) files;
	VEC(struct task) tasks;
};

static void note_debug_info(const char *message, void *context)
{
	struct dws_report *report = context;
	struct dws_note note = { "debug-info",
				 .message = arena_format(&report->arena, "%s", message) };

	report_push(report, &report->notes, note);
}

static unsigned int threads_of(const struct dws_report *report)
{
	return thread_count(report->options.jobs ?: min(thread_count(0), MAX_USUAL_THREADS));
}

static void *open_file(void *argument)
{
	struct sampled_file *file = argument;

	object_open(file->path, file->expected, &file->options, &file->object, &file->error);
	return NULL;
}

void report_expect_file(struct dws_report *report, struct sampled_file *file)
{
	file->options = (struct dws_object_options){
		.size = sizeof(file->options),
		.debug_path = kernel_debug_path(&report->recording->kernel, file->path),
		.warn = note_debug_info,
		.context = report,
	};
	file->expected = expected_at(&report->recording->binaries.expected, file->path);
	file->has_opener = report->files.count <= MAX_EARLY_FILES && threads_of(report) > 1 &&
			   !pthread_create(&file->opener, NULL, open_file, file);
}

void report_wait_for_file(struct sampled_file *file)
{
	if (file->has_opener)
		pthread_join(file->opener, NULL);
	file->has_opener = false;
}

static void place_code(struct dws_object *object, struct unresolved_code *next)
{
	struct sampled_code *code = next->code;
	struct routine routine = { 0 };

	if (dws_object_code_address(object, next->section, code->address, &code->pc))
		next->point.status = -ERANGE;
	else
		routine_at(&object->debug, code->pc, &routine);
	next->point.pc = code->pc;
	next->point.shift = code->shift == SHIFT_WANTED;
	next->function = (uint64_t)routine.die.unit << 32 | routine.die.distance;
	next->function_size = routine.part.end - routine.part.start;
}

/* By function first, or one with samples in its hot and its cold part would be analysed twice. */
static int by_function(const void *left, const void *right)
{
	const struct unresolved_code *a = left, *b = right;

	return compare(a->function, b->function) ?: compare(a->point.pc, b->point.pc);
}

/* Changes nothing but the file and its codes. */
static void prepare_file(void *context, unsigned int thread, size_t nth)
{
	const struct job *job = context;
	struct sampled_file *file = job->files.at[nth];

	(void)thread;
	report_wait_for_file(file);
	/* A file that was opened early may have been overwritten since, even by the same build. */
	if (file->object && !file->in_use && dws_object_check(file->object, NULL)) {
		dws_object_close(file->object);
		file->object = NULL;
	}
	if (!file->object && !file->error.code)
		open_file(file);
	file->in_use = true;
	if (!file->object || !file->unresolved.count ||
	    dws_object_check(file->object, &file->error))
		return;
	vec_for_each(next, &file->unresolved)
		place_code(file->object, next);
	vec_sort_by(&file->unresolved, function, by_function);
	points_start(file->object, &file->error);
}

static const char *reason_for(int code)
{
	if (code == -ENODATA)
		return "no-debug-info";
	if (code == -ESTALE || code == -EACCES || is_absent(code) || is_shortage(code))
		return "no-binary";
	return "unsupported";
}

static void give_up_file(struct dws_report *report, struct sampled_file *file)
{
	report->arena.failed |= file->error.code == -ENOMEM;
	file->reason = reason_for(file->error.code);
	file->problem = arena_format(&report->arena, "%s", file->error.message);
}

static void add_tasks(struct job *job, const struct sampled_file *file)
{
	struct unresolved_code *next = file->unresolved.at, *end = next + file->unresolved.count;

	while (next < end) {
		struct task task = { .first = next };

		for (; next < end && next->function == task.first->function; next++)
			task.size = max(task.size, next->function_size);
		task.end = next;
		report_push(job->report, &job->tasks, task);
	}
}

static void run_task(void *context, unsigned int thread, size_t nth)
{
	const struct task *task = &((const struct job *)context)->tasks.at[nth];

	for (struct unresolved_code *next = task->first; next < task->end; next++)
		if (!next->point.status)
			point_answer(next->code->file->object, thread, &next->point);
}

static int by_path(const void *left, const void *right)
{
	return strcmp((*(struct sampled_file *const *)left)->path,
		      (*(struct sampled_file *const *)right)->path);
}

/* Or all but one thread would end up waiting for an interpreter's loop. */
static int largest_first(const void *left, const void *right)
{
	const struct task *a = left, *b = right;

	return compare(b->size, a->size);
}

static void answer_codes(struct job *job, unsigned int threads)
{
	run_in_parallel(min(threads, MAX_OPENERS), job->files.count, prepare_file, job);
	vec_for_each(file, &job->files) {
		if ((*file)->error.code && !(*file)->reason)
			give_up_file(job->report, *file);
		if (!(*file)->reason && (*file)->unresolved.count)
			add_tasks(job, *file);
	}
	vec_sort(&job->tasks, largest_first);
	run_in_parallel(threads, job->tasks.count, run_task, job);
	/* A thread that ran out of memory has also dropped the answers that it gave before. */
	vec_for_each(task, &job->tasks)
		for (const struct unresolved_code *next = task->first; next < task->end; next++)
			job->report->arena.failed |= next->point.status == -ENOMEM;
}

void report_resolve_codes(struct dws_report *report)
{
	struct job job = { .report = report };

	vec_for_each(file, &report->files) {
		if ((*file)->has_opener || (*file)->unresolved.count || !(*file)->object)
			report_push(report, &job.files, *file);
	}
	answer_codes(&job, threads_of(report));
	vec_sort(&job.files, by_path);
	vec_for_each(file, &job.files) {
		vec_for_each(answered, &(*file)->unresolved)
			if (!report->arena.failed)
				report_take_answer(report, answered);
		vec_free(&(*file)->unresolved);
	}
	vec_free(&job.files);
	vec_free(&job.tasks);
}

int dws_report_check(const struct dws_report *report, struct dws_error *error)
{
	vec_for_each(entry, &report->files) {
		const struct sampled_file *file = *entry;
		int result = file->object ? dws_object_check(file->object, error) : 0;

		if (file->error.code == -EIO)
			return fail(error, -EIO, "%s", file->error.message);
		if (result)
			return result;
	}
	return 0;
}
