// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Whichever allocation fails, a subcommand says so and fails, or prints all that it would have.
 * The subcommands run in this process, since starting one for each allocation would take minutes.
 */
#include <getopt.h>
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>
#include <wordexp.h>

#include "cases/unit/support/failing_alloc.h"
#include "cases/unit/support/objects.h"
#include "cases/unit/support/recorded.h"
#include "cases/unit/support/scene.h"
#include "cli/cli.h"
#include "cli/output.h"

#define STACKS "stacks \"$STACKS\" --symfs \"$SYMFS\" "
#define REPORT "report \"$NEW\" -j 1 --no-cache "

static const struct subject {
	int (*run)(int argc, char **argv);
	const char *words;
	const char *part; /* of the output */
} subjects[] = {
	{ cmd_regs, "regs --arch x86_64 --mask 0x182", "rsp" },
	{ cmd_types, "types " SHOP("plain") " -j 1", "struct shop" },
	{ cmd_types, "types " SHOP("plain") " next_count audit+0 --format json", "struct shop" },
	{ cmd_types, "types " FIXTURE("profiled/named") " 'label(int)' pc : total+0/8",
	  "shop::Cart" },
	{ cmd_types, "types " SHOP("plain") " -j 1 --stats", "typed" },
	{ cmd_types, "types " SHOP("plain") " next_count --explain", "address = " },
	{ cmd_types, "types " SHOP("zlib") " next_count --lines", "shop.c:" },
	{ cmd_oops, "oops " FIXTURE("crashed/boot/vmlinux") " \"$LOG\"", "`struct sock.sk_prot`" },
	{ cmd_stacks, STACKS "--inline", "tick (inlined)" },
	{ cmd_stacks, STACKS "--format folded", "name;rare;busy 1" },
	{ cmd_stacks, STACKS "--format json", "\"symbol\":\"busy\"" },
	{ cmd_stacks, STACKS "--format pprof", "\x1f\x8b" },
	{ cmd_stacks, "stacks \"$NEW\" --format folded --members --no-cache",
	  ";struct order.quantity" },
	{ cmd_report, "report \"$STACKS\" --symfs \"$SYMFS\" -j 1 -s caller", "caller" },
	{ cmd_report, REPORT, "struct order" },
	{ cmd_report, REPORT "-t order --baseline \"$OLD\"", "was at 0" },
	{ cmd_report, REPORT "-t ::order -s typeoff --baseline \"$OLD\"", "quantity" },
	{ cmd_report, REPORT "--format json -s typeoff,srcline", "\"member\":\"quantity\"" },
	{ cmd_report, REPORT "--format html", "<p class=note>" },
	{ cmd_annotate, "annotate \"$NEW\" get_quantity -j 1 --no-cache --format json",
	  "\"access\":\"load\"" },
	{ cmd_report, REPORT "-s sym,srcline", "profiled.cc" },
	/* The run without a failure fills the cache for the others. */
	{ cmd_report, "report \"$NEW\" -j 1 --format html", "quantity" },
	{ cmd_annotate, "annotate \"$NEW\" get_quantity -j 1 --no-cache", "struct order.quantity" },
};

static void export_scene(const char *variable, const char *build, const struct shot *shots)
{
	char path[SCENE_PATH_SIZE];

	write_scene(path, build, shots);
	setenv(variable, install(path, variable), true);
	unlink(path);
}

/* A sample in no file gives a warning, which must not get lost either. */
static void write_recordings(void)
{
	export_scene("NEW", "new", SHOTS({ 1, "get_quantity" }, { 1, NULL, 0x1234 }));
	export_scene("OLD", "old", SHOTS({ 1, "get_quantity" }));
	writer.events[0].sample_type |= PERF_SAMPLE_CALLCHAIN;
	run_program();
	add_sample(.callchain =
			   WORDS(PERF_CONTEXT_USER, in_program("in_tick"), in_program("rare") + 1));
	add_sample(.callchain = WORDS(PERF_CONTEXT_USER, 0x1234));
	setenv("STACKS", save_recording(), true);
	setenv("SYMFS", reading.symfs, true);
}

static void write_log(void)
{
	static const char log[] =
		"Unable to handle kernel paging request at virtual address 0000000000000050\n"
		"pc : mod_prot+0x0/0x8 [net_mod]\n sock_bind+0xc/0x18\n peek+0x4/0x8 [gone]\n";
	int fd = memfd_create("log", MFD_CLOEXEC);
	char path[32];

	ck_assert_int_eq(write(fd, log, strlen(log)), strlen(log));
	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	setenv("LOG", path, true);
}

struct outcome {
	int status;
	bool reached; /* the allocation that was to fail */
	char *output, *messages;
};

static void free_outcome(struct outcome *outcome)
{
	free(outcome->output);
	free(outcome->messages);
}

/* Not open_memstream(), as the command writes to the stream's descriptor. */
static FILE *open_capture(void)
{
	FILE *file = fdopen(memfd_create("capture", MFD_CLOEXEC), "w+");

	ck_assert_ptr_nonnull(file);
	return file;
}

static char *close_capture(FILE *file)
{
	size_t size = (size_t)ftell(file);
	char *text = calloc(1, size + 1);

	ck_assert_ptr_nonnull(text);
	ck_assert_int_eq(fseek(file, 0, SEEK_SET), 0);
	ck_assert_uint_eq(fread(text, 1, size, file), size);
	fclose(file);
	return text;
}

/* Only the streams are replaced, so that a sanitizer's report still reaches the log. */
static struct outcome run_failing(const struct subject *subject, unsigned long nth)
{
	FILE *real_stdout = stdout, *real_stderr = stderr;
	FILE *results = open_capture(), *messages = open_capture();
	struct outcome outcome;
	wordexp_t words;

	ck_assert_int_eq(wordexp(subject->words, &words, WRDE_NOCMD | WRDE_UNDEF), 0);
	optind = 0;
	stdout = results;
	stderr = messages;
	fail_small_allocation(nth);
	outcome.status = subject->run((int)words.we_wordc, words.we_wordv);
	outcome.reached = allocation_failed();
	out_flush();
	stdout = real_stdout;
	stderr = real_stderr;
	outcome.output = close_capture(results);
	outcome.messages = close_capture(messages);
	wordfree(&words);
	return outcome;
}

static bool is_sound(const struct outcome *outcome, const struct outcome *whole)
{
	if (outcome->status == EXIT_SUCCESS)
		return !strcmp(outcome->output, whole->output) &&
		       !strcmp(outcome->messages, whole->messages);
	return outcome->status == EXIT_FAILURE && outcome->reached &&
	       (strstr(outcome->messages, "out of memory\n") ||
		strstr(outcome->messages, strerror(ENOMEM)));
}

START_TEST(each_allocation_may_fail)
{
	const struct subject *subject = &subjects[_i];
	struct outcome whole cleanup(free_outcome) = run_failing(subject, 0);
	unsigned long failures = 0;
	bool reached = true;

	ck_assert_msg(whole.status == EXIT_SUCCESS && strstr(whole.output, subject->part),
		      "%s: %s%.1000s", subject->words, whole.messages, whole.output);
	for (unsigned long nth = 1; reached; nth++) {
		struct outcome outcome cleanup(free_outcome) = run_failing(subject, nth);

		ck_assert_msg(is_sound(&outcome, &whole),
			      "%s: allocation %lu: status %d: %s%.1000s", subject->words, nth,
			      outcome.status, outcome.messages, outcome.output);
		failures += outcome.status != EXIT_SUCCESS;
		reached = outcome.reached;
	}
	/* Only regs allocates nothing. */
	ck_assert_int_eq(failures > 0, subject->run != cmd_regs);
}
END_TEST

UNIT_SUITE(tcase)
{
	use_recordings(tcase);
	tcase_add_checked_fixture(tcase, write_recordings, NULL);
	tcase_add_checked_fixture(tcase, write_log, NULL);
	tcase_add_loop_test(tcase, each_allocation_may_fail, 0, ARRAY_SIZE(subjects));
}
