/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * The buffered writer of standard output, for one thread. A kernel has a million rows and a
 * recording as many frames, and a call of stdio for each field would take most of their time.
 * Help, and the text and page of a report, use stdio; no run writes through both.
 */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "util/escape.h"
#include "util/macros.h"

#define OUT_CAPACITY ((size_t)256 << 10)

/* Inlining turns the length of a literal into a constant, and its copy into a few stores. */
#define out_inline static inline __attribute__((always_inline))

struct output {
	uint64_t written; /* how many bytes came before those in the buffer */
	size_t used;
	size_t due; /* a record that ends at or past this size is written at once */
	int error;  /* the errno of the first write that failed; all later output is dropped */
	char bytes[OUT_CAPACITY];
};

extern struct output output;

/* Writes all that is buffered. Returns the errno of the first write that failed, or 0. */
int out_flush(void);
/*
 * Call this after each row or sample. A terminal gets every record at once. A file or a pipe gets
 * the first record at once, and then batches that double in size. That way `| head` has its lines
 * early, and the next write ends the command.
 */
void out_end_record(void);

static inline bool out_failed(void)
{
	return output.error;
}

/* How many bytes have been appended in all. */
static inline uint64_t out_position(void)
{
	return output.written + output.used;
}

/* The bytes that were appended from @position on, or NULL if some have left the buffer. */
static inline const char *out_since(uint64_t position)
{
	return position < output.written ? NULL : output.bytes + (position - output.written);
}

/* Appends @size bytes, at most OUT_CAPACITY, for the caller to fill. */
out_inline char *out_claim(size_t size)
{
	if (__builtin_expect(output.used > OUT_CAPACITY - size, 0))
		out_flush();
	output.used += size;
	return output.bytes + output.used - size;
}

out_inline void out_char(char byte)
{
	*out_claim(1) = byte;
}

/* For a literal or one of the library's fixed words, which is short and needs no escapes. */
out_inline void out_word(const char *word)
{
	size_t size = strlen(word);

	memcpy(out_claim(size), word, size);
}

/* Copies any number of bytes as they are. */
void out_bytes(const char *bytes, size_t size);
void out_escaped(const char *text, enum escaping escaping);

/* For a name from a binary or a user. */
static inline void out_text(const char *text)
{
	out_escaped(text, ESCAPE_TEXT);
}

void out_spaces(size_t count);
/* Each pads a number on the left to @width. */
void out_padded_decimal(uint64_t number, unsigned int width, char padding);
void out_padded_hex(uint64_t number, unsigned int width);
void out_signed(int64_t number);

static inline void out_decimal(uint64_t number)
{
	out_padded_decimal(number, 0, ' ');
}

static inline void out_hex(uint64_t number)
{
	out_padded_hex(number, 0);
}

/* For fractions and small tables, where speed is of no account. It cuts a line at 1 KiB. */
printf_like(1, 2) void out_format(const char *format, ...);

#endif
