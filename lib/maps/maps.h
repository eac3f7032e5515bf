/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* What the rest of the library uses of an address space. */
#ifndef LIB_MAPS_MAPS_H
#define LIB_MAPS_MAPS_H

#include "lib/maps/file.h"
#include "util/tree.h"

/* A range of addresses that shows a part of a file. */
struct window {
	uint64_t first;
	uint64_t last; /* included, as a mapping may end at the top of the address space */
	uint64_t offset;
	struct mapped_file *file;
	unsigned int flags; /* enum dws_mapping_flag */
};

struct dws_maps {
	struct dws_files *files;
	struct tree windows;
	/* A usable file that gives lib/unwind the byte order, or NULL. */
	const struct mapped_file *byte_order_of;
};

/* Where a run-time address lies. */
struct place {
	struct mapped_file *file;
	uint64_t address; /* the file's own */
};

/* NULL if nothing is mapped at @address. It lasts until the next mapping is added. */
const struct window *maps_window(const struct dws_maps *maps, uint64_t address);

static inline uint64_t window_offset(const struct window *window, uint64_t address)
{
	return window->offset + (address - window->first);
}

struct inline_chain;

/* Sets @chain to NULL where the code has no debug info. Fails with -ENOMEM. */
must_check int maps_chain(struct dws_maps *maps, uint64_t address, bool with_lines,
			  struct inline_chain **chain);

#endif
