// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Walks a subject's folders. Nothing here writes to them, or to their repository. */
#include "harness/subject/sources.h"

#include <ar.h>
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <glob.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/settings.h"

/* sha256sum's line has the hash, two spaces and the path. */
#define HASH_LENGTH 64
#define COPIED_LIST ".dwarfscope-copied"

/* What editors, patch and builds for another machine leave behind. */
static const char *const litter[] = {
	".git",	 "*~",	   "#*",     ".#*",	    ".*.sw?",	 "*.orig",
	"*.rej", "*.gcda", "*.gcno", "__pycache__", COPIED_LIST, NULL,
};

struct walk {
	const struct subject *subject;
	const char *root;
	/*
	 * The paths to skip, relative to the root: what git ignores, our output, and the files that
	 * only the gate reads.
	 */
	GHashTable *left_out;
	bool in_git;
	GPtrArray *paths;
};

bool is_c_source(const char *path)
{
	return g_strv_contains(ARGV(".c", ".h", ".cc", ".cpp", ".cxx", ".hh", ".hpp", ".hxx"),
			       strrchr(path, '.') ?: "");
}

/* A pattern with a slash is for the whole path, and any other for the last name. */
static bool matches_any(const char *const *patterns, const char *path)
{
	const char *name = strrchr(path, '/');

	for (; *patterns; patterns++)
		if (!fnmatch(*patterns, strchr(*patterns, '/') || !name ? path : name + 1, 0))
			return true;
	return false;
}

static bool is_left_out(const struct walk *walk, const char *path)
{
	if (g_hash_table_contains(walk->left_out, path) || matches_any(litter, path) ||
	    matches_any((const char *const *)walk->subject->ignore, path))
		return true;
	/* Outside git, an object file is taken to be left over from a build for the host. */
	return !walk->in_git && g_str_has_suffix(path, ".o");
}

static void visit(struct walk *walk, const char *path)
{
	g_autofree char *whole = g_build_filename(walk->root, path, NULL);
	g_autoptr(GDir) dir = NULL;
	struct stat status;

	if ((*path && is_left_out(walk, path)) || lstat(whole, &status))
		return;
	if (S_ISREG(status.st_mode) || S_ISLNK(status.st_mode))
		g_ptr_array_add(walk->paths, (char *)g_intern_string(path));
	dir = S_ISDIR(status.st_mode) ? g_dir_open(whole, 0, NULL) : NULL;
	for (const char *name; dir && (name = g_dir_read_name(dir));) {
		g_autofree char *inner = g_build_filename(path, name, NULL);

		visit(walk, inner);
	}
}

static void leave_out(struct walk *walk, const char *path)
{
	const char *absolute = absolute_path(path), *prefix = format("%s/", subject->root);

	if (g_str_has_prefix(absolute, prefix))
		g_hash_table_add(walk->left_out, (char *)format("%s", absolute + strlen(prefix)));
}

/* A build in place takes whatever is there, and an export holds nothing that git ignores. */
static void leave_out_ignored(struct walk *walk)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_auto(GStrv) argv = NULL, lines = NULL;
	const char *ignored;

	walk->in_git = !g_str_equal(walk->root, subject->root);
	if (walk->in_git || walk->subject->in_place || !*(git("ls-files", "--", ".") ?: ""))
		return;
	g_strv_builder_add_many(builder, "git", "-c", "core.quotePath=false", "ls-files",
				"--others", "--ignored", "--exclude-standard", "--directory", "--",
				NULL);
	g_strv_builder_addv(builder, (const char **)walk->subject->sources);
	argv = g_strv_builder_end(builder);
	ignored = command_run((const char *const *)argv, NULL, NULL);
	walk->in_git = ignored;
	lines = g_strsplit(ignored ?: "", "\n", 0);
	for (char **line = lines; *line; line++)
		leave_out(walk, *line);
}

static void visit_patterns(struct walk *walk, GStrv patterns)
{
	for (; *patterns; patterns++) {
		glob_t found = { 0 };

		if (g_str_equal(*patterns, "."))
			visit(walk, "");
		else if (!glob(format("%s/%s", glob_quote(walk->root), *patterns), GLOB_BRACE, NULL,
			       &found))
			for (size_t i = 0; i < found.gl_pathc; i++)
				visit(walk, found.gl_pathv[i] + strlen(walk->root) + 1);
		globfree(&found);
	}
	g_ptr_array_sort(walk->paths, compare_strings);
}

GPtrArray *sources_list(const struct subject *of, const char *root)
{
	g_autoptr(GHashTable) left_out = g_hash_table_new(g_str_hash, g_str_equal);
	struct walk walk = { of, root, left_out, false, g_ptr_array_new() };

	leave_out(&walk, settings.out);
	leave_out(&walk, settings.history ?: settings.out);
	leave_out(&walk, of->floors);
	leave_out(&walk, of->skips);
	leave_out(&walk, of->accuracy_floors ?: of->floors);
	leave_out_ignored(&walk);
	visit_patterns(&walk, of->sources);
	return walk.paths;
}

GPtrArray *sources_in_scope(const char *const *scope)
{
	static GPtrArray *all;
	GPtrArray *paths = g_ptr_array_new();

	all = all ?: sources_list(subject, subject->root);
	array_for_each(char, path, all) {
		const char *const *entry = scope;

		while (*entry && !scope_entry_has(*entry, path))
			entry++;
		if (*entry && is_c_source(path))
			g_ptr_array_add(paths, path);
	}
	return paths;
}

bool subject_is_measured(void)
{
	g_autoptr(GPtrArray) paths = subject->driver ? NULL : sources_in_scope(subject->folders);

	return paths ? paths->len > 0 : *subject->folders != NULL;
}

/* A file's bytes, or a link's target. */
static GBytes *read_entry(const char *path, struct stat *status)
{
	char *contents = NULL;
	gsize size = 0;

	if (lstat(path, status))
		return NULL;
	if (S_ISLNK(status->st_mode) && (contents = g_file_read_link(path, NULL)))
		size = strlen(contents);
	else if (!g_file_get_contents(path, &contents, &size, NULL))
		return NULL;
	return g_bytes_new_take(contents, size);
}

static GBytes *read_source(const char *path, struct stat *status)
{
	GBytes *bytes = read_entry(path, status);

	if (!bytes)
		die("%s: %s", path, g_strerror(errno));
	return bytes;
}

static void hash_files(GString *out, const char *root, const GPtrArray *paths, const char *label,
		       bool exact)
{
	array_for_each(const char, path, paths) {
		g_autofree char *whole = g_build_filename(root, path, NULL);
		struct stat status;
		g_autoptr(GBytes) bytes = read_source(whole, &status);
		g_autofree char *hash = g_compute_checksum_for_bytes(G_CHECKSUM_SHA256, bytes);

		if (exact)
			g_string_append_printf(out, "%o ", status.st_mode & (S_IFMT | S_IXUSR));
		/* An edit of prose should not make results stale. */
		if (exact || !g_str_has_suffix(path, ".md"))
			g_string_append_printf(out, "%s  %s%s\n", hash, label, text("%s", path));
	}
}

static void hash_used(GString *out, const struct subject *of, bool exact)
{
	g_autoptr(GHashTable) nothing = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GPtrArray) used = g_ptr_array_new();
	struct walk data = { of, data_path(""), nothing, true, used };

	visit_patterns(&data, of->uses);
	hash_files(out, data.root, used, "(harness) ", exact);
}

const char *sources_hash_used(const struct subject *of)
{
	g_autoptr(GString) out = g_string_new(NULL);

	hash_used(out, of, true);
	return g_intern_string(out->str);
}

static const char *hash_all(const struct subject *of, const char *root, bool exact)
{
	g_autoptr(GPtrArray) own = sources_list(of, root);
	g_autoptr(GString) out = g_string_new(NULL);

	hash_files(out, root, own, "", exact);
	hash_used(out, of, exact);
	if (g_path_is_absolute(of->file) && !g_str_has_prefix(of->file, data_path(""))) {
		g_autofree char *contents = read_file(of->file);
		g_autofree char *hash =
			g_compute_checksum_for_string(G_CHECKSUM_SHA256, contents, -1);

		g_string_append_printf(out, "%s  (the subject file)\n", hash);
	}
	return g_intern_string(out->str);
}

const char *sources_hash(const struct subject *of, const char *root)
{
	return of->driver ? of->driver->hash(false) : hash_all(of, root, false);
}

const char *sources_identity(const struct subject *of, const char *root)
{
	return of->driver ? of->driver->identify(NULL) : hash_all(of, root, true);
}

GHashTable *sources_parse(const char *hashes)
{
	GHashTable *map = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	g_auto(GStrv) lines = g_strsplit(hashes, "\n", 0);

	for (char **line = lines; *line; line++)
		if (strlen(g_strchomp(*line)) > HASH_LENGTH + 2)
			g_hash_table_insert(map, g_strdup(*line + HASH_LENGTH + 2),
					    g_strndup(*line, HASH_LENGTH));
	return map;
}

GPtrArray *sources_differing(GHashTable *then, GHashTable *now)
{
	GPtrArray *paths = g_ptr_array_new();
	GHashTableIter each;
	gpointer path, hash;

	g_hash_table_iter_init(&each, now);
	while (g_hash_table_iter_next(&each, &path, &hash))
		if (g_strcmp0(g_hash_table_lookup(then, path), hash) != 0)
			g_ptr_array_add(paths, (char *)g_intern_string(path));
	g_hash_table_iter_init(&each, then);
	while (g_hash_table_iter_next(&each, &path, NULL))
		if (!g_hash_table_contains(now, path))
			g_ptr_array_add(paths, (char *)g_intern_string(path));
	g_ptr_array_sort(paths, compare_strings);
	return paths;
}

static bool is_compiled(const char *data, gsize size)
{
	return size >= SARMAG && (!memcmp(data, ELFMAG, SELFMAG) || !memcmp(data, ARMAG, SARMAG));
}

enum copied {
	COPIED_NOTHING,
	COPIED_TEXT,
	COPIED_BINARY,
};

/*
 * A new file keeps its time, since generated files in a release must stay newer than their inputs.
 * A changed one is newer than anything that was built from it. A compiled one may be left from a
 * build for the host, so it is older than everything, and any rule for it makes it again.
 */
static enum copied copy_entry(const char *from, const char *to, bool is_new)
{
	g_autofree char *folder = g_path_get_dirname(to);
	struct stat status, old_status;
	g_autoptr(GBytes) bytes = read_source(from, &status);
	g_autoptr(GBytes) old = read_entry(to, &old_status);
	mode_t mode = (status.st_mode & 0111) | 0644;
	gsize size;
	const char *data = g_bytes_get_data(bytes, &size);

	if (old && g_bytes_equal(old, bytes) &&
	    !((status.st_mode ^ old_status.st_mode) & (S_IFMT | S_IXUSR)))
		return COPIED_NOTHING;
	remove_tree(to);
	make_folder(folder);
	if (!S_ISLNK(status.st_mode))
		save_file(to, data ?: "", (gssize)size);
	if (S_ISLNK(status.st_mode) ? symlink(data, to) : chmod(to, mode))
		die("%s: %s", to, g_strerror(errno));
	if (data && is_compiled(data, size)) {
		utimensat(AT_FDCWD, to, (struct timespec[]){ { 1, 0 }, { 1, 0 } }, 0);
		return COPIED_BINARY;
	}
	if (is_new)
		utimensat(AT_FDCWD, to, (struct timespec[]){ status.st_atim, status.st_mtim },
			  AT_SYMLINK_NOFOLLOW);
	return COPIED_TEXT;
}

/*
 * Many makefiles do not know that their objects depend on a header, or on the makefile. A subject
 * that says where its objects are is trusted to keep them up to date.
 */
static bool make_may_miss(const struct subject *of, const char *path)
{
	return of->system == BUILD_COMMAND && !of->guest.objects &&
	       matches_any(ARGV("*.h", "*.hh", "*.hpp", "*.hxx", "*.inc", "*[Mm]akefile*", "*.mk"),
			   path);
}

void sources_copy_file(const char *from, const char *to)
{
	copy_entry(from, to, false);
}

bool sources_copy(const struct subject *of, const char *root, const char *copy)
{
	const char *list_path = format("%s/" COPIED_LIST, copy);
	g_autoptr(GHashTable) wanted = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GPtrArray) paths = sources_list(of, root);
	g_auto(GStrv) before = read_lines(list_path, NULL);
	g_autoptr(GString) list = g_string_new(NULL);
	bool can_go_on = true;

	array_for_each(char, path, paths) {
		g_hash_table_add(wanted, path);
		g_string_append_printf(list, "%s\n", path);
	}
	for (char **path = before; path && *path; path++) {
		if (**path && !g_hash_table_contains(wanted, *path)) {
			remove_tree(format("%s/%s", copy, *path));
			can_go_on = false;
		}
	}
	update_file(list_path, list->str);
	array_for_each(const char, path, paths) {
		g_autofree char *from = g_build_filename(root, path, NULL);
		g_autofree char *to = g_build_filename(copy, path, NULL);
		enum copied copied = copy_entry(from, to, !before);

		if (copied == COPIED_BINARY || (copied == COPIED_TEXT && make_may_miss(of, path)))
			can_go_on = false;
	}
	return can_go_on;
}
