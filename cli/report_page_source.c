// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Quotes a few lines of a source file on the page. */
#include <fnmatch.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/report.h"
#include "util/escape.h"

#define CONTEXT_LINES 1
#define MAX_LINE_BYTES 240
#define MAX_FILE_SIZE (64 << 20)
/* The headers of the C++ library have no suffix. */
#define SOURCE_NAMES                                                                          \
	"@(*/include/*|*.@([ch]?(pp|xx|++)|cc|hh|tcc|tpp|cppm|ixx|i|ii|ipp|in[cl]|def|s|asm|" \
	"[ly]|ll|yy|rs|go|zig|d|m|mm|swift|cu|cuh|f|f[0-9][0-9]|for|ad[bs]|pas|pyx|nim))"

/* put_html() would show a tab as an escape. */
static void put_source_text(char *text)
{
	text[min(strcspn(text, "\r\n"), MAX_LINE_BYTES)] = '\0';
	for (char *piece; (piece = strsep(&text, "\t"));) {
		put_html(stdout, piece);
		fputs(text ? "\t" : "", stdout);
	}
}

/*
 * The debug info may name any file, such as a private key, and the page may be passed on. Files
 * of /proc, which can block or never end, have no size.
 */
static FILE *open_source(const char *path)
{
	cleanup_free char *real = realpath(path, NULL);
	struct stat status;

	if (!real || fnmatch(SOURCE_NAMES, real, FNM_EXTMATCH | FNM_CASEFOLD) ||
	    stat(real, &status) || !S_ISREG(status.st_mode) || !status.st_size ||
	    status.st_size > MAX_FILE_SIZE)
		return NULL;
	return fopen(real, "re");
}

void html_source(const char *path, unsigned int line)
{
	char *text = NULL;
	FILE *file = open_source(path);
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
