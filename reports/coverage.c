// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Keeps, sums and merges coverage counts. */
#include "reports/coverage.h"

#include <string.h>

unsigned int ratio_permille(struct ratio ratio)
{
	return ratio.found ? ratio.hit * 1000 / ratio.found : 0;
}

const char *ratio_text(struct ratio ratio)
{
	unsigned int permille = ratio_permille(ratio);

	return ratio.found ? text("%u.%u%%", permille / 10, permille % 10) : "-";
}

GPtrArray *scope_new(const char *const *folders)
{
	GPtrArray *scope = g_ptr_array_new();

	for (; *folders; folders++)
		g_ptr_array_add(scope, (char *)*folders);
	return scope;
}

bool scope_has(const GPtrArray *scope, const char *path)
{
	if (g_str_has_prefix(path, "../") || strstr(path, "/../"))
		return false;
	array_for_each(const char, entry, scope)
		if (scope_entry_has(entry, path))
			return true;
	return false;
}

static void line_clear(void *line)
{
	g_clear_pointer(&((struct line *)line)->branches, g_array_unref);
	g_clear_pointer(&((struct line *)line)->tests, g_ptr_array_unref);
}

struct source *source_new(const char *path)
{
	struct source *source = g_new(struct source, 1);

	source->path = g_intern_string(path);
	source->lines = g_array_new(false, true, sizeof(struct line));
	source->functions = g_array_new(false, true, sizeof(struct function));
	g_array_set_clear_func(source->lines, line_clear);
	return source;
}

void source_free(struct source *source)
{
	g_array_unref(source->lines);
	g_array_unref(source->functions);
	g_free(source);
}

const char *source_folder(const struct source *source)
{
	g_autofree char *folder = g_path_get_dirname(source->path);

	return g_intern_string(folder);
}

const struct line *source_line(const struct source *source, unsigned int number)
{
	static const struct line none;

	if (!source || number >= source->lines->len)
		return &none;
	return &g_array_index(source->lines, struct line, number);
}

static struct line *writable_line(struct source *source, unsigned int number)
{
	if (number >= source->lines->len)
		g_array_set_size(source->lines, number + 1);
	return &g_array_index(source->lines, struct line, number);
}

void source_add_line(struct source *source, unsigned int number, uint64_t hits)
{
	struct line *line = writable_line(source, number);

	line->executable = true;
	line->hits += hits;
	if (hits)
		line->doubt = DOUBT_NONE;
}

void source_add_doubt(struct source *source, unsigned int number, enum doubt doubt)
{
	struct line *line = writable_line(source, number);

	line->executable = true;
	if (!line->hits)
		line->doubt = MAX(line->doubt, doubt);
}

void source_add_test(struct source *source, unsigned int number, const char *test)
{
	struct line *line = writable_line(source, number);

	line->tests = line->tests ?: g_ptr_array_new();
	if (!g_ptr_array_find(line->tests, test, NULL))
		g_ptr_array_add(line->tests, (char *)test);
}

bool source_has_lines(const struct source *source, unsigned int first, unsigned int last)
{
	for (unsigned int number = first; number <= last; number++)
		if (source_line(source, number)->executable)
			return true;
	return false;
}

static unsigned int branch_count(const struct line *line)
{
	return line->branches ? line->branches->len : 0;
}

static void count_branch(struct line *line, unsigned int index, uint64_t taken)
{
	if (!line->branches)
		line->branches = g_array_new(false, true, sizeof(uint64_t));
	if (index >= line->branches->len)
		g_array_set_size(line->branches, index + 1);
	g_array_index(line->branches, uint64_t, index) += taken;
}

void source_count_branch(struct source *source, unsigned int number, unsigned int index,
			 uint64_t taken)
{
	count_branch(writable_line(source, number), index, taken);
}

void source_add_function(struct source *source, struct function function)
{
	for (unsigned int i = 0; i < source->functions->len; i++) {
		struct function *known = &g_array_index(source->functions, struct function, i);

		if (strcmp(known->name, function.name) == 0) {
			known->line = known->line ?: function.line;
			known->hits += function.hits;
			return;
		}
	}
	g_array_append_val(source->functions, function);
}

const char *source_function_at(const struct source *source, unsigned int number)
{
	struct function nearest = { 0 };

	for (unsigned int i = 0; i < source->functions->len; i++) {
		struct function function = g_array_index(source->functions, struct function, i);

		if (function.line <= number && function.line > nearest.line)
			nearest = function;
	}
	return nearest.name;
}

struct ratio line_branches(const struct line *line)
{
	struct ratio ratio = { .found = branch_count(line) };

	for (unsigned int i = 0; i < ratio.found; i++)
		ratio.hit += g_array_index(line->branches, uint64_t, i) > 0;
	return ratio;
}

void totals_add(struct totals *sum, struct totals more)
{
	sum->lines.hit += more.lines.hit;
	sum->lines.found += more.lines.found;
	sum->branches.hit += more.branches.hit;
	sum->branches.found += more.branches.found;
}

struct totals source_totals(const struct source *source)
{
	struct totals totals = { 0 };

	for (unsigned int number = 1; number < source->lines->len; number++) {
		const struct line *line = source_line(source, number);

		if (line->executable)
			totals_add(&totals,
				   (struct totals){ { line->hits > 0, 1 }, line_branches(line) });
	}
	return totals;
}

static void merge_branches(struct line *known, const struct line *line, enum merge how)
{
	if (how == MERGE_MATCHING_BRANCHES && known->executable &&
	    branch_count(known) != branch_count(line)) {
		if (known->hits || !line->hits)
			return;
		line_clear(known);
	}
	for (unsigned int i = 0; i < branch_count(line); i++)
		count_branch(known, i, g_array_index(line->branches, uint64_t, i));
}

void source_merge(struct source *into, const struct source *from, enum merge how)
{
	for (unsigned int number = 1; number < from->lines->len; number++) {
		const struct line *line = source_line(from, number);

		if (!line->executable)
			continue;
		merge_branches(writable_line(into, number), line, how);
		source_add_line(into, number, line->hits);
		source_add_doubt(into, number, line->doubt);
		for (guint i = 0; line->tests && i < line->tests->len; i++)
			source_add_test(into, number, line->tests->pdata[i]);
	}
	for (unsigned int i = 0; i < from->functions->len; i++)
		source_add_function(into, g_array_index(from->functions, struct function, i));
}

struct coverage *coverage_new(void)
{
	struct coverage *coverage = g_new(struct coverage, 1);

	coverage->sources = g_ptr_array_new_with_free_func((GDestroyNotify)source_free);
	return coverage;
}

void coverage_free(struct coverage *coverage)
{
	g_ptr_array_unref(coverage->sources);
	g_free(coverage);
}

/* The index of the first source that does not sort before @path. */
static unsigned int source_position(const struct coverage *coverage, const char *path)
{
	unsigned int low = 0, high = coverage->sources->len;

	while (low < high) {
		unsigned int middle = low + (high - low) / 2;
		const struct source *source = coverage->sources->pdata[middle];

		if (strcmp(source->path, path) < 0)
			low = middle + 1;
		else
			high = middle;
	}
	return low;
}

struct source *coverage_find(const struct coverage *coverage, const char *path)
{
	unsigned int index = source_position(coverage, path);
	struct source *source =
		index < coverage->sources->len ? coverage->sources->pdata[index] : NULL;

	return source && g_str_equal(source->path, path) ? source : NULL;
}

struct source *coverage_source(struct coverage *coverage, const char *path)
{
	struct source *source = coverage_find(coverage, path);

	if (source)
		return source;
	source = source_new(path);
	g_ptr_array_insert(coverage->sources, (int)source_position(coverage, path), source);
	return source;
}

struct totals coverage_totals(const struct coverage *coverage, const GPtrArray *scope)
{
	struct totals totals = { 0 };

	array_for_each(const struct source, source, coverage->sources)
		if (scope_has(scope, source->path))
			totals_add(&totals, source_totals(source));
	return totals;
}

static struct folder *find_folder(GPtrArray *folders, const char *path)
{
	struct folder *added;

	array_for_each(struct folder, folder, folders)
		if (strcmp(folder->path, path) == 0)
			return folder;
	added = g_new0(struct folder, 1);
	added->path = path;
	added->sources = g_ptr_array_new();
	g_ptr_array_add(folders, added);
	return added;
}

static void folder_free(void *folder)
{
	g_ptr_array_unref(((struct folder *)folder)->sources);
	g_free(folder);
}

GPtrArray *coverage_folders(const struct coverage *coverage)
{
	GPtrArray *folders = g_ptr_array_new_with_free_func(folder_free);

	if (!coverage)
		return folders;
	array_for_each(struct source, source, coverage->sources) {
		struct folder *folder = find_folder(folders, source_folder(source));

		g_ptr_array_add(folder->sources, source);
		totals_add(&folder->totals, source_totals(source));
	}
	return folders;
}

void coverage_merge(struct coverage *into, const struct coverage *from, const GPtrArray *scope,
		    enum merge how)
{
	array_for_each(const struct source, source, from->sources)
		if (scope_has(scope, source->path))
			source_merge(coverage_source(into, source->path), source, how);
}
