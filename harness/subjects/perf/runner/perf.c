// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Starts the perf under test, bin/perf. For `make repro GDB=1` it runs under gdbserver. */
#include <err.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/subjects/perf/runner/runner.h"

static int last_status;

static pid_t start(const char *const *arguments, int output, FILE *errors, const char *port)
{
	VEC(const char *) argv = { 0 };
	pid_t pid;

	for (const char *const *word = ARGV("gdbserver", "--once", port); port && *word; word++)
		must_fit(vec_push(&argv, *word));
	must_fit(vec_push(&argv, "bin/perf"));
	for (; *arguments; arguments++)
		must_fit(vec_push(&argv, *arguments));
	for (size_t i = 0; is_verbose() && i < argv.count; i++)
		printf("%s%c", argv.at[i], i + 1 < argv.count ? ' ' : '\n');
	must_fit(vec_push(&argv, NULL));
	pid = fork();
	if (pid < 0)
		err(EXIT_FAILURE, "fork");
	if (pid == 0) {
		if (dup2(output, STDOUT_FILENO) >= 0 && dup2(fileno(errors), STDERR_FILENO) >= 0)
			execvp(argv.at[0], (char *const *)argv.at);
		err(127, "%s", argv.at[0]);
	}
	fclose(errors);
	vec_free(&argv);
	return pid;
}

pid_t perf_start(const char *const *arguments, int output)
{
	return start(arguments, output, open_file(PERF_ERRORS, "we"), NULL);
}

bool perf_wait(pid_t pid)
{
	if (waitpid(pid, &last_status, 0) < 0)
		err(EXIT_FAILURE, "waitpid");
	return last_status == 0;
}

bool perf_run(const char *const *arguments, const char *output)
{
	FILE *file = open_file(output, "we");
	pid_t pid = start(arguments, fileno(file), open_file(PERF_ERRORS, "we"),
			  getenv("DWS_SUBJECT_GDB_PORT"));

	fclose(file);
	return perf_wait(pid);
}

static bool file_holds(const char *path, const char *words)
{
	FILE *file = open_file(path, "re");
	bool found = false;

	for (const char *line; !found && (line = next_line(file));)
		found = strstr(line, words);
	fclose(file);
	return found;
}

bool perf_said(const char *words)
{
	return file_holds(PERF_ERRORS, words);
}

bool perf_tells(const char *command, const char *option, const char *words)
{
	const char *path = format(SCRATCH "/%s%s", command, option);

	if (access(path, F_OK)) {
		FILE *file = open_file(path, "we");

		waitpid(start(ARGV(command, option), fileno(file), file, NULL), NULL, 0);
	}
	return file_holds(path, words);
}

bool perf_lacks(const char *feature)
{
	return perf_tells("version", "--build-options", format(" %s: [ OFF", feature));
}

void perf_failed(void)
{
	FILE *errors = open_file(PERF_ERRORS, "re");

	puts("Bail out! perf runs");
	for (const char *line; (line = next_line(errors));)
		printf("  %s\n", line);
	fclose(errors);
	if (WIFSIGNALED(last_status))
		printf("  perf died: %s\n", strsignal(WTERMSIG(last_status)));
	else
		printf("  perf exited with status %d\n", WEXITSTATUS(last_status));
	exit(EXIT_FAILURE);
}
