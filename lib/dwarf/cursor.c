// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Steps through DIEs, and hands their attributes to libdw. */
#include "lib/dwarf/cursor.h"

#include <dwarf.h>
#include <string.h>

/* Compilers number them from 1, without gaps. */
static const struct abbreviation *abbreviation_of(const struct abbreviations *table, uint64_t code)
{
	size_t after = (size_t)code;

	if (code > table->list.count || table->list.at[code - 1].code != code)
		after = vec_count_up_to(&table->list, code, code);
	return after && table->list.at[after - 1].code == code ? &table->list.at[after - 1] : NULL;
}

static inline uint64_t rest_of_value(struct reader *rest, enum extent extent)
{
	switch (extent) {
	case EXTENT_LEB128:
		read_uleb128(rest);
		return 0;
	case EXTENT_STRING:
		return strnlen((const char *)rest->at, rest->left) + 1;
	case EXTENT_BLOCK:
		return read_uleb128(rest);
	case EXTENT_BLOCK1 ... EXTENT_BLOCK4:
		return read_uint(rest, 1U << (extent - EXTENT_BLOCK1));
	default:
		return UINT64_MAX;
	}
}

static void pass_value(const struct unit_reader *unit, struct reader *rest, enum extent extent)
{
	uint32_t size = 0;

	if (extent == EXTENT_INDIRECT)
		extent = form_extent(unit, read_uleb128(rest), &size);
	read_bytes(rest, extent == EXTENT_FIXED ? size : rest_of_value(rest, extent));
}

static void find_values(struct cursor *cursor, struct entry *entry)
{
	const struct stride *stride =
		&cursor->abbreviations->strides.at[entry->abbreviation->first_stride];
	struct reader *rest = &cursor->rest;

	for (;; stride++) {
		read_bytes(rest, stride->skip);
		entry->values[stride->attribute] = rest->at;
		if (stride->extent == EXTENT_FIXED)
			continue;
		if (stride->extent == EXTENT_END)
			return;
		if (stride->extent == EXTENT_CONSTANT)
			entry->values[stride->attribute] =
				cursor->unit->abbreviations.at + stride->constant;
		else
			pass_value(cursor->unit, rest, stride->extent);
	}
}

/* Only a short cut, so the rarer forms need not count. */
static const uint8_t *sibling_of(const struct cursor *cursor, const struct entry *entry)
{
	const struct reader *unit = &cursor->unit->bytes;
	uint64_t offset;

	if (entry->abbreviation->forms[AT_SIBLING] != DW_FORM_ref4)
		return NULL;
	offset = bytes_load(entry->values[AT_SIBLING], sizeof(uint32_t), unit->big_endian);
	return offset < unit->left && unit->at + offset > cursor->rest.at ? unit->at + offset :
									    NULL;
}

/* False at the end of a list of children. */
static bool read_entry(struct cursor *cursor, struct entry *entry)
{
	const uint8_t *start = cursor->rest.at;
	uint64_t code = read_uleb128(&cursor->rest);

	cursor->sibling = NULL;
	if (!code) {
		cursor->depth -= cursor->depth > 0;
		return false;
	}
	entry->abbreviation = abbreviation_of(cursor->abbreviations, code);
	if (entry->abbreviation)
		find_values(cursor, entry);
	if (!entry->abbreviation || cursor->rest.overrun) {
		cursor->depth = 0;
		return false;
	}
	entry->die = (Dwarf_Die){ .addr = (void *)start, .cu = cursor->unit->die.cu };
	entry->tag = entry->abbreviation->tag;
	entry->depth = cursor->depth;
	if (entry->abbreviation->has_children) {
		cursor->depth++;
		cursor->sibling = sibling_of(cursor, entry);
	}
	return true;
}

bool cursor_open(struct cursor *cursor, const struct unit_reader *unit,
		 const struct abbreviations *abbreviations, const Dwarf_Die *die, struct entry *top)
{
	*cursor = (struct cursor){ .unit = unit,
				   .abbreviations = abbreviations,
				   .rest = unit->bytes };
	return abbreviations &&
	       read_bytes(&cursor->rest, (uintptr_t)die->addr - (uintptr_t)unit->bytes.at) &&
	       read_entry(cursor, top);
}

bool cursor_next_child(struct cursor *cursor, const struct entry *parent, struct entry *child)
{
	while (cursor->depth > parent->depth) {
		bool wanted = cursor->depth == parent->depth + 1;

		if (!wanted && cursor->sibling) {
			read_bytes(&cursor->rest, (uint64_t)(cursor->sibling - cursor->rest.at));
			cursor->sibling = NULL;
			cursor->depth--;
		} else if (read_entry(cursor, child) && wanted) {
			return true;
		}
	}
	return false;
}

Dwarf_Attribute *entry_attr(struct entry *entry, enum attribute attribute, Dwarf_Attribute *attr)
{
	unsigned int form = entry->abbreviation->forms[attribute];

	if (!form)
		return NULL;
	if (form == DW_FORM_indirect)
		return dwarf_attr(&entry->die, attribute_codes[attribute], attr);
	*attr = (Dwarf_Attribute){ attribute_codes[attribute], form,
				   (unsigned char *)entry->values[attribute], entry->die.cu };
	return attr;
}

uint64_t entry_number(struct entry *entry, enum attribute attribute, uint64_t otherwise)
{
	Dwarf_Attribute attr;
	Dwarf_Word number;

	return dwarf_formudata(entry_attr(entry, attribute, &attr), &number) ? otherwise : number;
}

const char *entry_name(struct entry *entry)
{
	Dwarf_Attribute attr;

	if (entry_has(entry, AT_NAME))
		return dwarf_formstring(entry_attr(entry, AT_NAME, &attr));
	return entry_has(entry, AT_ABSTRACT_ORIGIN) || entry_has(entry, AT_SPECIFICATION) ?
		       dwarf_diename(&entry->die) :
		       NULL;
}

ptrdiff_t entry_ranges(struct entry *entry, ptrdiff_t at, Dwarf_Addr *base, struct range *range)
{
	Dwarf_Attribute attr;
	Dwarf_Word length;

	if (entry_has(entry, AT_RANGES))
		return dwarf_ranges(&entry->die, at, base, &range->start, &range->end);
	if (at || !entry_has(entry, AT_HIGH_PC) ||
	    dwarf_formaddr(entry_attr(entry, AT_LOW_PC, &attr), &range->start))
		return 0;
	if (!dwarf_formaddr(entry_attr(entry, AT_HIGH_PC, &attr), &range->end))
		return 1;
	if (dwarf_formudata(&attr, &length))
		return 0;
	range->end = range->start + length;
	return 1;
}
