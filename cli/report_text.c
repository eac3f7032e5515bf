// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Prints a report's tables, and a function's accesses, as text. */
#include <inttypes.h>
#include <string.h>

#include "cli/report.h"
#include "util/escape.h"

#define FIGURE_WIDTH 8
#define MAX_SHARING_LINES 10

void text_padded(const char *text, size_t width)
{
	put_text(stdout, text);
	printf("%*s", (int)(width - min(width, text_width(text))), "");
}

size_t text_name_width(const struct profile *profile, const char *name, size_t most)
{
	char cell[CELL_SIZE];

	return text_width(profile->full_names ? name : short_name(name, most, cell));
}

void text_name(const struct profile *profile, const char *name, size_t most, size_t width)
{
	char cell[CELL_SIZE];

	text_padded(profile->full_names ? name : short_name(name, most, cell), width);
}

/* An exact event has billions of samples. */
static int figure_width(const struct profile *profile, size_t event, enum figure figure)
{
	const struct dws_event_totals *totals =
		figure == FIGURE_SAMPLES     ? event_of(profile, event) :
		figure == FIGURE_OLD_SAMPLES ? old_event_of(profile, event) :
					       NULL;
	int width = totals ? snprintf(NULL, 0, " %" PRIu64, totals->total->samples) : 0;

	return max(width, FIGURE_WIDTH);
}

void text_figures(const struct profile *profile, size_t event, const struct measure *measure,
		  bool compared)
{
	char cell[CELL_SIZE];

	for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
		if (figure_applies(profile, event, figure, compared))
			printf("%*s", figure_width(profile, event, figure),
			       measure ? figure_text(measure, figure, cell) :
					 figure_heading(figure));
	fputs("  ", stdout);
}

void text_event_names(const struct profile *profile, bool compared)
{
	for (size_t event = 0; profile->event_count > 1 && event < profile->event_count; event++) {
		char name[CELL_SIZE];
		size_t width = 0;

		for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
			if (figure_applies(profile, event, figure, compared))
				width += (size_t)figure_width(profile, event, figure);
		snprintf(name, min(width, sizeof(name)), "%s", event_of(profile, event)->name);
		fputs("  ", stdout);
		text_padded(name, event + 1 < profile->event_count ? width : 0);
	}
	if (profile->event_count > 1)
		putchar('\n');
}

size_t column_width(const struct profile *profile, const struct dws_rows *rows, enum dws_key key)
{
	size_t width = strlen(key_heading(key));
	char cell[CELL_SIZE];

	for (size_t i = 0; i < rows->count; i++)
		width = max(width, text_name_width(profile, key_text(rows->at[i], key, cell),
						   MAX_COLUMN_WIDTH));
	return width;
}

static void put_keys(const struct profile *profile, const struct sort *sort, const size_t *widths,
		     const struct dws_row *row)
{
	char cell[CELL_SIZE];

	for (size_t i = 0; i < sort->count; i++) {
		bool last = i + 1 == sort->count;

		fputs(i ? "  " : "", stdout);
		text_name(profile,
			  row ? key_text(row, sort->at[i], cell) : key_heading(sort->at[i]),
			  last ? MAX_LAST_WIDTH : MAX_COLUMN_WIDTH, last ? 0 : widths[i]);
	}
	text_chain(row);
	puts(row && row->false_sharing ? "  (false sharing)" : "");
}

static void put_row_figures(const struct profile *profile, size_t event, const struct dws_row *row)
{
	struct measure measure = measure_in_event(profile, event, row->counts, row->before);

	text_figures(profile, event, &measure, profile->baseline);
}

static void put_sum(const struct profile *profile, size_t event, const struct dws_counts *part,
		    const struct dws_counts *old_part)
{
	struct measure measure = measure_of_sum(profile, event, part, old_part);

	text_figures(profile, event, &measure, profile->baseline);
}

static void put_rows(const struct profile *profile, const struct event_table *table)
{
	size_t widths[MAX_SORT_KEYS] = { 0 };

	for (size_t i = 0; i < table->sort->count; i++)
		widths[i] = column_width(profile, &table->rows, table->sort->at[i]);
	text_figures(profile, table->event, NULL, profile->baseline);
	put_keys(profile, table->sort, widths, NULL);
	for (size_t i = 0; i < table->rows.count; i++) {
		put_row_figures(profile, table->event, table->rows.at[i]);
		put_keys(profile, table->sort, widths, table->rows.at[i]);
	}
	if (!has_rest(table))
		return;
	put_sum(profile, table->event, &table->rest, &table->old_rest);
	if (table->left_out)
		printf("(the rest; --top 0 shows %zu more row%s)\n", table->left_out,
		       table->left_out == 1 ? "" : "s");
	else
		puts("(outside this type)");
}

static void put_typed_and_untyped(const struct profile *profile, const struct event_table *table)
{
	const struct dws_event_totals *event = event_of(profile, table->event);
	const struct dws_event_totals *old = old_event_of(profile, table->event);

	put_sum(profile, table->event, event->typed, old ? old->typed : NULL);
	puts(event->typed->samples ? "typed" : "none is typed");
	for (size_t i = 0; i < table->untyped->count; i++) {
		const struct dws_row *row = table->untyped->at[i];
		const char *text = explain_reason(event, row->reason);

		put_row_figures(profile, table->event, row);
		printf("%s%s%s\n", row->reason, *text ? ": " : "", text);
	}
}

void text_table(const struct profile *profile, const struct event_table *table)
{
	const struct dws_event_totals *event = event_of(profile, table->event);
	const struct dws_event_totals *old = old_event_of(profile, table->event);

	fputs(table->event ? "\n" : "", stdout);
	put_text(stdout, event->name);
	fputs(": ", stdout);
	put_amount(event);
	putchar('\n');
	put_method(event);
	putchar('\n');
	put_rows(profile, table);
	putchar('\n');
	if (profile->has_types)
		put_typed_and_untyped(profile, table);
	put_sum(profile, table->event, event->total, old ? old->total : NULL);
	puts("total");
}

void text_sharing(const struct profile *profile)
{
	const struct dws_sharing *sharing;

	for (size_t n = 0; (sharing = dws_report_sharing(profile->report, n)); n++) {
		if (n == MAX_SHARING_LINES) {
			puts("  and more: --type NAME shows all of a type's");
			return;
		}
		fputs(n ? "  " : "\nFalse sharing\n  ", stdout);
		put_sharing(sharing, put_text);
		putchar('\n');
	}
}

static void put_function_figures(const struct profile *profile,
				 const struct dws_annotation *function,
				 const struct dws_sums *counts)
{
	for (size_t i = 0; i < profile->event_count; i++) {
		struct measure measure = { dws_sums_at(counts, i),
					   .whole = dws_sums_at(function->counts, i) };

		text_figures(profile, i, counts ? &measure : NULL, false);
	}
}

static void put_access(const struct profile *profile, const struct dws_row *row,
		       size_t source_width)
{
	char cell[CELL_SIZE];

	printf("%7" PRIx64 "  %-6s  ", row->symbol_offset, row->op ?: "");
	text_name(profile, key_text(row, DWS_KEY_SRCLINE, cell), MAX_COLUMN_WIDTH,
		  source_width + 2);
	if (row->reason)
		printf("(%s)", row->reason);
	else
		text_name(profile, row->type, MAX_COLUMN_WIDTH, 0);
	if (row->member) {
		putchar('.');
		put_text(stdout, row->member);
	}
	if (row->from) {
		fputs(" in ", stdout);
		put_text(stdout, row->from);
	}
	text_chain(row);
	puts(row->false_sharing ? "  (false sharing)" : "");
}

void text_annotation(const struct profile *profile, const struct dws_annotation *annotation)
{
	size_t source_width = column_width(profile, annotation->accesses, DWS_KEY_SRCLINE);

	put_text(stdout, annotation->symbol);
	printf(" at 0x%" PRIx64 " in ", annotation->address);
	put_text(stdout, annotation->object);
	putchar('\n');
	text_event_shares(profile, annotation->counts, NULL, "function");
	text_event_names(profile, false);
	put_function_figures(profile, annotation, NULL);
	printf("%7s  %-6s  %-*s  member\n", "offset", "access", (int)source_width, "source");
	for (size_t i = 0; i < annotation->accesses->count; i++) {
		put_function_figures(profile, annotation, annotation->accesses->at[i]->counts);
		put_access(profile, annotation->accesses->at[i], source_width);
	}
	if (has_samples(profile, annotation->elsewhere)) {
		put_function_figures(profile, annotation, annotation->elsewhere);
		puts("(at no access)");
	}
}

void text_event_shares(const struct profile *profile, const struct dws_sums *counts,
		       const struct dws_sums *before, const char *whole)
{
	bool shifted = false;

	for (size_t i = 0; i < profile->event_count; i++) {
		struct measure measure = measure_in_event(profile, i, counts, before);

		printf("%.2f%% of ",
		       percent(dws_sums_at(counts, i)->weight, measure.whole->weight));
		put_text(stdout, event_of(profile, i)->name);
		printf(" by %s, %" PRIu64 " samples", weight_name(event_of(profile, i)->weight),
		       dws_sums_at(counts, i)->samples);
		if (measure.old_part)
			printf("; before: %.2f%%, %" PRIu64 " samples",
			       percent(measure.old_part->weight, measure.old_whole->weight),
			       measure.old_part->samples);
		putchar('\n');
		shifted |= event_of(profile, i)->shifted > 0;
	}
	for (size_t i = 0; i < profile->event_count; i++)
		put_exactness(event_of(profile, i));
	if (shifted)
		puts("Imprecise samples were shifted to the preceding access (--no-shift turns this off).");
	printf("Shares below are of this %s.\n\n", whole);
}
