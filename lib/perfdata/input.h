/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The bytes of a recording: a file is mapped, and a pipe goes through a buffer. */
#ifndef LIB_PERFDATA_INPUT_H
#define LIB_PERFDATA_INPUT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

#include "lib/files/stamp.h"

/* The most bytes that input_peek() can return from a pipe. No record is this large. */
#define INPUT_WINDOW ((size_t)1 << 18)

#define MILLISECOND (SECOND / 1000)

struct input {
	uint8_t *data;
	size_t size;
	size_t at;
	uint64_t base; /* the offset of @data in the recording */
	bool piped;    /* If set, peeked bytes live only until the next peek or skip. */
	int fd;	       /* of a pipe */
	int error;     /* of read(2), negative */
	size_t released;
	struct stamp stamp; /* of the recording's file; zero for a pipe */
	uint64_t opened;    /* the wall-clock time at which a pipe was opened, or 0 */
	uint32_t arrival;   /* when the latest bytes came, in milliseconds after @opened */
};

/* Takes over @fd. This and input_spool() fail with a negative errno value. */
must_check int input_open(struct input *input, int fd);
/* Saves the rest of a pipe in a temporary file and maps that. A file stays as it is. */
must_check int input_spool(struct input *input);
void input_close(struct input *input);
/* A file without a name in $TMPDIR or /tmp. NULL, with errno set, on failure. */
FILE *temporary_file(void);

/*
 * Converts an @arrival value to the wall-clock time by which those bytes had come through the pipe.
 * Returns 0 if that is not known.
 */
static inline uint64_t input_arrived(const struct input *input, uint32_t arrival)
{
	return input->opened && arrival < UINT32_MAX ? input->opened + arrival * MILLISECOND : 0;
}

/* The next @size bytes, or NULL if there are fewer. */
const uint8_t *input_peek(struct input *input, size_t size);
/* Returns false if fewer than @size bytes were left. */
bool input_skip(struct input *input, uint64_t size);
/* Says that a mapped file was used up to about @at, so that its pages need not stay resident. */
void input_release(struct input *input, size_t at);

#endif
