// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Gives each thread its own view of an object, and keeps the rows of one instruction. */
#include "lib/walk/points.h"

#include <errno.h>

#include "lib/walk/walk.h"

int points_start(struct dws_object *object, struct dws_error *error)
{
	return walk_start(&(struct walk){ .object = object, .error = error }, NULL);
}

/* NULL when memory runs out. */
static struct analyst *analyst_of(struct dws_object *object, unsigned int thread)
{
	struct types_cache *cache = object->types;
	struct helper_thread *helper = cache->helpers[thread];

	if (!thread)
		return &cache->own;
	if (helper)
		return &helper->analyst;
	helper = calloc(1, sizeof(*helper));
	if (helper && !helper_open(helper, object)) {
		helper_close(helper);
		free(helper);
		return NULL;
	}
	cache->helpers[thread] = helper;
	return helper ? &helper->analyst : NULL;
}

static bool keep_rows(struct rows *rows, uint64_t pc, struct point *point)
{
	size_t end = vec_count_up_to(&rows->list, pc, pc), first = end;

	while (first && rows->list.at[first - 1].pc == pc)
		first--;
	point->row_count = end - first;
	if (first < end)
		point->rows = arena_copy(&rows->arena, &rows->list.at[first],
					 point->row_count * sizeof(*point->rows));
	return !rows->arena.failed;
}

static int answer(struct analyst *analyst, struct point *point)
{
	uint64_t pc = point->pc & ~(uint64_t)analyst->analysis.image->arch->mode_bits;
	struct routine routine;
	int status = analyse_at(analyst, pc, false, &routine);

	if (status)
		return status;
	point->preceding =
		point->shift ? preceding_access(&analyst->analysis, pc, &pc) : PRECEDING_IN_DOUBT;
	return point->preceding == PRECEDING_NONE || keep_rows(&analyst->rows, pc, point) ? 0 :
											    -ENOMEM;
}

void point_answer(struct dws_object *object, unsigned int thread, struct point *point)
{
	struct analyst *analyst = analyst_of(object, thread);

	point->status = analyst ? answer(analyst, point) : -ENOMEM;
}

int point_visit(struct dws_object *object, const struct point *point, dws_access_fn *visit,
		void *context)
{
	struct walk walk = { .object = object, .visit = visit, .context = context };

	return walk_end(&walk, walk_rows(&walk, point->rows, point->row_count,
					 (struct range){ 0, UINT64_MAX }));
}
