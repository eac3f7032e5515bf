// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Strings, files, commands and JSON, over GLib and json-c. */
#include "reports/support.h"

#include <errno.h>
#include <inttypes.h>
#include <string.h>

#include "reports/versions.h"

static bool is_printable(gunichar character)
{
	if (character == '\n' || character == '\t')
		return true;
	return !g_unichar_iscntrl(character) && character != 0xfffe && character != 0xffff;
}

const char *vtext(const char *format, va_list args)
{
	g_autofree char *raw = g_strdup_vprintf(format, args);
	g_autofree char *valid = g_utf8_make_valid(raw, -1);
	g_autoptr(GString) clean = g_string_new(NULL);

	for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
		gunichar character = g_utf8_get_char(at);

		if (character != '\r')
			g_string_append_unichar(clean,
						is_printable(character) ? character : 0xfffd);
	}
	return g_intern_string(clean->str);
}

const char *text(const char *format, ...)
{
	const char *result;
	va_list args;

	va_start(args, format);
	result = vtext(format, args);
	va_end(args);
	return result;
}

const char *text_list(const GPtrArray *words)
{
	g_autoptr(GString) list = g_string_new(NULL);

	for (unsigned int i = 0; i < words->len; i++) {
		if (i)
			g_string_append(list, i + 1 < words->len ? ", " : " and ");
		g_string_append(list, words->pdata[i]);
	}
	return text("%s", list->str);
}

const char *text_count(uint64_t count, const char *noun)
{
	return text("%" PRIu64 " %s%s", count, noun, count == 1 ? "" : "s");
}

bool fail(GError **error, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_FAILED, vtext(format, args));
	va_end(args);
	return false;
}

void markup(GString *out, const char *format, ...)
{
	g_autofree char *escaped = NULL;
	va_list args;

	va_start(args, format);
	escaped = g_markup_vprintf_escaped(format, args);
	va_end(args);
	g_string_append(out, escaped);
}

bool write_file(const char *path, const char *contents, GError **error)
{
	g_autofree char *folder = g_path_get_dirname(path);

	if (g_mkdir_with_parents(folder, 0777))
		return fail(error, "%s: %s", folder, g_strerror(errno));
	return g_file_set_contents_full(path, contents, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0666,
					error);
}

char **read_lines(const char *path, GError **error)
{
	g_autofree char *contents = NULL;
	GPtrArray *lines;

	if (!g_file_get_contents(path, &contents, NULL, error))
		return NULL;
	lines = g_ptr_array_new();
	for (char *rest = contents; rest && *rest;)
		g_ptr_array_add(lines, g_strdup(g_strchomp(strsep(&rest, "\n"))));
	g_ptr_array_add(lines, NULL);
	return (char **)g_ptr_array_free(lines, false);
}

static int compare_names(const void *a, const void *b)
{
	return strcmp(*(const char *const *)a, *(const char *const *)b);
}

GPtrArray *list_folder(const char *folder)
{
	g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
	GPtrArray *names = g_ptr_array_new_with_free_func(g_free);

	for (const char *name; dir && (name = g_dir_read_name(dir));)
		if (name[0] != '.')
			g_ptr_array_add(names, g_strdup(name));
	g_ptr_array_sort(names, compare_names);
	return names;
}

void find_files(const char *folder, const char *suffix, GPtrArray *paths)
{
	g_autoptr(GPtrArray) names = list_folder(folder);

	array_for_each(const char, name, names) {
		g_autofree char *path = g_build_filename(folder, name, NULL);

		if (!g_file_test(path, G_FILE_TEST_IS_DIR)) {
			if (g_str_has_suffix(name, suffix))
				g_ptr_array_add(paths, (char *)g_intern_string(path));
		} else if (!g_file_test(path, G_FILE_TEST_IS_SYMLINK)) {
			find_files(path, suffix, paths);
		}
	}
}

GSubprocess *command_start(const char *const *argv, char **environment, GError **error)
{
	g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(
		G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE);
	GSubprocess *process;

	if (environment)
		g_subprocess_launcher_set_environ(launcher, environment);
	process = g_subprocess_launcher_spawnv(launcher, argv, error);
	if (process)
		g_object_set_data(G_OBJECT(process), "name", (char *)text("%s", argv[0]));
	return process;
}

static const char *bytes_text(GBytes *bytes)
{
	size_t size;
	const char *data = g_bytes_get_data(bytes, &size);

	while (size && g_ascii_isspace(data[size - 1]))
		size--;
	return size ? text("%.*s", (int)size, data) : "";
}

const char *command_finish(GSubprocess *process, GError **error)
{
	g_autoptr(GSubprocess) owned = process;
	g_autoptr(GBytes) output = NULL;
	g_autoptr(GBytes) errors = NULL;

	if (!owned || !g_subprocess_communicate(owned, NULL, NULL, &output, &errors, error))
		return NULL;
	if (g_subprocess_get_successful(owned))
		return bytes_text(output);
	fail(error, "%s failed: %s", (const char *)g_object_get_data(G_OBJECT(owned), "name"),
	     bytes_text(errors));
	return NULL;
}

const char *command_run(const char *const *argv, char **environment, GError **error)
{
	return command_finish(command_start(argv, environment, error), error);
}

json_object *json_read(const char *path, int version, GError **error)
{
	g_autoptr(json_object) object = NULL;
	g_autofree char *contents = NULL;

	if (!g_file_get_contents(path, &contents, NULL, error))
		return NULL;
	object = json_tokener_parse(contents);
	if (!json_object_is_type(object, json_type_object))
		fail(error, "%s: cut short, or not a JSON object", path);
	else if (version && json_number(object, "version") != version)
		fail(error, "%s: " OTHER_VERSION, path,
		     text("%" PRId64, json_number(object, "version")), text("%d", version));
	else
		return g_steal_pointer(&object);
	return NULL;
}

json_object *json_member(json_object *object, const char *key, enum json_type type)
{
	json_object *member = json_object_object_get(object, key);

	return json_object_is_type(member, type) ? member : NULL;
}

const char *json_text(json_object *object, const char *key)
{
	json_object *member = json_member(object, key, json_type_string);

	return member ? text("%s", json_object_get_string(member)) : NULL;
}

int64_t json_number(json_object *object, const char *key)
{
	return json_object_get_int64(json_member(object, key, json_type_int));
}

GPtrArray *json_items(json_object *object, const char *key)
{
	json_object *array = json_member(object, key, json_type_array);
	GPtrArray *items = g_ptr_array_new();

	for (size_t i = 0; array && i < json_object_array_length(array); i++)
		if (json_object_array_get_idx(array, i))
			g_ptr_array_add(items, json_object_array_get_idx(array, i));
	return items;
}
