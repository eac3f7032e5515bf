// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * A type's heat map. Each cache line is a bar with an outline of the members, and the colours lie
 * on top of it, on the bytes that have samples. A cell may be too narrow for any text, so the names
 * and shares of those bytes follow below the bar.
 */
#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "cli/report_page.h"

/* A larger type shows only the lines that have samples. */
#define MAX_LINES_IN_FULL 8
/*
 * A cell narrower than these percentages of a bar has no text: the first limit holds on any screen,
 * and the second on a phone.
 */
#define MIN_LABELLED 4
#define MIN_LABELLED_ON_PHONE 12

/* A place with samples. */
struct spot {
	const struct dws_row *place;
	const char *name;
	size_t field;	    /* the field's index, or field_count for the type */
	uint64_t last_line; /* the last line in which the map shows it */
	unsigned int lane;  /* in the current line; spots that overlap lie one below the other */
};

struct map {
	const struct card *card;
	VEC(struct spot) spots;
	uint64_t line, start, end; /* the current line, and its bytes */
};

double heat_of(const struct card *card, const struct dws_sums *counts)
{
	double heat = 0;

	for (size_t i = 0; i < card->profile->event_count; i++)
		heat = max(heat, share_of_type(card->layout, counts, i));
	return heat;
}

unsigned int heat_level(double heat)
{
	static const double above[] = { 0, 2, 8, 20, 45 };
	unsigned int level = 0;

	while (level < ARRAY_SIZE(above) && heat > above[level])
		level++;
	return level;
}

static bool add_spots(struct map *map, const struct dws_rows *places, const char *name,
		      size_t field)
{
	for (size_t i = 0; i < places->count; i++) {
		const struct dws_row *place = places->at[i];
		uint64_t last = is_spread(place) ? place->last_cache_line :
						   (place->end - 1) / map->card->line_size;

		if (!vec_push(&map->spots, (struct spot){ place, place->member ?: name, field,
							  max(last, place->cache_line), 0 }))
			return false;
	}
	return true;
}

static int by_offset(const void *left, const void *right)
{
	const struct spot *a = left, *b = right;

	return compare(a->place->offset, b->place->offset) ?:
		       compare(a->field, b->field)	   ?:
		       compare(a->last_line, b->last_line) ?:
							     strcmp(a->name, b->name);
}

static bool find_spots(struct map *map)
{
	const struct dws_layout *layout = map->card->layout;

	for (size_t i = 0; i < layout->field_count; i++)
		if (!add_spots(map, layout->fields[i]->places, field_name(layout->fields[i]), i))
			return false;
	if (!add_spots(map, layout->places, WHOLE_LABEL, layout->field_count))
		return false;
	vec_sort(&map->spots, by_offset);
	return true;
}

static bool is_in_line(const struct spot *spot, uint64_t line)
{
	return spot->place->cache_line <= line && line <= spot->last_line;
}

/* Whether @spot has some of the bytes from @start to @end in the current line. */
static bool overlaps(const struct map *map, const struct spot *spot, uint64_t start, uint64_t end)
{
	return is_in_line(spot, map->line) && max(max(spot->place->offset, start), map->start) <
						      min(min(spot->place->end, end), map->end);
}

/*
 * Whether two spots would overlap on the screen. The style sheet gives a spot a minimum width,
 * which on a phone is as much as three bytes of 64.
 */
static bool collide(const struct map *map, const struct spot *a, const struct spot *b)
{
	uint64_t least = (uint64_t)map->card->line_size * 3 / 64;
	uint64_t a_start = max(a->place->offset, map->start),
		 b_start = max(b->place->offset, map->start);

	return a != b && is_in_line(a, map->line) && is_in_line(b, map->line) &&
	       a_start < max(b->place->end, b_start + least) &&
	       b_start < max(a->place->end, a_start + least);
}

static bool lane_is_taken(const struct map *map, const struct spot *spot)
{
	for (const struct spot *other = map->spots.at; other < spot; other++)
		if (other->lane == spot->lane && collide(map, other, spot))
			return true;
	return false;
}

static bool stands_alone(const struct map *map, const struct spot *spot)
{
	vec_for_each(other, &map->spots)
		if (collide(map, other, spot))
			return false;
	return true;
}

/* Gives each spot in the current line a lane, and returns how many lanes the line needs. */
static unsigned int assign_lanes(struct map *map)
{
	unsigned int count = 1;

	vec_for_each(spot, &map->spots) {
		if (!is_in_line(spot, map->line))
			continue;
		for (spot->lane = 0; lane_is_taken(map, spot);)
			spot->lane++;
		count = max(count, spot->lane + 1);
	}
	return count;
}

struct cell {
	const char *classes, *name;
	uint64_t start, end; /* bits, inside the current line */
	unsigned int level, lane;
	size_t field;
	bool labelled, stacked;
};

/* Leaves the cell's title attribute open, so that the caller can add to the tooltip. */
static void open_cell(const struct map *map, const struct cell *cell)
{
	uint64_t bits = (uint64_t)map->card->line_size * 8;
	double width = percent(cell->end - cell->start, bits);

	printf("<a class='%s h%u%s%s' style='left:%.3f%%;width:%.3f%%;--lane:%u'", cell->classes,
	       cell->level, width < MIN_LABELLED_ON_PHONE ? " thin" : "",
	       cell->stacked ? " stacked" : "", percent(cell->start - map->start * 8, bits), width,
	       cell->lane);
	html_code_link(map->card, cell->field);
	fputs(" title='", stdout);
	html_text(map->card->page, cell->name);
}

/*
 * A cell's label is the last part of its member's path. The whole path is shown where that part
 * would not tell it from other members of a union or other elements of an array.
 */
static void close_cell(const struct map *map, const struct cell *cell)
{
	const struct dws_layout *layout = map->card->layout;
	bool whole = cell->field == layout->field_count || layout->fields[cell->field]->overlaid ||
		     strpbrk(cell->name, "|[") || strstr(cell->name, "_vptr.");
	const char *last = whole ? NULL : strrchr(cell->name, '.');

	fputs("'>", stdout);
	if (cell->labelled &&
	    percent(cell->end - cell->start, (uint64_t)map->card->line_size * 8) >= MIN_LABELLED)
		html_text(map->card->page, last ? last + 1 : cell->name);
	fputs("</a>", stdout);
}

/* The members of a union have no place of their own, so the outline shows just the union. */
static void put_outline(const struct map *map, size_t index)
{
	const struct dws_layout *layout = map->card->layout;
	const struct dws_field *field = layout->fields[index];
	uint64_t start = field->offset * 8 + field->bit_offset;
	struct cell cell = { field->type ? "member" : "hole",
			     field_name(field),
			     max(start, map->start * 8),
			     min(start + (field->bit_size ?: field->size * 8), map->end * 8),
			     .field = index,
			     .labelled = field->type && (!field->expanded ||
							 layout->fields[index + 1]->overlaid) };

	if (field->removed || field->overlaid || cell.start >= cell.end)
		return;
	vec_for_each(spot, &map->spots)
		cell.labelled &= !overlaps(map, spot, cell.start / 8, (cell.end + 7) / 8);
	open_cell(map, &cell);
	printf(": offset %" PRIu64 ", %" PRIu64 " %s", field->offset,
	       field->bit_size ?: field->size, field->bit_size ? "bits" : "bytes");
	close_cell(map, &cell);
}

static void put_spot(const struct map *map, const struct spot *spot)
{
	const struct dws_row *place = spot->place;
	double heat = heat_of(map->card, place->counts);
	struct cell cell = { is_spread(place) ? "member spot spread" : "member spot",
			     spot->name,
			     max(place->offset, map->start) * 8,
			     min(place->end, map->end) * 8,
			     heat_level(heat),
			     spot->lane,
			     spot->field,
			     true,
			     !stands_alone(map, spot) };

	if (cell.start >= cell.end)
		return;
	open_cell(map, &cell);
	printf(": from offset %" PRIu64 ", ", place->offset);
	html_percent(heat);
	fputs(is_spread(place) ? " in all of its lines" : "", stdout);
	close_cell(map, &cell);
}

/* A spot that reaches over several lines has its share under the first of them alone. */
static void put_key(const struct map *map, const struct spot *spot)
{
	const struct card *card = map->card;
	char cell[CELL_SIZE];

	fputs("<li><a", stdout);
	html_code_link(card, spot->field);
	printf("><span class='swatch h%u%s'></span>",
	       heat_level(heat_of(card, spot->place->counts)),
	       is_spread(spot->place) ? " spread" : "");
	html_name(card->page, spot->name, MAX_CELL_WIDTH);
	putchar(' ');
	html_shares(card, spot->place->counts);
	if (is_spread(spot->place))
		printf(" <i>somewhere in lines %s</i>", lines_text(spot->place, cell));
	fputs("</a>", stdout);
}

static void put_line_share(const struct map *map)
{
	const struct dws_layout *layout = map->card->layout;
	const struct dws_row *row = line_of(layout, map->line);

	if (row)
		html_shares(map->card, row->counts);
	if (spread_over(layout, map->line))
		fputs(row ? "<small>or more</small>" : "<small>unknown</small>", stdout);
	if (line_is_contended(layout, map->line))
		fputs("<small class=flag>false sharing</small>", stdout);
}

static void put_line(struct map *map, uint64_t line)
{
	const struct dws_layout *layout = map->card->layout;

	map->line = line;
	map->start = line * map->card->line_size;
	map->end = map->start + map->card->line_size;
	printf("<div class='line%s'><span>line %" PRIu64 "<small>+%" PRIu64
	       "</small></span><div style=--lanes:%u>",
	       line_is_contended(layout, line) ? " contended" : "", line, map->start,
	       assign_lanes(map));
	for (size_t i = 0; i < layout->field_count; i++)
		put_outline(map, i);
	vec_for_each(spot, &map->spots)
		if (is_in_line(spot, line))
			put_spot(map, spot);
	fputs("</div><span>", stdout);
	put_line_share(map);
	fputs("</span><ul>", stdout);
	vec_for_each(spot, &map->spots)
		if (spot->place->cache_line == line)
			put_key(map, spot);
	puts("</ul></div>");
}

/* The first line from @line on in which a spot starts or ends; or DWS_NO_END. */
static uint64_t next_hot_line(const struct map *map, uint64_t line)
{
	uint64_t next = DWS_NO_END;

	vec_for_each(spot, &map->spots) {
		if (spot->place->cache_line >= line)
			next = min(next, spot->place->cache_line);
		else if (spot->last_line >= line)
			next = min(next, spot->last_line);
	}
	return next;
}

/* No spot starts or ends in a gap, so a spot that covers its first line covers all of it. */
static void put_gap(const struct map *map, uint64_t line, uint64_t end)
{
	const struct spot *over = NULL;

	vec_for_each(spot, &map->spots)
		if (!over && is_in_line(spot, line))
			over = spot;
	if (line >= end || (!over && end == DWS_NO_END))
		return;
	if (end == DWS_NO_END)
		fputs("<p class=gap>Any number of lines", stdout);
	else
		printf("<p class=gap>%" PRIu64 " line%s", end - line, end - line == 1 ? "" : "s");
	if (!over) {
		puts(" without samples");
		return;
	}
	fputs(" of ", stdout);
	html_name(map->card->page, over->name, MAX_CELL_WIDTH);
	puts(is_spread(over->place) ? ", which a variable index may reach" : "");
}

void html_heat_map(struct card *card)
{
	uint64_t count = (card->layout->size + card->line_size - 1) / card->line_size, line = 0;
	struct map map = { .card = card };

	if (!find_spots(&map))
		card->status = -ENOMEM;
	puts("<div class=heat>");
	for (; count <= MAX_LINES_IN_FULL && line < count; line++)
		put_line(&map, line);
	for (uint64_t next; (next = next_hot_line(&map, line)) != DWS_NO_END; line = next + 1) {
		put_gap(&map, line, next);
		put_line(&map, next);
	}
	put_gap(&map, line, spread_over(card->layout, line) ? DWS_NO_END : count);
	puts("</div>");
	vec_free(&map.spots);
}
