/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The committed floors for exact answers and ceilings for wrong ones. */
#ifndef REPORTS_ACCURACY_FLOORS_H
#define REPORTS_ACCURACY_FLOORS_H

#include "harness/support/support.h"

struct accuracy_floor {
	unsigned int exact, wrong;
	/* The toolchain has no floor of its own, and this one is derived from the others. */
	bool borrowed;
};

/* accuracy_floors_file.c: a mistake in the file is an error that starts with file:line. */
GKeyFile *accuracy_floors_read(const char *path, GError **error);

/* Finds the floor for one kind of @programs. Returns false if @arch has none for that kind. */
bool accuracy_floor_find(GKeyFile *floors, const char *arch, const char *programs,
			 const char *toolchain, struct accuracy_floor *floor);

/* Checks a score.json against the floors. The arrays get strings for g_free(). */
void accuracy_floors_check(GKeyFile *floors, json_object *scorecard, GPtrArray *problems,
			   GPtrArray *notes);

/*
 * Like accuracy_floors_check(), for a run that judged only some kinds of program. A kind without a
 * floor gets only a note.
 */
void accuracy_floors_check_judged(GKeyFile *floors, json_object *scorecard, GPtrArray *problems,
				  GPtrArray *notes);

/* Tightens the floors in @path to what the score.json @scorecard reached, and says what moved. */
bool accuracy_floors_raise(const char *path, json_object *scorecard, GString *said, GError **error);

#endif
