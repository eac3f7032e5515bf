/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The facts of a routine: where the debug info says that a pointer variable is. */
#ifndef LIB_INFER_FACTS_H
#define LIB_INFER_FACTS_H

#include "lib/dwarf/locals.h"
#include "lib/infer/domain/value.h"

struct analysis;

enum fact_kind {
	FACT_POINTER,
	/* These have no view, and hold only before their first step. */
	FACT_INTEGER,
	FACT_UNION, /* The register holds a union of several kinds of word. */
};

/* Over some steps of one block, a register points at @view; or a slot, if it is @stored. */
struct fact {
	struct view view;
	uint32_t block;
	uint32_t first_step, end_step; /* equal for a fact that holds only between two steps */
	uint32_t variable;
	int32_t slot_offset; /* from @cell or the CFA; for a union, its offset in the variable */
	uint8_t cell;
	uint8_t kind; /* enum fact_kind */
	bool stored;
	bool early;	   /* the register may not hold the variable yet */
	bool unless_frame; /* the fact is void while @cell serves as the frame pointer */
};

struct facts {
	VEC(struct fact) list, unsorted; /* @list is sorted by block */
	VEC(const struct binding *) sums;
};

struct block_facts {
	uint32_t first, count;
	uint64_t starts;	 /* a bit for each step at which a fact starts */
	uint64_t lasting_cells;	 /* the cells of the facts that last longer than a step */
	uint64_t cells_on_entry; /* the cells of the facts that hold at the first step */
};

void place_facts(struct analysis *an);
void facts_free(struct facts *facts);

/* Whether a fact starts at the block's @nth step, or has its cell among those just @written. */
static inline bool has_facts_due(const struct block_facts *facts, uint32_t nth, uint64_t written)
{
	return (facts->starts >> nth & 1) || (facts->lasting_cells & written);
}

/* Applies the facts that are due before the current step. */
void apply_facts(struct analysis *an, uint64_t written);
/*
 * Finds what the register or stored word of @binding points at. Returns false if that is unknown.
 */
bool view_of_binding(const struct analysis *an, const struct binding *binding, struct view *view);
/* Types @address, the value of @sum, if a variable is said to be that sum. */
void learn_sum(struct analysis *an, const struct sum *sum, struct value *address);
/*
 * Returns the next fact on @value after @last, or the first if @last is NULL. Sets *@view to what
 * the fact says that @value points at.
 */
const struct fact *next_fact_on(const struct analysis *an, const struct value *value,
				const struct fact *last, struct view *view);
/* Returns the name of a pointer variable that holds @value now, or NULL. */
const char *variable_holding(const struct analysis *an, const struct value *value);

#endif
