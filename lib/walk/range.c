// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Walks a range of addresses. The rows are kept, as callers ask about the same functions again. */
#include <inttypes.h>

#include "lib/api.h"
#include "lib/elf/code_map.h"
#include "lib/walk/walk.h"

#define MAX_KEPT_BYTES (32 << 20)
/* A generous guess at the size of an explanation, which saves measuring each one. */
#define EXPLANATION_BYTES 256

struct instruction {
	uint64_t pc;
};

struct kept_routine {
	size_t first_row, row_count;
	VEC(struct instruction) instructions; /* in the arena; none if the routine is too long */
	bool too_long;
};

void kept_routines_free(struct kept_routines *kept)
{
	table_free(&kept->routines);
	table_free(&kept->names);
	arena_free(&kept->arena);
	rows_free(&kept->rows);
	kept->arena.failed = false;
}

static bool is_full(const struct kept_routines *kept)
{
	size_t row_size = sizeof(struct row) + (kept->options.explain ? EXPLANATION_BYTES : 0);

	return kept->arena.used + kept->rows.count * row_size > MAX_KEPT_BYTES;
}

static uint64_t key_of(const struct routine *routine)
{
	uint64_t key = hash_number(HASH_START, die_ref_key(routine->die));

	return routine->die.distance ? key : hash_number(key, routine->part.start);
}

static const struct kept_routine *keep(struct access_walk *walk, const struct routine *routine)
{
	struct worker *worker = worker_of(walk->object, 0);
	struct kept_routines *kept = walk->kept;
	struct kept_routine *entry;
	const struct code *code;

	if (is_full(kept)) {
		walk->symbol = NULL;
		kept_routines_free(kept);
	}
	entry = worker ? arena_new(&kept->arena, struct kept_routine, 1) : NULL;
	if (!entry)
		return NULL;
	entry->first_row = kept->rows.count;
	if (!analyse(&worker->analyst, routine, walk->options, &kept->rows))
		return NULL;
	code = &worker->analyst.code;
	entry->row_count = kept->rows.count - entry->first_row;
	entry->too_long = code->too_long;
	entry->instructions.at = arena_new(&kept->arena, struct instruction, code->steps.count);
	if (!entry->instructions.at)
		return NULL;
	vec_for_each(step, &code->steps)
		entry->instructions.at[entry->instructions.count++].pc = step->pc;
	return table_put(&kept->routines, key_of(routine), entry) ? entry : NULL;
}

/* NULL when memory runs out. */
static const struct kept_routine *rows_of(struct access_walk *walk, const struct routine *routine)
{
	return table_find(&walk->kept->routines, key_of(routine)) ?: keep(walk, routine);
}

static bool is_inside_instruction(const struct image *image, const struct kept_routine *routine,
				  uint64_t pc)
{
	size_t after = vec_count_up_to(&routine->instructions, pc, pc);

	return !routine->too_long && (!after || routine->instructions.at[after - 1].pc != pc) &&
	       code_mode_at(image, pc) != MODE_DATA;
}

static int refuse(const struct access_walk *walk, int code, uint64_t pc)
{
	return fail(walk->error, code, "%s: address %#" PRIx64 " is %s", walk->object->image.path,
		    pc, code == -ERANGE ? "not in its code" : "inside an instruction");
}

static int walk_range(struct access_walk *walk, struct range range)
{
	struct dws_object *object = walk->object;
	const struct kernel_edges *edges = &object->types->kernel_edges;
	const struct kept_routine *kept;
	struct routine routine;
	int result = 0;

	range.start &= ~(uint64_t)object->image.arch->mode_bits;
	if (!routine_or_replacement_at(&object->debug, edges, range.start, &routine))
		return refuse(walk, -ERANGE, range.start);
	kept = rows_of(walk, &routine);
	if (kept && is_inside_instruction(&object->image, kept, range.start))
		return refuse(walk, -EILSEQ, range.start);
	while (kept) {
		struct range part = { range.start, min(range.end, routine.part.end) };

		if (kept->row_count)
			result = walk_rows(walk, &walk->kept->rows.at[kept->first_row],
					   kept->row_count, part);
		if (result || part.end == range.end)
			return result;
		range.start = image_next_code(&object->image, part.end);
		if (range.start >= range.end ||
		    !routine_or_replacement_at(&object->debug, edges, range.start, &routine))
			return 0;
		kept = rows_of(walk, &routine);
	}
	return walk_out_of_memory(walk);
}

int dws_types_range(struct dws_object *object, uint64_t start, uint64_t end,
		    const struct dws_types_options *options, dws_access_fn *visit, void *context,
		    struct dws_error *error)
{
	struct access_walk walk = {
		.object = object, .visit = visit, .context = context, .error = error
	};
	int result = walk_start(&walk, options);

	if (result)
		return walk_end(&walk, result);
	walk.kept = &object->types->kept;
	if (walk.kept->options.explain != walk.options.explain ||
	    walk.kept->options.rules_off != walk.options.rules_off)
		kept_routines_free(walk.kept);
	walk.kept->options = walk.options;
	return walk_end(&walk, walk_range(&walk, (struct range){ start, end }));
}
