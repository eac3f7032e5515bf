// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The set of mapped files, which gives all mappings of one file the same entry. */
#include <search.h>
#include <string.h>

#include "lib/api.h"
#include "lib/maps/file.h"
#include "lib/elf/debug_search.h"

int dws_files_new(const struct dws_files_options *options, struct dws_files **files)
{
	struct dws_files_options ours;
	struct dws_files *set;

	*files = NULL;
	if (sized_in(&ours, sizeof(ours), options))
		return -EINVAL;
	set = calloc(1, sizeof(*set));
	if (!set)
		return -ENOMEM;
	set->debug_path = strdup(ours.debug_path ?: DEBUG_ROOT);
	if (!set->debug_path) {
		free(set);
		return -ENOMEM;
	}
	file_set_callbacks(&set->callbacks);
	set->warn = ours.warn;
	set->context = ours.context;
	*files = set;
	return 0;
}

static void free_file(void *entry)
{
	struct mapped_file *file = entry;

	file_release(file);
	free(file->problem);
	free(file->image);
	free(file->path);
	free(file);
}

void dws_files_free(struct dws_files *files)
{
	if (!files)
		return;
	if (files->unwind)
		files->free_unwind(files->unwind);
	tdestroy(files->tree, free_file);
	free(files->debug_path);
	free(files);
}

/* One name, such as "[vdso]", stands for a different image in a 32-bit task. */
static int compare_files(const void *left, const void *right)
{
	const struct mapped_file *a = left, *b = right;
	int order = strcmp(a->path, b->path);

	if (!order)
		order = compare(a->image_size, b->image_size);
	if (!order && a->image_size)
		order = memcmp(a->image, b->image, a->image_size);
	return order;
}

/* The kernel's names for anonymous memory, the stack, the heap and the like. */
static bool names_no_file(const char *path)
{
	static const char *const prefixes[] = { "[", "//anon", "/memfd:", "/anon_hugepage",
						"/dev/zero (deleted)" };

	for (size_t i = 0; i < ARRAY_SIZE(prefixes); i++)
		if (strncmp(path, prefixes[i], strlen(prefixes[i])) == 0)
			return true;
	return !*path;
}

static struct mapped_file *add_file(struct dws_files *files, const struct mapped_file *key)
{
	struct mapped_file *file = calloc(1, sizeof(*file));

	if (!file)
		return NULL;
	file->state = !key->image_size && names_no_file(key->path) ? FILE_ANONYMOUS : FILE_UNREAD;
	file->debug_path = files->debug_path;
	file->expected = expected_at(files->expected, key->path);
	file->path = strdup(key->path);
	file->image = key->image_size ? malloc(key->image_size) : NULL;
	if (file->image) {
		file->image_size = key->image_size;
		memcpy(file->image, key->image, key->image_size);
	}
	if (file->path && file->image_size == key->image_size &&
	    tsearch(file, &files->tree, compare_files))
		return file;
	free_file(file);
	return NULL;
}

struct mapped_file *files_get(struct dws_files *files, const struct dws_mapping *mapping)
{
	const struct mapped_file key = {
		.path = (char *)(mapping->path ? mapping->path : "//anon"),
		.image = (char *)mapping->image,
		.image_size = mapping->image ? mapping->image_size : 0,
	};
	struct mapped_file **found =
		(struct mapped_file **)tfind(&key, &files->tree, compare_files);

	return found ? *found : add_file(files, &key);
}

const struct mapped_file *files_find(const struct dws_files *files, const char *path)
{
	const struct mapped_file key = { .path = (char *)path };
	struct mapped_file **found =
		(struct mapped_file **)tfind(&key, &files->tree, compare_files);

	return found ? *found : NULL;
}

const struct identity *expected_at(const struct table *expected, const char *path)
{
	const struct expected_file *file =
		expected ? table_find(expected, hash_text(HASH_START, path)) : NULL;

	return file ? &file->identity : NULL;
}

int files_end_period(struct dws_files *files, struct dws_error *error)
{
	for (; files->in_use; files->in_use = files->in_use->next_in_use)
		if (!files->failure.code)
			file_check(files->in_use, &files->failure);
	files->period++;
	return files->failure.code ?
		       fail(error, files->failure.code, "%s", files->failure.message) :
		       0;
}
