// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Finds the objects that hold the code of the changed files, from what kbuild recorded of each. */
#include <string.h>

#include "harness/provision/kernel/config.h"
#include "harness/run/record.h"
#include "harness/subjects/kernel/kbuild.h"
#include "harness/subjects/kernel/patch.h"
#include "harness/subjects/kernel/snapshot.h"
#include "reports/diff.h"
#include "reports/outline.h"

static const char *with_suffix(const char *path, const char *suffix)
{
	return format("%s/%s%s", folder_of(path), stem_of(path), suffix);
}

/* modules.order is left as it was when a configuration has no modules. */
static GStrv list_modules(const char *folder)
{
	g_autofree char *config = read_file(format("%s/.config", folder));
	GStrv modules = strstr(config, "=m\n") ?
				read_lines(format("%s/modules.order", folder), NULL) :
				NULL;

	return modules ?: g_new0(char *, 1);
}

void objects_prune(const struct build *build)
{
	const char *folder = kbuild_folder(build);
	g_autoptr(GPtrArray) files = g_ptr_array_new(), wanted = g_ptr_array_new();
	g_auto(GStrv) modules = list_modules(folder);

	for (char **module = modules; *module; module++)
		g_ptr_array_add(wanted,
				(char *)with_suffix(format("%s/%s", folder, *module), ".ko"));
	find_files(folder, ".ko", files);
	array_for_each(const char, file, files)
		if (!strings_have(wanted, file))
			remove_tree(file);
}

static void add_lines(GPtrArray *objects, GStrv lines)
{
	for (char **line = lines; line && *line; line++)
		if (g_str_has_suffix(*line, ".o"))
			g_ptr_array_add(objects, (char *)g_intern_string(*line));
	g_strfreev(lines);
}

/* The folder also has objects of earlier configurations, so only those that were linked count. */
static GPtrArray *list_linked(const struct build *build)
{
	const char *folder = kbuild_folder(build);
	const char *members = command_run(
		ARGV("env", "-C", folder, format("%s-ar", build->arch->triplet), "t", "vmlinux.a"),
		NULL, NULL);
	g_auto(GStrv) modules = list_modules(folder);
	GPtrArray *objects = g_ptr_array_new();

	add_lines(objects, g_strsplit(members ?: "", "\n", 0));
	for (char **module = modules; *module; module++)
		add_lines(objects,
			  read_lines(with_suffix(format("%s/%s", folder, *module), ".mod"), NULL));
	return objects;
}

/* Adds @object to the lists in @users of the files that its .cmd file names. */
static void read_dependencies(GHashTable *users, const char *folder, const char *object)
{
	const char *tree = format("%s/", snapshot_copy_path());
	g_autofree char *contents = NULL;
	size_t length = strlen(tree);

	g_file_get_contents(format("%s/%s/.%s.o.cmd", folder, folder_of(object), stem_of(object)),
			    &contents, NULL, NULL);
	/* The first line is the command. */
	for (char *at = strchr(contents ?: "", '\n'), *end; at && (at = strstr(at, tree));
	     at = end + 1) {
		g_autofree char *plain = NULL;
		GPtrArray *list;

		end = strpbrk(at, " \n");
		if (!end)
			break;
		*end = '\0';
		plain = strstr(at, "./") ? g_canonicalize_filename(at, NULL) : NULL;
		list = g_hash_table_lookup(users,
					   (plain && strlen(plain) > length ? plain : at) + length);
		if (list && !strings_have(list, object))
			g_ptr_array_add(list, (char *)object);
	}
}

static GPtrArray *changed_functions(const char *path)
{
	g_autoptr(outline_t) outline = outline_read(path);
	GPtrArray *names = g_ptr_array_new();

	array_for_each(const struct changed_line, line, patch.lines) {
		const struct span *span = outline && line->path == path ?
						  outline_function_at(outline, line->number) :
						  NULL;

		if (span && !strings_have(names, span->name))
			g_ptr_array_add(names, (char *)span->name);
	}
	return names;
}

/* An object's debug info has the name of an inline function only if its code uses that. */
static bool uses_any(const char *object, const GPtrArray *names)
{
	g_autoptr(GMappedFile) file = g_mapped_file_new(object, false, NULL);

	array_for_each(const char, name, names)
		if (file && memmem(g_mapped_file_get_contents(file), g_mapped_file_get_length(file),
				   name, strlen(name) + 1))
			return true;
	return false;
}

static void measure(struct objects *objects, const char *object)
{
	if (!strings_have(objects->measured, object))
		g_ptr_array_add(objects->measured, (char *)object);
}

/* Of a header's many users, an even spread over the link order has some from each subsystem. */
static void measure_users(struct objects *objects, const char *folder, const char *path,
			  const GPtrArray *users)
{
	g_autoptr(GPtrArray) names = changed_functions(path), chosen = g_ptr_array_new();
	bool is_header = g_str_has_suffix(path, ".h");

	array_for_each(char, object, users)
		if (!is_header || uses_any(format("%s/%s", folder, object), names))
			g_ptr_array_add(chosen, object);
	if (chosen->len > MAX_INCLUDERS)
		g_ptr_array_add(objects->sampled, (char *)path);
	for (guint i = 0; i < MIN(chosen->len, MAX_INCLUDERS); i++)
		measure(objects,
			chosen->pdata[i * MAX(chosen->len, MAX_INCLUDERS) / MAX_INCLUDERS]);
}

void objects_find(struct objects *objects, const struct build *build)
{
	g_autoptr(GHashTable) users = g_hash_table_new_full(g_str_hash, g_str_equal, NULL,
							    (GDestroyNotify)g_ptr_array_unref);
	g_autoptr(GPtrArray) linked = patch.gated->len ? list_linked(build) : g_ptr_array_new();
	const char *folder = kbuild_folder(build);

	*objects = (struct objects){ g_ptr_array_new(), g_ptr_array_new(), g_ptr_array_new() };
	array_for_each(char, path, patch.gated)
		g_hash_table_insert(users, path, g_ptr_array_new());
	array_for_each(const char, object, linked)
		read_dependencies(users, folder, object);
	array_for_each(char, path, patch.gated) {
		const GPtrArray *own = g_hash_table_lookup(users, path);

		if (own->len)
			g_ptr_array_add(objects->built, path);
		/*
		 * A source's own object is always measured. That also serves for a file that is
		 * not built yet.
		 */
		if (g_str_has_suffix(path, ".c"))
			measure(objects, with_suffix(path, ".o"));
		if (!g_str_has_suffix(path, ".S"))
			measure_users(objects, folder, path, own);
	}
}

void objects_clear(struct objects *objects)
{
	g_ptr_array_unref(objects->built);
	g_ptr_array_unref(objects->measured);
	g_ptr_array_unref(objects->sampled);
}
