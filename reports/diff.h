/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Reads the changed lines from a diff that git wrote with --unified=0 and --no-prefix. */
#ifndef REPORTS_DIFF_H
#define REPORTS_DIFF_H

#include "harness/support/support.h"

struct changed_line {
	const char *path;
	unsigned int number;
	/* The line without its indentation, or NULL if lines were only removed after @number. */
	const char *code;
};

/* Returns struct changed_line *, in the diff's order. */
GPtrArray *diff_read(const char *path, GError **error);

#endif
