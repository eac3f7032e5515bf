/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Line, branch and function counts by source file, and the lcov tracefiles that hold them. */
#ifndef REPORTS_COVERAGE_H
#define REPORTS_COVERAGE_H

#include "harness/subject/subject.h"
#include "harness/support/support.h"

/* Lines are kept in an array, which a damaged line number must not make huge. */
#define MAX_LINE 10000000

/* The reason, if there is one, why a line has no hit other than that it did not run. */
enum doubt {
	DOUBT_NONE,
	DOUBT_UNBUILT,
	/* The kernel's line table does not tell whether it ran. */
	DOUBT_NO_VERDICT,
};

struct line {
	bool executable;
	enum doubt doubt;
	uint64_t hits;
	/* How often each branch was taken, as uint64_t in gcov's order; NULL if there is none. */
	GArray *branches;
	/* The names of the tests that ran it, where those are known; or NULL. */
	GPtrArray *tests;
};

struct function {
	const char *name;
	unsigned int line;
	uint64_t hits;
};

struct source {
	/* The path is relative to the root of the tree, so that results from any machine agree. */
	const char *path;
	/* struct line, indexed by its number. */
	GArray *lines;
	/* struct function */
	GArray *functions;
};

struct coverage {
	/* struct source *, sorted by path. */
	GPtrArray *sources;
};

struct ratio {
	uint64_t hit;
	uint64_t found;
};

struct totals {
	struct ratio lines;
	struct ratio branches;
};

struct folder {
	/* Without a final slash; "." for the root. */
	const char *path;
	/* struct source *: the files directly in the folder. @totals counts only these. */
	GPtrArray *sources;
	struct totals totals;
};

/* In tenths of a percent, rounded down so that nothing short of a floor is shown as reaching it. */
unsigned int ratio_permille(struct ratio ratio);
/* "93.1%", or "-" where nothing was found. */
const char *ratio_text(struct ratio ratio);

/*
 * A scope is a list of the paths that count. Each entry is a folder with its final slash, a file's
 * path, or "" for the whole tree.
 */
GPtrArray *scope_new(const char *const *folders);
bool scope_has(const GPtrArray *scope, const char *path);

struct coverage *coverage_new(void);
void coverage_free(struct coverage *coverage);
typedef struct coverage coverage_t;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(coverage_t, coverage_free)

struct source *coverage_find(const struct coverage *coverage, const char *path);
/* Finds the source or adds it. */
struct source *coverage_source(struct coverage *coverage, const char *path);
struct totals coverage_totals(const struct coverage *coverage, const GPtrArray *scope);
/* Returns an array of struct folder *, which is empty if @coverage is NULL. */
GPtrArray *coverage_folders(const struct coverage *coverage);

struct source *source_new(const char *path);
void source_free(struct source *source);
const char *source_folder(const struct source *source);
/* A line past the end is one that is not executable. */
const struct line *source_line(const struct source *source, unsigned int number);
void source_add_line(struct source *source, unsigned int number, uint64_t hits);
/* Adds an executable line, which is in doubt unless it has a hit. */
void source_add_doubt(struct source *source, unsigned int number, enum doubt doubt);
/* @test must be interned. */
void source_add_test(struct source *source, unsigned int number, const char *test);
/* Whether any line from @first to @last is executable. */
bool source_has_lines(const struct source *source, unsigned int first, unsigned int last);
void source_count_branch(struct source *source, unsigned int number, unsigned int index,
			 uint64_t taken);
void source_add_function(struct source *source, struct function function);
/* The name of the last function that starts at or above the line, or NULL. */
const char *source_function_at(const struct source *source, unsigned int number);
struct totals source_totals(const struct source *source);
struct ratio line_branches(const struct line *line);
void totals_add(struct totals *sum, struct totals more);

enum merge {
	MERGE_ALL,
	/*
	 * This is for a sanitizer build, whose checks add branches that no other build has. If a
	 * line has different numbers of branches in two builds, those of the added build count only
	 * if it alone ran the line.
	 */
	MERGE_MATCHING_BRANCHES,
};

void source_merge(struct source *into, const struct source *from, enum merge how);
/* Adds the counts of the sources in @scope. */
void coverage_merge(struct coverage *into, const struct coverage *from, const GPtrArray *scope,
		    enum merge how);

/* tracefile.c */

/* Adds the counts in a tracefile of lcov 1.16 or 2.x, for the sources in the subject's folders. */
bool tracefile_read(struct coverage *coverage, const char *path, GError **error);
/* Writes what lcov 1.16, lcov 2.x and diff-cover all read. Each path gets @prefix. */
bool tracefile_write(const struct coverage *coverage, const char *prefix, const char *path,
		     GError **error);

/* reach.c: the file that goes with the tracefile of a subject that has a driver. */

#define REACH_FILE "reach.json"

bool reach_read(struct coverage *coverage, const char *path, GError **error);
bool reach_write(const struct coverage *coverage, const char *path, GError **error);

/* unbuilt.c */

/* Adds, as never run, the lines of each function in @scope that no compiler has emitted. */
void coverage_add_unbuilt(struct coverage *coverage, const GPtrArray *scope);
/*
 * Like coverage_add_unbuilt(), for a @scope of files. @coverage must have each file that was built.
 * This also adds the blocks that the configuration left out. A file that was not built is appended
 * to @unbuilt, and all of its code is added.
 */
void coverage_add_left_out(struct coverage *coverage, const GPtrArray *scope, GPtrArray *unbuilt);

#endif
