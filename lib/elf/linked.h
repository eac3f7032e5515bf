/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * Checks the files that a binary names, before libdw opens them. libdw would wait for ever on a
 * FIFO, inflate whatever it finds, and follow a chain of dwz files without end.
 */
#ifndef LIB_ELF_LINKED_H
#define LIB_ELF_LINKED_H

#include "lib/elf/image.h"

/*
 * Each fails with -ENOEXEC or -EFBIG if libdw must not look for the file. A missing file passes.
 * @link is the name that the file at @path gives. If it is NULL, check_debug_file() checks the
 * usual names of a debug file.
 */
int check_debug_file(const char *path, const char *link, struct dws_error *error);
int check_dwz_file(const char *path, const char *link, struct dws_error *error);
int check_split_file(const struct image *image, Dwarf_Die *skeleton, struct dws_error *error);

/* Each tells why libdw has taken no file. explain_dwz_file() returns 0 if no such file exists. */
int explain_dwz_file(const struct image *image, const char *link, struct dws_error *why);
void explain_split_file(const struct image *image, Dwarf_Die *skeleton, struct dws_error *why);

/* The name of the skeleton's .dwo file, or NULL. */
const char *split_file_name(Dwarf_Die *skeleton);

#endif
