/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Files and child processes. What fails here ends the program with a message. */
#ifndef HARNESS_HOST_RUN_SYSTEM_H
#define HARNESS_HOST_RUN_SYSTEM_H

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

char *read_file(const char *path);
/* Atomic, and makes the folders on the way. A @size of -1 is a string's length. */
void write_file(const char *path, const char *data, gssize size);
char *real_path(const char *path);
void remove_tree(const char *path);
/* Runs a command to its end, and tells whether it succeeded. */
bool run_quietly(const char *const *argv);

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
};

/* With a @log, output is appended there and the terminal's signals do not reach the child. */
void child_start(struct child *child, const char *const *argv, const char *directory, char **env,
		 const char *log);
/* Waits a moment for the child to end, and tells whether it has. */
bool child_poll(struct child *child);
void child_stop(struct child *child);

/* After this, Ctrl-C and its like only set interruption(), the signal's number. */
void defer_interruptions(void);
int interruption(void);

double seconds_now(void);

#endif
