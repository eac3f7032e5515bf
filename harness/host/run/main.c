// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The harness's program on the host, which make calls: reads the options and picks the command. */
#include <err.h>
#include <signal.h>
#include <stdlib.h>

#include "harness/host/run/commands.h"
#include "harness/host/run/record.h"
#include "harness/host/run/system.h"

#define EXIT_USAGE 2

static const char commands[] =
	"  run                runs tests and records them in run.json\n"
	"  abandon MESSAGE    records a run that could not start\n"
	"  summary FOLDER...  prints the failures and totals of recorded runs, and judges them\n"
	"  shell              opens a prompt in the guest, or runs --command there\n"
	"  debug              stops one test under gdb";

static struct options options = { .scale = 1, .boot_limit = 60, .patience = 30 };
static char *shard, *scale;

/* Strings are taken as file names, which GLib passes through whatever the locale. */
#define OPTION(name, kind, variable, help) { name, 0, 0, G_OPTION_ARG_##kind, variable, help, "" }

static const GOptionEntry entries[] = {
	OPTION("name", FILENAME, &options.name, "the architecture, or host or tools"),
	OPTION("results", FILENAME, &options.results, "the folder to write to"),
	OPTION("tests", FILENAME, &options.tests, "the list of tests"),
	OPTION("directory", FILENAME, &options.directory, "the folder that they run in"),
	OPTION("runner", FILENAME, &options.runner, "the host's run-tests"),
	OPTION("objects", FILENAME, &options.objects, "the .gcno files' folder; none: no coverage"),
	OPTION("subject", FILENAME, &options.subject, "another project's program under test"),
	OPTION("subject-sources", FILENAME, &options.subject_sources, "for gdb: 'BUILT-IN REAL'"),
	OPTION("case", FILENAME, &options.cases, "patterns that select tests"),
	OPTION("shard", FILENAME, &shard, "k/n"),
	OPTION("scale", FILENAME, &scale, "multiplies every time limit"),
	OPTION("boot-limit", DOUBLE, &options.boot_limit, "seconds for the guest to boot"),
	OPTION("patience", DOUBLE, &options.patience,
	       "seconds past a test's limit that mean a hang"),
	OPTION("verbose", NONE, &options.verbose, "show all that the tests print"),
	OPTION("commit", FILENAME, &options.commit, "for the record"),
	OPTION("versions", FILENAME, &options.versions, "lines of PART=VERSION, for the record"),
	OPTION("compare", FILENAME_ARRAY, &options.earlier_runs, "a run.json with other versions"),
	OPTION("repro-run", FILENAME, &options.repro_run,
	       "for ARCH= in repro lines; none: the name"),
	OPTION("repro-settings", FILENAME, &options.repro_settings, "ends each repro line"),
	OPTION("command", FILENAME, &options.command, "for shell"),
	OPTION("qemu", FILENAME, &options.qemu, "QEMU and its machine; none: run on the host"),
	OPTION("cpu", FILENAME, &options.cpu, "the CPU to emulate"),
	OPTION("accel", FILENAME, &options.accel, "tcg, kvm, or auto for kvm where it works"),
	OPTION("kernel", FILENAME, &options.kernel, "the guest's kernel"),
	OPTION("initramfs", FILENAME, &options.initramfs, "the guest's root"),
	OPTION("console", FILENAME, &options.console, "the guest's console device"),
	OPTION("sysroot", FILENAME_ARRAY, &options.sysroots, "a sysroot, the guest's own first"),
	OPTION("share", FILENAME_ARRAY, &options.shares, "another folder to mount in the guest"),
	G_OPTION_ENTRY_NULL,
};

/* make passes a setting that is not set as an empty string. */
static void drop_empty_strings(void)
{
	for (const GOptionEntry *entry = entries; entry->long_name; entry++) {
		char **text = entry->arg_data;

		if (entry->arg == G_OPTION_ARG_FILENAME && *text && !**text)
			g_clear_pointer(text, g_free);
	}
}

static void parse_shard(void)
{
	g_auto(GStrv) parts = g_strsplit(shard, "/", 2);
	guint64 index, count;

	if (!parts[1] || !g_ascii_string_to_unsigned(parts[1], 10, 1, G_MAXUINT, &count, NULL) ||
	    !g_ascii_string_to_unsigned(parts[0], 10, 1, count, &index, NULL))
		errx(EXIT_USAGE, "SHARD=%s: expected k/n with k from 1 to n", shard);
	options.shard = (unsigned int)index;
	options.shards = (unsigned int)count;
}

static void parse_scale(void)
{
	char *end;

	options.scale = g_ascii_strtod(scale, &end);
	if (*end || !(options.scale > 0))
		errx(EXIT_USAGE, "TIMEOUT_SCALE=%s: expected a positive number", scale);
}

static void parse_options(int *argc, char ***argv)
{
	g_autoptr(GOptionContext) context = g_option_context_new("COMMAND");
	g_autoptr(GError) error = NULL;

	g_option_context_set_summary(context, commands);
	g_option_context_add_main_entries(context, entries, NULL);
	if (!g_option_context_parse(context, argc, argv, &error))
		errx(EXIT_USAGE, "%s", error->message);
	drop_empty_strings();
	if (shard)
		parse_shard();
	if (scale)
		parse_scale();
	if (options.qemu && !(options.cpu && options.accel && options.kernel && options.initramfs &&
			      options.console && options.sysroots))
		errx(EXIT_USAGE, "--qemu needs the rest of the guest's options; see --help");
}

static int abandon(const char *message)
{
	struct run run;

	run_begin(&run, &options);
	run_error(&run, "%s", message);
	run_end(&run);
	return EXIT_SUCCESS;
}

static int dispatch(const char *command, char **operands)
{
	bool can_record = options.name && options.results;
	bool can_run = can_record && options.tests && options.directory && options.runner;

	if (g_str_equal(command, "summary"))
		return record_summarize(operands) ? EXIT_SUCCESS : EXIT_FAILURE;
	if (g_str_equal(command, "abandon") && can_record && operands[0])
		return abandon(operands[0]);
	if (g_str_equal(command, "run") && can_run)
		return run_suite(&options);
	if (g_str_equal(command, "debug") && can_run && options.cases)
		return run_debugger(&options);
	if (g_str_equal(command, "shell") && can_run && options.qemu)
		return run_shell(&options);
	errx(EXIT_USAGE, "no such command, or it lacks an option; see --help");
}

int main(int argc, char **argv)
{
	int status;

	parse_options(&argc, &argv);
	if (argc < 2)
		errx(EXIT_USAGE, "no command given; see --help");
	defer_interruptions();
	status = dispatch(argv[1], argv + 2);
	if (interruption()) {
		signal(interruption(), SIG_DFL);
		raise(interruption());
	}
	return status;
}
