// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reads kbuild's makefiles and the preprocessor's conditions, without running either. */
#include "harness/subjects/kernel/needs.h"

#include <string.h>

#include "harness/subjects/kernel/patch.h"
#include "harness/support/edited.h"

/*
 * Objects and includes nest only a few levels deep, but a makefile may name an object in its own
 * list, which would recurse forever.
 */
#define MAX_DEPTH 12

/* A line such as `ext4-$(CONFIG_FS_VERITY) += verity.o`, whose list is called ext4. */
struct assignment {
	const char *list, *condition;
	GStrv words;
};

static const char *both(const char *left, const char *right)
{
	if (g_str_equal(left, "y") || g_str_equal(right, "y"))
		return g_str_equal(left, "y") ? right : left;
	return format("%s && %s", left, right);
}

/* Joins two alternatives. NULL stands for an alternative that does not exist. */
static const char *either(const char *left, const char *right)
{
	return left && right ? format("(%s || %s)", left, right) : left ?: right;
}

static const char *capture(const char *pattern, const char *line)
{
	g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;
	g_autofree char *found =
		g_regex_match(regex, line, 0, &match) ? g_match_info_fetch(match, 1) : NULL;

	return g_intern_string(found);
}

static const char *all_of(const GPtrArray *conditions)
{
	const char *all = "y";

	array_for_each(const char, condition, conditions)
		all = both(all, condition);
	return all;
}

/* Follows one directive, of make or of cpp: @word is its name, and @test its own condition. */
static void nest(GPtrArray *open, const char *word, const char *test)
{
	const char *last = open->len ? open->pdata[open->len - 1] : "y";

	if (!g_str_has_prefix(word, "if") && open->len)
		g_ptr_array_remove_index(open, open->len - 1);
	if (g_str_equal(word, "else") && g_str_equal(test, "y") && !strchr(last, ' ') &&
	    !g_str_equal(last, "y"))
		test = *last == '!' ? last + 1 : format("!%s", last);
	if (!g_str_equal(word, "endif"))
		g_ptr_array_add(open, (char *)test);
}

static const char *make_condition(const char *line)
{
	const char *option = capture("CONFIG_(\\w+)", line);
	bool is_empty = regex_matches("\\(\\s*,|,\\s*\\)\\s*$", line);

	if (!option)
		return "y";
	return (strstr(line, "ifndef") || strstr(line, "ifneq")) != is_empty ?
		       format("!%s", option) :
		       option;
}

static void add_assignment(GPtrArray *assignments, const GPtrArray *open, char *line)
{
	char *value = strchr(line, '=');
	struct assignment assignment = { .condition = all_of(open) };

	*value++ = '\0';
	assignment.list = capture("^\\s*([-\\w./]+?)(-(y|m|objs|\\$\\(.*\\)))?\\s*[+:?]?$", line);
	if (!assignment.list)
		return;
	assignment.condition = both(assignment.condition, capture("CONFIG_(\\w+)", line) ?: "y");
	assignment.words = edited_words(value);
	g_ptr_array_add(assignments, g_memdup2(&assignment, sizeof(assignment)));
}

static void read_makefile(GPtrArray *assignments, const char *path)
{
	g_auto(GStrv) lines = read_lines(path, NULL);
	g_autoptr(GPtrArray) open = g_ptr_array_new();
	g_autoptr(GString) whole = g_string_new(NULL);

	for (char **line = lines; line && *line; line++) {
		const char *word;

		g_string_append_len(whole, *line, (gssize)strcspn(*line, "#"));
		if (g_str_has_suffix(whole->str, "\\")) {
			whole->str[whole->len - 1] = ' ';
			continue;
		}
		word = capture("^\\s*(ifn?def|ifn?eq|else|endif)\\b", whole->str);
		if (word)
			nest(open, word, make_condition(whole->str));
		else if (strchr(whole->str, '='))
			add_assignment(assignments, open, whole->str);
		g_string_truncate(whole, 0);
	}
}

static const GPtrArray *assignments_of(const char *folder)
{
	static GHashTable *known;
	GPtrArray *assignments;

	known = known ?: g_hash_table_new(g_str_hash, g_str_equal);
	assignments = g_hash_table_lookup(known, folder);
	if (assignments)
		return assignments;
	assignments = g_ptr_array_new();
	read_makefile(assignments, format("%s/Kbuild", folder));
	read_makefile(assignments, format("%s/Makefile", folder));
	g_hash_table_insert(known, (char *)folder, assignments);
	return assignments;
}

static bool names(const struct assignment *assignment, const char *word)
{
	return g_strv_contains((const char *const *)assignment->words, word);
}

static const char *needs_of_target(const char *path, const char *suffix, unsigned int depth);

/* What the makefiles of @folder need to use @word, or NULL if they do not have it. */
// NOLINTNEXTLINE(misc-no-recursion): the depth is bounded.
static const char *needs_of_word(const char *folder, const char *word, unsigned int depth)
{
	const char *ways = NULL;

	if (depth > MAX_DEPTH)
		return NULL;
	array_for_each(const struct assignment, assignment, assignments_of(folder)) {
		const char *list = assignment->list, *outer;

		if (!names(assignment, word) || g_str_equal(word, format("%s.o", list)))
			continue;
		outer = needs_of_word(folder, format("%s.o", list), depth + 1);
		if (!outer && g_strv_contains(ARGV("obj", "lib", "core", "drivers", "libs"), list))
			outer = needs_of_target(folder, "/", depth + 1) ?: "y";
		outer = outer ?: needs_of_word(folder, format("$(%s-y)", list), depth + 1);
		outer = outer ?: needs_of_word(folder, format("$(%s)", list), depth + 1);
		ways = either(ways, outer ? both(outer, assignment->condition) : NULL);
	}
	return ways;
}

/*
 * Searches the makefiles of each folder above @path, since a makefile may name a target in a
 * subfolder. An architecture's makefile may name it by its whole path.
 */
// NOLINTNEXTLINE(misc-no-recursion)
static const char *needs_of_target(const char *path, const char *suffix, unsigned int depth)
{
	const char *needs = NULL;

	for (const char *folder = path; !needs && !g_str_equal(folder, ".");) {
		const char *inner;

		folder = folder_of(folder);
		inner = g_str_equal(folder, ".") ? path : path + strlen(folder) + 1;
		needs = needs_of_word(folder, format("%s%s", inner, suffix), depth);
		if (!needs && inner != path)
			needs = needs_of_word(folder, format("%s%s", path, suffix), depth);
	}
	return needs;
}

static gboolean put_operand(const GMatchInfo *match, GString *out, void *unused G_GNUC_UNUSED)
{
	g_autofree char *option = g_match_info_fetch(match, 1);

	g_string_append(out, option && *option ? option : "y");
	return false;
}

/* Of a condition in C, only the options and the logic between them are kept. */
static const char *c_condition(const char *line)
{
	g_autoptr(GRegex) operand = g_regex_new(
		"\\b(?|(?:defined|IS_[A-Z]+)\\s*\\(\\s*CONFIG_(\\w+?)(?:_MODULE)?\\s*\\)|"
		"(?:defined\\s+)?CONFIG_(\\w+)\\b)|"
		"(?:!(?![\\w\\s(]*CONFIG_)\\s*|\\b)(?:defined\\s*)?\\w+(?:\\s*\\([^()]*\\))?",
		G_REGEX_RAW, 0, NULL);
	g_autofree char *logic =
		g_regex_replace_eval(operand, line, -1, 0, 0, put_operand, NULL, NULL);

	if (!strstr(line, "CONFIG_") || !regex_matches("^[\\w\\s()!&|]+$", logic))
		return "y";
	return format(strpbrk(g_strstrip(logic), " &|") ? "(%s)" : "%s", logic);
}

static const char *cpp_condition(const struct outline *outline, unsigned int number,
				 const char *word)
{
	g_autoptr(GString) whole = g_string_new(strstr(outline->text[number], word) + strlen(word));
	const char *test;

	while (g_str_has_suffix(whole->str, "\\") && number < outline->count)
		g_string_append(g_string_truncate(whole, whole->len - 1), outline->text[++number]);
	test = c_condition(whole->str);
	return g_str_equal(word, "ifndef") && !g_str_equal(test, "y") ? format("!%s", test) : test;
}

const char *needs_of_line(const struct outline *outline, unsigned int number)
{
	const struct span *span = outline_function_at(outline, number);
	g_autoptr(GPtrArray) open = g_ptr_array_new();

	number = MIN(number, outline->count);
	for (unsigned int i = 1; i < number; i++) {
		const char *word = strchr(outline->text[i], '#') ?
					   capture("^\\s*#\\s*(ifn?def|if|elif|else|endif)\\b",
						   outline->text[i]) :
					   NULL;

		if (word)
			nest(open, word, cpp_condition(outline, i, word));
	}
	for (unsigned int i = span ? span->body : number; i + 1 < number; i++)
		if (outline_matches(outline, i + 1, "^\\s*(return|goto)\\b"))
			g_ptr_array_add(
				open,
				(char *)(capture("!IS_ENABLED\\(CONFIG_(\\w+)", outline->code[i]) ?:
						 "y"));
	for (; number; number = outline_controller(outline, number))
		if (strstr(outline->code[number], "IS_ENABLED") &&
		    !strstr(outline->code[number], "else"))
			g_ptr_array_add(
				open,
				(char *)(capture("(?<!!)IS_ENABLED\\(CONFIG_(\\w+)", outline->code[number]) ?:
						 "y"));
	return all_of(open);
}

static const char *needs_of_source(const char *path, unsigned int depth);

/*
 * Returns what is needed to compile the #include of @path in the first file of @folder that has
 * one, or NULL.
 */
// NOLINTNEXTLINE(misc-no-recursion)
static const char *needs_of_includer(const char *folder, const char *path, unsigned int depth)
{
	const char *quoted = format("%s\"", strrchr(path, '/') ? strrchr(path, '/') + 1 : path);
	g_autoptr(GPtrArray) entries = list_folder(folder);

	array_for_each(const char, entry, entries) {
		const char *other = format("%s/%s", folder, entry);
		g_autofree char *contents = NULL;
		g_autoptr(outline_t) outline = NULL;

		if (!g_str_has_suffix(entry, ".c") || g_str_equal(other, path) ||
		    !g_file_get_contents(other, &contents, NULL, NULL) || !strstr(contents, quoted))
			continue;
		outline = outline_read(other);
		for (unsigned int i = 1; outline && i <= outline->count; i++) {
			const char *name =
				strstr(outline->text[i], quoted) ?
					capture("#\\s*include\\s*\"(.*)\"", outline->text[i]) :
					NULL;

			if (name &&
			    absolute_path(format("%s/%s", folder, name)) == absolute_path(path))
				return both(needs_of_source(other, depth + 1) ?: "y",
					    needs_of_line(outline, i));
		}
	}
	return NULL;
}

// NOLINTNEXTLINE(misc-no-recursion)
static const char *needs_of_source(const char *path, unsigned int depth)
{
	const char *folder = folder_of(path), *needs;

	if (depth > MAX_DEPTH)
		return NULL;
	needs = needs_of_target(format("%s/%s", folder, stem_of(path)), ".o", depth);
	needs = needs ?: needs_of_includer(folder, path, depth);
	needs = needs ?: needs_of_includer(folder_of(folder), path, depth);
	for (; !needs && !g_str_equal(folder, "."); folder = folder_of(folder))
		needs = needs_of_target(folder, "/", depth);
	return needs;
}

const char *needs_of_file(const char *path)
{
	return needs_of_source(path, 0) ?: "y";
}
