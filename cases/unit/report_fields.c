// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The exact bytes and bits of a layout's fields, and which type a name means in two builds. */
#include <dwarfscope/tuning.h>

#include "cases/unit/support/failing_alloc.h"
#include "cases/unit/support/probed.h"
#include "lib/report/report.h"

/*
 * "path@offset+size", or "path@offset.bit:bits"; '>' if it is expanded, '~' if spanned; its places.
 */
static const char *field_as_text(const struct dws_field *field)
{
	const char *text =
		text_of("%s@%" PRIu64, field->type ? field->path ?: "?" : "_", field->offset);

	text = field->bit_size ? text_of("%s.%u:%u", text, field->bit_offset, field->bit_size) :
				 text_of("%s+%" PRIu64, text, field->size);
	text = text_of("%s%s%s", text, field->expanded ? ">" : "",
		       dws_sums_at(field->spanned, 0)->samples ? "~" : "");
	vec_for_each(place, field->places)
		text = text_of("%s{%" PRIu64 "-%" PRIu64 "}", text, (*place)->offset,
			       (*place)->end);
	return text;
}

static const struct {
	const char *build, *type;
	struct shot shots[4];
	const char *fields; /* some in a row, between spaces */
} layouts[] = {
	/* A part of a byte is a hole of its own. A wide access spans no hole and no bit-field. */
	{ "probed-new",
	  "housing",
	  { AT("housing", 0, 1), AT("housing", 1, 1) },
	  " id@0+8{0-8} _@8+8 in@16+32> _@16.0:1 in.a@16.1:2 _@16.3:2 in.b@16.5:3 _@17+1 "
	  "in.c@18.0:1 _@18.1:7 _@19+1 _@20.0:7 in.d@20.7:1 _@21.0:7 in.e@21.7:1 "
	  "in.tail@22+1~{22-23} _@23+9 in.far@32+1 _@33+15 " },
	/* A place is all of a scalar, and the accessed bytes of an array. */
	{ "probed-new", "sparse", { AT("two_sizes", 1, 1) }, " near@24+8{24-32} " },
	{ "probed-new",
	  "sparse",
	  { AT("arrays", 1, 1), AT("arrays", 0, 1) },
	  " small@32+32{32-34} " },
	{ "probed-new", "tailed", { AT("tail", 2, 1) }, " items@8+0{200-201} " },
	{ "probed-new", "remote", { IN("remote", 9) }, " cold@8+120{9-10} " },
	/* An index that steps over the whole array picks the object. */
	{ "probed-new", "cell", { AT("any_cell", 1, 1) }, " text@0+8{1-2} " },
	{ "probed-new", "duplex", { AT("any_slot", 1, 1) }, " slots@128+16{128-144} " },
	/* In a library's own type, helpers give way to their members, and empty ones are holes. */
	{ "folded",
	  "std::box",
	  { IN("box", 8) },
	  " _@0+1 flag.on@1+1 _@2+6 whole@8+8{8-9} array@16+8 heir@24+8 ?@32+8 ?@40+8 " },
	{ "folded",
	  "own",
	  { IN("mine", 8), IN("mine", 16) },
	  " ?@0+8 word@8+8{8-9} extension@16+8{16-17} ?@24+8> number@24+8 " },
};

START_TEST(gives_the_extent_of_each_field)
{
	struct scene scene cleanup_scene = open_scene(
		layouts[_i].build, &(struct dws_report_options){ .jobs = 1 }, layouts[_i].shots);
	const struct dws_layout *layout;
	const char *text = " ";

	ck_assert_int_eq(
		dws_report_layout(scene.report, id_of(&scene, layouts[_i].type), NULL, &layout), 0);
	for (size_t i = 0; i < layout->field_count; i++)
		text = text_of("%s%s ", text, field_as_text(layout->fields[i]));
	assert_has(text, layouts[_i].fields);
}
END_TEST

static const struct dws_sums *before_in(struct scene *new, struct scene *old, const char *name)
{
	const struct dws_layout *layout;

	ck_assert_int_eq(dws_report_layout(new->report, id_of(new, name), old->report, &layout), 0);
	return layout->before;
}

START_TEST(a_changed_type_is_compared_with_its_most_similar_namesake)
{
	struct scene old cleanup_scene =
		open_scene("probed-old", NULL,
			   SHOTS(IN("moved_too", 0), IN("moved", 0, .period = 2),
				 IN("moved", 0, .period = 3, .event = WATCH),
				 IN("lonely", 0, .period = 4), IN("alien", 0)));
	struct scene new cleanup_scene =
		open_scene("probed-new", NULL,
			   SHOTS(IN("alien", 0), IN("lonely", 0), IN("moved", 0),
				 IN("moved", 0, .event = WATCH)));
	/* Only the new build has the typedef. */
	const struct dws_report_query query = { sizeof(query), DWS_KEY_TYPE, DWS_ALL_EVENTS,
						"moved_t", old.report };
	const struct dws_rows *rows;

	ck_assert_uint_eq(dws_sums_at(before_in(&new, &old, "moved"), 0)->weight, 2);
	ck_assert_uint_eq(dws_sums_at(before_in(&new, &old, "moved"), 1)->weight, 3);
	ck_assert_uint_eq(dws_sums_at(before_in(&new, &old, "lonely"), 0)->weight, 4);
	ck_assert_ptr_null(before_in(&new, &old, "alien"));
	ck_assert_int_eq(dws_report_table(new.report, &query, &rows), 0);
	ck_assert_str_eq(rows_as_text(rows), "struct moved=1<3");
	ck_assert_uint_eq(dws_sums_at(rows->at[0]->before, 1)->weight, 3);
	ck_assert_int_eq(rows->at[0]->false_sharing, false);
}
END_TEST

/* A name in a baseline is taken whole, whether it is a tag or a typedef. */
START_TEST(a_type_may_have_samples_only_in_the_baseline)
{
	struct scene old cleanup_scene = open_scene("folded", NULL, SHOTS(IN("mine", 8)));
	struct scene new cleanup_scene = open_scene("folded", NULL, SHOTS(IN("counter", 0)));
	struct dws_report_query query = { sizeof(query), DWS_KEY_TYPE, 0, "own_t", old.report };
	const struct dws_rows *rows;

	ck_assert_int_eq(dws_report_table(new.report, &query, &rows), 0);
	ck_assert_str_eq(rows_as_text(rows), "struct own=0<1");
	ck_assert_int_eq(rows->at[0]->false_sharing, false);
	query.type = "_Word";
	ck_assert_int_eq(dws_report_table(new.report, &query, &rows), 0);
	ck_assert_str_eq(rows_as_text(rows), "");
}
END_TEST

static const char *typedefs_of(const struct scene *scene, const char *type)
{
	const char *text = "", *name;

	for (size_t n = 0; !dws_report_typedef(scene->report, id_of(scene, type), n, &name); n++)
		text = text_of("%s%s ", text, name);
	return text;
}

START_TEST(lists_the_typedefs_that_people_know)
{
	struct scene scene cleanup_scene =
		open_scene("folded", NULL,
			   SHOTS({ 1, "item_value", 4, .library = "new" }, IN("counter", 0),
				 IN("box", 8), IN("mine", 8)));

	ck_assert_str_eq(typedefs_of(&scene, "std::box"), "std::shown ");
	ck_assert_str_eq(typedefs_of(&scene, "own"), "own_t ");
	ck_assert_str_eq(typedefs_of(&scene, "packet"), "packet_t ");
}
END_TEST

/* Finds a type by its typedef, and asks all about it with the report as its own baseline. */
static int ask_about_own(struct dws_report *report, const char **alias,
			 const struct dws_changes **changes)
{
	uint64_t id;

	return dws_report_find_type(report, "own_t", 0, &id, NULL) ?:
		       dws_report_typedef(report, id, 0, alias)	   ?:
		       dws_report_changes(report, report, 0, "own", changes);
}

START_TEST(a_lack_of_memory_hides_no_name)
{
	bool failed = true;

	for (unsigned long nth = 1; failed; nth++) {
		struct scene scene cleanup_scene = open_scene(
			"folded", &(struct dws_report_options){ .jobs = 1 }, SHOTS(IN("mine", 8)));
		const struct dws_changes *changes = NULL;
		const char *alias = NULL;
		int status;

		fail_allocation(nth);
		status = ask_about_own(scene.report, &alias, &changes);
		failed = allocation_failed();
		if (failed && status == -ENOMEM)
			continue;
		ck_assert_int_eq(status, 0);
		ck_assert_pstr_eq(alias, "own_t");
		ck_assert_uint_eq(changes->type_count, 1);
	}
}
END_TEST

/* A third of the letters may be wrong. The closest part wins, then the closest whole, then the
 * first. */
static const struct {
	const char *typed, *names[2], *closest;
} typos[] = {
	{ "abc", { "axy", "abd" }, "abd" },
	{ "abcde", { "abxye", "xbcdy" }, NULL },
	{ "lst_node", { "list_nodx", "outer::inner::list_node" }, "outer::inner::list_node" },
	{ "nodx", { "my_node", "node" }, "node" },
	{ "nodx", { "node", "nods" }, "node" },
};

START_TEST(suggests_the_closest_name)
{
	const char *best = NULL;

	for (size_t i = 0; i < ARRAY_SIZE(typos->names); i++)
		keep_closest(typos[_i].typed, typos[_i].names[i], &best);
	ck_assert_pstr_eq(best, typos[_i].closest);
}
END_TEST

UNIT_SUITE(tcase)
{
	use_recordings(tcase);
	tcase_add_loop_test(tcase, gives_the_extent_of_each_field, 0, ARRAY_SIZE(layouts));
	tcase_add_test(tcase, a_changed_type_is_compared_with_its_most_similar_namesake);
	tcase_add_test(tcase, a_type_may_have_samples_only_in_the_baseline);
	tcase_add_test(tcase, lists_the_typedefs_that_people_know);
	tcase_add_test(tcase, a_lack_of_memory_hides_no_name);
	tcase_add_loop_test(tcase, suggests_the_closest_name, 0, ARRAY_SIZE(typos));
}
