/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Appends to an array of bytes. Each function is false when memory runs out. */
#ifndef UTIL_APPEND_H
#define UTIL_APPEND_H

#include <stdint.h>
#include <string.h>

#include "util/vec.h"

#define MAX_LEB128_BYTES 10

typedef VEC(uint8_t) byte_vec;

must_check static inline bool append_bytes(byte_vec *out, const void *bytes, size_t size)
{
	if (!size)
		return true;
	if (!vec_reserve(out, out->count + size))
		return false;
	memcpy(out->at + out->count, bytes, size);
	out->count += size;
	return true;
}

/* This is also the varint of Protocol Buffers. */
must_check static inline bool append_uleb128(byte_vec *out, uint64_t number)
{
	uint8_t *at;

	if (!vec_reserve(out, out->count + MAX_LEB128_BYTES))
		return false;
	for (at = out->at + out->count; number >= 0x80; number >>= 7)
		*at++ = (uint8_t)(number | 0x80);
	*at++ = (uint8_t)number;
	out->count = (size_t)(at - out->at);
	return true;
}

#endif
