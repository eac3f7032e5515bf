// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Analyses the routine of an instruction, and keeps the rows of that one instruction. */
#include "lib/walk/points.h"

#include <errno.h>

#include "lib/elf/code_map.h"
#include "lib/walk/walk.h"

int points_start(struct dws_object *object, struct dws_error *error)
{
	return walk_start(&(struct walk){ .object = object, .error = error }, NULL);
}

static bool keep_rows(struct worker *worker, uint64_t pc, struct point *point)
{
	const row_vec *rows = &worker->rows;
	size_t end = vec_count_up_to(rows, pc, pc), first = end;

	while (first && rows->at[first - 1].pc == pc)
		first--;
	point->row_count = end - first;
	if (first < end)
		point->rows = arena_copy(&worker->analyst.store.arena, &rows->at[first],
					 point->row_count * sizeof(*point->rows));
	return !worker->analyst.store.arena.failed;
}

static int analyse_at(struct worker *worker, uint64_t pc)
{
	const struct code *code = &worker->analyst.code;
	struct routine routine;

	if (!routine_or_replacement_at(worker->analyst.debug, code->kernel_edges, pc, &routine))
		return -ERANGE;
	if (!worker->has_routine || !same_routine(&routine, &worker->routine)) {
		rows_cut(&worker->rows, 0);
		worker->routine = routine;
		worker->has_routine = analyse(&worker->analyst, &routine,
					      (struct answer_options){ 0 }, &worker->rows);
	}
	if (!worker->has_routine)
		return -ENOMEM;
	return !code->too_long && step_at(code, pc) == NO_INDEX &&
			       code_mode_at(code->image, pc) != MODE_DATA ?
		       -EILSEQ :
		       0;
}

static int answer(struct worker *worker, struct point *point)
{
	const struct code *code = &worker->analyst.code;
	uint64_t pc = point->pc & ~(uint64_t)code->image->arch->mode_bits;
	int status = analyse_at(worker, pc);

	if (status)
		return status;
	point->preceding = point->shift ? preceding_access(code, pc, &pc) : PRECEDING_IN_DOUBT;
	return point->preceding == PRECEDING_NONE || keep_rows(worker, pc, point) ? 0 : -ENOMEM;
}

void point_answer(struct dws_object *object, unsigned int thread, struct point *point)
{
	struct worker *worker = worker_of(object, thread);

	point->status = worker ? answer(worker, point) : -ENOMEM;
}

int point_visit(struct dws_object *object, const struct point *point, dws_access_fn *visit,
		void *context)
{
	struct walk walk = { .object = object, .visit = visit, .context = context };

	return walk_end(&walk, walk_rows(&walk, point->rows, point->row_count,
					 (struct range){ 0, UINT64_MAX }));
}
