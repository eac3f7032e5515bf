// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Shows what the harness makes of the kernel tree in the working directory, without a build.
 *
 *   options SRCARCH CONFIG FILE[:LINE]...  prints for each the options that CONFIG lacks for it
 *   left-out FILE LINE...                  prints the lines that count as not built, if gcov has
 * these
 */
#include <string.h>

#include "harness/subjects/kernel/kconfig.h"
#include "harness/subjects/kernel/needs.h"
#include "reports/coverage.h"

static void print_options(const struct kconfig *kconfig, const struct config *config, char *place)
{
	const char *path = format("%s", strsep(&place, ":"));
	g_autoptr(outline_t) outline = place ? outline_read(path) : NULL;
	g_autoptr(GPtrArray) options = g_ptr_array_new();
	const char *needs =
		outline ? needs_of_line(outline, strtoul(place, NULL, 10)) : needs_of_file(path);

	printf("%s%s%s:", path, place ? ":" : "", place ?: "");
	if (!kconfig_solve(kconfig, config, needs, options))
		printf(" no way to %s", needs);
	array_for_each(const char, option, options)
		printf(" %s", option);
	putchar('\n');
}

static void print_left_out(const char *path, char **lines)
{
	g_autoptr(GPtrArray) scope = scope_new(ARGV(path)), unbuilt = g_ptr_array_new();
	g_autoptr(coverage_t) coverage = coverage_new();
	const struct source *source;

	for (; *lines; lines++)
		source_add_line(coverage_source(coverage, path), strtoul(*lines, NULL, 10), 1);
	coverage_add_left_out(coverage, scope, unbuilt);
	source = coverage_find(coverage, path);
	fputs(unbuilt->len ? "unbuilt:" : "built:", stdout);
	for (unsigned int number = 1; number < source->lines->len; number++)
		if (source_line(source, number)->doubt)
			printf(" %u", number);
	putchar('\n');
}

int main(int argc, char **argv)
{
	if (argc > 3 && g_str_equal(argv[1], "options")) {
		struct kconfig *kconfig = kconfig_read(".", argv[2]);
		struct config *config = config_read(argv[3]);

		for (char **place = argv + 4; *place; place++)
			print_options(kconfig, config, *place);
		config_free(config);
		kconfig_free(kconfig);
	} else if (argc > 2 && g_str_equal(argv[1], "left-out")) {
		print_left_out(argv[2], argv + 3);
	} else {
		die("usage: kernel-tool options|left-out ...");
	}
	return EXIT_SUCCESS;
}
