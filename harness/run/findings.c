// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Names a test's subtests, and the cause of its failure. */
#include "harness/run/findings.h"

#include <string.h>

#include "harness/guest/splat.h"
#include "harness/guest/tap.h"

#define KERNEL_LINE "kernel: "
#define KERNEL_REPORT "the kernel reported: "
/*
 * These patterns match what differs between runs or builds: a time limit, a CPU, a process, a line
 * number and an address.
 */
#define VARYING "^it printed: Bail out! +| after [0-9.e+]+ seconds"
#define VARYING_PROCESS "CPU: \\d+ PID: \\d+ |, CPU#\\d+: .*"
#define VARYING_IN_SPLAT "\\+0x\\w+/0x\\w+|(?<=\\.[chS]):\\d+| (0x)?[0-9a-f]{8,}\\b"

struct nested {
	struct subtest subtest;
	/* The depth of the outermost result that the subtest is known to belong to. */
	unsigned int depth;
};

static const char *name_of(const struct tap_result *result, const char *(*steady)(const char *))
{
	const char *name =
		result->name_length ? text("%.*s", result->name_length, result->name) : "unnamed";

	if (!steady)
		return name;
	if (result->reason && *result->reason && !name[strspn(name, G_CSET_DIGITS)])
		name = text("%s", result->reason);
	return steady(name);
}

/*
 * In TAP, a result follows those that are nested in it. It becomes a subtest itself only if it has
 * none, or if it failed and none of them did.
 */
static void add_result(GArray *found, const struct tap_result *result, const char *name)
{
	static const enum outcome outcomes[] = {
		[TAP_PASS] = OUTCOME_PASS, [TAP_FAIL] = OUTCOME_FAIL, [TAP_SKIP] = OUTCOME_SKIP
	};
	struct nested own = { { name, outcomes[result->outcome] }, result->depth };
	bool explained = false;

	for (guint i = found->len;
	     i-- && g_array_index(found, struct nested, i).depth > own.depth;) {
		struct nested *inner = &g_array_index(found, struct nested, i);

		inner->depth = own.depth;
		inner->subtest.name = text("%s/%s", own.subtest.name, inner->subtest.name);
		explained |= own.subtest.outcome != OUTCOME_FAIL ||
			     inner->subtest.outcome == OUTCOME_FAIL;
	}
	if (!explained)
		g_array_append_val(found, own);
}

GPtrArray *subtests_find(const char *log, const char *(*steady)(const char *name))
{
	g_autoptr(GArray) found = g_array_new(false, false, sizeof(struct nested));
	g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
	GPtrArray *subtests = g_ptr_array_new_with_free_func(g_free);
	g_autofree char *copy = g_strdup(log);
	struct tap_result result;

	for (char *rest = copy, *line; (line = strsep(&rest, "\n"));)
		if (tap_parse_result(line, &result))
			add_result(found, &result, name_of(&result, steady));
	for (guint i = 0; i < found->len; i++) {
		struct subtest subtest = g_array_index(found, struct nested, i).subtest;
		guint twins = GPOINTER_TO_UINT(g_hash_table_lookup(seen, subtest.name)) + 1;

		g_hash_table_insert(seen, (char *)subtest.name, GUINT_TO_POINTER(twins));
		if (twins > 1)
			subtest.name = text("%s (%u)", subtest.name, twins);
		g_ptr_array_add(subtests, g_memdup2(&subtest, sizeof(subtest)));
	}
	return subtests;
}

/* A line from the console of a dead guest lacks the "kernel: " prefix. */
const char *splat_title_in(const char *line)
{
	line += g_str_has_prefix(line, KERNEL_LINE) ? strlen(KERNEL_LINE) : 0;
	return is_splat_title(line) ? line : NULL;
}

/*
 * Appends the titles of later splats to @reason, which names only the first. A kernel that already
 * had the first splat at the base may have gained another.
 */
static char *with_later_splats(const char *reason, const char *log)
{
	g_autoptr(GRegex) process = g_regex_new(VARYING_PROCESS, G_REGEX_RAW, 0, NULL);
	g_auto(GStrv) lines = g_strsplit(strstr(reason, KERNEL_REPORT) ? log : "", "\n", 0);
	GString *all = g_string_new(NULL);
	g_autofree char *first = g_regex_replace_literal(process, reason, -1, 0, "", 0, NULL);

	g_string_append(all, first);
	for (char **line = lines; *line; line++) {
		g_autofree char *title = NULL;

		if (!g_str_has_prefix(*line, KERNEL_LINE) || !splat_title_in(*line))
			continue;
		title = g_regex_replace_literal(process, splat_title_in(*line), -1, 0, "", 0, NULL);
		if (!strstr(all->str, title))
			g_string_append_printf(all, "; %s", title);
	}
	return g_string_free(all, false);
}

const char *cause_find(const char *reason, const char *log, const GPtrArray *subtests)
{
	g_autofree char *whole = with_later_splats(reason, log);
	bool is_splat = strstr(reason, KERNEL_REPORT) || g_str_has_prefix(reason, "the guest");
	g_autoptr(GRegex) varying = g_regex_new(is_splat ? VARYING "|" VARYING_IN_SPLAT : VARYING,
						G_REGEX_RAW, 0, NULL);
	g_autofree char *steady = g_regex_replace_literal(varying, whole, -1, 0, "", 0, NULL);
	bool follows_subtests = g_str_has_prefix(reason, "exit status ") ||
				g_str_has_prefix(reason, "it printed: not ok");

	array_for_each(const struct subtest, subtest, subtests)
		if (subtest->outcome == OUTCOME_FAIL && follows_subtests &&
		    !strstr(reason, KERNEL_REPORT))
			return NULL;
	return text("%s", steady);
}
