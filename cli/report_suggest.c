// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* report --suggest: prints a better order of a type's members, as text, as JSON or on the page. */
#include <inttypes.h>
#include <string.h>

#include "cli/json.h"
#include "cli/report_tuning.h"

#define TEXT_WIDTH 80

typedef void put_fn(FILE *out, const char *text);

static const char *advice_name(enum dws_advice advice)
{
	switch (advice) {
	case DWS_ADVICE_KEEP:
		return "keep";
	case DWS_ADVICE_MARGINAL:
		return "marginal";
	case DWS_ADVICE_REORDER:
		return "reorder";
	default:
		return "none";
	}
}

static void put_piece(put_fn *put, const char *text, size_t length)
{
	cleanup_free char *piece = strndup(text, length);

	put(stdout, piece ?: "");
}

/* Breaks @text at spaces. Its first line starts with @mark, and the others with as many spaces. */
static void put_paragraph(put_fn *put, const char *mark, const char *text)
{
	size_t room = TEXT_WIDTH - strlen(mark);

	for (const char *at = text; *at; at += *at == ' ') {
		const char *end = strlen(at) > room ? memrchr(at, ' ', room + 1) : at + strlen(at);

		end = end ?: strchrnul(at, ' ');
		printf("%*s", (int)strlen(mark), at == text ? mark : "");
		put_piece(put, at, (size_t)(end - at));
		putchar('\n');
		at = end;
	}
}

/* Escaping would spoil the tabs and the ends of the lines. */
static void put_source(put_fn *put, const char *text)
{
	while (*text) {
		size_t blanks = strspn(text, "\t\n"), length = strcspn(text + blanks, "\n");

		fwrite(text, 1, blanks, stdout);
		put_piece(put, text + blanks, length);
		text += blanks + length;
	}
}

static void put_figures(const struct dws_suggestion *suggestion)
{
	const struct dws_lines_touched *before = suggestion->before, *after = suggestion->after;

	printf("\n%-38s %8s %8s\n", "", "before", "after");
	printf("%-38s %8.2f %8.2f\n", "cache lines touched on a visit", before->per_visit,
	       after->per_visit);
	printf("%-38s %8.2f %8.2f\n", "cache lines touched by all code", before->in_all,
	       after->in_all);
	printf("%-38s %8" PRIu64 " %8" PRIu64 "\n", "bytes", suggestion->old_size,
	       suggestion->size);
}

static void put_suggestion(const struct dws_suggestion *suggestion, put_fn *put)
{
	put_paragraph(put, "", suggestion->summary);
	if (suggestion->advice != DWS_ADVICE_NONE)
		put_figures(suggestion);
	if (suggestion->declaration) {
		puts("\n/* After each member: its new offset, and its share of the type's cost. */");
		put_source(put, suggestion->declaration);
	}
	fputs(suggestion->remark_count ? "\n" : "", stdout);
	for (size_t i = 0; i < suggestion->remark_count; i++)
		put_paragraph(put, "- ", suggestion->remarks[i]);
}

static void json_lines(const char *key, double lines, const struct dws_suggestion *suggestion)
{
	if (suggestion->advice == DWS_ADVICE_NONE)
		json_null(key);
	else
		json_fraction(key, lines, 2);
}

static void json_places(const struct dws_suggestion *suggestion)
{
	json_array("places");
	for (size_t i = 0; i < suggestion->member_count; i++) {
		const struct dws_placed_member *member = suggestion->members[i];

		json_object(NULL);
		json_string("member", member->name);
		json_number("offset", member->offset);
		json_number("old_offset", member->old_offset);
		json_number_or_null("bit_offset", member->bit_offset, member->bit_size);
		json_number_or_null("bit_size", member->bit_size, member->bit_size);
		json_end_object();
	}
	json_end_array();
}

static void json_suggestion(const struct profile *profile, const struct dws_suggestion *suggestion)
{
	bool advised = suggestion->advice != DWS_ADVICE_NONE;

	json_line();
	json_word("kind", "suggestion");
	json_string("type", suggestion->type);
	json_word("advice", advice_name(suggestion->advice));
	json_string("summary", suggestion->summary);
	json_array("members");
	for (size_t i = 0; i < suggestion->member_count; i++)
		json_string(NULL, suggestion->members[i]->name);
	json_end_array();
	json_places(suggestion);
	json_string("declaration", suggestion->declaration);
	json_number("size", suggestion->size);
	json_number("old_size", suggestion->old_size);
	json_number_or_null("alignment", suggestion->alignment, advised);
	json_number("cache_line_size", dws_report_cache_line(profile->report));
	json_lines("lines_before", suggestion->before->per_visit, suggestion);
	json_lines("lines_after", suggestion->after->per_visit, suggestion);
	json_lines("lines_if_aligned", suggestion->if_aligned->per_visit, suggestion);
	json_lines("all_lines_before", suggestion->before->in_all, suggestion);
	json_lines("all_lines_after", suggestion->after->in_all, suggestion);
	json_number_or_null("start_alignment", suggestion->start_alignment, advised);
	json_flag("start_assumed", suggestion->start_assumed);
	json_strings("remarks", suggestion->remarks, suggestion->remark_count);
	json_end_line();
}

static int suggest(const struct profile *profile, const struct dws_layout *layout, const char *keep,
		   const struct dws_suggestion **suggestion)
{
	struct dws_error error;

	if (dws_report_suggest(profile->report, layout->type_id, keep, suggestion, &error))
		return failure("%s: %s", profile->path, error.message);
	return 0;
}

int print_suggestions(const struct profile *profile, const layout_vec *layouts, const char *keep,
		      enum format format)
{
	vec_for_each(layout, layouts) {
		const struct dws_suggestion *suggestion;

		if (suggest(profile, *layout, keep, &suggestion))
			return EXIT_FAILURE;
		if (format == FORMAT_JSON) {
			json_suggestion(profile, suggestion);
			continue;
		}
		fputs(layout > layouts->at ? "\n\n" : "", stdout);
		put_text(stdout, suggestion->type);
		fputs(" in ", stdout);
		put_text(stdout, (*layout)->object);
		putchar('\n');
		put_suggestion(suggestion, put_text);
	}
	return 0;
}

static int html_suggestion(const struct page *page, const struct dws_layout *layout)
{
	const struct dws_suggestion *suggestion;

	if (suggest(page->profile, layout, page->keep, &suggestion))
		return EXIT_FAILURE;
	fputs("<section class=suggestion><h2>A suggested layout of ", stdout);
	html_text(page, suggestion->type);
	fputs("</h2><div class=scroll><pre>", stdout);
	put_suggestion(suggestion, put_html);
	puts("</pre></div></section>");
	return 0;
}

int html_suggestions(const struct page *page)
{
	vec_for_each(layout, page->layouts)
		if (page->suggest && html_suggestion(page, *layout))
			return EXIT_FAILURE;
	return 0;
}
