/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The records of one file in the order in which they were written, decompressed. */
#ifndef LIB_PERFDATA_STREAM_H
#define LIB_PERFDATA_STREAM_H

#include <zstd.h>

#include "lib/perfdata/format.h"
#include "lib/perfdata/input.h"

/*
 * Real data shrinks to a tenth or a hundredth. It can shrink further only if the samples have no
 * time, since they may then all be equal.
 */
#define MAX_ZSTD_RATIO 8192
#define MAX_ZSTD_EXCESS ((int64_t)4 << 30)

enum stream_end {
	STREAM_OPEN,
	STREAM_COMPLETE,
	STREAM_CUT_SHORT,
	STREAM_BAD_RECORD,
	STREAM_BAD_ZSTD,
	STREAM_TOO_DENSE,
};

struct stream {
	struct input input;
	uint64_t limit; /* the offset at which the records end; UINT64_MAX for all */
	bool big_endian;
	enum stream_end end;
	uint64_t offset;  /* of the latest record, or of the one that it was compressed in */
	uint64_t payload; /* bytes that follow the latest record and belong to it */
	bool transient;	  /* the latest record lives only until the next */

	ZSTD_DStream *zstd;
	ZSTD_inBuffer packed;
	ZSTD_outBuffer plain;
	size_t plain_at;
	int64_t excess; /* how far the decompressed size exceeds what MAX_ZSTD_RATIO allows */
};

/* Fills @record, or else sets stream->end. Fails with the error of read(2), or -ENOMEM. */
must_check int stream_next(struct stream *stream, struct record *record);
/* Like stream_next(), but returns compressed records as they are. */
void stream_next_packed(struct stream *stream, struct record *record);
void stream_close(struct stream *stream);

#endif
