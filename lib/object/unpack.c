// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* One loop for each library. Each tells whether the stream ended well. */
#include "lib/object/unpack.h"

#include <errno.h>
#include <limits.h>
#include <lzma.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>
#include <zstd.h>
#define ZLIB_CONST
#include <zlib.h>

#include "util/macros.h"

#define XZ_MEMORY (1 << 30) /* what libdwfl allows */
#define GZIP_WRAPPER 16

struct sink {
	uint64_t size, limit;
	int fd, failure;
	uint8_t chunk[16384];
};

/* Takes the chunk but for its last @unused bytes, and tells whether more is wanted. */
static bool take(struct sink *sink, size_t unused)
{
	size_t size = sizeof(sink->chunk) - unused;

	if (size > sink->limit - sink->size)
		sink->failure = -EFBIG;
	else if (write(sink->fd, sink->chunk, size) != (ssize_t)size)
		sink->failure = -ENOMEM;
	else
		sink->size += size;
	return !sink->failure;
}

static bool unpack_gzip(const uint8_t *bytes, size_t size, struct sink *sink)
{
	z_stream stream = { .next_in = bytes };
	int result = inflateInit2(&stream, MAX_WBITS + GZIP_WRAPPER);

	do {
		stream.avail_in = (uInt)min((size_t)(bytes + size - stream.next_in), UINT_MAX);
		stream.next_out = sink->chunk;
		stream.avail_out = sizeof(sink->chunk);
		result = result ?: inflate(&stream, Z_NO_FLUSH);
		if (result == Z_STREAM_END && stream.avail_in)
			result = inflateReset(&stream); /* for the next member */
	} while (take(sink, stream.avail_out) && result == Z_OK);
	inflateEnd(&stream);
	return result == Z_STREAM_END;
}

static bool unpack_xz(const uint8_t *bytes, size_t size, struct sink *sink)
{
	lzma_stream stream = { .next_in = bytes, .avail_in = size };
	lzma_ret result = lzma_auto_decoder(&stream, XZ_MEMORY, LZMA_CONCATENATED);

	do {
		stream.next_out = sink->chunk;
		stream.avail_out = sizeof(sink->chunk);
		result = result ?: lzma_code(&stream, LZMA_FINISH);
	} while (take(sink, stream.avail_out) && result == LZMA_OK);
	lzma_end(&stream);
	return result == LZMA_STREAM_END;
}

static bool unpack_zstd(const uint8_t *bytes, size_t size, struct sink *sink)
{
	ZSTD_DStream *stream = ZSTD_createDStream();
	ZSTD_inBuffer in = { bytes, size, 0 };
	size_t wanted = 1;

	for (bool more = stream; more;) {
		ZSTD_outBuffer out = { sink->chunk, sizeof(sink->chunk), 0 };

		wanted = ZSTD_decompressStream(stream, &out, &in);
		more = !ZSTD_isError(wanted) && take(sink, out.size - out.pos) &&
		       (in.pos < in.size || (wanted && out.pos));
	}
	ZSTD_freeDStream(stream);
	return !wanted;
}

/* What elfutils decompresses, but for bzip2. */
static const struct {
	const char *magic;
	bool (*unpack)(const uint8_t *bytes, size_t size, struct sink *sink);
} formats[] = {
	{ "\x1f\x8b", unpack_gzip },
	{ "\3757zXZ", unpack_xz },
	{ "\x5d", unpack_xz }, /* its forerunner, lzma */
	{ "\x28\xb5\x2f\xfd", unpack_zstd },
};

int unpack_stream(const uint8_t *bytes, size_t size, uint64_t *room, int fd)
{
	struct sink sink = { .limit = *room, .fd = fd };

	for (size_t i = 0; i < ARRAY_SIZE(formats); i++) {
		size_t length = strlen(formats[i].magic);
		bool whole;

		if (size < length || memcmp(bytes, formats[i].magic, length) != 0)
			continue;
		whole = formats[i].unpack(bytes, size, &sink);
		*room -= sink.size;
		return sink.failure ?: whole ? 0 : -EBADMSG;
	}
	return -ENOEXEC;
}
