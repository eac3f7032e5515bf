// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Writes the files of the site: the page, the other formats, the logs and the source view. */
#include "reports/dashboard/dashboard.h"
#include "reports/formats.h"

struct site {
	const char *folder;
	/* The first error. Later ones are dropped, and the other files are still written. */
	GError *error;
};

static GError **next_error(struct site *site)
{
	return site->error ? NULL : &site->error;
}

static const char *in_site(const struct site *site, const char *path)
{
	return text("%s/%s", site->folder, path);
}

const char *test_log_path(const struct run *run, const struct test *test)
{
	return text("logs/%s.txt", test_id(run, test));
}

/* A browser downloads a .log or a .ktap, but shows a .txt. */
const char *part_file_path(const struct part *part, const char *file)
{
	if (!g_file_test(text("%s/%s", part->folder, file), G_FILE_TEST_IS_REGULAR))
		return NULL;
	return text("logs/%s/%s%s", part->name, file,
		    g_str_has_suffix(file, ".json") ? "" : ".txt");
}

static void copy_part_file(struct site *site, const struct part *part, const char *file)
{
	const char *path = part_file_path(part, file);
	g_autofree char *contents = NULL;
	size_t size;

	if (!path || !g_file_get_contents(text("%s/%s", part->folder, file), &contents, &size,
					  next_error(site)))
		return;
	/* A serial console may send NUL. */
	for (size_t i = 0; i < size; i++)
		contents[i] = contents[i] ?: ' ';
	write_file(in_site(site, path), contents, next_error(site));
}

static void write_logs(struct site *site, const struct run *run)
{
	array_for_each(const struct part, part, run->parts)
		for (const char *const *file = ARGV(RUN_FILES); *file; file++)
			copy_part_file(site, part, *file);
	array_for_each(const struct test, test, run->tests)
		if (test->outcome == OUTCOME_FAIL)
			write_file(in_site(site, test_log_path(run, test)),
				   text("%s on %s: %s\n%s\n\n%s", test->name, run->name,
					test_summary(test), test->repro, test->log),
				   next_error(site));
}

static void write_formats(struct site *site, const struct gate *gate)
{
	static const struct {
		const char *path;
		void (*put)(GString *out, const struct gate *gate);
	} formats[] = {
		{ "junit.xml", put_junit },
		{ "cobertura.xml", put_cobertura },
		{ "summary.md", put_markdown },
		{ "badge.svg", put_badge },
	};
	g_autoptr(coverage_t) nothing = coverage_new();
	g_autoptr(GString) out = g_string_new(NULL);

	for (size_t i = 0; i < G_N_ELEMENTS(formats); i++) {
		formats[i].put(g_string_truncate(out, 0), gate);
		write_file(in_site(site, formats[i].path), out->str, next_error(site));
	}
	tracefile_write(gate->merged->coverage ?: nothing, "", in_site(site, "coverage.info"),
			next_error(site));
}

bool site_write(const struct gate *gate, const GPtrArray *history, const char *folder,
		GError **error)
{
	g_autoptr(GString) page = g_string_new(NULL);
	struct site site = { .folder = folder };

	write_formats(&site, gate);
	array_for_each(const struct run, run, gate->runs)
		write_logs(&site, run);
	view_write(gate, in_site(&site, "coverage"), next_error(&site));
	/* index.html is written last, so that a killed process leaves no page with dead links. */
	put_page(page, gate, history);
	write_file(in_site(&site, "index.html"), page->str, next_error(&site));
	if (site.error)
		g_propagate_error(error, site.error);
	return !site.error;
}
