// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Prints a type's layout as text: members, holes and cache lines, then the code that uses them. */
#include <inttypes.h>
#include <string.h>

#include "cli/report.h"
#include "util/escape.h"

#define MIN_LABEL_WIDTH 16 /* however deep a member lies */
#define INDENT 2

struct sheet {
	const struct profile *profile;
	const struct dws_layout *layout;
	uint32_t line_size;
	size_t top;
	size_t label_width;
	int offset_width, size_width;
	uint64_t next_line;
};

/* Prints the figures of @counts in each event, or their headings if @counts is NULL. */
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
	char cell[CELL_SIZE];

	put_text(stdout, layout->type);
	if (layout->field_count) {
		fputs(" in ", stdout);
		put_text(stdout, layout->object);
	}
	if (*typedefs_text(sheet->profile, layout->type_id, cell)) {
		fputs("\ntypedef ", stdout);
		put_text(stdout, cell);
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

static void put_shares(const struct sheet *sheet, const struct dws_sums *counts)
{
	for (size_t i = 0; i < sheet->profile->event_count; i++)
		printf("%s%.2f%%", i ? ", " : "", share_of_type(sheet->layout, counts, i));
}

static void put_boundary(struct sheet *sheet, uint64_t line)
{
	const struct dws_row *row = line_of(sheet->layout, line);

	if (line < sheet->next_line)
		return;
	printf("--- cache line %" PRIu64 ", from offset %" PRIu64, line, line * sheet->line_size);
	if (row) {
		fputs(": ", stdout);
		put_shares(sheet, row->counts);
	}
	if (spread_over(sheet->layout, line))
		fputs(row ? " or more" : ": share unknown", stdout);
	puts(line_is_contended(sheet->layout, line) ? ", FALSE SHARING ---" : " ---");
	sheet->next_line = line + 1;
}

/* A cache line in which no member starts gets a boundary only if it has samples. */
static void put_boundaries_before(struct sheet *sheet, uint64_t line)
{
	const struct dws_rows *sampled = sheet->layout->lines;

	for (size_t i = 0; i < sampled->count && sampled->at[i]->cache_line < line; i++)
		put_boundary(sheet, sampled->at[i]->cache_line);
}

/* A later member of a union may start before the line that it is printed under. */
static void put_lines(const struct sheet *sheet, const struct dws_field *field)
{
	struct dws_row lines = {
		.cache_line = field->offset / sheet->line_size,
		.last_cache_line = (field->offset + max(field->size, 1) - 1) / sheet->line_size,
	};
	char cell[CELL_SIZE];
	bool told = false;

	for (size_t i = 0; i < field->places->count; i++) {
		const struct dws_row *place = field->places->at[i];

		if (!is_spread(place))
			continue;
		fputs("  (", stdout);
		put_shares(sheet, place->counts);
		printf(" at a variable index, somewhere in lines %s)", lines_text(place, cell));
		told |= place->cache_line == lines.cache_line &&
			place->last_cache_line >= lines.last_cache_line;
	}
	if (!told && (is_spread(&lines) || lines.cache_line + 1 < sheet->next_line))
		printf("  (line%s %s)", is_spread(&lines) ? "s" : "", lines_text(&lines, cell));
}

static void put_remarks(const struct sheet *sheet, const struct dws_field *field)
{
	uint64_t spanned = 0;

	for (size_t i = 0; field->spanned && i < sheet->profile->event_count; i++)
		spanned += dws_sums_at(field->spanned, i)->samples;
	if (!field->removed)
		put_lines(sheet, field);
	if (spanned)
		printf("  (covered by %" PRIu64 " sample%s of a neighbour)", spanned,
		       spanned == 1 ? "" : "s");
	if (field->added)
		fputs("  (new)", stdout);
	else if (field->before && field->old_offset != field->offset)
		printf("  (was at %" PRIu64 ")", field->old_offset);
}

static size_t indent_of(const struct dws_field *field)
{
	return min((size_t)field->depth * INDENT, MAX_COLUMN_WIDTH - MIN_LABEL_WIDTH);
}

static void put_field(const struct sheet *sheet, const struct dws_field *field)
{
	size_t indent = indent_of(field);
	char cell[CELL_SIZE];

	put_figures(sheet, field->counts, field->before);
	printf("%*" PRIu64 " %*" PRIu64 "  %*s", sheet->offset_width, field->offset,
	       sheet->size_width, field->size, (int)indent, "");
	text_name(sheet->profile, field_label(field, cell), MAX_COLUMN_WIDTH - indent,
		  field->type ? sheet->label_width - indent : 0);
	if (field->type) {
		fputs("  ", stdout);
		text_name(sheet->profile, field->type, MAX_COLUMN_WIDTH, 0);
		put_remarks(sheet, field);
	}
	putchar('\n');
}

static void measure_columns(struct sheet *sheet)
{
	char cell[CELL_SIZE];

	for (struct layout_walk walk = { .layout = sheet->layout }; layout_next(&walk);) {
		const struct dws_field *field = walk.field;
		size_t width = text_name_width(sheet->profile, field_label(field, cell),
					       MAX_COLUMN_WIDTH - indent_of(field));

		sheet->label_width = max(sheet->label_width, indent_of(field) + width);
		sheet->offset_width =
			max(sheet->offset_width, sprintf(cell, "%" PRIu64, field->offset));
		sheet->size_width = max(sheet->size_width, sprintf(cell, "%" PRIu64, field->size));
	}
}

static void put_fields(struct sheet *sheet)
{
	bool in_baseline = false;

	measure_columns(sheet);
	text_event_names(sheet->profile, sheet->layout->before);
	put_figures(sheet, NULL, NULL);
	printf("%*s %*s  %-*s  type\n", sheet->offset_width, "offset", sheet->size_width, "size",
	       (int)sheet->label_width, "member");
	for (struct layout_walk walk = { .layout = sheet->layout }; layout_next(&walk);) {
		uint64_t line = walk.field->offset / sheet->line_size;

		if (!walk.field->removed) {
			put_boundaries_before(sheet, line);
			put_boundary(sheet, line);
		} else if (!in_baseline) {
			put_boundaries_before(sheet, DWS_NO_END);
			puts("--- only in the baseline ---");
			in_baseline = true;
		}
		put_field(sheet, walk.field);
	}
	put_boundaries_before(sheet, DWS_NO_END);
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
		text_name(sheet->profile, rows->at[i]->type, MAX_COLUMN_WIDTH, 0);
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
		text_name(sheet->profile, rows->at[i]->from, MAX_LAST_WIDTH, 0);
		putchar('\n');
	}
}

/* The width of the column of @key in the rows that are shown, with the gap after it. */
static size_t shown_width(const struct sheet *sheet, const struct dws_rows *rows, enum dws_key key)
{
	struct dws_rows shown = { min(rows->count, sheet->top), rows->at };

	return column_width(sheet->profile, &shown, key) + 2;
}

static void put_pointees(const struct sheet *sheet)
{
	const struct profile *profile = sheet->profile;
	const struct dws_rows *rows = sheet->layout->pointees;
	size_t width = shown_width(sheet, rows, DWS_KEY_TYPE);
	char cell[CELL_SIZE];

	if (rows->count)
		puts("\nBehind its pointers, as shares of all samples");
	for (size_t i = 0; i < rows->count && !put_more(sheet, rows, i); i++) {
		for (size_t event = 0; event < profile->event_count; event++) {
			struct measure measure = measure_in_event(
				profile, event, rows->at[i]->counts, rows->at[i]->before);

			text_figures(profile, event, &measure, sheet->layout->before);
		}
		text_name(profile, rows->at[i]->type, MAX_COLUMN_WIDTH, width);
		text_name(profile, key_text(rows->at[i], DWS_KEY_TYPEOFF, cell), MAX_LAST_WIDTH, 0);
		putchar('\n');
	}
}

static void put_code(const struct sheet *sheet, const char *label, const struct dws_rows *rows)
{
	size_t width = shown_width(sheet, rows, DWS_KEY_SYM);
	char cell[CELL_SIZE];

	if (!rows->count)
		return;
	fputs("\nCode that touches ", stdout);
	put_text(stdout, label);
	putchar('\n');
	for (size_t i = 0; i < rows->count && !put_more(sheet, rows, i); i++) {
		put_figures(sheet, rows->at[i]->counts, NULL);
		printf("%-6s  ", rows->at[i]->op ?: "");
		text_name(sheet->profile, key_text(rows->at[i], DWS_KEY_SYM, cell),
			  MAX_COLUMN_WIDTH, width);
		put_text(stdout, key_text(rows->at[i], DWS_KEY_SRCLINE, cell));
		text_chain(rows->at[i]);
		putchar('\n');
	}
}

void text_layout(const struct profile *profile, const struct dws_layout *layout, size_t top)
{
	struct sheet sheet = { profile,
			       layout,
			       dws_report_cache_line(profile->report),
			       top,
			       .label_width = strlen("member"),
			       .offset_width = 6,
			       .size_width = 5 };
	char cell[CELL_SIZE];

	put_title(&sheet);
	put_fields(&sheet);
	for (size_t i = 0; i < layout->sharing_count; i++) {
		fputs(i ? "  " : "\nFalse sharing\n  ", stdout);
		put_sharing(layout->sharing[i], put_text);
		putchar('\n');
	}
	put_pointees(&sheet);
	put_embedders(&sheet);
	put_sources(&sheet);
	for (size_t i = 0; i < layout->field_count; i++)
		put_code(&sheet, field_label(layout->fields[i], cell), layout->fields[i]->code);
	put_code(&sheet, layout->field_count ? "one of several members" : "it", layout->code);
}
