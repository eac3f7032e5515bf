/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The committed floors for exact answers and ceilings for wrong ones. */
#ifndef HARNESS_ORACLE_FLOORS_H
#define HARNESS_ORACLE_FLOORS_H

#include "harness/oracle/card.h"

/* floors_file.c: a mistake in the file is an error that starts with file:line. */
GKeyFile *floors_load(const char *path, GError **error);

/* Adds to the card's problems, and to its notes where the floors are another toolchain's. */
void floors_check(const char *path, struct card *card);

/* Tightens the floors in @path to what the score.json @scorecard reached, and says what moved. */
bool floors_raise(const char *path, const char *scorecard, GString *said, GError **error);

#endif
