// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The section that shows, for each architecture, the structs whose layout the change altered. */
#include <inttypes.h>

#include "reports/dashboard/dashboard.h"

/* A new member in a common struct changes thousands of structs. layouts.json has them all. */
#define MAX_STRUCTS 60
#define MAX_MEMBERS 40

/* The value under @key on one side: "12", or "12:3" for a bit-field's offset. NULL if unknown. */
static const char *figure_text(json_object *change, enum side side, const char *key)
{
	json_object *figure = change_figure(change, side, key);
	json_object *bits = change_figure(change, side, "bit_size");

	if (bits && g_str_equal(key, "size"))
		return text(":%s", json_object_get_string(bits));
	if (bits && g_str_equal(key, "offset"))
		return text("%" PRId64 ":%d", json_object_get_int64(figure),
			    json_object_get_int(change_figure(change, side, "bit_offset")));
	return figure ? json_object_get_string(figure) : NULL;
}

void put_transition(GString *out, const char *old, const char *new)
{
	if (old && new && !g_str_equal(old, new))
		markup(out, "%s&nbsp;→ <b>%s</b>", old, new);
	else
		markup(out, "%s", new ?: old ?: "?");
}

static void put_figure(GString *out, json_object *change, const char *key)
{
	put_transition(out, figure_text(change, SIDE_OLD, key), figure_text(change, SIDE_NEW, key));
}

static void put_figures(GString *out, const struct struct_variant *variant)
{
	static const char *const figures[][2] = { { "size", "size" },
						  { "cache_lines", "cache lines" },
						  { "holes", "holes" },
						  { "hole_bytes", "bytes in holes" },
						  { "padding", "padding" } };

	markup(out, "<p class=\"facts\"><b>%s</b>", text_list(variant->runs));
	for (size_t i = 0; i < G_N_ELEMENTS(figures); i++) {
		if (!change_figure(variant->change, SIDE_OLD, figures[i][0]) ||
		    !change_figure(variant->change, SIDE_NEW, figures[i][0]))
			continue;
		markup(out, " <span><span class=\"note\">%s</span> ", figures[i][1]);
		put_figure(out, variant->change, figures[i][0]);
		markup(out, "</span>");
	}
	markup(out, "</p>\n");
}

static void put_members(GString *out, json_object *change)
{
	g_autoptr(GPtrArray) members = json_items(change, "members");

	if (!members->len)
		return;
	markup(out, "<table class=\"members\"><thead><tr><th>member</th><th>offset</th>"
		    "<th>size</th><th>line</th></tr></thead>\n");
	for (guint i = 0; i < MIN(members->len, MAX_MEMBERS); i++) {
		json_object *member = members->pdata[i];

		markup(out, "<tr><th><code>%s</code> <span class=\"note\">%s</span></th>",
		       json_text(member, "member") ?: "", json_text(member, "status") ?: "");
		for (const char *const *key = ARGV("offset", "size", "cache_line"); *key; key++) {
			markup(out, "<td>");
			put_figure(out, member, *key);
			markup(out, "</td>");
		}
		markup(out, "</tr>\n");
	}
	markup(out, "</table>\n");
	if (members->len > MAX_MEMBERS)
		markup(out, "<p class=\"note\">and %s</p>\n",
		       text_count(members->len - MAX_MEMBERS, "more member"));
}

static void put_struct(GString *out, const struct changed_struct *changed, bool is_open)
{
	markup(out, "<details%s><summary><b>%s</b>", is_open ? " open" : "", changed->name);
	array_for_each(const struct struct_variant, variant, changed->variants) {
		int64_t growth = change_growth(variant->change);

		markup(out, " <span class=\"pill %s\">%s</span>",
		       growth > 0 ? "skip" :
		       growth	  ? "pass" :
				    "note",
		       variant_summary(variant));
	}
	if (changed->unchanged->len)
		markup(out, " <span class=\"pill note\">no change on %s</span>",
		       text_list(changed->unchanged));
	markup(out, "</summary>\n");
	array_for_each(const struct struct_variant, variant, changed->variants) {
		put_figures(out, variant);
		put_members(out, variant->change);
	}
	markup(out, "</details>\n");
}

bool has_layouts(const struct gate *gate)
{
	array_for_each(const struct run, run, gate->runs)
		if (run->layouts.base)
			return true;
	return false;
}

/* Results may have been made against another base than the one that the gate was given. */
static const char *summary_of(const struct gate *gate, guint count)
{
	g_autoptr(GPtrArray) compared = g_ptr_array_new(), unknown = g_ptr_array_new(),
			     bases = g_ptr_array_new();
	const char *summary = "";

	array_for_each(const struct run, run, gate->runs) {
		const char *base =
			run->layouts.base ? commit_label(run->layouts.base, false) : NULL;

		if (run->arch_folder)
			g_ptr_array_add(run->layouts.changed ? compared : unknown,
					(char *)run->name);
		if (base && !strings_have(bases, base))
			g_ptr_array_add(bases, (char *)base);
	}
	if (compared->len)
		summary = text("%s changed since %s, on %s. ",
			       count ? text_count(count, "struct") : "No struct", text_list(bases),
			       text_list(compared));
	if (unknown->len)
		summary = text("%sThe base's structs are not known for %s. ", summary,
			       text_list(unknown));
	return count ? text("%sCache lines have %d bytes, and count from a struct's start.",
			    summary, CACHE_LINE) :
		       summary;
}

void put_layouts(GString *out, const struct gate *gate)
{
	g_autoptr(GPtrArray) all = layouts_changed(gate->runs);

	if (!has_layouts(gate))
		return;
	put_heading(out, "layouts", "Struct layouts", summary_of(gate, all->len));
	if (!all->len)
		return;
	markup(out, "<div class=\"card structs\">\n");
	for (guint i = 0; i < MIN(all->len, MAX_STRUCTS); i++) {
		if (i == 2 * MAX_OPEN_ITEMS)
			markup(out, "<details><summary>and %u more</summary>\n", all->len - i);
		put_struct(out, all->pdata[i], all->len <= 2 || !i);
	}
	if (all->len > MAX_STRUCTS)
		markup(out, "<p class=\"note\">Each <a href=\"#runs\">run's</a> " LAYOUTS_FILE
			    " has the rest.</p>\n");
	g_string_append(out, all->len > 2 * MAX_OPEN_ITEMS ? "</details></div>\n" : "</div>\n");
}
