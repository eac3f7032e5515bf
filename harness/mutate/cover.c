// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Tells which tests run a line. gcov on all objects of all tests would take minutes, so it reads
 * only those of a file that gets a fault, for the tests that ran them.
 */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "harness/mutate/mutate.h"
#include "reports/capture.h"

/* For a header in more objects than this, each test that runs one of them counts for all lines. */
#define MAX_HEADER_OBJECTS 8
/* With faults in more files than this, most objects are wanted anyway. */
#define MAX_NAMED_FILES 32

static const char *survey_path(const struct survey *survey, const char *folder, const char *name)
{
	return absolute_path(out_path("mutate/counters/%s/%s/%s", survey->run.name, folder, name));
}

static char *with_suffix(const char *folder, const char *note, const char *suffix)
{
	return g_strdup_printf("%s/%.*s%s", folder, (int)(strlen(note) - strlen(".gcno")), note,
			       suffix);
}

void cover_keep_notes(struct survey *survey)
{
	const char *objects = real_path(survey->run.build->objects);
	g_autoptr(GPtrArray) paths = g_ptr_array_new();

	remove_tree(out_path("mutate/counters/%s", survey->run.name));
	find_files(objects, ".gcno", paths);
	survey->notes = paths->len ? g_ptr_array_new() : NULL;
	array_for_each(char, path, paths) {
		g_autofree char *data = NULL;
		gsize size;

		if (!g_file_get_contents(path, &data, &size, NULL))
			continue;
		g_ptr_array_add(survey->notes, path + strlen(objects) + 1);
		save_file(survey_path(survey, "notes", path + strlen(objects) + 1), data,
			  (gssize)size);
	}
}

/* The runner gives an object's name up to its first dot, with spaces for dashes and around it. */
static bool was_reached(const struct planned *test, const char *note)
{
	const char *name = basename(note);
	g_autofree char *word = g_strdup_printf(" %.*s ", (int)strcspn(name, "."), name);

	g_strdelimit(g_strdelimit(word + 1, " ", '_'), "-", ' ');
	word[strlen(word) - 1] = ' ';
	return !test->reached || strstr(test->reached, word);
}

void cover_keep_counters(const struct survey *survey, const struct planned *test,
			 const char *folder, struct witness *witness)
{
	const char *objects = real_path(survey->run.build->objects);
	g_autoptr(GPtrArray) files = g_ptr_array_new();

	witness->counters = survey_path(survey, format("%u", survey->witnesses->len), "");
	find_files(folder, ".gcda", files);
	array_for_each(const char, path, files) {
		g_autofree char *home = g_path_get_dirname(path + strlen(folder));
		g_autofree char *real = was_reached(test, path) ? realpath(home, NULL) : NULL;
		g_autofree char *whole = real ? g_build_filename(real, basename(path), NULL) : NULL;
		g_autofree char *target = NULL, *target_home = NULL;

		if (!whole || !g_str_has_prefix(whole, format("%s/", objects)))
			continue;
		target = g_build_filename(witness->counters, whole + strlen(objects), NULL);
		target_home = g_path_get_dirname(target);
		make_folder(target_home);
		if (rename(path, target))
			die("%s: %s", target, g_strerror(errno));
	}
}

/* A .gcno file has the path of each source with code in its object. A namesake does no harm. */
static GPtrArray *notes_of(const struct survey *survey, const char *path)
{
	const char *name = basename(path);
	GPtrArray *notes = g_ptr_array_new();

	array_for_each(char, note, survey->notes) {
		g_autofree char *data = NULL;
		gsize size;

		if (g_file_get_contents(survey_path(survey, "notes", note), &data, &size, NULL) &&
		    memmem(data, size, name, strlen(name) + 1))
			g_ptr_array_add(notes, note);
	}
	return notes;
}

const char *cover_counters_for(const struct survey *survey, const GPtrArray *faults)
{
	g_autoptr(GHashTable) paths = g_hash_table_new(g_str_hash, g_str_equal);
	g_autoptr(GString) names = g_string_new(NULL);

	array_for_each(const struct mutant, fault, faults) {
		g_autoptr(GPtrArray) notes = NULL;

		if (!g_hash_table_add(paths, (char *)fault->path))
			continue;
		if (g_hash_table_size(paths) > MAX_NAMED_FILES)
			return "";
		notes = notes_of(survey, fault->path);
		array_for_each(const char, note, notes) {
			g_autofree char *counters = with_suffix(".", note, ".gcda");

			g_string_append_printf(names, " %s", basename(counters));
		}
	}
	return g_intern_string(names->str);
}

static struct coverage *read_coverage(const struct survey *survey, GPtrArray *paths)
{
	const struct build *build = survey->run.build;
	struct coverage *coverage = coverage_new();
	g_autoptr(GError) error = NULL;

	if (paths->len)
		coverage_from_notes(coverage, paths, real_path(build->tree),
				    build->arch ? format("%s-gcov", build->arch->triplet) : "gcov",
				    &error);
	if (!interruption())
		die_on(error);
	return coverage;
}

/* The paths of those @notes whose objects it ran. gcov wants each beside its counters. */
static GPtrArray *notes_run_by(const struct survey *survey, const struct witness *witness,
			       const GPtrArray *notes)
{
	GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);

	array_for_each(const char, note, notes) {
		g_autofree char *counters = with_suffix(witness->counters, note, ".gcda");
		char *beside;

		if (!file_exists(counters))
			continue;
		beside = with_suffix(witness->counters, note, ".gcno");
		g_ptr_array_add(paths, beside);
		if (link(survey_path(survey, "notes", note), beside) && errno != EEXIST)
			die("%s: %s", beside, g_strerror(errno));
	}
	return paths;
}

static void add_witness(const struct survey *survey, const struct witness *witness,
			const GPtrArray *notes, struct source *source)
{
	bool is_coarse = notes->len > MAX_HEADER_OBJECTS && strchr(source->path, '.') &&
			 strrchr(source->path, '.')[1] == 'h';
	g_autoptr(GPtrArray) paths = notes_run_by(survey, witness, notes);
	g_autoptr(coverage_t) own = is_coarse ? NULL : read_coverage(survey, paths);
	const struct source *ran = own ? coverage_find(own, source->path) : NULL;

	for (unsigned int line = 1; paths->len && line < source->lines->len; line++)
		if (is_coarse ? source_line(source, line)->executable :
				source_line(ran, line)->hits)
			source_add_test(source, line, g_intern_string(witness->name));
}

static void add_file(struct survey *survey, const char *path)
{
	g_autoptr(GPtrArray) notes = notes_of(survey, path), paths = g_ptr_array_new(),
			     scope = scope_new(ARGV(path));
	g_autoptr(coverage_t) blank = NULL;
	struct source *source;

	array_for_each(const char, note, notes)
		g_ptr_array_add(paths, (char *)survey_path(survey, "notes", note));
	blank = read_coverage(survey, paths);
	coverage_merge(survey->coverage, blank, scope, MERGE_ALL);
	source = coverage_find(survey->coverage, path);
	array_for_each(const struct witness, witness, survey->witnesses)
		if (source)
			add_witness(survey, witness, notes, source);
}

/* A kernel's line may have run in a boot, which all tests have, or in "boot of TEST". */
static bool is_named(const struct line *line, const struct witness *witness)
{
	if (line->tests)
		array_for_each(const char, name, line->tests)
			if (g_str_equal(name, witness->name) ||
			    (subject->driver &&
			     g_str_has_suffix(name, format(" %s", witness->name))))
				return true;
	return false;
}

/* Without coverage, the text tells where there is code. */
static bool is_in_function(const struct mutant *mutant)
{
	g_autoptr(outline_t) outline = outline_read(mutant->path);

	return outline && outline_function_at(outline, mutant->line);
}

GPtrArray *cover_of(struct survey *survey, const struct mutant *mutant)
{
	const struct line *line;
	GPtrArray *cover;

	if (!survey_is_measured(survey))
		return is_in_function(mutant) ? g_ptr_array_copy(survey->witnesses, NULL, NULL) :
						NULL;
	if (survey->notes && g_hash_table_add(survey->asked, (char *)mutant->path))
		add_file(survey, mutant->path);
	line = source_line(coverage_find(survey->coverage, mutant->path), mutant->line);
	if (!line->executable)
		return NULL;
	cover = g_ptr_array_new();
	array_for_each(struct witness, witness, survey->witnesses)
		if (is_named(line, witness))
			g_ptr_array_add(cover, witness);
	/* A test of an ordered list may need those before it. */
	if (cover->len ? survey->is_ordered : line->hits || line->doubt == DOUBT_NO_VERDICT) {
		g_ptr_array_set_size(cover, 0);
		g_ptr_array_extend(cover, survey->witnesses, NULL, NULL);
	}
	return cover;
}
