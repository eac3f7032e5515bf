// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The buffer of standard output, and the functions that append names and numbers to it. */
#include "cli/output.h"

#include <errno.h>
#include <stdarg.h>
#include <unistd.h>

/* A batch is at most half of the buffer, which leaves room for its last record. */
#define MAX_BATCH (OUT_CAPACITY / 2)
/* Writes that start and end at a multiple of this are up to twice as fast. */
#define BLOCK (MAX_BATCH / 2)
/* How many bytes of a long text are escaped at a time. */
#define PIECE ((size_t)1024)

struct output output;

/* Writes all but the last @kept bytes of the buffer. */
static void write_all_but(size_t kept)
{
	size_t count = output.used - kept;

	for (size_t done = 0; done < count && !output.error;) {
		ssize_t size = TEMP_FAILURE_RETRY(
			write(fileno(stdout), output.bytes + done, count - done));

		if (size > 0)
			done += (size_t)size;
		else
			output.error = size ? errno : EIO;
	}
	memmove(output.bytes, output.bytes + count, kept);
	output.written += count;
	output.used = kept;
}

int out_flush(void)
{
	write_all_but(0);
	return output.error;
}

void out_end_record(void)
{
	size_t kept = output.due == MAX_BATCH ? (size_t)(out_position() % BLOCK) : 0;

	if (output.used < output.due)
		return;
	if (output.due || !isatty(fileno(stdout)))
		output.due = min(2 * output.used, MAX_BATCH);
	write_all_but(kept);
}

void out_bytes(const char *bytes, size_t size)
{
	for (size_t piece; size; bytes += piece, size -= piece) {
		piece = min(size, MAX_BATCH);
		memcpy(out_claim(piece), bytes, piece);
	}
}

void out_escaped(const char *text, enum escaping escaping)
{
	for (const char *end = text + strlen(text); text < end;) {
		if (output.used > OUT_CAPACITY - PIECE * ESCAPE_GROWTH)
			out_flush();
		output.used += escape_piece(output.bytes + output.used, &text,
					    min((size_t)(end - text), PIECE), escaping);
	}
}

void out_spaces(size_t count)
{
	while (count--)
		out_char(' ');
}

void out_padded_decimal(uint64_t number, unsigned int width, char padding)
{
	unsigned int digits = 1;
	char *first, *at;

	for (uint64_t power = 10; digits < 20 && number >= power; power *= 10)
		digits++;
	width = max(width, digits);
	first = out_claim(width);
	at = first + width;
	do
		*--at = (char)('0' + number % 10);
	while (number /= 10);
	while (at > first)
		*--at = padding;
}

void out_padded_hex(uint64_t number, unsigned int width)
{
	unsigned int digits = 16 - (unsigned int)__builtin_clzll(number | 1) / 4;
	char *at;

	out_spaces(width - min(width, digits));
	at = out_claim(digits) + digits;
	do
		*--at = "0123456789abcdef"[number & 15];
	while (number >>= 4);
}

void out_signed(int64_t number)
{
	if (number < 0)
		out_char('-');
	out_decimal(number < 0 ? -(uint64_t)number : (uint64_t)number);
}

void out_format(const char *format, ...)
{
	char text[PIECE];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	out_word(text);
}
