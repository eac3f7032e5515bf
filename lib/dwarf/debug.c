// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* A thread's libdw handle, and the way from the index to its DIEs. */
#include "lib/dwarf/debug.h"

#include <dwarf.h>
#include <string.h>
#include <unistd.h>

#include "lib/elf/linked.h"

/* How much a thread keeps of what it has read. The types themselves stay in their table. */
#define MAX_UNIT_BYTES (8 << 20)
#define MAX_HOME_BYTES (2 << 20)

/*
 * libdw finds the folder of .dwo and .dwp files from the descriptor of a new handle's file. So this
 * opens the file of the skeletons again, unless it has changed since the image was opened.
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
	debug->arena.failed |= !inflate_sections(&debug->own_sections, debug->own_elf, false);
	debug->dwarf = dwarf_begin_elf(debug->own_elf, DWARF_C_READ, NULL);
	elf_cntl(debug->own_elf, ELF_C_FDDONE);
	close(fd);
}

static void forget_homes(struct debug *debug)
{
	arena_reset(&debug->home_arena);
	debug->homes = (struct table){ .arena = &debug->home_arena };
}

static void forget_units(struct debug *debug)
{
	forget_homes(debug);
	arena_reset(&debug->arena);
	debug->units = debug->numbered_units = debug->files = debug->abbreviations =
		(struct table){ .arena = &debug->arena };
}

void debug_trim(struct debug *debug)
{
	if (debug->arena.used > MAX_UNIT_BYTES)
		forget_units(debug);
	else if (debug->home_arena.used > MAX_HOME_BYTES)
		forget_homes(debug);
}

/* A new libdw handle reuses the sections that the image's handle has relocated and decompressed. */
bool debug_open(struct debug *debug, struct index *index, bool share)
{
	const struct image *image = index->image;
	Dwarf *alt = dwarf_getalt(image->dwarf);

	*debug = (struct debug){ .image = image, .index = index, .owns_handles = !share };
	forget_units(debug);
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

void debug_close(struct debug *debug)
{
	arena_free(&debug->arena);
	arena_free(&debug->home_arena);
	table_free(&debug->imports);
	table_free(&debug->definitions);
	table_free(&debug->borrowed);
	abbreviations_free(&debug->lent_abbreviations);
	abbreviations_free(&debug->spare_abbreviations);
	vec_free(&debug->members);
	vec_free(&debug->related);
	dwarf_cfi_end(debug->eh_frame);
	if (debug->owns_handles) {
		dwarf_end(debug->dwarf);
		dwarf_end(debug->alt);
	}
	elf_end(debug->own_elf);
	inflate_release(&debug->own_sections);
}

void *debug_add(struct table *table, uint64_t key, size_t size)
{
	void *entry = arena_alloc(table->arena, 1, size);

	return entry && table_put(table, key, entry) ? entry : NULL;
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

const char *die_symbol_name(Dwarf_Die *die)
{
	Dwarf_Attribute attr;

	return dwarf_formstring(dwarf_attr_integrate(die, DW_AT_linkage_name, &attr)) ?:
		       dwarf_diename(die);
}

/* dwarf_decl_file() aborts on some split units. */
const char *die_declaring_file(Dwarf_Die *die)
{
	Dwarf_Attribute attr;
	Dwarf_Files *files;
	Dwarf_Word number;
	Dwarf_Die unit;

	if (dwarf_formudata(dwarf_attr_integrate(die, DW_AT_decl_file, &attr), &number) ||
	    !dwarf_cu_die(attr.cu, &unit, NULL, NULL, NULL, NULL, NULL, NULL) ||
	    dwarf_getsrcfiles(&unit, &files, NULL))
		return NULL;
	return dwarf_filesrc(files, (size_t)number, NULL, NULL);
}

uint64_t die_number(Dwarf_Die *die, unsigned int attribute, uint64_t otherwise)
{
	Dwarf_Attribute attr;
	Dwarf_Word number;

	return dwarf_formudata(dwarf_attr(die, attribute, &attr), &number) ? otherwise : number;
}
