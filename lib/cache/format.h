/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * An entry of the cache is a header and then records. A record is its kind and its fields, as
 * write.c lists them. A number is a ULEB128, and a text is a flag and then, if that is set, a
 * string with its NUL. A record refers only to earlier ones, by their number within their kind.
 */
#ifndef LIB_CACHE_FORMAT_H
#define LIB_CACHE_FORMAT_H

#include "lib/digest/digest.h"

#define ENTRY_MAGIC "dwscache"
#define ENTRY_VERSION 5
/* How deeply a stored type may hold and point to others. */
#define ENTRY_MAX_DEPTH 1024

/* The header's fields are in the host's byte order. */
struct entry_header {
	char magic[sizeof(ENTRY_MAGIC) - 1];
	uint32_t version;
	uint32_t checksum; /* CRC-32 of the records */
	uint64_t key;
	uint64_t size; /* of the records */
};

enum entry_record {
	ENTRY_LINE_UNIT,
	ENTRY_LINE_RANGE,
	ENTRY_TYPE,
	ENTRY_VERDICT,
	ENTRY_DIGEST,
	ENTRY_POINT,
	ENTRY_PEERS,
	ENTRY_INLINE_NAME,
	ENTRY_ALIAS,
};

/* Appends the records of @digests, whose lines are listed. False when memory runs out. */
must_check bool records_write(const struct digests *digests, byte_vec *records);
/*
 * Fills @digests, which then point into @records. False if those are not valid, or memory runs out.
 * A type has only what a report reads: its name, size and ids, its members, and its target.
 */
must_check bool records_read(struct digests *digests, struct reader records);

#endif
