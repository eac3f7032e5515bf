// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Runs geninfo and genhtml, and hides the differences between their versions. */
#include "reports/lcov.h"

#include <glib/gstdio.h>
#include <stdlib.h>
#include <string.h>

/* Starting Perl costs as much as several files do. */
#define MIN_FILES_PER_PROCESS 12

static bool is_version_2(void)
{
	static const char *version;

	if (!version)
		version = command_run(ARGV("genhtml", "--version"), NULL, NULL) ?: "";
	return *version && !strstr(version, "version 1.");
}

static void add_words(GPtrArray *argv, const char *const *words)
{
	for (; *words; words++)
		g_ptr_array_add(argv, (char *)*words);
}

static GSubprocess *start(GPtrArray *argv, GError **error)
{
	g_ptr_array_add(argv, NULL);
	return command_start((const char *const *)argv->pdata, NULL, error);
}

/* geninfo 1.16 starts with a page of Perl's warnings about itself, which would bury the cause. */
static bool finish_geninfo(GSubprocess *geninfo, GError **error)
{
	g_autoptr(GRegex) noise = g_regex_new("Subroutine \\w+ redefined at .*\n", 0, 0, NULL);
	g_autofree char *message = NULL;
	g_autoptr(GError) failure = NULL;

	if (command_finish(geninfo, &failure))
		return true;
	message = g_regex_replace_literal(noise, failure->message, -1, 0, "", 0, NULL);
	return fail(error, "missing coverage data: %s", message);
}

/* One geninfo process and its share of the files. */
struct capture {
	GPtrArray *files;
	const char *output;
	GSubprocess *process;
};

static bool start_capture(struct capture *capture, const char *gcov, GError **error)
{
	g_autoptr(GPtrArray) argv = g_ptr_array_new();

	add_words(argv, ARGV("geninfo", "--quiet", "--gcov-tool", gcov, "--output-filename",
			     capture->output));
	/* Another project compiles in many folders, and gcov knows which. */
	if (!subject->foreign)
		add_words(argv, ARGV("--base-directory", "."));
	/* 2.x stops at an object that holds only tables. */
	if (is_version_2())
		add_words(argv, ARGV("--branch-coverage", "--ignore-errors", "empty,inconsistent"));
	else
		add_words(argv, ARGV("--rc", "lcov_branch_coverage=1"));
	if (g_str_has_suffix(capture->files->pdata[0], ".gcno"))
		add_words(argv, ARGV("--initial"));
	g_ptr_array_extend(argv, capture->files, NULL, NULL);
	capture->process = start(argv, error);
	return capture->process;
}

static void capture_clear(void *element)
{
	struct capture *capture = element;

	command_finish(capture->process, NULL);
	g_ptr_array_unref(capture->files);
	g_unlink(capture->output);
}

/* Each share also gets @extra, if there is one. */
static void share_out(GArray *captures, const GPtrArray *files, const char *extra,
		      const char *results)
{
	unsigned int count = CLAMP(files->len / MIN_FILES_PER_PROCESS, 1, g_get_num_processors());

	for (unsigned int share = 0; share < count && files->len; share++) {
		struct capture capture = {
			.files = g_ptr_array_new(),
			.output = text("%s/coverage.%u.tmp", results, captures->len),
		};

		for (unsigned int i = share; i < files->len; i += count)
			g_ptr_array_add(capture.files, files->pdata[i]);
		if (extra)
			g_ptr_array_add(capture.files, (char *)extra);
		g_array_append_val(captures, capture);
	}
}

/* x.gcno for x.gcda, or the reverse. */
static const char *twin(const char *path)
{
	return text("%.*s%s", (int)strlen(path) - 2, path,
		    g_str_has_suffix(path, "da") ? "no" : "da");
}

/* The notes of the objects that were built but left no counters. */
static GPtrArray *find_idle_objects(const char *folder)
{
	g_autoptr(GPtrArray) notes = g_ptr_array_new();
	GPtrArray *idle = g_ptr_array_new();

	find_files(folder, ".gcno", notes);
	array_for_each(char, path, notes)
		if (!g_file_test(twin(path), G_FILE_TEST_EXISTS))
			g_ptr_array_add(idle, path);
	return idle;
}

static bool run_captures(GArray *captures, const char *gcov, struct coverage *coverage,
			 GError **error)
{
	for (unsigned int i = 0; i < captures->len; i++)
		if (!start_capture(&g_array_index(captures, struct capture, i), gcov, error))
			return false;
	for (unsigned int i = 0; i < captures->len; i++) {
		struct capture *capture = &g_array_index(captures, struct capture, i);

		if (!finish_geninfo(g_steal_pointer(&capture->process), error))
			return false;
		if (g_file_test(capture->output, G_FILE_TEST_EXISTS) &&
		    !tracefile_read(coverage, capture->output, error))
			return false;
	}
	return true;
}

bool lcov_capture(const char *results, const char *gcov, GError **error)
{
	const char *folder = text("%s/gcda", results), *output = text("%s/coverage.info", results);
	g_autoptr(GArray) captures = g_array_new(false, true, sizeof(struct capture));
	g_autoptr(GPtrArray) product = scope_new(subject->folders);
	g_autoptr(GPtrArray) idle = find_idle_objects(folder);
	g_autoptr(GPtrArray) counters = g_ptr_array_new();
	g_autoptr(coverage_t) coverage = coverage_new();

	g_unlink(output);
	find_files(folder, ".gcda", counters);
	if (!counters->len)
		return fail(error, "missing coverage data: the run left no .gcda file in %s",
			    folder);
	g_array_set_clear_func(captures, capture_clear);
	share_out(captures, counters, NULL, results);
	/* 2.x fails if it finds no code at all. Notes without their counters add only zeros. */
	share_out(captures, idle, twin(counters->pdata[0]), results);
	if (!run_captures(captures, gcov, coverage, error))
		return false;
	if (!coverage_totals(coverage, product).lines.hit)
		return fail(
			error,
			"missing coverage data: the .gcda files in %s count no line of this tree",
			folder);
	return tracefile_write(coverage, "", output, error);
}

static const char *html_input(const char *folder)
{
	return text("%s/input.tmp", folder);
}

GSubprocess *lcov_start_html(const struct coverage *coverage, const char *title, const char *folder,
			     GError **error)
{
	g_autoptr(GPtrArray) argv = g_ptr_array_new();
	g_autofree char *root = realpath(".", NULL);

	if (!tracefile_write(coverage, text("%s/", root), html_input(folder), error))
		return NULL;
	add_words(argv, ARGV("genhtml", "--quiet", "--branch-coverage", "--no-function-coverage",
			     "--no-sort", "--legend", "--prefix", root, "--title", title,
			     "--output-directory", folder, html_input(folder)));
	/* 2.x takes a line that ran without any of its branches, as before exit(), for damage. */
	if (is_version_2())
		add_words(argv, ARGV("--ignore-errors", "inconsistent,corrupt"));
	return start(argv, error);
}

bool lcov_finish_html(GSubprocess *genhtml, const char *folder, GError **error)
{
	const char *style_path = text("%s/gcov.css", folder);
	g_autofree char *style = NULL;
	bool done = command_finish(genhtml, error);

	g_unlink(html_input(folder));
	/* genhtml has light colours only. */
	return done && g_file_get_contents(style_path, &style, NULL, error) &&
	       write_file(
		       style_path,
		       text("%s\n@media (prefers-color-scheme: dark) {\n"
			    "  html { background: #fff; filter: invert(.92) hue-rotate(180deg); }\n}\n",
			    style),
		       error);
}

const char *lcov_page(const char *path, unsigned int line)
{
	g_autofree char *escaped = g_uri_escape_string(path, "/", false);

	if (!line)
		return text("%s.gcov.html", escaped);
	return text("%s.gcov.html#%s%u", escaped, is_version_2() ? "L" : "", line);
}
