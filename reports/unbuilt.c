// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Finds code that gcov knows nothing of: a file that no rule builds, an inline function that nobody
 * calls, a function under a false #if. No compiler can say which of its lines are executable, so
 * every line of such a function counts that holds a word.
 */
#include <string.h>

#include "harness/subject/sources.h"
#include "reports/coverage.h"
#include "reports/outline.h"

static void add_functions(struct coverage *coverage, const char *path,
			  const struct outline *outline)
{
	array_for_each(const struct span, span, outline->functions) {
		struct source *source = coverage_find(coverage, path);

		if (source_has_lines(source, span->first, span->last))
			continue;
		source = coverage_source(coverage, path);
		source_add_function(source,
				    (struct function){ .name = span->name, .line = span->first });
		source_add_doubt(source, span->first, DOUBT_UNBUILT);
		for (unsigned int number = span->body; number <= span->last; number++)
			if (outline_has_word(number > span->body ?
						     outline->code[number] :
						     strchr(outline->code[number], '{')))
				source_add_doubt(source, number, DOUBT_UNBUILT);
	}
}

void coverage_add_unbuilt(struct coverage *coverage, const GPtrArray *scope)
{
	g_autoptr(GPtrArray) paths = sources_in_scope(subject->folders);

	array_for_each(const char, path, paths) {
		g_autoptr(outline_t) outline = scope_has(scope, path) ? outline_read(path) : NULL;

		if (outline)
			add_functions(coverage, path, outline);
	}
}

static bool is_directive(const char *line, const char *names)
{
	return strchr(line, '#') &&
	       g_regex_match_simple(format("^\\s*#\\s*(%s)", names), line, G_REGEX_RAW, 0);
}

/* The line of the directive that bounds the branch of an #if, in the direction @step; or 0. */
static unsigned int branch_bound(const struct outline *outline, unsigned int number, int step)
{
	const struct span *function = outline_function_at(outline, number);
	const char *inward = step > 0 ? "if" : "endif", *outward = step > 0 ? "endif" : "if";
	unsigned int depth = 0;

	for (; number > function->body && number < function->last; number += step) {
		const char *line = outline->text[number];

		if (is_directive(line, inward))
			depth++;
		else if (is_directive(line, outward) ? !depth-- :
						       !depth && is_directive(line, "el"))
			return number;
	}
	return 0;
}

/* A macro may expand to nothing, so a statement without a count is dead only with its block. */
static bool is_in_dead_block(const struct source *source, const struct outline *outline,
			     unsigned int number)
{
	unsigned int first = branch_bound(outline, number, -1), last = number;

	if (first && !source_has_lines(source, first, branch_bound(outline, number, 1) ?: number))
		return true;
	first = outline_controller(outline, number);
	if (!first)
		return false;
	while (last < outline->count && (!outline_has_word(outline->code[last + 1]) ||
					 outline_controller(outline, last + 1) >= first))
		last++;
	/* The compiler drops a condition whose block does nothing, and a case that only breaks. */
	return !source_has_lines(source, outline_statement_end(outline, first) ?: first, last) &&
	       (!g_regex_match_simple("^\\s*(\\w+\\s*\\(|break\\b)", outline->code[number],
				      G_REGEX_RAW, 0) ||
		g_regex_match_simple("^\\s*(if|for|while|switch)\\b", outline->code[number],
				     G_REGEX_RAW, 0) ||
		g_regex_match_simple("\\b(IS_\\w+|0|false)\\b", outline->code[first], G_REGEX_RAW,
				     0));
}

static void add_blocks(struct source *source, const struct outline *outline)
{
	g_autoptr(GArray) dead = g_array_new(false, false, sizeof(unsigned int));

	for (unsigned int number = 1; number <= outline->count; number++) {
		unsigned int last = source_line(source, number)->executable ?
					    0 :
					    outline_statement_end(outline, number);

		if (last && !source_has_lines(source, number, last) &&
		    is_in_dead_block(source, outline, number))
			g_array_append_val(dead, number);
	}
	for (guint i = 0; i < dead->len; i++)
		source_add_doubt(source, g_array_index(dead, unsigned int, i), DOUBT_UNBUILT);
}

void coverage_add_left_out(struct coverage *coverage, const GPtrArray *scope, GPtrArray *unbuilt)
{
	array_for_each(const char, path, scope) {
		g_autoptr(outline_t) outline = outline_read(path);
		bool is_built = coverage_find(coverage, path);
		struct source *source = coverage_source(coverage, path);

		if (!is_built)
			g_ptr_array_add(unbuilt, (char *)path);
		if (!outline)
			continue;
		add_functions(coverage, path, outline);
		if (is_built)
			add_blocks(source, outline);
		for (unsigned int number = 1; !is_built && number <= outline->count; number++)
			if (outline_has_word(outline->text[number]))
				source_add_doubt(source, number, DOUBT_UNBUILT);
	}
}
