// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* What `report --suggest` and the verdict of `--baseline` print, and how they run out of memory. */
#include "cases/unit/support/command.h"
#include "cases/unit/support/failing_alloc.h"
#include "cases/unit/support/suggested.h"
#include "lib/report/report.h"

#define SENT(count) { "write_sent", .offset = 0, .samples = (count), .misses = (count) }
#define LIMIT(count) { "read_limit", .offset = 120, .samples = (count), .misses = (count) }

static const char *report(int status, const char *recording, const char *options)
{
	cleanup_free char *text = run_dwarfscope(
		status, "report --no-cache --no-shift '%s' %s 2>&1", recording, options);

	return text_of("%s", text);
}

START_TEST(prints_a_suggestion)
{
	const char *data = record_steps("data", STEPS_EXACT, STEPS(SENT(500), LIMIT(500)));
	const char *text = report(0, data, "-t shared --suggest");
	const char *json = report(0, data, "-t shared --suggest --format json");

	assert_has(text, "\ncache lines touched by all code            2.00     1.00\n");
	assert_has(
		text,
		"\nstruct shared {\n\tlong sent;                              /*    0  50.0% */\n");
	assert_has(
		text,
		"\n- Check what depends on the order: initialisers without names, offsetof(),\n  memset()");
	assert_has(json,
		   "{\"kind\":\"suggestion\",\"type\":\"struct shared\",\"advice\":\"reorder\"");
	assert_has(json, "\"members\":[\"sent\",\"received\",\"limit\",\"cold\"]");
	assert_has(json, "{\"member\":\"limit\",\"offset\":16,\"old_offset\":120,");
	assert_has(report(0, data, "-t shared --suggest --keep cold --format json"),
		   "\"advice\":\"keep\"");
	assert_has(report(1, data, "-t shared --suggest --keep hot"),
		   "no member of its own called 'hot'");
	assert_has(report(2, data, "--suggest"), "--suggest needs --type");
	assert_has(report(2, data, "-t shared --keep cold"), "--keep needs --suggest");
}
END_TEST

START_TEST(the_page_escapes_a_declaration)
{
	const char *data = record_functions("data", REORDERED_CXX, "use_Shape");

	assert_has(report(0, data, "-t Shape --suggest --format html"),
		   "\tgeo::Row&#60;double, 14&#62; corners;");
}
END_TEST

START_TEST(says_what_it_cannot_order)
{
	const char *other = record_functions("rust", FIXTURE("languages/others"), "");

	assert_has(report(0, record_functions("data", REORDERED_C, "use_either"),
			  "-t either --suggest --format json"),
		   "\"declaration\":null,\"size\":8,\"old_size\":8,\"alignment\":null");
	assert_has(report(0, other, "-t Item --suggest"), "It is not a type of C or C++");
}
END_TEST

START_TEST(prints_a_verdict)
{
	const char *old =
		text_of("--baseline '%s'", record_steps("old", STEPS_CLOCK, STEPS(SENT(400))));
	const char *faster = record_steps("faster", STEPS_CLOCK, STEPS(SENT(300)));
	const char *alike = record_steps("alike", STEPS_CLOCK, STEPS(SENT(410)));
	const char *counted = record_steps("counted", STEPS_EXACT, STEPS(SENT(400)));

	assert_has(
		report(0, faster, old),
		"Verdict on cpu-clock: 25.0% less, which is beyond the sampling noise.\n"
		"       before        after       change                 noise  verdict  type\n"
		"     400.0 ms     300.0 ms    -100.0 ms   -25.0%      69.2 ms  less     (the whole recording)\n"
		"     400.0 ms     300.0 ms    -100.0 ms   -25.0%      69.2 ms  less     struct shared\n");
	assert_has(report(0, alike, text_of("%s -t shared", old)),
		   "2.5% more, which is within the sampling noise.");
	assert_has(
		report(0, faster, text_of("%s --format json", old)),
		"\"type\":\"struct shared\",\"unit\":\"ns\",\"before\":400000000,\"after\":300000000,\"change\":-100000000,");
	assert_has(
		report(0, faster, text_of("%s --format html", old)),
		"<code>struct shared</code><td class='n detail'>400.0 ms<td class='n detail'>300.0 ms"
		"<td class=n>-100.0 ms<td class=n>-25.0%<td class='n detail'>69.2 ms<td>less\n");
	assert_has(report(0, counted, text_of("--baseline '%s'", counted)),
		   "Verdict on misses: no change, by exact counts in a simulated cache.");
}
END_TEST

START_TEST(survives_each_failed_allocation)
{
	const char *data =
		_i ? record_functions("data", REORDERED_C, "use_nested") :
		     record_steps("data", STEPS_ADDRESSED,
				  STEPS(SENT(0), { "write_received", .offset = 8, .cpu = 1 }));
	struct sampled sampled cleanup_sampled = open_sampled(data, (struct dws_report_options){});
	const struct dws_suggestion *whole = suggestion_for(sampled.report,
							    _i ? "nested" : "shared"),
				    *got;
	const struct dws_changes *changes;
	bool failed = true;

	for (unsigned long nth = 1; failed; nth++) {
		int result;

		sampled.report->arena.failed = false;
		fail_small_allocation(nth);
		result = dws_report_suggest(sampled.report, whole->type_id, NULL, &got, NULL) ?:
				 dws_report_changes(sampled.report, sampled.report, 0, NULL,
						    &changes);
		failed = allocation_failed();
		ck_assert_msg(!result || (failed && result == -ENOMEM), "allocation %lu: %d", nth,
			      result);
		if (!result)
			ck_assert_str_eq(got->declaration, whole->declaration);
	}
}
END_TEST

UNIT_SUITE(tcase)
{
	use_recordings(tcase);
	tcase_add_test(tcase, prints_a_suggestion);
	tcase_add_test(tcase, the_page_escapes_a_declaration);
	tcase_add_test(tcase, says_what_it_cannot_order);
	tcase_add_test(tcase, prints_a_verdict);
	tcase_add_loop_test(tcase, survives_each_failed_allocation, 0, 2);
}
