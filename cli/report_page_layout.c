// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* One type on the page: a heat map by cache line, its members, and the code behind each. */
#include <inttypes.h>
#include <string.h>

#include "cli/report_page.h"

/* A larger type shows only the members that have samples. */
#define MAX_FIELDS_IN_FULL 24
#define MAX_CODE_ROWS 8
#define MAX_TITLE_WIDTH 72

static void put_code_anchor(const struct card *card, const char *attribute, size_t index)
{
	printf(" %sm%" PRIx64 "-%zu", attribute, card->layout->type_id, index);
}

static const struct dws_rows *code_of(const struct dws_layout *layout, size_t index)
{
	return index < layout->field_count ? layout->fields[index]->code : layout->code;
}

void html_code_link(const struct card *card, size_t index)
{
	if (code_of(card->layout, index)->count)
		put_code_anchor(card, "href=#", index);
}

/* The whole name is there for the browser's search, and to be copied. */
static void put_names(const struct card *card)
{
	const struct dws_layout *layout = card->layout;
	char cell[CELL_SIZE];

	fputs("<h2>", stdout);
	html_name(card->page, layout->type, MAX_TITLE_WIDTH);
	puts("</h2>");
	if (text_width(layout->type) > MAX_TITLE_WIDTH) {
		fputs("<details class=aside><summary>Full name</summary><p><code>", stdout);
		html_text(card->page, layout->type);
		puts("</code></details>");
	}
	if (*typedefs_text(card->profile, layout->type_id, cell)) {
		fputs("<p class='aside typedefs'>typedef <b><code>", stdout);
		html_text(card->page, cell);
		puts("</code></b>");
	}
}

static void put_old_share(const struct measure *measure)
{
	if (measure->old_part)
		printf(" (before: %.1f%%)",
		       percent(measure->old_part->weight, measure->old_whole->weight));
}

static void put_title(const struct card *card)
{
	const struct dws_layout *layout = card->layout;

	printf("<section class=type id=t%" PRIx64 ">", layout->type_id);
	put_names(card);
	printf("<p class=aside>%" PRIu64 " bytes", layout->size);
	if (layout->before)
		printf(" (before: %" PRIu64 ")", layout->old_size);
	if (hole_bits(layout) / 8)
		printf(", %" PRIu64 " in holes", hole_bits(layout) / 8);
	for (size_t i = 0; i < card->profile->event_count; i++) {
		struct measure measure =
			measure_in_event(card->profile, i, layout->counts, layout->before);

		fputs(" &middot; <b>", stdout);
		html_percent(percent(measure.part->weight, measure.whole->weight));
		fputs("</b> of ", stdout);
		html_text(card->page, event_of(card->profile, i)->name);
		put_old_share(&measure);
		printf(", %" PRIu64 " sample%s", measure.part->samples,
		       measure.part->samples == 1 ? "" : "s");
	}
	if (layout->embedders->count)
		fputs(", embedded ones included", stdout);
	if (layout->field_count) {
		fputs(" &middot; ", stdout);
		html_text(card->page, basename(layout->object));
	}
	putchar('\n');
}

static void put_sharing_notes(const struct card *card)
{
	for (size_t i = 0; i < card->layout->sharing_count; i++) {
		fputs("<p class=note><b class=flag>False sharing</b> in ", stdout);
		put_sharing(card->layout->sharing[i],
			    card->page->source ? put_html : put_html_without_folders);
		puts(".");
	}
}

void html_shares(const struct card *card, const struct dws_sums *counts)
{
	for (size_t i = 0; i < card->profile->event_count; i++) {
		fputs(i ? "&nbsp;/ <b>" : "<b>", stdout);
		html_percent(share_of_type(card->layout, counts, i));
		fputs("</b>", stdout);
	}
}

static void put_code(struct card *card, const struct dws_rows *rows)
{
	char cell[CELL_SIZE];

	for (size_t i = 0; i < min(rows->count, MAX_CODE_ROWS); i++) {
		const struct dws_row *row = rows->at[i];

		fputs("<p>", stdout);
		html_shares(card, row->counts);
		printf(" %s in ", row->op ?: "access");
		html_name(card->page, key_text(row, DWS_KEY_SYM, cell), MAX_LAST_WIDTH);
		fputs(" <span class=aside title='", stdout);
		html_text(card->page, row->file ?: "");
		fputs("'>", stdout);
		html_text(card->page, key_text(row, DWS_KEY_SRCLINE, cell));
		puts("</span></p>");
		if (card->page->source)
			card->status = card->status ?: html_source(card->page, rows, i);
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

/* Prints the figures of @field in each event, or their headings if @field is NULL. */
static void put_figures(const struct card *card, const struct dws_field *field,
			enum figure_group group)
{
	for (size_t i = 0; i < card->profile->event_count; i++) {
		struct measure measure =
			measure_in_layout(card->layout, i, field ? field->counts : NULL,
					  field ? field->before : NULL);

		html_figures(card->page, i, field ? &measure : NULL, card->layout->before, group);
	}
}

static void put_member(const struct card *card, const struct layout_walk *walk)
{
	const struct dws_field *field = walk->field;
	char cell[CELL_SIZE];

	printf("<tr%s><td><div class=name style=--depth:%u><span class='swatch %s%u'></span><a",
	       has_samples(card->profile, field->counts) ? "" : " class=cold", field->depth,
	       field->type ? "h" : "hole h", heat_level(heat_of(card, field->counts)));
	html_code_link(card, walk->index);
	putchar('>');
	html_name(card->page, field_label(field, cell), MAX_COLUMN_WIDTH);
	fputs("</a>", stdout);
	put_change(field);
	fputs("</div>", stdout);
	put_figures(card, field, FIGURES_OF_SHARES);
	printf("<td class='n offset'>%" PRIu64 "<td class='n size'>%" PRIu64 "<td class=of>",
	       field->offset, field->size);
	html_open_type_link(card->page, field->type_id);
	html_name(card->page, field->type ?: "", MAX_CELL_WIDTH);
	fputs("</a>", stdout);
	if (has_samples(card->profile, field->spanned))
		fputs(" <i>also accessed with a neighbour</i>", stdout);
	put_figures(card, field, FIGURES_OF_DETAILS);
	putchar('\n');
}

static void put_code_row(struct card *card, size_t index, bool open)
{
	printf("<tr class='code%s'", open ? " first" : "");
	put_code_anchor(card, "id=", index);
	fputs("><td colspan=999><div>", stdout);
	put_code(card, code_of(card->layout, index));
	puts("</div>");
}

static void put_event_names(const struct card *card, enum figure_group group)
{
	for (size_t i = 0; i < card->profile->event_count; i++) {
		size_t count = html_figure_count(card->page, i, card->layout->before, group);

		printf("<th class='event%s' colspan=%zu style=--span:%zu>",
		       group == FIGURES_OF_DETAILS ? " detail" : "", count, count);
		html_text(card->page, event_of(card->profile, i)->name);
	}
}

static void put_headings(const struct card *card)
{
	if (card->profile->event_count > 1) {
		fputs("<tr><th>", stdout);
		put_event_names(card, FIGURES_OF_SHARES);
		fputs("<th class=of colspan=3>", stdout);
		put_event_names(card, FIGURES_OF_DETAILS);
	}
	fputs("<tr><th>member", stdout);
	put_figures(card, NULL, FIGURES_OF_SHARES);
	fputs("<th class='n offset'>offset<th class='n size'>size<th class=of>type", stdout);
	put_figures(card, NULL, FIGURES_OF_DETAILS);
	putchar('\n');
}

/* Until the reader clicks, the code of the first type's hottest row is open. */
static size_t first_open(const struct card *card)
{
	size_t hottest = SIZE_MAX;
	double most = 0;

	for (struct layout_walk walk = { .layout = card->layout };
	     card->first && layout_next(&walk);) {
		if (!walk.field->expanded && heat_of(card, walk.field->counts) > most) {
			most = heat_of(card, walk.field->counts);
			hottest = walk.index;
		}
	}
	return hottest;
}

static void put_members(struct card *card)
{
	const struct dws_layout *layout = card->layout;
	bool all = card->page->every_member || layout->field_count <= MAX_FIELDS_IN_FULL;
	size_t open = first_open(card);

	printf("<div class=scroll><table class='members%s'>",
	       card->profile->event_count > 1 || layout->before ? " wide" : "");
	put_headings(card);
	for (struct layout_walk walk = { .layout = layout }; layout_next(&walk);) {
		bool has_code = walk.index < layout->field_count ? walk.field->code->count > 0 :
								   walk.next_own_place == 1;

		if (all || has_samples(card->profile, walk.field->counts) ||
		    has_samples(card->profile, walk.field->before))
			put_member(card, &walk);
		if (has_code)
			put_code_row(card, walk.index, walk.index == open);
	}
	puts("</table></div>");
	if (!all)
		puts("<p class=aside>Members without samples are left out; --type shows them all.");
}

/* Each row leads to the type that holds the object, or the pointer to it. */
static void put_holders(const struct card *card, const char *heading, const struct dws_rows *rows)
{
	if (!rows->count)
		return;
	printf("<h3>%s</h3><ul class=holders>", heading);
	for (size_t i = 0; i < rows->count; i++) {
		const struct dws_row *row = rows->at[i];

		fputs("<li><span>", stdout);
		html_shares(card, row->counts);
		fputs("</span>", stdout);
		html_open_type_link(card->page, row->from ? row->holder_id : row->type_id);
		html_name(card->page, row->from ?: row->type, MAX_TITLE_WIDTH);
		if (row->member) {
			fputs("<code>.", stdout);
			html_text(card->page, row->member);
			fputs("</code>", stdout);
		}
		puts("</a>");
	}
	puts("</ul>");
}

static void put_pointees(const struct card *card)
{
	const struct dws_rows *rows = card->layout->pointees;

	if (!rows->count)
		return;
	fputs("<h3>Behind its pointers, as shares of all samples</h3><ul class=holders>", stdout);
	for (size_t i = 0; i < rows->count; i++) {
		fputs("<li><span>", stdout);
		for (size_t event = 0; event < card->profile->event_count; event++) {
			struct measure measure = measure_in_event(
				card->profile, event, rows->at[i]->counts, rows->at[i]->before);

			fputs(event ? "&nbsp;/ <b>" : "<b>", stdout);
			html_percent(percent(measure.part->weight, measure.whole->weight));
			fputs("</b>", stdout);
			put_old_share(&measure);
		}
		fputs("</span><span>", stdout);
		html_open_type_link(card->page, rows->at[i]->type_id);
		html_name(card->page, rows->at[i]->type, MAX_COLUMN_WIDTH);
		fputs("</a> in ", stdout);
		html_name(card->page, rows->at[i]->from, MAX_TITLE_WIDTH);
		puts("</span>");
	}
	puts("</ul>");
}

int html_layout(const struct page *page, const struct dws_layout *layout, bool first)
{
	struct card card = { page,   page->profile,
			     layout, dws_report_cache_line(page->profile->report),
			     first,  0 };

	put_title(&card);
	if (layout->field_count) {
		html_heat_map(&card);
		put_sharing_notes(&card);
		put_members(&card);
	}
	put_pointees(&card);
	put_holders(&card, "Embedded in", layout->embedders);
	put_holders(&card, "In", layout->sources);
	if (!layout->field_count && layout->code->count) {
		puts("<details class=code><summary>Code that touches it</summary>");
		put_code(&card, layout->code);
		fputs("</details>", stdout);
	}
	puts("</section>");
	return card.status;
}
