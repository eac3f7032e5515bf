// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Makes the runner's list from a subject's patterns, or from what CTest or Meson know. */
#include <fnmatch.h>
#include <glob.h>
#include <string.h>

#include "harness/guest/testlist.h"
#include "harness/run/plan.h"
#include "harness/subject/build.h"
#include "harness/subject/sources.h"
#include "harness/support/edited.h"

/* The exit status with which a test skips under automake and Meson. kselftest's is 4. */
#define AUTOMAKE_SKIP "77"

struct lister {
	const struct build *build;
	GString *out;
	GHashTable *names;
	const char *mistake;
};

/* Adds a space, @prefix and @word, with escapes for what would end the word. */
static void put_word(struct lister *lister, const char *prefix, const char *word)
{
	g_string_append_printf(lister->out, " %s%s", prefix,
			       *word || *prefix ? plan_escape(word) : "\\x00");
}

/* Starts a test's line with its name and time limit. Returns false if the subject excludes it. */
static bool start_test(struct lister *lister, const char *given, double timeout)
{
	g_autofree char *safe = g_strcanon(g_strdup(given), TEST_NAME_CHARACTERS, '_');
	const char *name = format("%s", safe);

	for (GStrv pattern = lister->build->subject->exclude; *pattern; pattern++)
		if (!fnmatch(*pattern, given, 0) || !fnmatch(*pattern, safe, 0))
			return false;
	for (unsigned int twin = 2; !g_hash_table_add(lister->names, (char *)name); twin++)
		name = format("%s+%u", safe, twin);
	g_string_append_printf(
		lister->out, "%s timeout=%u", name,
		(unsigned int)CLAMP(timeout, lister->build->subject->timeout, TEST_MAX_TIMEOUT));
	return true;
}

/* A script that git or an archive has left without its x bit still names its interpreter. */
static void put_program(struct lister *lister, const char *path, const char *name)
{
	g_auto(GStrv) lines =
		g_file_test(path, G_FILE_TEST_IS_EXECUTABLE) ? NULL : read_lines(path, NULL);
	g_auto(GStrv) words =
		lines && *lines && g_str_has_prefix(*lines, "#!") ? edited_words(*lines + 2) : NULL;

	if (lines && !words && g_str_has_suffix(name, ".sh"))
		put_word(lister, "", "sh");
	if (lines && !words && g_str_has_suffix(name, ".py"))
		put_word(lister, "", "python3");
	for (char **word = words; word && *word; word++)
		put_word(lister, "", *word);
	put_word(lister, "", name);
	g_string_append_c(lister->out, '\n');
}

/* A pattern such as test_* also finds a program's source, and what gcc leaves beside it. */
static bool is_by_product(const char *path)
{
	return is_c_source(path) ||
	       g_strv_contains(ARGV(".o", ".lo", ".d", ".gcno"), strrchr(path, '.') ?: "");
}

/* Returns how many files @pattern matches in @folder. */
static size_t add_matches(struct lister *lister, const char *folder, const char *pattern)
{
	const char *prefix = format("%s/", glob_quote(folder));
	bool is_here = g_str_equal(folder, lister->build->directory);
	size_t count = 0;
	glob_t found;

	if (glob(format("%s%s", prefix, pattern), GLOB_BRACE | GLOB_MARK, NULL, &found))
		found.gl_pathc = 0;
	for (size_t i = 0; i < found.gl_pathc; i++) {
		const char *path = found.gl_pathv[i], *name = path + strlen(folder) + 1;

		name += g_str_has_prefix(name, "./") ? 2 : 0;
		if (g_str_has_suffix(path, "/") || is_by_product(path))
			continue;
		count++;
		if (g_hash_table_contains(lister->names, name) || !start_test(lister, name, 0))
			continue;
		g_string_append(lister->out, " skip=4 skip=" AUTOMAKE_SKIP);
		put_program(lister, path, is_here ? format("./%s", name) : path);
	}
	globfree(&found);
	return count;
}

static const char *list_patterns(struct lister *lister)
{
	const struct build *build = lister->build;

	for (GStrv pattern = build->recipe->tests; *pattern; pattern++)
		if (!add_matches(lister, build->directory, *pattern) &&
		    !add_matches(lister, format("%s/objects", build->folder), *pattern))
			return format(
				"%s: %s, no program or script matches '%s'",
				build->arch ?
					subject_place(build->subject, "tests") :
					format("%s:%u", build->subject->file, build->recipe->line),
				build->recipe->build || build->subject->system != BUILD_COMMAND ?
					"after the build" :
					"there is no 'build', and without one",
				*pattern);
	return NULL;
}

static void put_each(struct lister *lister, const char *prefix, json_object *array)
{
	for (size_t i = 0;
	     json_object_is_type(array, json_type_array) && i < json_object_array_length(array);
	     i++)
		put_word(lister, prefix,
			 json_object_get_string(json_object_array_get_idx(array, i)) ?: "");
}

static json_object *property(json_object *test, const char *name)
{
	g_autoptr(GPtrArray) properties = json_items(test, "properties");

	array_for_each(json_object, item, properties)
		if (g_strcmp0(json_text(item, "name"), name) == 0)
			return json_object_object_get(item, "value");
	return NULL;
}

static void put_option(struct lister *lister, const char *prefix, json_object *value)
{
	if (value)
		put_word(lister, prefix, json_object_get_string(value));
}

/*
 * The runner matches one line at a time, so a pattern that spans lines would never fail the test.
 */
static void refuse_spanning(struct lister *lister, json_object *test, json_object *patterns)
{
	for (size_t i = 0; json_object_is_type(patterns, json_type_array) &&
			   i < json_object_array_length(patterns);
	     i++)
		if (regex_matches(".\\n+.",
				  json_object_get_string(json_object_array_get_idx(patterns, i)) ?:
					  ""))
			lister->mistake = text(
				"the FAIL_REGULAR_EXPRESSION of %s spans lines, which is not understood: "
				"shorten it, or name the test in 'exclude'",
				json_text(test, "name"));
}

static void add_ctest(struct lister *lister, json_object *test)
{
	json_object *command = json_member(test, "command", json_type_array);

	if (json_object_get_boolean(property(test, "DISABLED")) ||
	    !start_test(lister, json_text(test, "name") ?: "",
			json_object_get_double(property(test, "TIMEOUT"))))
		return;
	put_option(lister, "dir=", property(test, "WORKING_DIRECTORY"));
	put_each(lister, "env=", property(test, "ENVIRONMENT"));
	put_each(lister, "pass-if=", property(test, "PASS_REGULAR_EXPRESSION"));
	put_each(lister, "fail-if=", property(test, "FAIL_REGULAR_EXPRESSION"));
	refuse_spanning(lister, test, property(test, "FAIL_REGULAR_EXPRESSION"));
	put_each(lister, "skip-if=", property(test, "SKIP_REGULAR_EXPRESSION"));
	put_word(lister,
		 "skip=", json_object_get_string(property(test, "SKIP_RETURN_CODE")) ?: "0");
	if (json_object_get_boolean(property(test, "WILL_FAIL")))
		g_string_append(lister->out, " fails:");
	if (property(test, "DEPENDS") || property(test, "FIXTURES_SETUP"))
		g_string_append(lister->out, " ordered:");
	/* CTest gives no command for a program that was not built. */
	if (command)
		put_each(lister, "", command);
	else
		g_string_append(lister->out, " ./was-not-built");
	g_string_append_c(lister->out, '\n');
}

static void add_meson_test(struct lister *lister, json_object *test)
{
	json_object *environment = json_member(test, "env", json_type_object);
	json_object_iter variable;

	if (!start_test(lister, json_text(test, "name") ?: "",
			(double)json_number(test, "timeout")))
		return;
	put_word(lister,
		 "dir=", json_text(test, "workdir") ?: format("%s/objects", lister->build->folder));
	g_string_append(lister->out, " skip=" AUTOMAKE_SKIP);
	if (environment) {
		json_object_object_foreachC(environment, variable)
			put_word(lister, "env=",
				 format("%s=%s", variable.key,
					json_object_get_string(variable.val)));
	}
	put_each(lister, "", json_object_object_get(test, "cmd"));
	g_string_append_c(lister->out, '\n');
}

static const char *list_by_tool(struct lister *lister)
{
	const struct build *build = lister->build;
	const char *objects = format("%s/objects", build->folder);
	bool is_cmake = build->subject->system == BUILD_CMAKE;
	g_autoptr(GError) error = NULL;
	const char *printed =
		command_run(is_cmake ? ARGV("ctest", "--test-dir", objects, "--show-only=json-v1") :
				       ARGV("meson", "introspect", "--tests", objects),
			    build->environment, &error);
	g_autoptr(json_object) parsed =
		printed ? json_tokener_parse(strpbrk(printed, "{[") ?: "") : NULL;
	json_object *tests = is_cmake ? json_member(parsed, "tests", json_type_array) : parsed;

	if (!json_object_is_type(tests, json_type_array))
		return text("cannot list the tests: %s",
			    error ? error->message : "the list is not JSON");
	for (size_t i = 0; i < json_object_array_length(tests); i++)
		(is_cmake ? add_ctest : add_meson_test)(lister,
							json_object_array_get_idx(tests, i));
	return NULL;
}

const char *list_tests(const struct build *build, const char *path)
{
	g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GString) out = g_string_new(NULL);
	struct lister lister = { build, out, names, NULL };
	const char *mistake;

	if (!build->arch && !*build->recipe->tests)
		return text("%s:%u: [run %s] lacks 'tests', the programs to run",
			    build->subject->file, build->recipe->line, build->name);
	mistake = *build->recipe->tests ? list_patterns(&lister) : list_by_tool(&lister);
	save_file(path, out->str, -1);
	return mistake ?: lister.mistake;
}
