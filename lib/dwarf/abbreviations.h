/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* A unit's abbreviations, each turned into the few strides that lead through its DIEs. */
#ifndef LIB_DWARF_ABBREVIATIONS_H
#define LIB_DWARF_ABBREVIATIONS_H

#include "util/vec.h"

struct debug;
struct unit_reader;

/* Those that a cursor finds. */
enum attribute {
	AT_OTHER,
	AT_ABSTRACT_ORIGIN,
	AT_BYTE_SIZE,
	AT_CALL_ORIGIN,
	AT_CALL_RETURN_PC,
	AT_DECL_LINE,
	AT_DECLARATION,
	AT_HIGH_PC,
	AT_INLINE,
	AT_LINKAGE_NAME,
	AT_LOCATION,
	AT_LOW_PC,
	AT_NAME,
	AT_RANGES,
	AT_SIBLING,
	AT_SIGNATURE,
	AT_SPECIFICATION,
	AT_TYPE,
	ATTRIBUTE_COUNT,
};

/* How a form's value tells its length. */
enum extent {
	EXTENT_FIXED,
	EXTENT_LEB128,
	EXTENT_STRING,
	EXTENT_BLOCK, /* with a LEB128 length */
	EXTENT_BLOCK1,
	EXTENT_BLOCK2,
	EXTENT_BLOCK4,
	EXTENT_INDIRECT,
	EXTENT_UNKNOWN,
	EXTENT_CONSTANT, /* the abbreviation holds the value */
	EXTENT_END,	 /* of the DIE */
};

/* Passes @skip bytes, notes that @attribute is there, and passes a value of varying length. */
struct stride {
	uint32_t skip;
	uint32_t constant; /* its place among the unit's abbreviations */
	uint8_t attribute; /* enum attribute */
	uint8_t extent;	   /* enum extent */
};

struct abbreviation {
	uint64_t code;
	uint32_t first_stride;
	uint32_t tag;
	uint16_t forms[ATTRIBUTE_COUNT]; /* 0 for one that it lacks */
	bool has_children;
};

/* A zeroed one is empty. */
struct abbreviations {
	uint64_t key;
	VEC(struct abbreviation) list; /* by code */
	VEC(struct stride) strides;
};

/* The DW_AT_ numbers. */
extern const uint8_t attribute_codes[ATTRIBUTE_COUNT];

/* *@size is that of a fixed one, and else 0. */
enum extent form_extent(const struct unit_reader *unit, uint64_t form, uint32_t *size);

/*
 * Each gives NULL, and marks @debug's arena, when memory runs out. The first result lasts as long
 * as the arena's types do. The second is for one visit of a unit: it lasts until the next call.
 */
const struct abbreviations *abbreviations_kept(struct debug *debug, const struct unit_reader *unit);
const struct abbreviations *abbreviations_lent(struct debug *debug, const struct unit_reader *unit);
void abbreviations_free(struct abbreviations *abbreviations);

#endif
