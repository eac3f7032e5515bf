// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* report --baseline: prints how much each event changed, and whether that is more than noise. */
#include <inttypes.h>
#include <string.h>

#include "cli/json.h"
#include "cli/report_page.h"
#include "cli/report_tuning.h"

#define DEFAULT_TYPES 10
#define SMALLEST_PART 1000
#define AMOUNT_SIZE 32

enum {
	CELL_BEFORE,
	CELL_AFTER,
	CELL_CHANGE,
	CELL_PERCENT,
	CELL_NOISE,
	CELL_COUNT
};

struct cells {
	char at[CELL_COUNT][AMOUNT_SIZE];
};

static const struct cells headings = { { "before", "after", "change", "", "noise" } };

/* The verdict on one event. */
struct verdict {
	const struct profile *profile;
	size_t event;
	const struct dws_changes *changes;
	VEC(const struct dws_change *) rows; /* the whole, and then the types that are shown */
};

static const char *trend_name(const struct dws_changes *changes, const struct dws_change *change)
{
	if (change->trend == DWS_TREND_UNCLEAR)
		return changes->exact ? "same" : "noise";
	return change->trend == DWS_TREND_LESS ? "less" : "more";
}

static uint64_t difference(const struct dws_change *change)
{
	return max(change->before, change->after) - min(change->before, change->after);
}

static const char *sign_of(const struct dws_change *change)
{
	return change->after < change->before ? "-" : change->after > change->before ? "+" : "";
}

static void format_amount(char cell[AMOUNT_SIZE], const struct dws_changes *changes,
			  const char *sign, uint64_t amount)
{
	if (changes->in_nanoseconds)
		snprintf(cell, AMOUNT_SIZE, "%s%.1f ms", sign, (double)amount / 1e6);
	else
		snprintf(cell, AMOUNT_SIZE, "%s%" PRIu64, sign, amount);
}

static struct cells cells_of(const struct dws_changes *changes, const struct dws_change *change)
{
	struct cells cells = { 0 };

	format_amount(cells.at[CELL_BEFORE], changes, "", change->before);
	format_amount(cells.at[CELL_AFTER], changes, "", change->after);
	format_amount(cells.at[CELL_CHANGE], changes, sign_of(change), difference(change));
	format_amount(cells.at[CELL_NOISE], changes, "", change->noise);
	if (change->before)
		snprintf(cells.at[CELL_PERCENT], AMOUNT_SIZE, "%s%.1f%%", sign_of(change),
			 percent(difference(change), change->before));
	return cells;
}

static void put_sentence(const struct verdict *verdict, void (*put)(FILE *out, const char *text))
{
	const struct dws_change *whole = verdict->changes->whole;
	double share = percent(difference(whole), whole->before);

	fputs("Verdict on ", stdout);
	put(stdout, event_of(verdict->profile, verdict->event)->name);
	if (!difference(whole))
		fputs(": no change", stdout);
	else
		printf(share < 0.1 ? ": %.2g%% %s" : ": %.1f%% %s", share,
		       whole->after < whole->before ? "less" : "more");
	if (verdict->changes->exact)
		puts(event_of(verdict->profile, verdict->event)->simulated ?
			     ", by exact counts in a simulated cache." :
			     ", by exact counts.");
	else if (whole->trend == DWS_TREND_UNCLEAR)
		puts(", which is within the sampling noise.");
	else
		puts(", which is beyond the sampling noise.");
}

static size_t cell_count(const struct verdict *verdict)
{
	return verdict->changes->exact ? CELL_NOISE : CELL_COUNT;
}

static void text_cells(const struct verdict *verdict, const struct cells *cells, const char *trend,
		       const char *type)
{
	for (size_t i = 0; i < cell_count(verdict); i++)
		printf(" %*s", i == CELL_PERCENT ? 8 : 12, cells->at[i]);
	printf("  %-7s  ", trend);
	put_text(stdout, type ?: "(the whole recording)");
	putchar('\n');
}

static void text_verdict(const struct verdict *verdict)
{
	const struct dws_changes *changes = verdict->changes;

	putchar('\n');
	put_sentence(verdict, put_text);
	text_cells(verdict, &headings, "verdict", "type");
	vec_for_each(row, &verdict->rows) {
		const struct dws_change *change = *row;
		struct cells cells = cells_of(changes, change);

		text_cells(verdict, &cells, trend_name(changes, change), change->type);
	}
	if (verdict->rows.count <= changes->type_count)
		printf("  (--top 0 shows %zu more)\n",
		       changes->type_count + 1 - verdict->rows.count);
	if (!changes->exact && changes->whole->trend != DWS_TREND_UNCLEAR)
		puts("Runs also differ for other reasons, such as a busy machine: repeat both to be sure.");
}

static void json_verdict(const struct verdict *verdict)
{
	const struct dws_changes *changes = verdict->changes;

	vec_for_each(row, &verdict->rows) {
		const struct dws_change *change = *row;

		json_line();
		json_word("kind", "change");
		json_string("event", event_of(verdict->profile, verdict->event)->name);
		json_string("type", change->type);
		json_word("unit", changes->in_nanoseconds ? "ns" : "events");
		json_number("before", change->before);
		json_number("after", change->after);
		json_signed_or_null("change", (int64_t)(change->after - change->before), true);
		json_number("samples_before", change->samples_before);
		json_number("samples_after", change->samples_after);
		json_number("noise", change->noise);
		json_flag("exact", changes->exact);
		json_flag("significant", change->trend != DWS_TREND_UNCLEAR);
		json_word("verdict", trend_name(changes, change));
		json_end_line();
	}
}

/* A phone shows only the change, and hides the amounts and the noise. */
static const char *class_of(size_t cell)
{
	return cell == CELL_CHANGE || cell == CELL_PERCENT ? "n" : "'n detail'";
}

static void page_verdict(const struct page *page, const struct verdict *verdict)
{
	fputs("<p>", stdout);
	put_sentence(verdict, put_html);
	fputs("<div class=scroll><table><tr><th>type", stdout);
	for (size_t i = 0; i < cell_count(verdict); i++)
		printf("<th class=%s>%s", class_of(i), headings.at[i]);
	puts("<th>verdict");
	vec_for_each(row, &verdict->rows) {
		const struct dws_change *change = *row;
		struct cells cells = cells_of(verdict->changes, change);

		fputs("<tr><td class=reason>", stdout);
		html_name(page, change->type ?: "(the whole recording)", MAX_COLUMN_WIDTH);
		for (size_t cell = 0; cell < cell_count(verdict); cell++)
			printf("<td class=%s>%s", class_of(cell), cells.at[cell]);
		printf("<td>%s\n", trend_name(verdict->changes, change));
	}
	puts("</table></div>");
}

/* A @top of 0 is the default, which also leaves out the types that are too small to matter. */
static bool choose_rows(struct verdict *verdict, size_t top)
{
	const struct dws_changes *changes = verdict->changes;
	uint64_t least = max(changes->whole->before, changes->whole->after) / SMALLEST_PART;

	if (!vec_push(&verdict->rows, changes->whole))
		return false;
	for (size_t i = 0; i < changes->type_count && verdict->rows.count <= (top ?: DEFAULT_TYPES);
	     i++) {
		const struct dws_change *change = changes->types[i];

		if ((top || max(change->before, change->after) >= least) &&
		    !vec_push(&verdict->rows, change))
			return false;
	}
	return true;
}

/* If @page is set, the verdicts are printed as HTML and @format is ignored. */
static int put_verdicts(const struct profile *profile, const char *type, size_t top,
			enum format format, const struct page *page)
{
	for (size_t event = 0; event < profile->event_count; event++) {
		struct verdict verdict = { profile, .event = event };
		bool made;

		if (!old_event_of(profile, event))
			continue;
		made = !dws_report_changes(profile->report, baseline_of(profile), event, type,
					   &verdict.changes) &&
		       choose_rows(&verdict, top				   ?:
						     type || format == FORMAT_JSON ? SIZE_MAX :
										     0);
		if (made && page)
			page_verdict(page, &verdict);
		else if (made)
			(format == FORMAT_JSON ? json_verdict : text_verdict)(&verdict);
		vec_free(&verdict.rows);
		if (!made)
			return failure("%s: out of memory", profile->path);
	}
	return 0;
}

int print_verdict(const struct profile *profile, const char *type, enum format format, size_t top)
{
	return put_verdicts(profile, type, top, format, NULL);
}

int html_verdict(const struct page *page)
{
	int status;

	if (!page->profile->baseline)
		return 0;
	puts("<section id=verdict><h2>Against the baseline</h2>");
	status = put_verdicts(page->profile, page->type, 0, FORMAT_TEXT, page);
	puts("</section>");
	return status;
}
