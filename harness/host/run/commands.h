/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* What the harness does for make. Each returns an exit status. */
#ifndef HARNESS_HOST_RUN_COMMANDS_H
#define HARNESS_HOST_RUN_COMMANDS_H

#include "harness/host/run/run.h"

/* Succeeds once the run is on record, whatever its results: the summary judges those. */
int run_suite(const struct options *options);

/* A prompt or a command in the guest. */
int run_shell(const struct options *options);

/* Stops the one selected test under gdb. */
int run_debugger(const struct options *options);

/* The start of a job that runs @tests, for which it writes a list into the work folder. */
GString *guest_test_job(const struct run *run, const GPtrArray *tests);

/* The environment of tests that run on the host. */
char **host_test_environment(const struct run *run);

#endif
