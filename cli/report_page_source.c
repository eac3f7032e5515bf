// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Quotes a few lines of a source file on the page, or keeps the machine's paths off it. */
#include <errno.h>
#include <string.h>

#include "cli/report_page.h"
#include "util/escape.h"

#define CONTEXT_LINES 1
#define MAX_LINE_BYTES 240
#define MAX_CHARACTER_BYTES 4

/* put_html() would show a tab as an escape. */
static void put_source_line(const char *line)
{
	char copy[MAX_LINE_BYTES + 1], *text = copy;

	snprintf(copy, sizeof(copy), "%.*s", (int)min(strcspn(line, "\r\n"), MAX_LINE_BYTES), line);
	for (char *piece; (piece = strsep(&text, "\t"));) {
		put_html(stdout, piece);
		fputs(text ? "\t" : "", stdout);
	}
}

static void put_lines(const char *text, unsigned int line)
{
	bool started = false;

	for (unsigned int n = 1; n <= line + CONTEXT_LINES && *text; n++) {
		if (n + CONTEXT_LINES >= line) {
			printf("%s<span%s><i>%u</i><span>", started ? "" : "<pre>",
			       n == line ? " class=at" : "", n);
			put_source_line(text);
			fputs("</span></span>", stdout);
			started = true;
		}
		text = strchrnul(text, '\n');
		text += *text == '\n';
	}
	if (started)
		puts("</pre>");
}

static void put_why_not(const struct page *page, const char *file, int error)
{
	fputs("<p class=aside>No source: ", stdout);
	if (error == -ENODATA) {
		puts("the debug info has no line for this code.");
	} else if (error == -ENOENT || error == -ENOTDIR) {
		fputs("<code>", stdout);
		html_text(page, file);
		puts("</code> was not found.");
	} else if (error == -ESTALE) {
		puts("the file has changed since the build.");
	} else if (error == -EPERM) {
		puts("nothing shows that the file is the build's.");
	} else {
		printf("%s.\n", strerror(-error));
	}
}

int html_source(const struct page *page, const struct dws_rows *rows, size_t nth)
{
	const struct dws_row *row = rows->at[nth];
	const char *text;
	int result = row->source ? dws_source_text(row->source, &text) : -ENODATA;
	bool told = false;

	for (size_t i = 0; i < nth; i++)
		told |= strcmp(rows->at[i]->file ?: "", row->file ?: "") == 0;
	if (!result)
		put_lines(text, row->line);
	else if (!told)
		put_why_not(page, row->file, result);
	return result == -ENOMEM ? result : 0;
}

/* Whether an absolute path starts at @at. None does in "cpu/mem-loads/P" or "a / b". */
static bool starts_path(const char *text, const char *at)
{
	return *at == '/' && at[1] && at[1] != ' ' &&
	       (at == text || strchr(" \t\n'\"`([{<=,;:@", at[-1]));
}

/* A folder's name may have spaces, so a path reaches to the last slash before the next path. */
static const char *past_folders(const char *text, const char *path)
{
	const char *rest = path;

	for (const char *at = path; *at && (at == path || !starts_path(text, at)); at++)
		if (*at == '/')
			rest = at + 1;
	return rest;
}

void put_html_without_folders(FILE *out, const char *text)
{
	char piece[CELL_SIZE];
	size_t length = 0;

	for (const char *at = text; *at;) {
		if (starts_path(text, at)) {
			at = past_folders(text, at);
			continue;
		}
		/* A piece ends between two characters, unless the bytes are no UTF-8 anyway. */
		if (length + ((*at & 0xc0) == 0x80 ? 1 : MAX_CHARACTER_BYTES) >= sizeof(piece)) {
			piece[length] = '\0';
			put_html(out, piece);
			length = 0;
		}
		piece[length++] = *at++;
	}
	piece[length] = '\0';
	put_html(out, piece);
}
