// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Walks a whole file on several threads. They scan the units, then analyse the routines; the
 * calling thread then hands out the rows in address order. A routine's answers depend on nothing
 * that a thread has done before, so the result is the same for any number of them.
 */
#include <stdatomic.h>

#include "lib/walk/walk.h"

/* Neighbours share their types, so a worker takes a run of routines. */
#define BATCH 64

/* One part of a routine. The first part of each has the rows of all. */
struct task {
	struct routine routine;
	uint64_t start; /* of its rows: in damaged debug info, parts overlap */
	const struct task *first;
	const struct rows *rows;
	size_t first_row, row_count;
};

struct job {
	struct walk *walk;
	VEC(struct task) tasks; /* by address */
	VEC(struct task *) queue;
	struct helper_thread *workers;
	atomic_bool failed;
};

static void scan(void *context, unsigned int thread, size_t unit)
{
	struct job *job = context;

	unit_contents(&job->workers[thread].debug, (uint32_t)unit);
}

static void analyse_batch(void *context, unsigned int thread, size_t batch)
{
	struct job *job = context;
	struct analyst *analyst = &job->workers[thread].analyst;
	size_t end = min((batch + 1) * BATCH, job->queue.count);

	for (size_t i = batch * BATCH; i < end && !job->failed; i++) {
		struct task *task = job->queue.at[i];

		task->rows = &analyst->rows;
		task->first_row = analyst->rows.list.count;
		if (!analyse(&analyst->analysis, &task->routine, &analyst->rows))
			job->failed = true;
		task->row_count = analyst->rows.list.count - task->first_row;
		analysis_trim(&analyst->analysis);
	}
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

	for (uint64_t pc = image_next_code(debug->image, 0); routine_or_replacement_at(
		     debug, &job->walk->object->types->kernel_edges, pc, &task.routine);) {
		task.start = pc;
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

static int run_job(struct job *job, unsigned int count)
{
	struct dws_object *object = job->walk->object;
	int result = 0;

	for (struct helper_thread *worker = job->workers; worker < job->workers + count; worker++) {
		worker->analyst.rows.explain = job->walk->options.explain;
		if (!helper_open(worker, object))
			return walk_out_of_memory(job->walk);
	}
	run_in_parallel(count, object->index.units.count, scan, job);
	if (!list_tasks(job, &job->workers->debug))
		return walk_out_of_memory(job->walk);
	run_in_parallel(count, (job->queue.count + BATCH - 1) / BATCH, analyse_batch, job);
	if (job->failed)
		return walk_out_of_memory(job->walk);
	for (size_t i = 0; i < job->tasks.count && !result; i++) {
		const struct task *task = &job->tasks.at[i], *first = task->first;

		if (first->row_count)
			result = walk_rows(job->walk, first->rows->list.at + first->first_row,
					   first->row_count,
					   (struct range){ task->start, task->routine.part.end });
	}
	return result;
}

static int walk_all(struct walk *walk)
{
	unsigned int count = thread_count(walk->options.jobs);
	struct job job = { .walk = walk, .workers = calloc(count, sizeof(*job.workers)) };
	int result = job.workers ? run_job(&job, count) : walk_out_of_memory(walk);

	for (unsigned int i = 0; job.workers && i < count; i++)
		helper_close(&job.workers[i]);
	vec_free(&job.tasks);
	vec_free(&job.queue);
	free(job.workers);
	return result;
}

int dws_types_all(struct dws_object *object, const struct dws_types_options *options,
		  dws_access_fn *visit, void *context, struct dws_error *error)
{
	struct walk walk = { .object = object, .visit = visit, .context = context, .error = error };

	return walk_end(&walk, walk_start(&walk, options) ?: walk_all(&walk));
}
