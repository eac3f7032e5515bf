// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* To kselftest, a subject is a collection, and each group of its tests is one program in that. */
#include <string.h>

#include "harness/run/run.h"

static const char *group_of(const struct planned *test)
{
	const char *name = test->line.name;

	return strchr(name, '/') ? format("%.*s", (int)strcspn(name, "/"), name) : "tests";
}

static GPtrArray *list_groups(const GPtrArray *tests)
{
	GPtrArray *groups = g_ptr_array_new();

	array_for_each(const struct planned, test, tests)
		if (!strings_have(groups, group_of(test)))
			g_ptr_array_add(groups, (char *)group_of(test));
	return groups;
}

const char *kselftest_command(const struct run *run, const GPtrArray *tests)
{
	g_autoptr(GString) command = g_string_new("with_gnu_sed ../run_kselftest.sh");
	g_autoptr(GPtrArray) groups = list_groups(tests);

	array_for_each(const char, group, groups)
		g_string_append_printf(command, " -t %s:%s.sh", run->build->subject->collection,
				       group);
	return g_intern_string(command->str);
}

/* Writes a test's log and result. Returns false if the test failed. */
static bool put_result(GString *out, unsigned int number, const struct result *result)
{
	g_auto(GStrv) lines = g_strsplit(result->log, "\n", 0);

	for (char **line = lines; *line && line[1]; line++)
		g_string_append_printf(out, "# # %s\n", *line);
	g_string_append_printf(out, "# %s %u %s", result->outcome == OUTCOME_FAIL ? "not ok" : "ok",
			       number, result->name);
	if (*result->reason)
		g_string_append_printf(out, " # %s%s",
				       result->outcome == OUTCOME_SKIP ? "SKIP " : "",
				       result->reason);
	g_string_append_c(out, '\n');
	return result->outcome != OUTCOME_FAIL;
}

void kselftest_write(const struct run *run, const GPtrArray *tests, const char *path)
{
	g_autoptr(GPtrArray) sorted = g_ptr_array_copy((GPtrArray *)tests, NULL, NULL),
			     groups = NULL;
	g_autoptr(GString) out = g_string_new(NULL);
	unsigned int number = 0;

	plan_sort_by_name(sorted);
	groups = list_groups(sorted);
	g_string_printf(out, "TAP version 13\n1..%u\n", groups->len);
	array_for_each(const char, group, groups) {
		const char *program =
			format("selftests: %s: %s.sh", run->build->subject->name, group);
		g_autoptr(GString) inner = g_string_new(NULL);
		unsigned int count = 0;
		bool passed = true;

		array_for_each(const struct planned, test, sorted)
			if (g_str_equal(group_of(test), group))
				passed &= put_result(inner, ++count, &test->result);
		g_string_append_printf(out, "# %s\n# KTAP version 1\n# 1..%u\n%s%s %u %s\n",
				       program, count, inner->str, passed ? "ok" : "not ok",
				       ++number, program);
	}
	save_file(path, out->str, -1);
}
