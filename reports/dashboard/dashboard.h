/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The static site. Every link in it is relative, and it has no script. */
#ifndef REPORTS_DASHBOARD_H
#define REPORTS_DASHBOARD_H

#include "reports/gate.h"

/* The files of a run that the site keeps a copy of, below logs/. */
#define RUN_FILES                                                                              \
	"console.log", "results.ktap", "host.ktap", "run.json", "score.json", COMPARISON_FILE, \
		LAYOUTS_FILE

/* A list shows this many items, and any others start folded. */
#define MAX_OPEN_ITEMS 5

/* The attributes of an element that may scroll, which a keyboard must be able to reach. */
#define SCROLLS(label) "tabindex=\"0\" role=\"region\" aria-label=\"" label "\""

/* site.c: writes as many of the files as it can, and reports the first error. */
bool site_write(const struct gate *gate, const GPtrArray *history, const char *folder,
		GError **error);
const char *test_log_path(const struct run *run, const struct test *test);
/* NULL if the part has no such file. */
const char *part_file_path(const struct part *part, const char *file);

/* page.c: index.html, of which each function below writes one section. */
void put_page(GString *out, const struct gate *gate, const GPtrArray *history);
void put_heading(GString *out, const char *id, const char *title, const char *note);
/* Opens the document and its head, for the source view too. */
void put_page_start(GString *out, const char *title);
const char *page_style(void);
/* @items holds strings. */
void put_list(GString *out, const GPtrArray *items);

/* tests.c */
void put_matrix(GString *out, const struct gate *gate);
/* "passed", "failed", "skipped" or "failed as expected". */
const char *outcome_word(enum outcome outcome);

/* failures.c: a test that failed, or that has a remark, gets the anchor test_id(). */
void put_failures(GString *out, const struct gate *gate);
bool has_remark(const struct test *test);
void put_remarks(GString *out, const struct gate *gate);

/* patch.c: only for runs that were compared with their base. */
bool has_patch(const struct gate *gate);
void put_patch(GString *out, const struct gate *gate);

/* layouts.c: only for runs whose structs were compared with their base. */
bool has_layouts(const struct gate *gate);
void put_layouts(GString *out, const struct gate *gate);
/* Writes both values with an arrow between them, or just one if they are equal or one is NULL. */
void put_transition(GString *out, const char *old, const char *new);

/* hot.c: only for runs with a profile. */
bool has_hot_structs(const struct gate *gate);
void put_hot_structs(GString *out, const struct gate *gate);

/* mutants.c: only where these sources have been mutated. */
void put_mutants(GString *out, const struct gate *gate);

/* covered.c */
/* @label links to the line in the source view of @measure. */
void put_source_link(GString *out, const struct measure *measure, const char *path,
		     unsigned int line, const char *label);
void put_change(GString *out, const struct gate *gate);
void put_coverage(GString *out, const struct gate *gate);
void put_unique_lines(GString *out, const struct gate *gate);

/* ranking.c */

struct rank {
	const char *label;
	/* The link is relative to the folder of a measure in the source view. */
	const char *page;
	struct totals totals;
};

/* Both return struct rank *, the most missed lines first. */
GPtrArray *rank_folders(const GPtrArray *folders);
GPtrArray *rank_sources(const GPtrArray *sources);
/* @kind is "folder" or "file", and @view is the relative path to the measure's folder. */
void put_ranking(GString *out, const char *kind, const GPtrArray *ranks, const char *view,
		 unsigned int limit);
/* Opens a table, each of whose rows is a heading of the caller's and then put_totals(). */
void put_totals_head(GString *out, const char *first);
void put_totals(GString *out, struct totals totals, const struct floor *floor);
/* Writes one table cell. @floor is in tenths of a percent, or 0 for no floor. */
void put_ratio(GString *out, struct ratio ratio, unsigned int floor);
const char *scope_label(const GPtrArray *scope);

/* view.c: the source view, with a folder for each measure below @folder. */
bool view_write(const struct gate *gate, const char *folder, GError **error);
/* Both return a link from the folder of a measure. Line 12 of a source has the anchor L12. */
const char *folder_page(const char *path);
const char *source_page(const char *path);

/* accuracy.c: only where a scorecard was judged, or is missing. */
bool has_accuracy(const struct gate *gate);
void put_accuracy(GString *out, const struct gate *gate);

/* trends.c */
void put_trends(GString *out, const GPtrArray *history);
/* The commit of a record of the history, as commit_label() has it. */
const char *record_label(json_object *record);

/* flaky.c */
void put_flaky(GString *out, const GPtrArray *history);

/* listing.c: names the first few of the tests that reached a line. */
const char *tests_text(const GPtrArray *tests);

#endif
