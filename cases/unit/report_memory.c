// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* A report's memory: it does not grow with the samples, and running out of it is an error. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "cases/unit/support/failing_alloc.h"
#include "cases/unit/support/scene.h"
#include "cases/unit/unit.h"
#include "lib/report/report.h"

#define KEYS (DWS_KEY_TYPEOFF | DWS_KEY_SYM | DWS_KEY_SRCLINE)

/* Each sample has an address of its own, in an array or on the heap. */
static size_t memory_after(unsigned int count)
{
	cleanup_free struct shot *shots = calloc(count + 1, sizeof(*shots));
	uint64_t totals = symbol_address("new", "totals"), scalar = symbol_address("new", "scalar");
	struct scene scene;
	size_t used;

	for (unsigned int i = 0; i < count; i++)
		shots[i] = (struct shot){ 1, NULL, scalar, LOADS,
					  .address = i % 2 ? totals + 16 + i % 2000 * 4 :
							     SCENE_HEAP + i * 64 };
	scene = open_scene("new", NULL, shots);
	ck_assert_uint_eq(dws_report_event(scene.report, 0)->typed->samples, count);
	ck_assert_uint_eq(dws_report_event(scene.report, 0)->by_address, count / 2);
	used = scene.report->arena.used;
	close_scene(&scene);
	return used;
}

START_TEST(stays_flat)
{
	ck_assert_uint_eq(memory_after(80000), memory_after(8000));
}
END_TEST

static int ask_everything(struct dws_report *report, struct dws_report *baseline)
{
	struct dws_report_query query = { sizeof(query),
					  DWS_KEY_TYPEOFF | DWS_KEY_SRCLINE | DWS_KEY_MEM,
					  DWS_ALL_EVENTS, "packet_t", baseline };
	const struct dws_annotation *annotation;
	const struct dws_layout *layout;
	const struct dws_rows *rows;
	uint64_t id;

	return dws_report_table(report, &query, &rows)			   ?:
		       dws_report_find_type(report, "order", 0, &id, NULL) ?:
		       dws_report_layout(report, id, baseline, &layout)	   ?:
		       dws_report_annotate(report, "two_loads", 0, &annotation, NULL);
}

START_TEST(survives_each_failed_allocation)
{
	const struct shot *shots =
		SHOTS({ 1, "two_loads", 4, CLOCK }, { 1, "far_key" }, { 1, "both_links" },
		      { 1, "set_open", 4, STORES, .variable = "totals" },
		      { 1, "scalar", 0, LOADS, .variable = "totals", .address = 16, .tid = 101,
			.cpu = 1 });
	struct scene old = open_scene("old", NULL, SHOTS({ 1, "get_quantity" }, { 1, "far_key" }));
	struct scene sound = open_scene("new", NULL, shots);
	cleanup_free char *whole = strdup(table_as_text(&sound, KEYS));
	char path[SCENE_PATH_SIZE];
	bool failed = true;

	close_scene(&sound);
	write_scene(path, "new", shots);
	for (unsigned long nth = 1; failed; nth++) {
		struct scene scene = {};
		int result;

		ck_assert_int_eq(dws_recording_open(path, NULL, &scene.recording, NULL), 0);
		old.report->arena.failed = false;
		fail_small_allocation(nth);
		result = dws_report_new(scene.recording, NULL, &scene.report, NULL) ?:
				 ask_everything(scene.report, old.report);
		failed = allocation_failed();
		ck_assert_msg(!result || (failed && result == -ENOMEM), "allocation %lu: %d", nth,
			      result);
		if (!result)
			ck_assert_str_eq(table_as_text(&scene, KEYS), whole);
		close_scene(&scene);
	}
	unlink(path);
	close_scene(&old);
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_test(tcase, stays_flat);
	tcase_add_test(tcase, survives_each_failed_allocation);
}
