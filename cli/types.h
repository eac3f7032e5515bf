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
	const char *operand; /* for the warning if it makes no access, or NULL for no warning */
};

typedef VEC(struct span) span_vec;

/*
 * types_operands.c: finds the spans that the operands name, in address order, and returns the exit
 * status. After a bad line of standard input, the spans of the other lines are kept. After a bad
 * argument, none is.
 */
int resolve_operands(struct dws_object *object, const char *path, const operand_vec *operands,
		     span_vec *spans);

#endif
