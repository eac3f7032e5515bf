/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * Random statements on a record's random members. They expect a variable "unsigned int acc",
 * which takes what they read and gives what they write.
 */
#ifndef CASES_TOOLS_GEN_STATEMENT_H
#define CASES_TOOLS_GEN_STATEMENT_H

#include "cases/tools/gen/record.h"

enum usage {
	USE_READ = 1,
	USE_WRITE = 2,
	USE_BOTH = USE_READ | USE_WRITE
};

/*
 * @pointer is a C expression such as "p", "p->next" or "&table[i]". The record that it points to
 * must have been zeroed, and its random members changed only by these statements since.
 */
void emit_statement(struct program *program, GString *out, unsigned int depth, const char *pointer,
		    const struct record *record, enum usage usage);

#endif
