// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Sums the rows of a scorecard. */
#include "reports/score.h"

struct score score_of_row(json_object *row)
{
	return (struct score){
		.judged = json_number(row, "judged"),
		.exact = json_number(row, "exact"),
		.coarse = json_number(row, "coarse"),
		.ambiguous = json_number(row, "ambiguous"),
		.wrong = json_number(row, "wrong"),
		.unknown = json_number(row, "unknown"),
	};
}

struct score score_total(json_object *scorecard)
{
	g_autoptr(GPtrArray) rows = json_items(scorecard, "rows");
	struct score total = { 0 };

	array_for_each(json_object, row, rows) {
		struct score score = score_of_row(row);

		if (g_strcmp0(json_text(row, "variant"), "all") != 0 ||
		    g_strcmp0(json_text(row, "resolver"), "perf") == 0)
			continue;
		if (g_strcmp0(json_text(row, "programs"), "all") == 0)
			return score;
		total.judged += score.judged;
		total.exact += score.exact;
		total.coarse += score.coarse;
		total.ambiguous += score.ambiguous;
		total.wrong += score.wrong;
		total.unknown += score.unknown;
	}
	return total;
}

const char *score_share(uint64_t count, uint64_t judged)
{
	return judged ? text("%.2f%%", 100.0 * (double)count / (double)judged) : "-";
}
