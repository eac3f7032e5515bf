// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Parses .debug_abbrev, and knows the length of each form. */
#include "lib/dwarf/abbreviations.h"

#include <dwarf.h>

#include "lib/dwarf/unit.h"

#define ATTRIBUTE_CODE(name) [AT_##name] = DW_AT_##name
#define ATTRIBUTE_OF_CODE(name) [DW_AT_##name] = AT_##name

const uint8_t attribute_codes[ATTRIBUTE_COUNT] = { FOR_EACH_ATTRIBUTE(ATTRIBUTE_CODE) };
static const uint8_t attributes[UINT8_MAX + 1] = { FOR_EACH_ATTRIBUTE(ATTRIBUTE_OF_CODE) };

/* The size of a value of @form, or -1 if it varies. */
static int fixed_size(const struct unit_reader *unit, uint64_t form)
{
	switch (form) {
	case DW_FORM_flag_present:
		return 0;
	case DW_FORM_flag:
	case DW_FORM_data1:
	case DW_FORM_ref1:
		return 1;
	case DW_FORM_data2:
	case DW_FORM_ref2:
		return 2;
	case DW_FORM_data4:
	case DW_FORM_ref4:
	case DW_FORM_ref_sup4:
		return 4;
	case DW_FORM_data8:
	case DW_FORM_ref8:
	case DW_FORM_ref_sig8:
	case DW_FORM_ref_sup8:
		return 8;
	case DW_FORM_data16:
		return 16;
	case DW_FORM_strx1 ... DW_FORM_strx4:
		return (int)form - DW_FORM_strx1 + 1;
	case DW_FORM_addrx1 ... DW_FORM_addrx4:
		return (int)form - DW_FORM_addrx1 + 1;
	case DW_FORM_addr:
		return unit->address_size;
	case DW_FORM_ref_addr:
		return unit->version == 2 ? unit->address_size : unit->offset_size;
	case DW_FORM_strp:
	case DW_FORM_strp_sup:
	case DW_FORM_line_strp:
	case DW_FORM_sec_offset:
	case DW_FORM_GNU_ref_alt:
	case DW_FORM_GNU_strp_alt:
		return unit->offset_size;
	default:
		return -1;
	}
}

enum extent form_extent(const struct unit_reader *unit, uint64_t form, uint32_t *size)
{
	int fixed = fixed_size(unit, form);

	*size = (uint32_t)max(fixed, 0);
	switch (form) {
	case DW_FORM_sdata:
	case DW_FORM_udata:
	case DW_FORM_ref_udata:
	case DW_FORM_addrx:
	case DW_FORM_strx:
	case DW_FORM_loclistx:
	case DW_FORM_rnglistx:
	case DW_FORM_GNU_addr_index:
	case DW_FORM_GNU_str_index:
		return EXTENT_LEB128;
	case DW_FORM_string:
		return EXTENT_STRING;
	case DW_FORM_block:
	case DW_FORM_exprloc:
		return EXTENT_BLOCK;
	case DW_FORM_block1:
		return EXTENT_BLOCK1;
	case DW_FORM_block2:
		return EXTENT_BLOCK2;
	case DW_FORM_block4:
		return EXTENT_BLOCK4;
	case DW_FORM_indirect:
		return EXTENT_INDIRECT;
	case DW_FORM_implicit_const:
		return EXTENT_CONSTANT;
	default:
		return fixed < 0 ? EXTENT_UNKNOWN : EXTENT_FIXED;
	}
}

/* The results of form_extent() for each standard form in one unit, for a quick look-up. */
struct form_sizes {
	uint8_t extents[DW_FORM_addrx4 + 1];
	uint32_t sizes[DW_FORM_addrx4 + 1];
};

static enum extent known_extent(const struct unit_reader *unit, const struct form_sizes *forms,
				uint64_t form, uint32_t *size)
{
	if (form >= ARRAY_SIZE(forms->sizes))
		return form_extent(unit, form, size);
	*size = forms->sizes[form];
	return forms->extents[form];
}

static bool read_specs(struct abbreviations *table, const struct unit_reader *unit,
		       const struct form_sizes *forms, struct reader *specs,
		       struct abbreviation *abbreviation)
{
	uint8_t segment = SEGMENT_FIRST, field_count = 0;
	bool segment_in_use = false;
	uint32_t offset = 0, size;

	if (!vec_reserve(&table->fields, table->fields.count + ATTRIBUTE_COUNT))
		return false;
	for (;;) {
		uint64_t name = read_uleb128(specs), form = read_uleb128(specs);
		enum attribute attribute = name <= UINT8_MAX ? attributes[name] : AT_OTHER;
		enum extent extent = known_extent(unit, forms, form, &size);
		struct field field = { offset, (uint16_t)form, segment };

		if (!name && !form)
			break;
		if (extent == EXTENT_CONSTANT) {
			field.offset = (uint32_t)(specs->at - unit->specs.at);
			field.segment = SEGMENT_CONSTANTS;
			read_sleb128(specs);
		}
		if (attribute && !abbreviation->fields[attribute]) {
			table->fields.at[table->fields.count++] = field;
			abbreviation->fields[attribute] = ++field_count;
			segment_in_use = true;
		}
		offset += size;
		if (extent == EXTENT_FIXED || extent == EXTENT_CONSTANT)
			continue;
		segment += segment_in_use;
		if (!vec_push(&table->strides, (struct stride){ offset, extent, segment }))
			return false;
		abbreviation->stride_count++;
		segment_in_use = false;
		offset = 0;
	}
	abbreviation->tail = offset;
	return true;
}

static int by_code(const void *left, const void *right)
{
	const struct abbreviation *a = left, *b = right;

	return compare(a->code, b->code) ?: compare(a->first_field, b->first_field);
}

static bool read_table(struct abbreviations *table, const struct unit_reader *unit)
{
	struct reader specs = unit->specs;
	struct form_sizes forms;
	bool sorted = true;

	for (unsigned int form = 0; form < ARRAY_SIZE(forms.sizes); form++)
		forms.extents[form] = form_extent(unit, form, &forms.sizes[form]);
	table->list.count = table->fields.count = table->strides.count = 0;
	for (uint64_t code, last = 0; (code = read_uleb128(&specs)); last = code) {
		struct abbreviation *abbreviation;

		if (!vec_push(&table->list,
			      (struct abbreviation){ .code = code,
						     .first_field = (uint32_t)table->fields.count,
						     .first_stride =
							     (uint32_t)table->strides.count }))
			return false;
		abbreviation = &table->list.at[table->list.count - 1];
		abbreviation->tag = (uint32_t)read_uleb128(&specs);
		abbreviation->has_children = read_uint(&specs, 1) == DW_CHILDREN_yes;
		if (!read_specs(table, unit, &forms, &specs, abbreviation))
			return false;
		sorted &= code > last;
	}
	if (!sorted)
		vec_sort(&table->list, by_code);
	return true;
}

/* Type units share one table, and so do all units after dwz. */
static uint64_t key_of(const struct unit_reader *unit)
{
	return hash_number(hash_number(0, (uintptr_t)unit->specs.at),
			   (uint64_t)unit->version << 16 | unit->address_size << 8 |
				   unit->offset_size);
}

static bool fill(struct abbreviations *table, const struct unit_reader *unit)
{
	if (table->key != key_of(unit))
		table->key = read_table(table, unit) ? key_of(unit) : 0;
	unit->debug->arena.failed |= !table->key;
	return table->key;
}

bool abbreviations_lend(struct unit_reader *unit)
{
	if (!fill(&unit->debug->lent_abbreviations, unit))
		return false;
	unit->abbreviations = unit->debug->lent_abbreviations;
	return true;
}

#define move_to_arena(arena, vec) \
	((vec)->at = arena_copy(arena, (vec)->at, (vec)->count * sizeof(*(vec)->at)))

bool abbreviations_keep(struct unit_reader *unit)
{
	struct debug *debug = unit->debug;
	const struct abbreviations *kept = table_find(&debug->abbreviations, key_of(unit));
	struct abbreviations *table = &unit->abbreviations;

	if (kept) {
		*table = *kept;
		return true;
	}
	if (!fill(&debug->spare_abbreviations, unit))
		return false;
	*table = debug->spare_abbreviations;
	return move_to_arena(&debug->arena, &table->list) &&
	       move_to_arena(&debug->arena, &table->fields) &&
	       move_to_arena(&debug->arena, &table->strides) &&
	       table_add(&debug->abbreviations, &table->key);
}

void abbreviations_free(struct abbreviations *abbreviations)
{
	vec_free(&abbreviations->list);
	vec_free(&abbreviations->fields);
	vec_free(&abbreviations->strides);
}
