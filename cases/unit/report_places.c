// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Where in a type its samples lie, which members a layout lists, and what else it tells of them. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

#include "cases/unit/support/scene.h"
#include "cases/unit/unit.h"
#include "util/macros.h"

static const struct shot shots[] = {
	{ 5, "fills_end" },    { 2, "fills_start" },
	{ 3, "best_price" },   { 1, "has_best" },
	{ 1, "range_end" },    { 1, "message_state" },
	{ 7, "name_at", 4 },   { 2, "name_start" },
	{ 1, "name_end" },     { 4, "point_y", 4 },
	{ 9, "bin", 4 },       { 1, "label_start", 4 },
	{ 6, "entry_value" },  { 3, "is_dirty" },
	{ 8, "bucket", 4 },    { 2, "initial", 16 },
	{ 9, "shape_tag" },    { 4, "shape_width" },
	{ 1, "shape_height" }, {},
};

static const struct dws_layout *layout_of(const struct scene *scene, const char *name,
					  struct dws_report *baseline)
{
	const struct dws_layout *layout;

	ck_assert_int_eq(dws_report_layout(scene->report, id_of(scene, name), baseline, &layout),
			 0);
	return layout;
}

/* Each as "{members first byte-end #lines =samples}". */
static void put_places(FILE *out, const struct dws_rows *places)
{
	for (size_t i = 0; i < places->count; i++) {
		const struct dws_row *place = places->at[i];

		fprintf(out, "{%s%s%" PRIu64 "-%" PRId64 " #%" PRIu64, place->member ?: "",
			place->member ? " " : "", place->offset, (int64_t)place->end,
			place->cache_line);
		if (place->last_cache_line != place->cache_line)
			fprintf(out, "-%" PRId64, (int64_t)place->last_cache_line);
		fprintf(out, " =%" PRIu64 "}", dws_sums_at(place->counts, 0)->samples);
	}
}

/* A field has a '>' for each level, a '|' if it is overlaid, and a '*' if it has a type's id. */
static const char *fields_as_text(const struct dws_layout *layout)
{
	static char text[1024];
	FILE *out = fmemopen(text, sizeof(text), "w+");

	put_places(out, layout->places);
	for (size_t i = 0; i < layout->field_count; i++) {
		const struct dws_field *field = layout->fields[i];

		fprintf(out, "%s%s%.*s%s", ftell(out) ? " " : "",
			field->added   ? "+" :
			field->removed ? "-" :
					 "",
			(int)field->depth, ">>>>", field->overlaid ? "|" : "");
		if (field->type)
			fprintf(out, "%s%s", field->path ?: "?", field->type_id ? "*" : "");
		else
			fprintf(out, "_%" PRIu64, field->size);
		put_places(out, field->places);
	}
	fclose(out);
	return text;
}

static const struct {
	const char *name, *fields, *lines;
} layouts[] = {
	/* A vector and an optional are one field each, and an empty base is none. */
	{ "book",
	  "fills{0-16 #0 =7} best{48-49 #0 =1} >|best._M_payload._M_value* "
	  ">>|best._M_payload._M_value.quantity >>|best._M_payload._M_value.price{40-48 #0 =3} worst "
	  "range >range.first >range.second{84-88 #1 =1}",
	  "struct book=11; struct book#1=1" },
	{ "std::vector",
	  "_M_impl._M_start{0-8 #0 =2} _M_impl._M_finish{8-16 #0 =5} _M_impl._M_end_of_storage _8",
	  "struct std::vector<core::fill, std::allocator<core::fill> >=7" },
	{ "message", "? >serial >kind state{9-10 #0 =1} _6", "struct message=1" },
	{ "histogram",
	  "total name{8-108 #0-1 =7}{11-12 #0 =2}{98-99 #1 =1} points* >points[].x "
	  ">points[].y{112-428 #1-6 =4} bins{428-131500 #6-2054 =9} _4",
	  "struct histogram#0-1=7; struct histogram=2; struct histogram#1=1; struct histogram#1-6=4; "
	  "struct histogram#6-2054=9" },
	/* In these two the index picks the object, and not the place in it. */
	{ "point", "x y{4-8 #0 =4}", "struct point=4" },
	{ "label", "id text{9-10 #0 =1}", "struct label=1" },
	{ "entry", "key value{value.count|value.mask 8-16 #0 =6} kind dirty{16-17 #0 =3} age _6",
	  "struct entry=9" },
	{ "Shape",
	  "{Circle.r|Rect.w 8-16 #0 =4} |(tag){0-8 #0 =9} |Circle |Rect >|Rect.w "
	  ">|Rect.h{16-24 #0 =1} |Empty",
	  "struct Shape=14" },
	{ "Body",
	  "id shape*{shape.Circle.r|shape.Rect.w 16-24 #0 =4} >|shape.(tag){8-16 #0 =9} "
	  ">|shape.Circle >|shape.Rect >>|shape.Rect.w >>|shape.Rect.h{24-32 #0 =1} >|shape.Empty",
	  "struct Body=14" },
};

START_TEST(places_the_samples)
{
	struct scene scene = open_scene("places-new", NULL, shots);
	const struct dws_layout *layout = layout_of(&scene, layouts[_i].name, NULL);

	ck_assert_str_eq(fields_as_text(layout), layouts[_i].fields);
	ck_assert_str_eq(rows_as_text(layout->lines), layouts[_i].lines);
	close_scene(&scene);
}
END_TEST

START_TEST(a_flexible_array_has_no_last_line)
{
	struct scene scene =
		open_scene("new", NULL, SHOTS({ 5, "item_value", 4 }, { 1, "far_key" }));

	ck_assert_ptr_nonnull(strstr(fields_as_text(layout_of(&scene, "packet", NULL)),
				     ">items[].key{168-172 #2 =1} >items[].value{12--1 #0--1 =5}"));
	ck_assert_str_eq(table_as_text(&scene, DWS_KEY_TYPECLN),
			 "struct packet#0+=5; struct packet#2=1");
	close_scene(&scene);
}
END_TEST

START_TEST(an_address_settles_the_index)
{
	struct scene scene =
		open_scene("places-new", NULL,
			   SHOTS({ 3, "point_y", 4, LOADS, .variable = "shared", .address = 112 },
				 { 2, "point_y", 4, LOADS, .variable = "shared", .address = 400 }));

	ck_assert_str_eq(table_as_text(&scene, DWS_KEY_TYPECLN),
			 "struct histogram#1=3; struct histogram#6=2");
	close_scene(&scene);
}
END_TEST

/* Only the first 4 KiB of a type are told apart by their address. */
START_TEST(a_far_address_counts_for_the_whole_array)
{
	struct scene scene = open_scene(
		"new", NULL,
		SHOTS({ 1, "untyped", 0, LOADS, .variable = "totals", .address = 6000 }));

	ck_assert_str_eq(table_as_text(&scene, DWS_KEY_TYPECLN), "struct stats#0-125=1");
	close_scene(&scene);
}
END_TEST

START_TEST(both_builds_list_the_same_parts_of_a_fold)
{
	struct scene old = open_scene("places-old", NULL, SHOTS({ 2, "best_price" }));
	struct scene new = open_scene("places-new", NULL, SHOTS({ 1, "fills_start" }));

	ck_assert_str_eq(
		fields_as_text(layout_of(&new, "book", old.report)),
		"fills{0-8 #0 =1} best >|best._M_payload._M_value "
		">>|best._M_payload._M_value.quantity >>|best._M_payload._M_value.price worst "
		"range -legacy");
	close_scene(&old);
	close_scene(&new);
}
END_TEST

START_TEST(compares_places_and_pointees)
{
	struct scene old =
		open_scene("places-old", NULL,
			   SHOTS({ 2, "shape_width" }, { 3, "bucket", 4 }, { 1, "is_dirty" }));
	struct scene new = open_scene("places-new", NULL, shots);

	ck_assert_str_eq(rows_as_text(layout_of(&new, "Shape", old.report)->places),
			 "struct Shape.Circle.r|Rect.w+8=4<2");
	ck_assert_str_eq(rows_as_text(layout_of(&new, "entry", old.report)->fields[1]->places),
			 "struct entry.value.count|value.mask+8=6<0");
	ck_assert_str_eq(rows_as_text(layout_of(&new, "Table", old.report)->pointees),
			 "struct entry *=8<3; char=2<0");
	close_scene(&old);
	close_scene(&new);
}
END_TEST

/*
 * No sample is in a table. One is reached by a pointer, and one lies in a global of another type.
 */
START_TEST(shows_what_a_type_points_to)
{
	struct dws_report_query query = { sizeof(query), DWS_KEY_TYPEOFF, .type = "Table" };
	struct scene scene = open_scene("places-new", NULL, shots);
	const struct dws_layout *table = layout_of(&scene, "Table", NULL);
	const struct dws_rows *rows;

	ck_assert_uint_eq(dws_sums_at(table->counts, 0)->samples, 0);
	ck_assert_str_eq(rows_as_text(table->pointees), "struct entry *=8; char=2");
	ck_assert_str_eq(table->pointees->at[0]->from, "index::table.buckets[]");
	ck_assert_str_eq(table->pointees->at[1]->from, "global_owner.table.names[][]");
	ck_assert_uint_eq(table->pointees->at[0]->holder_id, table->type_id);
	ck_assert_uint_eq(table->pointees->at[1]->holder_id, id_of(&scene, "owner"));
	ck_assert_str_eq(rows_as_text(layout_of(&scene, "owner", NULL)->pointees), "char=2");
	ck_assert_int_eq(dws_report_table(scene.report, &query, &rows), 0);
	ck_assert_str_eq(rows_as_text(rows), "struct entry *=8; char=2");
	close_scene(&scene);
}
END_TEST

static const struct {
	const char *type, *names[3];
} typedefs[] = {
	{ "entry", { "entry_t", "slot_t" } },
	{ "table", { "index::Table" } },
	{ "book", {} },
	{ "char", {} },
};

START_TEST(lists_typedefs)
{
	struct scene scene = open_scene("places-new", NULL, shots);
	uint64_t id = id_of(&scene, typedefs[_i].type);
	const char *name;
	size_t n = 0;

	for (; typedefs[_i].names[n]; n++) {
		ck_assert_int_eq(dws_report_typedef(scene.report, id, n, &name), 0);
		ck_assert_str_eq(name, typedefs[_i].names[n]);
	}
	ck_assert_int_eq(dws_report_typedef(scene.report, id, n, &name), -ENOENT);
	ck_assert_int_eq(dws_report_typedef(scene.report, 1, 0, &name), -ENOENT);
	close_scene(&scene);
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_loop_test(tcase, places_the_samples, 0, ARRAY_SIZE(layouts));
	tcase_add_test(tcase, a_flexible_array_has_no_last_line);
	tcase_add_test(tcase, an_address_settles_the_index);
	tcase_add_test(tcase, a_far_address_counts_for_the_whole_array);
	tcase_add_test(tcase, both_builds_list_the_same_parts_of_a_fold);
	tcase_add_test(tcase, compares_places_and_pointees);
	tcase_add_test(tcase, shows_what_a_type_points_to);
	tcase_add_loop_test(tcase, lists_typedefs, 0, ARRAY_SIZE(typedefs));
}
