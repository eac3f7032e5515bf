/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* A sheet is one program's results: every resolver's verdicts on it, counted and listed. */
#ifndef CASES_TOOLS_ORACLE_SHEET_H
#define CASES_TOOLS_ORACLE_SHEET_H

#include "cases/tools/oracle/judge.h"

enum resolver {
	OURS,
	PERF,
	RESOLVERS
};

extern const char *const resolver_names[RESOLVERS];

struct sheet_options {
	const char *commands[RESOLVERS]; /* NULL for one that is not asked */
	const char *folder;		 /* for perf's samples and failing seeds; or NULL */
	bool list_all;			 /* not only the wrong answers */
};

struct finding {
	enum resolver resolver;
	enum verdict verdict;
	uint64_t pc;
	uint64_t executions;
	char *function, *source, *instruction, *answer, *reason, *truth;
	char *reproduce; /* a shell command */
};

struct sheet {
	const char *trace;
	char *programs, *program, *variant;
	char *toolchain; /* NULL unless the trace names one */
	unsigned int counts[RESOLVERS][VERDICTS];
	uint64_t executions[RESOLVERS][VERDICTS];  /* of those instructions, if they are counted */
	unsigned int by_rule[MAX_RULES][VERDICTS]; /* our verdicts that rest on each rule */
	unsigned int left_out[OMISSIONS];
	GPtrArray *reasons[RESOLVERS]; /* a string for each unknown */
	GArray *findings;
	GString *origins;	   /* lines of origins.tsv */
	char *failing;		   /* the case that was written for a failing seed */
	char *error;		   /* why nothing was judged or written; or NULL */
	char *failures[RESOLVERS]; /* why it gave no answers, which count as unknown */
};

/* Fills in a sheet of which only @trace is set. Several may be marked at once. */
void sheet_mark(struct sheet *sheet, const struct sheet_options *options);
void sheet_clear(void *memory);

/* Copies a generated program's source to @path, with the truth on each wrongly answered line. */
bool write_failing_case(const char *path, const struct truth *truth,
			const struct judgement *judgements, GError **error);

#endif
