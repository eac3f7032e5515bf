// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * The sections on coverage: that of the change, that of each run and folder, and the lines that
 * only one architecture reaches.
 */
#include <string.h>

#include "reports/dashboard/dashboard.h"

#define RANKED_FOLDERS 10
#define RANKED_FILES 15

void put_source_link(GString *out, const struct measure *measure, const char *path,
		     unsigned int line, const char *label)
{
	markup(out, "<a href=\"coverage/%s/%s#L%u\">%s</a>", measure->name, source_page(path), line,
	       label);
}

static void put_changed_line(GString *out, const struct gate *gate, const struct missed_line *line,
			     const char *note)
{
	markup(out, "<td class=\"tight\">");
	put_source_link(out, gate->merged, line->path, line->number,
			text("%s:%u", line->path, line->number));
	markup(out, "</td><td class=\"note\">%s</td><td class=\"wide\"><code>%s</code></td></tr>\n",
	       note, line->code);
}

static void put_reached(GString *out, const struct gate *gate)
{
	const GPtrArray *reached = gate->change.reached;

	markup(out,
	       "<details open><summary>%s that ran, and the tests that reached each</summary>\n"
	       "<div class=\"scroll\" " SCROLLS("Reached lines") "><table class=\"stack\">\n",
	       text_count(reached->len, "line"));
	array_for_each(const struct missed_line, line, reached) {
		markup(out, "<tr>");
		put_changed_line(out, gate, line,
				 line->branches.found ?
					 text("%s; %u of %u branches", tests_text(line->tests),
					      (unsigned int)line->branches.hit,
					      (unsigned int)line->branches.found) :
					 tests_text(line->tests));
	}
	markup(out, "</table></div></details>\n");
}

void put_change(GString *out, const struct gate *gate)
{
	const struct change *change = &gate->change;
	unsigned int number = 0;

	array_for_each(const struct check, check, gate->checks)
		if (strcmp(check->section, "change") == 0)
			put_heading(out, "change", "This change", check->summary);
	if (!change->missed || !change->lines.found)
		return;
	markup(out, "<div class=\"card\"><table><tr><th>changed lines</th>");
	put_ratio(out, change->lines, CHANGED_LINES_FLOOR);
	markup(out, "</tr></table>\n");
	if (change->missed->len) {
		markup(out,
		       "<details open><summary>%s that no run executed</summary>\n<div class=\"scroll\" " SCROLLS(
			       "Missed lines") "><table class=\"stack\">\n",
		       text_count(change->missed->len, "line"));
		array_for_each(const struct missed_line, line, change->missed) {
			markup(out, "<tr id=\"missed-%u\">", ++number);
			put_changed_line(out, gate, line,
					 line->doubt && subject->driver ? missed_verdict(line) :
					 line->function			?:
									  "");
		}
		markup(out, "</table></div></details>\n");
	}
	if (change->reached->len)
		put_reached(out, gate);
	markup(out, "</div>\n");
}

static void put_measure(GString *out, const struct measure *measure)
{
	if (!measure->coverage) {
		markup(out,
		       "<tr><th>%s</th><td colspan=\"3\" class=\"bad\">no coverage data</td></tr>\n",
		       measure->name);
		return;
	}
	markup(out,
	       "<tr><th><a href=\"coverage/%s/index.html\">%s</a> <small class=\"note\">%s%s</small></th>",
	       measure->name, measure->name, scope_label(measure->scope),
	       measure->complete ? "" : ", from some runs only");
	put_totals(out, measure->totals, measure->floor);
}

/* @ranks holds the folders of @measure. */
static void put_folder_cell(GString *out, const struct measure *measure, const GPtrArray *ranks,
			    const char *label)
{
	markup(out, "<td class=\"number\">");
	array_for_each(const struct rank, rank, ranks)
		if (g_str_equal(rank->label, label))
			markup(out,
			       "<a href=\"coverage/%s/%s\">%s</a><br><small class=\"note\">%s</small>",
			       measure->name, rank->page, ratio_text(rank->totals.lines),
			       ratio_text(rank->totals.branches));
	markup(out, "</td>");
}

/* @columns holds the ranked folders of each measure, the merged one first. */
static void put_folders_by_run(GString *out, const struct gate *gate, const GPtrArray *columns)
{
	const GPtrArray *rows = columns->pdata[0];

	markup(out,
	       "<details><summary>Each folder by run: lines, and under them branches</summary>\n"
	       "<div class=\"scroll\" " SCROLLS(
		       "Folders by run") "><table>\n<thead><tr><th>folder</th>");
	array_for_each(const struct measure, measure, gate->measures)
		markup(out, "<th class=\"number\">%s</th>", measure->name);
	markup(out, "</tr></thead>\n");
	array_for_each(const struct rank, row, rows) {
		markup(out, "<tr><th>%s</th>", row->label);
		for (unsigned int i = 0; i < columns->len; i++)
			put_folder_cell(out, gate->measures->pdata[i], columns->pdata[i],
					row->label);
		markup(out, "</tr>\n");
	}
	markup(out, "</table></div></details>\n");
}

static void put_most_missed(GString *out, const struct measure *merged, const GPtrArray *folders)
{
	g_autoptr(GPtrArray) files = rank_sources(merged->coverage->sources);
	const char *view = text("coverage/%s/", merged->name);

	put_heading(out, "missed", "Most missed lines",
		    "The folders and files with the most lines that no run executed.");
	markup(out, "<div class=\"card\">\n");
	put_ranking(out, "folder", folders, view, RANKED_FOLDERS);
	markup(out, "</div>\n<div class=\"card\">\n");
	put_ranking(out, "file", files, view, RANKED_FILES);
	markup(out, "</div>\n");
}

void put_coverage(GString *out, const struct gate *gate)
{
	g_autoptr(GPtrArray) columns =
		g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
	bool has_floor = false;

	array_for_each(const struct measure, measure, gate->measures) {
		g_autoptr(GPtrArray) folders = coverage_folders(measure->coverage);

		g_ptr_array_add(columns, rank_folders(folders));
		has_floor |= measure->floor != NULL;
	}
	put_heading(out, "coverage", "Coverage",
		    text("A name leads to the source, line by line.%s",
			 has_floor ? " The mark on a bar is the committed floor." : ""));
	markup(out, "<div class=\"card\">\n");
	put_totals_head(out, "run");
	array_for_each(const struct measure, measure, gate->measures)
		put_measure(out, measure);
	markup(out, "</table>\n");
	if (columns->len > 1)
		put_folders_by_run(out, gate, columns);
	markup(out, "</div>\n");
	if (gate->merged->coverage)
		put_most_missed(out, gate->merged, columns->pdata[0]);
}

/* Whether @own has a hit on the line and none of @others has. */
static bool is_unique(const struct source *own, const GPtrArray *others, unsigned int number)
{
	array_for_each(const struct source, other, others)
		if (source_line(other, number)->hits)
			return false;
	return source_line(own, number)->hits;
}

static GPtrArray *same_source_elsewhere(const GPtrArray *guests, const struct run *run,
					const char *path)
{
	GPtrArray *others = g_ptr_array_new();

	array_for_each(const struct run, guest, guests)
		if (guest != run && coverage_find(guest->coverage, path))
			g_ptr_array_add(others, coverage_find(guest->coverage, path));
	return others;
}

/* Writes a link for each stretch of lines, and returns how many lines they hold. */
static unsigned int put_stretches(GString *out, const struct gate *gate,
				  const struct source *source, const GPtrArray *others)
{
	unsigned int count = 0, first = 0, last = 0;

	for (unsigned int number = 1; number <= source->lines->len; number++) {
		if (is_unique(source, others, number)) {
			first = first ?: number;
			last = number;
			count++;
		} else if (first && (source_line(source, number)->executable ||
				     number == source->lines->len)) {
			put_source_link(out, gate->merged, source->path, first,
					first < last ? text("%u–%u", first, last) :
						       text("%u", first));
			markup(out, " ");
			first = 0;
		}
	}
	return count;
}

/* Writes the lines that no guest but @run executed, and returns whether there are any. */
static bool put_unique_to(GString *out, const struct gate *gate, const GPtrArray *guests,
			  const struct run *run)
{
	g_autoptr(GString) rows = g_string_new(NULL);
	unsigned int total = 0, shared_code = 0;

	array_for_each(const struct source, source, run->coverage->sources) {
		g_autoptr(GPtrArray) others = same_source_elsewhere(guests, run, source->path);
		g_autoptr(GString) links = g_string_new(NULL);
		unsigned int count = scope_has(gate->scope, source->path) ?
					     put_stretches(links, gate, source, others) :
					     0;

		if (!count)
			continue;
		total += count;
		shared_code += g_str_has_prefix(source->path, "arch/") ? 0 : count;
		markup(rows, "<tr><th>%s</th><td class=\"number\">%u</td>",
		       text("%s", source->path), count);
		g_string_append_printf(rows, "<td class=\"wide stretches\">%s</td></tr>\n",
				       links->str);
	}
	if (!total)
		return false;
	markup(out, "<details><summary><b>%s</b> <span class=\"note\">%s%s</span></summary>\n",
	       run->name, text_count(total, "line"),
	       shared_code < total ? text(", %u of them outside arch/", shared_code) : "");
	g_string_append_printf(out, "<table class=\"stack\">\n%s</table></details>\n", rows->str);
	return true;
}

void put_unique_lines(GString *out, const struct gate *gate)
{
	g_autoptr(GPtrArray) guests = g_ptr_array_new();
	g_autoptr(GPtrArray) without = g_ptr_array_new();

	array_for_each(struct run, run, gate->runs)
		if (run->arch_folder && run->coverage && !run_has_other_kernel(run))
			g_ptr_array_add(guests, run);
	if (guests->len < 2)
		return;
	put_heading(out, "unique", "Lines that only one architecture reaches",
		    "No other guest executed these.");
	markup(out, "<div class=\"card\">\n");
	array_for_each(const struct run, run, guests)
		if (!put_unique_to(out, gate, guests, run))
			g_ptr_array_add(without, (char *)run->name);
	if (without->len)
		markup(out, "<p class=\"note\">None on %s.</p>\n", text_list(without));
	markup(out, "</div>\n");
}
