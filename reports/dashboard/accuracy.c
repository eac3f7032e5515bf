// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The section that shows the oracle's scorecards. */
#include <inttypes.h>

#include "reports/dashboard/dashboard.h"
#include "reports/score.h"

#define MAX_WRONG_ANSWERS 100

#define VERDICTS "exact", "coarse", "ambiguous", "wrong", "unknown"

/* A scorecard may grade perf too. Returns the mark for a row, a reason or an answer of perf's. */
static const char *whose(json_object *item)
{
	return g_strcmp0(json_text(item, "resolver"), "perf") == 0 ? " (perf)" : "";
}

static void put_score_head(GString *out, const char *first)
{
	markup(out, "<table>\n<thead><tr><th>%s</th><th class=\"number\">judged</th><th></th>",
	       first);
	for (const char *const *verdict = ARGV(VERDICTS); *verdict; verdict++)
		markup(out, "<th class=\"number\"><i class=\"key %s\"></i>%s</th>", *verdict,
		       *verdict);
	markup(out, "</tr></thead>\n");
}

static void put_score(GString *out, const char *name, struct score score)
{
	const uint64_t counts[] = { score.exact, score.coarse, score.ambiguous, score.wrong,
				    score.unknown };
	const char *const *verdicts = ARGV(VERDICTS);

	markup(out,
	       "<tr><th>%s</th><td class=\"number\">%" PRIu64
	       "</td><td class=\"gauge\"><div class=\"bar\">",
	       name, score.judged);
	for (size_t i = 0; i < G_N_ELEMENTS(counts) && score.judged; i++)
		markup(out, "<i class=\"%s\" style=\"width:%s\"></i>", verdicts[i],
		       score_share(counts[i], score.judged));
	markup(out, "</div></td>");
	for (size_t i = 0; i < G_N_ELEMENTS(counts); i++)
		markup(out, "<td class=\"number\" title=\"%" PRIu64 "\">%s</td>", counts[i],
		       score_share(counts[i], score.judged));
	markup(out, "</tr>\n");
}

static void put_reasons(GString *out, const char *title, json_object *scorecard, const char *key)
{
	g_autoptr(GPtrArray) reasons = json_items(scorecard, key);

	if (!reasons->len)
		return;
	markup(out, "<p><b>%s</b>", title);
	array_for_each(json_object, reason, reasons)
		markup(out, " <span class=\"file\">%s%s: %" PRId64 "</span>",
		       json_text(reason, "reason") ?: "", whose(reason),
		       json_number(reason, "count"));
	markup(out, "</p>\n");
}

static void put_wrong_answers(GString *out, json_object *scorecard)
{
	const char *const *keys =
		ARGV("program", "variant", "source", "instruction", "answer", "truth");
	g_autoptr(GPtrArray) answers = json_items(scorecard, "wrong");

	if (!answers->len)
		return;
	markup(out,
	       "<p><b>Wrong answers</b> %s</p>\n<div class=\"scroll\" " SCROLLS(
		       "Wrong answers") "><table class=\"even\">\n<thead><tr>",
	       answers->len > MAX_WRONG_ANSWERS ? text("(the first %d of %u; score.json has all)",
						       MAX_WRONG_ANSWERS, answers->len) :
						  "");
	for (const char *const *key = keys; *key; key++)
		markup(out, "<th>%s</th>", *key);
	markup(out, "</tr></thead>\n");
	for (unsigned int i = 0; i < MIN(answers->len, MAX_WRONG_ANSWERS); i++) {
		markup(out, "<tr>");
		for (const char *const *key = keys; *key; key++)
			markup(out, "<td><code>%s</code>%s</td>",
			       json_text(answers->pdata[i], *key) ?: "",
			       g_str_equal(*key, "answer") ? whose(answers->pdata[i]) : "");
		markup(out, "</tr>\n");
	}
	markup(out, "</table></div>\n");
}

static void put_scorecard(GString *out, const struct run *run)
{
	g_autoptr(GPtrArray) rows = json_items(run->score, "rows");

	markup(out,
	       "<details><summary><b>%s</b> <span class=\"note\">by variant, with %s; %s</span></summary>\n",
	       run->name, text_count(score_total(run->score).wrong, "wrong answer"),
	       json_text(run->score, "toolchain") ?: "");
	put_score_head(out, "programs, variant");
	array_for_each(json_object, row, rows)
		put_score(out,
			  text("%s, %s%s", json_text(row, "programs") ?: "",
			       json_text(row, "variant") ?: "", whose(row)),
			  score_of_row(row));
	markup(out, "</table>\n");
	put_reasons(out, "Reasons for unknown", run->score, "unknown_reasons");
	put_reasons(out, "Left out", run->score, "left_out");
	put_wrong_answers(out, run->score);
	markup(out, "</details>\n");
}

bool has_accuracy(const struct gate *gate)
{
	array_for_each(const struct check, check, gate->checks)
		if (g_str_equal(check->section, "accuracy"))
			return true;
	return false;
}

void put_accuracy(GString *out, const struct gate *gate)
{
	g_autoptr(GPtrArray) scored = g_ptr_array_new();

	if (!has_accuracy(gate))
		return;
	array_for_each(struct run, run, gate->runs)
		if (run->score)
			g_ptr_array_add(scored, run);
	put_heading(
		out, "accuracy", "Accuracy",
		scored->len ?
			"The types that dwarfscope gave, judged by the addresses that each instruction touched when it ran." :
			"These results hold no scorecard.");
	if (!scored->len)
		return;
	markup(out, "<div class=\"card\" " SCROLLS("Scorecards") ">\n");
	put_score_head(out, "run");
	array_for_each(const struct run, run, scored)
		put_score(out, run->name, score_total(run->score));
	markup(out, "</table>\n");
	array_for_each(const struct run, run, scored)
		put_scorecard(out, run);
	markup(out, "</div>\n");
}
