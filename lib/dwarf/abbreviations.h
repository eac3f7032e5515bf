/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * A unit's abbreviations, in the form that a cursor needs. The values of varying length cut a DIE
 * into segments, and each attribute lies at a fixed offset in one of them. Most DIEs are a single
 * segment.
 */
#ifndef LIB_DWARF_ABBREVIATIONS_H
#define LIB_DWARF_ABBREVIATIONS_H

#include "util/vec.h"

struct unit_reader;

/* The attributes that a cursor finds. */
#define FOR_EACH_ATTRIBUTE(X)                                                                      \
	X(abstract_origin), X(bit_offset), X(bit_size), X(bit_stride), X(byte_size),               \
		X(byte_stride), X(call_file), X(call_line), X(call_origin), X(call_return_pc),     \
		X(calling_convention), X(const_value), X(containing_type), X(count),               \
		X(data_bit_offset), X(data_location), X(data_member_location), X(decl_line),       \
		X(declaration), X(discr_value), X(encoding), X(frame_base), X(high_pc), X(import), \
		X(inline), X(linkage_name), X(location), X(low_pc), X(lower_bound), X(name),       \
		X(noreturn), X(ordering), X(ranges), X(sibling), X(signature), X(specification),   \
		X(string_length), X(type), X(upper_bound), X(variable_parameter), X(virtuality),   \
		X(vtable_elem_location)

#define ATTRIBUTE_NAME(name) AT_##name

enum attribute {
	AT_OTHER,
	FOR_EACH_ATTRIBUTE(ATTRIBUTE_NAME),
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
};

enum {
	SEGMENT_CONSTANTS = 0, /* the unit's abbreviations */
	SEGMENT_FIRST = 1,
	/* Only a segment with one of our attributes takes a number of its own. */
	SEGMENT_COUNT = SEGMENT_FIRST + ATTRIBUTE_COUNT,
};

/* Where an attribute's value lies. */
struct field {
	uint32_t offset;
	uint16_t form;
	uint8_t segment;
};

/* Passes @skip bytes and a value of varying length, after which @segment starts. */
struct stride {
	uint32_t skip;
	uint8_t extent; /* enum extent */
	uint8_t segment;
};

struct abbreviation {
	uint64_t code;
	uint32_t first_field;
	uint32_t first_stride, stride_count;
	uint32_t tail; /* the bytes after the last stride */
	uint32_t tag;
	bool has_children;
	/*
	 * For each attribute, the index of its field from @first_field, plus 1; or 0 if it is
	 * absent.
	 */
	uint8_t fields[ATTRIBUTE_COUNT];
};

/* A zeroed struct is empty. */
struct abbreviations {
	uint64_t key;
	VEC(struct abbreviation) list; /* by code */
	VEC(struct field) fields;
	VEC(struct stride) strides;
};

/* The DW_AT_ numbers. */
extern const uint8_t attribute_codes[ATTRIBUTE_COUNT];

/* Sets *@size to the form's size if that is fixed, and otherwise to 0. */
enum extent form_extent(const struct unit_reader *unit, uint64_t form, uint32_t *size);

/*
 * Each sets the unit's abbreviations. When memory runs out, it marks the arena and returns false.
 * abbreviations_keep() stores them in the arena. abbreviations_lend() is for one visit of the unit:
 * its table lasts only until the next call.
 */
must_check bool abbreviations_keep(struct unit_reader *unit);
must_check bool abbreviations_lend(struct unit_reader *unit);
void abbreviations_free(struct abbreviations *abbreviations);

#endif
