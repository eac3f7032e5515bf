/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Recordings with a sample at each byte of a file's functions, and reports on them as text. */
#ifndef CASES_UNIT_SUPPORT_SAMPLED_H
#define CASES_UNIT_SUPPORT_SAMPLED_H

#include "cases/unit/support/recorded.h"

/*
 * Saves as the scratch file @name a recording of imprecise samples in the ELF file at @path: in its
 * functions whose names start with @prefix. Each sample has a weight of its own.
 */
const char *record_functions(const char *name, const char *path, const char *prefix);

struct sampled {
	struct dws_recording *recording;
	struct dws_report *report;
};

#define cleanup_sampled cleanup(close_sampled)
/* @options need no size. */
struct sampled open_sampled(const char *recording, struct dws_report_options options);
void close_sampled(struct sampled *sampled);

/* These have a line for each row, and live until the test ends. */
const char *rows_in_full(const struct dws_rows *rows);
/* It starts with the first event's counts of shifted samples. */
const char *table_in_full(struct dws_report *report, uint32_t keys);
/* Fails the test at the first line that differs. */
void assert_same_lines(const char *got, const char *expected);

#endif
