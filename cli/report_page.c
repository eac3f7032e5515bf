// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Writes a report as one HTML page, which has no script and loads nothing. */
#include <inttypes.h>
#include <string.h>

#include "cli/report.h"

void html_figures(const struct profile *profile, size_t event, const struct measure *measure,
		  bool compared)
{
	char cell[CELL_SIZE];

	for (enum figure figure = 0; figure < FIGURE_COUNT; figure++) {
		if (!figure_applies(profile, event, figure, compared))
			continue;
		if (measure)
			printf("<td class='n%s'>%s", figure == FIGURE_SHARE ? " share" : "",
			       figure_text(measure, figure, cell));
		else
			printf("<th class=n>%s", figure_heading(figure));
	}
}

static void put_head(const struct page *page)
{
	const struct profile *profile = page->profile;

	fputs("<!doctype html>\n<html lang=en>\n<meta charset=utf-8>\n"
	      "<meta name=viewport content='width=device-width,initial-scale=1'>\n"
	      "<meta http-equiv=Content-Security-Policy "
	      "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n<title>Data types in ",
	      stdout);
	html_text(page, profile->path);
	printf("</title>\n<style>%s</style>\n<header><h1>Data types in <code>", page_style);
	html_text(page, profile->path);
	fputs("</code>", stdout);
	if (profile->baseline) {
		fputs(", against <code>", stdout);
		html_text(page, profile->baseline->path);
		fputs("</code>", stdout);
	}
	puts("</h1>");
	for (size_t i = 0; i < profile->event_count; i++) {
		const struct dws_event_totals *event = event_of(profile, i);

		fputs("<p><b>", stdout);
		html_text(page, event->name);
		fputs("</b>: ", stdout);
		put_amount(event);
		printf("; <a href=#untyped>%.1f%% typed</a>.\n",
		       percent(event->typed->weight, event->total->weight));
		put_method(event);
	}
	if (profile->event_count > 1)
		puts("<p>A heat map shows the largest share that a member has in any event.");
	puts("</header>");
}

static bool has_layout(const struct page *page, uint64_t type_id)
{
	vec_for_each(layout, page->layouts)
		if ((*layout)->type_id == type_id)
			return true;
	return false;
}

static void put_type_entry(const struct page *page, const struct dws_row *row)
{
	const struct profile *profile = page->profile;

	fputs("<li><a", stdout);
	if (has_layout(page, row->type_id))
		printf(" href=#t%" PRIx64, row->type_id);
	fputs("><code>", stdout);
	html_text(page, row->type);
	fputs(row->false_sharing ? "</code> <b class=flag>false sharing</b>" : "</code>", stdout);
	for (size_t i = 0; i < profile->event_count; i++) {
		double share = percent(dws_sums_at(row->counts, i)->weight,
				       event_of(profile, i)->total->weight);

		fputs("<span class=bar title='", stdout);
		html_text(page, event_of(profile, i)->name);
		printf("'><span><i style=width:%.2f%%></i></span>%.1f%%</span>", share, share);
	}
	puts("</a>");
}

static void put_types(const struct page *page)
{
	puts("<nav><h2>Types by share</h2><ol>");
	for (size_t i = 0; i < page->types->count; i++)
		put_type_entry(page, page->types->at[i]);
	puts("</ol>");
	if (page->more_types)
		printf("<p class=aside>And %zu more, which --top 0 adds.", page->more_types);
	if (!page->types->count)
		puts("<p class=aside>No sample has a type.");
	puts("</nav>");
}

static void open_table(const struct page *page, size_t event)
{
	const struct profile *profile = page->profile;

	fputs("<h3>", stdout);
	html_text(page, event_of(profile, event)->name);
	fputs("</h3><div class=scroll><table><tr>", stdout);
	html_figures(profile, event, NULL, profile->baseline);
}

static void open_row(const struct profile *profile, size_t event, const struct dws_row *row)
{
	struct measure measure = measure_in_event(profile, event, row->counts, row->before);

	fputs("\n<tr>", stdout);
	html_figures(profile, event, &measure, profile->baseline);
}

static void put_sum_row(const struct profile *profile, size_t event, const struct dws_counts *part,
			const struct dws_counts *old_part, const char *label)
{
	struct measure measure = measure_of_sum(profile, event, part, old_part);

	fputs("\n<tr>", stdout);
	html_figures(profile, event, &measure, profile->baseline);
	printf("<td>%s", label);
}

static void put_sorted(const struct page *page, const struct event_table *table)
{
	const struct profile *profile = page->profile;
	char cell[CELL_SIZE];

	open_table(page, table->event);
	for (size_t key = 0; key < table->sort->count; key++)
		printf("<th>%s", key_heading(table->sort->at[key]));
	for (size_t i = 0; i < table->rows.count; i++) {
		open_row(profile, table->event, table->rows.at[i]);
		for (size_t key = 0; key < table->sort->count; key++) {
			fputs("<td><code>", stdout);
			html_text(page, key_text(table->rows.at[i], table->sort->at[key], cell));
			fputs("</code>", stdout);
		}
	}
	if (table->rest.samples)
		put_sum_row(profile, table->event, &table->rest, &table->old_rest, "the rest");
	puts("</table></div>");
}

static void put_untyped(const struct page *page, const struct event_table *table)
{
	const struct profile *profile = page->profile;
	const struct dws_event_totals *old = old_event_of(profile, table->event);

	open_table(page, table->event);
	fputs("<th>reason<th>", stdout);
	put_sum_row(profile, table->event, event_of(profile, table->event)->typed,
		    old ? old->typed : NULL, "typed<td>");
	for (size_t i = 0; i < table->untyped->count; i++) {
		const struct dws_row *row = table->untyped->at[i];

		open_row(profile, table->event, row);
		printf("<td>%s<td class=aside>%s", row->reason, explain_reason(row->reason));
	}
	puts("</table></div>");
}

static void put_note(const struct dws_note *note, void *context)
{
	const struct page *page = context;

	fputs("<p class=note>", stdout);
	html_text(page, note->message);
	putchar('\n');
}

/* A scalar has no members to reorder, so those come last. */
static int put_layouts(const struct page *page)
{
	size_t count = 0;
	int result = 0;

	vec_for_each(layout, page->layouts)
		if ((*layout)->field_count)
			result = result ?: html_layout(page, *layout, !count++);
	vec_for_each(layout, page->layouts)
		if (!(*layout)->field_count)
			result = result ?: html_layout(page, *layout, false);
	return result;
}

int html_page(const struct page *page)
{
	const struct profile *profile = page->profile;

	put_head(page);
	put_types(page);
	puts("<main>");
	if (put_layouts(page))
		return failure("%s: out of memory", profile->path);
	if (page->sorted) {
		puts("<section><h2>Table</h2>");
		for (size_t event = 0; event < profile->event_count; event++)
			put_sorted(page, &page->tables[event]);
		puts("</section>");
	}
	puts("<section id=untyped><h2>Samples without a type</h2>");
	for (size_t event = 0; event < profile->event_count; event++)
		put_untyped(page, &page->tables[event]);
	if (visit_notes(profile->recording, profile->report, put_note, (void *)page))
		return EXIT_FAILURE;
	puts("</section></main>\n</html>");
	return 0;
}
