// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* One decompression loop for each library. Each returns whether the stream ended without error. */
#include "lib/files/unpack.h"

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
	uint8_t *start; /* if set, the plain bytes go there and not to @fd */
	int fd, failure;
	uint8_t chunk[16384];
};

static int write_chunk(const struct sink *sink, size_t size)
{
	for (size_t done = 0; done < size;) {
		ssize_t count = write(sink->fd, sink->chunk + done, size - done);

		if (count < 0)
			return errno == ENOSPC || errno == EDQUOT || errno == EFBIG ? -ENOSPC :
										      -ENOMEM;
		done += (size_t)count;
	}
	return 0;
}

/* Takes the chunk but for its last @unused bytes, and tells whether more is wanted. */
static bool take(struct sink *sink, size_t unused)
{
	size_t size = sizeof(sink->chunk) - unused;

	if (sink->start) {
		size = (size_t)min(size, sink->limit - sink->size);
		memcpy(sink->start + sink->size, sink->chunk, size);
		sink->size += size;
		return sink->size < sink->limit;
	}
	sink->failure = size > sink->limit - sink->size ? -EFBIG : write_chunk(sink, size);
	if (!sink->failure)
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

/* The formats that elfutils decompresses, except bzip2. */
static const struct compression {
	const char *magic;
	bool (*unpack)(const uint8_t *bytes, size_t size, struct sink *sink);
} compressions[] = {
	{ "\x1f\x8b", unpack_gzip },
	{ "\3757zXZ", unpack_xz },
	{ "\x5d", unpack_xz }, /* its forerunner, lzma */
	{ "\x28\xb5\x2f\xfd", unpack_zstd },
	{ "\x50\x2a\x4d\x18", unpack_zstd }, /* a frame to skip, with which pzstd starts */
};

static const struct compression *compression_of(const uint8_t *bytes, size_t size)
{
	for (size_t i = 0; i < ARRAY_SIZE(compressions); i++) {
		size_t length = strlen(compressions[i].magic);

		if (size >= length && memcmp(bytes, compressions[i].magic, length) == 0)
			return &compressions[i];
	}
	return NULL;
}

bool is_packed(const uint8_t *bytes, size_t size)
{
	return compression_of(bytes, size);
}

int unpack_stream(const uint8_t *bytes, size_t size, uint64_t *room, int fd)
{
	const struct compression *compression = compression_of(bytes, size);
	struct sink sink = { .limit = *room, .fd = fd };
	bool whole;

	if (!compression)
		return -ENOEXEC;
	whole = compression->unpack(bytes, size, &sink);
	*room -= sink.size;
	return sink.failure ?: whole ? 0 : -EBADMSG;
}

size_t unpack_start(const uint8_t *bytes, size_t size, uint8_t *start, size_t room)
{
	const struct compression *compression = compression_of(bytes, size);
	struct sink sink = { .limit = room };

	sink.start = start;
	if (compression)
		compression->unpack(bytes, size, &sink);
	return (size_t)sink.size;
}
