// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Shows the inlined calls that lead to a row's instruction. */
#include <inttypes.h>
#include <string.h>

#include "cli/report_page.h"

/* An iterator of Rust is inlined twenty calls deep. */
#define MAX_SHOWN 4

static void put_position(const struct dws_position *position)
{
	if (!position->file) {
		putchar('?');
		return;
	}
	put_text(stdout, basename(position->file));
	printf(":%" PRIu64, position->line);
}

/* A long chain shows only its two ends, the row's own line, and the call that this line makes. */
static bool is_shown(const struct dws_chain *chain, size_t nth)
{
	return chain->count <= MAX_SHOWN || !nth || nth == chain->count - 1 || nth == chain->own ||
	       nth + 1 == chain->own;
}

void text_chain(const struct dws_row *row)
{
	const struct dws_chain *chain = row ? row->chain : NULL;

	if (!chain || chain->count == 1)
		return;
	fputs("  [", stdout);
	for (size_t nth = chain->count; nth--;) {
		if (is_shown(chain, nth)) {
			put_position(chain->at[nth]);
			fputs(nth ? " > " : "]", stdout);
		} else if (is_shown(chain, nth + 1)) {
			fputs("... > ", stdout);
		}
	}
}

void html_chain(const struct page *page, const struct dws_row *row)
{
	const struct dws_chain *chain = row->chain;
	char cell[CELL_SIZE];

	if (!chain || chain->count == 1)
		return;
	printf("<details class=aside><summary>Through %zu inlined call%s</summary><ol>\n",
	       chain->count - 1, chain->count == 2 ? "" : "s");
	for (size_t nth = chain->count; nth--;) {
		const struct dws_position *position = chain->at[nth];

		fputs(nth == chain->own ? "<li><b>" : "<li>", stdout);
		html_text(page, basename(position->file ?: "?"));
		if (position->file)
			printf(":%" PRIu64, position->line);
		fputs(nth == chain->own ? "</b> in <code>" : " in <code>", stdout);
		html_text(page, page_name(page, position->function ?: "[unknown]", MAX_COLUMN_WIDTH,
					  cell));
		puts("</code>");
	}
	puts("</ol></details>");
}
