/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Wraps what the harness and the reports need from GLib and json-c, in one call each. */
#ifndef HARNESS_SUPPORT_SUPPORT_H
#define HARNESS_SUPPORT_SUPPORT_H

#include <glib.h>
#include <json.h>
#include <stdbool.h>
#include <stdint.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_object, json_object_put)

/* Declares @item, a pointer to @type, for each element of a GPtrArray. */
#define array_for_each(type, item, array)                                       \
	for (type **item##_at = (type **)(array)->pdata, *item;                 \
	     item##_at && item##_at < (type **)(array)->pdata + (array)->len && \
	     (item = *item##_at);                                               \
	     item##_at++)

/*
 * Formats a string that lasts as long as the process. It is valid UTF-8 with no control character
 * but tab and newline, so that a terminal, HTML and XML 1.0 can all take it.
 */
G_GNUC_PRINTF(1, 2) const char *text(const char *format, ...);
const char *vtext(const char *format, va_list args);
/* "a", "a and b", "a, b and c". */
const char *text_list(const GPtrArray *words);
/* "1 line", "2 lines". */
const char *text_count(uint64_t count, const char *noun);

/* Compares two elements of an array of strings, for qsort() and g_ptr_array_sort(). */
int compare_strings(const void *a, const void *b);
/* Tells whether the regular expression matches somewhere in @string, which need not be UTF-8. */
bool regex_matches(const char *pattern, const char *string);

/* The column at which a line's text starts. */
size_t indentation(const char *line);

/* Sets @error and returns false. */
G_GNUC_PRINTF(2, 3) bool fail(GError **error, const char *format, ...);

/* Appends to HTML or XML: @format is markup, and its arguments are escaped. */
G_GNUC_PRINTF(2, 3) void markup(GString *out, const char *format, ...);

/* Replaces the file atomically, and makes its folder. A @size of -1 is a string's length. */
bool write_bytes(const char *path, const char *data, gssize size, GError **error);
/* As write_bytes(), for a string. */
bool write_file(const char *path, const char *contents, GError **error);
/* The lines of a text file, without trailing space or CR. */
char **read_lines(const char *path, GError **error);
/* Adds the files below @folder whose names end in @suffix to @paths, in sorted order. */
void find_files(const char *folder, const char *suffix, GPtrArray *paths);
/* The names in @folder, sorted, without those that start with a dot. */
GPtrArray *list_folder(const char *folder);

/*
 * Returns the command's standard output, or NULL with its standard error in @error. @environment
 * may be NULL.
 */
const char *command_run(const char *const *argv, char **environment, GError **error);

/* Adds pairs of a key and a value to the configuration that git takes from @environment. */
char **git_configure(char **environment, const char *const (*pairs)[2], size_t count);

/* A path as git prints it: quoted as in C where it must be, or else up to a tab. */
const char *git_path(const char *printed);

#define ARGV(...) ((const char *const[]){ __VA_ARGS__, NULL })
/* The output of a git command, or NULL if it fails. */
#define git(...) command_run(ARGV("git", __VA_ARGS__), NULL, NULL)

/* Reads a JSON object whose "version" must be @version, unless that is 0. */
json_object *json_read(const char *path, int version, GError **error);
/* Each gives NULL or 0 for a member that is absent or of another type. */
json_object *json_member(json_object *object, const char *key, enum json_type type);
const char *json_text(json_object *object, const char *key);
int64_t json_number(json_object *object, const char *key);
/* The elements of the array under @key, which @object still owns. */
GPtrArray *json_items(json_object *object, const char *key);

#endif
