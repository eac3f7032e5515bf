// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Turns SIGBUS into an error that names the file. Binaries and recordings are mapped into memory,
 * so reading one that was truncated raises the signal. The library installs no handler, and can
 * only check for truncation between its reads.
 */
#include <inttypes.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "cli/cli.h"

/* Returns the path of the file that is mapped at @address, or NULL. It points into @line. */
static const char *file_at(uintptr_t address, char *line, int size)
{
	FILE *maps = fopen("/proc/self/maps", "re");
	const char *path = NULL;

	if (!maps)
		return NULL;
	while (!path && fgets(line, size, maps)) {
		char *rest;

		line[strcspn(line, "\n")] = '\0';
		if (strtoumax(line, &rest, 16) <= address &&
		    address < strtoumax(rest + 1, NULL, 16))
			path = strchr(line, '/');
	}
	fclose(maps);
	return path;
}

/* The signal comes from a read of the file, so it interrupts no allocation, and stdio is safe. */
static void on_bus_error(int number, siginfo_t *info, void *context)
{
	static atomic_flag reported = ATOMIC_FLAG_INIT;
	char line[PATH_MAX + 128];

	(void)context;
	if (info->si_code != BUS_ADRERR) {
		signal(number, SIG_DFL);
		raise(number);
		return;
	}
	while (atomic_flag_test_and_set(&reported))
		pause();
	_exit(failure("%s: was cut short while it was being read, or its disk has failed",
		      file_at((uintptr_t)info->si_addr, line, sizeof(line)) ?: "a file"));
}

void catch_bus_errors(void)
{
	sigaction(SIGBUS,
		  &(struct sigaction){ .sa_sigaction = on_bus_error, .sa_flags = SA_SIGINFO },
		  NULL);
}
