// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Answers points on several threads, in two rounds. The first finds the routine of each
 * point, which scans its unit. The second analyses each of those routines once. No answer
 * depends on the thread.
 */
#include <stdatomic.h>

#include "lib/digest/digest.h"
#include "lib/elf/code_map.h"
#include "lib/walk/walk.h"
#include "util/sort.h"

/* The routines of a unit share their types, so one task takes neighbours up to this much code. */
#define TASK_BYTES (32 << 10)

struct request {
	uint64_t order; /* first the address, and then the routine's place in the debug info */
	struct point *point;
	struct routine routine;
	struct digest *digest;
};

struct point_task {
	struct digests *file;
	struct request *first, *end;
	uint64_t size; /* the size of a large routine in the task, or 0 */
};

typedef VEC(struct point_task) task_vec;

struct point_job {
	task_vec tasks;
	bool keep_landings;
	atomic_bool failed;
};

int points_start(struct digests *digests, struct dws_error *error)
{
	return walk_start(&(struct access_walk){ .object = digests->object, .error = error }, NULL);
}

static void find_routines(void *context, unsigned int thread, size_t nth)
{
	struct point_job *job = context;
	const struct point_task *task = &job->tasks.at[nth];
	struct worker *worker = worker_of(task->file->object, thread);

	for (struct request *next = task->first; worker && next < task->end; next++) {
		struct analyst *analyst = &worker->analyst;
		struct routine *routine = &next->routine;

		if (!routine_or_replacement_at(analyst->debug, analyst->code.kernel_edges,
					       next->point->landing.pc, routine)) {
			next->point->status = POINT_OUTSIDE_CODE;
			continue;
		}
		next->point->part_end = routine->part.end;
		if (task->file->sketches)
			routine->part = hot_part_of(&task->file->cold_parts, analyst->code.image,
						    routine->part);
		next->order = die_ref_key(routine->die);
	}
	if (!worker || debug_failed(worker->analyst.debug))
		job->failed = true;
}

static struct landing landing_at(const struct code *code, uint64_t pc)
{
	struct landing landing = { .pc = pc };

	landing.preceding = preceding_access(code, pc, &landing.access);
	return landing;
}

/* @landing is NULL if no instruction starts at the point. Data among the code is no error. */
static void settle(const struct image *image, struct point *point, const struct landing *landing)
{
	point->landing.preceding = PRECEDING_IN_DOUBT;
	point->status = POINT_ANSWERED;
	if (landing)
		point->landing = *landing;
	else if (code_mode_at(image, point->landing.pc) != MODE_DATA)
		point->status = POINT_INSIDE_INSTRUCTION;
}

static void settle_from_code(const struct code *code, struct point *point)
{
	struct landing landing = landing_at(code, point->landing.pc);
	bool decoded = code->too_long || step_at(code, landing.pc) != NO_INDEX;

	settle(code->image, point, decoded ? &landing : NULL);
}

static void settle_from_digest(const struct image *image, struct point *point)
{
	const struct digest *digest = point->digest;
	size_t after = vec_count_up_to(&digest->landings, pc, point->landing.pc);
	const struct landing *last = after ? &digest->landings.at[after - 1] : NULL;

	settle(image, point, last && last->pc == point->landing.pc ? last : NULL);
}

static bool keep_landings(struct arena *arena, const struct code *code, struct digest *digest)
{
	struct landing *landings = arena_new(arena, struct landing, code->steps.count);

	if (!landings)
		return false;
	digest->landings.at = landings;
	vec_for_each(step, &code->steps)
		landings[digest->landings.count++] = landing_at(code, step->pc);
	return true;
}

static bool keep_accesses(struct digester *digester, const struct code *code, bool sketched,
			  struct digest *digest)
{
	struct digest_access *accesses =
		arena_new(&digester->arena, struct digest_access, digester->rows.count);

	digest->parts.at = arena_copy(&digester->arena, code->parts.at,
				      code->parts.count * sizeof(*code->parts.at));
	if (!accesses || !digest->parts.at)
		return false;
	digest->parts.count = code->parts.count;
	digest->accesses = (struct access_list){ accesses, digester->rows.count };
	vec_for_each(row, &digester->rows) {
		*accesses =
			(struct digest_access){ row->pc, verdict_of_row(digester, row, sketched) };
		if (!accesses++->verdict)
			return false;
	}
	return true;
}

static bool read_routine(const struct digests *file, struct analyst *analyst,
			 const struct routine *routine, row_vec *rows)
{
	rows_cut(rows, 0);
	if (file->sketches)
		return sketch(analyst, &file->cold_parts, routine->part, rows);
	return analyse(analyst, routine, (struct answer_options){}, rows) &&
	       reduce_to_sketch(analyst);
}

/* Leaves the routine in the analyst's code. False when memory runs out. */
static bool digest_routine(const struct point_job *job, struct digests *file, unsigned int thread,
			   struct analyst *analyst, const struct request *request)
{
	struct digester **slot = &file->digesters[thread], *digester;
	struct digest *digest = request->digest;

	*slot = *slot ?: calloc(1, sizeof(**slot));
	digester = *slot;
	if (!digester)
		return false;
	if (!read_routine(file, analyst, &request->routine, &digester->rows))
		return false;
	if (file->stored && !digest->calls.at) {
		digest->calls =
			inlines_pack(&digester->packer, &file->object->inlined.names,
				     analyst->debug, request->routine.die, &digester->arena);
		if (!digest->calls.at)
			return false;
	}
	if (!digest->parts.count &&
	    !keep_accesses(digester, &analyst->code, file->sketches, digest))
		return false;
	return !job->keep_landings || keep_landings(&digester->arena, &analyst->code, digest);
}

static void digest_routines(void *context, unsigned int thread, size_t nth)
{
	struct point_job *job = context;
	const struct point_task *task = &job->tasks.at[nth];
	struct worker *worker = worker_of(task->file->object, thread);

	for (const struct request *next = task->first; next < task->end && !job->failed; next++) {
		bool is_first = next == task->first || next->digest != next[-1].digest;

		if (worker &&
		    (!is_first || digest_routine(job, task->file, thread, &worker->analyst, next)))
			settle_from_code(&worker->analyst.code, next->point);
		else
			job->failed = true;
	}
}

static void add_task(struct point_job *job, struct point_task task)
{
	if (task.first < task.end && !vec_push(&job->tasks, task))
		job->failed = true;
}

static int by_routine(const void *left, const void *right)
{
	const struct request *a = left, *b = right;

	if (a->order != b->order || a->routine.die.distance)
		return compare(a->order, b->order);
	return compare(a->routine.part.start, b->routine.part.start) ?:
		       compare(a->routine.part.end, b->routine.part.end);
}

/* One task for each run of addresses in one unit. @all has room for the file's requests. */
static void plan_search(struct point_job *job, struct point_task all)
{
	struct digests *file = all.file;
	struct point **point = &file->points.at[file->answered];
	struct request *next;

	for (next = all.first; next < all.end; next++, point++)
		*next = (struct request){ (*point)->landing.pc, .point = *point };
	sort_by_key(all.first, (size_t)(all.end - all.first), sizeof(*next),
		    offsetof(struct request, order), by_routine);
	for (next = all.first; next < all.end;) {
		struct point_task task = { file, .first = next };
		struct range around;

		index_unit_at(&file->object->index, next->order, &around);
		do
			next++;
		while (next < all.end && next->order < around.end);
		task.end = next;
		add_task(job, task);
	}
}

static uint64_t key_of(const struct request *request)
{
	const struct routine *routine = &request->routine;
	uint64_t key = hash_number(HASH_START, request->order);

	return routine->die.distance ?
		       key :
		       hash_number(hash_number(key, routine->part.start), routine->part.end);
}

/* Gives each point its digest, and leaves in @all the requests that need an analysis. */
static bool drop_settled(struct point_task *all)
{
	struct request *kept = all->first;

	for (struct request *next = all->first; next < all->end; next++) {
		if (next->point->status == POINT_OUTSIDE_CODE)
			continue;
		next->point->digest = next->digest = digest_of(all->file, key_of(next));
		if (!next->digest)
			return false;
		if (next->digest->landings.count)
			settle_from_digest(&all->file->object->image, next->point);
		else
			*kept++ = *next;
	}
	all->end = kept;
	return true;
}

static void plan_analysis(struct point_job *job, struct point_task all)
{
	struct point_task task = { all.file, .first = all.first };
	uint64_t bytes = 0;

	if (!drop_settled(&all)) {
		job->failed = true;
		return;
	}
	sort_by_key(all.first, (size_t)(all.end - all.first), sizeof(*all.first),
		    offsetof(struct request, order), by_routine);
	for (task.end = all.first; task.end < all.end; task.end++) {
		const struct request *next = task.end;
		uint64_t size = next->routine.part.end - next->routine.part.start;

		if (next > all.first && next->digest == next[-1].digest)
			continue;
		if (next > all.first && (bytes + size > TASK_BYTES ||
					 next->routine.die.unit != next[-1].routine.die.unit)) {
			add_task(job, task);
			task.first = task.end;
			task.size = bytes = 0;
		}
		bytes += size;
		task.size = size > TASK_BYTES / 2 ? size : task.size;
	}
	add_task(job, task);
}

/* Large routines go first, or all other threads would end up waiting for an interpreter's loop. */
static int largest_first(const void *left, const void *right)
{
	const struct point_task *a = left, *b = right;

	return compare(b->size, a->size) ?: compare((uintptr_t)a->first, (uintptr_t)b->first);
}

typedef void plan_fn(struct point_job *job, struct point_task all);

static void plan(struct point_job *job, const task_vec *files, plan_fn *plan_file)
{
	job->tasks.count = 0;
	vec_for_each(all, files)
		if (!job->failed)
			plan_file(job, *all);
	if (job->failed)
		job->tasks.count = 0;
}

/* Adds to @files a task of all that @file waits for. False when memory runs out. */
static bool add_file(task_vec *files, struct arena *arena, struct digests *file)
{
	size_t count = file->points.count - file->answered;
	struct request *requests = arena_new(arena, struct request, count);

	if (file->sketches && !cold_parts_find(&file->cold_parts, &file->object->image))
		return false;
	return requests &&
	       vec_push(files, (struct point_task){ file, requests, requests + count, 0 });
}

bool answer_points(struct digests *const *files, size_t count, unsigned int threads,
		   bool keep_landings)
{
	struct point_job job = { .keep_landings = keep_landings };
	struct arena arena = {};
	task_vec waiting = {};

	for (size_t i = 0; i < count; i++)
		if (has_waiting_points(files[i]) && !add_file(&waiting, &arena, files[i]))
			job.failed = true;
	plan(&job, &waiting, plan_search);
	run_in_parallel(threads, job.tasks.count, find_routines, &job);
	plan(&job, &waiting, plan_analysis);
	vec_sort(&job.tasks, largest_first);
	run_in_parallel(threads, job.tasks.count, digest_routines, &job);
	for (size_t i = 0; i < waiting.count && !job.failed; i++) {
		struct digests *file = waiting.at[i].file;

		file->answered = file->points.count;
		file->changed = true;
	}
	vec_free(&job.tasks);
	vec_free(&waiting);
	arena_free(&arena);
	return !job.failed;
}
