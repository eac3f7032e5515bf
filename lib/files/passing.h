/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * A walk of a kernel reads hundreds of megabytes of DIEs and locations, a unit at a time. Their
 * sections get read-only mappings of their own, so that the pages can be given back at any time.
 * libelf's copy cannot be used for that, since libelf does not tell whether it is a mapping.
 */
#ifndef LIB_FILES_PASSING_H
#define LIB_FILES_PASSING_H

#include <libelf.h>
#include <stdint.h>

#define PASSING_SECTIONS 3

/* A zeroed struct has no mappings. */
struct passing {
	struct {
		uint8_t *start;
		size_t size;
	} maps[PASSING_SECTIONS];
};

/* @fd is the file of @elf, which libdw has not read yet. Nothing may write to its debug info. */
void passing_map(struct passing *passing, Elf *elf, int fd);
/* Adds @bytes just read to a thread's *@tally, and gives the pages back once the tally is large. */
void passing_visit(const struct passing *passing, size_t *tally, size_t bytes);
/* Call it after libdw is done with the sections. */
void passing_unmap(struct passing *passing);

#endif
