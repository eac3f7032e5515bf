/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * Reads location lists and expressions. We parse them ourselves: libdw keeps every expression that
 * it has parsed until the handle ends, and gives up on the rest of a list at DW_OP_GNU_uninit.
 */
#ifndef LIB_DWARF_LOCATION_H
#define LIB_DWARF_LOCATION_H

#include "lib/dwarf/attributes.h"

#define MAX_PIECES 8
#define PLACE_CFA 0xffff /* in place of a register */

enum place_kind {
	PLACE_NONE,
	PLACE_REGISTER,	    /* it is held in reg */
	PLACE_VALUE,	    /* its value is reg + offset */
	PLACE_SUM,	    /* its value is reg + index + offset */
	PLACE_MEMORY,	    /* it is stored at reg + offset */
	PLACE_STORED_VALUE, /* its value is addend + the word at reg + offset */
	PLACE_INDIRECT,	    /* its address is addend + the word at reg + offset */
	PLACE_GLOBAL,	    /* it is stored at the address in @offset */
	PLACE_TLS,	    /* it is stored at @offset in the TLS block */
};

/* Where a variable, or one piece of it, is. */
struct place {
	int64_t offset;
	int32_t addend;
	uint32_t piece_offset, piece_size; /* both 0 for the whole variable */
	uint32_t all_pieces; /* the total size of all pieces, even those without a location */
	uint16_t reg, index;
	uint8_t kind; /* enum place_kind */
};

/* Returns how many @places it filled. It leaves out pieces that match no place_kind. */
size_t read_places(const struct unit_reader *unit, struct reader expression,
		   const struct place *frame_base, struct place places[MAX_PIECES]);

/* False if the attribute is absent, or no single expression. */
bool read_expression(const struct entry *entry, enum attribute attribute,
		     struct reader *expression);
/*
 * Reads the first constant that @expression pushes. Only DW_OP_dup and DW_OP_deref may precede it.
 */
bool first_constant(const struct unit_reader *unit, struct reader expression, uint64_t *number);

struct location_list {
	const struct unit_reader *unit;
	struct reader entries;
	uint64_t base;
};

/* False if the DIE's location is no list. */
bool location_list_open(struct location_list *list, const struct entry *variable);
bool location_list_next(struct location_list *list, struct range *range, struct reader *expression);

#endif
