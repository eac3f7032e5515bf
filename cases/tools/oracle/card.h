/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* An architecture's scorecard: the sheets of all its programs, added up. */
#ifndef CASES_TOOLS_ORACLE_CARD_H
#define CASES_TOOLS_ORACLE_CARD_H

#include <stdio.h>

#include "cases/tools/oracle/sheet.h"

#define REAL_HEAPS "real-heaps"

/* "all" as @programs or @variant stands for the sum, and REAL_HEAPS for that of the real heaps. */
struct row {
	const char *programs, *variant;
	const char *toolchain; /* what the figures depend on, besides dwarfscope */
	unsigned int judged, left_out;
	unsigned int counts[RESOLVERS][VERDICTS];
	uint64_t executed; /* 0 unless every trace in the row counts executions */
	uint64_t executions[RESOLVERS][VERDICTS];
	bool lacks_executions;
};

struct reason {
	const char *text;
	unsigned int count;
};

struct card {
	const char *arch;
	const char *compilers, *python; /* their versions */
	unsigned int resolvers;		/* 1 without perf */
	const GArray *sheets;
	GArray *rows;
	GArray *reasons[RESOLVERS]; /* commonest first */
	unsigned int by_rule[MAX_RULES][VERDICTS];
	unsigned int left_out[OMISSIONS];
	GPtrArray *problems, *notes;
};

/* Computes the members after @sheets. The caller sets those up to it. */
void card_add_up(struct card *card);
void card_clear(struct card *card);

/* Lists at most @limit wrong answers of each resolver. */
void card_print(const struct card *card, unsigned int limit, GString *out);
void card_print_line(const struct card *card, GString *out);
void card_print_findings(const struct card *card, GString *out);
void card_print_origins(const struct card *card, GString *out);
void card_print_json(const struct card *card, GString *out);

#endif
