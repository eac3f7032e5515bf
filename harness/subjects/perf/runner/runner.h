/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Declares the parts of perf-runner. Any failure other than perf's ends the test with a message. */
#ifndef HARNESS_SUBJECTS_PERF_RUNNER_RUNNER_H
#define HARNESS_SUBJECTS_PERF_RUNNER_RUNNER_H

#include <err.h>
#include <stdio.h>
#include <sys/types.h>

#include "cases/tools/runners/manifest.h"

#define ARGV(...) ((const char *const[]){ __VA_ARGS__, NULL })
#define SCRATCH "/tmp/perf-runner"
#define PERF_ERRORS SCRATCH "/errors" /* the last perf's standard error */
#define EXIT_SKIP 4

/* support.c */

/* The string lasts as long as the process. */
printf_like(1, 2) char *format(const char *pattern, ...);
FILE *open_file(const char *path, const char *mode);
/*
 * Returns the next line without its newline, or NULL at the end. It is valid until the next call.
 */
char *next_line(FILE *file);
void load_manifest(const char *path, struct manifest *manifest);
bool is_verbose(void);

static inline void must_fit(bool allocated)
{
	if (!allocated)
		errx(EXIT_FAILURE, "out of memory");
}

/* points.c: a test is a set of named points, each of which perf gets right or not. */

/* Prints the result of one point, and tells whether its details are worth printing. */
bool point(bool passed, const char *name);
/* Prints the plan, and returns the test's exit status. */
int conclude(void);
_Noreturn void skip(const char *reason);

/* perf.c */

/* Starts `perf ARGUMENTS` with @output as its standard output. */
pid_t perf_start(const char *const *arguments, int output);
bool perf_wait(pid_t pid);
/* Starts perf and waits for it. With GDB=1, this is the perf that runs under gdbserver. */
bool perf_run(const char *const *arguments, const char *output);
/* Whether `perf COMMAND OPTION`, which describes perf and is run only once, prints @words. */
bool perf_tells(const char *command, const char *option, const char *words);
/* Whether `perf version --build-options` has @feature off. */
bool perf_lacks(const char *feature);
/* Whether the last perf wrote @words to its standard error. */
bool perf_said(const char *words);
/* Ends the test with the cause "perf runs", and shows what the last perf said. */
_Noreturn void perf_failed(void);

/* batch.c: starting perf takes seconds, so the first test of a kind asks it for all of them. */

struct batch {
	VEC(const char *) manifests;
	size_t own; /* the position of this test's manifest */
};

typedef bool ask_fn(const struct batch *batch, const char *output);
/* Returns perf's output and sets @own to this test's position in it. Returns NULL if perf fails. */
FILE *ask_in_batch(const char *kind, const char *manifest, ask_fn *ask, size_t *own);

/* recording.c */

/* Has perf record the programs, and keeps the samples that they have expectations for. */
bool record_programs(const struct batch *batch, const char *data);
/* Runs the programs in turn, as the workload of `perf record`. */
int run_programs(char **programs);
/* The process that ran the program at @position, and what it printed. */
pid_t program_pid(size_t position, int *status);
const char *program_output(pid_t pid);

/* The kinds of test. */
void test_types(const char *manifest);
void test_kernel_types(const char *manifest);
void test_samples(const char *manifest);
void test_register_names(const char *program);
void test_perf_suite(const char *name);

#endif
