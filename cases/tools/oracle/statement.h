/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Reads from the source which type a statement of C or C++ allocates. */
#ifndef CASES_TOOLS_ORACLE_STATEMENT_H
#define CASES_TOOLS_ORACLE_STATEMENT_H

#include "cases/tools/oracle/binary.h"
#include "cases/tools/oracle/extent.h"
#include "cases/tools/oracle/reader.h"

/* A type that a block may have. */
struct guess {
	const struct layout *type;
	struct shape shape;
};

/* Adds a guess for each type that is called @name, or for the frame's template parameter. */
void guess_by_name(GArray *guesses, struct reader *reader, const struct frame *frame,
		   const char *name, struct shape shape);

/* Adds a guess for each type that @statement, which is at @frame, may allocate. */
void guess_by_statement(GArray *guesses, struct reader *reader, const struct frame *frame,
			const char *statement);

/* A table that keeps the files which statement_at() has read. */
GHashTable *sources_new(void);

/*
 * Returns the statement at the frame's line without comments and strings, or "" if there is none.
 * The caller frees it.
 */
char *statement_at(GHashTable *sources, const struct frame *frame);

#endif
