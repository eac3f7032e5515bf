/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Makes the bytes of a binary format from a line of text, and a vector from an array. */
#ifndef CASES_UNIT_SUPPORT_MADE_BYTES_H
#define CASES_UNIT_SUPPORT_MADE_BYTES_H

#include "util/bytes.h"
#include "util/macros.h"

/*
 * Spaces separate the items of @text, and all numbers are hexadecimal:
 *
 *   1f        a byte
 *   4:1f      a number of four bytes
 *   z:10      sixteen zeros
 *   'name     a string with its NUL
 *   4[ ... ]  the items inside, after their total size as a number of four bytes
 *
 * The bytes live until the test ends, and the suite must call use_recordings().
 */
struct reader made_bytes_in(bool big_endian, const char *text);

static inline struct reader made_bytes(const char *text)
{
	return made_bytes_in(false, text);
}

/* Initialises a VEC that must be neither grown nor freed. */
#define VEC_OF(array) { (array), ARRAY_SIZE(array), ARRAY_SIZE(array) }

#endif
