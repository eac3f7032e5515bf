// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Takes the lines, branches and functions of the subject's sources from gcov's JSON. */
#include "reports/gcov.h"

#include <stdlib.h>
#include <string.h>

/* What the LCOV_EXCL_* markers in a source leave out of one line. */
enum exclusion {
	EXCLUDE_NOTHING,
	EXCLUDE_BRANCHES,
	EXCLUDE_LINE,
};

/* A source of the subject. */
struct file {
	/* The path is relative to the root of the tree. */
	const char *path;
	/* An enum exclusion for each line, indexed by its number. */
	GByteArray *exclusions;
};

struct gcov_reader {
	/* The root as it was named, and without symbolic links. */
	char *root, *real_root;
	const GPtrArray *scope;
	/*
	 * Maps each absolute path that a compiler used to a struct file, or to NULL if the file
	 * is left out.
	 */
	GHashTable *files;
	struct coverage *coverage;
};

/* What one object holds of one source. */
struct record {
	const struct file *file;
	struct source *source;
	/* Maps the name of each C++ function to its JSON object. */
	GHashTable *functions;
	/* Maps a line of a C++ function's definition to the index of its first branch there. */
	GHashTable *first_branches;
};

/*
 * Returns whether @line is excluded by the LCOV_EXCL_ markers of @kind, which is "" or "BR_".
 * @inside tracks whether a START marker is still open.
 */
static bool is_marked(const char *line, const char *kind, bool *inside)
{
	g_autofree char *marker = g_strconcat("LCOV_EXCL_", kind, NULL);
	bool alone = false;

	for (const char *at = line; (at = strstr(at, marker));) {
		at += strlen(marker);
		alone |= g_str_has_prefix(at, "LINE");
		*inside =
			(*inside || g_str_has_prefix(at, "START")) && !g_str_has_prefix(at, "STOP");
	}
	return alone || *inside;
}

static GByteArray *find_exclusions(char *contents)
{
	GByteArray *exclusions = g_byte_array_new();
	bool in_lines = false, in_branches = false;
	guint8 exclusion = EXCLUDE_NOTHING;

	if (!strstr(contents, "LCOV_EXCL_"))
		return exclusions;
	g_byte_array_append(exclusions, &exclusion, 1);
	for (const char *line; (line = strsep(&contents, "\n"));) {
		exclusion =
			is_marked(line, "BR_", &in_branches) ? EXCLUDE_BRANCHES : EXCLUDE_NOTHING;
		if (is_marked(line, "", &in_lines))
			exclusion = EXCLUDE_LINE;
		g_byte_array_append(exclusions, &exclusion, 1);
	}
	return exclusions;
}

static enum exclusion exclusion_at(const struct file *file, int64_t number)
{
	if (number < 1 || number > MAX_LINE)
		return EXCLUDE_LINE;
	return number < file->exclusions->len ? file->exclusions->data[number] : EXCLUDE_NOTHING;
}

static char *resolve(const char *path)
{
	return realpath(path, NULL) ?: g_canonicalize_filename(path, NULL);
}

static char *path_below(const char *folder, const char *path)
{
	size_t length = strlen(folder);

	return g_str_has_prefix(path, folder) && path[length] == '/' ? g_strdup(path + length + 1) :
								       NULL;
}

/*
 * A symbolic link counts as its target, which is the file that git sees change, unless the target
 * is outside the tree.
 */
static char *path_from_root(const struct gcov_reader *reader, const char *absolute)
{
	g_autofree char *named = g_canonicalize_filename(absolute, NULL);
	g_autofree char *real = resolve(absolute);
	char *path = path_below(reader->real_root, real) ?: path_below(reader->real_root, named);

	return path ?: path_below(reader->root, named);
}

static struct file *file_new(const struct gcov_reader *reader, const char *absolute)
{
	g_autofree char *path = path_from_root(reader, absolute);
	g_autofree char *in_root = g_build_filename(reader->root, path, NULL);
	g_autofree char *contents = NULL;
	struct file file;

	/* configure removes the sources of its probes, and CMake leaves some in CMakeFiles/. */
	if (!path || !scope_has(reader->scope, path) || strstr(path, "CMakeFiles/") ||
	    !g_file_get_contents(in_root, &contents, NULL, NULL))
		return NULL;
	file = (struct file){ g_intern_string(path), find_exclusions(contents) };
	return g_memdup2(&file, sizeof(file));
}

static void file_free(void *data)
{
	struct file *file = data;

	if (file)
		g_byte_array_unref(file->exclusions);
	g_free(file);
}

static const struct file *find_file(struct gcov_reader *reader, const char *folder,
				    const char *name)
{
	g_autofree char *absolute =
		g_path_is_absolute(name) ? g_strdup(name) : g_build_filename(folder, name, NULL);
	void *file;

	if (!g_hash_table_lookup_extended(reader->files, absolute, NULL, &file)) {
		file = file_new(reader, absolute);
		g_hash_table_insert(reader->files, g_steal_pointer(&absolute), file);
	}
	return file;
}

/* Unlike json_text(), this keeps every byte of a path. */
static const char *raw_text(json_object *object, const char *key)
{
	return json_object_get_string(json_member(object, key, json_type_string)) ?: "";
}

/* Threads that race on the counters can make gcov derive a negative count. */
static uint64_t count_of(json_object *object, const char *key)
{
	return MAX(json_number(object, key), 0);
}

static void read_function(struct record *record, json_object *item)
{
	const char *name = raw_text(item, "name");
	int64_t number = json_number(item, "start_line");

	if (g_str_has_prefix(name, "_Z"))
		g_hash_table_insert(record->functions, (char *)name, item);
	if (exclusion_at(record->file, number) != EXCLUDE_LINE)
		source_add_function(record->source,
				    (struct function){ text("%s", name), number,
						       count_of(item, "execution_count") });
}

/*
 * gcov lists a line once for each function that has code on it. The instances of a template, which
 * all start at one place, share their branches. Any other function adds branches of its own.
 */
static unsigned int first_branch(struct record *record, json_object *line, unsigned int number)
{
	json_object *function =
		g_hash_table_lookup(record->functions, raw_text(line, "function_name"));
	unsigned int end = line_branches(source_line(record->source, number)).found;
	const unsigned int *known;
	char *place;

	if (!function)
		return end;
	place = g_strdup_printf("%u %d:%d", number, (int)json_number(function, "start_line"),
				(int)json_number(function, "start_column"));
	known = g_hash_table_lookup(record->first_branches, place);
	end = known ? *known : end;
	g_hash_table_insert(record->first_branches, place, g_memdup2(&end, sizeof(end)));
	return end;
}

static bool has_flag(const GPtrArray *branches, unsigned int index, const char *flag)
{
	return index < branches->len &&
	       json_object_get_boolean(json_object_object_get(branches->pdata[index], flag));
}

/* A call that may throw has two edges, its return and then its exception. Neither is a choice. */
static bool belongs_to_call(const GPtrArray *branches, unsigned int index)
{
	return has_flag(branches, index, "throw") ||
	       (has_flag(branches, index, "fallthrough") && has_flag(branches, index + 1, "throw"));
}

static void read_line(struct record *record, json_object *line)
{
	g_autoptr(GPtrArray) branches = json_items(line, "branches");
	int64_t number = json_number(line, "line_number");
	enum exclusion exclusion = exclusion_at(record->file, number);
	unsigned int index;

	if (exclusion == EXCLUDE_LINE)
		return;
	source_add_line(record->source, number, count_of(line, "count"));
	if (exclusion == EXCLUDE_BRANCHES || !branches->len)
		return;
	index = first_branch(record, line, number);
	for (unsigned int i = 0; i < branches->len; i++)
		if (!belongs_to_call(branches, i))
			source_count_branch(record->source, number, index++,
					    count_of(branches->pdata[i], "count"));
}

static void read_record(struct gcov_reader *reader, const struct file *file, json_object *item)
{
	g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GHashTable) first_branches =
		g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
	struct record record = { file, source_new(file->path), by_name, first_branches };
	g_autoptr(GPtrArray) functions = json_items(item, "functions");
	g_autoptr(GPtrArray) lines = json_items(item, "lines");

	array_for_each(json_object, function, functions)
		read_function(&record, function);
	array_for_each(json_object, line, lines)
		read_line(&record, line);
	if (record.source->lines->len)
		source_merge(coverage_source(reader->coverage, file->path), record.source,
			     MERGE_ALL);
	source_free(record.source);
}

static void read_object(struct gcov_reader *reader, json_object *object)
{
	const char *folder = raw_text(object, "current_working_directory");
	g_autoptr(GPtrArray) items = json_items(object, "files");

	/*
	 * Objects that are built in place are all compiled in the root, and stay valid when the
	 * tree is moved.
	 */
	if (subject->in_place || !g_path_is_absolute(folder))
		folder = reader->root;
	array_for_each(json_object, item, items) {
		const struct file *file = find_file(reader, folder, raw_text(item, "file"));

		if (file)
			read_record(reader, file, item);
	}
}

bool gcov_read(struct gcov_reader *reader, const char *output, GError **error)
{
	json_tokener *tokener = json_tokener_new();
	const char *end = output + strlen(output);

	while ((output += strspn(output, " \n")) < end) {
		g_autoptr(json_object) object =
			json_tokener_parse_ex(tokener, output, (int)MIN(end - output, INT_MAX));

		if (!json_member(object, "files", json_type_array))
			break;
		output += json_tokener_get_parse_end(tokener);
		read_object(reader, object);
	}
	json_tokener_free(tokener);
	return output == end ||
	       fail(error, "gcov printed something other than its JSON: %.60s", output);
}

struct gcov_reader *gcov_reader_new(const char *root, const GPtrArray *scope)
{
	struct gcov_reader reader = {
		.root = g_canonicalize_filename(root, NULL),
		.real_root = resolve(root),
		.scope = scope,
		.files = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, file_free),
		.coverage = coverage_new(),
	};

	return g_memdup2(&reader, sizeof(reader));
}

void gcov_reader_finish(struct gcov_reader *reader, struct coverage *sum)
{
	coverage_merge(sum, reader->coverage, reader->scope, MERGE_ALL);
	coverage_free(reader->coverage);
	g_hash_table_unref(reader->files);
	g_free(reader->real_root);
	g_free(reader->root);
	g_free(reader);
}
