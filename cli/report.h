/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The data that `report` and `annotate` look up, and its printers for each format. */
#ifndef CLI_REPORT_H
#define CLI_REPORT_H

#include "cli/profile.h"
#include "util/escape.h"

#define MAX_SORT_KEYS 16

struct sort {
	size_t count;
	enum dws_key at[MAX_SORT_KEYS]; /* in the order of their columns */
	uint32_t keys;
};

/*
 * One event's table. The event's total is the sum of @rows, @rest and, if the sort keys
 * include types, @untyped.
 */
struct event_table {
	size_t event;
	const struct sort *sort;
	struct dws_rows rows;
	size_t left_out;		  /* rows beyond --top */
	struct dws_counts rest, old_rest; /* those rows, and what --type leaves out */
	const struct dws_rows *untyped;
};

static inline bool has_rest(const struct event_table *table)
{
	return table->rest.samples || table->old_rest.samples;
}

typedef VEC(const struct dws_layout *) layout_vec;

/* report_measures.c */

/*
 * A sum of samples, and the total that it is a share of. @old_part and @old_whole are the
 * baseline's, or NULL.
 */
struct measure {
	const struct dws_counts *part, *whole;
	const struct dws_counts *old_part, *old_whole;
};

/* Measures @part against all samples of @event. @old_part may be NULL. */
struct measure measure_of_sum(const struct profile *profile, size_t event,
			      const struct dws_counts *part, const struct dws_counts *old_part);
/* Like measure_of_sum(), but picks the event's sums from those of all events. */
struct measure measure_in_event(const struct profile *profile, size_t event,
				const struct dws_sums *counts, const struct dws_sums *before);
/* Like measure_in_event(), but measures against the samples in the type of @layout. */
struct measure measure_in_layout(const struct dws_layout *layout, size_t event,
				 const struct dws_sums *counts, const struct dws_sums *before);

void subtract_counts(struct dws_counts *from, const struct dws_counts *part);
bool has_samples(const struct profile *profile, const struct dws_sums *counts);

/* Returns the layout of @type_id among @layouts, or NULL. */
const struct dws_layout *find_layout(const layout_vec *layouts, uint64_t type_id);
/* The total size of the layout's holes in bits, without the holes inside its members. */
uint64_t hole_bits(const struct dws_layout *layout);
double share_of_type(const struct dws_layout *layout, const struct dws_sums *counts, size_t event);
/* The row of the samples that are known to lie in a cache line, or NULL. */
const struct dws_row *line_of(const struct dws_layout *layout, uint64_t line);
bool line_is_contended(const struct dws_layout *layout, uint64_t line);
/* Whether a variable index may have led samples to @line. */
bool spread_over(const struct dws_layout *layout, uint64_t line);

/* Whether the row's samples may lie in several cache lines, because of a variable index. */
static inline bool is_spread(const struct dws_row *row)
{
	return row->last_cache_line > row->cache_line;
}

#define WHOLE_LABEL "(whole)"

/*
 * Steps through the rows of a layout's table. These are its fields, and between them the samples
 * that belong to no single member. A walk starts with only @layout set.
 */
struct layout_walk {
	const struct dws_layout *layout;
	const struct dws_field *field; /* the current row; it may be @shared */
	size_t index; /* of the field that has the row's code, or field_count for the type */
	struct dws_field shared;
	struct dws_rows places; /* of @shared */
	size_t next_field, next_place, next_own_place;
};

bool layout_next(struct layout_walk *walk);

/* report_words.c */
#define CELL_SIZE 512

/* Explains in a few words why samples with @reason have no type; "" for an unknown reason. */
const char *explain_reason(const struct dws_event_totals *event, const char *reason);
/* Prints how the samples of @event were attributed, as sentences on lines of their own. */
void put_method(const struct dws_event_totals *event);
/* Prints a line if the event was counted or simulated. put_method() includes that line. */
void put_exactness(const struct dws_event_totals *event);
/* Prints how many samples @event has, and what they are weighted by. */
void put_amount(const struct dws_event_totals *event);
/* Lists the type's typedefs, as in "PyObject, PyAny and 2 more". Returns "" if it has none. */
const char *typedefs_text(const struct profile *profile, uint64_t type_id, char cell[CELL_SIZE]);
/*
 * Prints "line 0: one CPU writes struct a.x (9 samples) while another uses struct a.y". The names
 * are printed through @put.
 */
void put_sharing(const struct dws_sharing *sharing, void (*put)(FILE *out, const char *text));

/* report_names.c */
/* The most characters in a column of text, and in the last one, which pushes no other aside. */
#define MAX_COLUMN_WIDTH 56
#define MAX_LAST_WIDTH 100

size_t text_width(const char *text);
/* @name if it has at most @width characters, from 8 to 127; else a shorter form in @cell. */
const char *short_name(const char *name, size_t width, char cell[CELL_SIZE]);
/* Whether a table shortens the template @type to @typed, which may lack the keyword. */
bool is_short_for(const char *typed, const char *type);

/* report_columns.c */

/* Returns false, with the word at fault in @bad, if @text is not a list of keys. */
bool parse_sort(const char *text, struct sort *sort, char bad[CELL_SIZE]);
const char *key_heading(enum dws_key key);
/* The text of a row in the column of @key, which may be in @cell. */
const char *key_text(const struct dws_row *row, enum dws_key key, char cell[CELL_SIZE]);
/* The row's cache lines, such as "3", "3-7", or "3+" in a flexible array. */
const char *lines_text(const struct dws_row *row, char cell[CELL_SIZE]);
/* A field's label is its name, followed by its width if it is a bit-field. */
const char *field_name(const struct dws_field *field);
const char *field_label(const struct dws_field *field, char cell[CELL_SIZE]);

enum figure {
	FIGURE_OLD_SHARE,
	FIGURE_SHARE,
	FIGURE_LOADS,
	FIGURE_STORES,
	FIGURE_OLD_SAMPLES,
	FIGURE_SAMPLES,
	FIGURE_OLD_LATENCY,
	FIGURE_LATENCY,
	FIGURE_MISSES,
	FIGURE_HITM,
	FIGURE_COUNT
};

/* Whether the samples of @event give the figure a meaning. */
bool figure_applies(const struct profile *profile, size_t event, enum figure figure, bool compared);
const char *figure_heading(enum figure figure);
/* Returns the text of one figure, which is empty if there are no samples. */
const char *figure_text(const struct measure *measure, enum figure figure, char cell[CELL_SIZE]);

/* report_text.c */
void text_table(const struct profile *profile, const struct event_table *table);
void text_sharing(const struct profile *profile);
void text_annotation(const struct profile *profile, const struct dws_annotation *annotation);
/* Prints the columns of figures, or their headings if @measure is NULL. */
void text_figures(const struct profile *profile, size_t event, const struct measure *measure,
		  bool compared);
/* If there are several events, prints a line with each event's name above its columns. */
void text_event_names(const struct profile *profile, bool compared);
/* Prints the share that a @whole, which is "type" or "function", has of each event. */
void text_event_shares(const struct profile *profile, const struct dws_sums *counts,
		       const struct dws_sums *before, const char *whole);
void text_padded(const char *text, size_t width);
size_t column_width(const struct profile *profile, const struct dws_rows *rows, enum dws_key key);
/* How many characters text_name() needs for @name, given at most @most. */
size_t text_name_width(const struct profile *profile, const char *name, size_t most);
/* Prints @name padded to @width, and shortened to @most characters unless --full-names is set. */
void text_name(const struct profile *profile, const char *name, size_t most, size_t width);

/* report_text_layout.c */
void text_layout(const struct profile *profile, const struct dws_layout *layout, size_t top);

/* report_json.c */
void json_event(const struct profile *profile, size_t index);
void json_table(const struct profile *profile, const struct event_table *table);
void json_note(const struct dws_note *note, void *unused);
void json_sharing(const struct profile *profile);
void json_layout(const struct profile *profile, const struct dws_layout *layout);
void json_annotation(const struct profile *profile, const struct dws_annotation *annotation);

/* report_page*.c */
struct page {
	const struct profile *profile;
	const struct dws_rows *types;
	const layout_vec *layouts;
	const struct event_table *tables; /* one for each event */
	bool sorted;			  /* the user asked for those tables */
	bool every_member;
	bool source; /* quote the source files, and show whole paths */
	size_t more_types;
	const char *type; /* the name given to --type, or NULL */
	bool suggest;
	const char *keep; /* as for dws_report_suggest() */
	size_t related;	  /* The layouts from this one on are of types without a row. */
};

/* Returns the exit status. */
must_check int html_page(const struct page *page);
/*
 * report_chain.c. Both print nothing for code that was not inlined. text_chain() also accepts
 * a NULL @row.
 */
void text_chain(const struct dws_row *row);
void html_chain(const struct page *page, const struct dws_row *row);

/* Like put_html(), but keeps only the last component of each absolute path in @text. */
void put_html_without_folders(FILE *out, const char *text);

/* Any text on the page that comes from the recording or the binaries. */
static inline void html_text(const struct page *page, const char *text)
{
	(page->source ? put_html : put_html_without_folders)(stdout, text);
}

#endif
