// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Walks a whole file on several threads. They scan the units, and then analyse the routines unit by
 * unit. Between its own routines, the calling thread passes the finished rows to the visitor in
 * address order. A routine's answers depend on nothing that a thread has done before, so the result
 * is the same for any number of threads.
 */
#include <stdatomic.h>

#include "lib/walk/walk.h"
#include "util/sort.h"

/* Neighbouring routines share their types, so a thread takes this many at a time. */
#define BATCH 128

/* One part of a routine. The task of the first part holds the rows of the whole routine. */
struct task {
	struct routine routine;
	uint64_t start; /* where its rows start; parts overlap in damaged debug info */
	struct task *first;
	row_vec rows;
	uint32_t parts_left; /* the parts whose rows have not been handed out */
	atomic_bool done;
};

struct turn {
	uint64_t order;
	struct task *task;
};

struct job {
	struct access_walk *walk;
	VEC(struct task) tasks; /* by address */
	VEC(struct turn) queue; /* the first part of each routine */
	size_t handed_out;
	int result; /* the result of the caller's visitor */
	atomic_bool failed, stopped;
};

static void scan(void *context, unsigned int thread, size_t unit)
{
	struct job *job = context;
	struct worker *worker = job->failed ? NULL : worker_of(job->walk->object, thread);

	if (worker)
		unit_contents(worker->analyst.debug, (uint32_t)unit);
	if (!worker || debug_failed(worker->analyst.debug))
		job->failed = true;
}

static void hand_out(struct job *job)
{
	for (; job->handed_out < job->tasks.count && !job->result; job->handed_out++) {
		const struct task *task = &job->tasks.at[job->handed_out];
		struct task *first = task->first;

		if (!first->done)
			return;
		job->result = walk_rows(job->walk, first->rows.at, first->rows.count,
					(struct range){ task->start, task->routine.part.end });
		if (!--first->parts_left)
			rows_free(&first->rows);
	}
	job->stopped = true;
}

static void analyse_batch(void *context, unsigned int thread, size_t batch)
{
	struct job *job = context;
	struct worker *worker = worker_of(job->walk->object, thread);
	size_t end = min((batch + 1) * BATCH, job->queue.count);

	for (size_t i = batch * BATCH; i < end && !job->failed && !job->stopped; i++) {
		struct task *task = job->queue.at[i].task;

		if (worker &&
		    analyse(&worker->analyst, &task->routine, job->walk->options, &task->rows))
			task->done = true;
		else
			job->failed = true;
		if (!thread)
			hand_out(job);
	}
}

static bool list_tasks(struct job *job)
{
	struct dws_object *object = job->walk->object;
	const struct image *image = &object->image;
	struct routine routine;

	for (uint64_t pc = image_next_code(image, 0); routine_or_replacement_at(
		     &object->debug, &object->types->kernel_edges, pc, &routine);) {
		const struct section *section = image_section_at(image, routine.part.end);

		if (!vec_push(&job->tasks, (struct task){ .routine = routine, .start = pc }))
			return false;
		pc = section && section->code ? routine.part.end :
						image_next_code(image, routine.part.end);
	}
	return !debug_failed(&object->debug);
}

static bool join_parts(struct job *job)
{
	struct table firsts = { 0 };
	bool whole = true;

	vec_for_each(task, &job->tasks) {
		uint64_t key = die_ref_key(task->routine.die);

		task->first =
			(task->routine.die.distance ? table_find(&firsts, key) : NULL) ?: task;
		task->first->parts_left++;
		if (task->first == task && task->routine.die.distance)
			whole &= table_put(&firsts, key, task);
	}
	table_free(&firsts);
	return whole;
}

static int by_order(const void *left, const void *right)
{
	const struct turn *a = left, *b = right;

	return compare(a->order, b->order) ?: compare(a->task, b->task);
}

/*
 * Queues the routines by unit, and the units in the order of their first address. Code outside any
 * unit comes after the last unit that started before it.
 */
static bool order_queue(struct job *job)
{
	cleanup_free uint32_t *ranks =
		calloc(job->walk->object->index.units.count + 1, sizeof(*ranks));
	uint32_t latest = 0;

	if (!ranks || !vec_reserve(&job->queue, job->tasks.count))
		return false;
	vec_for_each(task, &job->tasks) {
		uint32_t unit = task->routine.die.unit;

		if (unit != NO_UNIT && !ranks[unit])
			ranks[unit] = ++latest;
		if (task->first == task)
			job->queue.at[job->queue.count++] =
				(struct turn){ unit == NO_UNIT ? latest * UINT64_C(2) + 1 :
								 ranks[unit] * UINT64_C(2),
					       task };
	}
	vec_sort_by(&job->queue, order, by_order);
	return true;
}

static int run_job(struct job *job)
{
	unsigned int threads = thread_count(job->walk->jobs);

	run_in_parallel(threads, job->walk->object->index.units.count, scan, job);
	if (job->failed || !list_tasks(job) || !join_parts(job) || !order_queue(job))
		return walk_out_of_memory(job->walk);
	run_in_parallel(threads, (job->queue.count + BATCH - 1) / BATCH, analyse_batch, job);
	hand_out(job);
	return job->result ?: job->failed ? walk_out_of_memory(job->walk) : 0;
}

static int walk_all(struct access_walk *walk)
{
	struct job job = { .walk = walk };
	int result = run_job(&job);

	vec_for_each(task, &job.tasks)
		rows_free(&task->rows);
	vec_free(&job.tasks);
	vec_free(&job.queue);
	return result;
}

int dws_types_all(struct dws_object *object, const struct dws_types_options *options,
		  dws_access_fn *visit, void *context, struct dws_error *error)
{
	struct access_walk walk = {
		.object = object, .visit = visit, .context = context, .error = error
	};

	return walk_end(&walk, walk_start(&walk, options) ?: walk_all(&walk));
}
