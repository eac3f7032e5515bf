/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Decompresses gzip, xz and zstd up to a limit, whatever size the stream says that it has. */
#ifndef LIB_FILES_UNPACK_H
#define LIB_FILES_UNPACK_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define DAMAGED_STREAM "truncated or damaged compressed file"

/* Whether @bytes start a stream in one of those formats. */
bool is_packed(const uint8_t *bytes, size_t size);

/*
 * Writes the plain bytes to @fd, and subtracts their number from *@room. Fails with -EFBIG if they
 * exceed *@room, -ENOSPC or -ENOMEM if it cannot write, -EBADMSG if the stream is damaged, and
 * -ENOEXEC if @bytes are no compressed stream.
 */
int unpack_stream(const uint8_t *bytes, size_t size, uint64_t *room, int fd);

/* Puts up to @room of the first plain bytes in @start, and returns how many. */
size_t unpack_start(const uint8_t *bytes, size_t size, uint8_t *start, size_t room);

#endif
