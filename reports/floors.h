/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * The committed coverage floors. Their file has a line `NAME LINES BRANCHES` for each architecture,
 * and one for "merged".
 */
#ifndef REPORTS_FLOORS_H
#define REPORTS_FLOORS_H

#include "reports/coverage.h"

struct floor {
	const char *name;
	/* In tenths of a percent. */
	unsigned int lines;
	unsigned int branches;
	/* The index of the floor's line in the file. */
	unsigned int position;
};

struct floors {
	const char *path;
	/* The file's lines, so that comments survive a raise. */
	GPtrArray *text;
	/* struct floor * */
	GPtrArray *rows;
};

/* Starts an empty set of floors, for a file that does not exist yet. */
void floors_start(struct floors *floors, const char *path);
bool floors_read(struct floors *floors, const char *path, GError **error);
const struct floor *floors_find(const struct floors *floors, const char *name);
/* Lifts or adds a floor to just under @reached, never lowers one, and returns what it did. */
const char *floors_raise(struct floors *floors, const char *name, struct totals reached);
bool floors_write(const struct floors *floors, GError **error);
const char *floor_text(unsigned int permille);
/* A folder's floor is named with a slash, so that it cannot be taken for that of a run. */
const char *folder_floor_name(const char *folder);

#endif
