/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* An architecture's scorecard: the sheets of all its programs, added up. */
#ifndef CASES_TOOLS_ORACLE_CARD_H
#define CASES_TOOLS_ORACLE_CARD_H

#include <stdio.h>

#include "cases/tools/oracle/sheet.h"

/* "all" as @programs or @variant stands for the sum. */
struct row {
	const char *programs, *variant;
	unsigned int judged;
	unsigned int counts[RESOLVERS][VERDICTS];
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

/* Makes the rest from the members up to @sheets. */
void card_add_up(struct card *card);
void card_clear(struct card *card);

/* What the figures of one kind of programs depend on, besides dwarfscope. */
const char *card_toolchain(const struct card *card, const char *programs);

/* Lists at most @limit wrong answers of each resolver. */
void card_print(const struct card *card, unsigned int limit, GString *out);
void card_print_line(const struct card *card, GString *out);
void card_print_findings(const struct card *card, GString *out);
void card_print_json(const struct card *card, GString *out);

#endif
