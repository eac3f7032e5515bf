/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * Looks at the files that a binary names, before libdw opens them. It would wait for ever on a
 * FIFO, inflate whatever it finds, and follow a chain of dwz files without end.
 */
#ifndef LIB_ELF_LINKED_H
#define LIB_ELF_LINKED_H

#include "lib/elf/image.h"

/*
 * Each fails with -ENOEXEC or -EFBIG if libdw must not look for the file. One that is missing
 * passes. The file at @path has the @link; a debug file is also looked for without one.
 */
int check_debug_file(const char *path, const char *link, struct dws_error *error);
int check_dwz_file(const char *path, const char *link, struct dws_error *error);
int check_split_file(const struct image *image, Dwarf_Die *skeleton, struct dws_error *error);

/* Each tells why libdw has taken no file. The first returns 0 if there is none. */
int explain_dwz_file(const struct image *image, const char *link, struct dws_error *why);
void explain_split_file(const struct image *image, Dwarf_Die *skeleton, struct dws_error *why);

/* NULL if it has none. */
const char *split_file_name(Dwarf_Die *skeleton);

#endif
