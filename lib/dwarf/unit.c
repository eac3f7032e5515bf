// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Finds a unit's bytes in the sections of its file, and keeps one reader for each unit. */
#include "lib/dwarf/unit.h"

#include <dwarf.h>
#include <string.h>

#include "lib/dwarf/language.h"
#include "lib/elf/sections.h"

enum section_kind {
	SECTION_INFO,
	SECTION_TYPES,
	SECTION_ABBREV,
	SECTION_LOC,
	SECTION_LOCLISTS,
	SECTION_ADDR,
	SECTION_KINDS,
};

/* The sections that we parse ourselves, of the file itself, a .dwo file or the dwz file. */
struct debug_file {
	struct reader sections[SECTION_KINDS];
};

/* The old way to compress a section renames it. */
static bool is_section(const char *name, enum section_kind kind, bool split)
{
	static const char *const names[SECTION_KINDS] = { "debug_info",	    "debug_types",
							  "debug_abbrev",   "debug_loc",
							  "debug_loclists", "debug_addr" };
	size_t length = strlen(names[kind]);

	if (*name != '.')
		return false;
	name += name[1] == 'z' ? 2 : 1;
	return strncmp(name, names[kind], length) == 0 &&
	       strcmp(name + length, split ? ".dwo" : "") == 0;
}

static void find_sections(struct debug_file *file, Elf *elf, bool split, bool big_endian)
{
	elf_for_each_section(section, elf) {
		for (enum section_kind kind = 0; kind < SECTION_KINDS; kind++) {
			const Elf_Data *data = is_section(section.name, kind, split) ?
						       elf_getdata(section.scn, NULL) :
						       NULL;

			if (data && data->d_buf && !file->sections[kind].at)
				file->sections[kind] = (struct reader){ data->d_buf, data->d_size,
									big_endian, false };
		}
	}
}

/* What follows @offset in one of the sections of @unit's file. */
static struct reader section_from(struct debug *debug, Dwarf_Die *unit, bool split,
				  enum section_kind kind, uint64_t offset)
{
	Dwarf *dwarf = dwarf_cu_getdwarf(unit->cu);
	struct debug_file *file = table_find(&debug->files, (uintptr_t)dwarf);
	struct reader section = { .big_endian = debug->image->big_endian };

	if (!file && (file = debug_add(&debug->files, (uintptr_t)dwarf, sizeof(*file))))
		find_sections(file, dwarf_getelf(dwarf), split, section.big_endian);
	if (file && file->sections[kind].at) {
		section = file->sections[kind];
		read_bytes(&section, offset);
	}
	return section;
}

static struct reader unit_bytes(struct unit_reader *unit)
{
	struct reader bytes =
		section_from(unit->debug, &unit->die, unit->split,
			     unit->apart ? SECTION_TYPES : SECTION_INFO, unit->offset);
	struct reader header = bytes;
	uint64_t length;

	unit->section_size = unit->offset + bytes.left;
	/* 64-bit DWARF announces itself with a length of all ones. */
	read_bytes(&header, unit->offset_size - sizeof(uint32_t));
	length = read_uint(&header, unit->offset_size);
	bytes.left -= header.left - min(header.left, length);
	return bytes;
}

/*
 * This exists from libdw 0.191 on. The libdw at run time may have it even if the one at build time
 * did not.
 */
// NOLINTNEXTLINE(readability-redundant-declaration): this makes libdw's own declaration weak
extern int dwarf_cu_dwp_section_info(Dwarf_CU *cu, unsigned int section, Dwarf_Off *offsetp,
				     Dwarf_Off *sizep) __attribute__((weak));

/*
 * A .dwp package joins the location lists of all its units, and each unit's offsets count from the
 * start of its own part.
 */
static uint64_t start_of_lists(Dwarf_CU *unit)
{
	Dwarf_Off start = 0;

	if (dwarf_cu_dwp_section_info)
		dwarf_cu_dwp_section_info(unit, DW_SECT_LOCLISTS, &start, NULL);
	return start;
}

/*
 * Fills in @unit, whose @debug, @die and @host must be set. A unit that is not split is its own
 * @skeleton.
 */
static bool describe(struct unit_reader *unit, Dwarf_Die *skeleton)
{
	struct debug *debug = unit->debug;
	Dwarf_Off abbreviations;
	uint8_t type;

	if (!dwarf_cu_die(unit->die.cu, &unit->die, &unit->version, &abbreviations,
			  &unit->address_size, &unit->offset_size, NULL, NULL) ||
	    dwarf_cu_info(unit->die.cu, NULL, &type, NULL, NULL, NULL, NULL, NULL))
		return false;
	unit->split = unit->host != NO_UNIT;
	unit->apart = unit->version < 5 && (type == DW_UT_type || type == DW_UT_split_type);
	unit->offset = dwarf_dieoffset(&unit->die) - dwarf_cuoffset(&unit->die);
	dwarf_lowpc(skeleton, &unit->base_address);
	/* A split unit has no such attribute: its offsets follow the section's only header. */
	unit->list_base =
		die_number(&unit->die, DW_AT_loclists_base, unit->offset_size == 8 ? 20 : 12);
	unit->bytes = unit_bytes(unit);
	passing_visit(&debug->image->passing, &debug->visited, unit->bytes.left);
	unit->specs = section_from(debug, &unit->die, unit->split, SECTION_ABBREV, abbreviations);
	unit->lists = section_from(debug, &unit->die, unit->split,
				   unit->version < 5 ? SECTION_LOC : SECTION_LOCLISTS,
				   start_of_lists(unit->die.cu));
	unit->addresses = section_from(debug, skeleton, false, SECTION_ADDR,
				       die_number(skeleton, DW_AT_addr_base,
						  die_number(skeleton, DW_AT_GNU_addr_base, 0)));
	unit->language = language_of_unit(debug, &unit->die);
	return true;
}

static bool locate(struct debug *debug, uint32_t number, struct unit_reader *unit,
		   Dwarf_Die *skeleton)
{
	*unit = (struct unit_reader){ .debug = debug, .host = NO_UNIT };
	if (!debug_unit_die(debug, number, skeleton, &unit->die))
		return false;
	if (skeleton->addr != unit->die.addr)
		unit->host = number;
	return true;
}

bool unit_borrow(struct debug *debug, uint32_t number, struct unit_reader *unit)
{
	Dwarf_Die skeleton;

	return locate(debug, number, unit, &skeleton) && describe(unit, &skeleton) &&
	       abbreviations_lend(unit);
}

static struct unit_reader *keep(const struct unit_reader *located, Dwarf_Die *skeleton)
{
	struct debug *debug = located->debug;
	struct unit_reader *unit = table_find(&debug->units, (uintptr_t)located->die.cu);

	if (unit)
		return unit;
	unit = arena_copy(&debug->arena, located, sizeof(*located));
	if (!unit || !describe(unit, skeleton) || !abbreviations_keep(unit))
		return NULL;
	unit->types.arena = &debug->arena;
	return table_put(&debug->units, (uintptr_t)unit->die.cu, unit) ? unit : NULL;
}

struct unit_reader *unit_numbered(struct debug *debug, uint32_t number)
{
	struct unit_reader *unit = table_find(&debug->numbered_units, number), located;
	Dwarf_Die skeleton;

	if (unit || number == NO_UNIT || !locate(debug, number, &located, &skeleton))
		return unit;
	unit = keep(&located, &skeleton);
	if (unit)
		table_put(&debug->numbered_units, number, unit);
	return unit;
}

struct unit_reader *unit_around(struct debug *debug, Dwarf_Die *die, uint32_t host)
{
	struct unit_reader *unit = table_find(&debug->units, (uintptr_t)die->cu), located;

	if (unit)
		return unit;
	/* A split unit needs its skeleton. The type units beside it do not. */
	unit = unit_numbered(debug, host);
	if (unit && unit->die.cu == die->cu)
		return unit;
	located = (struct unit_reader){ .debug = debug, .host = host };
	if (!dwarf_diecu(die, &located.die, NULL, NULL))
		return NULL;
	return keep(&located, &located.die);
}
