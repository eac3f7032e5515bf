/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* What the subcommands of dwarfscope share. */
#ifndef CLI_CLI_H
#define CLI_CLI_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "util/macros.h"

#define EXIT_USAGE 2

enum format {
	FORMAT_TEXT,
	FORMAT_JSON,
};

/* Each takes its own name as argv[0] and returns the exit status. */
int cmd_regs(int argc, char **argv);
int cmd_stacks(int argc, char **argv);
int cmd_types(int argc, char **argv);
int cmd_report(int argc, char **argv);
int cmd_annotate(int argc, char **argv);
int cmd_oops(int argc, char **argv);
int cmd_layout(int argc, char **argv);

/* Each prints one line on stderr, with control characters escaped. */
printf_like(1, 2) void warning(const char *format, ...);
/* The callback for the @warn field of struct dws_object_options. */
void library_warning(const char *text, void *context);
/* Returns EXIT_FAILURE. */
printf_like(1, 2) int failure(const char *format, ...);
/* Adds where to find help, and returns EXIT_USAGE. */
printf_like(2, 3) int usage_error(const char *command, const char *format, ...);
/* Reports a '?' or ':' from getopt_long(), whose option string must start with ':'. */
int option_error(int result, char **argv);

/* From now on, a mapped file that is cut short ends the command with an error. */
void catch_bus_errors(void);

/* Each reads the value of an option from optarg, and returns 0 or EXIT_USAGE. */
int take_jobs(const char *command, unsigned int *jobs);
int take_cache_line(const char *command, uint32_t *line);
int take_format(const char *command, enum format *format);
/* Reads a filter's comma-separated list. Each filter may be given only once. */
int take_list(const char *command, const char **list);

bool parse_format(const char *text, enum format *format);
/* Decimal, or hexadecimal with 0x. */
bool parse_count(const char *text, unsigned long *count);
/* Hexadecimal, with or without 0x. */
bool parse_hex(const char *text, uint64_t *value);

static inline bool starts_with(const char *text, const char *start)
{
	return strncmp(text, start, strlen(start)) == 0;
}

static inline double percent(uint64_t part, uint64_t whole)
{
	return whole ? 100.0 * (double)part / (double)whole : 0;
}

#endif
