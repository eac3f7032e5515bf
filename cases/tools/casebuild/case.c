// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reads the header and the expectations out of a case's comments, and checks them. */
#include "cases/tools/casebuild/case.h"

#include <string.h>

#include "cases/tools/runners/expectation.h"
#include "harness/support/edited.h"

#define fail(error, ...) (g_set_error(error, CASE_ERROR, 0, __VA_ARGS__), false)

/* White space, and the non-ASCII bytes that may look like it, such as a no-break space. */
#define GAP "[\\s\\x80-\\xff]*"

static const char *const key_names[] = {
	[KEY_ARCH] = "arch",	       [KEY_VARIANTS] = "variants", [KEY_TARGET] = "target",
	[KEY_KIND] = "kind",	       [KEY_RUN] = "run",	    [KEY_FLAGS] = "flags",
	[KEY_LDFLAGS] = "ldflags",     [KEY_UNIT] = "unit",	    [KEY_LIBRARY] = "library",
	[KEY_COMPANION] = "companion", [KEY_REWORK] = "rework",	    [KEY_SHAPE] = "shape",
	[KEY_SHAPE + 1] = NULL,
};
static const char *const listing_names[] = { "code", "dwarf", "elf", NULL };
static const char *const kinds[] = { "program", "image", "module", NULL };
static const char *const yes_or_no[] = { "yes", "no", NULL };

struct parser {
	struct test_case *test_case;
	const char *const *arches;
	unsigned int line;
	unsigned int code_line; /* the line that an expectation on its own would add to; or 0 */
};

static void free_directive(void *data)
{
	struct directive *directive = data;

	g_strfreev(directive->condition);
	g_strfreev(directive->words);
	g_free(directive->name);
	g_free(directive->value);
	g_clear_pointer(&directive->pattern, g_regex_unref);
	g_free(directive);
}

/* A source file need not be UTF-8. */
static bool matches(const char *pattern, const char *text)
{
	return g_regex_match_simple(pattern, text, G_REGEX_RAW, 0);
}

/* The index of @word in @choices, or -1 with an error that lists them. */
static int choose(const char *word, const char *const *choices, GError **error)
{
	g_autofree char *list = g_strjoinv(", ", (char **)choices);

	for (int i = 0; choices[i]; i++) {
		if (!strcmp(word, choices[i]))
			return i;
	}
	g_set_error(error, CASE_ERROR, 0, "'%s' is not one of: %s", word, list);
	return -1;
}

/* Starts a directive from the "[condition]" that may open *@text, and skips that. */
static struct directive *add_directive(struct parser *parser, enum case_key key, char **text,
				       GError **error)
{
	struct directive *directive = g_new0(struct directive, 1);
	const char *condition = "";

	directive->key = key;
	directive->line = parser->line;
	g_ptr_array_add(parser->test_case->directives, directive);
	if (*g_strchug(*text) == '[') {
		condition = strsep(text, "]") + 1;
		if (!*text) {
			g_set_error(error, CASE_ERROR, 0, "the condition lacks its ']'");
			return NULL;
		}
	}
	directive->condition = edited_words(condition);
	if (!condition_check((const char *const *)directive->condition, parser->arches, error))
		return NULL;
	return directive;
}

static bool parse_shape(struct directive *shape, GStrv arguments, GError **error)
{
	guint count = g_strv_length(arguments);
	int listing;

	if (count < 1 || count > 2 || !*shape->value)
		return fail(error, "a shape is '@shape LISTING [FUNCTION]: PATTERN'");
	shape->absent = g_str_has_prefix(arguments[0], "no-");
	listing = choose(arguments[0] + (shape->absent ? strlen("no-") : 0), listing_names, error);
	if (listing < 0)
		return false;
	if (count == 2 && listing != LISTING_CODE)
		return fail(error, "only a shape of the code can name a function");
	shape->listing = (enum listing)listing;
	shape->name = g_strdup(arguments[1]);
	shape->pattern = g_regex_new(shape->value, G_REGEX_RAW, 0, error);
	return shape->pattern;
}

static bool parse_name(struct directive *directive, GStrv arguments, GError **error)
{
	enum case_key key = directive->key;

	if (key != KEY_UNIT && key != KEY_LIBRARY && key != KEY_COMPANION)
		return !*arguments || fail(error, "'%s' should follow the ':'", *arguments);
	if (g_strv_length(arguments) != 1 || !strcmp(*arguments, "main") ||
	    !matches("^[a-z0-9_]+$", *arguments))
		return fail(error, "@%s needs one lower-case name other than 'main'",
			    key_names[key]);
	directive->name = g_strdup(*arguments);
	return true;
}

static bool check_variants(GStrv names, GError **error)
{
	struct variant variant;

	for (; *names; names++) {
		if (strcmp(*names, "default") != 0 && !variant_parse(*names, &variant, error))
			return false;
	}
	return true;
}

/* @arch and @variants apply before a variant is chosen, so they cannot name a part of one. */
static bool check_machine(GStrv words, GError **error)
{
	for (; *words; words++) {
		if (!condition_names_machine(*words))
			return fail(error,
				    "only an architecture, 32bit or 64bit can stand here, not '%s'",
				    *words);
	}
	return true;
}

static bool check_value(const struct parser *parser, const struct directive *directive,
			GError **error)
{
	if (!*directive->words && !directive->name)
		return fail(error, "@%s needs a value", key_names[directive->key]);
	switch (directive->key) {
	case KEY_ARCH:
		return condition_check((const char *const *)directive->words, parser->arches,
				       error) &&
		       check_machine(directive->words, error) &&
		       check_machine(directive->condition, error);
	case KEY_VARIANTS:
		return check_machine(directive->condition, error) &&
		       check_variants(directive->words, error);
	case KEY_TARGET:
		return choose(directive->value, parser->arches, error) >= 0;
	case KEY_KIND:
		return choose(directive->value, kinds, error) >= 0;
	case KEY_RUN:
		return choose(directive->value, yes_or_no, error) >= 0;
	default:
		return true;
	}
}

static bool parse_value(const struct parser *parser, struct directive *directive, GError **error)
{
	if (!*directive->value)
		directive->words = g_new0(char *, 1);
	else if (!g_shell_parse_argv(directive->value, NULL, &directive->words, error))
		return false;
	return check_value(parser, directive, error);
}

/* @text is what follows the '@'. */
static bool parse_header_line(struct parser *parser, char *text, GError **error)
{
	g_autofree char *name = g_strndup(text, strcspn(text, " \t[:"));
	int key = choose(name, key_names, error);
	g_auto(GStrv) arguments = NULL;
	struct directive *directive;

	if (key < 0)
		return false;
	text += strlen(name);
	directive = add_directive(parser, (enum case_key)key, &text, error);
	if (!directive)
		return false;
	arguments = edited_words(strsep(&text, ":"));
	if (!text)
		return fail(error, "@%s lacks its ':'", name);
	directive->value = g_strdup(g_strstrip(text));
	if (key == KEY_SHAPE)
		return parse_shape(directive, arguments, error);
	return parse_name(directive, arguments, error) && parse_value(parser, directive, error);
}

static bool parse_expectations(struct parser *parser, char *text, GError **error)
{
	if (!parser->code_line)
		return fail(error, "the expectation follows no line of code");
	while (text) {
		char *one = strsep(&text, ";");
		struct directive *directive = add_directive(parser, KEY_EXPECT, &one, error);
		struct expectation expectation;
		const char *problem;

		if (!directive)
			return false;
		directive->line = parser->code_line;
		directive->value = g_strdup(g_strstrip(one));
		problem = expectation_parse(directive->value, &expectation);
		if (problem)
			return fail(error, "in '%s': %s", directive->value, problem);
	}
	return true;
}

/* The text after the first match of @pattern, or NULL. */
static char *text_after(const char *pattern, const char *line)
{
	g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
	g_autoptr(GMatchInfo) match = NULL;
	int end;

	if (!g_regex_match(regex, line, 0, &match) || !g_match_info_fetch_pos(match, 0, NULL, &end))
		return NULL;
	return g_strdup(line + end);
}

/* What follows the '@' of a header line, up to the comment's end; or NULL. */
static char *header_text(const char *line)
{
	const char *at = line + strspn(line, "/* \t"), *end;

	if (*at++ != '@')
		return NULL;
	end = g_str_has_prefix(line, "//") ? NULL : strstr(at, "*/");
	return end ? g_strndup(at, (gsize)(end - at)) : g_strdup(at);
}

/* Refuses a misspelled directive, which would otherwise be a comment that checks nothing. */
static bool refuse_near_miss(const char *line, GError **error)
{
	if (strchr(line, '@') && matches("(^\\*|/[/*])" GAP "@[a-z]+.*:", line))
		return fail(error,
			    "a header line has nothing but the comment's mark before its '@'");
	if (!strchr(line, '>'))
		return true;
	if (matches("(^|/)\\*+" GAP "=>", line))
		return fail(error, "an expectation is a // comment");
	if (matches("//" GAP "[-=]+" GAP ">", line))
		return fail(error, "an expectation starts with '=>'");
	return true;
}

static bool parse_line(struct parser *parser, const char *line, GError **error)
{
	bool only_comment = g_str_has_prefix(line, "//");
	g_autofree char *header = header_text(line);
	g_autofree char *expectations = strstr(line, "=>") ? text_after("//\\s*=>", line) : NULL;

	if (!only_comment)
		parser->code_line = *line ? parser->line : 0;
	if (header)
		return parse_header_line(parser, header, error);
	if (expectations)
		return parse_expectations(parser, expectations, error);
	/* clang-format may wrap an expectation, and its second line would be silently lost. */
	if (only_comment && parser->code_line &&
	    strstr(parser->test_case->lines[parser->line - 2], "=>"))
		return fail(error, "a comment that continues an expectation must start with '=>'");
	return refuse_near_miss(line, error);
}

static struct test_case *new_case(const char *path, GStrv lines)
{
	struct test_case *test_case = g_new0(struct test_case, 1);
	g_autofree char *absolute = g_canonicalize_filename(path, NULL);
	g_autofree char *folder = g_path_get_dirname(absolute);
	char *dot;

	test_case->path = g_strdup(path);
	test_case->group = g_path_get_basename(folder);
	test_case->name = g_path_get_basename(path);
	dot = strrchr(test_case->name, '.');
	if (dot)
		*dot = '\0';
	test_case->lines = lines;
	test_case->directives = g_ptr_array_new_with_free_func(free_directive);
	return test_case;
}

struct test_case *case_read(const char *path, const char *const *arches, GError **error)
{
	struct parser parser = { .arches = arches };
	GStrv lines = edited_lines(path, error);

	if (!lines)
		return NULL;
	parser.test_case = new_case(path, lines);
	for (char **line = parser.test_case->lines; *line; line++) {
		parser.line++;
		if (!parse_line(&parser, g_strstrip(*line), error)) {
			g_prefix_error(error, "%s:%u: ", path, parser.line);
			case_free(parser.test_case);
			return NULL;
		}
	}
	return parser.test_case;
}

void case_free(struct test_case *test_case)
{
	g_free(test_case->path);
	g_free(test_case->group);
	g_free(test_case->name);
	g_strfreev(test_case->lines);
	g_ptr_array_unref(test_case->directives);
	g_free(test_case);
}

GPtrArray *case_select(const struct test_case *test_case, enum case_key key,
		       const struct variant *variant)
{
	GPtrArray *selected = g_ptr_array_new();

	for (guint i = 0; i < test_case->directives->len; i++) {
		struct directive *directive = test_case->directives->pdata[i];

		if (directive->key == key &&
		    condition_holds((const char *const *)directive->condition, variant))
			g_ptr_array_add(selected, directive);
	}
	return selected;
}

const char *case_value(const struct test_case *test_case, enum case_key key,
		       const struct variant *variant, const char *otherwise)
{
	g_autoptr(GPtrArray) selected = case_select(test_case, key, variant);
	const struct directive *last = selected->len ? selected->pdata[selected->len - 1] : NULL;

	return last ? last->value : otherwise;
}

/* The words of all of the directives with @key, with the default variants spelled out. */
static GStrv joined_words(const struct test_case *test_case, enum case_key key,
			  const struct variant *machine, const char *otherwise)
{
	g_autoptr(GPtrArray) selected = case_select(test_case, key, machine);
	g_autoptr(GString) text = g_string_new(selected->len ? "" : otherwise);

	for (guint i = 0; i < selected->len; i++) {
		const struct directive *directive = selected->pdata[i];

		for (char **word = directive->words; *word; word++)
			g_string_append_printf(text, "%s ", *word);
	}
	g_string_replace(text, "default", DEFAULT_VARIANTS, 0);
	return edited_words(text->str);
}

GStrv case_variants(const struct test_case *test_case, const struct variant *machine)
{
	g_auto(GStrv) arches = joined_words(test_case, KEY_ARCH, machine, "");
	g_auto(GStrv) names = joined_words(test_case, KEY_VARIANTS, machine, "default");
	g_autoptr(GStrvBuilder) unique = g_strv_builder_new();

	if (!condition_holds((const char *const *)arches, machine))
		return g_strv_builder_end(unique);
	for (char **name = names; *name; name++) {
		if (!g_strv_contains((const char *const *)name + 1, *name))
			g_strv_builder_add(unique, *name);
	}
	return g_strv_builder_end(unique);
}
