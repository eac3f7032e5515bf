/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* One line of the verdict, with its details. */
#ifndef REPORTS_CHECK_H
#define REPORTS_CHECK_H

#include "reports/run.h"

struct check {
	const char *title;
	/* The section of the dashboard that has the details. */
	const char *section;
	/* OUTCOME_SKIP for what was not judged. */
	enum outcome outcome;
	const char *summary;
	GPtrArray *details;
};

#define add_detail(check, ...) g_ptr_array_add((check)->details, (char *)text(__VA_ARGS__))

/* Appends a check that has passed so far to @checks. */
struct check *check_add(GPtrArray *checks, const char *title, const char *section);
G_GNUC_PRINTF(3, 4)
void conclude(struct check *check, enum outcome outcome, const char *format, ...);

#endif
