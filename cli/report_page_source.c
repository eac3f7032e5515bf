// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Quotes a few lines of a source file on the page. */
#include <string.h>
#include <sys/stat.h>

#include "cli/report.h"
#include "util/escape.h"

#define CONTEXT_LINES 1
#define MAX_LINE_BYTES 240

/* put_html() would show a tab as an escape. */
static void put_source_text(char *text)
{
	text[min(strcspn(text, "\r\n"), MAX_LINE_BYTES)] = '\0';
	for (char *piece; (piece = strsep(&text, "\t"));) {
		put_html(stdout, piece);
		fputs(text ? "\t" : "", stdout);
	}
}

void html_source(const char *path, unsigned int line)
{
	char *text = NULL;
	struct stat status;
	FILE *file = !stat(path, &status) && S_ISREG(status.st_mode) ? fopen(path, "re") : NULL;
	bool started = false;
	size_t room = 0;

	if (!file)
		return;
	for (unsigned int n = 1; n <= line + CONTEXT_LINES && getline(&text, &room, file) > 0;
	     n++) {
		if (n + CONTEXT_LINES < line)
			continue;
		printf("%s<span%s><i>%u</i><span>", started ? "" : "<pre>",
		       n == line ? " class=at" : "", n);
		put_source_text(text);
		fputs("</span></span>", stdout);
		started = true;
	}
	if (started)
		puts("</pre>");
	free(text);
	fclose(file);
}
