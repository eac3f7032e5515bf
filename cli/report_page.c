// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Writes a report as one HTML page, which has no script and loads nothing. */
#include <inttypes.h>
#include <string.h>

#include "cli/report_page.h"
#include "cli/report_tuning.h"

static bool is_shown(const struct page *page, size_t event, enum figure figure, bool compared,
		     enum figure_group group)
{
	bool is_share = figure == FIGURE_OLD_SHARE || figure == FIGURE_SHARE;

	return is_share == (group == FIGURES_OF_SHARES) &&
	       figure_applies(page->profile, event, figure, compared);
}

void html_figures(const struct page *page, size_t event, const struct measure *measure,
		  bool compared, enum figure_group group)
{
	const char *class = group == FIGURES_OF_DETAILS ? "detail" : "";
	char cell[CELL_SIZE];

	for (enum figure figure = 0; figure < FIGURE_COUNT; figure++) {
		if (!is_shown(page, event, figure, compared, group))
			continue;
		if (measure)
			printf("<td class='n %s'>%s", figure == FIGURE_SHARE ? "share" : class,
			       figure_text(measure, figure, cell));
		else
			printf("<th class='n %s'>%s", class, figure_heading(figure));
	}
}

size_t html_figure_count(const struct page *page, size_t event, bool compared,
			 enum figure_group group)
{
	size_t count = 0;

	for (enum figure figure = 0; figure < FIGURE_COUNT; figure++)
		count += is_shown(page, event, figure, compared, group);
	return count;
}

void html_name(const struct page *page, const char *name, size_t width)
{
	char cell[CELL_SIZE];
	const char *shown = page_name(page, name, width, cell);

	fputs("<code", stdout);
	if (shown != name) {
		fputs(" title='", stdout);
		html_text(page, name);
		putchar('\'');
	}
	putchar('>');
	html_text(page, shown);
	fputs("</code>", stdout);
}

void html_percent(double share)
{
	if (share > 0 && share < 0.05)
		fputs("&lt;0.1%", stdout);
	else
		printf("%.1f%%", share);
}

void html_open_type_link(const struct page *page, uint64_t type_id)
{
	if (find_layout(page->layouts, type_id))
		printf("<a href=#t%" PRIx64 ">", type_id);
	else
		fputs("<a>", stdout);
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
		puts("<p>Shares such as 10% / 20% are of these events in turn. A heat map's colour is "
		     "that of the largest.");
	puts("</header>");
}

static bool is_only_source(const struct page *page, const struct dws_layout *layout)
{
	for (size_t i = 0; i < page->profile->event_count; i++)
		if (dws_sums_at(layout->sources->at[0]->counts, i)->samples <
		    dws_sums_at(layout->counts, i)->samples)
			return false;
	return true;
}

/* Below its name, a struct shows its typedefs, and a scalar shows its main holder. */
static void put_subtitle(const struct page *page, const struct dws_layout *layout)
{
	char cell[CELL_SIZE];

	if (*typedefs_text(page->profile, layout->type_id, cell)) {
		fputs("<small>", stdout);
		html_text(page, cell);
		fputs("</small>", stdout);
	} else if (layout->sources->count) {
		fputs("<small>in ", stdout);
		html_name(page, layout->sources->at[0]->from, MAX_CELL_WIDTH);
		fputs(is_only_source(page, layout) ? "</small>" : " and elsewhere</small>", stdout);
	}
}

static void put_type_entry(const struct page *page, const struct dws_row *row)
{
	const struct profile *profile = page->profile;
	const struct dws_layout *layout = find_layout(page->layouts, row->type_id);

	fputs("<li>", stdout);
	html_open_type_link(page, row->type_id);
	html_name(page, row->type, MAX_COLUMN_WIDTH);
	if (row->false_sharing)
		fputs(" <b class=flag>false sharing</b>", stdout);
	if (layout)
		put_subtitle(page, layout);
	for (size_t i = 0; has_samples(profile, row->counts) && i < profile->event_count; i++) {
		double share = percent(dws_sums_at(row->counts, i)->weight,
				       event_of(profile, i)->total->weight);

		fputs("<span class=bar title='", stdout);
		html_text(page, event_of(profile, i)->name);
		printf("'><span><i style=width:%.2f%%></i></span>", share);
		html_percent(share);
		fputs("</span>", stdout);
	}
	puts("</a>");
}

/* Lists the types without a row of their own: those with samples if @sampled, else the others. */
static void put_related(const struct page *page, bool sampled, const char *heading)
{
	size_t count = 0;

	for (size_t i = page->related; i < page->layouts->count; i++) {
		const struct dws_layout *layout = page->layouts->at[i];

		if (has_samples(page->profile, layout->counts) != sampled)
			continue;
		if (!count++)
			printf("<h3>%s</h3><ol>\n", heading);
		put_type_entry(page, &(struct dws_row){ layout->counts, .type = layout->type,
							.type_id = layout->type_id });
	}
	fputs(count ? "</ol>\n" : "", stdout);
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
	put_related(page, true, "Only inside those");
	put_related(page, false, "Only pointing to those");
	puts("</nav>");
}

/* A row has its shares, then its name, then its details. A NULL @measure gives the headings. */
static void open_row(const struct page *page, size_t event, const struct measure *measure)
{
	fputs("\n<tr>", stdout);
	html_figures(page, event, measure, page->profile->baseline, FIGURES_OF_SHARES);
}

static void close_row(const struct page *page, size_t event, const struct measure *measure)
{
	html_figures(page, event, measure, page->profile->baseline, FIGURES_OF_DETAILS);
}

static void open_table(const struct page *page, size_t event)
{
	fputs("<h3>", stdout);
	html_text(page, event_of(page->profile, event)->name);
	fputs("</h3><div class=scroll><table>", stdout);
	open_row(page, event, NULL);
}

static void put_sum_row(const struct page *page, size_t event, const struct dws_counts *part,
			const struct dws_counts *old_part, const char *label, size_t columns)
{
	struct measure measure = measure_of_sum(page->profile, event, part, old_part);

	open_row(page, event, &measure);
	printf("<td colspan=%zu>%s", columns, label);
	close_row(page, event, &measure);
}

static void put_sorted(const struct page *page, const struct event_table *table)
{
	char cell[CELL_SIZE];

	open_table(page, table->event);
	for (size_t key = 0; key < table->sort->count; key++)
		printf("<th>%s", key_heading(table->sort->at[key]));
	close_row(page, table->event, NULL);
	for (size_t i = 0; i < table->rows.count; i++) {
		const struct dws_row *row = table->rows.at[i];
		struct measure measure =
			measure_in_event(page->profile, table->event, row->counts, row->before);

		open_row(page, table->event, &measure);
		for (size_t key = 0; key < table->sort->count; key++) {
			fputs("<td><div class=name>", stdout);
			html_name(page, key_text(row, table->sort->at[key], cell),
				  MAX_COLUMN_WIDTH);
			fputs("</div>", stdout);
		}
		close_row(page, table->event, &measure);
	}
	if (has_rest(table))
		put_sum_row(page, table->event, &table->rest, &table->old_rest, "the rest",
			    table->sort->count);
	puts("</table></div>");
}

static void put_untyped(const struct page *page, const struct event_table *table)
{
	const struct profile *profile = page->profile;
	const struct dws_event_totals *old = old_event_of(profile, table->event);

	open_table(page, table->event);
	fputs("<th>reason", stdout);
	close_row(page, table->event, NULL);
	put_sum_row(page, table->event, event_of(profile, table->event)->typed,
		    old ? old->typed : NULL, "typed", 1);
	for (size_t i = 0; i < table->untyped->count; i++) {
		const struct dws_row *row = table->untyped->at[i];
		struct measure measure =
			measure_in_event(profile, table->event, row->counts, row->before);

		open_row(page, table->event, &measure);
		printf("<td class=reason>%s <span class=aside>%s</span>", row->reason,
		       explain_reason(event_of(profile, table->event), row->reason));
		close_row(page, table->event, &measure);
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
	if (html_verdict(page) || html_suggestions(page))
		return EXIT_FAILURE;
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
