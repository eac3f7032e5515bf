/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Converts DIEs to layouts, and finds the user's elements in the nodes of containers. */
#include "cases/tools/oracle/reader.h"

#include <dwarf.h>
#include <gelf.h>
#include <string.h>

static const struct layout *convert(struct reader *reader, Dwarf_Die *die);

const struct layout *reader_type_of(struct reader *reader, Dwarf_Die *die)
{
	Dwarf_Attribute attribute;
	Dwarf_Die type;

	if (!dwarf_formref_die(dwarf_attr_integrate(die, DW_AT_type, &attribute), &type))
		return reader->nothing;
	return convert(reader, &type);
}

const struct layout *reader_template_argument(struct reader *reader, Dwarf_Die *instance,
					      const char *name)
{
	Dwarf_Die die = *instance, child;

	do {
		die_for_each_child(&child, &die) {
			if (dwarf_tag(&child) == DW_TAG_template_type_parameter &&
			    !g_strcmp0(dwarf_diename(&child), name))
				return reader_type_of(reader, &child);
		}
	} while (die_go_to_origin(&die));
	return NULL;
}

/* perf prints a name without its scopes. */
static void give_name(struct reader *reader, Dwarf_Die *die, const char *keyword,
		      const struct layout *layout)
{
	g_autofree char *bare = g_strconcat(keyword, dwarf_diename(die), NULL);
	g_autofree char *qualified = catalog_name(&reader->catalog, die);

	layouts_name(reader->layouts, bare, layout);
	layouts_spell(reader->layouts, qualified, layout);
}

static struct layout *begin(struct reader *reader, Dwarf_Die *die, enum layout_kind kind,
			    const char *keyword)
{
	g_autofree char *name = catalog_name(&reader->catalog, die);
	g_autofree char *full = name ? g_strconcat(keyword, name, NULL) : NULL;
	struct layout *layout =
		layout_new(reader->layouts, kind, full, die_number(die, DW_AT_byte_size, 0), NULL);

	g_hash_table_insert(reader->converted, die->addr, layout);
	if (full)
		give_name(reader, die, keyword, layout);
	return layout;
}

static bool is_big_endian(Dwarf_Die *die)
{
	return elf_getident(dwarf_getelf(dwarf_cu_getdwarf(die->cu)), NULL)[EI_DATA] == ELFDATA2MSB;
}

/* DWARF 4 counts from the top bit of the storage unit. */
static void place_bit_field(Dwarf_Die *die, struct field *field)
{
	uint64_t bits = die_number(die, DW_AT_bit_size, 0);
	uint64_t unit_end = (field->offset + die_number(die, DW_AT_byte_size, field->size)) * 8;
	uint64_t from_top = die_number(die, DW_AT_bit_offset, 0);
	uint64_t first = die_number(die, DW_AT_data_bit_offset,
				    is_big_endian(die) ? field->offset * 8 + from_top :
							 unit_end - from_top - bits);

	field->bit_field = true;
	field->offset = first / 8;
	field->size = (first + bits + 7) / 8 - first / 8;
}

static void add_field(struct reader *reader, struct layout *record, Dwarf_Die *die)
{
	struct field field = {
		.name = layouts_intern(reader->layouts, dwarf_diename(die)),
		.offset = die_number(die, DW_AT_data_member_location, 0),
		.layout = reader_type_of(reader, die),
	};

	field.size = field.layout->size;
	if (dwarf_hasattr(die, DW_AT_bit_size))
		place_bit_field(die, &field);
	g_array_append_val(record->fields, field);
}

/* Rust's enum is a union of its variants and of its tag, which has no name. */
static void add_fields(struct reader *reader, struct layout *record, Dwarf_Die *parent)
{
	Dwarf_Die child;

	die_for_each_child(&child, parent) {
		int tag = dwarf_tag(&child);

		if (tag == DW_TAG_variant_part || tag == DW_TAG_variant) {
			record->is_union = true;
			add_fields(reader, record, &child);
		} else if ((tag == DW_TAG_member || tag == DW_TAG_inheritance) &&
			   !dwarf_hasattr(&child, DW_AT_declaration) &&
			   !dwarf_hasattr(&child, DW_AT_virtuality)) {
			add_field(reader, record, &child);
		}
	}
}

static bool is_wrapped_element(const char *record, const char *member)
{
	static const struct {
		const char *record, *member;
	} wrappers[] = {
		{ "", "__value_" },	     { "", "__cc_" },
		{ "MaybeUninit<", "value" }, { "ManuallyDrop<", "value" },
		{ "MaybeDangling<", "__0" }, { "UnsafeCell<", "value" },
	};

	for (size_t i = 0; i < G_N_ELEMENTS(wrappers); i++) {
		if (g_str_has_prefix(record, wrappers[i].record) &&
		    !g_strcmp0(member, wrappers[i].member))
			return true;
	}
	return false;
}

/* libstdc++ declares only bytes, so there the element is added beside them. */
static void find_element(struct reader *reader, struct layout *record, Dwarf_Die *die)
{
	const char *name = dwarf_diename(die) ?: "";
	bool is_buffer = g_str_has_prefix(name, "__aligned_membuf<") ||
			 g_str_has_prefix(name, "__aligned_buffer<");
	const struct layout *element =
		is_buffer ? reader_template_argument(reader, die, "_Tp") : NULL;

	for (unsigned int i = 0; i < record->fields->len; i++) {
		struct field *field = &g_array_index(record->fields, struct field, i);

		if (element)
			field->role = FIELD_STORAGE;
		else if (is_wrapped_element(name, field->name))
			field->role = FIELD_ELEMENT;
	}
	if (element)
		g_array_append_vals(record->fields,
				    &(struct field){ .size = element->size,
						     .layout = element,
						     .role = FIELD_ELEMENT },
				    1);
}

static const struct layout *convert_record(struct reader *reader, Dwarf_Die *die,
					   const char *keyword)
{
	Dwarf_Die definition = catalog_definition(&reader->catalog, die);
	struct layout *record;

	if (definition.addr != die->addr)
		return convert(reader, &definition);
	record = begin(reader, die, LAYOUT_RECORD, keyword);
	record->is_union = dwarf_tag(die) == DW_TAG_union_type;
	add_fields(reader, record, die);
	find_element(reader, record, die);
	return record;
}

static const struct layout *convert_dimensions(struct reader *reader, Dwarf_Die *range,
					       const struct layout *element)
{
	uint64_t count = die_number(range, DW_AT_count,
				    die_number(range, DW_AT_upper_bound, UINT64_MAX) + 1);
	Dwarf_Die next;

	if (!dwarf_siblingof(range, &next))
		element = convert_dimensions(reader, &next, element);
	return layout_new(reader->layouts, LAYOUT_ARRAY, NULL, count * element->size, element);
}

static const struct layout *convert_typedef(struct reader *reader, Dwarf_Die *die)
{
	struct layout *layout = (struct layout *)reader_type_of(reader, die);
	const char *name = dwarf_diename(die);

	if (name && !layout->name && layout->kind != LAYOUT_POINTER && layout->kind != LAYOUT_ARRAY)
		layout->name = layouts_intern(reader->layouts, name);
	if (name)
		give_name(reader, die, "", layout);
	return layout;
}

static const struct layout *convert_anew(struct reader *reader, Dwarf_Die *die)
{
	struct layouts *layouts = reader->layouts;
	uint64_t encoding = die_number(die, DW_AT_encoding, 0);
	bool real = encoding == DW_ATE_float || encoding == DW_ATE_complex_float;
	Dwarf_Die range;

	switch (dwarf_tag(die)) {
	case DW_TAG_base_type:
		return begin(reader, die, real ? LAYOUT_REAL : LAYOUT_INTEGER, "");
	case DW_TAG_enumeration_type:
		return begin(reader, die, LAYOUT_INTEGER, "enum ");
	case DW_TAG_structure_type:
	case DW_TAG_class_type:
		return convert_record(reader, die, "struct ");
	case DW_TAG_union_type:
		return convert_record(reader, die, "union ");
	case DW_TAG_pointer_type:
	case DW_TAG_reference_type:
	case DW_TAG_rvalue_reference_type:
		return layout_new(layouts, LAYOUT_POINTER, NULL, reader->pointer_size,
				  reader_type_of(reader, die));
	case DW_TAG_subroutine_type:
		return layout_new(layouts, LAYOUT_FUNCTION, "function", 0, NULL);
	case DW_TAG_array_type:
		if (dwarf_child(die, &range))
			return reader->nothing;
		return convert_dimensions(reader, &range, reader_type_of(reader, die));
	case DW_TAG_typedef:
		return convert_typedef(reader, die);
	case DW_TAG_const_type:
	case DW_TAG_volatile_type:
	case DW_TAG_restrict_type:
	case DW_TAG_atomic_type:
		return reader_type_of(reader, die);
	default:
		return reader->nothing;
	}
}

static const struct layout *convert(struct reader *reader, Dwarf_Die *die)
{
	const struct layout *layout = g_hash_table_lookup(reader->converted, die->addr);

	if (!layout) {
		layout = convert_anew(reader, die);
		g_hash_table_insert(reader->converted, die->addr, (void *)layout);
	}
	return layout;
}

struct reader *reader_new(struct layouts *layouts, Dwarf *dwarf, Dwarf *library)
{
	struct reader *reader = g_new(struct reader, 1);

	*reader = (struct reader){
		.layouts = layouts,
		.pointer_size = gelf_getclass(dwarf_getelf(dwarf)) == ELFCLASS64 ? 8 : 4,
		.converted = g_hash_table_new(NULL, NULL),
		.nothing = layout_new(layouts, LAYOUT_VOID, "void", 0, NULL),
	};
	catalog_init(&reader->catalog);
	catalog_add(&reader->catalog, library);
	g_array_set_size(reader->catalog.variables, 0);
	catalog_add(&reader->catalog, dwarf);
	catalog_add(&reader->catalog, dwarf_getalt(dwarf));
	for (unsigned int i = 0; i < reader->catalog.types->len; i++)
		convert(reader, &g_array_index(reader->catalog.types, Dwarf_Die, i));
	return reader;
}

void reader_free(struct reader *reader)
{
	catalog_clear(&reader->catalog);
	g_hash_table_unref(reader->converted);
	g_free(reader);
}
