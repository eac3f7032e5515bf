// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The verdict on a change: its size in absolute terms, and whether it is more than noise. */
#include "cases/unit/support/suggested.h"

#define MS 1000000
#define SHARED(count) { "read_limit", .samples = (count), .misses = (count) }
#define SETTLED(count) { "use_settled", .samples = (count), .misses = (count) }

static struct sampled open_steps(const char *name, enum step_event event, const struct step *steps)
{
	return open_sampled(record_steps(name, event, steps),
			    (struct dws_report_options){ .no_shift = true });
}

static const struct dws_changes *changes_of(struct sampled *new, struct sampled *old, size_t event,
					    const char *type)
{
	const struct dws_changes *changes;

	ck_assert_int_eq(dws_report_changes(new->report, old->report, event, type, &changes), 0);
	return changes;
}

/* The noise is 2.576 times the root of all samples, and one more. */
static const struct {
	unsigned int before, after;
	uint64_t noise;
	enum dws_trend trend;
} pairs[] = {
	{ 200, 200, 52, DWS_TREND_UNCLEAR }, { 226, 174, 52, DWS_TREND_UNCLEAR },
	{ 227, 173, 52, DWS_TREND_LESS },    { 173, 227, 52, DWS_TREND_MORE },
	{ 8, 1, 8, DWS_TREND_UNCLEAR },
};

START_TEST(tells_a_change_from_noise)
{
	struct sampled old cleanup_sampled =
		open_steps("old", STEPS_CLOCK, STEPS(SHARED(pairs[_i].before)));
	struct sampled new cleanup_sampled =
		open_steps("new", STEPS_CLOCK, STEPS(SHARED(pairs[_i].after)));
	const struct dws_changes *changes = changes_of(&new, &old, 0, NULL);

	ck_assert_int_eq(changes->in_nanoseconds, true);
	ck_assert_int_eq(changes->exact, false);
	ck_assert_uint_eq(changes->whole->before, (uint64_t)pairs[_i].before * MS);
	ck_assert_uint_eq(changes->whole->samples_after, pairs[_i].after);
	ck_assert_uint_eq(changes->whole->noise / MS, pairs[_i].noise);
	ck_assert_int_eq(changes->whole->trend, pairs[_i].trend);
}
END_TEST

START_TEST(a_type_costs_less_though_its_share_rises)
{
	struct sampled old cleanup_sampled =
		open_steps("old", STEPS_CLOCK, STEPS(SHARED(150), SETTLED(200)));
	struct sampled new cleanup_sampled = open_steps("new", STEPS_CLOCK, STEPS(SHARED(90)));
	const struct dws_changes *all = changes_of(&new, &old, 0, NULL);
	const struct dws_changes *one = changes_of(&new, &old, 0, "shared");

	ck_assert_uint_eq(all->type_count, 2);
	ck_assert_str_eq(all->types[0]->type, "struct settled");
	ck_assert_uint_eq(all->types[0]->after, 0);
	ck_assert_uint_eq(one->type_count, 1);
	ck_assert_str_eq(one->types[0]->type, "struct shared");
	ck_assert_uint_eq(one->types[0]->before - one->types[0]->after, 60 * MS);
	ck_assert_int_eq(one->types[0]->trend, DWS_TREND_LESS);
	ck_assert_uint_eq(one->whole->samples_before, 350);
}
END_TEST

START_TEST(exact_counts_have_no_noise)
{
	struct sampled old cleanup_sampled =
		open_steps("old", STEPS_EXACT, STEPS(SHARED(500), SETTLED(7)));
	struct sampled new cleanup_sampled =
		open_steps("new", STEPS_EXACT, STEPS(SHARED(499), SETTLED(7)));
	struct sampled timed cleanup_sampled = open_steps("timed", STEPS_CLOCK, STEPS(SHARED(1)));
	const struct dws_changes *misses = changes_of(&new, &old, 1, NULL);

	ck_assert_int_eq(misses->exact, true);
	ck_assert_int_eq(misses->in_nanoseconds, false);
	ck_assert_uint_eq(misses->whole->after, 506);
	ck_assert_uint_eq(misses->whole->noise, 0);
	ck_assert_int_eq(misses->whole->trend, DWS_TREND_LESS);
	ck_assert_int_eq(misses->types[1]->trend, DWS_TREND_UNCLEAR);
	ck_assert_int_eq(changes_of(&new, &old, 0, NULL)->whole->trend, DWS_TREND_UNCLEAR);
	ck_assert_int_eq(dws_report_changes(new.report, timed.report, 0, NULL, &misses), -ENOENT);
	ck_assert_int_eq(dws_report_changes(new.report, old.report, 2, NULL, &misses), -ENOENT);
}
END_TEST

UNIT_SUITE(tcase)
{
	use_recordings(tcase);
	tcase_add_loop_test(tcase, tells_a_change_from_noise, 0, ARRAY_SIZE(pairs));
	tcase_add_test(tcase, a_type_costs_less_though_its_share_rises);
	tcase_add_test(tcase, exact_counts_have_no_noise);
}
