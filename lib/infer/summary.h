/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * What the analysis of one routine tells the analysis of others. A summary depends on no other
 * summary. So it is the same whoever asks for it, and the analyses nest only one deep.
 */
#ifndef LIB_INFER_SUMMARY_H
#define LIB_INFER_SUMMARY_H

#include "lib/code/code.h"
#include "lib/typedb/layout.h"

struct analysis;

/* A register that holds a pointer. A view of void stands for null. */
struct cell_view {
	struct view view;
	uint8_t cell;
	bool is_variable; /* It points to a variable, which may be storage for any type. */
};

/* A call of a function that no other unit can name. */
struct local_call {
	uint64_t target;
	const struct cell_view *arguments;
	size_t count;
};

/* While the bits @mask of a tag were @value, the routine used the variant @choice. */
struct tag_use {
	uint64_t subject; /* a hash of the union or the header, and of where the tag lies */
	uint64_t mask, value;
	uint64_t choice;
};

struct summary {
	struct view result;		  /* what all paths return */
	VEC(struct cell_view) parameters; /* untyped parameters, as all paths use them */
	VEC(struct local_call) calls;	  /* by target */
	VEC(struct tag_use) tag_uses;
};

/* Among the callers of a function, this stands for whoever gets its address. */
#define UNKNOWN_CALLER UINT64_MAX

typedef VEC(uint64_t) address_vec;

/* Where an analysis gets the summaries of other routines. */
struct summary_source {
	/* Returns the summary of the routine at @entry, which is empty past a limit. Never NULL. */
	const struct summary *(*summary_at)(struct summary_source *source, uint64_t entry);
	/* The entries of the home unit's routines that call @entry; NULL if they are not known. */
	const address_vec *(*callers_of)(struct summary_source *source, struct analysis *an,
					 uint64_t entry);
};

#endif
