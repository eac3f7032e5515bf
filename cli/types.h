/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The parts of `dwarfscope types`. */
#ifndef CLI_TYPES_H
#define CLI_TYPES_H

#include <dwarfscope/types.h>

#include "cli/cli.h"
#include "cli/operand.h"

struct printer {
	struct dws_object *object;
	enum format format;
	bool lines;
	bool explain;
	uint64_t rows;
};

/* types_rows.c: a dws_access_fn for a struct printer. */
int print_row(const struct dws_access *access, void *context);

/* types_rules.c: lists the rules, and returns the exit status. */
int print_rules(enum format format);

struct tally {
	uint64_t all, non_stack;
};

struct reason_tally {
	const char *reason;
	struct tally tally;
};

struct stats {
	struct tally total;
	struct tally statuses[DWS_STATUS_UNKNOWN + 1];
	VEC(struct reason_tally) reasons;
};

/* types_stats.c: a dws_access_fn for a struct stats, which starts zeroed. */
int count_access(const struct dws_access *access, void *context);
void print_stats(struct stats *stats, enum format format);
void free_stats(struct stats *stats);

struct span {
	uint64_t start, end;
	const char *operand; /* NULL if it may well make no access */
};

typedef VEC(struct span) span_vec;

/*
 * types_operands.c: what the operands name, in address order. Returns the exit status. A bad line
 * of standard input leaves the spans of the others, and a bad argument leaves none.
 */
int resolve_operands(struct dws_object *object, const char *path, const operand_vec *operands,
		     span_vec *spans);

#endif
