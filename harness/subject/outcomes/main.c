// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* perf-outcomes: turns a run of perf's tests into expected failures, or says what it changed. */
#include <stdio.h>

#include "harness/subject/outcomes/record.h"

#define USAGE                                                                                    \
	"usage: perf-outcomes expect RESULTS FILE    write a whole run's failures\n"             \
	"       perf-outcomes tolerate RESULTS FILE  the same for any run, such as the base's\n" \
	"       perf-outcomes report RESULTS COMMAND [BASE-RESULTS]"
#define POINTS_SHOWN 5

static const char *all_variants(const struct result *result)
{
	return text("%.*s@*", (int)strcspn(result->name, "@"), result->name);
}

/* The case's first variant if all of them fail @point, and else NULL. */
static const struct result *fails_throughout(const struct record *record, const char *pattern,
					     const char *point)
{
	const struct result *first = NULL;

	array_for_each(const struct result, result, record->results) {
		if (!g_pattern_match_simple(pattern, result->name))
			continue;
		if (!result_fails(result, point))
			return NULL;
		first = first ?: result;
	}
	return first;
}

static bool write_failures(const struct record *record, const char *path, GError **error)
{
	g_autoptr(GString) out = g_string_new("version 1\n");

	g_string_append_printf(out,
			       "# What perf fails on %s, from `make expected-failures`: see %s\n",
			       record->arch, "docs/perf.md");
	array_for_each(const struct result, result, record->results) {
		const char *pattern = all_variants(result);

		array_for_each(const char, point, result->failed) {
			const struct result *first = fails_throughout(record, pattern, point);

			if (!first || first == result)
				g_string_append_printf(out, "%s %s\n",
						       first ? pattern : result->name, point);
		}
	}
	return write_file(path, out->str, error);
}

static bool expect(const struct record *record, const char *path, GError **error)
{
	if (record->partial)
		return fail(error, "%s: only part of the tests ran; run them all first",
			    record->arch);
	array_for_each(const struct result, result, record->results)
		if (result->aborted)
			return fail(error, "%s: %s did not finish: %s", record->arch, result->name,
				    result->reason);
	if (!write_failures(record, path, error))
		return false;
	printf("wrote %s\n", path);
	return true;
}

/* How @one is worse than @other, in lines to print; none if it is not. */
static GPtrArray *worse(const struct result *one, const struct result *other)
{
	GPtrArray *points = g_ptr_array_new();

	if ((one->skipped && !other->skipped) || (one->aborted && !other->aborted))
		g_ptr_array_add(points, (char *)one->reason);
	array_for_each(char, point, one->failed)
		if (!other->skipped && !other->aborted && !result_fails(other, point))
			g_ptr_array_add(points, point);
	return points;
}

/* Prints under @label the tests that are worse in @one than in @other, and adds them to @names. */
static unsigned int list_worse(const char *label, const struct record *one,
			       const struct record *other, GHashTable *names)
{
	unsigned int count = 0;

	array_for_each(const struct result, result, one->results) {
		g_autoptr(GPtrArray) points =
			worse(result, record_find(other, result->name) ?: result);

		if (!points->len)
			continue;
		count++;
		g_hash_table_add(names, (char *)result->name);
		printf("  %-9s %s\n", label, result->name);
		for (unsigned int i = 0; i < MIN(points->len, POINTS_SHOWN); i++)
			printf("              %s\n", (const char *)points->pdata[i]);
		if (points->len > POINTS_SHOWN)
			printf("              and %u more\n", points->len - POINTS_SHOWN);
	}
	return count;
}

/* By case, as there are many: "types/casts (5)". */
static void list_unchanged(const struct record *record, GHashTable *changed)
{
	g_autoptr(GString) line = g_string_new(NULL);
	const char *previous = "";
	unsigned int variants = 0;
	size_t start = 0;

	array_for_each(const struct result, result, record->results) {
		const char *name = text("%.*s", (int)strcspn(result->name, "@"), result->name);

		if (g_hash_table_contains(changed, result->name))
			continue;
		if (!g_str_equal(name, previous)) {
			start = line->len;
			variants = 0;
		}
		g_string_append_printf(g_string_truncate(line, start), " %s (%u)", name,
				       ++variants);
		previous = name;
	}
	if (line->len)
		printf("  unchanged%s\n", line->str);
}

/* False if the patch broke a test. To skip what ran before is to break it. */
static bool compare(const struct record *base, const struct record *now)
{
	g_autoptr(GHashTable) changed = g_hash_table_new(g_str_hash, g_str_equal);
	unsigned int fixed, broke;

	printf("%s, against BASE:\n", now->arch);
	fixed = list_worse("fixed", base, now, changed);
	broke = list_worse("broke", now, base, changed);
	list_unchanged(now, changed);
	printf("%s: the patch fixed %u, broke %u and left %u unchanged\n", now->arch, fixed, broke,
	       now->results->len - g_hash_table_size(changed));
	return !broke;
}

static void report_expectations(const struct record *record, const char *command)
{
	unsigned int expected = 0, fixed = 0;

	array_for_each(const struct result, result, record->results) {
		expected += g_str_has_prefix(result->reason, "XFAIL ");
		if (g_str_has_prefix(result->reason, "XPASS ")) {
			printf("FIXED %s: %s: %s\n", record->arch, result->name,
			       result->reason + strlen("XPASS "));
			fixed++;
		}
	}
	if (fixed)
		printf("      to update the expected failures after a whole run: %s\n", command);
	if (expected)
		printf("%s: %s failed as expected, which counts as passing\n", record->arch,
		       text_count(expected, "test"));
}

static bool run(char **argv, GError **error)
{
	static struct record record, base;

	if (!record_read(&record, argv[2], error))
		return false;
	if (g_str_equal(argv[1], "expect"))
		return expect(&record, argv[3], error);
	if (g_str_equal(argv[1], "tolerate"))
		return write_failures(&record, argv[3], error);
	report_expectations(&record, argv[3]);
	return !argv[4] || (record_read(&base, argv[4], error) && compare(&base, &record));
}

int main(int argc, char **argv)
{
	g_autoptr(GError) error = NULL;
	bool done;

	if (argc < 4 || argc > 5 ||
	    !g_strv_contains(ARGV("expect", "tolerate", "report"), argv[1])) {
		fputs(USAGE "\n", stderr);
		return 2;
	}
	done = run(argv, &error);
	if (error)
		fprintf(stderr, "perf-outcomes: %s\n", error->message);
	return !done;
}
