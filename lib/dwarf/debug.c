// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* A thread's libdw handle, and the way from the index to its DIEs. */
#include "lib/dwarf/debug.h"

#include <dwarf.h>
#include <string.h>
#include <unistd.h>

#include "lib/elf/linked.h"

/*
 * libdw looks for .dwo and .dwp files beside the descriptor that a new handle's file has. So this
 * opens the file again, unless that has changed.
 */
static void open_skeletons(struct debug *debug)
{
	const struct watched *file = &debug->image->skeletons;
	struct stamp stamp;
	int fd = open_expected(file->path, false, &(struct identity){ .stamp = file->stamp },
			       &stamp, NULL);

	if (fd < 0)
		return;
	debug->own_elf = elf_begin(fd, ELF_C_READ_MMAP_PRIVATE, NULL);
	debug->arena.failed |= !inflate_sections(&debug->own_sections, debug->own_elf);
	debug->dwarf = dwarf_begin_elf(debug->own_elf, DWARF_C_READ, NULL);
	elf_cntl(debug->own_elf, ELF_C_FDDONE);
	close(fd);
}

/* A new handle reads the sections that the image's has already relocated and decompressed. */
bool debug_open(struct debug *debug, struct index *index, bool share)
{
	const struct image *image = index->image;
	Dwarf *alt = dwarf_getalt(image->dwarf);

	*debug = (struct debug){ .image = image, .index = index, .owns_handles = !share };
	debug->eh_frame = image->relocatable ? NULL : dwarf_getcfi_elf(image->elf);
	if (share) {
		debug->dwarf = image->dwarf;
		debug->alt = alt;
		return true;
	}
	if (image->skeletons.path)
		open_skeletons(debug);
	debug->dwarf =
		debug->dwarf ?: dwarf_begin_elf(dwarf_getelf(image->dwarf), DWARF_C_READ, NULL);
	if (!debug->dwarf || !alt)
		return debug->dwarf;
	debug->alt = dwarf_begin_elf(dwarf_getelf(alt), DWARF_C_READ, NULL);
	dwarf_setalt(debug->dwarf, debug->alt);
	return debug->alt;
}

void debug_forget(struct debug *debug)
{
	table_free(&debug->types);
	table_free(&debug->scopes);
	table_free(&debug->globals);
	table_free(&debug->origins);
	table_free(&debug->accessors);
	table_free(&debug->imports);
	debug->imports_read = false;
	table_free(&debug->files);
	table_free(&debug->abbreviations);
	arena_free(&debug->arena);
}

void debug_close(struct debug *debug)
{
	debug_forget(debug);
	abbreviations_free(&debug->lent_abbreviations);
	dwarf_cfi_end(debug->eh_frame);
	if (debug->owns_handles) {
		dwarf_end(debug->dwarf);
		dwarf_end(debug->alt);
	}
	elf_end(debug->own_elf);
	inflate_release(&debug->own_sections);
}

void *debug_add(struct debug *debug, struct table *table, uint64_t key, size_t size)
{
	uint64_t *entry = arena_alloc(&debug->arena, 1, size);

	if (!entry)
		return NULL;
	*entry = key;
	if (table_add(table, entry))
		return entry;
	debug->arena.failed = true;
	return NULL;
}

bool debug_unit_die(struct debug *debug, uint32_t unit, Dwarf_Die *skeleton, Dwarf_Die *die)
{
	struct unit *entry = &debug->index->units.at[unit];
	Dwarf *dwarf = entry->home == HOME_ALT ? debug->alt : debug->dwarf;
	uint8_t type;

	if (!(entry->home == HOME_TYPES ? dwarf_offdie_types : dwarf_offdie)(dwarf, entry->offset,
									     skeleton) ||
	    dwarf_cu_info(skeleton->cu, NULL, &type, NULL, NULL, NULL, NULL, NULL))
		return false;
	if (type != DW_UT_skeleton) {
		*die = *skeleton;
		return true;
	}
	if (!entry->split_checked && check_split_file(debug->image, skeleton, NULL))
		return false;
	entry->split_checked = true;
	return !dwarf_cu_info(skeleton->cu, NULL, NULL, NULL, die, NULL, NULL, NULL) && die->addr;
}

bool debug_die(struct debug *debug, struct die_ref ref, Dwarf_Die *die)
{
	Dwarf_Die skeleton, unit;

	return ref.distance && debug_unit_die(debug, ref.unit, &skeleton, &unit) &&
	       dwarf_die_addr_die(dwarf_cu_getdwarf(unit.cu), (uint8_t *)unit.addr + ref.distance,
				  die);
}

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
	uint64_t key;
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
	size_t names = 0;
	GElf_Shdr header;

	elf_getshdrstrndx(elf, &names);
	for (Elf_Scn *scn = NULL; (scn = elf_nextscn(elf, scn)) && gelf_getshdr(scn, &header);) {
		const char *name = elf_strptr(elf, names, header.sh_name) ?: "";

		for (enum section_kind kind = 0; kind < SECTION_KINDS; kind++) {
			const Elf_Data *data =
				is_section(name, kind, split) ? elf_getdata(scn, NULL) : NULL;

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

	if (!file && (file = debug_add(debug, &debug->files, (uintptr_t)dwarf, sizeof(*file))))
		find_sections(file, dwarf_getelf(dwarf), split, section.big_endian);
	if (file && file->sections[kind].at) {
		section = file->sections[kind];
		read_bytes(&section, offset);
	}
	return section;
}

static struct reader unit_bytes(struct debug *debug, struct unit_reader *unit, bool apart)
{
	struct reader bytes =
		section_from(debug, &unit->die, unit->split, apart ? SECTION_TYPES : SECTION_INFO,
			     dwarf_dieoffset(&unit->die) - dwarf_cuoffset(&unit->die));
	struct reader header = bytes;
	uint64_t length;

	/* 64-bit DWARF announces itself with a length of all ones. */
	read_bytes(&header, unit->offset_size - sizeof(uint32_t));
	length = read_uint(&header, unit->offset_size);
	bytes.left -= header.left - min(header.left, length);
	return bytes;
}

/* From libdw 0.191 on, which may be the one that runs although an older one was built against. */
// NOLINTNEXTLINE(readability-redundant-declaration): it makes the header's one weak
extern int dwarf_cu_dwp_section_info(Dwarf_CU *cu, unsigned int section, Dwarf_Off *offsetp,
				     Dwarf_Off *sizep) __attribute__((weak));

/* A .dwp package joins the lists of all its units, and each counts from the start of its own. */
static uint64_t start_of_lists(Dwarf_CU *unit)
{
	Dwarf_Off start = 0;

	if (dwarf_cu_dwp_section_info)
		dwarf_cu_dwp_section_info(unit, DW_SECT_LOCLISTS, &start, NULL);
	return start;
}

bool debug_read_unit(struct debug *debug, uint32_t unit, struct unit_reader *reader)
{
	Dwarf_Off abbreviations;
	Dwarf_Die skeleton;

	*reader = (struct unit_reader){ .unit = NO_UNIT };
	if (!debug_unit_die(debug, unit, &skeleton, &reader->die) ||
	    !dwarf_cu_die(reader->die.cu, &reader->die, &reader->version, &abbreviations,
			  &reader->address_size, &reader->offset_size, NULL, NULL))
		return false;
	reader->unit = unit;
	reader->split = skeleton.addr != reader->die.addr;
	dwarf_lowpc(&skeleton, &reader->base_address);
	/* A split unit's offsets follow the section's only header. */
	reader->list_base =
		die_number(&reader->die, DW_AT_loclists_base, reader->offset_size == 8 ? 20 : 12);
	reader->bytes = unit_bytes(debug, reader, debug->index->units.at[unit].home == HOME_TYPES);
	reader->abbreviations =
		section_from(debug, &reader->die, reader->split, SECTION_ABBREV, abbreviations);
	reader->lists = section_from(debug, &reader->die, reader->split,
				     reader->version < 5 ? SECTION_LOC : SECTION_LOCLISTS,
				     start_of_lists(reader->die.cu));
	reader->addresses = section_from(debug, &skeleton, false, SECTION_ADDR,
					 die_number(&skeleton, DW_AT_addr_base,
						    die_number(&skeleton, DW_AT_GNU_addr_base, 0)));
	return true;
}

bool debug_cfa(struct debug *debug, uint64_t pc, unsigned int *reg, int64_t *offset)
{
	Dwarf_Frame *frame = NULL;
	Dwarf_Op *ops;
	size_t count;
	bool simple;

	if (dwarf_cfi_addrframe(debug->eh_frame, pc, &frame) &&
	    dwarf_cfi_addrframe(dwarf_getcfi(debug->dwarf), pc, &frame))
		return false;
	simple = !dwarf_frame_cfa(frame, &ops, &count) && count == 1 && ops->atom == DW_OP_bregx &&
		 (int64_t)ops->number2 == (int32_t)ops->number2;
	if (simple) {
		*reg = (unsigned int)ops->number;
		*offset = (int64_t)ops->number2;
	}
	free(frame);
	return simple;
}

bool is_live_code(const struct image *image, uint64_t start, uint64_t end)
{
	const struct section *section = image_section_at(image, start);

	return start < end && section && section->code && end - section->address <= section->size;
}

bool die_reference(Dwarf_Die *die, unsigned int attribute, Dwarf_Die *target)
{
	Dwarf_Attribute attr;

	return dwarf_formref_die(dwarf_attr_integrate(die, attribute, &attr), target);
}

bool die_flag(Dwarf_Die *die, unsigned int attribute)
{
	Dwarf_Attribute attr;
	bool flag;

	return !dwarf_formflag(dwarf_attr_integrate(die, attribute, &attr), &flag) && flag;
}

const char *die_symbol_name(Dwarf_Die *die)
{
	Dwarf_Attribute attr;

	return dwarf_formstring(dwarf_attr_integrate(die, DW_AT_linkage_name, &attr)) ?:
		       dwarf_diename(die);
}

uint64_t die_number(Dwarf_Die *die, unsigned int attribute, uint64_t otherwise)
{
	Dwarf_Attribute attr;
	Dwarf_Word number;

	return dwarf_formudata(dwarf_attr(die, attribute, &attr), &number) ? otherwise : number;
}
