/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * Takes descriptors back from libdwfl, which would keep them until it ends: a recording can have
 * more files than a process may have open.
 */
#ifndef LIB_ELF_LENT_H
#define LIB_ELF_LENT_H

#include <libelf.h>
#include <stdbool.h>

/* The descriptor of a plain ELF file that libdwfl was given. A zeroed struct holds none. */
struct lent {
	int fd;
	bool open;
	Elf *elf; /* our reference, once the descriptor is closed */
};

/* The result is empty if @fd is negative, or is of a compressed file, which libdwfl closes. */
struct lent lend(int fd);
/* Closes the descriptor. @elf is the handle that libdwfl has made of it. */
void lent_take_back(struct lent *lent, Elf *elf);
/* Call it after dwfl_end(). */
void lent_end(struct lent *lent);

#endif
