// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Has the dwarfscope command save and compare a build's structs, and read a run's profile. */
#include "harness/subject/structs.h"

#include <glob.h>
#include <string.h>
#include <sys/stat.h>
#include <utime.h>

#include "harness/subject/sources.h"
#include "harness/support/versions.h"
#include "reports/coverage.h"
#include "reports/layouts.h"
#include "reports/outline.h"

/* The file is empty for a build that has no structs, or whose files could not be read. */
static const char *structs_path(const char *stem)
{
	return format("%s.structs", stem);
}

static const char *touched_path(const char *stem)
{
	return format("%s.touched", stem);
}

static bool has_contents(const char *path)
{
	struct stat status;

	return !stat(path, &status) && status.st_size;
}

/* Adds the guest's programs at or below @place, except the probes that CMake and Meson compile. */
static void add_programs(const struct build *build, const char *place, GPtrArray *paths)
{
	g_autoptr(GPtrArray) files = g_ptr_array_new();

	if (g_file_test(place, G_FILE_TEST_IS_DIR))
		find_files(place, "", files);
	else
		g_ptr_array_add(files, (char *)g_intern_string(place));
	array_for_each(char, path, files)
		if (!regex_matches("/(meson-private|CMakeFiles/[0-9.]+)/", path) &&
		    is_compiled_for_guest(build, path))
			g_ptr_array_add(paths, path);
}

static void find_programs(const struct build *build, GPtrArray *paths)
{
	if (subject->driver)
		subject->driver->list_programs(build, paths);
	else if (!*subject->structs)
		add_programs(build, build->objects, paths);
	for (GStrv pattern = subject->structs; *pattern; pattern++) {
		g_autofree char *whole = g_canonicalize_filename(
			expand(*pattern, build->environment), glob_quote(build->tree));
		glob_t found = { 0 };

		glob(whole, GLOB_BRACE, NULL, &found);
		for (size_t i = 0; i < found.gl_pathc; i++)
			add_programs(build, found.gl_pathv[i], paths);
		globfree(&found);
	}
}

/*
 * Runs dwarfscope with the arguments @argv, which it modifies. Returns the output, or NULL
 * after a warning.
 */
static const char *run_dwarfscope(const struct run *run, GPtrArray *argv)
{
	g_autoptr(GError) error = NULL;
	const char *output;

	g_ptr_array_insert(argv, 0, (char *)dwarfscope_command());
	g_ptr_array_add(argv, NULL);
	output = command_run((const char *const *)argv->pdata, NULL, &error);
	if (!output && !interruption())
		progress_say(run->progress, "warning: the structs are not compared: %s",
			     error->message);
	return output;
}

void structs_keep(const struct run *run, const struct build *build, const char *stem)
{
	const char *part = format("%s.%s.part", stem, run->name);
	g_autoptr(GPtrArray) argv = scope_new(ARGV("layout", "--save", part));
	guint words = argv->len;

	save_file(part, "", 0);
	find_programs(build, argv);
	if (argv->len > words && !run_dwarfscope(run, argv))
		save_file(part, "", 0);
	if (interruption() || rename(part, structs_path(stem)))
		remove_tree(part);
}

/* Runs dwarfscope, and returns an array of its JSON lines of this @kind, or NULL if it fails. */
static json_object *ask_dwarfscope(const struct run *run, const char *const *words,
				   const char *kind)
{
	g_autoptr(GPtrArray) argv = scope_new(words);
	const char *output = run_dwarfscope(run, argv);
	g_auto(GStrv) lines = g_strsplit(output ?: "", "\n", 0);
	json_object *array = output ? json_object_new_array() : NULL;

	for (char **line = lines; *line; line++) {
		g_autoptr(json_object) object = json_tokener_parse(*line);

		if (g_strcmp0(json_text(object, "kind"), kind) == 0)
			json_object_array_add(array, g_steal_pointer(&object));
	}
	return array;
}

/* The profile names the build's files, so it must be read while they are still that build's. */
static void keep_touched(const struct run *run, const char *stem)
{
	const char *profile = run_path(run, "perf.data");
	g_autoptr(json_object) touched = json_object_new_array(), rows = NULL;

	remove_tree(touched_path(stem));
	if (file_exists(profile))
		rows = ask_dwarfscope(
			run, ARGV("report", "--sort=typeoff", "--format=json", profile), "row");
	if (!rows)
		return;
	for (size_t i = 0; i < json_object_array_length(rows); i++) {
		json_object *row = json_object_array_get_idx(rows, i), *kept;

		if (!json_text(row, "member"))
			continue;
		kept = json_object_new_object();
		for (const char *const *key =
			     ARGV("event", "type", "type_size", "offset", "member", "weight");
		     *key; key++)
			json_object_object_add(kept, *key,
					       json_object_get(json_object_object_get(row, *key)));
		json_object_array_add(touched, kept);
	}
	save_file(touched_path(stem), json_object_to_json_string_ext(touched, 0), -1);
}

void structs_keep_run(const struct run *run, const char *stem)
{
	structs_keep(run, run->build, stem);
	keep_touched(run, stem);
}

bool structs_are_kept(const char *stem)
{
	utime(touched_path(stem), NULL);
	return !utime(structs_path(stem), NULL);
}

static bool defines_type(const struct outline *outline, const struct span *function)
{
	for (unsigned int line = function->body; line <= function->last; line++)
		if (outline_matches(outline, line,
				    "\\b(struct|union|class|enum)\\b[^;=()]*(\\{|$)"))
			return true;
	return false;
}

/* Returns the file's text without its comments, and without the functions that define no type. */
static char *declarations_in(const char *path)
{
	g_autoptr(outline_t) outline = outline_read(path);
	bool *left_out;
	GString *text;

	if (!outline)
		return NULL;
	left_out = g_new0(bool, outline->count + 1);
	text = g_string_new(NULL);
	array_for_each(const struct span, function, outline->functions)
		if (!defines_type(outline, function))
			memset(left_out + function->first, true,
			       function->last - function->first + 1);
	for (unsigned int line = 1; line <= outline->count; line++)
		if (*g_strstrip(outline->text[line]) &&
		    (!left_out[line] || *outline->text[line] == '#'))
			g_string_append_printf(text, "%s\n", outline->text[line]);
	g_free(left_out);
	return g_string_free(text, false);
}

/*
 * In C++ a function may stand in a class, or instantiate a template. So any change to a file that
 * is not C counts.
 */
static bool may_change_structs(const char *tree, const char *path)
{
	g_autofree char *then = declarations_in(format("%s/%s", tree, path));
	g_autofree char *now = declarations_in(path);

	return !regex_matches("\\.[ch]$", path) || g_strcmp0(then, now) != 0;
}

bool structs_may_differ(const struct subject *then, const char *tree)
{
	g_autoptr(GHashTable) before = sources_parse(sources_hash(then, tree)),
			      after = sources_parse(sources_hash(subject, subject->root));
	g_autoptr(GPtrArray) paths = sources_differing(before, after),
			     scope = scope_new(subject->folders);

	array_for_each(const char, path, paths)
		if (scope_has(scope, path) && may_change_structs(tree, path))
			return true;
	return false;
}

static void add_touched(json_object *layouts, const char *key, const char *stem)
{
	if (stem && file_exists(touched_path(stem)))
		json_object_object_add(layouts, key, json_object_from_file(touched_path(stem)));
}

static json_object *changed_structs(const struct run *run, const struct kept_structs *kept)
{
	if (!kept->old || !has_contents(structs_path(kept->old)))
		return NULL;
	return ask_dwarfscope(run,
			      ARGV("layout", "--format=json", "--", structs_path(kept->old),
				   structs_path(kept->new)),
			      "struct");
}

void structs_compare(const struct run *run, const struct kept_structs *kept)
{
	g_autoptr(json_object) layouts = json_object_new_object();

	json_object_object_add(layouts, "version", json_object_new_int(LAYOUTS_VERSION));
	if (kept->base && has_contents(structs_path(kept->new))) {
		json_object_object_add(layouts, "base", json_object_new_string(kept->base));
		json_object_object_add(layouts, "structs", changed_structs(run, kept));
	}
	add_touched(layouts, "touched", kept->new);
	add_touched(layouts, "touched_at_base", kept->old_profile);
	if (json_object_object_length(layouts) > 1)
		save_file(run_path(run, LAYOUTS_FILE), json_object_to_json_string_ext(layouts, 0),
			  -1);
}
