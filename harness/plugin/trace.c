// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Opens and ends the trace. */
#include "harness/plugin/trace.h"

#include <fcntl.h>
#include <unistd.h>

#include "harness/plugin/tally.h"

#define TRACE_DESCRIPTOR 3
/* A program under qemu-user shares our descriptors, and must not meet this one. */
#define HIDDEN_DESCRIPTOR 900

static void on_exit_qemu(uint64_t id unused, void *trace)
{
	tally_write(trace);
	fputs("end\n", trace);
	fflush(trace);
}

FILE *trace_open(uint64_t id)
{
	int descriptor = fcntl(TRACE_DESCRIPTOR, F_DUPFD_CLOEXEC, HIDDEN_DESCRIPTOR);
	FILE *trace = descriptor < 0 ? NULL : fdopen(descriptor, "a");

	if (!trace) {
		perror("oracle: descriptor 3");
		return NULL;
	}
	close(TRACE_DESCRIPTOR);
	qemu_plugin_register_atexit_cb(id, on_exit_qemu, trace);
	return trace;
}
