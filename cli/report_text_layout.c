// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Prints a type's layout as text: members, holes and cache lines, then the code that uses them. */
#include <inttypes.h>
#include <string.h>

#include "cli/report.h"
#include "util/escape.h"

#define MAX_LABEL_WIDTH 40
#define INDENT 2

struct sheet {
	const struct profile *profile;
	const struct dws_layout *layout;
	uint32_t line_size;
	size_t top;
	size_t label_width;
	uint64_t next_line;
};

/* With no @counts, the headings. */
static void put_figures(const struct sheet *sheet, const struct dws_sums *counts,
			const struct dws_sums *before)
{
	for (size_t i = 0; i < sheet->profile->event_count; i++) {
		struct measure measure = measure_in_layout(sheet->layout, i,
							   counts ?: sheet->layout->counts, before);

		text_figures(sheet->profile, i, counts ? &measure : NULL, sheet->layout->before);
	}
}

static void put_title(const struct sheet *sheet)
{
	const struct dws_layout *layout = sheet->layout;
	uint64_t lines = (layout->size + sheet->line_size - 1) / sheet->line_size;

	put_text(stdout, layout->type);
	if (layout->field_count) {
		fputs(" in ", stdout);
		put_text(stdout, layout->object);
	}
	printf("\n%" PRIu64 " bytes", layout->size);
	if (layout->before)
		printf(" (before: %" PRIu64 ")", layout->old_size);
	printf(", %" PRIu64 " in holes; %" PRIu64 " cache line%s of %" PRIu32 " bytes\n",
	       hole_bits(layout) / 8, lines, lines == 1 ? "" : "s", sheet->line_size);
	if (sheet->profile->baseline && !layout->before)
		puts("The baseline has no sample in this type.");
	text_event_shares(sheet->profile, layout->counts, layout->before, "type");
}

static void put_boundary(const struct sheet *sheet, uint64_t line)
{
	const struct dws_row *row = line_of(sheet->layout, line);

	printf("--- cache line %" PRIu64 ", from offset %" PRIu64, line, line * sheet->line_size);
	for (size_t i = 0; row && i < sheet->profile->event_count; i++)
		printf("%s%.2f%%", i ? ", " : ": ",
		       percent(dws_sums_at(row->counts, i)->weight,
			       dws_sums_at(sheet->layout->counts, i)->weight));
	puts(line_is_contended(sheet->layout, line) ? ", FALSE SHARING ---" : " ---");
}

/* Of the lines that pass inside one member, only those with samples are shown. */
static void put_boundaries_to(struct sheet *sheet, uint64_t line)
{
	const struct dws_rows *sampled = sheet->layout->lines;

	for (size_t i = 0; i < sampled->count && sampled->at[i]->cache_line < line; i++)
		if (sampled->at[i]->cache_line >= sheet->next_line)
			put_boundary(sheet, sampled->at[i]->cache_line);
	if (line >= sheet->next_line && line != UINT64_MAX) {
		put_boundary(sheet, line);
		sheet->next_line = line + 1;
	}
}

static void put_remarks(const struct sheet *sheet, const struct dws_field *field)
{
	uint64_t first = field->offset / sheet->line_size;
	uint64_t last = (field->offset + max(field->size, 1) - 1) / sheet->line_size, spanned = 0;

	for (size_t i = 0; i < sheet->profile->event_count; i++)
		spanned += dws_sums_at(field->spanned, i)->samples;
	if (last > first && !field->removed)
		printf("  (lines %" PRIu64 "-%" PRIu64 ")", first, last);
	if (spanned)
		printf("  (covered by %" PRIu64 " sample%s of a neighbour)", spanned,
		       spanned == 1 ? "" : "s");
	if (field->added)
		fputs("  (new)", stdout);
	else if (field->before && field->old_offset != field->offset)
		printf("  (was at %" PRIu64 ")", field->old_offset);
}

static void put_field(const struct sheet *sheet, const struct dws_field *field)
{
	size_t indent = field->depth * INDENT;
	char cell[CELL_SIZE];

	put_figures(sheet, field->counts, field->before);
	printf("%6" PRIu64 " %5" PRIu64 "  %*s", field->offset, field->size, (int)indent, "");
	text_padded(field_label(field, cell),
		    field->type ? sheet->label_width - min(indent, sheet->label_width) : 0);
	if (field->type) {
		fputs("  ", stdout);
		put_text(stdout, field->type);
		put_remarks(sheet, field);
	}
	putchar('\n');
}

static void put_fields(struct sheet *sheet)
{
	const struct dws_layout *layout = sheet->layout;
	char cell[CELL_SIZE];
	size_t i;

	for (i = 0; i < layout->field_count; i++)
		sheet->label_width = max(sheet->label_width,
					 layout->fields[i]->depth * INDENT +
						 strlen(field_label(layout->fields[i], cell)));
	sheet->label_width = min(sheet->label_width, MAX_LABEL_WIDTH);
	text_event_names(sheet->profile, layout->before);
	put_figures(sheet, NULL, NULL);
	printf("offset  size  %-*s  type\n", (int)sheet->label_width, "member");
	for (i = 0; i < layout->field_count && !layout->fields[i]->removed; i++) {
		put_boundaries_to(sheet, layout->fields[i]->offset / sheet->line_size);
		put_field(sheet, layout->fields[i]);
	}
	put_boundaries_to(sheet, UINT64_MAX);
	if (i < layout->field_count)
		puts("--- only in the baseline ---");
	for (; i < layout->field_count; i++)
		put_field(sheet, layout->fields[i]);
}

static bool put_more(const struct sheet *sheet, const struct dws_rows *rows, size_t shown)
{
	if (shown == sheet->top)
		printf("  (--top 0 shows %zu more)\n", rows->count - shown);
	return shown == sheet->top;
}

static void put_embedders(const struct sheet *sheet)
{
	const struct dws_rows *rows = sheet->layout->embedders;

	if (rows->count)
		puts("\nEmbedded in");
	for (size_t i = 0; i < rows->count && !put_more(sheet, rows, i); i++) {
		put_figures(sheet, rows->at[i]->counts, NULL);
		put_text(stdout, rows->at[i]->type);
		fputs(rows->at[i]->member ? "." : "", stdout);
		put_text(stdout, rows->at[i]->member ?: "");
		printf(" +%" PRIu64 "\n", rows->at[i]->offset);
	}
}

static void put_sources(const struct sheet *sheet)
{
	const struct dws_rows *rows = sheet->layout->sources;

	if (rows->count)
		puts("\nIn");
	for (size_t i = 0; i < rows->count && !put_more(sheet, rows, i); i++) {
		put_figures(sheet, rows->at[i]->counts, NULL);
		put_text(stdout, rows->at[i]->from);
		putchar('\n');
	}
}

static void put_code(const struct sheet *sheet, const char *label, const struct dws_rows *rows)
{
	char cell[CELL_SIZE];

	if (!rows->count)
		return;
	fputs("\nCode that touches ", stdout);
	put_text(stdout, label);
	putchar('\n');
	for (size_t i = 0; i < rows->count && !put_more(sheet, rows, i); i++) {
		put_figures(sheet, rows->at[i]->counts, NULL);
		printf("%-6s  ", rows->at[i]->op ?: "");
		put_text(stdout, key_text(rows->at[i], DWS_KEY_SYM, cell));
		fputs("  ", stdout);
		put_text(stdout, key_text(rows->at[i], DWS_KEY_SRCLINE, cell));
		text_chain(rows->at[i]);
		putchar('\n');
	}
}

void text_layout(const struct profile *profile, const struct dws_layout *layout, size_t top)
{
	struct sheet sheet = { profile, layout, dws_report_cache_line(profile->report), top,
			       .label_width = strlen("member") };
	char cell[CELL_SIZE];

	put_title(&sheet);
	put_fields(&sheet);
	for (size_t i = 0; i < layout->sharing_count; i++) {
		fputs(i ? "  " : "\nFalse sharing\n  ", stdout);
		put_sharing(layout->sharing[i], put_text);
		putchar('\n');
	}
	put_embedders(&sheet);
	put_sources(&sheet);
	for (size_t i = 0; i < layout->field_count; i++)
		put_code(&sheet, field_label(layout->fields[i], cell), layout->fields[i]->code);
	put_code(&sheet, layout->field_count ? "one of several members" : "it", layout->code);
}
