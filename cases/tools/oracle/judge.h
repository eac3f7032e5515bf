/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Checks what a resolver claims about an instruction against all that the instruction did. */
#ifndef CASES_TOOLS_ORACLE_JUDGE_H
#define CASES_TOOLS_ORACLE_JUDGE_H

#include "cases/tools/oracle/truth.h"

#define MAX_RULES 64

/* From best to worst. An instruction gets the worst of its accesses and executions. */
enum verdict {
	EXACT,
	COARSE,
	AMBIGUOUS,
	UNKNOWN,
	WRONG,
	VERDICTS
};

extern const char *const verdict_names[VERDICTS];

/* One row of a resolver's answer. The claim owns its strings. */
struct claim {
	bool about[DIRECTIONS];
	bool on_stack;
	char *type; /* NULL unless it is typed */
	uint64_t offset;
	char **members;	    /* NULL or empty for none */
	char *remark;	    /* why it is unknown */
	uint64_t rules;	    /* a bit for each of dws_rule_at() that it rests on */
	GArray *candidates; /* typed claims, if it is ambiguous; else NULL */
};

/* An empty array of claims, which owns them. */
GArray *claims_new(void);
void claim_print(GString *out, const struct claim *claim);

struct judgement {
	enum verdict verdict;
	const struct claim *claim; /* the claim that decided; NULL if there was none */
	struct site site;	   /* the site that decided */
};

/* Several claims about one direction divide its bytes evenly, as the halves of a register pair. */
struct judgement judge(const struct layouts *layouts, const struct instruction *instruction,
		       const struct claim *claims, unsigned int count);

#endif
