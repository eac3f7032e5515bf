// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Finds code that gcov knows nothing of: a file that no rule builds, an inline function that nobody
 * calls, a function under a false #if. No compiler can say which lines of such a function are
 * executable, so every line with a word in it counts.
 */
#include <string.h>

#include "harness/subject/sources.h"
#include "reports/coverage.h"
#include "reports/outline.h"

/*
 * The compiler drops a condition or a loop whose block does nothing, and a jump that leads nowhere
 * else. Macros for debugging are empty in most configurations.
 */
#define MAY_VANISH                                                                                        \
	"^[\\s}]*((else\\s+)?(if|for|while|switch|break|continue|goto)\\b|return\\s*;|[A-Z_0-9]+\\s*\\(|" \
	"\\w*(dbg|debug|devel|lockdep|assert|might_|for_each|trace_|acquire|release)\\w*\\s*\\()"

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

static bool has_count(const struct source *source, const struct outline *outline,
		      unsigned int first)
{
	return source_has_lines(source, first, outline_statement_end(outline, first) ?: first);
}

/* Whether the last thing compiled above the line is a jump whose condition is a constant. */
static bool follows_jump(const struct source *source, const struct outline *outline,
			 unsigned int number)
{
	unsigned int body = outline_function_at(outline, number)->body;

	while (--number > body) {
		unsigned int condition =
			outline_matches(outline, number, "^\\s*(return|goto|continue)\\b") ?
				outline_controller(outline, number) :
				0;

		if (condition && outline_matches(outline, condition, "^\\s*if\\b") &&
		    !has_count(source, outline, condition))
			return true;
		if (source_line(source, number)->executable)
			break;
	}
	return false;
}

static bool block_has_count(const struct source *source, const struct outline *outline,
			    unsigned int number)
{
	unsigned int first = outline_controller(outline, number), last = number;

	if (!first)
		return true;
	while (last < outline->count && (!outline_has_word(outline->code[last + 1]) ||
					 outline_controller(outline, last + 1) >= first))
		last++;
	return source_has_lines(source, first, last);
}

/* Whether a statement without a count was configured out, rather than compiled to no code. */
static bool is_left_out(const struct source *source, const struct outline *outline,
			unsigned int number)
{
	unsigned int first = branch_bound(outline, number, -1);

	if (first && !source_has_lines(source, first, branch_bound(outline, number, 1) ?: number))
		return true;
	if (outline_matches(outline, number, MAY_VANISH))
		return false;
	if (!outline_matches(outline, number, "^\\s*(?!return\\b)\\w+\\s*\\([^=]*$"))
		return true;
	return !block_has_count(source, outline, number) || follows_jump(source, outline, number);
}

static void add_blocks(struct source *source, const struct outline *outline)
{
	g_autoptr(GArray) dead = g_array_new(false, false, sizeof(unsigned int));

	for (unsigned int number = 1; number <= outline->count; number++) {
		unsigned int last = source_line(source, number)->executable ?
					    0 :
					    outline_statement_end(outline, number);

		if (last && !source_has_lines(source, number, last) &&
		    is_left_out(source, outline, number))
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
