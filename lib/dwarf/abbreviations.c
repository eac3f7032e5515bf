// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Parses .debug_abbrev, and knows the length of each form. */
#include "lib/dwarf/abbreviations.h"

#include <dwarf.h>

#include "lib/dwarf/debug.h"

const uint8_t attribute_codes[ATTRIBUTE_COUNT] = {
	[AT_ABSTRACT_ORIGIN] = DW_AT_abstract_origin,
	[AT_BYTE_SIZE] = DW_AT_byte_size,
	[AT_CALL_ORIGIN] = DW_AT_call_origin,
	[AT_CALL_RETURN_PC] = DW_AT_call_return_pc,
	[AT_DECL_LINE] = DW_AT_decl_line,
	[AT_DECLARATION] = DW_AT_declaration,
	[AT_HIGH_PC] = DW_AT_high_pc,
	[AT_INLINE] = DW_AT_inline,
	[AT_LINKAGE_NAME] = DW_AT_linkage_name,
	[AT_LOCATION] = DW_AT_location,
	[AT_LOW_PC] = DW_AT_low_pc,
	[AT_NAME] = DW_AT_name,
	[AT_RANGES] = DW_AT_ranges,
	[AT_SIBLING] = DW_AT_sibling,
	[AT_SIGNATURE] = DW_AT_signature,
	[AT_SPECIFICATION] = DW_AT_specification,
	[AT_TYPE] = DW_AT_type,
};

/* -1 if it varies. */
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

/* Values of fixed length that nobody asks for merge into the next stride. */
static bool read_strides(struct abbreviations *table, const struct unit_reader *unit,
			 const uint8_t attributes[UINT8_MAX + 1], struct reader *specs,
			 struct abbreviation *abbreviation)
{
	uint32_t skip = 0;

	for (;;) {
		uint64_t name = read_uleb128(specs), form = read_uleb128(specs);
		struct stride stride = { .skip = skip, .extent = EXTENT_END };
		uint32_t size;

		if (!name && !form)
			return vec_push(&table->strides, stride);
		stride.extent = form_extent(unit, form, &size);
		if (stride.extent == EXTENT_CONSTANT) {
			stride.constant = (uint32_t)(specs->at - unit->abbreviations.at);
			read_sleb128(specs);
		}
		if (name <= UINT8_MAX && attributes[name] &&
		    !abbreviation->forms[attributes[name]]) {
			stride.attribute = attributes[name];
			abbreviation->forms[stride.attribute] = (uint16_t)form;
		}
		if (!stride.attribute &&
		    (stride.extent == EXTENT_FIXED || stride.extent == EXTENT_CONSTANT)) {
			skip += size;
			continue;
		}
		if (!vec_push(&table->strides, stride))
			return false;
		skip = size;
	}
}

static int by_code(const void *left, const void *right)
{
	const struct abbreviation *a = left, *b = right;

	return compare(a->code, b->code) ?: compare(a->first_stride, b->first_stride);
}

static bool read_table(struct abbreviations *table, const struct unit_reader *unit)
{
	struct reader specs = unit->abbreviations;
	uint8_t attributes[UINT8_MAX + 1] = { 0 };
	bool sorted = true;

	for (unsigned int i = 0; i < ATTRIBUTE_COUNT; i++)
		attributes[attribute_codes[i]] = (uint8_t)i;
	table->list.count = table->strides.count = 0;
	for (uint64_t code, last = 0; (code = read_uleb128(&specs)); last = code) {
		struct abbreviation abbreviation = { .code = code,
						     .first_stride =
							     (uint32_t)table->strides.count };

		abbreviation.tag = (uint32_t)read_uleb128(&specs);
		abbreviation.has_children = read_uint(&specs, 1) == DW_CHILDREN_yes;
		if (!read_strides(table, unit, attributes, &specs, &abbreviation) ||
		    !vec_push(&table->list, abbreviation))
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
	return hash_number(hash_number(0, (uintptr_t)unit->abbreviations.at),
			   (uint64_t)unit->version << 16 | unit->address_size << 8 |
				   unit->offset_size);
}

const struct abbreviations *abbreviations_lent(struct debug *debug, const struct unit_reader *unit)
{
	struct abbreviations *table = &debug->lent_abbreviations;

	if (table->key == key_of(unit))
		return table;
	table->key = 0;
	if (!read_table(table, unit)) {
		debug->arena.failed = true;
		return NULL;
	}
	table->key = key_of(unit);
	return table;
}

const struct abbreviations *abbreviations_kept(struct debug *debug, const struct unit_reader *unit)
{
	struct abbreviations *kept = table_find(&debug->abbreviations, key_of(unit));
	const struct abbreviations *lent = kept ? NULL : abbreviations_lent(debug, unit);
	struct abbreviations copy;

	if (!lent)
		return kept;
	copy = *lent;
	copy.list.at =
		arena_copy(&debug->arena, copy.list.at, copy.list.count * sizeof(*copy.list.at));
	copy.strides.at = arena_copy(&debug->arena, copy.strides.at,
				     copy.strides.count * sizeof(*copy.strides.at));
	if (copy.list.at && copy.strides.at)
		kept = debug_add(debug, &debug->abbreviations, copy.key, sizeof(*kept));
	if (kept)
		*kept = copy;
	return kept;
}

void abbreviations_free(struct abbreviations *abbreviations)
{
	vec_free(&abbreviations->list);
	vec_free(&abbreviations->strides);
}
