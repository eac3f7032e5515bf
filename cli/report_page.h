/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* What the parts of the page share. */
#ifndef CLI_REPORT_PAGE_H
#define CLI_REPORT_PAGE_H

#include <string.h>

#include "cli/report.h"

/* The most characters of a name where the page has little room. */
#define MAX_CELL_WIDTH 44

/* One type on the page. */
struct card {
	const struct page *page;
	const struct profile *profile;
	const struct dws_layout *layout;
	uint32_t line_size;
	bool first; /* it is the first card on the page */
	int status; /* 0 or -ENOMEM */
};

/* The shares stand beside a row's name. The details come last, and a narrow screen hides them. */
enum figure_group {
	FIGURES_OF_SHARES,
	FIGURES_OF_DETAILS,
};

/* report_page.c */
/* Prints the cells of figures, or their headings if @measure is NULL. */
void html_figures(const struct page *page, size_t event, const struct measure *measure,
		  bool compared, enum figure_group group);
size_t html_figure_count(const struct page *page, size_t event, bool compared,
			 enum figure_group group);
/*
 * Shortens @name for the page. Under --no-source a name with a slash stays whole: once a path has
 * lost its start, html_text() cannot recognise it and remove its folders.
 */
static inline const char *page_name(const struct page *page, const char *name, size_t width,
				    char cell[CELL_SIZE])
{
	return !page->source && strchr(name, '/') ? name : short_name(name, width, cell);
}

/* Prints @name as code, shortened to @width. A shortened name has the whole as its tooltip. */
void html_name(const struct page *page, const char *name, size_t width);
void html_percent(double share);
/* Opens a link to the card of a type. It leads nowhere if the page has no such card. */
void html_open_type_link(const struct page *page, uint64_t type_id);

/* report_page_layout.c */
/* Fails with -ENOMEM. */
must_check int html_layout(const struct page *page, const struct dws_layout *layout, bool first);
/* The share of the card's type that @counts has in each event. */
void html_shares(const struct card *card, const struct dws_sums *counts);
/*
 * Prints the attribute that links to the code of the field at @index. An @index past the fields
 * stands for the type itself.
 */
void html_code_link(const struct card *card, size_t index);

/* report_page_heat.c */
/* The largest share of the type that @counts has in any event. */
double heat_of(const struct card *card, const struct dws_sums *counts);
unsigned int heat_level(double heat);
void html_heat_map(struct card *card);

/* report_page_source.c */
/*
 * Quotes the source around the line of the @nth row. If there is none, says why, once for each
 * file. Fails with -ENOMEM.
 */
must_check int html_source(const struct page *page, const struct dws_rows *rows, size_t nth);

extern const char page_style[];

#endif
