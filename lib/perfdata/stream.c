// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Splits a file into records. The compressed records of a file form one zstd stream, which may be
 * cut anywhere. An inner record may span several compressed ones, with plain records in between.
 */
#include "lib/perfdata/stream.h"

#include <errno.h>
#include <zstd_errors.h>

#define PLAIN_WINDOW ((size_t)1 << 17)
/* A small record takes as long to apply as this many bytes take to decompress. */
#define MIN_RECORD_COST 1024

static size_t record_size(const struct stream *stream, const uint8_t *header)
{
	return bytes_load(header + 6, 2, stream->big_endian);
}

static uint64_t payload_size(struct record record)
{
	if (record.type == RECORD_AUXTRACE)
		return read_u64(&record.body);
	return record.type == RECORD_TRACING_DATA ? read_u32(&record.body) : 0;
}

static enum stream_end take_record(struct stream *stream, struct record *record)
{
	struct input *input = &stream->input;
	const uint8_t *bytes;
	size_t size;

	if (!input_skip(input, stream->payload))
		return STREAM_CUT_SHORT;
	stream->offset = input->base + input->at;
	if (stream->offset >= stream->limit)
		return STREAM_COMPLETE;
	bytes = input_peek(input, RECORD_HEADER_SIZE);
	if (!bytes)
		return stream->limit == UINT64_MAX && input->at == input->size ? STREAM_COMPLETE :
										 STREAM_CUT_SHORT;
	size = record_size(stream, bytes);
	if (size < RECORD_HEADER_SIZE || size > stream->limit - stream->offset)
		return STREAM_BAD_RECORD;
	bytes = input_peek(input, size);
	if (!bytes)
		return STREAM_CUT_SHORT;
	input->at += size;
	*record = record_at(bytes, stream->big_endian);
	stream->payload = payload_size(*record);
	stream->transient = input->piped;
	return STREAM_OPEN;
}

void stream_next_packed(struct stream *stream, struct record *record)
{
	stream->end = take_record(stream, record);
}

/* False unless a whole record was decompressed. */
static bool take_plain(struct stream *stream, struct record *record)
{
	size_t left = stream->plain.pos - stream->plain_at, size;
	const uint8_t *bytes;

	if (left < RECORD_HEADER_SIZE)
		return false;
	bytes = (const uint8_t *)stream->plain.dst + stream->plain_at;
	size = record_size(stream, bytes);
	if (size < RECORD_HEADER_SIZE)
		stream->end = STREAM_BAD_RECORD;
	if (size < RECORD_HEADER_SIZE || size > left)
		return false;
	stream->excess += (int64_t)max(size, MIN_RECORD_COST);
	if (stream->excess > MAX_ZSTD_EXCESS) {
		stream->end = STREAM_TOO_DENSE;
		return false;
	}
	*record = record_at(bytes, stream->big_endian);
	stream->plain_at += size;
	stream->transient = true;
	return true;
}

/* If zstd has filled the output buffer, it may still hold more output. */
static bool can_inflate(const struct stream *stream)
{
	return stream->packed.pos < stream->packed.size ||
	       (stream->plain.dst && stream->plain.pos == stream->plain.size);
}

static int inflate(struct stream *stream)
{
	uint8_t *plain = stream->plain.dst;
	size_t result;

	stream->plain.pos -= stream->plain_at;
	memmove(plain, plain + stream->plain_at, stream->plain.pos);
	stream->plain_at = 0;
	result = ZSTD_decompressStream(stream->zstd, &stream->plain, &stream->packed);
	if (ZSTD_isError(result))
		stream->end = STREAM_BAD_ZSTD;
	return ZSTD_getErrorCode(result) == ZSTD_error_memory_allocation ? -ENOMEM : 0;
}

/* The newer kind of record is padded, and so says how much of it is data. */
static int start_inflating(struct stream *stream, struct record *record)
{
	struct reader packed = record->body;

	if (record->type == RECORD_COMPRESSED2)
		packed = read_array(&record->body, read_u64(&record->body), 1);
	if (record->body.overrun)
		stream->end = STREAM_BAD_RECORD;
	if (!stream->zstd)
		stream->zstd = ZSTD_createDStream();
	if (!stream->plain.dst)
		stream->plain = (ZSTD_outBuffer){ malloc(PLAIN_WINDOW), PLAIN_WINDOW, 0 };
	if (!stream->zstd || !stream->plain.dst)
		return -ENOMEM;
	stream->packed = (ZSTD_inBuffer){ packed.at, packed.left, 0 };
	stream->excess -= (int64_t)packed.left * MAX_ZSTD_RATIO;
	return 0;
}

int stream_next(struct stream *stream, struct record *record)
{
	while (!stream->end && !take_plain(stream, record) && !stream->end) {
		if (can_inflate(stream)) {
			if (inflate(stream))
				return -ENOMEM;
			continue;
		}
		stream_next_packed(stream, record);
		if (stream->end == STREAM_COMPLETE && stream->plain_at < stream->plain.pos)
			stream->end = STREAM_CUT_SHORT;
		if (stream->end ||
		    (record->type != RECORD_COMPRESSED && record->type != RECORD_COMPRESSED2))
			break;
		if (start_inflating(stream, record))
			return -ENOMEM;
	}
	return stream->input.error;
}

void stream_close(struct stream *stream)
{
	input_close(&stream->input);
	ZSTD_freeDStream(stream->zstd);
	free(stream->plain.dst);
}
