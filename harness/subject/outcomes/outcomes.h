/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The commands of perf-outcomes. */
#ifndef HARNESS_SUBJECT_OUTCOMES_OUTCOMES_H
#define HARNESS_SUBJECT_OUTCOMES_OUTCOMES_H

#include "harness/subject/outcomes/record.h"
#include "reports/comparison.h"

#define FORMAT_VERSION "1"
#define FORMAT_LINE "version " FORMAT_VERSION

/* listed.c */

/* Each is a pattern, one space and a point. A file that is not there yet lists nothing. */
char **read_expected(const char *path, GError **error);
bool write_tidy(const char *from, const char *to, GError **error);

/* expect.c */

/*
 * Renews the lines of the tests that ran, and keeps those of the others in @list, the file of all
 * tests. Refuses a run in which a test did not finish.
 */
bool write_expected(struct record *record, const char *list, const char *path, GError **error);
/* What any of the runs in @folders fails, or does not answer. */
bool write_tolerated(char *const *folders, const char *path, GError **error);

/* compare.c */

void compare(struct comparison *comparison, const struct record *base, const struct record *now);
void print_comparison(const struct comparison *comparison, const char *run);

#endif
