/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Decompresses gzip, xz and zstd up to a limit, whatever size the stream says that it has. */
#ifndef LIB_OBJECT_UNPACK_H
#define LIB_OBJECT_UNPACK_H

#include <stddef.h>
#include <stdint.h>

/*
 * Writes the plain bytes to @fd, and takes their number off @room. Fails with -EFBIG, -ENOMEM (it
 * cannot write), -EBADMSG (the stream is damaged) or -ENOEXEC (it is none).
 */
int unpack_stream(const uint8_t *bytes, size_t size, uint64_t *room, int fd);

#endif
