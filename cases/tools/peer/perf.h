/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Asks any perf binary which type an instruction accesses, through a perf.data that we make up. */
#ifndef CASES_TOOLS_PEER_PERF_H
#define CASES_TOOLS_PEER_PERF_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#include "cases/tools/peer/answer.h"

/* Writes @data with one sample at each of @addresses, which are uint64_t addresses of @elf. */
bool perf_write_samples(const char *data, const char *elf, const GArray *addresses, GError **error);

/* One struct perf_answer for each of the @count samples in @data; or NULL. */
GArray *perf_ask(const char *perf, const char *data, unsigned int count, GError **error);

/* For a shell: the command that perf_ask() runs, and one that shows just sample @index. */
char *perf_command(const char *perf, const char *data);
char *perf_command_for_sample(const char *perf, const char *data, unsigned int index);

/* @argv as one line for a shell. */
char *command_line(const char *const *argv);

/*
 * Runs a command and returns its output. If it fails, the error holds the command and the start of
 * its standard error.
 */
char *command_output(const char *const *argv, GError **error);

#endif
