// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* A test may skip only where the committed list says so, and for the reason that it gives. */
#include <fnmatch.h>
#include <string.h>

#include "harness/guest/testlist.h"
#include "harness/support/edited.h"
#include "reports/losses.h"

#define VERSION "1"

/* One line of the list. Each field is a glob. */
struct allowance {
	const char *run, *test, *reason;
};

static GPtrArray *read_allowances(const char *path, GError **error)
{
	g_autoptr(GPtrArray) allowances = g_ptr_array_new_with_free_func(g_free);
	g_auto(GStrv) lines = NULL;

	if (!g_file_test(path, G_FILE_TEST_EXISTS))
		return g_steal_pointer(&allowances);
	lines = edited_versioned_lines(path, VERSION, error);
	for (unsigned int i = 0; lines && lines[i]; i++) {
		g_auto(GStrv) words = edited_words(lines[i]);
		g_autofree char *reason = NULL;
		struct allowance allowance;

		if (!words[0])
			continue;
		if (g_strv_length(words) < 3) {
			fail(error, "%s:%u: expected a run, a test and the reason that it prints",
			     path, i + 1);
			return NULL;
		}
		reason = g_strjoinv(" ", words + 2);
		allowance = (struct allowance){ text("%s", words[0]), text("%s", words[1]),
						text("%s", reason) };
		g_ptr_array_add(allowances, g_memdup2(&allowance, sizeof(allowance)));
	}
	return lines ? g_steal_pointer(&allowances) : NULL;
}

static bool is_allowed(const GPtrArray *allowances, const struct run *run, const struct test *test)
{
	g_auto(GStrv) words = edited_words(test->reason);
	g_autofree char *reason = g_strjoinv(" ", words);

	array_for_each(const struct allowance, allowance, allowances)
		if ((!fnmatch(allowance->run, run->name, 0) ||
		     !fnmatch(allowance->run, run_listed_name(run), 0)) &&
		    test_name_matches(allowance->test, test->name) &&
		    (g_str_equal(allowance->reason, reason) ||
		     !fnmatch(allowance->reason, reason, 0)))
			return true;
	return false;
}

void check_skips(struct gate *gate, const char *base_tree)
{
	const char *path = subject->skips;
	g_autoptr(GError) error = NULL;
	g_autoptr(GPtrArray) now = read_allowances(path, &error);
	g_autoptr(GPtrArray) then =
		base_tree ? read_allowances(text("%s/%s", base_tree, path), NULL) : NULL;
	g_autoptr(GPtrArray) losses = g_ptr_array_new();
	struct check *check;

	/* A subject may do without the list, but a change cannot get rid of it. */
	if (!subject_lists_skips() && !(base_tree && file_exists(text("%s/%s", base_tree, path))))
		return;
	if (now && !gate->counts[OUTCOME_SKIP])
		return;
	check = check_add(gate->checks, "skips", "runs");
	if (!now) {
		conclude(check, OUTCOME_FAIL, "%s", error->message);
		return;
	}
	array_for_each(const struct run, run, gate->runs) {
		array_for_each(const struct test, test, run->tests) {
			if (test->outcome != OUTCOME_SKIP)
				continue;
			if (!is_allowed(now, run, test))
				loss_add(losses, test->name, text("skips with '%s'", test->reason),
					 run->name);
			else if (then && !is_allowed(then, run, test))
				add_detail(check, "note: this change lets %s skip on %s: %s",
					   test->name, run->name, test->reason);
		}
	}
	losses_judge(check, losses, &gate->base, text("%s allows each", path));
	if (losses->len)
		add_detail(check,
			   "note: a skip that is to stay needs a line `RUN TEST REASON` in %s",
			   path);
}
