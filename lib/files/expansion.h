/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * The limit on what a file may decompress to. elfutils has no limit, so check a file before any
 * other use of it: libelf inflates the table of section names as soon as it is asked for a name.
 */
#ifndef LIB_FILES_EXPANSION_H
#define LIB_FILES_EXPANSION_H

#include <dwarfscope/error.h>
#include <gelf.h>
#include <stdbool.h>

#define INFLATES_TOO_FAR "would decompress to over 256 MiB plus 64 times its size"

/* Whether the compressed sections hold far more than the file's size can explain. */
bool inflates_too_far(Elf *elf);
/*
 * inflates_too_far() does not look into .gnu_debugdata. Given that @section, this function returns
 * a descriptor of the ELF file in it, or fails with the errors of unpack_stream().
 */
int open_mini_debug_info(Elf *elf, Elf_Scn *section);

/*
 * Takes over @fd, of the file at @path. Gives it back or, if the file is compressed as a whole,
 * gives a descriptor of a plain copy in memory. Fails with -ENOEXEC, -EFBIG or -ENOMEM.
 */
int unpack_opened(int fd, const char *path, struct dws_error *error);
bool starts_like_elf(int fd);

#endif
