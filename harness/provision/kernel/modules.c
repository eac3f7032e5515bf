// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Finds modules by name, unpacks them for busybox's insmod, and indexes them for modprobe. */
#include <errno.h>
#include <fts.h>
#include <unistd.h>

#include "harness/provision/cache.h"
#include "harness/provision/kernel/modules.h"
#include "harness/provision/kernel/support.h"

/* The numbers have three digits, so that init's glob sorts them. */
#define FIRST_NUMBER 100

/* The kernel treats - and _ in a module's name as equal. */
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
	g_string_append_printf(modules->stamps, "%s %s\n", entry->fts_path,
			       file_stamp(entry->fts_path));
}

static void take_file(struct modules *modules, const FTSENT *entry)
{
	if (is_module(entry->fts_name) && !g_file_test(entry->fts_path, G_FILE_TEST_IS_SYMLINK))
		add_path(modules, entry);
	else if (g_str_equal(entry->fts_name, "modules.builtin") && !modules->builtin)
		modules->builtin = g_intern_string(entry->fts_path);
	else if (g_str_equal(entry->fts_name, "modules.dep.bin") && entry->fts_level == 1)
		modules->index = g_intern_string(entry->fts_path);
}

void modules_open(struct modules *modules, const char *folder)
{
	FTS *walk;

	*modules = (struct modules){
		.folder = folder,
		.paths = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
					       (GDestroyNotify)g_ptr_array_unref),
		.stamps = g_string_new(NULL),
		.seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
	};
	if (!folder)
		return;
	/* Links are not followed: `build` and `source` lead to a second copy of each module. */
	walk = fts_open((char *[]){ (char *)folder, NULL },
			FTS_PHYSICAL | FTS_COMFOLLOW | FTS_NOCHDIR | FTS_NOSTAT, NULL);
	if (!walk)
		die("%s: %s", folder, g_strerror(errno));
	for (const FTSENT *entry; (entry = fts_read(walk));)
		if (entry->fts_info == FTS_F || entry->fts_info == FTS_NSOK)
			take_file(modules, entry);
	fts_close(walk);
}

static char **dependencies(const char *unpacked, const char *path)
{
	const char *list =
		command_run(ARGV(kmod_program("modinfo"), "-F", "depends", unpacked), NULL, NULL);

	if (!list)
		die("%s: not a kernel module", path);
	return g_strsplit(list, ",", 0);
}

// NOLINTNEXTLINE(misc-no-recursion): each module is entered once.
static void copy_file(struct modules *modules, const char *name, const char *path, const char *out)
{
	const char *unpacked = format("%s/%s.ko", out, name), *numbered;
	g_autoptr(GBytes) bytes = read_unpacked(path);
	g_auto(GStrv) needs = NULL;

	save_file(unpacked, g_bytes_get_data(bytes, NULL), (gssize)g_bytes_get_size(bytes));
	needs = dependencies(unpacked, path);
	for (char **need = needs; *need; need++)
		if (!modules_copy(modules, *need, out))
			die("%s needs the module %s, which is not in %s", path, *need,
			    modules->folder);
	numbered = format("%s/%u-%s.ko", out, FIRST_NUMBER + modules->copied++, name);
	if (rename(unpacked, numbered))
		die("%s: %s", numbered, g_strerror(errno));
}

// NOLINTNEXTLINE(misc-no-recursion)
bool modules_copy(struct modules *modules, const char *name, const char *out)
{
	g_autofree char *key = module_name(name);
	const GPtrArray *paths = g_hash_table_lookup(modules->paths, key);

	if (!paths)
		return false;
	if (paths->len > 1)
		die("there are both %s and %s: name one kernel's folder in MODULES=",
		    (char *)paths->pdata[0], (char *)paths->pdata[1]);
	if (g_hash_table_add(modules->seen, g_strdup(key)))
		copy_file(modules, key, paths->pdata[0], out);
	return true;
}

static void make_link(const char *target, const char *path)
{
	if (symlink(target, path))
		die("%s: %s", path, g_strerror(errno));
}

/* depmod wants ROOT/lib/modules/RELEASE, and does not look into a folder that is called `build`. */
void modules_index(const struct modules *modules, const char *out)
{
	const char *root = format("%s.root", out), *build = format("%s/build", out);
	g_autoptr(GList) all = g_hash_table_get_values(modules->paths);
	g_autoptr(GError) error = NULL;

	make_folder(out);
	make_folder(format("%s/lib/modules", root));
	make_link(out, format("%s/lib/modules/0.0", root));
	make_link(modules->folder, build);
	for (const GList *item = all; item; item = item->next) {
		const char *path = ((const GPtrArray *)item->data)->pdata[0];

		make_link(format("build%s", path + strlen(modules->folder)),
			  format("%s%s", out, strrchr(path, '/')));
	}
	if (modules->builtin)
		make_link(format("build%s", modules->builtin + strlen(modules->folder)),
			  format("%s/modules.builtin", out));
	if (!command_run(ARGV(kmod_program("depmod"), "-b", root, "0.0"), NULL, &error))
		die("cannot index the modules in %s: %s", modules->folder, error->message);
	remove_tree(root);
	remove_tree(build);
	make_folder(build);
}

void modules_close(struct modules *modules)
{
	g_hash_table_unref(modules->paths);
	g_hash_table_unref(modules->seen);
	g_string_free(modules->stamps, TRUE);
}
