// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Tells what a change fixed, what it broke, and what still fails. */
#include "harness/run/compare.h"

static bool passes_a_subtest(const struct result *result)
{
	array_for_each(const struct subtest, subtest, result->subtests)
		if (subtest->outcome == OUTCOME_PASS)
			return true;
	return false;
}

/* A test that skipped, or died before its first subtest, has no results that could get worse. */
static bool gave_no_answers(const struct result *result)
{
	return result->outcome == OUTCOME_SKIP || (result->cause && !result->subtests->len);
}

bool failed_at_base(const struct result *before, const struct result *now, const char *point)
{
	if (!before || g_str_equal(before->reason, REASON_NOT_RUN))
		return false;
	return result_fails_at(before, point) ||
	       (gave_no_answers(before) && !now->cause && passes_a_subtest(now));
}

static void add_strings(GPtrArray *to, const GPtrArray *from)
{
	g_ptr_array_extend(to, (GPtrArray *)from, NULL, NULL);
}

static void find_fixed(GPtrArray *fixed, const struct result *before, const struct result *now)
{
	g_autoptr(GPtrArray) then = result_points(before), still = result_points(now);

	/* A point that the test no longer reaches does not count as fixed. */
	if (now->outcome == OUTCOME_SKIP ||
	    (now->cause && g_strcmp0(now->cause, before->cause) != 0))
		return;
	if (before->outcome == OUTCOME_SKIP && (!still->len || passes_a_subtest(now)))
		g_ptr_array_add(fixed, (char *)text("it skipped: %s", before->reason));
	array_for_each(char, point, then)
		if (!strings_have(still, point))
			g_ptr_array_add(fixed, point);
}

/* A subtest that passed has broken too if it now skips, or is missing from a test that is @cut. */
static void find_lost_subtests(GPtrArray *broke, const struct result *before,
			       const struct result *now, bool cut)
{
	g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);

	array_for_each(struct subtest, subtest, now->subtests)
		g_hash_table_insert(by_name, (char *)subtest->name, subtest);
	array_for_each(const struct subtest, then, before->subtests) {
		const struct subtest *subtest = g_hash_table_lookup(by_name, then->name);

		if (then->outcome == OUTCOME_PASS &&
		    (subtest ? subtest->outcome == OUTCOME_SKIP : cut))
			g_ptr_array_add(broke, (char *)text("%s %s", then->name,
							    subtest ? "skips" : "is not reached"));
	}
}

static void compare_results(struct comparison *comparison, const struct result *before,
			    const struct result *now, bool unchanged)
{
	g_autoptr(GPtrArray) points = result_points(now), broke = g_ptr_array_new(),
			     fixed = g_ptr_array_new(), still = g_ptr_array_new();

	array_for_each(char, point, points)
		g_ptr_array_add(failed_at_base(before, now, point) ? still : broke, point);
	if (before && now->outcome == OUTCOME_SKIP && before->outcome != OUTCOME_SKIP)
		g_ptr_array_add(broke, (char *)text("it skips: %s", now->reason));
	if (before && !broke->len)
		find_lost_subtests(
			broke, before, now,
			now->cause || (unchanged && now->subtests->len < before->subtests->len));
	if (before && !g_str_equal(before->reason, REASON_NOT_RUN))
		find_fixed(fixed, before, now);
	if (fixed->len)
		add_strings(
			comparison_add(comparison, EFFECT_FIXED, now->name, g_ptr_array_ref(fixed))
				->still_failing,
			still);
	if (broke->len)
		comparison_add(comparison, EFFECT_BROKE, now->name, g_ptr_array_ref(broke));
	if (!fixed->len && !broke->len)
		comparison_add(comparison, EFFECT_UNCHANGED, now->name, g_ptr_array_ref(still));
}

void compare_records(struct comparison *comparison, const struct record *base,
		     const struct record *now, bool only_failed,
		     bool (*is_unchanged)(const char *name))
{
	array_for_each(const struct result, result, now->results)
		if (!g_str_equal(result->reason, REASON_NOT_RUN) &&
		    (!only_failed || result_failed(result)))
			compare_results(comparison, record_find(base, result->name), result,
					is_unchanged && is_unchanged(result->name));
}
