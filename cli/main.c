// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The dwarfscope command: picks the subcommand. */
#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "cli/cli.h"
#include "cli/output.h"

static const struct command {
	const char *name;
	int (*run)(int argc, char **argv);
	const char *summary;
} commands[] = {
	{ "regs", cmd_regs, "registers by name, perf number and DWARF number" },
	{ "types", cmd_types, "the type and member that each instruction accesses" },
	{ "stacks", cmd_stacks, "the call stacks in a perf.data, also for flame graphs and pprof" },
	{ "report", cmd_report, "the types and members that the samples of a perf.data fall in" },
	{ "annotate", cmd_annotate, "the accesses of one function, with their samples" },
	{ "oops", cmd_oops, "a kernel log with source lines, and the member that faulted" },
	{ "layout", cmd_layout, "what changed in the structs of two builds" },
	{ NULL, NULL, NULL },
};

static int print_help(void)
{
	puts("usage: dwarfscope COMMAND [ARGUMENT...]\n       dwarfscope --help | --version\n");
	for (const struct command *command = commands; command->name; command++)
		printf("  %-10s%s\n", command->name, command->summary);
	puts("\n'dwarfscope COMMAND --help' describes a command.");
	return EXIT_SUCCESS;
}

static int dispatch(int argc, char **argv)
{
	if (argc < 2)
		return usage_error("", "no command given");
	if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0)
		return print_help();
	if (strcmp(argv[1], "--version") == 0) {
		puts("dwarfscope " DWS_VERSION);
		return EXIT_SUCCESS;
	}
	for (const struct command *command = commands; command->name; command++)
		if (strcmp(argv[1], command->name) == 0)
			return command->run(argc - 1, argv + 1);
	return usage_error("", "unknown command '%s'", argv[1]);
}

/*
 * Returns the errno for which stdio lost output, or 0. The errno of an earlier failed write is gone
 * by now, so one more byte is written to fail in the same way.
 */
static int flush_stdio(void)
{
	if (ferror(stdout))
		putchar('\n');
	errno = EIO;
	return fflush(stdout) || ferror(stdout) ? errno : 0;
}

int main(int argc, char **argv)
{
	int status, error;

	catch_bus_errors();
	status = dispatch(argc, argv);
	error = out_flush() ?: flush_stdio();
	return error ? failure("cannot write the output: %s", strerror(error)) : status;
}
