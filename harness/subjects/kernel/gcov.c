// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reads the counters that a guest saved after each test. A line whose count grew was reached. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "harness/guest/kernel_counters.h"
#include "harness/subjects/kernel/kbuild.h"
#include "harness/subjects/kernel/measure.h"
#include "harness/subjects/kernel/snapshot.h"
#include "reports/capture.h"

/*
 * Puts a link to an object's .gcno file in @folder, with @data, if any, as its .gcda file. @stem is
 * the path of the object without its suffix.
 */
static void stage(GPtrArray *notes, const char *folder, const char *stem, const char *data,
		  size_t size)
{
	const char *staged = format("%s/%u", folder, notes->len);

	make_folder(folder);
	if (data)
		save_file(format("%s.gcda", staged), data, (gssize)size);
	if (symlink(format("%s.gcno", stem), format("%s.gcno", staged)))
		die("%s: %s", staged, g_strerror(errno));
	g_ptr_array_add(notes, (char *)format("%s.gcno", staged));
}

static bool read_staged(struct coverage *sum, const struct run *run, GPtrArray *notes,
			const char *folder, GError **error)
{
	bool done = coverage_from_notes(sum, notes, snapshot_copy_path(),
					format("%s-gcov", run->build->arch->triplet), error);

	remove_tree(folder);
	return done;
}

bool gcov_add_blank(struct coverage *sum, const struct run *run, const GPtrArray *objects,
		    GError **error)
{
	const char *folder = format("%s/notes", run->work), *kernel = kbuild_folder(run->build);
	g_autoptr(GPtrArray) notes = g_ptr_array_new();

	array_for_each(const char, object, objects) {
		const char *stem = format("%s/%.*s", kernel, (int)strlen(object) - 2, object);

		if (file_exists(format("%s.gcno", stem)))
			stage(notes, folder, stem, NULL, 0);
	}
	return read_staged(sum, run, notes, folder, error);
}

/* Stages each .gcda file in @saved. Returns false if the guest died while it wrote them. */
static bool stage_all(GPtrArray *notes, const char *folder, GBytes *saved)
{
	const char *at = g_bytes_get_data(saved, NULL), *end = at + g_bytes_get_size(saved);

	while (at < end) {
		const char *data = memchr(at, '\n', end - at);
		char *path;
		size_t size = strtoul(at, &path, 10);

		if (!data || size >= (size_t)(end - data) ||
		    data - path <= (ptrdiff_t)strlen(" .gcda"))
			return false;
		stage(notes, folder,
		      format("%.*s", (int)(data - path - strlen(" .gcda")), path + 1), data + 1,
		      size);
		at = data + 1 + size;
	}
	return true;
}

static void credit(struct coverage *sum, const struct coverage *before,
		   const struct coverage *after, const char *test)
{
	array_for_each(const struct source, source, after->sources) {
		const struct source *earlier = coverage_find(before, source->path);

		for (unsigned int number = 1; number < source->lines->len; number++)
			if (source_line(source, number)->hits > source_line(earlier, number)->hits)
				source_add_test(coverage_source(sum, source->path), number, test);
	}
}

bool gcov_add_guest(struct coverage *sum, const struct run *run, const char *worker, GError **error)
{
	g_autoptr(GPtrArray) names = measure_segments(worker), scope = scope_new(subject->folders);
	const char *folder = format("%s/notes", worker);
	g_autoptr(coverage_t) last = coverage_new();
	g_autoptr(GBytes) last_saved = NULL;

	for (guint i = 0; i < names->len; i++) {
		g_autoptr(GMappedFile) file =
			g_mapped_file_new(format(KERNEL_COUNTERS_FILE, worker, i), false, NULL);
		g_autoptr(GBytes) saved = file ? g_mapped_file_get_bytes(file) : NULL;
		g_autoptr(GPtrArray) notes = g_ptr_array_new();
		g_autoptr(coverage_t) now = coverage_new();

		if (!saved || (last_saved && g_bytes_equal(saved, last_saved)))
			continue;
		if (!stage_all(notes, folder, saved) || !notes->len)
			break;
		if (!read_staged(now, run, notes, folder, error))
			return false;
		credit(sum, last, now, names->pdata[i]);
		coverage_free(last);
		last = g_steal_pointer(&now);
		g_bytes_unref(last_saved);
		last_saved = g_steal_pointer(&saved);
	}
	coverage_merge(sum, last, scope, MERGE_ALL);
	return last_saved;
}

/* @first and @last are the lines of the condition. gcov does not say which branch leads where. */
static void judge_break(struct source *source, unsigned int number, unsigned int first,
			unsigned int last)
{
	struct totals totals = { 0 };

	for (unsigned int i = first; i <= last; i++) {
		const struct line *line = source_line(source, i);

		totals_add(&totals, (struct totals){ { line->hits, line->executable },
						     line_branches(line) });
	}
	source_add_line(source, number,
			totals.branches.found && totals.branches.hit == totals.branches.found);
	if (totals.lines.hit)
		source_add_doubt(source, number, DOUBT_NO_VERDICT);
}

void gcov_judge_breaks(struct source *source)
{
	g_autoptr(outline_t) outline = outline_read(source->path);

	for (unsigned int number = 1; outline && number <= outline->count; number++) {
		unsigned int first, last;

		if (!strstr(outline->code[number], "break") ||
		    !outline_matches(outline, number, "^\\s*break\\s*;"))
			continue;
		first = outline_controller(outline, number);
		last = outline_statement_end(outline, first) ?: first;
		if (first && outline_matches(outline, first, "\\bif\\b") &&
		    source_has_lines(source, first, last) &&
		    !source_has_lines(source, last + 1, number))
			judge_break(source, number, first, last);
	}
}
