// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* What a digest tells of the routines of fixtures/routines.S, whether analysed or sketched. */
#include "cases/unit/support/failing_alloc.h"
#include "cases/unit/support/objects.h"
#include "cases/unit/support/recorded.h"
#include "lib/digest/digest.h"

#define ROUTINES FIXTURE("profiled/routines")

/* An answer has the routine's parts and accesses, relative to the symbol, and then the landing. */
static const struct question {
	const char *symbol;
	uint64_t offset;
	const char *sketched;
	const char *analysed; /* NULL if it is the same */
} questions[] = {
	{ "lone", 4, "-4..0 0..8 8..12 [0] after 0", "0..8 [0] after 0" },
	{ "lone.cold.1", 0, "0..4 4..12 12..16 [4] in doubt", "0..4 [] in doubt" },
	{ "lone", 2, "inside an instruction", NULL },
	{ "constant", 0, "outside", NULL },
	{ "with_data", 8, "0..12 [0] in doubt", NULL },
	/* Each namesake gets both cold parts, but a cold part belongs to the one jumping to it. */
	{ "first_cold", 0, "-12..-4 0..4 136..140 [] after none", "0..4 [] in doubt" },
	{ "second_cold", 0, "-136..-132 -8..0 0..4 [] after none", "0..4 [] in doubt" },
	/* A call of abort() ends its path, and one of the program's own function does not. */
	{ "stops", 12, "0..40 [0 12 24 32] after 0", NULL },
	{ "stops", 24, "0..40 [0 12 24 32] in doubt", NULL },
	{ "stops", 36, "0..40 [0 12 24 32] after 32", NULL },
	{ "splits.cold", 0, "-24..-8 0..12 [-24 -16 4] after -24", NULL },
};

#define QUESTIONS ARRAY_SIZE(questions)

struct asked {
	struct dws_object *object;
	struct digests digests;
	const struct point *points[QUESTIONS];
};

static uint64_t addresses[QUESTIONS];

static void find_symbols(void)
{
	for (size_t i = 0; i < QUESTIONS; i++)
		addresses[i] = symbol_value(ROUTINES, questions[i].symbol);
}

static void ask(struct asked *asked, size_t first, size_t end)
{
	for (size_t i = first; i < end; i++)
		asked->points[i] = point_of(&asked->digests, addresses[i] + questions[i].offset);
	/* A point before all code must not keep the later ones from their answers. */
	ck_assert_ptr_nonnull(point_of(&asked->digests, 0));
}

static void open_asked(struct asked *asked, bool sketches, size_t count)
{
	ck_assert_int_eq(object_open_outline(ROUTINES, NULL, NULL, &asked->object, NULL), 0);
	if (!sketches)
		ck_assert_int_eq(object_read_units(asked->object, NULL), 0);
	digests_open(&asked->digests, asked->object, sketches);
	ck_assert_int_eq(points_start(&asked->digests, NULL), 0);
	ask(asked, 0, count);
}

static void close_asked(struct asked *asked)
{
	digests_close(&asked->digests);
	dws_object_close(asked->object);
}

static const char *answer_of(const struct point *point, uint64_t base)
{
	const char *parts = "", *accesses = "";

	if (point->status != POINT_ANSWERED)
		return (const char *[]){ "waiting", "", "outside",
					 "inside an instruction" }[point->status];
	vec_for_each(part, &point->digest->parts)
		parts = text_of("%s%d..%d ", parts, (int)(part->start - base),
				(int)(part->end - base));
	vec_for_each(access, &point->digest->accesses)
		accesses =
			text_of("%s%s%d", accesses, *accesses ? " " : "", (int)(access->pc - base));
	return text_of("%s[%s] %s", parts, accesses,
		       point->landing.preceding == PRECEDING_IN_DOUBT ?
			       "in doubt" :
		       point->landing.preceding == PRECEDING_NONE ?
			       "after none" :
			       text_of("after %d", (int)(point->landing.access - base)));
}

static void assert_answers(const struct asked *asked)
{
	ck_assert_int_eq(has_waiting_points(&asked->digests), false);
	for (size_t i = 0; i < QUESTIONS; i++) {
		const char *analysed = asked->digests.sketches ? NULL : questions[i].analysed;

		ck_assert_str_eq(answer_of(asked->points[i], addresses[i]),
				 analysed ?: questions[i].sketched);
	}
}

/* The later questions come in a second call, and some of them find the landings of the first. */
START_TEST(answers_the_points_of_several_files)
{
	struct asked sketched cleanup(close_asked), analysed cleanup(close_asked);
	struct digests *const both[] = { &sketched.digests, &analysed.digests };

	open_asked(&sketched, true, 1);
	open_asked(&analysed, false, 1);
	ck_assert_int_eq(answer_points(both, 2, 1, _i), true);
	ck_assert_uint_eq(analysed.points[0]->digest->landings.count, _i ? 2 : 0);
	ask(&sketched, 1, QUESTIONS);
	ask(&analysed, 1, QUESTIONS);
	ck_assert_int_eq(answer_points(both, 2, 1, _i), true);
	assert_answers(&sketched);
	assert_answers(&analysed);
}
END_TEST

/* A report without types reads the units as soon as it is asked for a source line. */
START_TEST(a_sketch_is_the_same_once_the_units_are_read)
{
	struct asked asked cleanup(close_asked);

	open_asked(&asked, true, QUESTIONS);
	ck_assert_int_eq(object_read_units(asked.object, NULL), 0);
	ck_assert_int_eq(answer_points((struct digests *[]){ &asked.digests }, 1, 1, false), true);
	assert_answers(&asked);
}
END_TEST

START_TEST(a_range_of_accesses_excludes_its_end)
{
	static const struct digest_access all[] = { { .pc = 0 }, { .pc = 4 }, { .pc = 8 } };
	const struct digest digest = { .accesses = { all, ARRAY_SIZE(all) } };

	ck_assert_uint_eq(accesses_in(&digest, (struct range){ 0, 8 }).count, 2);
	ck_assert_ptr_eq(accesses_in(&digest, (struct range){ 4, 8 }).at, &all[1]);
	ck_assert_ptr_null(accesses_in(&digest, (struct range){ 5, 8 }).at);
}
END_TEST

START_TEST(a_lack_of_memory_gives_no_wrong_digest)
{
	bool failed = true;

	for (unsigned long nth = 1; failed; nth++) {
		struct asked asked cleanup(close_asked);
		bool answered;

		open_asked(&asked, _i, QUESTIONS);
		fail_small_allocation(nth);
		answered = answer_points((struct digests *[]){ &asked.digests }, 1, 1, true);
		failed = allocation_failed();
		if (answered)
			assert_answers(&asked);
		else
			ck_assert_int_eq(failed, true);
	}
}
END_TEST

UNIT_SUITE(tcase)
{
	use_recordings(tcase);
	tcase_add_unchecked_fixture(tcase, find_symbols, NULL);
	tcase_add_loop_test(tcase, answers_the_points_of_several_files, 0, 2);
	tcase_add_test(tcase, a_sketch_is_the_same_once_the_units_are_read);
	tcase_add_test(tcase, a_range_of_accesses_excludes_its_end);
	tcase_add_loop_test(tcase, a_lack_of_memory_gives_no_wrong_digest, 0, 2);
}
