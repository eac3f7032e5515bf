// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* dwarfscope-harness: takes goals and settings as make does, and runs the goals in their order. */
#include <signal.h>
#include <string.h>

#include "harness/goals.h"
#include "harness/profile/command.h"
#include "harness/settings.h"
#include "harness/support/job.h"
#include "reports/coverage.h"
#include "util/distance.h"

#define EXIT_USAGE 2

static const char help[] =
	"usage: dwarfscope-harness GOAL... [NAME=VALUE]...\n"
	"       dwarfscope-harness [setup] profile [ARCH=] [D1=] -- COMMAND...\n"
	"\n"
	"Cross-builds a project's tests, runs them on real kernels under QEMU, and gates\n"
	"its changes on coverage. ./dwarfscope.conf describes the project. In a kernel\n"
	"tree it builds the kernel, and runs the kselftests and KUnit suites of the patch.\n"
	"\n"
	"Goals:\n%s"
	"\n"
	"Settings:\n"
	"  ARCH=              x86_64, i386, arm64, arm, riscv64, ppc64le, s390x, several, or all\n"
	"  BASE=              the commit that the change starts from, or none\n"
	"  CASE=  SHARD=k/n   run only these tests; only every nth\n"
	"  FAIL_FAST=1        stop at the first failure\n"
	"  REPEAT=n           run each test n times, to find flaky ones\n"
	"  SUBJECT=           another subject file, or dwarfscope; or kernel or perf, with KSRC=TREE\n"
	"  TARGETS=  KUNIT=   for the kernel: kselftest collections; globs of KUnit suites\n"
	"  CONFIG=  VMLINUX=  for the kernel: more options; the debug info of KERNEL=\n"
	"  KERNEL=            default, debian:SUITE, an image or a build; also MODULES=, KERNEL_CONFIG=\n"
	"  CPUS=  MEMORY=     the guest's processors and memory\n"
	"  APPEND=  SHARE=    more kernel arguments; more folders, each with :rw if writable\n"
	"  ACCEL=             tcg, kvm or auto\n"
	"  JOBS=  GUESTS=     the most cores in all, and guests for one run, at a time\n"
	"  TIMEOUT_SCALE=     multiplies every time limit; BOOT_LIMIT= and PATIENCE= are two of them\n"
	"  O=  MIRROR=  V=1   the output folder; Debian's mirror; show everything\n"
	"  GDB=1  RECORD=     for repro: stop under gdb; compare versions with that run.json\n"
	"  CMD=               for shell and profile: one command\n"
	"  PROFILE=1          also write each run's exact memory profile, as perf.data\n"
	"  D1=SIZE,WAYS,LINE  for a profile: the simulated cache, such as 32K,8,64\n"
	"  GOOD=  BAD=        for bisect: its two ends\n"
	"  MUTANTS=n  SEED=   for mutate: a sample of n faults, and its seed; MUTATE= names other folders\n"
	"  HISTORY=           the file of trends; also HISTORY_APPEND=0, HISTORY_BRANCH=, HISTORY_REMOTE=\n";

static GPtrArray *asked;
/* The words after --, or NULL. */
static char **command;

static bool is_asked(const char *name)
{
	return strings_have(asked, name);
}

static int setup(void)
{
	g_autoptr(GString) others = g_string_new(g_getenv("SETUP_FOR"));

	array_for_each(const char, name, asked)
		if (!g_str_equal(name, "setup"))
			g_string_append_printf(others, " %s", name);
	return goal_setup(others->len ? others->str : "check");
}

static int check(void)
{
	return goal_check(GATE_ALL);
}

static int run(void)
{
	return goal_check(GATE_NOTHING);
}

/* If `gate` is asked for too, it writes the site, before a verdict that may end the program. */
static int dashboard(void)
{
	if (!is_asked("gate"))
		give_verdict(&(struct verdict){ gated_runs(), .writes_site = true });
	return EXIT_SUCCESS;
}

static int gate(void)
{
	return !give_verdict(&(struct verdict){ gated_runs(), .prints = true,
						.writes_site = is_asked("dashboard"),
						.lists_failures = true });
}

static int mutate(void)
{
	return goal_mutate(!is_asked("check") && !is_asked("ci-guest") && !is_asked("gate"));
}

static int floors(void)
{
	return raise_floors(gated_runs());
}

static int verify(void)
{
	targets_chosen();
	base_settle();
	return EXIT_SUCCESS;
}

static int profile(void)
{
	if (asked->len > 1u + is_asked("setup"))
		die("profile goes with no other goal than setup; PROFILE=1 profiles a guest's run");
	if (!command && settings.command &&
	    !g_shell_parse_argv(settings.command, NULL, &command, NULL))
		die("CMD=%s: expected a program and its arguments", settings.command);
	return goal_profile(is_asked("setup"), command);
}

/* The goals run in this order, whatever their order on the command line. */
static const struct goal {
	const char *name;
	int (*run)(void);
	const char *help;
} goals[] = {
	{ "setup", setup, "install and fetch what the other goals on the line need" },
	{ "verify", verify, "only check the settings and the subject file" },
	{ "fetch", goal_fetch, "only fetch the guests' sysroots and kernels" },
	{ "describe", goal_describe, "print the guests' toolchains, for a makefile" },
	{ "mutate", mutate, "plant small faults, and list those that no test notices" },
	{ "check", check, "build, run the tests, gate, and write the dashboard" },
	{ "run", run, "only build and run the tests" },
	{ "expected-failures", goal_expected_failures, "expect what the last run failed" },
	{ "floors", floors, "raise the floors to what the results reach" },
	{ "dashboard", dashboard, "write the results as a static site" },
	{ "gate", gate, "judge the results and the changed lines" },
	{ "repro", goal_repro, "run the tests of CASE= again, with their output or under gdb" },
	{ "shell", goal_shell, "open a prompt in the guest, or run CMD= there" },
	{ "bisect", goal_bisect, "find the first commit after GOOD= that fails CASE=" },
	{ "profile", profile, "count a command's memory accesses and cache misses into perf.data" },
	{ "ci-matrix", goal_ci_matrix, "print the architectures, for a CI's matrix" },
	{ "ci-guest", goal_ci_guest, "the CI job that runs one guest" },
	{ "ci-report", goal_ci_report, "the CI job that merges and gates all results" },
};

static int print_help(void)
{
	g_autoptr(GString) list = g_string_new(NULL);

	for (size_t i = 0; i < G_N_ELEMENTS(goals); i++)
		g_string_append_printf(list, "  %-18s %s\n", goals[i].name, goals[i].help);
	printf(help, list->str);
	return EXIT_SUCCESS;
}

static bool add_goal(const char *word)
{
	const struct goal *nearest = goals;

	for (const struct goal *goal = goals; goal < goals + G_N_ELEMENTS(goals); goal++)
		if (edit_distance(word, goal->name, false) <
		    edit_distance(word, nearest->name, false))
			nearest = goal;
	if (is_asked("profile") && !g_str_equal(word, nearest->name))
		die("put -- before the command, as in `profile -- %s`", word);
	g_ptr_array_add(asked, (char *)word);
	if (!g_str_equal(word, nearest->name))
		fprintf(stderr,
			"dwarfscope-harness: unknown goal '%s'; the nearest is %s, and --help has them all\n",
			text("%s", word), nearest->name);
	return g_str_equal(word, nearest->name);
}

static int run_goals(void)
{
	int status = EXIT_SUCCESS;

	settings_parse();
	/* `profile` needs no subject, and its command inherits our folder and signals unchanged. */
	if (is_asked("profile"))
		return profile();
	if (command)
		die("only profile takes a command after --");
	if (is_asked("bisect") && asked->len == 1u + is_asked("setup"))
		settings.base = settings.base ?: "none";
	/* A driver needs git already in subject_enter(). */
	if (is_asked("setup") && !g_find_program_in_path("git"))
		packages_install(scope_new(ARGV("git")));
	subject_enter();
	if (settings.gdb && !is_asked("repro") && !g_getenv("SETUP_FOR"))
		die("GDB=1 goes with `%s repro CASE=...`", settings.program);
	defer_interruptions();
	jobs_begin(settings.jobs);
	for (size_t i = 0; i < G_N_ELEMENTS(goals) && !status && !interruption(); i++)
		if (is_asked(goals[i].name))
			status = goals[i].run();
	if (interruption()) {
		signal(interruption(), SIG_DFL);
		raise(interruption());
	}
	return status;
}

int main(int argc, char **argv)
{
	int status;

	setvbuf(stdout, NULL, _IOLBF, 0);
	asked = g_ptr_array_new();
	for (int i = 1; i < argc && !command; i++) {
		if (g_strv_contains(ARGV("--help", "-h", "help"), argv[i]))
			return print_help();
		if (g_str_equal(argv[i], "--version"))
			return puts("dwarfscope-harness " DWS_VERSION) < 0;
		if (g_str_equal(argv[i], "--"))
			command = argv + i + 1;
		else if (g_str_has_prefix(argv[i], "-j"))
			settings_add(format("JOBS=%s", argv[i] + strlen("-j")));
		else if (strchr(argv[i], '='))
			settings_add(argv[i]);
		else if (!add_goal(argv[i]))
			return EXIT_USAGE;
	}
	if (!asked->len) {
		fputs("dwarfscope-harness: name a goal, as in `setup check ARCH=arm64`; --help has them all\n",
		      stderr);
		return EXIT_USAGE;
	}
	status = run_goals();
	if (fflush(stdout) || ferror(stdout))
		die("cannot write to standard output");
	return status;
}
