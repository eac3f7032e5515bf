/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Which instruction set each stretch of code is in, and where data lies among it. */
#ifndef LIB_ELF_CODE_MAP_H
#define LIB_ELF_CODE_MAP_H

#include "lib/elf/image.h"

struct code_run {
	uint64_t end;
	uint32_t mode;	    /* for the decoder, or MODE_DATA */
	bool may_hide_data; /* no mapping symbol covers it */
};

/* Reads the mapping symbols, where the ABI has them. False when memory runs out. */
must_check bool code_map_read(struct image *image);
/* The run that starts at @pc in @section, cut off at @limit. The machine must have a decoder. */
struct code_run code_run_at(const struct image *image, const struct section *section, uint64_t pc,
			    uint64_t limit);
/* The decoder's mode at @pc, or MODE_DATA if @pc is not in a section of code. */
uint32_t code_mode_at(const struct image *image, uint64_t pc);

#endif
