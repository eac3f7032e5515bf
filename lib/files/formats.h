/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Tells what kind of file a user gave, so that a refusal can name the format and the remedy. */
#ifndef LIB_FILES_FORMATS_H
#define LIB_FILES_FORMATS_H

#include <dwarfscope/error.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* This many bytes from the start of a file are enough to tell its format, even if compressed. */
#define FORMAT_WINDOW ((size_t)1 << 18)

enum file_kind {
	FILE_ELF,
	FILE_RECORDING,
	FILE_CONTAINER, /* an archive, or a compression that we do not read */
	FILE_FOREIGN,
};

struct file_format {
	enum file_kind kind;
	const char *name, *remedy;
};

/*
 * The format of a file that starts with @bytes, or NULL if it is unknown. For gzip, xz and zstd it
 * is the format of what they hold.
 */
const struct file_format *format_of(const uint8_t *bytes, size_t size);

/* An unknown format may be of any kind, since a damaged compressed file shows no signature. */
static inline bool may_be(const struct file_format *format, enum file_kind kind)
{
	return !format || format->kind == kind;
}

/* Fails with @code, and says that @path is not @wanted, such as "an ELF file", and what it is. */
int refuse_format(const struct file_format *format, const char *path, const char *wanted, int code,
		  struct dws_error *error);

/*
 * Fails with -ENOTDIR if an entry of @folders, which is colon-separated or NULL, is an archive. Any
 * other entry passes, since a list may name folders that this machine lacks.
 */
int refuse_archives(const char *folders, struct dws_error *error);

#endif
