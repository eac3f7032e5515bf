// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reads the shape of an array: its bounds, the order of its dimensions, and where its data is. */
#include "lib/dwarf/import/array.h"

#include "lib/dwarf/language.h"

/* As many as Fortran allows. */
#define MAX_DIMENSIONS 15
/* Room for that many dimensions, with a wide margin. */
#define MAX_DESCRIPTOR_SIZE 4096

struct dimension {
	uint64_t count; /* 0 if it is not constant */
	uint64_t first; /* the lower bound, which may be negative */
};

struct shape {
	struct dimension at[MAX_DIMENSIONS];
	size_t count;
	uint64_t stride_bits; /* between the elements, if the DIEs give that; else 0 */
};

/* Leaves *@bound alone if the attribute is absent. False if it is not constant. */
static bool read_bound(Dwarf_Die *subrange, unsigned int name, uint64_t *bound)
{
	Dwarf_Attribute attr;

	return !dwarf_attr(subrange, name, &attr) || !dwarf_formudata(&attr, bound);
}

static struct dimension read_dimension(struct debug *debug, Dwarf_Die *subrange)
{
	Dwarf_Sword usual;
	bool known = default_lower_bound(debug, subrange, &usual) ||
		     dwarf_hasattr(subrange, DW_AT_lower_bound);
	uint64_t first = (uint64_t)usual, count = die_number(subrange, DW_AT_count, 0), last;

	known &= read_bound(subrange, DW_AT_lower_bound, &first);
	last = first - 1;
	/* g++ gives an array of no elements the upper bound -1, as a word. */
	if (!count && known && read_bound(subrange, DW_AT_upper_bound, &last) && last != UINT32_MAX)
		count = last + 1 - first;
	return (struct dimension){ count < MAX_TYPE_SIZE ? count : 0, first };
}

static uint64_t stride_bits(Dwarf_Die *die)
{
	return die_number(die, DW_AT_bit_stride, die_number(die, DW_AT_byte_stride, 0) * 8);
}

/* Lists the dimensions from the outermost to the one whose elements are adjacent. */
static void read_shape(struct debug *debug, Dwarf_Die *array, struct shape *shape)
{
	bool by_columns = die_number(array, DW_AT_ordering, DW_ORD_row_major) == DW_ORD_col_major;

	*shape = (struct shape){ 0 };
	die_for_each_child(child, array) {
		if ((dwarf_tag(&child) != DW_TAG_subrange_type &&
		     dwarf_tag(&child) != DW_TAG_enumeration_type) ||
		    shape->count == MAX_DIMENSIONS)
			continue;
		if (!by_columns || !shape->count)
			shape->stride_bits = stride_bits(&child);
		shape->at[shape->count++] = read_dimension(debug, &child);
	}
	shape->stride_bits = shape->stride_bits ?: stride_bits(array);
	for (size_t low = 0, high = shape->count; by_columns && low + 1 < high--; low++) {
		struct dimension inner = shape->at[low];

		shape->at[low] = shape->at[high];
		shape->at[high] = inner;
	}
	/* Columns of an unknown length leave a plain sequence of elements. */
	for (size_t i = 1; by_columns && i < shape->count; i++)
		if (!shape->at[i].count)
			*shape = (struct shape){ .stride_bits = shape->stride_bits };
}

static uint64_t times(uint64_t size, uint64_t count)
{
	return size && count < MAX_TYPE_SIZE / size ? count * size : 0;
}

static void make_array(struct dws_type *array, const struct dws_type *element,
		       struct dimension dimension)
{
	uint64_t bias = dimension.first * element->size + (uint64_t)element->bias;

	array->kind = TYPE_ARRAY;
	array->target = element;
	array->size = times(element->size, dimension.count);
	array->bias = (int64_t)bias == (int32_t)bias ? (int64_t)bias : 0;
	array->bounded =
		dimension.count == 1 && !language_of(array->debug, &array->die)->open_arrays;
}

/* A type without a DIE of its own, for a part of @whole. NULL when memory runs out. */
static struct dws_type *new_part(const struct dws_type *whole, enum type_kind kind, uint64_t size,
				 const char *name)
{
	struct dws_type part = {
		.kind = kind,
		.size = size,
		.debug = whole->debug,
		.die = whole->die,
		.typedef_name = name,
	};

	return arena_copy(&whole->debug->arena, &part, sizeof(part));
}

/* Ada and Pascal pack elements into fewer bits than their type has. Such an array is one number. */
static void make_packed(struct dws_type *type, const struct shape *shape)
{
	uint64_t bits = shape->stride_bits;

	for (size_t i = 0; i < shape->count; i++)
		bits = times(bits, shape->at[i].count);
	type->kind = TYPE_INTEGER;
	type->size = bits < MAX_TYPE_SIZE ? (bits + 7) / 8 : 0;
}

static void read_elements(struct dws_type *type, const struct dws_type *element)
{
	struct shape shape;

	read_shape(type->debug, &type->die, &shape);
	if (shape.stride_bits && shape.stride_bits != element->size * 8) {
		make_packed(type, &shape);
		return;
	}
	for (size_t i = shape.count; i > 1; i--) {
		struct dws_type *row = new_part(type, TYPE_ARRAY, 0, NULL);

		if (!row)
			return;
		make_array(row, element, shape.at[i - 1]);
		element = row;
	}
	make_array(type, element, shape.at[0]);
}

/* Whether an attribute is just the word at *@offset of the object. */
static bool is_own_word(Dwarf_Die *die, unsigned int name, uint64_t *offset)
{
	Dwarf_Attribute attr;
	Dwarf_Op *ops;
	size_t count;

	if (dwarf_getlocation(dwarf_attr(die, name, &attr), &ops, &count) || count < 2 ||
	    ops[0].atom != DW_OP_push_object_address || ops[count - 1].atom != DW_OP_deref)
		return false;
	*offset = count == 3 ? ops[1].number : 0;
	return (count == 2 || (count == 3 && ops[1].atom == DW_OP_plus_uconst)) &&
	       *offset < MAX_DESCRIPTOR_SIZE;
}

/* The debug info has no size for a descriptor, which reaches at least to its last bound. */
static uint64_t descriptor_size(Dwarf_Die *array, unsigned int word)
{
	uint64_t last = 0, offset;

	die_for_each_child(child, array)
		if (is_own_word(&child, DW_AT_upper_bound, &offset))
			last = max(last, offset);
	return last + word;
}

/*
 * An allocatable, pointer or assumed-shape array is stored as a descriptor. That reads as a struct
 * of two anonymous members: the address of the elements, and all else.
 */
static void read_descriptor(struct dws_type *type, const struct dws_type *element)
{
	unsigned int word = type->debug->image->arch->word_size;
	uint64_t size = descriptor_size(&type->die, word), offset;
	struct arena *arena = &type->debug->arena;
	struct dws_type *data, *bounds;
	struct member *members;

	if (!is_own_word(&type->die, DW_AT_data_location, &offset) || offset)
		return;
	data = new_part(type, TYPE_POINTER, word, NULL);
	bounds = new_part(type, TYPE_INTEGER, size - word, "bounds");
	members = arena_new(arena, struct member, 2);
	type->typedef_name =
		dwarf_diename(&type->die) ?:
			arena_format(arena, "descriptor of %s[]", type_name(element) ?: "");
	if (arena->failed)
		return;
	data->target = element;
	members[0] = (struct member){ .type = data, .size = word, .reach = word };
	members[1] = (struct member){
		.type = bounds, .offset = word, .size = bounds->size, .reach = size
	};
	type->kind = TYPE_STRUCT;
	type->size = size;
	type->members = members;
	type->member_count = bounds->size ? 2 : 1;
	type->members_read = true;
}

/* A string of one character is a scalar. Beside a length, DWARF 4 gives the size of that length. */
static void read_string(struct dws_type *type, const struct dws_type *character)
{
	uint64_t length = dwarf_hasattr(&type->die, DW_AT_string_length) ? 0 : type->size;

	if (length == 1)
		*type = *character;
	else
		make_array(type, character, (struct dimension){ .count = length, .first = 1 });
}

void read_array(struct dws_type *type)
{
	bool is_string = dwarf_tag(&type->die) == DW_TAG_string_type;
	const struct dws_type *element = is_string ?
						 new_part(type, TYPE_INTEGER, 1, "character") :
						 type_complete(type_of(type->debug, &type->die));

	if (!element)
		return;
	if (dwarf_hasattr(&type->die, DW_AT_data_location))
		read_descriptor(type, element);
	else if (is_string)
		read_string(type, element);
	else
		read_elements(type, element);
}
