/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Bounded reads of a target's bytes, in the target's byte order. */
#ifndef UTIL_BYTES_H
#define UTIL_BYTES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* The unsigned number in the @size bytes at @data, for @size up to 8. */
static inline uint64_t bytes_load(const uint8_t *data, unsigned int size, bool big_endian)
{
	bool native = big_endian == (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
	uint64_t value = 0;
	uint32_t word;

	if (size == sizeof(word)) {
		memcpy(&word, data, sizeof(word));
		return native ? word : __builtin_bswap32(word);
	}
	if (size == sizeof(value)) {
		memcpy(&value, data, sizeof(value));
		return native ? value : __builtin_bswap64(value);
	}
	for (unsigned int i = 0; i < size; i++)
		value = value << 8 | data[big_endian ? i : size - 1 - i];
	return value;
}

static inline void bytes_store(uint8_t *data, unsigned int size, bool big_endian, uint64_t value)
{
	for (unsigned int i = 0; i < size; i++, value >>= 8)
		data[big_endian ? size - 1 - i : i] = (uint8_t)value;
}

/* A read past the end gives 0 and sets @overrun, so that a parser checks once, when it is done. */
struct reader {
	const uint8_t *at;
	size_t left;
	bool big_endian;
	bool overrun;
};

/* Takes @size bytes and returns the first, or NULL. */
static inline const uint8_t *read_bytes(struct reader *reader, uint64_t size)
{
	const uint8_t *start = reader->at;

	if (size > reader->left) {
		reader->left = 0;
		reader->overrun = true;
		return NULL;
	}
	if (size) /* an empty reader may have no bytes to point at */
		reader->at += size;
	reader->left -= size;
	return start;
}

static inline uint64_t read_uint(struct reader *reader, unsigned int size)
{
	const uint8_t *data = read_bytes(reader, size);

	return data ? bytes_load(data, size, reader->big_endian) : 0;
}

/* A reader of the next @count items of @size bytes; an empty one if there are fewer. */
static inline struct reader read_array(struct reader *reader, uint64_t count, size_t size)
{
	uint64_t total;
	const uint8_t *start = read_bytes(
		reader, __builtin_mul_overflow(count, (uint64_t)size, &total) ? UINT64_MAX : total);

	return (struct reader){ start, start ? (size_t)total : 0, reader->big_endian, !start };
}

/* Takes a NUL-terminated string. If the NUL is missing, returns NULL and sets @overrun. */
static inline const char *read_text(struct reader *reader)
{
	const char *text = (const char *)reader->at;
	size_t length = reader->left ? strnlen(text, reader->left) : 0;

	return read_bytes(reader, (uint64_t)length + 1) ? text : NULL;
}

static inline uint64_t read_leb128(struct reader *reader, bool is_signed)
{
	unsigned int shift = 0, byte = 0x80;
	uint64_t value = 0;
	size_t size = 0;

	for (; (byte & 0x80) && size < reader->left; size++) {
		byte = reader->at[size];
		if (shift < 64) {
			value |= (uint64_t)(byte & 0x7f) << shift;
			shift += 7;
		}
	}
	if (!read_bytes(reader, size + (byte >> 7)))
		return value;
	if (is_signed && (byte & 0x40) && shift < 64)
		value |= UINT64_MAX << shift;
	return value;
}

static inline uint64_t read_uleb128(struct reader *reader)
{
	if (reader->left && *reader->at < 0x80)
		return *read_bytes(reader, 1);
	return read_leb128(reader, false);
}

static inline int64_t read_sleb128(struct reader *reader)
{
	return (int64_t)read_leb128(reader, true);
}

#endif
