/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* An analyst holds all that one thread needs to turn one routine after another into rows. */
#ifndef LIB_ANSWER_ANALYST_H
#define LIB_ANSWER_ANALYST_H

#include "lib/answer/answer.h"
#include "lib/answer/rows.h"
#include "lib/answer/summaries.h"

struct answer_options {
	rule_set rules_off;
	bool explain;
};

/*
 * A store to a slot that has no variable. It is a spill, or an outgoing argument if the routine
 * never loads the slot.
 */
struct stack_store {
	size_t row;
	int64_t offset;
};

/* A row whose type is no aggregate, with the source of its address. */
struct bare_row {
	size_t row;
	uint32_t source;
	bool is_indexed;
};

struct analyst {
	struct debug *debug;
	struct budget budget;

	/* The stages, in order. @code keeps the last routine until the next one starts. */
	struct locals locals;
	struct code code;
	struct callees callees;
	struct analysis analysis;
	struct answer_store store;
	struct summaries summaries;

	struct answer_options options;
	row_vec *rows;
	size_t first_row;
	const char *function_name; /* or NULL */
	struct write_back write_back;
	struct routine_notes notes;
	VEC(struct stack_store) stack_stores;
	VEC(struct bare_row) bare_rows;
};

/* A zeroed analyst can be closed. */
void analyst_open(struct analyst *analyst, struct debug *debug,
		  const struct kernel_edges *kernel_edges);
void analyst_close(struct analyst *analyst);
/*
 * Adds a row for each access of the routine, in address order. The rows point into the analyst.
 * Returns false when memory runs out.
 */
must_check bool analyse(struct analyst *analyst, const struct routine *routine,
			struct answer_options options, row_vec *rows);

/*
 * An analyst's assistant runs these two in the middle of another analysis, so they free no home.
 * Each returns false when memory runs out.
 */
must_check bool summarise(struct analyst *analyst, const struct routine *routine,
			  rule_set rules_off, struct summary *summary);
/* Decodes the routine into the analyst's code. A routine that is too long gets no steps. */
must_check bool decode_routine(struct analyst *analyst, const struct routine *routine);

/* row.c. write_row() is the analysis's access_fn, and its context is the analyst. */
access_fn write_row;
/* Adds an unknown row for each access in the code, for a routine that is past a limit. */
code_overflow_fn add_unanswered_rows;
/* Marks the stores of outgoing arguments, which are known only once all blocks have run. */
void mark_arguments(struct analyst *analyst);

/* sources.c. Call note_source() for each row that is written, and name_sources() at the end. */
void note_source(struct analyst *analyst, const struct question *question, size_t row);
void name_sources(struct analyst *analyst);

#endif
