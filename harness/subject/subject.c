// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Chooses the subject, and works out what its file leaves unsaid. */
#include "harness/subject/subject.h"

#include <errno.h>
#include <glob.h>
#include <string.h>
#include <unistd.h>

#include "harness/provision/provision.h"
#include "harness/settings.h"
#include "harness/support/edited.h"

#define DEFAULT_TIMEOUT 45

const struct subject *subject;

const struct recipe *subject_host_run(const struct subject *of, const char *name)
{
	array_for_each(const struct recipe, recipe, of->host_runs)
		if (g_str_equal(recipe->name, name))
			return recipe;
	return NULL;
}

GPtrArray *subject_arches(void)
{
	GPtrArray *arches = g_ptr_array_new();

	array_for_each(struct arch, arch, arches_all()) {
		bool listed = !*subject->arches;

		for (GStrv name = subject->arches; *name; name++)
			listed |= arch_find(*name) == arch;
		if (listed)
			g_ptr_array_add(arches, arch);
	}
	return arches;
}

static gboolean put_variable(const GMatchInfo *match, GString *out, gpointer environment)
{
	g_autofree char *name = g_match_info_fetch(match, 1);

	g_string_append(out,
			(environment ? g_environ_getenv(environment, name) : g_getenv(name)) ?: "");
	return false;
}

const char *expand(const char *pattern, GStrv environment)
{
	g_autoptr(GRegex) variable =
		g_regex_new("\\$(?|(\\w+)|\\{(\\w+)\\})", G_REGEX_RAW, 0, NULL);
	g_autofree char *expanded =
		g_regex_replace_eval(variable, pattern, -1, 0, 0, put_variable, environment, NULL);

	return g_intern_string(expanded);
}

const char *out_path(const char *pattern, ...)
{
	g_autofree char *name = NULL;
	va_list arguments;

	va_start(arguments, pattern);
	name = g_strdup_vprintf(pattern, arguments);
	va_end(arguments);
	return format("%s/%s", settings.out, name);
}

GPtrArray *subject_scope(GStrv patterns, const char *arch_folder)
{
	char *variables[] = { (char *)format("DWS_FOLDER=%s", arch_folder ?: "*none*"), NULL };
	GPtrArray *scope = g_ptr_array_new_null_terminated(0, NULL, true);

	for (; *patterns; patterns++) {
		glob_t found;

		if (!glob(expand(*patterns, variables), GLOB_MARK | GLOB_BRACE, NULL, &found))
			for (size_t i = 0; i < found.gl_pathc; i++) {
				const char *path = found.gl_pathv[i];

				g_ptr_array_add(
					scope,
					(char *)format(
						"%s",
						path + (g_str_has_prefix(path, "./") ? 2 : 0)));
			}
		globfree(&found);
	}
	return scope;
}

static GStrv words_or(GStrv words, const char *usual)
{
	if (*words)
		return words;
	g_strfreev(words);
	return edited_words(usual);
}

/* A path beside the subject file, which is short if that is in the root, as it usually is. */
static const char *beside_file(const struct subject *of, const char *name)
{
	g_autofree char *folder = g_path_get_dirname(of->file);

	return g_str_equal(folder, ".") ? name : format("%s/%s", folder, name);
}

/* The subject file decides what runs, so it is a source whatever `sources` says. */
static void list_own_file(struct subject *unfinished)
{
	const char *const *sources = (const char *const *)unfinished->sources;
	g_autoptr(GStrvBuilder) all = g_strv_builder_new();

	if (*unfinished->file == '/' || g_strv_contains(sources, ".") ||
	    g_strv_contains(sources, unfinished->file))
		return;
	g_strv_builder_addv(all, (const char **)sources);
	g_strv_builder_add(all, unfinished->file);
	g_strfreev(unfinished->sources);
	unfinished->sources = g_strv_builder_end(all);
}

void subject_complete(struct subject *unfinished, const char *root)
{
	struct recipe *guest = &unfinished->guest;
	g_autofree char *name = g_path_get_basename(root);

	unfinished->root = root;
	unfinished->name = unfinished->name ?: format("%s", name);
	unfinished->timeout = unfinished->timeout ?: DEFAULT_TIMEOUT;
	unfinished->sources = words_or(unfinished->sources, ".");
	list_own_file(unfinished);
	unfinished->gated = words_or(unfinished->gated, ".");
	unfinished->carry = words_or(unfinished->carry, "$DWS_STEM $DWS_STEM.*");
	unfinished->needs_floors = unfinished->floors;
	unfinished->needs_skips = unfinished->skips;
	unfinished->floors = unfinished->floors ?: beside_file(unfinished, "dwarfscope.floors");
	unfinished->skips = unfinished->skips ?: beside_file(unfinished, "dwarfscope.skips");
	if (!*unfinished->expected) {
		g_strfreev(unfinished->expected);
		unfinished->expected = g_strdupv(
			(char **)ARGV(beside_file(unfinished, "dwarfscope.expected"),
				      beside_file(unfinished, "dwarfscope.$DWS_RUN.expected")));
	}
	if (guest->build)
		return;
	if (file_exists(format("%s/CMakeLists.txt", root)))
		unfinished->system = BUILD_CMAKE;
	else if (file_exists(format("%s/meson.build", root)))
		unfinished->system = BUILD_MESON;
	else if (file_exists(format("%s/Makefile", root)) ||
		 file_exists(format("%s/makefile", root)) ||
		 file_exists(format("%s/GNUmakefile", root)))
		guest->build = "make";
}

static const struct driver *find_driver(void)
{
	for (const struct driver *const *driver = drivers; *driver; driver++)
		if (settings.subject ? g_str_equal(settings.subject, (*driver)->name) :
				       (*driver)->is_meant())
			return *driver;
	return NULL;
}

static const char *find_file(const struct driver *driver)
{
	g_autoptr(GPtrArray) built_in = list_folder(data_path("harness/subjects"));
	const char *given = driver ? driver->name : settings.subject, *path;

	if (!given && !file_exists(SUBJECT_FILE))
		die("there is no %s here: write one, or name a subject with SUBJECT= (%s are built in)",
		    SUBJECT_FILE, text_list(built_in));
	if (!given)
		return SUBJECT_FILE;
	if (g_ptr_array_find_with_equal_func(built_in, given, g_str_equal, NULL))
		return data_path(format("harness/subjects/%s/%s", given, SUBJECT_FILE));
	path = absolute_path(given);
	if (g_file_test(path, G_FILE_TEST_IS_DIR))
		path = format("%s/%s", path, SUBJECT_FILE);
	if (!file_exists(path))
		die("unknown SUBJECT '%s': choose from %s, or give the path of a subject file",
		    given, text_list(built_in));
	return path;
}

static const char *find_root(const struct subject *read)
{
	g_autofree char *folder = g_path_get_dirname(read->file);
	char *variables[] = { (char *)format("KSRC=%s", settings.ksrc ?: ""),
			      (char *)format("PWD=%s", real_path(".")), NULL };
	const char *root = expand(read->root ?: ".", variables);
	g_autofree char *absolute = NULL;

	if (read->driver)
		root = read->driver->find_root() ?: root;
	if (!*root)
		die("the subject %s needs %s=, the root of its sources", read->name,
		    read->root + 1);
	absolute = g_canonicalize_filename(root, real_path(folder));
	if (!file_exists(format("%s/%s", absolute, read->needs ?: ".")))
		die("%s: the subject's sources are not in %s, which has no %s",
		    subject_place(read, read->needs ? "needs" : "root"), absolute,
		    read->needs ?: "files");
	return real_path(absolute);
}

static void check_subject(const struct subject *read)
{
	const struct recipe *guest = &read->guest;

	for (GStrv name = read->arches; *name; name++)
		if (!arch_find(*name))
			die("%s: unknown architecture '%s'", subject_place(read, "arches"), *name);
	for (GStrv pattern = read->gated; *pattern; pattern++) {
		g_autoptr(GPtrArray) found = subject_scope((char *[]){ *pattern, NULL }, NULL);

		if (!found->len)
			die("%s: nothing in %s matches '%s'", subject_place(read, "gated"),
			    read->root, *pattern);
	}
	if (!*guest->tests && !guest->list && read->system == BUILD_COMMAND)
		die("%s: [subject] lacks 'tests', the programs to run, as in 'tests = tests/*.t'; "
		    "only a CMake or Meson project without 'build' lists its own",
		    subject_place(read, "tests"));
	if (read->configure && read->system == BUILD_COMMAND)
		die("%s: 'configure' has the options of CMake or Meson; put any other step in 'build'",
		    subject_place(read, "configure"));
}

/*
 * Changes to the subject's root. Its results get a subfolder, so that they do not mix with those of
 * a subject in the user's own folder.
 */
static void move_to(const char *root, const char *name)
{
	if (!settings.out_is_chosen)
		settings.out = format("%s/%s", absolute_path(settings.out), name);
	settings.history = settings.history ? absolute_path(settings.history) : NULL;
	settings.record = settings.record ? absolute_path(settings.record) : NULL;
	if (chdir(root))
		die("%s: %s", root, g_strerror(errno));
}

void subject_enter(void)
{
	g_autoptr(GError) error = NULL;
	const struct driver *driver = find_driver();
	struct subject *read = subject_read(find_file(driver), &error);
	const char *root;

	if (!read)
		die("%s", error->message);
	read->driver = driver;
	settings_settle(read->settings);
	settings.start = real_path(".");
	root = find_root(read);
	if (g_str_equal(absolute_path(read->file), format("%s/%s", root, SUBJECT_FILE)))
		read->file = SUBJECT_FILE;
	subject_complete(read, root);
	if (g_str_has_prefix(settings.out, "~/"))
		settings.out = absolute_path(settings.out);
	if (!g_str_equal(root, settings.start))
		move_to(root, read->name);
	g_setenv("PWD", root, true);
	g_setenv("DWS_DATA", data_path(""), true);
	g_setenv("DWS_HARNESS", real_path("/proc/self/exe"), true);
	if (settings.ksrc)
		g_setenv("DWS_KSRC", settings.ksrc, true);
	else
		g_unsetenv("DWS_KSRC");
	check_subject(read);
	subject = read;
	if (driver)
		driver->enter(read);
	else
		read->folders = (const char *const *)g_ptr_array_free(
			subject_scope(read->gated, NULL), false);
}

GPtrArray *expected_paths(const char *name)
{
	char *variables[] = { (char *)format("DWS_RUN=%s", name),
			      (char *)format("DWS_DATA=%s", data_path("")), NULL };
	GPtrArray *paths = g_ptr_array_new();

	for (GStrv pattern = subject->expected; *pattern; pattern++)
		g_ptr_array_add(paths, (char *)expand(*pattern, variables));
	return paths;
}

const char *dwarfscope_command(void)
{
	g_autofree char *folder = g_path_get_dirname(g_getenv("DWS_HARNESS"));

	return format("%s/dwarfscope", folder);
}
