// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Compresses a copy of a file with gzip, xz or zstd. */
#include "cases/unit/support/packed.h"

#include <libdeflate.h>
#include <lzma.h>
#include <zstd.h>

#define SLACK 1024

static size_t put_gzip(const struct copy *plain, uint8_t *out, size_t room)
{
	struct libdeflate_compressor *gzip = libdeflate_alloc_compressor(1);
	size_t size = libdeflate_gzip_compress(gzip, plain->bytes, plain->size, out, room);

	libdeflate_free_compressor(gzip);
	return size;
}

static size_t put_xz(const struct copy *plain, uint8_t *out, size_t room)
{
	size_t size = 0;

	ck_assert_int_eq(lzma_easy_buffer_encode(0, LZMA_CHECK_CRC32, NULL, plain->bytes,
						 plain->size, out, &size, room),
			 LZMA_OK);
	return size;
}

void append_packed(struct copy *to, const struct copy *plain, enum packer packer)
{
	size_t room = plain->size + SLACK;
	uint8_t *grown = realloc(to->bytes, to->size + room), *out;

	ck_assert_ptr_nonnull(grown);
	to->bytes = grown;
	out = grown + to->size;
	to->size += packer == GZIP ? put_gzip(plain, out, room) :
		    packer == XZ   ? put_xz(plain, out, room) :
				     ZSTD_compress(out, room, plain->bytes, plain->size, 1);
}
