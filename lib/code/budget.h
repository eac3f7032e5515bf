/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The memory and the work that one routine may take, which all stages of its analysis share. */
#ifndef LIB_CODE_BUDGET_H
#define LIB_CODE_BUDGET_H

#include "util/arena.h"
#include "util/vec.h"

#define MAX_LIST_BYTES (256 << 20)
#define MAX_STATE_BYTES (1 << 30)
#define MAX_WORK (1 << 30) /* in visits of a fact, an edge or a table entry */

struct budget {
	struct arena arena; /* Its flags tell whether memory ran out or a limit was passed. */
	uint64_t work;
};

/* Starts another routine. */
static inline void budget_renew(struct budget *budget)
{
	arena_reset(&budget->arena);
	budget->arena.limit = budget->work = 0;
}

static inline bool has_failed(const struct budget *budget)
{
	return budget->arena.failed;
}

/* Notes a lack of memory unless @success is set, and returns @success. */
static inline bool note_success(struct budget *budget, bool success)
{
	budget->arena.failed |= !success;
	return success;
}

/* Stops the analysis as a lack of memory would, but only for this routine. Returns false. */
static inline bool give_up(struct budget *budget)
{
	budget->arena.failed = budget->arena.past_limit = true;
	return false;
}

/* Clears a failure that was only a limit. Returns false if memory has run out. */
static inline bool forgive_limit(struct budget *budget)
{
	if (budget->arena.past_limit)
		budget->arena.failed = budget->arena.past_limit = false;
	return !has_failed(budget);
}

static inline bool spend(struct budget *budget, uint64_t work)
{
	budget->work += work;
	return budget->work <= MAX_WORK || give_up(budget);
}

/* Pushes onto one of the routine's arrays, and notes a failure. */
#define push_or_fail(budget, vec, ...)                                     \
	((vec)->count >= MAX_LIST_BYTES / sizeof(__typeof__(*(vec)->at)) ? \
		 give_up(budget) :                                         \
		 note_success(budget, vec_push(vec, __VA_ARGS__)))

#endif
