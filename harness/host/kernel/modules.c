// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Finds modules by name, and unpacks them for busybox's insmod. */
#include <err.h>
#include <fts.h>
#include <stdlib.h>

#include "harness/host/kernel/modules.h"
#include "harness/host/kernel/support.h"
#include "harness/host/run/system.h"

/* The numbers have three digits, so that init's glob sorts them. */
#define FIRST_NUMBER 100

/* The kernel takes - and _ for the same. */
static char *module_name(const char *file)
{
	return g_strdelimit(g_strndup(file, strcspn(file, ".")), "-", '_');
}

static bool is_module(const char *file)
{
	static const char *const suffixes[] = { ".ko", ".ko.gz", ".ko.xz", ".ko.zst", NULL };

	return g_strv_contains(suffixes, file + strcspn(file, "."));
}

static void add_path(struct modules *modules, const FTSENT *entry)
{
	g_autofree char *name = module_name(entry->fts_name);
	GPtrArray *paths = g_hash_table_lookup(modules->paths, name);

	if (!paths) {
		paths = g_ptr_array_new_with_free_func(g_free);
		g_hash_table_insert(modules->paths, g_steal_pointer(&name), paths);
	}
	g_ptr_array_add(paths, g_strdup(entry->fts_path));
}

void modules_open(struct modules *modules, const char *folder, const char *out)
{
	/* Links are not followed: `build` and `source` lead to a second copy of each module. */
	FTS *walk = fts_open((char *[]){ (char *)folder, NULL },
			     FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR, NULL);

	if (!walk)
		err(EXIT_FAILURE, "%s", folder);
	*modules = (struct modules){
		.folder = folder,
		.out = out,
		.paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
					       (GDestroyNotify)g_ptr_array_unref),
		.seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
	};
	for (const FTSENT *entry; (entry = fts_read(walk));)
		if (entry->fts_info == FTS_F && is_module(entry->fts_name))
			add_path(modules, entry);
	fts_close(walk);
}

static char **dependencies(const char *unpacked, const char *path)
{
	g_autoptr(GBytes) output =
		output_of((const char *[]){ "modinfo", "-F", "depends", unpacked, NULL }, NULL);
	g_autofree char *list = output ? bytes_to_text(output) : NULL;

	if (!list)
		errx(EXIT_FAILURE, "%s: not a kernel module", path);
	return g_strsplit(g_strstrip(list), ",", 0);
}

// NOLINTNEXTLINE(misc-no-recursion): each module is entered once.
static void copy_file(struct modules *modules, const char *name, const char *path)
{
	g_autofree char *unpacked = g_strdup_printf("%s/%s.ko", modules->out, name);
	g_autoptr(GBytes) bytes = read_unpacked(path);
	g_autofree char *numbered = NULL;
	g_auto(GStrv) needs = NULL;

	write_file(unpacked, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes));
	needs = dependencies(unpacked, path);
	for (char **need = needs; *need; need++)
		if (!modules_copy(modules, *need))
			errx(EXIT_FAILURE, "%s needs the module %s, which is not in %s", path,
			     *need, modules->folder);
	numbered = g_strdup_printf("%s/%u-%s.ko", modules->out, FIRST_NUMBER + modules->copied++,
				   name);
	if (rename(unpacked, numbered))
		err(EXIT_FAILURE, "%s", numbered);
}

// NOLINTNEXTLINE(misc-no-recursion)
bool modules_copy(struct modules *modules, const char *name)
{
	g_autofree char *key = module_name(name);
	const GPtrArray *paths = g_hash_table_lookup(modules->paths, key);

	if (!paths)
		return false;
	if (paths->len > 1)
		errx(EXIT_FAILURE, "there are both %s and %s: name one kernel's folder in MODULES=",
		     (char *)paths->pdata[0], (char *)paths->pdata[1]);
	if (g_hash_table_add(modules->seen, g_strdup(key)))
		copy_file(modules, key, paths->pdata[0]);
	return true;
}

void modules_close(struct modules *modules)
{
	g_hash_table_unref(modules->paths);
	g_hash_table_unref(modules->seen);
}
