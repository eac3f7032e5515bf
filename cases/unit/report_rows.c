// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The limits of what tells rows apart, of what an address overrules, and of false sharing. */
#include <dwarfscope/tuning.h>

#include "cases/unit/support/probed.h"
#include "cases/unit/support/sampled.h"

static struct scene open_probed(const struct shot *shots)
{
	return open_scene("probed-new", &(struct dws_report_options){ .jobs = 1 }, shots);
}

static const struct {
	struct shot shot;
	const char *row;
	bool by_address;
} addressed[] = {
	/* An address counts only if it shows another type or another member than the code does. */
	{ { 3, "a_b_c", .variable = "the_sparse" }, "struct sparse.a+0=3", false },
	{ { 3, "a_b_c", .variable = "the_sparse", .address = 24 },
	  "struct sparse.near+24=3",
	  true },
	{ { 3, "a_b_c", .variable = "remote" }, "struct remote.first+0=3", true },
	{ { 3, "a_b_c", 0, FAULTS, .variable = "counter" }, "struct sparse.a+0=3", false },
	{ { 3, "a_b_c", 0, FAULTS, .variable = "big" }, "struct big.head+0=3", true },
	/* A hole, and an array of bytes, say less than the code. */
	{ { 1, "arrays", .variable = "the_holey", .address = 1 }, "struct sparse.small[]+32=1" },
	{ { 1, "arrays", .variable = "remote", .address = 9 }, "struct sparse.small[]+32=1" },
	/* From 4 KiB on, an element stands for its whole array. */
	{ IN("big", 4092), "struct big.in.cells[]+4092#63=1", true },
	{ IN("big", 4096), "struct big.in.cells[]+12#0-125=1", true },
};

START_TEST(an_address_overrules_the_code_where_it_knows_more)
{
	struct scene scene cleanup_scene = open_probed(SHOTS(addressed[_i].shot));

	ck_assert_str_eq(table_as_text(&scene, DWS_KEY_TYPEOFF | DWS_KEY_TYPECLN),
			 addressed[_i].row);
	ck_assert_uint_eq(dws_report_event(scene.report, 0)->by_address,
			  addressed[_i].by_address ? addressed[_i].shot.count : 0);
}
END_TEST

static const struct {
	const char *build;
	uint32_t keys;
	struct shot shots[5];
	const char *rows;
} tables[] = {
	{ "probed-new",
	  DWS_KEY_REASON,
	  { AT("in_doubt", 1, 4), AT("in_doubt", 4, 3), AT("in_doubt", 5, 2),
	    AT("in_doubt", 6, 1) },
	  "ambiguous=7; void-pointer=2; integer=1" },
	/* Static functions of one name have a row each, and code in no file has no address. */
	{ "routines",
	  DWS_KEY_SYM,
	  { AT("first_twin", 0, 1), AT("first_twin", 1, 2), AT("second_twin", 0, 2) },
	  "twin=3; twin=2" },
	{ "routines", DWS_KEY_SYMOFF, { { 1, NULL, 0x1234 } }, "=1" },
	{ "probed-new",
	  DWS_KEY_PID,
	  { AT("only_c", 0, 2), AT("only_c", 0, 1, ON(1)) },
	  "app 100=2; app 101=1" },
	/* One address is shifted for one event but not the other. Shares of the events add up. */
	{ "probed-new",
	  DWS_KEY_SYMOFF,
	  { AT("a_b_c", 1, 20), AT("only_c", 0, 30), AT("a_b_c", 1, 1, .event = CLOCK) },
	  "a_b_c+0=0; only_c+0=30; a_b_c+4=20" },
	/* The shortest latency is still one. */
	{ "probed-new", 0, { AT("only_c", 0, 100, .latency = 1) }, "=1" },
};

START_TEST(tells_rows_apart)
{
	struct scene scene cleanup_scene = open_scene(
		tables[_i].build, &(struct dws_report_options){ .threads = true, .jobs = 1 },
		tables[_i].shots);
	const struct dws_report_query query = { sizeof(query), tables[_i].keys, DWS_ALL_EVENTS };
	const struct dws_rows *rows;

	ck_assert_int_eq(dws_report_table(scene.report, &query, &rows), 0);
	ck_assert_str_eq(rows_as_text(rows), tables[_i].rows);
}
END_TEST

#define WRITE(at, ...) AT("duplex", 0, 1, .address = SCENE_HEAP + (at), __VA_ARGS__)
#define READ(at, ...) AT("duplex", 3, 1, .address = SCENE_HEAP + (at), __VA_ARGS__)
#define ANY_CPU .cpu = UINT32_MAX
/* Each record takes a nanosecond. */
#define TEN_MS_LATER .time = 10000000 - 1

static const struct {
	struct shot shots[4];
	bool flagged;
} sharings[] = {
	{ { WRITE(0), READ(8, ON(1)) }, true },
	{ { WRITE(0), READ(7, ON(1)) }, false },
	{ { WRITE(7), READ(0, ON(1)) }, false },
	{ { WRITE(0), READ(8, .cpu = 1, .source = HITM) }, true },
	/* Without the CPU of either sample, the threads decide. */
	{ { WRITE(0, ANY_CPU), READ(8, ANY_CPU, .tid = SCENE_PID + 1) }, true },
	{ { WRITE(0, ANY_CPU), READ(8, .source = HITM) }, false },
	{ { WRITE(0), READ(8, ON(1), TEN_MS_LATER) }, true },
	{ { WRITE(0), READ(8, ON(1), TEN_MS_LATER + 1) }, false },
	{ { READ(8, ON(1)), WRITE(0, TEN_MS_LATER) }, true },
	{ { READ(8, ON(1)), WRITE(0, TEN_MS_LATER + 1) }, false },
	/* Neither a page fault nor an innocent use hides the uses after it. */
	{ { WRITE(0, .event = FAULTS), WRITE(8), READ(16, ON(1)) }, true },
	{ { AT("duplex", 5, 1), WRITE(0), READ(8, ON(1)) }, true },
};

START_TEST(flags_false_sharing_up_to_its_limits)
{
	struct scene scene cleanup_scene = open_probed(sharings[_i].shots);
	const struct dws_report_query query = { sizeof(query), DWS_KEY_TYPEOFF, DWS_ALL_EVENTS };
	const struct dws_report_query by_type = { sizeof(by_type), DWS_KEY_TYPE, DWS_ALL_EVENTS };
	const struct dws_rows *rows;

	ck_assert_int_eq(dws_report_sharing(scene.report, 0) != NULL, sharings[_i].flagged);
	ck_assert_int_eq(dws_report_table(scene.report, &by_type, &rows), 0);
	ck_assert_int_eq(rows->at[0]->false_sharing, sharings[_i].flagged);
	ck_assert_int_eq(dws_report_table(scene.report, &query, &rows), 0);
	ck_assert_uint_eq(rows->at[0]->holder_id, 0);
}
END_TEST

/* A report with a sample of each of two events. */
static struct sampled with_events(const char *first, const char *second)
{
	const uint64_t fields = WRITER_BASIC_FIELDS | PERF_SAMPLE_IDENTIFIER;

	writer_free(&writer);
	writer = (struct writer){ { { first, .sample_type = fields },
				    { second, .config = 1, .sample_type = fields } } };
	add_sample(.event = 0, .period = 1);
	add_sample(.event = 1, .period = 1);
	return open_sampled(save_recording(), (struct dws_report_options){ .jobs = 1 });
}

/* perf's modifiers do not make another event, but the same name is the best match. */
static const struct {
	const char *name, *baseline[2];
	int index;
} events[] = {
	{ "cycles", { "faults", "cycles:u" }, 1 },
	{ "cycles:ppu", { "cycles", "faults" }, 0 },
	{ "cycles:k", { "cycles:k", "cycles:u" }, 0 },
	{ "cycles", { "cycler", "cycles2" }, -ENOENT },
	{ "sched:switch", { "sched:wakeup", "sched:u" }, -ENOENT },
	{ "sched:u", { "sched:user", "other" }, -ENOENT },
};

START_TEST(finds_an_event_in_the_baseline)
{
	struct sampled old cleanup_sampled =
		with_events(events[_i].baseline[0], events[_i].baseline[1]);
	struct sampled new cleanup_sampled = with_events(events[_i].name, "more");

	ck_assert_int_eq(dws_report_baseline_event(new.report, 0, old.report), events[_i].index);
}
END_TEST

START_TEST(a_change_is_of_an_embedded_type_and_of_the_chosen_event)
{
	struct scene scene cleanup_scene =
		open_scene("probed-new", &(struct dws_report_options){ .events = "cpu-clock" },
			   SHOTS(AT("only_c", 0, 1), AT("housing", 2, 5, .event = CLOCK)));
	const struct dws_changes *changes;

	ck_assert_int_eq(dws_report_changes(scene.report, scene.report, 0, "holed", &changes), 0);
	ck_assert_int_eq(changes->in_nanoseconds, true);
	ck_assert_uint_eq(changes->type_count, 1);
	ck_assert_uint_eq(changes->types[0]->after, 5);
}
END_TEST

/* Only a fault on s390x has no more than the address of its page. */
START_TEST(other_events_have_true_addresses_on_s390x)
{
	struct scene scene cleanup_scene = open_scene(
		"s390x", NULL, SHOTS({ 1, "scalar", .variable = "totals", .address = 8 }));

	ck_assert_str_eq(table_as_text(&scene, DWS_KEY_TYPEOFF), "struct stats.misses+8=1");
}
END_TEST

START_TEST(a_note_counts_its_samples_in_words)
{
	struct scene scene cleanup_scene = open_scene("bare", NULL, SHOTS({ 1 + _i, "scalar" }));

	assert_has(dws_report_note(scene.report, 0)->message,
		   _i ? "2 samples have no type" : "1 sample has no type");
}
END_TEST

UNIT_SUITE(tcase)
{
	use_recordings(tcase);
	tcase_add_loop_test(tcase, an_address_overrules_the_code_where_it_knows_more, 0,
			    ARRAY_SIZE(addressed));
	tcase_add_loop_test(tcase, tells_rows_apart, 0, ARRAY_SIZE(tables));
	tcase_add_loop_test(tcase, flags_false_sharing_up_to_its_limits, 0, ARRAY_SIZE(sharings));
	tcase_add_loop_test(tcase, finds_an_event_in_the_baseline, 0, ARRAY_SIZE(events));
	tcase_add_test(tcase, a_change_is_of_an_embedded_type_and_of_the_chosen_event);
	tcase_add_test(tcase, other_events_have_true_addresses_on_s390x);
	tcase_add_loop_test(tcase, a_note_counts_its_samples_in_words, 0, 2);
}
