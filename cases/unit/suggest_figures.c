// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The figures, summary and remarks of a suggestion, for the structs of fixtures/probed.c. */
#include <fnmatch.h>

#include "cases/unit/support/probed.h"
#include "cases/unit/support/suggested.h"

/*
 * A suggestion reads "PER_VISIT IN_ALL/summary/remark/remark/.", with the lines that are touched
 * before any change. A pattern is a glob for a path, which may leave out the last parts.
 */
struct story {
	const char *type;
	struct shot shots[7];
	const char *pattern;
	uint32_t cache_line;
};

static void check_story(const struct story *story)
{
	const struct dws_report_options options = { .cache_line = story->cache_line, .jobs = 1 };
	struct scene scene cleanup_scene = open_scene("probed-new", &options, story->shots);
	const struct dws_suggestion *got = suggestion_for(scene.report, story->type);
	const char *text =
		text_of("%.3f %.3f/%s", got->before->per_visit, got->before->in_all, got->summary);

	for (size_t i = 0; i < got->remark_count; i++)
		text = text_of("%s/%s", text, got->remarks[i]);
	ck_assert_msg(
		!fnmatch(story->pattern, text_of("%s/.", text), FNM_PATHNAME | FNM_LEADING_DIR),
		"'%s' does not match: %s", story->pattern, text);
}

#define STORY_TEST(name, stories)            \
	START_TEST(name)                     \
	{                                    \
		check_story(&(stories)[_i]); \
	}                                    \
	END_TEST

#define COUNTED(function, nth, weight, ...) \
	AT(function, nth, weight, .event = ACCESSES, __VA_ARGS__)
#define MISSED(function, nth, weight, ...) AT(function, nth, weight, .event = MISSES, __VA_ARGS__)

static const struct story visits[] = {
	/* A member that is sampled at all near a hot one has at least half of its chance. */
	{ "sparse", { AT("a_b_c", 0, 64), AT("a_b_c", 1, 48) }, "1.750 1.750" },
	{ "sparse", { AT("a_b_c", 0, 64), AT("a_b_c", 1, 1) }, "1.500 1.500" },
	{ "sparse", { AT("a_b_c", 0, 125), AT("a_b_c", 1, 1) }, "1.008 1.008" },
	{ "sparse", { AT("a_b_c", 0, 1000), AT("a_b_c", 1, 1) }, "1.000 1.000" },
	{ "sparse", { AT("a_b_c", 0, 64), AT("a_b_c", 1, 48), AT("a_b_c", 2, 32) }, "2.250 2.250" },
	/* So has an unsampled one in the same line, which a quarter of the starts cut off. */
	{ "sparse", { AT("a_near", 0, 1) }, "1.125 1.125" },
	{ "sparse", { AT("a_near", 2, 1) }, "1.125 1.125" },
	{ "sparse", { AT("b_beside", 0, 1) }, "1.125 1.125" },
	{ "sparse", { AT("a_far_near", 0, 1) }, "1.000 1.000" },
	/* A visit ends after more than 256 bytes without a sample. */
	{ "sparse", { AT("stretched", 0, 1), AT("stretched", 64, 1) }, "2.000 2.000" },
	{ "sparse", { AT("stretched", 64, 3), AT("stretched", 129, 1) }, "1.000 1.333" },
	/* Samples of one member add up, but counted accesses do so only within an instruction. */
	{ "sparse",
	  { AT("update_a_b", 0, 2), AT("update_a_b", 1, 2), AT("update_a_b", 2, 3) },
	  "1.750 1.750" },
	{ "sparse",
	  { COUNTED("update_a_b", 0, 2), COUNTED("update_a_b", 1, 2), COUNTED("update_a_b", 2, 8) },
	  "1.250 1.250" },
	{ "sparse",
	  { COUNTED("a_b_c", 0, 3),
	    COUNTED("a_b_c", 0, 5, .pid = SCENE_OTHER_PID, .tid = SCENE_OTHER_PID),
	    COUNTED("a_b_c", 1, 2) },
	  "1.250 1.250" },
	/* Accesses weigh a tenth, and misses have their full weight once 0.5% of accesses miss. */
	{ "sparse",
	  { COUNTED("a_b_c", 0, 500), COUNTED("a_b_c", 1, 500), COUNTED("only_c", 0, 1000),
	    MISSED("only_c", 0, 5) },
	  "1.083 1.182" },
	{ "sparse",
	  { COUNTED("a_b_c", 0, 500), COUNTED("a_b_c", 1, 500), COUNTED("only_c", 0, 1000),
	    MISSED("only_c", 0, 100) },
	  "1.045 1.095" },
	/* A first element stands for all of a short array, and is far away in a long one. */
	{ "sparse", { COUNTED("arrays", 0, 1, .low_bits = 16) }, "1.250 1.250" },
	{ "sparse", { COUNTED("arrays", 1, 1, .low_bits = 16 + 1) }, "1.000 1.000" },
	{ "sparse", { COUNTED("arrays", 2, 1, .low_bits = 16) }, "1.750 1.750" },
	{ "sparse", { COUNTED("arrays", 3, 1), COUNTED("arrays", 5, 1) }, "2.000 2.000" },
	{ "sparse", { COUNTED("arrays", 4, 1), COUNTED("arrays", 5, 1) }, "1.500 1.500" },
	{ "sparse", { AT("near_and_small", 0, 1) }, "1.500 1.500" },
	/* A flexible array has no end, and its elements stay where they are. */
	{ "tailed", { COUNTED("tail", 0, 1), COUNTED("tail", 1, 1) }, "1.125 1.125" },
	{ "tailed", { COUNTED("tail", 0, 1), COUNTED("tail", 2, 1) }, "2.000 2.000" },
};

STORY_TEST(weighs_the_members_of_each_visit, visits)

/* Samples of the member at @at, in an object that starts @start bytes into a line. */
#define SEEN(count, function, nth, start, at, ...)                                          \
	{ (count), (function), UINT64_C(4) * (nth), .address = SCENE_HEAP + (start) + (at), \
	  __VA_ARGS__ }
#define A(count, start, ...) SEEN(count, "a_near", 0, start, 0, __VA_ARGS__)
#define BYTES(count, start) \
	SEEN(count, "both_bytes", 0, start, 0), SEEN(count, "both_bytes", 1, start, 61)
#define A_NEAR(a_bits, near_bits)                      \
	COUNTED("a_near", 0, 8, .low_bits = (a_bits)), \
		COUNTED("a_near", 2, 8, .low_bits = (near_bits))

/* From a start of 40 on, a and near lie in two lines. */
static const struct story starts[] = {
	{ "sparse", { A(7, 40) }, "1.125 */*/*any multiple of 16 bytes*" },
	{ "sparse", { A(8, 40) }, "1.500 */*/*start 40 bytes into*" },
	{ "sparse", { A(8, 40, .event = FAULTS) }, "1.500 */*/*start 40 bytes into*" },
	{ "sparse", { A(4, 0), A(2, 32), A(2, 48) }, "1.125 */*/*at multiples of 16 bytes." },
	{ "sparse", { A(6, 8), A(2, 48) }, "1.125 */*/*at multiples of 8 bytes." },
	/* A start counts only if the alignment allows it, and over 0.5% of the objects have it. */
	{ "sparse", { A(4, 4), A(4, 40) }, "1.500 */*/*start 40 bytes into*" },
	{ "sparse", { A(199, 0), A(1, 40) }, "1.000 */*/*start 0 bytes into*" },
	{ "sparse", { A(198, 0), A(1, 40) }, "1.003 */*/*at multiples of 8 bytes." },
	/* Without its file, nothing tells whether a fault has more than the address of its page. */
	{ "remote", { { 8, NULL, 0x1234, FAULTS, .variable = "remote" } }, "*/*/*are assumed to*" },
	/* Starts in one sixteenth of a line count as the first of them. */
	{ "bytes", { BYTES(2, 2), BYTES(2, 3) }, "1.000 */*/*start 2 bytes into*" },
	{ "bytes", { BYTES(2, 2), BYTES(2, 4), BYTES(4, 7) }, "1.750 */*/*multiples of 2 bytes." },
	{ "bytes", { BYTES(2, 2), BYTES(2, 3) }, "2.000 */*/*multiples of 1 bytes.", 8 },
	/* An exact profile spreads an instruction over the starts that its low bits allow. */
	{ "sparse", { A_NEAR(1, 1) }, "1.375 */*/*at multiples of 8 bytes." },
	{ "sparse", { A_NEAR(64 + 40, 16 + 8) }, "1.625 */*/*at multiples of 8 bytes." },
	{ "sparse",
	  { A_NEAR(64 + 16, 64 + 40), A_NEAR(64 + 48, 64 + 8) },
	  "1.500 */*/*of 16 bytes." },
	{ "sparse",
	  { A_NEAR(64 + 40, 64 + 24), MISSED("a_near", 2, 4, .low_bits = 64 + 24) },
	  "1.045 *" },
	{ "sparse", { A(1, 0) }, "0.000 0.000/The size of a cache line is no power*/.", 4 },
	{ "sparse", { A(1, 0) }, "0.000 0.000/The size of a cache line is no power*/.", 48 },
};

STORY_TEST(finds_where_objects_start, starts)

#define FOUR(count, weight, ...)                                             \
	{ (count), "all_four", 0, .period = (weight), __VA_ARGS__ },         \
		{ (count), "all_four", 4, .period = (weight), __VA_ARGS__ }, \
		{ (count), "all_four", 8, .period = (weight), __VA_ARGS__ }, \
	{                                                                    \
		(count), "all_four", 12, .period = (weight), __VA_ARGS__     \
	}
#define FEWER "This order touches 75% fewer cache lines"
#define ON_A_LINE "Objects are assumed to start on a cache line*"
#define NO_ACCESS(weight) AT("only_c", 1, weight)

static const struct story summaries[] = {
	{ "four",
	  { FOUR(5, 1) },
	  "4.000 4.000/" FEWER ". The type has 100.0% of cycles:pp, so it may save about 75% of "
	  "that event./" ON_A_LINE "/Check what depends*/." },
	{ "four", { FOUR(5, 1), AT("only_c", 0, 60) }, "*/*has 25.0% of*save about 19% of*" },
	{ "four", { FOUR(5, 1), AT("only_c", 0, 980) }, "*/*has 2.0% of*" },
	{ "four",
	  { FOUR(5, 1), AT("only_c", 0, 1980) },
	  "*/Expect little gain. " FEWER ", but the type has only 1.00% of cycles:pp." },
	{ "four",
	  { FOUR(4, 1) },
	  "*/Record for longer. " FEWER ", but it rests on only 16 samples." },
	{ "holey",
	  { AT("second_word", 0, 1) },
	  "*/Record for longer. This order makes an object 12% smaller, * only 1 sample." },
	/* Misses decide if they are known. Counted events need no number of samples. */
	{ "four",
	  { FOUR(1, 25000, .event = ACCESSES), MISSED("all_four", 0, 494) },
	  "*/Expect no gain. " FEWER ", but only 0.49% of the type's accesses miss the cache." },
	{ "four",
	  { FOUR(1, 50, .event = ACCESSES), MISSED("all_four", 0, 1) },
	  "*/*100.0% of misses*" },
	{ "four", { FOUR(1, 1, .event = ACCESSES) }, "*/*100.0% of accesses*" },
	{ "four",
	  { FOUR(99, 1, .source = LOAD_FROM(L1)), AT("all_four", 0, 1, .source = LOAD_FROM(L3)) },
	  "*/Expect no gain. * only 0.25% of*" },
	/* Otherwise the first event in which the type has its highest share decides. */
	{ "four", { FOUR(5, 1), AT("all_four", 0, 1, .event = WATCH) }, "*/*100.0% of cycles:pp*" },
	{ "four",
	  { FOUR(5, 9, .event = CLOCK, .exact = true), AT("only_c", 0, 1000) },
	  "*/*100.0% of cpu-clock*/" ON_A_LINE "/A timer cannot*/Check*/." },
	/* The untyped samples must outweigh the typed ones, and four times those of the type. */
	{ "four", { FOUR(5, 1), NO_ACCESS(80) }, "*/*/" ON_A_LINE },
	{ "four", { FOUR(5, 1), NO_ACCESS(81) }, "*/*/80% of cycles:pp has no type*" },
	{ "four", { FOUR(5, 1), AT("only_c", 0, 80), NO_ACCESS(100) }, "*/*/" ON_A_LINE },
	/* A gain that only some of the assumed starts have is none. */
	{ "bytes",
	  { AT("both_bytes", 0, 1), AT("both_bytes", 1, 1) },
	  "1.750 1.750/Nothing is to be gained*/*/If each object * would touch 1.00./." },
	{ "bytes", { BYTES(10, 4) }, "2.000 2.000/This order touches 50% fewer*/Data*/Check*/." },
	/* No unit has the code of a sample that only its address has typed. */
	{ "remote",
	  { IN("remote", 0), IN("remote", 128) },
	  "2.000 2.000/Record for longer. This order touches 50% fewer*" },
};

STORY_TEST(sums_up_the_advice, summaries)

#define WRITE_SENT(count, ...) SEEN(count, "duplex", 0, 0, 0, __VA_ARGS__)
#define READ_SENT(count, ...) SEEN(count, "duplex", 1, 0, 0, __VA_ARGS__)
#define WRITE_RECEIVED(...) SEEN(8, "duplex", 2, 0, 8, __VA_ARGS__)
#define READ_RECEIVED(...) SEEN(8, "duplex", 3, 0, 8, __VA_ARGS__)
#define READ_LIMIT(count, start, ...) SEEN(count, "duplex", 5, start, 120, __VA_ARGS__)
#define WRITE_SLOT(nth, ...) SEEN(8, "any_slot", 1, 0, 128 + 8 * (nth), __VA_ARGS__)
#define DONE(nth, ...) SEEN(8, "duplex", nth, 0, 144, __VA_ARGS__)
#define JOINED "*/*This order touches*"
#define APART "*/Nothing is to be gained*/*/."
#define PARTED(remarks) "*/This layout parts*/*/" remarks "/The type is now aligned to 64 *"

static const struct story rivals[] = {
	/* Members in two lines are joined, unless one CPU writes one as another uses the other. */
	{ "duplex", { WRITE_SENT(1, .period = 8), READ_LIMIT(8, 0, ON(1)) }, APART },
	{ "duplex", { READ_LIMIT(8, 0, ON(1)), WRITE_SENT(1, .period = 8) }, APART },
	{ "duplex",
	  { { 1, "a_near", 4, .address = 8 }, WRITE_SENT(8), READ_LIMIT(8, 0, ON(1)) },
	  APART },
	{ "duplex", { WRITE_SENT(8), READ_LIMIT(8, 0) }, JOINED },
	{ "duplex", { READ_SENT(8), READ_LIMIT(8, 0, ON(1)) }, JOINED },
	{ "duplex", { WRITE_SENT(8), READ_LIMIT(8, 192, ON(1)) }, JOINED },
	{ "duplex", { WRITE_SENT(8), READ_LIMIT(8, 0, ON(1), .time = 1000000000) }, JOINED },
	{ "duplex", { WRITE_SENT(8), READ_LIMIT(8, 0, ON(1), .pid = SCENE_OTHER_PID) }, JOINED },
	{ "duplex",
	  { WRITE_SENT(8, .event = FAULTS), READ_LIMIT(8, 0, ON(1), .event = FAULTS) },
	  JOINED },
	/* Other uses of the object in between do not hide the writer. */
	{ "duplex", { WRITE_SENT(4, ON(1)), WRITE_SENT(4), READ_LIMIT(8, 0) }, APART },
	{ "duplex",
	  { WRITE_SENT(1, .period = 40), READ_SENT(40), READ_LIMIT(1, 0, ON(1), .period = 80) },
	  APART },
	/* A member that is hardly ever written is only being initialised. */
	{ "duplex", { WRITE_SENT(1), READ_SENT(15), READ_LIMIT(16, 0, ON(1)) }, JOINED },
	{ "duplex",
	  { WRITE_SENT(1), READ_SENT(14), READ_LIMIT(1, 0, ON(1), .period = 15) },
	  APART },
	/* Each pair that shares a line is named once. */
	{ "duplex",
	  { WRITE_SENT(8), READ_LIMIT(8, 0, ON(2)), WRITE_RECEIVED(ON(1)), READ_RECEIVED(ON(1)) },
	  PARTED("One CPU writes sent or received while another uses the other: they no longer "
		 "share a line.") },
	{ "duplex", { WRITE_SLOT(1), DONE(7, ON(1)) }, PARTED("One CPU writes slots or done *") },
	{ "duplex", { DONE(6), WRITE_SLOT(1, ON(1)) }, PARTED("One CPU writes slots or done *") },
	{ "duplex",
	  { WRITE_SLOT(1), DONE(7, ON(1)), WRITE_SENT(8), READ_RECEIVED(ON(1)) },
	  PARTED("One CPU writes slots or done */One CPU writes sent or received *") },
	/* Only members that both have several writers may stay together. */
	{ "duplex",
	  { WRITE_SENT(8), WRITE_SENT(8, ON(1)), READ_RECEIVED(ON(2)) },
	  PARTED("One CPU writes sent or received *") },
	{ "duplex",
	  { WRITE_SENT(8), WRITE_SENT(8, ON(1)), WRITE_RECEIVED(), WRITE_RECEIVED(ON(1)) },
	  APART },
	{ "duplex", { WRITE_SLOT(0), WRITE_SLOT(1, ON(1)) }, "*/Nothing*/*/*inside one member*/." },
	/* A rival in the same line may be in the next object, or in one of another type. */
	{ "duplex",
	  { SEEN(8, "duplex", 6, 8, 144), SEEN(8, "duplex", 1, 160, 0, ON(1)) },
	  PARTED("Different CPUs use neighbouring objects*") },
	{ "duplex", { WRITE_SENT(8), SEEN(8, "only_c", 0, 0, 16, ON(1)) }, APART },
	{ "duplex", { READ_SENT(8), SEEN(8, "update_a_b", 1, 0, 16, ON(1)) }, APART },
	{ "duplex",
	  { DONE(6), SEEN(8, "any_slot", 1, 24, 128, ON(1)) },
	  PARTED("Different CPUs*") },
	{ "duplex",
	  { WRITE_SENT(8), SEEN(8, "duplex", 3, 4, 8, ON(1)) },
	  PARTED("Different CPUs*") },
	/* An attribute that aligns a member to a line parts the written members around it. */
	{ "fenced", { AT("fenced", 1, 1), AT("fenced", 3, 1) }, JOINED },
	{ "fenced", { COUNTED("fenced", 0, 1), COUNTED("fenced", 3, 1) }, APART },
	{ "fenced", { COUNTED("fenced", 1, 1), COUNTED("fenced", 2, 1) }, APART },
};

STORY_TEST(keeps_apart_what_cpus_use_at_once, rivals)

START_TEST(tells_where_each_member_goes)
{
	struct scene scene cleanup_scene = open_scene(
		"probed-new", NULL, SHOTS(AT("start_and_half", 0, 3), AT("start_and_half", 1, 1)));
	const struct dws_suggestion *got = suggestion_for(scene.report, "listed");
	const char *old = "";

	ck_assert_int_eq(dws_report_suggest(scene.report, got->type_id, "start", &got, NULL), 0);
	ck_assert_str_eq(places_of(got), "start@0 half@8 low@10.0 high@10.3 cold@12 /136");
	for (size_t i = 0; i < got->member_count; i++)
		old = text_of("%s %" PRIu64, old, got->members[i]->old_offset);
	ck_assert_str_eq(old, " 0 128 130 130 8");
	ck_assert_str_eq(got->declaration,
			 "struct listed {\n"
			 "\tlong start;                             /*    0  75.0% */\n"
			 "\tstruct {\n"
			 "\t\tshort half;\n"
			 "\t\tunsigned char low:3;\n"
			 "\t\tunsigned char high:2;\n"
			 "\t};                                      /*    8  25.0% */\n"
			 "\tchar cold[120];                         /*   12 */\n"
			 "};\n");
}
END_TEST

START_TEST(members_stay_where_there_is_no_advice)
{
	struct scene scene cleanup_scene =
		open_scene("probed-new", &(struct dws_report_options){ .cache_line = 4 },
			   SHOTS(AT("start_and_half", 0, 1)));
	const struct dws_suggestion *got = suggestion_for(scene.report, "listed");

	ck_assert_str_eq(places_of(got), "start@0 cold@8 half@128 low@130.0 high@130.3 /136");
	ck_assert_uint_eq(got->members[2]->old_offset, 128);
}
END_TEST

START_TEST(a_shared_header_stays_whole)
{
	struct scene scene cleanup_scene = open_scene(
		"probed-new", NULL, SHOTS(AT("kind_and_hot", 0, 1), AT("kind_and_hot", 1, 1)));
	const struct dws_suggestion *got = suggestion_for(scene.report, "headed");

	ck_assert_int_eq(dws_report_suggest(scene.report, got->type_id, "kind", &got, NULL), 0);
	ck_assert_str_eq(places_of(got), "kind@0 count@8 hot@16 cold@24 /192");
	ck_assert_str_eq(
		got->remarks[1],
		"The members up to count stay at the start, as header starts with them too.");
}
END_TEST

UNIT_SUITE(tcase)
{
	use_recordings(tcase);
	tcase_add_loop_test(tcase, weighs_the_members_of_each_visit, 0, ARRAY_SIZE(visits));
	tcase_add_loop_test(tcase, finds_where_objects_start, 0, ARRAY_SIZE(starts));
	tcase_add_loop_test(tcase, sums_up_the_advice, 0, ARRAY_SIZE(summaries));
	tcase_add_loop_test(tcase, keeps_apart_what_cpus_use_at_once, 0, ARRAY_SIZE(rivals));
	tcase_add_test(tcase, tells_where_each_member_goes);
	tcase_add_test(tcase, members_stay_where_there_is_no_advice);
	tcase_add_test(tcase, a_shared_header_stays_whole);
}
