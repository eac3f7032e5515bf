// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Turns the plugin's verdicts on a file into coverage. Code that has no row has no verdict. */
#include "harness/subjects/kernel/measure.h"

/* An indented word that is no directive and no label. The kernel's annotations are in capitals. */
#define INSTRUCTION "^\\s+[a-z][\\w.]*+(?!:)"

static void add_line(struct source *source, const struct traced_line *line,
		     const GPtrArray *segments)
{
	source_add_line(source, line->number, line->verdict == LINE_COVERED);
	if (line->verdict == LINE_NO_VERDICT)
		source_add_doubt(source, line->number, DOUBT_NO_VERDICT);
	for (guint i = 0; line->verdict == LINE_COVERED && i < line->segments->len; i++) {
		struct segment segment = g_array_index(line->segments, struct segment, i);
		const GPtrArray *names = segments->pdata[segment.guest];

		if (segment.index < names->len)
			source_add_test(source, line->number, names->pdata[segment.index]);
	}
}

static void add_function(struct source *source, const struct outline *outline,
			 const struct span *span)
{
	struct function function = { span->name, span->first, 0 };

	for (unsigned int number = span->first; number <= span->last; number++) {
		unsigned int last = outline_statement_end(outline, number);

		function.hits |= source_line(source, number)->hits;
		if (last && !source_has_lines(source, number, last))
			source_add_doubt(source, number, DOUBT_NO_VERDICT);
	}
	source_add_function(source, function);
}

void traced_add(struct coverage *coverage, const char *path, const GArray *lines,
		const GPtrArray *segments)
{
	const struct source *counted = coverage_find(coverage, path);
	g_autoptr(outline_t) outline = outline_read(path);
	bool is_assembly = g_str_has_suffix(path, ".S");
	struct source *source;

	if (!outline || (!lines->len && !counted))
		return;
	source = source_new(path);
	for (guint i = 0; i < lines->len; i++) {
		const struct traced_line *line = &g_array_index(lines, struct traced_line, i);
		const struct span *span = outline_function_at(outline, line->number);

		if (span ? !source_has_lines(counted, span->first, span->last) :
			   !source_line(counted, line->number)->executable)
			add_line(source, line, segments);
	}
	array_for_each(const struct span, span, outline->functions)
		if (source_has_lines(source, span->first, span->last))
			add_function(source, outline, span);
	for (unsigned int number = 1; is_assembly && number <= outline->count; number++)
		if (!source_line(source, number)->executable &&
		    regex_matches(INSTRUCTION, outline->text[number]))
			source_add_doubt(source, number, DOUBT_NO_VERDICT);
	source_merge(coverage_source(coverage, path), source, MERGE_ALL);
	source_free(source);
}
