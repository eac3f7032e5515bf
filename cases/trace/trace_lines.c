// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * `trace-lines VMLINUX WORK PATH... [-- QEMU ARGUMENT...]` runs a QEMU with the plugin, and prints
 * `PATH:LINE VERDICT FUNCTION SEGMENT...` for each line that has code. Without a QEMU it only says
 * which paths do not match.
 */
#include "harness/subjects/kernel/trace.h"

static void print_lines(const struct trace *trace, const char *path)
{
	static const char *const verdicts[] = { [LINE_UNCOVERED] = "uncovered",
						[LINE_NO_VERDICT] = "unknown",
						[LINE_COVERED] = "covered" };
	const GArray *lines = trace_lines(trace, path);

	if (!lines->len)
		printf("%s has no code\n", path);
	for (guint i = 0; i < lines->len; i++) {
		const struct traced_line *line = &g_array_index(lines, struct traced_line, i);

		printf("%s:%u %s %s", path, line->number, verdicts[line->verdict],
		       line->function ?: "-");
		for (guint j = 0; j < line->segments->len; j++)
			printf(" %u", g_array_index(line->segments, struct segment, j).index);
		putchar('\n');
	}
}

static void run_guest(struct trace *trace, const char *work, char **qemu)
{
	g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
	g_autoptr(GError) error = NULL;
	g_auto(GStrv) command = NULL;

	g_strv_builder_addv(builder, (const char **)qemu);
	g_strv_builder_add_many(builder, "-plugin", trace_option(trace, work), NULL);
	command = g_strv_builder_end(builder);
	if (!run_program((const char *const *)command))
		puts("QEMU failed");
	trace_read(trace, work, &error);
	die_on(error);
}

int main(int argc, char **argv)
{
	g_autoptr(GPtrArray) paths = g_ptr_array_new();
	g_autoptr(GError) error = NULL;
	struct trace *trace;
	int at = 3;

	if (argc <= at)
		die("usage: trace-lines VMLINUX WORK PATH... [-- QEMU ARGUMENT...]");
	for (; at < argc && !g_str_equal(argv[at], "--"); at++)
		g_ptr_array_add(paths, argv[at]);
	trace = trace_plan(argv[1], paths, argv[2], &error);
	die_on(error);
	array_for_each(const char, path, paths) {
		const char *mismatch = trace_mismatch(trace, path);

		if (mismatch)
			printf("%s does not match: %s\n", path, mismatch);
	}
	if (at == argc)
		return 0;
	run_guest(trace, argv[2], argv + at + 1);
	array_for_each(const char, path, paths)
		print_lines(trace, path);
	return 0;
}
