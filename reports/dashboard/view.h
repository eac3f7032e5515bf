/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The parts of the source view: a page for each source, and one for each folder, by measure. */
#ifndef REPORTS_DASHBOARD_VIEW_H
#define REPORTS_DASHBOARD_VIEW_H

#include "reports/dashboard/dashboard.h"

/* A source's text. It is escaped once, for the pages of all measures. */
struct listing {
	const char *path;
	/* The escaped text, whose lines point into it; NULL if the file cannot be read. */
	char *html;
	/* char *: the lines, from the first. */
	GPtrArray *lines;
	/* This file's range in the change's missed lines. @end_missed is one past its last. */
	unsigned int first_missed, end_missed;
};

/* listing.c */
void listing_init(struct listing *listing, const struct gate *gate, const char *path);
void listing_clear(struct listing *listing);
/* @source is NULL for a file of the change that no run compiled. */
void put_listing(GString *out, const struct gate *gate, const struct measure *measure,
		 const struct source *source, const struct listing *listing);

/* view.c */

/* The relative path from the page at @path to its measure's folder: "", "../" and so on. */
const char *path_to_view(const char *path);
/* Starts the page at @path. Its navigation links to @folder, unless that is NULL. */
void put_view_start(GString *out, const struct measure *measure, const char *path,
		    const char *title, const char *folder);
void put_view_end(GString *out);

#endif
