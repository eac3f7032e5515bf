// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* A type's layout with its samples, its comparison with a baseline, and false sharing. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "cases/unit/support/scene.h"
#include "cases/unit/unit.h"
#include "util/macros.h"

static const struct dws_layout *layout_named(const struct scene *scene, const char *name,
					     struct dws_report *baseline)
{
	const struct dws_layout *layout;
	uint64_t id;

	ck_assert_int_eq(dws_report_find_type(scene->report, name, 0, &id, NULL), 0);
	ck_assert_int_eq(dws_report_layout(scene->report, id, baseline, &layout), 0);
	return layout;
}

/* "path@offset", or "_size" for a hole; then "=samples", "~spanned" and "<before@old offset". */
static const char *fields_as_text(const struct dws_layout *layout)
{
	static char text[1024];
	FILE *out = fmemopen(text, sizeof(text), "w+");

	for (size_t i = 0; i < layout->field_count; i++) {
		const struct dws_field *field = layout->fields[i];

		fprintf(out, "%s%s", i ? " " : "", field->added ? "+" : field->removed ? "-" : "");
		if (field->type)
			fprintf(out, "%s@%" PRIu64, field->path ?: "?", field->offset);
		else
			fprintf(out, "_%" PRIu64 "%s", field->bit_size ?: field->size,
				field->bit_size ? "b" : "");
		if (dws_sums_at(field->counts, 0)->samples)
			fprintf(out, "=%" PRIu64, dws_sums_at(field->counts, 0)->samples);
		if (dws_sums_at(field->spanned, 0)->samples)
			fprintf(out, "~%" PRIu64, dws_sums_at(field->spanned, 0)->samples);
		if (field->before && !field->added)
			fprintf(out, "<%" PRIu64 "@%" PRIu64,
				dws_sums_at(field->before, 0)->samples, field->old_offset);
	}
	fclose(out);
	return text;
}

static const struct shot shots[] = {
	{ 6, "get_quantity" },
	{ 2, "quantity_elsewhere" },
	{ 3, "next_sibling" },
	{ 4, "previous" },
	{ 1, "both_links" },
	{ 5, "item_value", 4 },
	{ 1, "far_key" },
	{ 2, "code_or_flags" },
	{ 7, "vector_count" },
	{ 1, "first_state" },
	{ 1, "second_state" },
	{ 9, "scalar" },
	{},
};

static const struct {
	const char *name, *fields, *lines, *embedders;
} layouts[] = {
	{ "order",
	  "id@0 open@8 _7 siblings@16=3 siblings.next@16=3 siblings.prev@24 note@32 "
	  "quantity@124=8 price@128",
	  "struct order=3; struct order#1=8", "" },
	{ "struct link", "next@0=4 prev@8=4~1", "struct link=8", "struct order.siblings+16=3" },
	{ "packet_t",
	  "urgent@0 hops@0 _3b _3 ?@4=2 code@4 flags@4 items@8=6 items[].key@8=1 items[].value@12=5",
	  "struct packet#0+=5; struct packet=2; struct packet#2=1", "" },
	{ "item", "key@0=1 value@4=5", "struct item=6", "struct packet.items[]+8=6" },
	{ "vector<int>", "?@0=7 count@0=7 data@8", "struct vector<int>=7", "" },
	{ "base", "count@0=7", "struct base=7", "struct vector<int>=7" },
	{ "int", "", "int=9", "" },
};

START_TEST(lays_out_a_type)
{
	struct scene scene = open_scene("new", NULL, shots);
	const struct dws_layout *layout = layout_named(&scene, layouts[_i].name, NULL);

	ck_assert_str_eq(fields_as_text(layout), layouts[_i].fields);
	ck_assert_str_eq(rows_as_text(layout->lines), layouts[_i].lines);
	ck_assert_str_eq(rows_as_text(layout->embedders), layouts[_i].embedders);
	close_scene(&scene);
}
END_TEST

START_TEST(lists_what_leads_to_a_scalar)
{
	struct scene scene = open_scene("new", NULL, shots);
	const struct dws_rows *sources = layout_named(&scene, "int", NULL)->sources;

	ck_assert_uint_eq(sources->count, 1);
	ck_assert_pstr_eq(sources->at[0]->from, "scalar::number[]");
	ck_assert_uint_eq(dws_sums_at(sources->at[0]->counts, 0)->samples, 9);
	ck_assert_uint_eq(layout_named(&scene, "order", NULL)->sources->count, 0);
	close_scene(&scene);
}
END_TEST

START_TEST(lists_the_code_of_a_member)
{
	struct scene scene = open_scene("new", NULL, shots);
	const struct dws_layout *layout = layout_named(&scene, "link", NULL);

	ck_assert_str_eq(rows_as_text(layout->fields[0]->code),
			 "next_sibling profiled.cc load=3; both_links profiled.cc load=1");
	ck_assert_uint_eq(dws_sums_at(layout->counts, 0)->samples, 8);
	ck_assert_ptr_null(dws_sums_at(layout->counts, 1));
	ck_assert_ptr_null(dws_sums_at(layout->before, 0));
	close_scene(&scene);
}
END_TEST

START_TEST(finds_types_by_name)
{
	struct dws_report_query query = { sizeof(query), DWS_KEY_SYM, .type = "link" };
	const char *state = "(anonymous namespace)::state";
	struct scene scene = open_scene("new", NULL, shots);
	const struct dws_layout *layout;
	const struct dws_rows *rows;
	struct dws_error error;
	uint64_t first, second;

	ck_assert_int_eq(dws_report_find_type(scene.report, state, 0, &first, NULL), 0);
	ck_assert_int_eq(dws_report_find_type(scene.report, state, 1, &second, NULL), 0);
	ck_assert_uint_ne(first, second);
	ck_assert_int_eq(dws_report_find_type(scene.report, state, 2, &second, NULL), -ENOENT);
	ck_assert_int_eq(dws_report_find_type(scene.report, "struct ordr", 0, &first, &error),
			 -ENOENT);
	ck_assert_str_eq(error.message,
			 "no sample is in a type called 'struct ordr'; did you mean 'order'?");
	ck_assert_int_eq(dws_report_layout(scene.report, 1, NULL, &layout), -ENOENT);
	ck_assert_int_eq(dws_report_table(scene.report, &query, &rows), 0);
	ck_assert_str_eq(rows_as_text(rows), "previous=4; next_sibling=3; both_links=1");
	close_scene(&scene);
}
END_TEST

START_TEST(compares_by_member_name)
{
	struct scene old = open_scene("old", NULL,
				      SHOTS({ 9, "get_quantity" }, { 2, "next_sibling" },
					    { 3, "previous" }, { 7, "get_quantity", 0, FAULTS }));
	struct scene new =
		open_scene("new", NULL,
			   SHOTS({ 4, "get_quantity" }, { 1, "set_open", 4 }, { 1, "previous" },
				 { 1, "scalar" }, { 1, "scalar", 0, WATCH }));
	struct dws_report_query query = { sizeof(query), DWS_KEY_TYPEOFF, DWS_ALL_EVENTS, "order",
					  old.report };
	const struct dws_layout *layout = layout_named(&new, "order", old.report);
	const struct dws_rows *rows;

	ck_assert_str_eq(
		fields_as_text(layout),
		"+id@0 open@8=1<0@4 _7 siblings@16<2@16 siblings.next@16<2@16 "
		"siblings.prev@24<0@24 +note@32 quantity@124=4<9@0 +price@128 -legacy@8<0@8");
	ck_assert_uint_eq(layout->old_size, 32);
	ck_assert_uint_eq(dws_sums_at(layout->before, 0)->samples, 11);
	ck_assert_uint_eq(dws_sums_at(layout_named(&new, "link", old.report)->before, 0)->samples,
			  5);
	ck_assert_ptr_null(layout_named(&new, "int", old.report)->before);
	ck_assert_int_eq(dws_report_baseline_event(new.report, 1, old.report), -ENOENT);
	ck_assert_int_eq(dws_report_table(new.report, &query, &rows), 0);
	ck_assert_str_eq(rows_as_text(rows),
			 "struct order.quantity+124=4<9; struct order.open+8=1<0; "
			 "struct order.siblings.next+16=0<2");
	close_scene(&old);
	close_scene(&new);
}
END_TEST

#define WRITER(...) \
	{ 3, "set_open", 4, STORES, .source = STORE, .address = SCENE_HEAP + 8, __VA_ARGS__ }
#define READER(at, ...) { 2, "next_sibling", 0, LOADS, .address = SCENE_HEAP + (at), __VA_ARGS__ }
#define ELSEWHERE .tid = SCENE_PID + 1, .cpu = 1

static const struct {
	struct shot shots[3];
	bool flagged;
} sharings[] = {
	{ { WRITER(), READER(16, ELSEWHERE) }, true },
	{ { WRITER(), READER(16, .cpu = 1, .source = HITM) }, true },
	{ { WRITER(.physical = 0x8008),
	    READER(4096 + 16, .physical = 0x8010, .pid = SCENE_OTHER_PID, ELSEWHERE) },
	  true },
	/* Another line, another object, the same bytes, one CPU, one thread, another process,
	   later. */
	{ { WRITER(), READER(64, ELSEWHERE) }, false },
	{ { WRITER(), READER(4096 + 16, ELSEWHERE) }, false },
	{ { WRITER(), READER(8, ELSEWHERE) }, false },
	{ { WRITER(), READER(16, .tid = SCENE_PID + 1) }, false },
	{ { WRITER(), READER(16, .cpu = 1) }, false },
	{ { WRITER(), READER(16, .pid = SCENE_OTHER_PID, ELSEWHERE) }, false },
	{ { WRITER(), READER(16, .time = 1000000000, ELSEWHERE) }, false },
	/* Two readers; and page faults, which say nothing of caches. */
	{ { READER(32), READER(16, ELSEWHERE) }, false },
	{ { { 1, "set_open", 4, FAULTS, .address = SCENE_HEAP + 8 }, READER(16, ELSEWHERE) },
	  false },
};

START_TEST(flags_false_sharing)
{
	struct scene scene = open_scene("new", NULL, sharings[_i].shots);
	const struct dws_sharing *sharing = dws_report_sharing(scene.report, 0);
	const struct dws_layout *order = layout_named(&scene, "order", NULL);

	ck_assert_int_eq(sharing != NULL, sharings[_i].flagged);
	ck_assert_int_eq(order->lines->at[0]->false_sharing, sharings[_i].flagged);
	ck_assert_uint_eq(order->sharing_count, sharings[_i].flagged);
	if (sharing) {
		ck_assert_str_eq(sharing->member, "open");
		ck_assert_str_eq(sharing->other_member, "siblings.next");
		ck_assert_uint_eq(sharing->writes, 3);
		ck_assert_str_eq(layout_named(&scene, "link", NULL)->sharing[0]->other_member,
				 "next");
	}
	close_scene(&scene);
}
END_TEST

START_TEST(flags_neighbours_and_unknown_writers)
{
	struct scene scene = open_scene(
		"new", NULL,
		SHOTS({ 2, "untyped", 0, STORES, .source = STORE, .variable = "table" },
		      { 3, "untyped", 0, STORES, .source = STORE, .variable = "table", .address = 8,
			ELSEWHERE },
		      { 1, "untyped", 0, STORES, .source = STORE, .address = SCENE_HEAP },
		      { 1, "untyped", 0, LOADS, .address = SCENE_HEAP + 4, ELSEWHERE },
		      { 1, "get_quantity", 0, LOADS, .address = SCENE_HEAP + 60, ELSEWHERE }));
	const struct dws_sharing *elements = dws_report_sharing(scene.report, 0);
	const struct dws_sharing *unknown = dws_report_sharing(scene.report, 1);

	ck_assert_str_eq(elements->member, "key");
	ck_assert_str_eq(elements->other_member, "key");
	ck_assert_uint_eq(elements->writes, 5);
	ck_assert_ptr_null(unknown->type);
	ck_assert_str_eq(unknown->other_member, "quantity");
	ck_assert_uint_eq(unknown->cache_line, 1);
	ck_assert_ptr_null(dws_report_sharing(scene.report, 2));
	ck_assert_uint_eq(layout_named(&scene, "item", NULL)->sharing_count, 1);
	close_scene(&scene);
}
END_TEST

START_TEST(names_each_alternative_from_the_type_of_the_layout)
{
	struct scene scene =
		open_scene("places-new", NULL,
			   SHOTS({ 1, "set_a_or_b", .address = SCENE_HEAP },
				 { 1, "get_c", .address = SCENE_HEAP + 4, ELSEWHERE }));
	const struct dws_sharing *inner = layout_named(&scene, "inner", NULL)->sharing[0];

	ck_assert_str_eq(dws_report_sharing(scene.report, 0)->member, "in.a|in.b");
	ck_assert_str_eq(inner->member, "a|b");
	ck_assert_str_eq(inner->other_member, "c");
	close_scene(&scene);
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_test(tcase, names_each_alternative_from_the_type_of_the_layout);
	tcase_add_loop_test(tcase, lays_out_a_type, 0, ARRAY_SIZE(layouts));
	tcase_add_test(tcase, lists_what_leads_to_a_scalar);
	tcase_add_test(tcase, lists_the_code_of_a_member);
	tcase_add_test(tcase, finds_types_by_name);
	tcase_add_test(tcase, compares_by_member_name);
	tcase_add_loop_test(tcase, flags_false_sharing, 0, ARRAY_SIZE(sharings));
	tcase_add_test(tcase, flags_neighbours_and_unknown_writers);
}
