// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The sections on coverage: of the change, by run and folder, and what one architecture alone
 * reaches. */
#include <inttypes.h>
#include <string.h>

#include "reports/dashboard/dashboard.h"
#include "reports/lcov.h"

static void put_source_link(GString *out, const struct measure *measure, const char *path,
			    unsigned int line, const char *label)
{
	markup(out, "<a href=\"coverage/%s/%s\">%s</a>", measure->name, lcov_page(path, line),
	       label);
}

/* @floor is in tenths of a percent, and 0 for none. */
static void put_bar(GString *out, struct ratio ratio, unsigned int floor)
{
	unsigned int permille = ratio_permille(ratio);

	markup(out,
	       "<td class=\"number\"><b>%s</b></td><td class=\"gauge\"><div class=\"bar\">"
	       "<i class=\"%s\" style=\"width:%.1f%%\"></i>",
	       ratio_text(ratio), permille < floor ? "wrong" : "exact", permille / 10.0);
	if (floor)
		markup(out, "<u style=\"left:%.1f%%\" title=\"floor %s\"></u>", floor / 10.0,
		       floor_text(floor));
	markup(out, "</div></td><td class=\"number note\">%" PRIu64 " / %" PRIu64 "</td>",
	       ratio.hit, ratio.found);
}

void put_change(GString *out, const struct gate *gate)
{
	const struct change *change = &gate->change;

	array_for_each(const struct check, check, gate->checks)
		if (strcmp(check->section, "change") == 0)
			put_heading(out, "change", "This change", check->summary);
	if (!change->missed || !change->lines.found)
		return;
	markup(out, "<div class=\"card\"><table><tr><th>changed lines</th>");
	put_bar(out, change->lines, CHANGED_LINES_FLOOR);
	markup(out, "</tr></table>\n");
	if (change->missed->len) {
		markup(out,
		       "<details open><summary>%s that no run executed</summary>\n<div class=\"scroll\"><table>\n",
		       text_count(change->missed->len, "line"));
		array_for_each(const struct missed_line, line, change->missed) {
			markup(out, "<tr><td class=\"tight\">");
			put_source_link(out, gate->merged, line->path, line->number,
					text("%s:%u", line->path, line->number));
			markup(out,
			       "</td><td class=\"note\">%s</td><td class=\"wide\"><code>%s</code></td></tr>\n",
			       line->function ?: "", line->code);
		}
		markup(out, "</table></div></details>\n");
	}
	markup(out, "</div>\n");
}

static void put_measure(GString *out, const struct measure *measure)
{
	if (!measure->coverage) {
		markup(out,
		       "<tr><th>%s</th><td colspan=\"7\" class=\"bad\">no coverage data</td></tr>\n",
		       measure->name);
		return;
	}
	markup(out,
	       "<tr><th><a href=\"coverage/%s/index.html\">%s</a></th><td class=\"note\">%s%s</td>",
	       measure->name, measure->name, text_list(measure->scope),
	       measure->complete ? "" : ", from some runs only");
	put_bar(out, measure->totals.lines, measure->floor ? measure->floor->lines : 0);
	put_bar(out, measure->totals.branches, measure->floor ? measure->floor->branches : 0);
	markup(out, "</tr>\n");
}

static void put_folder_cell(GString *out, const struct measure *measure, const char *path)
{
	g_autoptr(GPtrArray) folders = coverage_folders(measure->coverage);
	g_autofree char *escaped = g_uri_escape_string(path, "/", false);

	markup(out, "<td class=\"number\">");
	array_for_each(const struct folder, folder, folders)
		if (strcmp(folder->path, path) == 0)
			markup(out,
			       "<a href=\"coverage/%s/%s/index.html\">%s</a><br><small class=\"note\">%s</small>",
			       measure->name, escaped, ratio_text(folder->totals.lines),
			       ratio_text(folder->totals.branches));
	markup(out, "</td>");
}

static void put_folders(GString *out, const struct gate *gate)
{
	g_autoptr(GPtrArray) folders = coverage_folders(gate->merged->coverage);

	markup(out,
	       "<details><summary>By folder: lines, and under them branches</summary>\n<table>\n<thead><tr><th>folder</th>");
	array_for_each(const struct measure, measure, gate->measures)
		markup(out, "<th class=\"number\">%s</th>", measure->name);
	markup(out, "</tr></thead>\n");
	array_for_each(const struct folder, folder, folders) {
		markup(out, "<tr><th>%s/</th>", folder->path);
		array_for_each(const struct measure, measure, gate->measures)
			put_folder_cell(out, measure, folder->path);
		markup(out, "</tr>\n");
	}
	markup(out, "</table></details>\n");
}

void put_coverage(GString *out, const struct gate *gate)
{
	put_heading(
		out, "coverage", "Coverage",
		"The mark on a bar is the committed floor. A name leads to the source, line by line.");
	markup(out,
	       "<div class=\"card\"><table>\n<thead><tr><th>run</th><th>of</th><th colspan=\"3\">lines</th>"
	       "<th colspan=\"3\">branches</th></tr></thead>\n");
	array_for_each(const struct measure, measure, gate->measures)
		put_measure(out, measure);
	markup(out, "</table>\n");
	put_folders(out, gate);
	markup(out, "</div>\n");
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

/* Returns whether the run has any such line. */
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
	markup(out,
	       "<details><summary><b>%s</b> <span class=\"note\">%s, %u of them outside arch/</span></summary>\n",
	       run->name, text_count(total, "line"), shared_code);
	g_string_append_printf(out, "<table>\n%s</table></details>\n", rows->str);
	return true;
}

void put_unique_lines(GString *out, const struct gate *gate)
{
	g_autoptr(GPtrArray) guests = g_ptr_array_new();
	g_autoptr(GPtrArray) without = g_ptr_array_new();

	array_for_each(struct run, run, gate->runs)
		if (run->arch_folder && run->coverage && !run_has_other_kernel(run))
			g_ptr_array_add(guests, run);
	put_heading(out, "unique", "Lines that only one architecture reaches",
		    guests->len > 1 ? "No other guest executed these." :
				      "This takes the coverage of two architectures or more.");
	if (guests->len < 2)
		return;
	markup(out, "<div class=\"card\">\n");
	array_for_each(const struct run, run, guests)
		if (!put_unique_to(out, gate, guests, run))
			g_ptr_array_add(without, (char *)run->name);
	if (without->len)
		markup(out, "<p class=\"note\">None on %s.</p>\n", text_list(without));
	markup(out, "</div>\n");
}
