/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * Labels give a type to the allocations whose statement does not show one. Their file has a line
 * "PLACE [TEXT] = TYPE" for each; docs/accuracy.md describes the three parts.
 */
#ifndef CASES_TOOLS_ORACLE_LABELS_H
#define CASES_TOOLS_ORACLE_LABELS_H

#include "cases/tools/oracle/extent.h"

/* These two stand in the place of a type. */
#define LABEL_CALLER "caller"
#define LABEL_NONE "none"

struct label {
	char *place, *text, *type;
	struct shape shape;
};

/* An array of struct label, or NULL. */
GArray *labels_read(const char *path, GError **error);

/* The first label for a statement in a function of a file, or NULL. */
const struct label *labels_find(const GArray *labels, const char *function, const char *file,
				const char *statement);

#endif
