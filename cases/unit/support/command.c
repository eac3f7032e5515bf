// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Runs the dwarfscope command through the shell and collects what it prints. */
#include "cases/unit/support/command.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>

#include "cases/unit/unit.h"

char *run_dwarfscope(int status, const char *arguments, ...)
{
	char command[1024] = "exec " UNIT_DWARFSCOPE " ", *output = NULL;
	size_t used = strlen(command), capacity = 0;
	va_list values;
	FILE *pipe;
	int result;

	va_start(values, arguments);
	vsnprintf(command + used, sizeof(command) - used, arguments, values);
	va_end(values);
	pipe = popen(command, "r"); // NOLINT(cert-env33-c): the tests write the command
	ck_assert_ptr_nonnull(pipe);
	if (getdelim(&output, &capacity, '\0', pipe) < 0) {
		free(output);
		output = strdup("");
	}
	result = pclose(pipe);
	ck_assert_msg(WIFEXITED(result) && WEXITSTATUS(result) == status,
		      "%s: wait status %#x, after: %.300s", command, result, output);
	return output;
}
