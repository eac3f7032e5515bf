/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Reads the changed lines from a diff that git wrote with --unified=0 and --no-prefix. */
#ifndef REPORTS_DIFF_H
#define REPORTS_DIFF_H

#include "harness/support/support.h"

struct changed_line {
	const char *path;
	unsigned int number;
	/* Without its indentation. NULL where lines were only removed, after the line @number. */
	const char *code;
};

/* Returns struct changed_line *, in the diff's order. */
GPtrArray *diff_read(const char *path, GError **error);

#endif
