// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The frame of index.html: the verdict, the order of the sections, and the table of runs. */
#include <string.h>

#include "reports/dashboard/dashboard.h"

/* The verdict lists this many details of a kind. The sections below it have the rest. */
#define MAX_DETAILS 8

__asm__(".pushsection .rodata\n"
	"style_sheet:\n"
	".incbin \"reports/dashboard/style.css\"\n"
	".byte 0\n"
	".popsection");
extern const char style_sheet[] __attribute__((visibility("hidden")));

static const char *const outcome_classes[OUTCOME_COUNT] = { "pass", "fail", "skip" };

void put_heading(GString *out, const char *id, const char *title, const char *note)
{
	markup(out, "<h2 id=\"%s\">%s</h2>\n<p class=\"note\">%s</p>\n", id, title, note);
}

void put_list(GString *out, const GPtrArray *items)
{
	if (!items->len)
		return;
	markup(out, "<ul>");
	for (unsigned int i = 0; i < items->len; i++) {
		if (i == MAX_OPEN_ITEMS)
			markup(out, "</ul><details><summary>and %u more</summary><ul>",
			       items->len - i);
		markup(out, "<li>%s</li>\n", (const char *)items->pdata[i]);
	}
	g_string_append(out, items->len > MAX_OPEN_ITEMS ? "</ul></details>" : "</ul>");
}

const char *page_style(void)
{
	return style_sheet;
}

void put_page_start(GString *out, const char *title)
{
	markup(out,
	       "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
	       "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
	       "<link rel=\"icon\" href=\"data:,\">\n<title>%s</title>\n",
	       title);
}

static void put_failed_links(GString *out, const struct gate *gate)
{
	unsigned int shown = 0;

	array_for_each(const struct run, run, gate->runs)
		array_for_each(const struct test, test, run->tests)
			if (test->outcome == OUTCOME_FAIL && shown++ < MAX_DETAILS)
				markup(out, "<li><a href=\"#%s\">%s on %s</a>: %s</li>\n",
				       test_id(run, test), test->name, run->name,
				       text("%.400s", test_summary(test)));
	if (shown > MAX_DETAILS)
		markup(out, "<li><a href=\"#failures\">and %u more</a></li>\n",
		       shown - MAX_DETAILS);
}

static void put_check(GString *out, const struct gate *gate, const struct check *check)
{
	static const char *const words[OUTCOME_COUNT] = { "ok", "failed", "not judged" };
	/* The first details of the change's check are missed lines, which its section lists too. */
	unsigned int missed = !strcmp(check->section, "change") && gate->change.missed ?
				      gate->change.missed->len :
				      0;

	markup(out, "<tr><td><span class=\"pill %s\">%s</span></td>",
	       outcome_classes[check->outcome], words[check->outcome]);
	markup(out, "<th><a href=\"#%s\">%s</a></th><td class=\"wide\">%s<ul>", check->section,
	       check->title, check->summary);
	for (unsigned int i = 0; i < check->details->len; i++)
		if (i < MAX_DETAILS || i >= missed)
			markup(out, "<li>%s</li>\n", (const char *)check->details->pdata[i]);
	if (missed > MAX_DETAILS)
		markup(out, "<li><a href=\"#change\">and more</a></li>\n");
	if (strcmp(check->section, "tests") == 0)
		put_failed_links(out, gate);
	markup(out, "</ul></td></tr>\n");
}

static void put_figure(GString *out, const char *section, const char *value, const char *label)
{
	markup(out, "<a href=\"#%s\"><b>%s</b>%s</a>\n", section, value, label);
}

static void put_verdict(GString *out, const struct gate *gate)
{
	const struct measure *merged = gate->merged;
	g_autoptr(GString) passed = g_string_new(NULL);
	unsigned int passed_count = 0;

	markup(out, "<header id=\"verdict\" class=\"%s\">\n<div><h1>%s</h1>\n",
	       gate->passed ? "pass" : "fail", gate->passed ? "Passed" : "Failed");
	markup(out, "<p><code>%s</code> %s%s</p></div>\n<div class=\"figures\">\n",
	       commit_label(gate->commit, false), gate->subject,
	       gate->uncommitted ? " (with uncommitted edits)" : "");
	put_figure(out, "tests", text("%u", gate->counts[OUTCOME_PASS]), "passed");
	put_figure(out, "tests", text("%u", gate->counts[OUTCOME_FAIL]), "failed");
	if (gate->counts[OUTCOME_EXPECTED])
		put_figure(out, "remarks", text("%u", gate->counts[OUTCOME_EXPECTED]),
			   outcome_word(OUTCOME_EXPECTED));
	put_figure(out, "coverage", ratio_text(merged->totals.lines), "of lines");
	put_figure(out, "coverage", ratio_text(merged->totals.branches), "of branches");
	put_figure(out, "change", ratio_text(gate->change.lines), "of the change");
	markup(out,
	       "</div>\n</header>\n<p class=\"note\">%s</p>\n<div class=\"card\"><table class=\"checks\">\n",
	       gate->scope_text);
	array_for_each(const struct check, check, gate->checks)
		if (check->outcome == OUTCOME_FAIL)
			put_check(out, gate, check);
	array_for_each(const struct check, check, gate->checks) {
		if (check->outcome == OUTCOME_SKIP)
			put_check(out, gate, check);
		if (check->outcome == OUTCOME_PASS)
			put_check(passed, gate, check);
		passed_count += check->outcome == OUTCOME_PASS;
	}
	markup(out, "</table>\n");
	if (passed_count) {
		markup(out, "<details%s><summary>%s passed</summary>\n",
		       gate->passed && passed_count <= MAX_DETAILS ? " open" : "",
		       text_count(passed_count, "check"));
		g_string_append_printf(out, "<table class=\"checks\">\n%s</table></details>\n",
				       passed->str);
	}
	markup(out, "</div>\n");
}

static void put_versions(GString *out, json_object *versions)
{
	struct json_object_iter member;

	if (!versions)
		return;
	json_object_object_foreachC(versions, member)
		if (json_text(versions, member.key))
			markup(out, "<dt>%s</dt><dd>%s</dd>", text("%s", member.key),
			       json_text(versions, member.key));
}

static void put_part(GString *out, const struct part *part)
{
	const struct record *record = part->record ?: &(struct record){ 0 };

	markup(out,
	       "<tr><th>%s</th><td class=\"tight\">%s</td><td class=\"number\">%.0f s</td><td>%s</td>",
	       part->name, record->started ?: "", record->seconds, record->accel ?: "");
	markup(out, "<td class=\"wide\"><details><summary>versions</summary><dl>");
	put_versions(out, record->versions);
	markup(out, "</dl></details></td><td class=\"files\">");
	for (const char *const *file = ARGV(RUN_FILES); *file; file++)
		if (part_file_path(part, *file))
			markup(out, "<a class=\"file\" href=\"%s\">%s</a> ",
			       part_file_path(part, *file), *file);
	markup(out, "</td></tr>\n");
}

static void put_runs(GString *out, const struct gate *gate)
{
	put_heading(out, "runs", "Runs", "What the verdict was made from.");
	markup(out,
	       "<div class=\"card\"><table class=\"stack\">\n<thead><tr><th>run</th><th>started</th><th class=\"number\">took</th>"
	       "<th>CPU</th><th>tools</th><th>files</th></tr></thead>\n");
	array_for_each(const struct run, run, gate->runs) {
		array_for_each(const struct part, part, run->parts)
			put_part(out, part);
		array_for_each(const char, fault, run->faults)
			markup(out, "<tr><th>%s</th><td colspan=\"5\" class=\"bad\">%s</td></tr>\n",
			       run->name, fault);
	}
	markup(out, "</table></div>\n");
}

static void put_navigation(GString *out, const struct gate *gate)
{
	markup(out, "<nav><a href=\"#verdict\"><b>%s</b></a> ", subject->name);
	if (has_patch(gate))
		markup(out, "<a href=\"#patch\">Patch</a> ");
	markup(out, "<a href=\"#change\">Change</a> ");
	if (gate->mutation.mutants)
		markup(out, "<a href=\"#mutants\">Mutants</a> ");
	if (has_layouts(gate) || has_hot_structs(gate))
		markup(out, "<a href=\"#%s\">Structs</a> ", has_layouts(gate) ? "layouts" : "hot");
	markup(out, "<a href=\"#tests\">Tests</a> ");
	if (gate->counts[OUTCOME_FAIL])
		markup(out, "<a href=\"#failures\">Failures</a> ");
	markup(out, "<a href=\"#coverage\">Coverage</a> ");
	if (has_accuracy(gate))
		markup(out, "<a href=\"#accuracy\">Accuracy</a> ");
	markup(out, "<a href=\"#trends\">Trends</a> <a href=\"#runs\">Runs</a></nav>\n");
}

void put_page(GString *out, const struct gate *gate, const GPtrArray *history)
{
	put_page_start(out, text("%s: %s %s", gate->passed ? "Passed" : "Failed", subject->name,
				 commit_label(gate->commit, gate->uncommitted)));
	g_string_append_printf(out, "<style>\n%s</style>\n</head>\n<body>\n", style_sheet);
	put_navigation(out, gate);
	markup(out, "<main>\n");
	put_verdict(out, gate);
	put_patch(out, gate);
	put_change(out, gate);
	put_mutants(out, gate);
	put_layouts(out, gate);
	put_hot_structs(out, gate);
	put_matrix(out, gate);
	put_failures(out, gate);
	put_remarks(out, gate);
	put_coverage(out, gate);
	put_unique_lines(out, gate);
	put_accuracy(out, gate);
	put_trends(out, history);
	put_flaky(out, history);
	put_runs(out, gate);
	markup(out, "<footer>For other tools:");
	for (const char *const *file =
		     ARGV("junit.xml", "cobertura.xml", "coverage.info", "summary.md", "badge.svg");
	     *file; file++)
		markup(out, " <a class=\"file\" href=\"%s\">%s</a>", *file, *file);
	markup(out, "</footer>\n</main>\n</body>\n</html>\n");
}
