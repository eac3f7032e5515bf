// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * sample-runner: one test of cases/regs or cases/unwind. It has the kernel sample the program of a
 * manifest, and judges the samples by what the program printed. With --masks, it compares the
 * library's verdict on each bit of a register mask with the kernel's.
 */
#include <err.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cases/tools/runners/manifest.h"
#include "cases/tools/runners/sample_check.h"
#include "util/escape.h"

#define EXIT_SKIP 4

struct expected {
	const char *kind;
	sample_check_fn *check;
	uint64_t page;
	char *place; /* FILE:LINE */
	char *text;
	size_t fault; /* which is on that page, counting from 1; or 0 */
};

struct test {
	FILE *matches; /* is shown if the test passes, and DWS_VERBOSE is set */
	VEC(struct expected) expected;
	size_t faults; /* seen in this replay */
	size_t passed;
};

static const struct expected kinds[] = {
	{ .kind = "chain", .check = check_chain },
	{ .kind = "cut", .check = check_cut_chain },
	{ .kind = "regs", .check = check_regs },
};

/* @line is "KIND PAGE@PLACE TEXT". */
static bool add_expected(struct test *test, char *line)
{
	const char *kind = strsep(&line, " "), *page = strsep(&line, "@");
	const char *place = strsep(&line, " ");

	for (size_t i = 0; line && *line && i < ARRAY_SIZE(kinds); i++) {
		struct expected expected = kinds[i];

		if (strcmp(kind, expected.kind) != 0)
			continue;
		expected.page = strtoull(page, NULL, 16);
		expected.place = strdup(place);
		expected.text = strdup(line);
		if (expected.place && expected.text && vec_push(&test->expected, expected))
			return true;
		free(expected.place);
		free(expected.text);
	}
	warnx("cannot take the program's expectation of kind '%s'", kind);
	return false;
}

/* Passes on what is no expectation. */
static bool read_output(struct test *test, FILE *output)
{
	static const char prefix[] = "expect ";
	char *line = NULL;
	bool going = true;
	size_t room = 0;

	while (going && getline(&line, &room, output) > 0) {
		line[strcspn(line, "\n")] = '\0';
		if (strncmp(line, prefix, strlen(prefix)) == 0) {
			going = add_expected(test, line + strlen(prefix));
		} else {
			put_text(stdout, line);
			putchar('\n');
		}
	}
	free(line);
	return going;
}

static void judge(struct test *test, const struct expected *expected, const struct fault *fault,
		  struct dws_maps *maps)
{
	const struct sample_report report = { .place = expected->place,
					      .mismatches = stdout,
					      .matches = test->matches };

	put_text(test->matches, expected->place);
	fprintf(test->matches, ": ok, %s: ", expected->kind);
	put_text(test->matches, expected->text);
	fputc('\n', test->matches);
	test->passed += expected->check(expected->text, fault, maps, &report);
}

/* The last fault on a page is ours: the loader may have had something else at that address. */
static bool number_fault(const struct fault *fault, struct dws_maps *maps, void *context)
{
	struct test *test = context;

	(void)maps;
	test->faults++;
	vec_for_each(expected, &test->expected)
		if (fault->address - expected->page < (uint64_t)getpagesize())
			expected->fault = test->faults;
	return true;
}

static bool judge_fault(const struct fault *fault, struct dws_maps *maps, void *context)
{
	struct test *test = context;

	test->faults++;
	vec_for_each(expected, &test->expected)
		if (expected->fault == test->faults) {
			judge(test, expected, fault, maps);
			break;
		}
	return true;
}

static bool judge_faults(struct test *test, const struct recording *recording)
{
	if (!replay(recording, number_fault, test))
		return false;
	test->faults = 0;
	return replay(recording, judge_fault, test);
}

static int judge_recording(struct test *test, const struct recording *recording)
{
	int status = recording->status;

	if (!read_output(test, recording->output))
		return EXIT_FAILURE;
	if (WIFEXITED(status) && WEXITSTATUS(status) == EXIT_SKIP)
		return EXIT_SKIP;
	if (WIFSIGNALED(status))
		printf("the program was killed: %s\n", strsignal(WTERMSIG(status)));
	else if (status)
		printf("the program exited with status %d\n", WEXITSTATUS(status));
	if (!judge_faults(test, recording))
		return EXIT_FAILURE;
	vec_for_each(expected, &test->expected) {
		if (!expected->fault)
			print_mismatch(&(struct sample_report){ .place = expected->place,
								.mismatches = stdout },
				       "a sample with the %s %.200s, got no sample", expected->kind,
				       expected->text);
	}
	printf("%zu of %zu samples are as expected\n", test->passed, test->expected.count);
	return !status && test->passed && test->passed == test->expected.count ? EXIT_SUCCESS :
										 EXIT_FAILURE;
}

static int sample_program(const struct manifest *manifest)
{
	cleanup_free char *matches = NULL;
	size_t size;
	struct test test = { .matches = open_memstream(&matches, &size) };
	struct recording recording;
	int status;

	if (!test.matches)
		err(EXIT_FAILURE, "open_memstream");
	status = record_program(manifest->program, &recording) ?
			 judge_recording(&test, &recording) :
			 EXIT_FAILURE;
	if (fclose(test.matches) == 0 && status == EXIT_SUCCESS && getenv("DWS_VERBOSE"))
		fputs(matches, stdout);
	vec_for_each(expected, &test.expected) {
		free(expected->place);
		free(expected->text);
	}
	vec_free(&test.expected);
	recording_free(&recording);
	return status;
}

static int run_case(const char *path)
{
	struct manifest manifest;
	int status = EXIT_FAILURE;

	if (!manifest_read(path, &manifest))
		warnx("%s", manifest.error);
	else if (manifest.failure)
		warnx("the binary does not fit the case: %s", manifest.failure);
	else
		status = sample_program(&manifest);
	manifest_free(&manifest);
	return status;
}

/* The kernel may refuse a register that we call valid only if it takes a special CPU or PMU. */
static bool agree_on_mask(const struct dws_arch *kernel, uint64_t mask, bool intr)
{
	bool valid = !dws_regs_check_mask(kernel, mask, intr ? DWS_MASK_INTR : 0, NULL);
	bool everywhere = mask && !(mask & ~dws_arch_sample_mask(kernel));
	struct sample_report report = {
		.place = intr ? "sample_regs_intr" : "sample_regs_user",
		.mismatches = stdout,
	};
	int result = try_mask(mask, intr);

	if (result ? !everywhere && (result == -EINVAL || result == -EOPNOTSUPP) : valid)
		return true;
	print_mismatch(&report, "the kernel to find %#" PRIx64 " %s, got: %s", mask,
		       valid ? "valid" : "invalid", strerror(-result));
	return false;
}

static int run_masks(const struct dws_arch *kernel)
{
	uint64_t all = dws_arch_sample_mask(kernel);
	bool passed = true;

	for (int intr = 0; intr < 2; intr++) {
		passed &= agree_on_mask(kernel, 0, intr);
		passed &= agree_on_mask(kernel, all, intr);
		for (unsigned int bit = 0; bit < 64; bit++) {
			passed &= agree_on_mask(kernel, BIT_ULL(bit), intr);
			passed &= agree_on_mask(kernel, all | BIT_ULL(bit), intr);
		}
	}
	return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

int main(int argc, char **argv)
{
	const struct dws_arch *kernel = running_kernel();
	int result;

	if (argc != 2) {
		fputs("usage: sample-runner MANIFEST | --masks\n", stderr);
		return 2;
	}
	if (!kernel)
		return EXIT_FAILURE;
	setvbuf(stdout, NULL, _IOLBF, 0);
	result = try_mask(dws_arch_sample_mask(kernel), false);
	if (result == -EACCES || result == -EPERM) {
		puts("this user may not call perf_event_open: see kernel.perf_event_paranoid");
		return EXIT_SKIP;
	}
	return strcmp(argv[1], "--masks") == 0 ? run_masks(kernel) : run_case(argv[1]);
}
