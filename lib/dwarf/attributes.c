// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reads numbers, names, references and ranges from a DIE. */
#include "lib/dwarf/attributes.h"

#include <dwarf.h>

/* A longer chain of origins and specifications is a cycle. */
#define MAX_ORIGINS 16

Dwarf_Attribute *entry_attr(const struct entry *entry, enum attribute attribute,
			    Dwarf_Attribute *attr)
{
	const struct field *field;
	Dwarf_Die die;

	if (!entry_has(entry, attribute))
		return NULL;
	field = entry_field(entry, attribute);
	if (field->form == DW_FORM_indirect) {
		die = entry_libdw(entry);
		return dwarf_attr(&die, attribute_codes[attribute], attr);
	}
	*attr = (Dwarf_Attribute){ attribute_codes[attribute], field->form,
				   (unsigned char *)entry_value(entry, field),
				   entry->die.unit->die.cu };
	return attr;
}

static uint64_t load(const struct entry *entry, const struct field *field, unsigned int size)
{
	return bytes_load(entry_value(entry, field), size, entry->die.unit->bytes.big_endian);
}

bool entry_constant(const struct entry *entry, enum attribute attribute, uint64_t *number)
{
	const struct field *field;
	Dwarf_Attribute attr;
	Dwarf_Word word;

	if (!entry_has(entry, attribute))
		return false;
	field = entry_field(entry, attribute);
	if (field->form == DW_FORM_data1)
		word = load(entry, field, 1);
	else if (field->form == DW_FORM_data2)
		word = load(entry, field, 2);
	else if (field->form == DW_FORM_sec_offset && !entry->die.unit->split)
		word = load(entry, field, entry->die.unit->offset_size);
	else if (dwarf_formudata(entry_attr(entry, attribute, &attr), &word))
		return false;
	*number = word;
	return true;
}

bool entry_address(const struct entry *entry, enum attribute attribute, uint64_t *address)
{
	Dwarf_Attribute attr;

	return !dwarf_formaddr(entry_attr(entry, attribute, &attr), address);
}

/* Where a reference of the usual forms leads. NULL for the other forms. */
static const uint8_t *plain_target(const struct entry *entry, enum attribute attribute)
{
	const struct field *field = entry_field(entry, attribute);
	const struct unit_reader *unit = entry->die.unit;
	uint64_t offset;

	if (field->form == DW_FORM_ref4) {
		offset = load(entry, field, sizeof(uint32_t));
		return offset < unit->bytes.left ? unit->bytes.at + offset : NULL;
	}
	if (field->form != DW_FORM_ref_addr || unit->version == 2 || unit->apart)
		return NULL;
	offset = load(entry, field, unit->offset_size);
	return offset < unit->section_size ? unit->bytes.at - unit->offset + offset : NULL;
}

const uint8_t *entry_target(const struct entry *entry, enum attribute attribute)
{
	Dwarf_Attribute attr;
	Dwarf_Die die;

	if (!entry_has(entry, attribute))
		return NULL;
	return plain_target(entry, attribute)					    ?:
		       dwarf_formref_die(entry_attr(entry, attribute, &attr), &die) ? die.addr :
										      NULL;
}

bool entry_follow(const struct entry *entry, enum attribute attribute, struct entry *target)
{
	struct unit_reader *unit = entry->die.unit;
	const uint8_t *at;
	Dwarf_Attribute attr;
	Dwarf_Die die;

	if (!entry_has(entry, attribute))
		return false;
	at = plain_target(entry, attribute);
	if (unit_holds(unit, at))
		return entry_read((struct die){ unit, at }, target);
	/* After LTO, most references lead to other units, and many in a row to the same one. */
	if (unit->neighbour && unit_holds(unit->neighbour, at))
		return entry_read((struct die){ unit->neighbour, at }, target);
	if (!dwarf_formref_die(entry_attr(entry, attribute, &attr), &die) ||
	    !entry_read_libdw(unit->debug, &die, unit->host, target))
		return false;
	unit->neighbour = target->die.unit;
	return true;
}

ptrdiff_t entry_ranges(const struct entry *entry, ptrdiff_t at, Dwarf_Addr *base,
		       struct range *range)
{
	Dwarf_Die die = entry_libdw(entry);
	uint64_t length;

	if (entry_has(entry, AT_ranges))
		return dwarf_ranges(&die, at, base, &range->start, &range->end);
	if (at || !entry_has(entry, AT_high_pc) || !entry_address(entry, AT_low_pc, &range->start))
		return 0;
	if (!entry_constant(entry, AT_high_pc, &length))
		return entry_address(entry, AT_high_pc, &range->end);
	range->end = range->start + length;
	return 1;
}

const struct entry *entry_with(const struct entry *entry, enum attribute attribute,
			       struct entry *room)
{
	for (int hops = 0; !entry_has(entry, attribute); hops++, entry = room) {
		enum attribute link = entry_has(entry, AT_abstract_origin) ? AT_abstract_origin :
									     AT_specification;

		if (hops == MAX_ORIGINS || !entry_follow(entry, link, room))
			return NULL;
	}
	return entry;
}

bool entry_follow_inherited(const struct entry *entry, enum attribute attribute,
			    struct entry *target)
{
	struct entry room;

	entry = entry_with(entry, attribute, &room);
	return entry && entry_follow(entry, attribute, target);
}

bool entry_flag(const struct entry *entry, enum attribute attribute)
{
	Dwarf_Attribute attr;
	struct entry room;
	bool flag;

	entry = entry_with(entry, attribute, &room);
	return entry && !dwarf_formflag(entry_attr(entry, attribute, &attr), &flag) && flag;
}

static const char *inherited_text(const struct entry *entry, enum attribute attribute)
{
	Dwarf_Attribute attr;
	struct entry room;

	entry = entry_with(entry, attribute, &room);
	return entry ? dwarf_formstring(entry_attr(entry, attribute, &attr)) : NULL;
}

const char *entry_name(const struct entry *entry)
{
	return inherited_text(entry, AT_name);
}

const char *entry_symbol_name(const struct entry *entry)
{
	return inherited_text(entry, AT_linkage_name) ?: entry_name(entry);
}

const struct language *entry_language(const struct entry *entry)
{
	struct entry origin;

	return (entry_follow_inherited(entry, AT_abstract_origin, &origin) ? &origin : entry)
		->die.unit->language;
}
