// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Follows DT_NEEDED breadth first, through the run paths and the folders of the file's system. */
#include "lib/elf/needed.h"

#include <glob.h>
#include <stdio.h>
#include <unistd.h>

#include "lib/api.h"
#include "lib/files/places.h"
#include "util/table.h"

#define MAX_LIBRARIES 1024
#define MAX_TRIES 65536
#define MAX_CONFIGURATION 8192

/* A name that some file needs, and where that file says to look. */
struct need {
	const char *name;
	const char *origin;
	const char *run_path;
	const struct old_path *old_paths;
};

/* A DT_RPATH applies to the needs of its own file, and to those of all libraries below that. */
struct old_path {
	const char *origin, *folders;
	const struct old_path *outer;
};

struct library_search {
	const struct elf_file *file;
	const char *root; /* of the tree that the file is installed in; "" for ours */
	bool knows_system;
	VEC(const char *) system_folders;
	VEC(struct need) needs;
	struct table names;
	struct arena arena;
	struct elf_file found; /* closed until a library is found */
	size_t tries;
	int shortage;
};

/* Finds the next entry with @tag, from number *@next on. @strings gets its string table's index. */
static bool next_entry(const struct elf_file *file, int64_t tag, int *next, GElf_Dyn *entry,
		       size_t *strings)
{
	elf_for_each_section(section, file->handle) {
		Elf_Data *data;

		if (section.header.sh_type != SHT_DYNAMIC)
			continue;
		data = elf_getdata(section.scn, NULL);
		*strings = section.header.sh_link;
		while (gelf_getdyn(data, (*next)++, entry) && entry->d_tag != DT_NULL)
			if (entry->d_tag == tag)
				return true;
		break;
	}
	return false;
}

bool dynamic_number(const struct elf_file *file, int64_t tag, uint64_t *value)
{
	GElf_Dyn entry;
	size_t strings;

	if (!next_entry(file, tag, &(int){ 0 }, &entry, &strings))
		return false;
	*value = entry.d_un.d_val;
	return true;
}

const char *dynamic_text(const struct elf_file *file, int64_t tag, int *next)
{
	GElf_Dyn entry;
	size_t strings;

	if (!next_entry(file, tag, next, &entry, &strings))
		return NULL;
	return elf_strptr(file->handle, strings, (size_t)entry.d_un.d_val);
}

/* Copies @length bytes of @text into the arena. Returns "" when memory runs out. */
static const char *keep(struct library_search *search, const char *text, size_t length)
{
	return arena_format(&search->arena, "%.*s", (int)min(length, INT_MAX), text) ?: "";
}

static const char *kept_entry(struct library_search *search, const struct elf_file *file,
			      int64_t tag)
{
	const char *text = dynamic_text(file, tag, &(int){ 0 });

	return text ? keep(search, text, strlen(text)) : NULL;
}

/* False if the name is known already. */
static bool note_name(struct library_search *search, const char *name)
{
	uint64_t key = hash_text(HASH_START, name);

	return !table_find(&search->names, key) && table_put(&search->names, key, search);
}

static void add_needs(struct library_search *search, const struct elf_file *file, const char *path,
		      const struct old_path *outer)
{
	const char *origin = keep(search, path, (size_t)(basename(path) - path)), *name;
	struct need need = { NULL, *origin ? origin : ".", kept_entry(search, file, DT_RUNPATH),
			     outer };
	struct old_path own = { need.origin, kept_entry(search, file, DT_RPATH), outer };

	if (own.folders && !need.run_path)
		need.old_paths = arena_copy(&search->arena, &own, sizeof(own));
	for (int next = 0, count = 0; count++ < MAX_LIBRARIES &&
				      search->needs.count < MAX_LIBRARIES &&
				      (name = dynamic_text(file, DT_NEEDED, &next));) {
		need.name = keep(search, name, strnlen(name, PATH_MAX));
		if (note_name(search, need.name))
			search->arena.failed |= !vec_push(&search->needs, need);
	}
}

static bool may_load(const struct elf_file *file, const struct elf_file *library)
{
	return !elf_file_check(library, NULL) && library->header.e_type == ET_DYN &&
	       library->arch == file->arch && library->big_endian == file->big_endian &&
	       library->header.e_ident[EI_CLASS] == file->header.e_ident[EI_CLASS] &&
	       !library->lacks_code;
}

static bool goes_on(struct library_search *search)
{
	return !search->found.path && search->tries++ < MAX_TRIES;
}

static void try_library(struct library_search *search, const char *start, const char *folder,
			const char *name)
{
	char path[PATH_MAX];
	int result;

	if (!goes_on(search) || snprintf(path, sizeof(path), "%s%s%s%s", start, folder,
					 *name ? "/" : "", name) >= PATH_MAX)
		return;
	result = elf_file_open(&search->found, path, false, NULL, NULL);
	if (is_shortage(result))
		search->shortage = result;
	if (!result && !may_load(search->file, &search->found))
		elf_file_close(&search->found);
}

/* @place is a folder, or with an empty @name the library itself. */
static void try_place(struct library_search *search, const char *origin, const char *place,
		      const char *name)
{
	static const char *const spellings[] = { "$ORIGIN", "${ORIGIN}" };

	for (size_t i = 0; i < ARRAY_SIZE(spellings); i++) {
		if (strncmp(place, spellings[i], strlen(spellings[i])) == 0) {
			try_library(search, origin, place + strlen(spellings[i]), name);
			return;
		}
	}
	if (*place == '/' && *search->root)
		try_library(search, search->root, place, name);
	try_library(search, "", place, name);
}

static void try_folders(struct library_search *search, const char *origin, const char *folders,
			const char *name)
{
	char folder[PATH_MAX];

	while (goes_on(search) && next_folder(&folders, folder))
		try_place(search, origin, folder, name);
}

/* The nearest folder above @path that has a usr/lib. */
static const char *root_of(struct library_search *search, const char *path)
{
	char probe[PATH_MAX];

	for (size_t length = strlen(path); length > 0; length--) {
		if (path[length] != '/')
			continue;
		snprintf(probe, sizeof(probe), "%.*s/usr/lib/", (int)length, path);
		if (!access(probe, F_OK))
			return keep(search, path, length);
	}
	return "";
}

typedef void match_fn(struct library_search *search, const char *path);

static void visit_matches(struct library_search *search, const char *pattern, match_fn *visit)
{
	char escaped[2 * PATH_MAX + NAME_MAX], *end = escaped;
	glob_t matches = {};

	for (const char *at = search->root; *at; *end++ = *at++)
		if (strchr("\\*?[", *at))
			*end++ = '\\';
	snprintf(end, NAME_MAX, "%s", pattern);
	// NOLINTNEXTLINE(concurrency-mt-unsafe): glob() is unsafe only with GLOB_TILDE
	search->arena.failed |= glob(escaped, 0, NULL, &matches) == GLOB_NOSPACE;
	for (size_t i = 0; i < matches.gl_pathc; i++)
		visit(search, matches.gl_pathv[i]);
	globfree(&matches);
}

static void add_folder(struct library_search *search, const char *folder)
{
	if (!access(folder, F_OK) && note_name(search, folder))
		search->arena.failed |=
			!vec_push(&search->system_folders, keep(search, folder, strlen(folder)));
}

static void add_configured_folders(struct library_search *search, const char *path)
{
	char text[MAX_CONFIGURATION + 1] = "", *rest = text;
	int fd = open_regular_file(path, NULL);

	if (fd < 0)
		return;
	if (read(fd, text, MAX_CONFIGURATION) > 0)
		for (const char *line; (line = strsep(&rest, "\n"));)
			if (*line == '/')
				add_folder(
					search,
					arena_format(&search->arena, "%s%.*s", search->root, (int)strcspn(line, " \t#"), line) ?:
						"");
	close(fd);
}

/* Folders for other architectures do no harm, since may_load() refuses their files. */
static void list_system_folders(struct library_search *search)
{
	static const char *const usual[] = {
		"/usr/local/lib", "/lib/*-linux-*", "/usr/lib/*-linux-*",
		"/lib*",	  "/usr/lib*",	    "/usr/*-linux-*/lib",
	};

	search->knows_system = true;
	visit_matches(search, "/etc/ld.so.conf.d/*.conf", add_configured_folders);
	visit_matches(search, "/etc/ld.so.conf", add_configured_folders);
	for (size_t i = 0; i < ARRAY_SIZE(usual); i++)
		visit_matches(search, usual[i], add_folder);
}

static void find_library(struct library_search *search, const struct need *need,
			 const char *folders)
{
	if (strchr(need->name, '/')) {
		try_place(search, need->origin, need->name, "");
		return;
	}
	for (const struct old_path *old = need->old_paths; old && !need->run_path; old = old->outer)
		try_folders(search, old->origin, old->folders, need->name);
	try_folders(search, need->origin, getenv("LD_LIBRARY_PATH"), need->name);
	try_folders(search, need->origin, need->run_path, need->name);
	try_folders(search, need->origin, folders, need->name);
	if (!search->found.path && !search->knows_system)
		list_system_folders(search);
	vec_for_each(folder, &search->system_folders)
		try_library(search, "", *folder, need->name);
}

int needed_libraries(const struct elf_file *file, const char *folders, library_fn *visit,
		     void *context)
{
	struct library_search search = { file, .names.arena = &search.arena };
	char real[PATH_MAX];

	if (!realpath(file->path, real))
		return errno == ENOMEM ? -ENOMEM : 0;
	search.root = root_of(&search, real);
	add_needs(&search, file, real, NULL);
	for (size_t i = 0; i < search.needs.count && !search.arena.failed; i++) {
		const struct need need = search.needs.at[i];

		find_library(&search, &need, folders);
		if (!search.found.path)
			continue;
		add_needs(&search, &search.found, search.found.path, need.old_paths);
		search.arena.failed |= !visit(context, &search.found);
		elf_file_close(&search.found);
	}
	vec_free(&search.needs);
	vec_free(&search.system_folders);
	arena_free(&search.arena);
	return search.arena.failed ? -ENOMEM : search.shortage;
}
