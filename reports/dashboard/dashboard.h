/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The static site. Every link in it is relative, and it has no script. */
#ifndef REPORTS_DASHBOARD_H
#define REPORTS_DASHBOARD_H

#include "reports/gate.h"

/* The files of a run that the site keeps a copy of, below logs/. */
#define RUN_FILES \
	"console.log", "results.ktap", "host.ktap", "run.json", "score.json", COMPARISON_FILE

/* site.c: writes as many of the files as it can, and reports the first error. */
bool site_write(const struct gate *gate, const GPtrArray *history, const char *folder,
		GError **error);
const char *test_log_path(const struct run *run, const struct test *test);
/* NULL if the part has no such file. */
const char *part_file_path(const struct part *part, const char *file);

/* page.c: index.html, of which each function below writes one section. */
void put_page(GString *out, const struct gate *gate, const GPtrArray *history);
void put_heading(GString *out, const char *id, const char *title, const char *note);

/* tests.c */
void put_matrix(GString *out, const struct gate *gate);
void put_failures(GString *out, const struct gate *gate);

/* patch.c: only for runs that were compared with their base. */
bool has_patch(const struct gate *gate);
void put_patch(GString *out, const struct gate *gate);

/* covered.c */
void put_change(GString *out, const struct gate *gate);
void put_coverage(GString *out, const struct gate *gate);
void put_unique_lines(GString *out, const struct gate *gate);

/* accuracy.c */
void put_accuracy(GString *out, const struct gate *gate);

/* trends.c */
void put_trends(GString *out, const GPtrArray *history);

#endif
