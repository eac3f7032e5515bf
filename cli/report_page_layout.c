// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* One type on the page: a heat map by cache line, its members, and the code behind each. */
#include <inttypes.h>
#include <string.h>

#include "cli/report.h"

/* A larger type shows only the lines and members that have samples. */
#define MAX_LINES_IN_FULL 8
#define MAX_FIELDS_IN_FULL 24
#define MAX_CODE_ROWS 8
#define MAX_EMBEDDERS 8

struct card {
	const struct page *page;
	const struct profile *profile;
	const struct dws_layout *layout;
	uint32_t line_size;
	bool first; /* on the page */
	int status; /* of quoting the sources */
};

/* The largest share of the type that @counts has in any event. */
static double heat_of(const struct card *card, const struct dws_sums *counts)
{
	double heat = 0;

	for (size_t i = 0; i < card->profile->event_count; i++)
		heat = max(heat, percent(dws_sums_at(counts, i)->weight,
					 dws_sums_at(card->layout->counts, i)->weight));
	return heat;
}

static unsigned int heat_level(double heat)
{
	static const double above[] = { 0, 2, 8, 20, 45 };
	unsigned int level = 0;

	while (level < ARRAY_SIZE(above) && heat > above[level])
		level++;
	return level;
}

static void put_code_anchor(const struct card *card, const char *attribute, size_t index)
{
	printf(" %sm%" PRIx64 "-%zu", attribute, card->layout->type_id, index);
}

static void put_title(const struct card *card)
{
	const struct dws_layout *layout = card->layout;

	printf("<section class=type id=t%" PRIx64 "><h2><code>", layout->type_id);
	html_text(card->page, layout->type);
	printf("</code></h2>\n<p class=aside>%" PRIu64 " bytes", layout->size);
	if (layout->before)
		printf(" (before: %" PRIu64 ")", layout->old_size);
	if (hole_bits(layout) / 8)
		printf(", %" PRIu64 " in holes", hole_bits(layout) / 8);
	for (size_t i = 0; i < card->profile->event_count; i++) {
		struct measure measure =
			measure_in_event(card->profile, i, layout->counts, layout->before);

		printf(" &middot; <b>%.1f%%</b> of ",
		       percent(measure.part->weight, measure.whole->weight));
		html_text(card->page, event_of(card->profile, i)->name);
		if (measure.old_part)
			printf(" (before: %.1f%%)",
			       percent(measure.old_part->weight, measure.old_whole->weight));
	}
	if (layout->embedders->count)
		fputs(", embedded ones included", stdout);
	if (layout->field_count) {
		fputs(" &middot; ", stdout);
		html_text(card->page, basename(layout->object));
	}
	putchar('\n');
}

/* Of the members of a union, the hottest lies on top. A flexible array fills its first line. */
static void put_cell(const struct card *card, size_t index, uint64_t line)
{
	const struct dws_field *field = card->layout->fields[index];
	uint64_t width = card->line_size * 8, start = field->offset * 8 + field->bit_offset;
	uint64_t bits = field->bit_size ?: field->size * 8;
	uint64_t end = min(start + (bits ?: width - start % width), (line + 1) * width);
	double heat = heat_of(card, field->counts);
	char cell[CELL_SIZE];

	start = max(start, line * width);
	if (start >= end || (!bits && !heat))
		return;
	printf("<a class='%s h%u' style='left:%.3f%%;width:%.3f%%;z-index:%u'",
	       field->type ? "member" : "hole", field->expanded ? 0 : heat_level(heat),
	       percent(start % width, width), percent(end - start, width),
	       field->expanded ? 0 :
	       field->type     ? 2 + heat_level(heat) :
				 1);
	if (field->code->count)
		put_code_anchor(card, "href=#", index);
	fputs(" title='", stdout);
	html_text(card->page, field_label(field, cell));
	printf(": offset %" PRIu64 ", %" PRIu64 " bytes, %.1f%%'>", field->offset, field->size,
	       heat);
	if (field->path) {
		const char *last = strrchr(field->path, '.');

		html_text(card->page, last ? last + 1 : field->path);
	}
	if (heat && !field->expanded)
		printf("<small>%.*f%%</small>", heat < 9.95, heat);
	fputs("</a>", stdout);
}

static void put_line(const struct card *card, uint64_t line)
{
	const struct dws_layout *layout = card->layout;
	const struct dws_row *row = line_of(layout, line);
	bool contended = line_is_contended(layout, line);

	printf("<div class='line%s'><span>line %" PRIu64 "<small>+%" PRIu64 "</small></span><div>",
	       contended ? " contended" : "", line, line * card->line_size);
	for (size_t i = 0; i < layout->field_count; i++)
		if (!layout->fields[i]->removed)
			put_cell(card, i, line);
	fputs("</div><span>", stdout);
	if (row)
		printf("%.1f%%", heat_of(card, row->counts));
	puts(contended ? "<small class=flag>false sharing</small></span></div>" : "</span></div>");
}

static void put_gap(uint64_t lines)
{
	if (lines)
		printf("<p class=gap>%" PRIu64 " line%s without samples\n", lines,
		       lines == 1 ? "" : "s");
}

static void put_heat_map(const struct card *card)
{
	const struct dws_rows *sampled = card->layout->lines;
	uint64_t count = (card->layout->size + card->line_size - 1) / card->line_size, next = 0;

	puts("<div class=heat>");
	for (; count <= MAX_LINES_IN_FULL && next < count; next++)
		put_line(card, next);
	for (size_t i = 0; i < sampled->count; i++) {
		if (sampled->at[i]->cache_line < next)
			continue;
		put_gap(sampled->at[i]->cache_line - next);
		put_line(card, sampled->at[i]->cache_line);
		next = sampled->at[i]->cache_line + 1;
	}
	put_gap(count - min(count, next));
	puts("</div>");
	for (size_t i = 0; i < card->layout->sharing_count; i++) {
		fputs("<p class=note><b class=flag>False sharing</b> in ", stdout);
		put_sharing(card->layout->sharing[i],
			    card->page->source ? put_html : put_html_without_folders);
		puts(".");
	}
}

static void put_shares(const struct card *card, const struct dws_sums *counts)
{
	for (size_t i = 0; i < card->profile->event_count; i++)
		printf("%s<b>%.1f%%</b>", i ? " / " : "",
		       percent(dws_sums_at(counts, i)->weight,
			       dws_sums_at(card->layout->counts, i)->weight));
}

static void put_code(struct card *card, const struct dws_rows *rows)
{
	char cell[CELL_SIZE];

	for (size_t i = 0; i < min(rows->count, MAX_CODE_ROWS); i++) {
		const struct dws_row *row = rows->at[i];

		fputs("<p>", stdout);
		put_shares(card, row->counts);
		printf(" %s in <code>", row->op ?: "access");
		html_text(card->page, key_text(row, DWS_KEY_SYM, cell));
		fputs("</code> <span class=aside title='", stdout);
		html_text(card->page, row->file ?: "");
		fputs("'>", stdout);
		html_text(card->page, key_text(row, DWS_KEY_SRCLINE, cell));
		puts("</span></p>");
		if (card->page->source && row->source)
			card->status = card->status ?: html_source(row);
		html_chain(card->page, row);
	}
	if (rows->count > MAX_CODE_ROWS)
		printf("<p class=aside>And %zu more places.\n", rows->count - MAX_CODE_ROWS);
}

static void put_change(const struct dws_field *field)
{
	if (field->added || field->removed)
		printf(" <i>%s</i>", field->added ? "new" : "removed");
	else if (field->before && field->old_offset != field->offset)
		printf(" <i>was at %" PRIu64 "</i>", field->old_offset);
}

static void put_member(struct card *card, size_t index, bool open)
{
	const struct dws_field *field = card->layout->fields[index];
	char cell[CELL_SIZE];

	printf("<tr%s><td class=n>%" PRIu64 "<td class=n>%" PRIu64
	       "<td style=padding-left:%uch><span class='swatch %s%u'></span><a",
	       has_samples(card->profile, field->counts) ? "" : " class=cold", field->offset,
	       field->size, 1 + 2 * field->depth, field->type ? "h" : "hole h",
	       heat_level(heat_of(card, field->counts)));
	if (field->code->count)
		put_code_anchor(card, "href=#", index);
	fputs("><code>", stdout);
	html_text(card->page, field_label(field, cell));
	fputs("</code></a>", stdout);
	put_change(field);
	if (has_samples(card->profile, field->spanned))
		fputs(" <i>also accessed with a neighbour</i>", stdout);
	fputs("<td class=aside><code>", stdout);
	html_text(card->page, field->type ?: "");
	fputs("</code>", stdout);
	for (size_t i = 0; i < card->profile->event_count; i++) {
		struct measure measure =
			measure_in_layout(card->layout, i, field->counts, field->before);

		html_figures(card->profile, i, &measure, card->layout->before);
	}
	if (field->code->count) {
		printf("\n<tr class='code%s'", open ? " first" : "");
		put_code_anchor(card, "id=", index);
		fputs("><td colspan=999>", stdout);
		put_code(card, field->code);
	}
	putchar('\n');
}

static void put_headings(const struct card *card)
{
	const struct profile *profile = card->profile;

	if (profile->event_count > 1) {
		fputs("<tr><th colspan=4>", stdout);
		for (size_t i = 0; i < profile->event_count; i++) {
			printf("<th class=event colspan=%zu>",
			       figure_count(profile, i, card->layout->before));
			html_text(card->page, event_of(profile, i)->name);
		}
	}
	fputs("<tr><th class=n>offset<th class=n>size<th>member<th>type", stdout);
	for (size_t i = 0; i < profile->event_count; i++)
		html_figures(profile, i, NULL, card->layout->before);
	putchar('\n');
}

/* Until the reader clicks, the code of the first type's hottest member is open. */
static size_t first_open(const struct card *card)
{
	const struct dws_layout *layout = card->layout;
	size_t hottest = SIZE_MAX;
	double most = 0;

	for (size_t i = 0; card->first && i < layout->field_count; i++) {
		if (layout->fields[i]->code->count &&
		    heat_of(card, layout->fields[i]->counts) > most) {
			most = heat_of(card, layout->fields[i]->counts);
			hottest = i;
		}
	}
	return hottest;
}

static void put_members(struct card *card)
{
	const struct dws_layout *layout = card->layout;
	bool all = card->page->every_member || layout->field_count <= MAX_FIELDS_IN_FULL;
	size_t open = first_open(card);

	fputs("<div class=scroll><table>", stdout);
	put_headings(card);
	for (size_t i = 0; i < layout->field_count; i++)
		if (all || has_samples(card->profile, layout->fields[i]->counts) ||
		    has_samples(card->profile, layout->fields[i]->before))
			put_member(card, i, i == open);
	puts("</table></div>");
	if (!all)
		puts("<p class=aside>Members without samples are left out; --type shows them all.");
}

static void put_places(const struct card *card, const char *label, const struct dws_rows *rows)
{
	if (rows->count)
		printf("<p class=aside>%s ", label);
	for (size_t i = 0; i < min(rows->count, MAX_EMBEDDERS); i++) {
		fputs(i ? ", <code>" : "<code>", stdout);
		html_text(card->page, rows->at[i]->from ?: rows->at[i]->type);
		fputs(rows->at[i]->member ? "." : "", stdout);
		html_text(card->page, rows->at[i]->member ?: "");
		fputs("</code> ", stdout);
		put_shares(card, rows->at[i]->counts);
	}
	if (rows->count > MAX_EMBEDDERS)
		printf(" and %zu more", rows->count - MAX_EMBEDDERS);
}

int html_layout(const struct page *page, const struct dws_layout *layout, bool first)
{
	struct card card = { page,   page->profile,
			     layout, dws_report_cache_line(page->profile->report),
			     first,  0 };

	put_title(&card);
	if (layout->field_count) {
		put_heat_map(&card);
		put_members(&card);
	}
	put_places(&card, "Embedded in", layout->embedders);
	put_places(&card, "In", layout->sources);
	if (layout->code->count) {
		printf("<details class=code><summary>Code that touches %s</summary>\n",
		       layout->field_count ? "one of several members" : "it");
		put_code(&card, layout->code);
		fputs("</details>", stdout);
	}
	puts("</section>");
	return card.status;
}
