// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The section that shows which cache lines of each hot struct the tests touch, before and after. */
#include <inttypes.h>

#include "reports/dashboard/dashboard.h"

#define MAX_HOT_STRUCTS 8
#define MAX_LINES 16
#define MAX_NAMED_MEMBERS 6

/* "1,234,567" */
static const char *grouped(uint64_t number)
{
	g_autoptr(GString) digits = g_string_new(text("%" PRIu64, number));

	for (gssize at = (gssize)digits->len - 3; at > 0; at -= 3)
		g_string_insert_c(digits, at, ',');
	return text("%s", digits->str);
}

static void put_line(GString *out, const struct touched_line *line, uint64_t most)
{
	markup(out, "<tr><td>%" PRIu64 "</td><th><code>", line->number);
	for (guint i = 0; i < MIN(line->members->len, MAX_NAMED_MEMBERS); i++)
		markup(out, "%s%s", i ? ", " : "", (const char *)line->members->pdata[i]);
	markup(out, "</code>");
	if (line->members->len > MAX_NAMED_MEMBERS)
		markup(out, " <span class=\"note\">and %u more</span>",
		       line->members->len - MAX_NAMED_MEMBERS);
	markup(out, "<span class=\"bar\"><i class=\"s2\" style=\"width:%.1f%%\"></i></span></th>",
	       100.0 * (double)line->touches.accesses / (double)most);
	markup(out, "<td>%s</td><td>%s</td></tr>\n", grouped(line->touches.accesses),
	       grouped(line->touches.misses));
}

static void put_side(GString *out, const char *label, const struct hot_side *side, uint64_t most)
{
	markup(out, "<div><p class=\"facts\"><b>%s</b> <span class=\"note\">", label);
	if (!side->lines->len) {
		markup(out, "not touched</span></p></div>\n");
		return;
	}
	markup(out, "%s in %s</span></p>\n", text_count(side->size, "byte"),
	       text_count((side->size + CACHE_LINE - 1) / CACHE_LINE, "line"));
	markup(out, "<table class=\"members lines\"><thead><tr><th>line</th><th>members</th>"
		    "<th>accesses</th><th>misses</th></tr></thead>\n");
	for (guint i = 0; i < MIN(side->lines->len, MAX_LINES); i++)
		put_line(out, side->lines->pdata[i], most);
	markup(out, "</table>\n");
	if (side->lines->len > MAX_LINES)
		markup(out, "<p class=\"note\">and %s</p>\n",
		       text_count(side->lines->len - MAX_LINES, "more line"));
	markup(out, "</div>\n");
}

static void put_total(GString *out, const char *label, bool has_old, uint64_t old, uint64_t new)
{
	markup(out, " <span><span class=\"note\">%s</span> ", label);
	put_transition(out, has_old ? grouped(old) : NULL, grouped(new));
	markup(out, "</span>");
}

static void put_struct(GString *out, const struct hot_struct *hot, bool has_old, bool is_open)
{
	const struct hot_side *old = &hot->sides[SIDE_OLD], *new = &hot->sides[SIDE_NEW];
	uint64_t most = 1;

	for (enum side side = 0; side < SIDE_COUNT; side++)
		array_for_each(const struct touched_line, line, hot->sides[side].lines)
			most = MAX(most, line->touches.accesses);
	markup(out, "<details%s><summary class=\"facts\"><b>%s</b>", is_open ? " open" : "",
	       hot->name);
	put_total(out, "lines touched", has_old, old->lines->len, new->lines->len);
	put_total(out, "accesses", has_old, old->touches.accesses, new->touches.accesses);
	put_total(out, "misses", has_old, old->touches.misses, new->touches.misses);
	markup(out, "</summary><div class=\"sides\">\n");
	if (has_old)
		put_side(out, "before", old, most);
	put_side(out, has_old ? "after" : "now", new, most);
	markup(out, "</div></details>\n");
}

static bool has_changed(const struct layouts *layouts, const struct hot_struct *hot)
{
	if (layouts->changed)
		array_for_each(json_object, change, layouts->changed)
			if (g_strcmp0(json_text(change, "type"), hot->name) == 0)
				return true;
	return false;
}

/* The structs whose layout changed come first, however cold they are. */
static void put_run(GString *out, const struct run *run, bool is_first)
{
	const struct layouts *layouts = &run->layouts;
	unsigned int changed = 0, others = 0;

	markup(out,
	       "<div class=\"card structs\"><p><b>%s</b> <span class=\"note\">%s touched%s</span></p>\n",
	       run->name, text_count(layouts->hot->len, "struct"),
	       layouts->has_old_profile ? "" : "; there is no profile of a base");
	array_for_each(const struct hot_struct, hot, layouts->hot)
		if (changed < MAX_HOT_STRUCTS && has_changed(layouts, hot))
			put_struct(out, hot, layouts->has_old_profile, !changed++ && is_first);
	array_for_each(const struct hot_struct, hot, layouts->hot)
		if (others < MAX_HOT_STRUCTS && !has_changed(layouts, hot))
			put_struct(out, hot, layouts->has_old_profile,
				   !others++ && !changed && is_first);
	markup(out, "</div>\n");
}

bool has_hot_structs(const struct gate *gate)
{
	array_for_each(const struct run, run, gate->runs)
		if (run->layouts.hot)
			return true;
	return false;
}

void put_hot_structs(GString *out, const struct gate *gate)
{
	unsigned int count = 0;

	if (!has_hot_structs(gate))
		return;
	put_heading(
		out, "hot", "Hot structs",
		text("The lines of %d bytes that the tests touch, counted from each struct's start. "
		     "Structs that changed come first, and then those with the most misses. "
		     "Misses are simulated.",
		     CACHE_LINE));
	array_for_each(const struct run, run, gate->runs)
		if (run->layouts.hot)
			put_run(out, run, !count++);
}
