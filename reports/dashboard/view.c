// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Writes the source view: its indexes, and the pages of the sources on every core. */
#include "reports/dashboard/view.h"

#include <string.h>

#define INDEX "index.html"
#define SOURCE_SUFFIX ".gcov.html"

struct view {
	const struct gate *gate;
	const char *folder;
	GMutex lock;
	/* The first failure of any thread. */
	GError *error;
};

static const char *link_to(const char *path, const char *suffix)
{
	g_autofree char *escaped = g_uri_escape_string(path, "/", false);

	return text("%s%s", escaped, suffix);
}

/* The root has no page of its own: its files are on the index of all files. */
static bool has_own_page(const char *folder)
{
	return !g_str_equal(folder, ".");
}

const char *folder_page(const char *path)
{
	return has_own_page(path) ? link_to(path, "/" INDEX) : INDEX "#files";
}

const char *source_page(const char *path)
{
	return link_to(path, SOURCE_SUFFIX);
}

const char *path_to_view(const char *path)
{
	g_autoptr(GString) way = g_string_new(NULL);

	for (; (path = strchr(path, '/')); path++)
		g_string_append(way, "../");
	return text("%s", way->str);
}

void put_view_start(GString *out, const struct measure *measure, const char *path,
		    const char *title, const char *folder)
{
	const char *up = path_to_view(path);

	put_page_start(out, text("%s: %s, %s", title, subject->name, measure->name));
	markup(out, "<link rel=\"stylesheet\" href=\"%s../style.css\">\n</head>\n<body>\n", up);
	markup(out, "<nav><a href=\"%s../../" INDEX "#coverage\"><b>%s</b></a> ", up,
	       subject->name);
	markup(out, "<a href=\"%s" INDEX "\">%s</a>", up, measure->name);
	if (folder && has_own_page(folder))
		markup(out, " <a href=\"" INDEX "\">%s/</a>", text("%s", folder));
	markup(out, "</nav>\n<main>\n<h1>%s</h1>\n", title);
}

void put_view_end(GString *out)
{
	markup(out, "</main>\n</body>\n</html>\n");
}

static void write_page(struct view *view, const char *measure, const char *path, const char *suffix,
		       const char *contents)
{
	g_autofree char *file = g_strdup_printf("%s/%s/%s%s", view->folder, measure, path, suffix);
	g_autoptr(GError) error = NULL;

	if (write_file(file, contents, &error))
		return;
	g_mutex_lock(&view->lock);
	if (!view->error)
		view->error = g_steal_pointer(&error);
	g_mutex_unlock(&view->lock);
}

static void write_source(void *path, void *data)
{
	g_autoptr(GString) out = g_string_new(NULL);
	struct view *view = data;
	struct listing listing;

	listing_init(&listing, view->gate, path);
	array_for_each(const struct measure, measure, view->gate->measures) {
		const struct source *source =
			measure->coverage ? coverage_find(measure->coverage, path) : NULL;

		if (!source && (measure != view->gate->merged || !listing.end_missed))
			continue;
		put_listing(g_string_truncate(out, 0), view->gate, measure, source, &listing);
		write_page(view, measure->name, path, SOURCE_SUFFIX, out->str);
	}
	listing_clear(&listing);
}

static void put_ranked_card(GString *out, const char *kind, const GPtrArray *ranks, const char *up)
{
	markup(out, "<div class=\"card\" id=\"%ss\">\n", kind);
	put_ranking(out, kind, ranks, up, UINT_MAX);
	markup(out, "</div>\n");
}

static void write_folder(struct view *view, const struct measure *measure,
			 const struct folder *folder)
{
	g_autoptr(GPtrArray) ranks = rank_sources(folder->sources);
	const char *title = text("%s/", folder->path);
	g_autoptr(GString) out = g_string_new(NULL);

	put_view_start(out, measure, title, title, NULL);
	markup(out, "<div class=\"card\">\n");
	put_totals_head(out, "run");
	markup(out, "<tr><th>%s</th>", measure->name);
	put_totals(out, folder->totals, NULL);
	markup(out, "</table></div>\n");
	put_ranked_card(out, "file", ranks, path_to_view(title));
	put_view_end(out);
	write_page(view, measure->name, folder->path, "/" INDEX, out->str);
}

/* The first row is the dashboard's figure, which may be for fewer folders than the view shows. */
static void write_indexes(struct view *view, const struct measure *measure)
{
	g_autoptr(GPtrArray) folders = coverage_folders(measure->coverage);
	g_autoptr(GPtrArray) ranked_files = rank_sources(measure->coverage->sources);
	g_autoptr(GPtrArray) ranked_folders = rank_folders(folders);
	g_autoptr(GString) out = g_string_new(NULL);
	struct totals all = { 0 };

	array_for_each(const struct folder, folder, folders) {
		totals_add(&all, folder->totals);
		if (has_own_page(folder->path))
			write_folder(view, measure, folder);
	}
	put_view_start(out, measure, INDEX, "Coverage", NULL);
	markup(out, "<div class=\"card\">\n");
	put_totals_head(out, measure->name);
	markup(out, "<tr><th>%s</th>", scope_label(measure->scope));
	put_totals(out, measure->totals, measure->floor);
	if (all.lines.found != measure->totals.lines.found) {
		markup(out, "<tr><th>all folders below</th>");
		put_totals(out, all, NULL);
	}
	markup(out, "</table></div>\n");
	put_ranked_card(out, "folder", ranked_folders, "");
	put_ranked_card(out, "file", ranked_files, "");
	put_view_end(out);
	write_page(view, measure->name, INDEX, "", out->str);
}

static void queue_source(GThreadPool *pool, GHashTable *queued, const char *path)
{
	if (g_hash_table_add(queued, (char *)path))
		g_thread_pool_push(pool, (char *)path, NULL);
}

bool view_write(const struct gate *gate, const char *folder, GError **error)
{
	g_autoptr(GHashTable) queued = g_hash_table_new(g_str_hash, g_str_equal);
	struct view view = { .gate = gate, .folder = folder };
	GThreadPool *pool =
		g_thread_pool_new(write_source, &view, (int)g_get_num_processors(), false, NULL);

	g_mutex_init(&view.lock);
	array_for_each(const struct measure, measure, gate->measures)
		if (measure->coverage)
			array_for_each(const struct source, source, measure->coverage->sources)
				queue_source(pool, queued, source->path);
	if (gate->change.missed)
		array_for_each(const struct missed_line, line, gate->change.missed)
			queue_source(pool, queued, line->path);
	write_page(&view, ".", "style.css", "", page_style());
	array_for_each(const struct measure, measure, gate->measures)
		if (measure->coverage)
			write_indexes(&view, measure);
	g_thread_pool_free(pool, false, true);
	g_mutex_clear(&view.lock);
	if (view.error)
		g_propagate_error(error, view.error);
	return !view.error;
}
