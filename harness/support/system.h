/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Files and child processes. What fails here ends the program with a message. */
#ifndef HARNESS_SUPPORT_SYSTEM_H
#define HARNESS_SUPPORT_SYSTEM_H

#include <stdio.h>

#include "harness/support/support.h"

/* Prints `dwarfscope-harness: MESSAGE` as plain text, and exits with 1. */
G_GNUC_NORETURN G_GNUC_PRINTF(1, 2) void die(const char *pattern, ...);
/* Dies with @error's message unless that is NULL. */
void die_on(const GError *error);

/* Formats a string that lasts as long as the process. Unlike text(), it keeps every byte. */
G_GNUC_PRINTF(1, 2) const char *format(const char *pattern, ...);

/* A path below the harness's data, which is laid out as its source tree is, or below the cache. */
const char *data_path(const char *name);
const char *cache_path(const char *name);

bool file_exists(const char *path);
char *read_file(const char *path);
/* Atomic, and makes the folders on the way. A @size of -1 is a string's length. */
void save_file(const char *path, const char *data, gssize size);
/* As save_file(), but leaves a file that already holds @contents. Tells whether it changed. */
bool update_file(const char *path, const char *contents);
void make_folder(const char *path);
const char *real_path(const char *path);
/* Absolute, with a leading ~/ expanded: not every shell does that in SETTING=~/path. */
const char *absolute_path(const char *path);
void remove_tree(const char *path);
/* Waits for the lock of the file @path, which it makes. Closing the descriptor releases it. */
int lock_file(const char *path);

/* @path as a pattern for glob() that matches only itself. */
const char *glob_quote(const char *path);

/* The first line of what `PROGRAM --version` prints; empty if it fails. */
const char *program_version(const char *program);
/* Runs a command to its end, with our own output, and tells whether it succeeded. */
bool run_program(const char *const *argv);
/* Dies unless @program is on the PATH, naming the Debian @package that has it. */
void require_program(const char *program, const char *package);

/* Hands out the lines of a file that another process is still writing, or has yet to create. */
struct tail {
	char *path;
	FILE *file;
	GString *pending;
};

void tail_open(struct tail *tail, const char *path);
/* The next whole line, without its end, or NULL. */
char *tail_line(struct tail *tail);
/* Writes whatever has arrived, whole lines or not. */
void tail_copy(struct tail *tail, FILE *out);
void tail_close(struct tail *tail);

/* A process that ends when we do, however that happens. */
struct child {
	GPid pid;
	int status;
	bool has_group;
	double since; /* when it was started, or told to stop */
};

/* With a @log, output is appended there and the terminal's signals do not reach the child. */
void child_start(struct child *child, const char *const *argv, const char *directory, char **env,
		 const char *log);
bool child_has_ended(struct child *child);
/* Waits a moment for the child to end, and tells whether it has. */
bool child_poll(struct child *child);
/* Waits for it, or stops it if we are interrupted. Tells whether it succeeded. */
bool child_wait(struct child *child);
void child_stop(struct child *child);

/* After this, Ctrl-C and its like only set interruption(), the signal's number. */
void defer_interruptions(void);
int interruption(void);

double seconds_now(void);
/* Sleeps between two polls of a wait that began at @since. A long wait polls less often. */
void nap(double since);

#endif
