/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * Divides the code into routines: the functions that the debug info describes, and between them
 * the stretches that symbols mark off.
 */
#ifndef LIB_DWARF_ROUTINE_H
#define LIB_DWARF_ROUTINE_H

#include "lib/dwarf/debug.h"

struct routine {
	struct range part; /* the one around the address that was asked for */
	/* Without a DIE the distance is 0, but the unit is still set, or NO_UNIT. */
	struct die_ref die;
};

/* False if @pc is not in code. Each address of @part gives the same routine. */
bool routine_at(struct debug *debug, uint64_t pc, struct routine *routine);

typedef VEC(struct range) range_vec;

/*
 * Lists the routine's @parts in address order and without overlaps, and sets *@entry to its first
 * instruction. False when memory runs out.
 */
must_check bool routine_parts(struct debug *debug, const struct routine *routine, range_vec *parts,
			      uint64_t *entry);

/* The assembler takes a function's range from its symbol, whose value includes the mode bits. */
static inline struct range without_mode(const struct image *image, struct range range)
{
	uint64_t mode = range.start & image->arch->mode_bits;

	return (struct range){ range.start - mode, range.end - mode };
}

#endif
