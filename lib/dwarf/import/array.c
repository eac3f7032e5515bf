// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Imports an array or a string: its bounds, the order of its dimensions, and where its data is. */
#include <dwarf.h>

#include "lib/dwarf/import/importer.h"
#include "lib/dwarf/location.h"

/* Fortran allows this many. */
#define MAX_DIMENSIONS 15
/* A descriptor of MAX_DIMENSIONS fits in this many bytes, with a wide margin. */
#define MAX_DESCRIPTOR_SIZE 4096

struct shape {
	struct dimension at[MAX_DIMENSIONS];
	size_t count;
	uint64_t stride_bits; /* between the elements, if the DIEs give that; else 0 */
};

/* Leaves *@bound alone if the attribute is absent. False if it is not constant. */
static bool read_bound(const struct entry *subrange, enum attribute name, uint64_t *bound)
{
	return !entry_has(subrange, name) || entry_constant(subrange, name, bound);
}

static struct dimension read_dimension(const struct entry *subrange)
{
	int8_t usual = subrange->die.unit->language->first_index;
	bool known = usual != UNKNOWN_FIRST_INDEX || entry_has(subrange, AT_lower_bound);
	uint64_t first = usual != 0, count = entry_number(subrange, AT_count, 0), last;

	known &= read_bound(subrange, AT_lower_bound, &first);
	last = first - 1;
	/* g++ gives an array of no elements the upper bound -1, as a word. */
	if (!count && known && read_bound(subrange, AT_upper_bound, &last) && last != UINT32_MAX)
		count = last + 1 - first;
	return (struct dimension){ count < MAX_TYPE_SIZE ? count : 0, first };
}

static uint64_t stride_bits(const struct entry *entry)
{
	return entry_number(entry, AT_bit_stride, entry_number(entry, AT_byte_stride, 0) * 8);
}

/* Lists the dimensions from the outermost to the one whose elements are adjacent. */
static void read_shape(const struct entry *array, struct shape *shape)
{
	bool by_columns = entry_number(array, AT_ordering, DW_ORD_row_major) == DW_ORD_col_major;
	struct cursor cursor = cursor_below(array);

	*shape = (struct shape){ 0 };
	cursor_for_each_child(child, &cursor, array) {
		if ((child.tag != DW_TAG_subrange_type && child.tag != DW_TAG_enumeration_type) ||
		    shape->count == MAX_DIMENSIONS)
			continue;
		if (!by_columns || !shape->count)
			shape->stride_bits = stride_bits(&child);
		shape->at[shape->count++] = read_dimension(&child);
	}
	shape->stride_bits = shape->stride_bits ?: stride_bits(array);
	for (size_t low = 0, high = shape->count; by_columns && low + 1 < high--; low++) {
		struct dimension inner = shape->at[low];

		shape->at[low] = shape->at[high];
		shape->at[high] = inner;
	}
	/* If the length of a column is unknown, the array is read as one-dimensional. */
	for (size_t i = 1; by_columns && i < shape->count; i++)
		if (!shape->at[i].count)
			*shape = (struct shape){ .stride_bits = shape->stride_bits };
}

static const struct type *make_array(struct import import, const struct entry *entry,
				     const struct type *element, struct dimension dimension)
{
	struct type draft = { .kind = TYPE_ARRAY,
			      .target = element,
			      .dimension = dimension,
			      .bounded = dimension.count == 1 &&
					 !entry->die.unit->language->open_arrays };

	return import_add(import, &draft, NULL);
}

static const struct type *make_integer(struct import import, uint64_t size, const char *text)
{
	struct qualified_name name = qualify(NULL, text);

	return import_add(import, &(struct type){ .kind = TYPE_INTEGER, .size = size }, &name);
}

/*
 * Ada and Pascal can pack elements into fewer bits than their type has. Such an array is imported
 * as one integer.
 */
static const struct type *make_packed(struct import import, const struct entry *entry,
				      const struct entry *alias, const struct shape *shape)
{
	struct type draft = { .kind = TYPE_INTEGER };
	uint64_t bits = shape->stride_bits, key;
	struct qualified_name name = import_name(entry, alias, &draft, &key);

	for (size_t i = 0; i < shape->count; i++)
		bits = bits && shape->at[i].count < MAX_TYPE_SIZE / bits ?
			       shape->at[i].count * bits :
			       0;
	draft.size = bits < MAX_TYPE_SIZE ? (bits + 7) / 8 : 0;
	return import_add(import, &draft, &name);
}

static const struct type *import_elements(struct import import, const struct entry *entry,
					  const struct entry *alias)
{
	const struct type *type;
	struct shape shape;

	read_shape(entry, &shape);
	import.by_reference &= !shape.stride_bits;
	type = import_type_of(import, entry);
	if (!import.by_reference)
		type = import_complete(import, type);
	if (shape.stride_bits && shape.stride_bits != type->size * 8)
		return make_packed(import, entry, alias, &shape);
	for (size_t i = max(shape.count, 1); i > 0; i--)
		type = make_array(import, entry, type, shape.at[i - 1]);
	return type;
}

/*
 * Whether the attribute's expression just loads a word of the object. Sets *@offset to its place.
 */
static bool is_own_word(const struct entry *entry, enum attribute name, uint64_t *offset)
{
	struct reader code;
	uint64_t op;

	if (!read_expression(entry, name, &code) ||
	    read_uint(&code, 1) != DW_OP_push_object_address)
		return false;
	op = read_uint(&code, 1);
	*offset = 0;
	if (op == DW_OP_plus_uconst) {
		*offset = read_uleb128(&code);
		op = read_uint(&code, 1);
	}
	return op == DW_OP_deref && !code.left && *offset < MAX_DESCRIPTOR_SIZE;
}

/* The debug info has no size for a descriptor, which reaches at least to its last bound. */
static uint64_t descriptor_size(const struct entry *array, unsigned int word)
{
	struct cursor cursor = cursor_below(array);
	uint64_t last = 0, offset;

	cursor_for_each_child(child, &cursor, array)
		if (is_own_word(&child, AT_upper_bound, &offset))
			last = max(last, offset);
	return last + word;
}

/*
 * An allocatable, pointer or assumed-shape array is stored as a descriptor. That reads as a struct
 * of two anonymous members: the address of the elements, and all else.
 */
static const struct type *import_descriptor(struct import import, const struct entry *entry,
					    const struct type *element)
{
	unsigned int word = import.debug->image->arch->word_size;
	struct arena *arena = &import.debug->arena;
	uint64_t size = descriptor_size(entry, word), offset;
	struct type data = { .kind = TYPE_POINTER, .size = word, .name = "*", .target = element };
	struct member members[] = {
		{ .type = import_add(import, &data, NULL) },
		{ .type = make_integer(import, size - word, "bounds"), .offset = word },
	};
	struct type draft = { .kind = TYPE_STRUCT,
			      .size = size,
			      .members = members,
			      .member_count = size > word ? 2 : 1 };
	struct qualified_name name;

	if (!is_own_word(entry, AT_data_location, &offset) || offset)
		return &void_type;
	name = qualify(NULL, entry_name(entry) ?:
						 arena_format(arena, "descriptor of %s[]",
						      spell_type(arena, element) ?: ""));
	return import_add(import, &draft, &name);
}

/*
 * A string of one character is a scalar. With DW_AT_string_length, DWARF 4's DW_AT_byte_size is the
 * size of the length field, and not of the string.
 */
static const struct type *import_string(struct import import, const struct entry *entry)
{
	const struct type *character = make_integer(import, 1, "character");
	uint64_t length = entry_number(entry, AT_byte_size, 0);

	if (entry_has(entry, AT_data_location))
		return import_descriptor(import, entry, character);
	if (entry_has(entry, AT_string_length) || length >= MAX_TYPE_SIZE)
		length = 0;
	return length == 1 ? character :
			     make_array(import, entry, character, (struct dimension){ length, 1 });
}

const struct type *import_array(struct import import, const struct entry *entry,
				const struct entry *alias)
{
	if (entry->tag == DW_TAG_string_type)
		return import_string(import, entry);
	if (!entry_has(entry, AT_data_location))
		return import_elements(import, entry, alias);
	import.by_reference = true;
	return import_descriptor(import, entry, import_type_of(import, entry));
}
