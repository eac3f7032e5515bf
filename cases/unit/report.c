// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Which member a sample counts for, and how a report groups, weighs and filters samples. */
#include <errno.h>
#include <string.h>

#include "cases/unit/support/loader.h"
#include "cases/unit/support/scene.h"
#include "cases/unit/unit.h"
#include "util/macros.h"

#define RECORD_TIME_CONV 79
#define MEMBERS (DWS_KEY_TYPEOFF | DWS_KEY_OP)
#define QUANTITY "struct order.quantity+124 load=1"
#define OPEN "struct order.open+8 load=1"

static const struct {
	struct shot shot;
	const char *row; /* typed, or else by reason */
} placements[] = {
	{ { 1, "get_quantity" }, QUANTITY },
	{ { 1, "set_open", 4 }, "struct order.open+8 store=1" },
	{ { 1, "item_value", 4 }, "struct packet.items[].value+12 load=1" },
	{ { 1, "code_or_flags" }, "struct packet.code|flags+4 load=1" },
	{ { 1, "both_links" }, "struct link.next+0 load=1" },
	{ { 1, "scalar" }, "int load=1" },
	{ { 1, "untyped" }, "integer=1" },
	{ { 1, "calls" }, "frame=1" },
	{ { 1, "get_quantity", 4 }, "no-access=1" },
	{ { 1, "get_quantity", 2 }, "not-code=1" },
	{ { 1, "second_state", 16 }, "not-code=1" },
	{ { 1, NULL, 0x1234 }, "no-binary=1" },
	{ { 1, NULL, 0xffffffff81000000, .kernel = true }, "no-vmlinux=1" },

	/* Imprecise events, even where they land on an access. */
	{ { 1, "get_quantity", 4, CLOCK }, QUANTITY },
	{ { 1, "two_loads", 4, CLOCK }, OPEN },
	{ { 1, "two_loads", 4, COUNTER }, OPEN },
	{ { 1, "two_loads", 4, ASKED }, OPEN },
	{ { 1, "two_loads", 12, CLOCK }, QUANTITY },
	{ { 1, "divides", 8, CLOCK }, "no-access=1" },
	{ { 1, "joins", 4, CLOCK }, "no-access=1" },
	/* Where control flow leaves doubt: a join, a return from a call, the entry. */
	{ { 1, "joins", 8, CLOCK }, QUANTITY },
	{ { 1, "calls", 20, CLOCK }, QUANTITY },
	{ { 1, "two_loads", 0, CLOCK }, OPEN },
	/* What is never shifted. */
	{ { 1, "two_loads", 4, PRECISE }, QUANTITY },
	{ { 1, "two_loads", 4, FAULTS }, QUANTITY },
	{ { 1, "two_loads", 4, WATCH }, QUANTITY },
	{ { 1, "two_loads", 4, COUNTER, .exact = true }, QUANTITY },
	{ { 1, "two_loads", 4, COUNTER, .address = SCENE_HEAP }, QUANTITY },

	/* Data addresses */
	{ { 1, "untyped", .variable = "mode" }, "struct switches.on|speed+0 load=1" },
	{ { 1, "untyped", .variable = "table", .address = 44 }, "struct item.value+4 load=1" },
	{ { 1, "scalar", .variable = "totals", .address = 416 },
	  "struct stats.buckets[]+416 load=1" },
	{ { 1, "scalar", .variable = "totals", .address = 8000 },
	  "struct stats.buckets[]+16 load=1" },
	{ { 1, "previous", .variable = "totals", .address = 9 }, "struct stats.misses+9 load=1" },
	{ { 1, NULL, 0x1234, .variable = "totals", .address = 8 }, "struct stats.misses+8=1" },
	{ { 1, "get_quantity", .variable = "arena", .address = 124 }, QUANTITY },
	{ { 1, "get_quantity", .variable = "scalar" }, QUANTITY },
	{ { 1, "get_quantity", 0, FAULTS, .variable = "get_quantity" }, "code-fetch=1" },
	{ { 1, "get_quantity", .source = PERF_MEM_S(OP, EXEC) }, "code-fetch=1" },
};

START_TEST(places_a_sample)
{
	struct scene scene = open_scene("new", NULL, SHOTS(placements[_i].shot));
	bool typed = dws_report_event(scene.report, 0)->typed->samples;

	ck_assert_str_eq(table_as_text(&scene, typed ? MEMBERS : DWS_KEY_REASON),
			 placements[_i].row);
	close_scene(&scene);
}
END_TEST

START_TEST(tells_of_shifting_and_can_leave_it)
{
	const struct shot *shots = SHOTS({ 3, "two_loads", 4, CLOCK }, { 2, "joins", 8, CLOCK },
					 { 1, "divides", 8, CLOCK });
	struct scene shifted = open_scene("new", NULL, shots);
	struct scene left =
		open_scene("new", &(struct dws_report_options){ .no_shift = true }, shots);

	ck_assert_uint_eq(dws_report_event(shifted.report, 0)->shifted, 3);
	ck_assert_uint_eq(dws_report_event(shifted.report, 0)->in_doubt, 2);
	ck_assert_str_eq(table_as_text(&shifted, DWS_KEY_SYMOFF),
			 "two_loads+0=3; joins+8=2; divides+8=1");
	ck_assert_uint_eq(dws_report_event(left.report, 0)->shifted, 0);
	ck_assert_str_eq(table_as_text(&left, DWS_KEY_TYPEOFF),
			 "struct order.quantity+124=5; struct order.open+8=1");
	close_scene(&shifted);
	close_scene(&left);
}
END_TEST

START_TEST(counts_one_struct_once_and_namesakes_apart)
{
	struct scene scene = open_scene("new", NULL,
					SHOTS({ 4, "get_quantity" }, { 5, "quantity_elsewhere" },
					      { 2, "first_state" }, { 1, "second_state" },
					      { 3, "item_value", 4 }, { 4, "far_key" }));

	ck_assert_str_eq(table_as_text(&scene, DWS_KEY_TYPE),
			 "struct order=9; struct packet=7; struct (anonymous namespace)::state=2; "
			 "struct (anonymous namespace)::state=1");
	close_scene(&scene);
}
END_TEST

static const struct shot mixed[] = {
	{ 1, "get_quantity", .period = 100 },
	{ 2, "set_open", 4, .period = 10, .pid = SCENE_OTHER_PID, .tid = SCENE_OTHER_PID },
	{ 3, "untyped", .tid = SCENE_PID + 1 },
	{ 2, "get_quantity", 0, LOADS, .period = 1000, .latency = 300,
	  .source = LOAD_FROM(REM_CCE1) | HITM | PERF_MEM_S(TLB, MISS) },
	{ 5, "get_quantity", 0, LOADS, .period = 1000, .latency = 6, .source = LOAD_FROM(L1) },
	{ 1, "previous", 0, LOADS, .period = 1000,
	  .source = PERF_MEM_S(LVL, MISS) | PERF_MEM_S(LVL, L1) },
	{},
};

static const struct {
	struct dws_report_options options;
	uint32_t keys;
	const char *rows;
} tables[] = {
	{ {}, DWS_KEY_TYPECLN, "struct order#1=100; struct order=20" },
	{ {}, DWS_KEY_SYM, "get_quantity=100; set_open=20; untyped=3" },
	{ {}, DWS_KEY_DSO, "new=123" },
	{ {}, DWS_KEY_COMM, "app=103; other=20" },
	{ { .threads = true }, DWS_KEY_PID, "app 100=100; other 200=20; app 101=3" },
	{ { .threads = true }, DWS_KEY_TGID, "100=103; 200=20" },
	{ { .cache_line = 128 }, DWS_KEY_TYPECLN, "struct order=120" },
	{ { .weight = DWS_WEIGHT_SAMPLES }, DWS_KEY_OP, "load=4; store=2" },
	{ { .processes = "7,other" }, DWS_KEY_SYM, "set_open=20" },
	{ { .processes = "100", .objects = "libc.so.6,new" },
	  DWS_KEY_SYM,
	  "get_quantity=100; untyped=3" },
	{ { .events = "cycles" }, 0, "=123" },
	{ { .events = "mem-loads" }, DWS_KEY_TYPE, "struct order=630; struct link=1" },
	{ { .events = "cpu/mem-loads,ldlat=30/P", .weight = DWS_WEIGHT_PERIOD }, 0, "=8000" },
	{ { .events = "mem-loads" },
	  DWS_KEY_MEM | DWS_KEY_SNOOP | DWS_KEY_TLB,
	  "remote cache hit HitM miss=600; L1 hit=30; L1 miss=1" },
};

START_TEST(groups_weighs_and_filters)
{
	struct scene scene = open_scene("new", &tables[_i].options, mixed);

	ck_assert_str_eq(table_as_text(&scene, tables[_i].keys), tables[_i].rows);
	close_scene(&scene);
}
END_TEST

START_TEST(sums_up_each_event)
{
	struct scene scene = open_scene("new", NULL, mixed);
	const struct dws_event_totals *cycles = dws_report_event(scene.report, 0);
	const struct dws_event_totals *loads = dws_report_event(scene.report, 1);

	ck_assert_int_eq(cycles->weight, DWS_WEIGHT_PERIOD);
	ck_assert_mem_eq(cycles->total, &((struct dws_counts){ 6, 123, 103, .stores = 20 }),
			 sizeof(*cycles->total));
	ck_assert_uint_eq(cycles->typed->weight, 120);
	ck_assert_int_eq(loads->weight, DWS_WEIGHT_LATENCY);
	ck_assert_mem_eq(loads->typed, &((struct dws_counts){ 8, 631, 631, 0, 7, 630, 8, 3, 2 }),
			 sizeof(*loads->typed));
	ck_assert_ptr_null(dws_report_event(scene.report, 2));
	ck_assert_ptr_null(dws_report_note(scene.report, 0));
	close_scene(&scene);
}
END_TEST

START_TEST(refuses_what_it_cannot_answer)
{
	struct dws_report_query queries[] = {
		{ sizeof(*queries), DWS_KEY_PID },
		{ sizeof(*queries), DWS_KEY_CALLER << 1 },
		{ sizeof(*queries), DWS_KEY_CALLER },
		{ sizeof(*queries), .event = 2 },
		{ 1 },
	};
	struct dws_report_options options = { sizeof(options), .events = "cycle" };
	struct scene scene = open_scene("new", NULL, mixed);
	const struct dws_rows *rows;
	struct dws_report *report;
	struct dws_error error;

	for (size_t i = 0; i < ARRAY_SIZE(queries); i++)
		ck_assert_int_eq(dws_report_table(scene.report, &queries[i], &rows), -EINVAL);
	ck_assert_int_eq(dws_report_new(scene.recording, &options, &report, &error), -ENOENT);
	ck_assert_ptr_nonnull(strstr(error.message, "no event 'cycle'; it has: cycles:pp cpu/mem"));
	options.weight = DWS_WEIGHT_SAMPLES + 1;
	ck_assert_int_eq(dws_report_new(scene.recording, &options, &report, NULL), -EINVAL);
	close_scene(&scene);
}
END_TEST

START_TEST(says_what_a_file_without_types_cost)
{
	struct scene bare = open_scene("bare", NULL, SHOTS({ 3, "scalar", .variable = "totals" }));
	struct scene foreign = open_scene("mips", NULL, SHOTS({ 3, "scalar", 0, FAULTS }));

	ck_assert_str_eq(table_as_text(&bare, DWS_KEY_REASON), "no-debug-info=3");
	ck_assert_uint_eq(dws_report_note(bare.report, 0)->samples, 3);
	ck_assert_ptr_nonnull(
		strstr(dws_report_note(bare.report, 0)->message, "bare: no debug info"));
	ck_assert_str_eq(table_as_text(&foreign, DWS_KEY_REASON), "unsupported=3");
	close_scene(&bare);
	close_scene(&foreign);
}
END_TEST

START_TEST(names_no_member_by_the_page_of_a_fault)
{
	struct scene scene =
		open_scene("s390x", NULL, SHOTS({ 2, "scalar", 0, FAULTS, .variable = "totals" }));

	ck_assert_uint_eq(dws_report_event(scene.report, 0)->total->samples, 2);
	ck_assert_uint_eq(dws_report_event(scene.report, 0)->by_address, 0);
	close_scene(&scene);
}
END_TEST

START_TEST(takes_the_sampled_half_of_a_copy)
{
	struct scene scene =
		open_scene("x86", NULL, SHOTS({ 2, "copies" }, { 1, "copies", .source = STORE }));

	ck_assert_str_eq(table_as_text(&scene, MEMBERS),
			 "struct order.id+0 load=2; struct link.next+0 store=1");
	close_scene(&scene);
}
END_TEST

START_TEST(never_shifts_spe)
{
	struct writer writer = { .events = { { "arm_spe_0//", 8,
					       .sample_type =
						       WRITER_BASIC_FIELDS | PERF_SAMPLE_CPU } },
				 .machine = "aarch64",
				 .pid = 1,
				 .tid = 1,
				 .time = 1 };
	struct writer_spe load = { symbol_value(FIXTURE("profiled/new"), "two_loads") + 4,
				   SCENE_HEAP,
				   .timestamp = 1000,
				   .latency = 70,
				   .context = 1,
				   .operation = 'l' };
	cleanup_free char *program = realpath(FIXTURE("profiled/new"), NULL);
	struct writer_bytes trace = {};
	char path[SCENE_PATH_SIZE];
	struct scene scene;

	writer_record(&writer, RECORD_TIME_CONV, 0, WORDS(0, 1, 0));
	writer_spe_info(&writer, 1, 0);
	writer_comm(&writer, "app", true);
	ck_assert(writer_map_elf(&writer, program, program, 0, NULL));
	put_spe(&trace, &load);
	writer_trace(&writer, 0, &trace);
	free(trace.at);
	save_scene(path, &writer);
	scene = read_scene(path, NULL);
	ck_assert_str_eq(table_as_text(&scene, MEMBERS), "struct order.quantity+124 load=70");
	close_scene(&scene);
}
END_TEST

START_TEST(annotates_every_access)
{
	struct scene scene =
		open_scene("new", NULL,
			   SHOTS({ 3, "two_loads", 4 }, { 1, "two_loads", 8 },
				 { 2, "untyped", .variable = "table" }, { 1, "both_links" }));
	const struct dws_annotation *function;
	struct dws_error error;

	ck_assert_int_eq(dws_report_annotate(scene.report, "two_loads", 0, &function, NULL), 0);
	ck_assert_str_eq(rows_as_text(function->accesses),
			 "struct order.open+8 two_loads+0 profiled.cc load=0; "
			 "struct order.quantity+124 two_loads+4 profiled.cc load=3");
	ck_assert_uint_eq(function->accesses->at[1]->line, function->accesses->at[0]->line + 2);
	ck_assert_uint_eq(dws_sums_at(function->counts, 0)->samples, 4);
	ck_assert_uint_eq(dws_sums_at(function->elsewhere, 0)->samples, 1);
	ck_assert_int_eq(dws_report_annotate(scene.report, "two_loads", 1, &function, NULL),
			 -ENOENT);

	ck_assert_int_eq(dws_report_annotate(scene.report, "untyped", 0, &function, NULL), 0);
	ck_assert_str_eq(rows_as_text(function->accesses),
			 "struct item.key+0 untyped+0 profiled.cc load=2");
	ck_assert_int_eq(dws_report_annotate(scene.report, "both_links", 0, &function, NULL), 0);
	ck_assert_uint_eq(function->accesses->count, 2);
	ck_assert_int_eq(dws_report_annotate(scene.report, "scalar", 0, &function, NULL), 0);
	ck_assert_str_eq(rows_as_text(function->accesses), "int scalar+0 profiled.cc load=0");

	ck_assert_int_eq(dws_report_annotate(scene.report, "two_lods", 0, &function, &error),
			 -ENOENT);
	ck_assert_ptr_nonnull(strstr(error.message, "did you mean 'two_loads'?"));
	ck_assert_int_eq(dws_report_annotate(scene.report, "xyzzy", 0, &function, &error), -ENOENT);
	ck_assert_ptr_null(strstr(error.message, "did you mean"));
	close_scene(&scene);
	scene = open_scene("bare", NULL, SHOTS({ 1, "scalar" }));
	ck_assert_int_eq(dws_report_annotate(scene.report, "scalar", 0, &function, NULL), -ENODATA);
	close_scene(&scene);
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_loop_test(tcase, places_a_sample, 0, ARRAY_SIZE(placements));
	tcase_add_test(tcase, tells_of_shifting_and_can_leave_it);
	tcase_add_test(tcase, counts_one_struct_once_and_namesakes_apart);
	tcase_add_loop_test(tcase, groups_weighs_and_filters, 0, ARRAY_SIZE(tables));
	tcase_add_test(tcase, sums_up_each_event);
	tcase_add_test(tcase, refuses_what_it_cannot_answer);
	tcase_add_test(tcase, says_what_a_file_without_types_cost);
	tcase_add_test(tcase, names_no_member_by_the_page_of_a_fault);
	if (X86_DECODER)
		tcase_add_test(tcase, takes_the_sampled_half_of_a_copy);
	tcase_add_test(tcase, never_shifts_spe);
	tcase_add_test(tcase, annotates_every_access);
}
