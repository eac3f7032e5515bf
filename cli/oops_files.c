// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The files of a kernel: vmlinux, the modules around it, their functions and their sources. */
#include <dirent.h>
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>

#include "cli/oops.h"

#define DEBUG_ROOT "/usr/lib/debug"
#define MAX_DEPTH 16

void warn_once(struct kernel *kernel, const char *format, ...)
{
	char text[2 * sizeof(struct dws_error)];
	uint64_t key, *kept;
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	key = hash_text(HASH_START, text);
	if (table_find(&kernel->warnings, key))
		return;
	kept = arena_copy(&kernel->arena, &key, sizeof(key));
	kernel->arena.failed |= !kept || !table_add(&kernel->warnings, kept);
	warning("%s", text);
}

static void open_file(struct kernel *kernel, struct kernel_file *file, const char *debug_path)
{
	struct dws_object_options options = {
		.size = sizeof(options),
		.debug_path = debug_path,
		.flags = file == &kernel->vmlinux ? DWS_OBJECT_OWN_UNIT : 0,
	};
	struct dws_error error;

	file->tried = true;
	if (!dws_object_open(file->path, &options, &file->object, &error))
		return;
	kernel->arena.failed |= error.code == -ENOMEM;
	file->problem = arena_format(&kernel->arena, "%s", error.message);
}

void add_module_folder(struct kernel *kernel, const char *path, bool named_by_user)
{
	struct module_folder folder = { .path = path, .named_by_user = named_by_user };

	kernel->arena.failed |= !path || !vec_push(&kernel->folders, folder);
}

/*
 * A package has boot/vmlinux-RELEASE beside lib/modules/RELEASE. A build tree has its modules below
 * the folder of vmlinux.
 */
static void add_usual_folders(struct kernel *kernel)
{
	struct arena *arena = &kernel->arena;
	const char *release = kernel->release, *home;
	char real[PATH_MAX];

	if (!realpath(kernel->vmlinux.path, real))
		return;
	home = dirname(real);
	if (*release)
		add_module_folder(
			kernel, arena_format(arena, "%s/../lib/modules/%s", home, release), false);
	add_module_folder(kernel, arena_format(arena, "%s", home), false);
	if (!*release)
		return;
	add_module_folder(kernel, arena_format(arena, DEBUG_ROOT "/lib/modules/%s", release),
			  false);
	add_module_folder(kernel, arena_format(arena, "/lib/modules/%s", release), false);
}

int open_kernel(struct kernel *kernel, const char *vmlinux)
{
	struct stat status;

	vec_for_each(folder, &kernel->folders) {
		if (stat(folder->path, &status))
			return failure("%s: %s", folder->path, strerror(errno));
		if (!S_ISDIR(status.st_mode))
			return failure("%s: not a folder", folder->path);
	}
	kernel->vmlinux.path = kernel->thorough.path = vmlinux;
	open_file(kernel, &kernel->vmlinux, kernel->debug_path);
	if (!kernel->vmlinux.object)
		return failure("%s", kernel->vmlinux.problem ?: "out of memory");
	if (dws_object_is_relocatable(kernel->vmlinux.object))
		return failure("%s: a module or an object file; give vmlinux, and --modules DIR",
			       vmlinux);
	dws_object_kernel_release(kernel->vmlinux.object, kernel->release);
	add_usual_folders(kernel);
	return 0;
}

struct dws_object *thorough_vmlinux(struct kernel *kernel)
{
	if (!kernel->thorough.tried)
		open_file(kernel, &kernel->thorough, kernel->debug_path);
	return kernel->thorough.object;
}

void close_kernel(struct kernel *kernel)
{
	vec_for_each(folder, &kernel->folders) {
		vec_for_each(file, &folder->files)
			dws_object_close(file->object);
		vec_free(&folder->files);
	}
	vec_free(&kernel->folders);
	dws_object_close(kernel->vmlinux.object);
	dws_object_close(kernel->thorough.object);
	table_free(&kernel->namesakes);
	table_free(&kernel->warnings);
	arena_free(&kernel->arena);
}

/* The length of NAME in NAME.ko, NAME.ko.xz or NAME.ko.debug; 0 for any other file. */
static size_t module_name_length(const char *file)
{
	static const char *const endings[] = { ".ko", ".ko.xz", ".ko.zst", ".ko.gz", ".ko.debug" };
	size_t length = strlen(file);

	for (size_t i = 0; i < ARRAY_SIZE(endings); i++)
		if (ends_with(file, length, endings[i]))
			return length - strlen(endings[i]);
	return 0;
}

/* Links to folders are not followed: in lib/modules and in a build, they lead to the source. */
static void list_modules(struct kernel *kernel, struct module_folder *folder, const char *path,
			 unsigned int depth)
{
	DIR *stream = depth < MAX_DEPTH ? opendir(path) : NULL;

	if (!stream)
		return;
	for (const struct dirent *entry; (entry = readdir(stream));) {
		bool is_module = module_name_length(entry->d_name);
		struct kernel_file file = { 0 };

		if (*entry->d_name == '.' ||
		    (!is_module && entry->d_type != DT_DIR && entry->d_type != DT_UNKNOWN))
			continue;
		file.path = arena_format(&kernel->arena, "%s/%s", path, entry->d_name);
		if (file.path && is_module)
			kernel->arena.failed |= !vec_push(&folder->files, file);
		else if (file.path)
			list_modules(kernel, folder, file.path, depth + 1);
	}
	closedir(stream);
}

static int by_path(const void *left, const void *right)
{
	const struct kernel_file *a = left, *b = right;

	return strcmp(a->path, b->path);
}

static void list_folder(struct kernel *kernel, struct module_folder *folder)
{
	if (folder->listed)
		return;
	folder->listed = true;
	list_modules(kernel, folder, folder->path, 0);
	vec_sort(&folder->files, by_path);
}

/* kbuild turns the dashes of a file's name into underscores. */
static bool is_file_of(const struct kernel_file *file, const char *module)
{
	const char *name = strrchr(file->path, '/') + 1;
	size_t length = strlen(module);

	for (size_t i = 0; i < length; i++)
		if (name[i] != module[i] && (name[i] != '-' || module[i] != '_'))
			return false;
	return module_name_length(name) == length;
}

/* Any other file with the module's name may be its debug file. The build id decides. */
static const char *debug_path_of(struct kernel *kernel, const char *module)
{
	const char *path = kernel->debug_path ?: DEBUG_ROOT;

	vec_for_each(folder, &kernel->folders)
		vec_for_each(file, &folder->files)
			if (path && is_file_of(file, module))
				path = arena_format(&kernel->arena, "%s:%s", path, file->path);
	return path;
}

static void open_module(struct kernel *kernel, const struct module_folder *folder,
			struct kernel_file *file, const char *name)
{
	char release[DWS_RELEASE_SIZE];

	open_file(kernel, file, debug_path_of(kernel, name));
	if (!file->object) {
		vec_for_each(other, &kernel->folders)
			list_folder(kernel, other);
		open_file(kernel, file, debug_path_of(kernel, name));
	}
	if (!file->object || folder->named_by_user || !*kernel->release ||
	    dws_object_kernel_release(file->object, release) || !strcmp(release, kernel->release))
		return;
	file->problem = arena_format(&kernel->arena, "%s: built for %s, not %s", file->path,
				     release, kernel->release);
	dws_object_close(file->object);
	file->object = NULL;
}

struct kernel_file *module_file(struct kernel *kernel, const char *name, size_t nth)
{
	vec_for_each(folder, &kernel->folders) {
		list_folder(kernel, folder);
		vec_for_each(file, &folder->files) {
			if (!is_file_of(file, name) || nth--)
				continue;
			if (!file->tried)
				open_module(kernel, folder, file, name);
			return file;
		}
	}
	return NULL;
}

struct search {
	const char *name;
	VEC(struct dws_symbol) found;
};

/* A clone is another function, but kallsyms may drop the suffix that clang's LTO adds. */
static int add_namesake(const struct dws_symbol *function, void *context)
{
	struct search *search = context;
	size_t length = strlen(search->name);

	if (strncmp(function->name, search->name, length) != 0 ||
	    (function->name[length] && !starts_with(function->name + length, ".llvm.")))
		return 0;
	return vec_push(&search->found, *function) ? 0 : -ENOMEM;
}

const struct namesakes *find_namesakes(struct kernel *kernel, const struct kernel_file *file,
				       const struct dws_function_query *function)
{
	uint64_t key = hash_number(hash_text(HASH_START, function->name), function->length);
	struct search search = { .name = function->name };
	struct namesakes *namesakes;
	struct dws_error error;
	int result;

	key = hash_text(hash_number(key, (uintptr_t)file), function->build_id ?: "");
	namesakes = table_find(&kernel->namesakes, key);
	if (namesakes)
		return namesakes;
	namesakes = arena_new(&kernel->arena, struct namesakes, 1);
	if (!namesakes)
		return NULL;
	result = dws_object_find_functions(file->object, function, add_namesake, &search, &error);
	namesakes->key = key;
	namesakes->count = search.found.count;
	if (search.found.count)
		namesakes->at = arena_copy(&kernel->arena, search.found.at,
					   search.found.count * sizeof(*search.found.at));
	if (result == -ESTALE)
		namesakes->contradiction = arena_format(&kernel->arena, "%s", error.message);
	vec_free(&search.found);
	kernel->arena.failed |=
		result == -ENOMEM || !table_add(&kernel->namesakes, &namesakes->key);
	return kernel->arena.failed ? NULL : namesakes;
}

/* A copy of @path without "//", "./" and "folder/../". NULL if memory runs out. */
static char *tidy_path(struct arena *arena, const char *path)
{
	char *tidy = arena_alloc(arena, 1, strlen(path) + 2), *out = tidy, *floor;

	if (!tidy)
		return NULL;
	if (*path == '/')
		*out++ = '/';
	floor = out;
	for (size_t length; *(path += strspn(path, "/")); path += length) {
		bool up = starts_with(path, "../");

		length = strcspn(path, "/");
		if (up && out > floor) {
			for (out--; out > floor && out[-1] != '/';)
				out--;
		} else if (!starts_with(path, "./")) {
			out = mempcpy(out, path, length + (path[length] == '/'));
			floor = up ? out : floor;
		}
	}
	*out = '\0';
	return tidy;
}

/* Every kernel has start_kernel() in init/main.c. */
static const char *find_source_root(struct kernel *kernel)
{
	static const char main_file[] = "init/main.c";
	struct dws_position position = { .size = sizeof(position) };
	struct dws_symbol start = { .size = sizeof(start) };
	struct dws_object *object = kernel->vmlinux.object;
	int result = dws_object_function(object, "start_kernel", 0, &start);
	char *root;

	for (size_t nth = 0; !result; nth++)
		result = dws_object_position(object, start.address, nth, &position);
	kernel->arena.failed |= result == -ENOMEM;
	root = tidy_path(&kernel->arena, position.file ?: "");
	if (!root || !ends_with(root, strlen(root), main_file))
		return "";
	root[strlen(root) - strlen(main_file)] = '\0';
	return root;
}

/*
 * Shortens an absolute path that is not below the source root. Generated headers lie in the build's
 * own folder, and the assembler may not have been told to shorten the root as the compiler was.
 */
static const char *without_other_root(const char *path)
{
	const char *start = strstr(path, "/include/generated/");

	if (!start && !ends_with(path, strlen(path), ".S"))
		return path;
	for (const char *arch = path; (arch = strstr(arch, "/arch/")); arch++)
		if (!strstr(path, "/include/generated/") ||
		    starts_with(strchrnul(arch + strlen("/arch/"), '/'), "/include/generated/"))
			start = arch;
	return start ? start + 1 : path;
}

const char *source_path(struct kernel *kernel, struct arena *arena, const char *path)
{
	const char *tidy = tidy_path(arena, path);

	if (!tidy)
		return NULL;
	kernel->source_root = kernel->source_root ?: find_source_root(kernel);
	if (starts_with(tidy, kernel->source_root))
		tidy += strlen(kernel->source_root);
	return *tidy == '/' ? without_other_root(tidy) : tidy;
}
