// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Which functions a name means to dws_report_annotate(), and what one sample is attributed to. */
#include <fnmatch.h>

#include "cases/unit/support/probed.h"

/* Each function as "name(offset op=samples, ...)+elsewhere", then the error that ends the list. */
static const char *annotations_of(struct dws_report *report, const char *name)
{
	const struct dws_annotation *function;
	struct dws_error error;
	const char *text = "";

	for (size_t n = 0; !dws_report_annotate(report, name, n, &function, &error); n++) {
		text = text_of("%s%s(", text, function->symbol);
		for (size_t i = 0; i < function->accesses->count; i++) {
			const struct dws_row *row = function->accesses->at[i];

			text = text_of("%s%s%" PRIu64 " %s=%" PRIu64, text, i ? ", " : "",
				       row->symbol_offset, row->op,
				       dws_sums_at(row->counts, 0)->samples);
		}
		text = text_of("%s)+%" PRIu64 " ", text,
			       dws_sums_at(function->elsewhere, 0)->samples);
	}
	return text_of("%s%s", text, error.message);
}

#define NOWHERE { 1, NULL, 0x1234 }

static const struct {
	const char *build, *name;
	struct shot shots[7];
	const char *pattern;
} functions[] = {
	{ "routines", "twin", { { 1, "lone" } }, "twin()+0 twin()+0 no further*" },
	{ "routines",
	  "splits",
	  { NOWHERE,
	    { 1, "splits_more" },
	    { 2, "splits.cold", 4, .source = STORE },
	    { 3, "splits", 4 },
	    { 4, "splits" } },
	  "splits.cold(4 store=2)+0 splits(0 load=4, 8 load=0)+3 no further*" },
	{ "routines",
	  "sizeless",
	  { { 1, "lone" } },
	  "sizeless(0 load=0, 4 store=0)+0 no further*" },
	{ "routines", "first_access", { { 1, "lone" } }, "first_access(0 load=0)+0 no further*" },
	{ "routines",
	  "askew",
	  { { 1, "lone" } },
	  "*routines: address 0x* is inside an instruction" },
	{ "probed-new",
	  "lone",
	  { { 1, "only_c" }, { 1, "splits", .library = "routines" } },
	  "lone(0 load=0)+0 no further*" },
	/* A sampled function without debug info is still the one that its whole name means. */
	{ "folded", "scalar", { { 1, "first" } }, "Stream::scalar(0 load=0)+0 no further*" },
	{ "folded",
	  "scalar",
	  { NOWHERE, { 1, "first" }, { 1, "scalar", .library = "bare" } },
	  "cannot annotate scalar: *no debug info*" },
};

START_TEST(annotates_the_functions_that_a_name_means)
{
	struct scene scene cleanup_scene =
		open_scene(functions[_i].build, &(struct dws_report_options){ .jobs = 1 },
			   functions[_i].shots);
	const char *text = annotations_of(scene.report, functions[_i].name);

	ck_assert_msg(!fnmatch(functions[_i].pattern, text, 0), "got: %s", text);
}
END_TEST

START_TEST(each_name_has_its_own_functions)
{
	struct scene scene cleanup_scene = open_scene("routines", NULL, SHOTS({ 1, "lone" }));

	assert_has(annotations_of(scene.report, "lone.cold.2"), "lone.cold.2(");
	assert_has(annotations_of(scene.report, "lone.cold.1"), "lone.cold.1(");
}
END_TEST

START_TEST(annotating_on_demand_counts_each_event_anew)
{
	struct scene scene cleanup_scene = open_scene(
		"probed-new", &(struct dws_report_options){ .flags = DWS_REPORT_ON_DEMAND },
		SHOTS({ 2, "only_c" }, { 1, "a_b_c" }, { 3, "only_c", 0, WATCH }));

	assert_has(annotations_of(scene.report, "only_c"), "only_c(0 load=2)");
	for (size_t i = 0; i < 2; i++) {
		ck_assert_uint_eq(dws_report_event(scene.report, i)->total->samples, 3);
		ck_assert_uint_eq(dws_report_event(scene.report, i)->typed->samples, 2 + i);
	}
}
END_TEST

static const struct {
	const char *build;
	struct shot shots[5];
	const char *samples; /* each as "symbol+offset shift size what" */
} attributions[] = {
	/* The access may lie in another part of the function, or after the sample. */
	{ "routines",
	  { { 1, "splits.cold", 0, CLOCK },
	    { 1, "backwards", 4, CLOCK },
	    { 1, "splits", 8, CLOCK } },
	  "splits+0 -24 8 untyped; backwards+12 8 8 untyped; splits+0 -8 8 untyped; " },
	{ "probed-new",
	  { AT("two_sizes", 0, 1), AT("two_sizes", 1, 1),
	    AT("two_sizes", 0, 1, .source = PERF_MEM_S(OP, EXEC)) },
	  "two_sizes+0 0 8 near; two_sizes+4 0 1 near; two_sizes+0 0 0 untyped; " },
	{ "probed-new", { IN("big", 0) }, "+0 0 0 head; " },
	/* A file without types gets one note. */
	{ "bare", { { 1, "scalar" } }, "scalar+0 0 0 untyped; no-debug-info 0; " },
	{ "bare",
	  { { 2, "scalar" } },
	  "scalar+0 0 0 untyped; scalar+0 0 0 untyped; no-debug-info 0; " },
};

START_TEST(attributes_each_sample)
{
	struct scene scene cleanup_scene =
		open_scene(attributions[_i].build,
			   &(struct dws_report_options){ .jobs = 1, .flags = DWS_REPORT_BY_SAMPLE },
			   attributions[_i].shots);
	const struct dws_attribution *got;
	const struct dws_note *note;
	const char *text = "";

	while (next_sample(scene.recording)) {
		ck_assert_int_eq(dws_report_attribute(scene.report,
						      DWS_KEY_SYMOFF | DWS_KEY_TYPEOFF, &got, NULL),
				 0);
		text = text_of("%s%s+%" PRIu64 " %" PRId64 " %" PRIu32 " %s; ", text,
			       got->row->symbol ?: "", got->row->symbol_offset, got->shift,
			       got->access_size, got->row->member ?: "untyped");
	}
	for (size_t n = 0; (note = dws_report_note(scene.report, n)); n++)
		text = text_of("%s%s %" PRIu64 "; ", text, note->kind, note->samples);
	ck_assert_str_eq(text, attributions[_i].samples);
}
END_TEST

UNIT_SUITE(tcase)
{
	use_recordings(tcase);
	tcase_add_loop_test(tcase, annotates_the_functions_that_a_name_means, 0,
			    ARRAY_SIZE(functions));
	tcase_add_test(tcase, each_name_has_its_own_functions);
	tcase_add_test(tcase, annotating_on_demand_counts_each_event_anew);
	tcase_add_loop_test(tcase, attributes_each_sample, 0, ARRAY_SIZE(attributions));
}
