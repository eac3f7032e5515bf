// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The job server is a pipe with a byte in it for each free core. */
#include "harness/support/job.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "harness/support/system.h"

#define POLL_MILLISECONDS 100

static unsigned int total;
static int ends[2], own_end;

void jobs_begin(unsigned int count)
{
	total = count;
	if (pipe(ends))
		die("pipe: %s", g_strerror(errno));
	/* make decides whether the shared read end blocks, so we open a non-blocking one. */
	own_end = open(format("/proc/self/fd/%d", ends[0]), O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	if (own_end < 0)
		die("/proc/self/fd: %s", g_strerror(errno));
	for (unsigned int i = 0; i < count; i++)
		token_return();
	g_setenv("MAKEFLAGS", format("-j%u --jobserver-auth=%d,%d", count, ends[0], ends[1]), true);
	g_unsetenv("MFLAGS");
	g_unsetenv("MAKELEVEL");
	g_unsetenv("MAKEOVERRIDES");
}

unsigned int jobs_count(void)
{
	return total;
}

bool token_try(void)
{
	char token;

	return read(own_end, &token, 1) == 1;
}

bool token_take(void)
{
	while (!interruption()) {
		if (token_try())
			return true;
		poll(&(struct pollfd){ .fd = own_end, .events = POLLIN }, 1, POLL_MILLISECONDS);
	}
	return false;
}

void token_return(void)
{
	if (write(ends[1], "+", 1) != 1)
		die("the job server: %s", g_strerror(errno));
}
