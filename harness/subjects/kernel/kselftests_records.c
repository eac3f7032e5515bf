// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * kselftest's makefiles know few of the files that a program is made from, and make keeps an old
 * program whose source no longer compiles. So the compiler's own records decide what is up to date.
 * ID.files has the path of an output and then those of its inputs, and ID.failed has the complaint
 * of a compiler that failed.
 */
#include <string.h>
#include <sys/stat.h>

#include "harness/provision/cache.h"
#include "harness/subjects/kernel/kselftests_internal.h"

#define FILES ".files"
#define FAILED ".failed"

static GPtrArray *list_records(const struct collection *collection, const char *suffix)
{
	GPtrArray *paths = g_ptr_array_new();

	find_files(collection->records, suffix, paths);
	return paths;
}

static const char *other_half(const char *path, const char *suffix)
{
	return format("%.*s%s", (int)(strrchr(path, '.') - path), path, suffix);
}

void records_stamp(const struct collection *collection, GString *out)
{
	g_autoptr(GPtrArray) records = list_records(collection, FILES);

	array_for_each(const char, record, records) {
		g_auto(GStrv) files = read_lines(record, NULL);

		for (size_t i = 1; files && *files && files[i]; i++)
			g_string_append_printf(out, "%s\n", file_stamp(files[i]));
	}
}

/* The time of the last change of any kind, which no copy can set back; or -1 without a file. */
static int64_t changed_at(const char *path)
{
	struct stat status;

	return stat(path, &status) ?
		       -1 :
		       status.st_ctim.tv_sec * INT64_C(1000000000) + status.st_ctim.tv_nsec;
}

static bool is_current(const char *record, GStrv files)
{
	int64_t made = changed_at(record);

	for (; *files; files++) {
		int64_t changed = changed_at(*files);

		if (changed < 0 || changed > made)
			return false;
	}
	return !file_exists(other_half(record, FAILED));
}

/* Tells whether it removed anything. */
static bool prune_once(const struct collection *collection)
{
	g_autoptr(GHashTable) current = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GPtrArray) records = list_records(collection, FILES), objects = g_ptr_array_new();
	bool removed = false;

	array_for_each(const char, record, records) {
		g_auto(GStrv) files = read_lines(record, NULL);

		if (files && *files && is_current(record, files)) {
			g_hash_table_add(current, (char *)g_intern_string(*files));
			continue;
		}
		remove_tree(other_half(record, FAILED));
		remove_tree(record);
	}
	find_files(collection->objects, "", objects);
	array_for_each(const char, object, objects) {
		if (g_hash_table_contains(current, object))
			continue;
		remove_tree(object);
		removed = true;
	}
	return removed;
}

void records_prune(const struct collection *collection)
{
	/* What was made from a removed object goes in the next round. */
	while (prune_once(collection))
		continue;
}

/* The name of the file that the record @failure is about, without its folder. */
static const char *failed_name(const char *failure)
{
	g_auto(GStrv) files = read_lines(other_half(failure, FILES), NULL);
	g_autofree char *name = files && *files ? g_path_get_basename(*files) : NULL;

	return g_intern_string(name ?: "/");
}

void records_complaint(const struct collection *collection, const char *name, GString *out)
{
	g_autoptr(GPtrArray) failures = list_records(collection, FAILED);

	array_for_each(const char, failure, failures) {
		g_autofree char *own = NULL;

		if (!g_str_equal(failed_name(failure), name))
			continue;
		own = read_file(failure);
		/* A linker says only that an object is missing. That object's record says why. */
		array_for_each(const char, other, failures) {
			const char *object = failed_name(other);
			g_autofree char *cause = read_file(other);

			if (other != failure && g_str_has_suffix(object, ".o") &&
			    strstr(own, object))
				g_string_append(out, cause);
		}
		g_string_append(out, own);
	}
}
