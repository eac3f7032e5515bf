/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The figures in score.json, the oracle's scorecard for one architecture. */
#ifndef REPORTS_SCORE_H
#define REPORTS_SCORE_H

#include "harness/support/support.h"

struct score {
	uint64_t judged;
	uint64_t exact;
	uint64_t coarse;
	uint64_t ambiguous;
	uint64_t wrong;
	uint64_t unknown;
};

struct score score_of_row(json_object *row);
/* Sums the grades of dwarfscope's answers over all programs and variants. */
struct score score_total(json_object *scorecard);
/* Formats a percentage with two decimals, since the share of wrong answers is well under 1%. */
const char *score_share(uint64_t count, uint64_t judged);

#endif
