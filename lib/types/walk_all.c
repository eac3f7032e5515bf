// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Walks a whole file on several threads. They scan the units, then analyse the routines; the
 * calling thread then hands out the rows in address order. A routine's answers depend on nothing
 * that a thread has done before, so the result is the same for any number of them.
 */
#include <sched.h>
#include <stdatomic.h>

#include "lib/types/walk.h"

#define MAX_WORKERS 64
/* Neighbours share their types, so a worker takes a run of routines. */
#define BATCH 64

/* One part of a routine. The first part of each has the rows of all. */
struct task {
	struct routine routine;
	const struct task *first;
	const struct rows *rows;
	size_t first_row, row_count;
};

struct job {
	struct walk *walk;
	VEC(struct task) tasks; /* by address */
	VEC(struct task *) queue;
	atomic_size_t next;
	atomic_bool failed;
};

struct worker {
	struct job *job;
	pthread_t thread;
	struct debug debug;
	struct analysis analysis;
	struct rows rows;
};

static void *scan_units(void *argument)
{
	struct worker *worker = argument;
	size_t unit;

	while ((unit = worker->job->next++) < worker->debug.index->units.count)
		unit_contents(&worker->debug, (uint32_t)unit);
	return NULL;
}

static void *analyse_routines(void *argument)
{
	struct worker *worker = argument;
	struct job *job = worker->job;
	size_t first;

	while (!job->failed && (first = atomic_fetch_add(&job->next, BATCH)) < job->queue.count) {
		for (size_t i = first; i < min(first + BATCH, job->queue.count); i++) {
			struct task *task = job->queue.at[i];

			task->rows = &worker->rows;
			task->first_row = worker->rows.list.count;
			if (!analyse(&worker->analysis, &task->routine, &worker->rows))
				job->failed = true;
			task->row_count = worker->rows.list.count - task->first_row;
			analysis_trim(&worker->analysis);
		}
	}
	return NULL;
}

/* The calling thread is the first worker, so the work gets done even if no thread starts. */
static void run_workers(struct worker *workers, unsigned int count, void *(*work)(void *))
{
	unsigned int started = 1;

	workers->job->next = 0;
	while (started < count &&
	       !pthread_create(&workers[started].thread, NULL, work, &workers[started]))
		started++;
	work(workers);
	while (--started)
		pthread_join(workers[started].thread, NULL);
}

static int by_die(const void *left, const void *right)
{
	const struct task *a = *(struct task *const *)left, *b = *(struct task *const *)right;

	return compare(a->routine.die.unit, b->routine.die.unit)		 ?:
		       compare(a->routine.die.distance, b->routine.die.distance) ?:
										   compare(a, b);
}

static bool same_function(const struct routine *a, const struct routine *b)
{
	return a->die.distance && a->die.distance == b->die.distance && a->die.unit == b->die.unit;
}

static bool list_tasks(struct job *job, struct debug *debug)
{
	const struct task *first = NULL;
	struct task task = { 0 };
	size_t kept = 0;

	for (uint64_t pc = image_next_code(debug->image, 0);
	     routine_at(debug, pc, &task.routine);) {
		task.routine.part.start = task.routine.die.distance ? pc : task.routine.part.start;
		if (!vec_push(&job->tasks, task))
			return false;
		pc = task.routine.part.end;
		if (!image_section_at(debug->image, pc) ||
		    !image_section_at(debug->image, pc)->code)
			pc = image_next_code(debug->image, pc);
	}
	vec_for_each(part, &job->tasks)
		if (!vec_push(&job->queue, part))
			return false;
	vec_sort(&job->queue, by_die);
	for (size_t i = 0; i < job->queue.count; i++) {
		struct task *part = job->queue.at[i];

		if (!first || !same_function(&first->routine, &part->routine))
			first = job->queue.at[kept++] = part;
		part->first = first;
	}
	job->queue.count = kept;
	return !debug->arena.failed;
}

static int run_job(struct job *job, struct worker *workers, unsigned int count)
{
	struct dws_object *object = job->walk->object;
	int result = 0;

	for (struct worker *worker = workers; worker < workers + count; worker++) {
		worker->job = job;
		worker->rows.explain = job->walk->options.explain;
		if (!debug_open(&worker->debug, &object->index, false))
			return walk_out_of_memory(job->walk);
		analysis_open(&worker->analysis, &worker->debug, &object->types->kernel_edges);
	}
	run_workers(workers, count, scan_units);
	if (!list_tasks(job, &workers->debug))
		return walk_out_of_memory(job->walk);
	run_workers(workers, count, analyse_routines);
	if (job->failed)
		return walk_out_of_memory(job->walk);
	for (size_t i = 0; i < job->tasks.count && !result; i++) {
		const struct task *task = &job->tasks.at[i], *first = task->first;

		if (first->row_count)
			result = walk_rows(job->walk, first->rows->list.at + first->first_row,
					   first->row_count, task->routine.part);
	}
	return result;
}

static unsigned int worker_count(unsigned int jobs)
{
	cpu_set_t cpus;

	if (!jobs)
		jobs = sched_getaffinity(0, sizeof(cpus), &cpus) ? 1 :
								   (unsigned int)CPU_COUNT(&cpus);
	return min(max(jobs, 1), MAX_WORKERS);
}

static int walk_all(struct walk *walk)
{
	unsigned int count = worker_count(walk->options.jobs);
	struct worker *workers = calloc(count, sizeof(*workers));
	struct job job = { .walk = walk };
	int result = workers ? run_job(&job, workers, count) : walk_out_of_memory(walk);

	for (unsigned int i = 0; workers && i < count; i++) {
		analysis_close(&workers[i].analysis);
		debug_close(&workers[i].debug);
		rows_free(&workers[i].rows);
	}
	vec_free(&job.tasks);
	vec_free(&job.queue);
	free(workers);
	return result;
}

int dws_types_all(struct dws_object *object, const struct dws_types_options *options,
		  dws_access_fn *visit, void *context, struct dws_error *error)
{
	struct walk walk = { .object = object, .visit = visit, .context = context, .error = error };

	return walk_end(&walk, walk_start(&walk, options) ?: walk_all(&walk));
}
