// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Finds the line table of an address, and spells the paths of its files. */
#include "lib/object/lines.h"

#include <dwarf.h>

#include "lib/object/object.h"
#include "lib/object/own_code.h"

/* The line table of a split unit stays with its skeleton, so no other file is opened. */
static struct line_unit describe_unit(struct lines *lines, Dwarf *dwarf, const struct unit *unit)
{
	const char *folder;
	Dwarf_Attribute attr;
	Dwarf_Die die;

	if (unit->home != HOME_INFO || !dwarf_offdie(dwarf, unit->offset, &die))
		return (struct line_unit){ .offset = NO_LINE_TABLE };
	folder = dwarf_formstring(dwarf_attr(&die, DW_AT_comp_dir, &attr));
	return (struct line_unit){
		.offset = die_number(&die, DW_AT_stmt_list, NO_LINE_TABLE),
		.folder = folder ? arena_copy(&lines->arena, folder, strlen(folder) + 1) : NULL,
	};
}

static bool list_units(struct lines *lines, struct dws_object *object)
{
	const struct index *index = &object->index;
	/* For each unit of the index, this holds its position in lines->units plus 1, or 0. */
	cleanup_free uint32_t *numbers = calloc(index->units.count + 1, sizeof(*numbers));

	lines->units.count = lines->ranges.count = 0;
	if (!numbers || !vec_reserve(&lines->ranges, index->ranges.count))
		return false;
	vec_for_each(range, &index->ranges) {
		uint32_t *number = &numbers[range->unit];

		if (!*number &&
		    !vec_push(&lines->units, describe_unit(lines, object->image.dwarf,
							   &index->units.at[range->unit])))
			return false;
		*number = *number ?: (uint32_t)lines->units.count;
		lines->ranges.at[lines->ranges.count++] =
			(struct unit_range){ range->start, range->end, *number - 1 };
	}
	return !lines->arena.failed;
}

bool lines_list(struct lines *lines, struct dws_object *object)
{
	lines->listed = lines->listed || list_units(lines, object);
	return lines->listed;
}

void lines_free(struct lines *lines)
{
	vec_for_each(unit, &lines->units)
		line_table_free(&unit->table);
	vec_free(&lines->units);
	vec_free(&lines->ranges);
	table_free(&lines->files);
	arena_free(&lines->arena);
	*lines = (struct lines){};
}

/* Returns the section .NAME or .zNAME from @offset on. libdw has already inflated a .zNAME. */
static struct reader section_from(struct image *image, const char *name, uint64_t offset)
{
	struct reader bytes = { .big_endian = image->big_endian };

	elf_for_each_section(section, dwarf_getelf(image->dwarf)) {
		const Elf_Data *data;

		if (*section.name != '.' || (section.header.sh_flags & SHF_COMPRESSED) ||
		    strcmp(section.name + 1 + (section.name[1] == 'z'), name) != 0)
			continue;
		inflate_section(&image->packed, section.scn);
		data = elf_getdata(section.scn, NULL);
		bytes.at = data ? data->d_buf : NULL;
		bytes.left = bytes.at ? data->d_size : 0;
		break;
	}
	read_bytes(&bytes, offset);
	return bytes;
}

/* Returns NULL if the string cannot be read. */
static const char *text_of(struct image *image, struct line_string string)
{
	struct reader bytes;

	if (!string.section)
		return string.text;
	bytes = section_from(image, string.section, string.offset);
	return read_text(&bytes);
}

/* Before DWARF 5, the table does not list the unit's own folder. */
static const char *folder_of(struct image *image, const struct line_unit *unit, uint64_t number)
{
	struct line_entry folder;

	if (!number && unit->table.version < 5)
		return unit->folder;
	return line_table_folder(&unit->table, number, &folder) ? text_of(image, folder.name) :
								  NULL;
}

static const char *path_of(struct lines *lines, struct image *image, const struct line_unit *unit,
			   const struct line_entry *file)
{
	const char *name = text_of(image, file->name), *folder, *root;

	if (!name)
		return NULL;
	folder = *name == '/' ? NULL : folder_of(image, unit, file->folder);
	root = *(folder ?: name) != '/' && unit->folder && *unit->folder == '/' ? unit->folder :
										  NULL;
	return arena_format(&lines->arena, "%s%s%s%s%s", root ?: "", root ? "/" : "", folder ?: "",
			    folder ? "/" : "", name);
}

/* The assembler writes zeros for a file whose checksum it was not told. */
static const struct line_file *file_of(struct lines *lines, struct image *image,
				       const struct line_unit *unit, uint32_t number)
{
	static const uint8_t no_md5[MD5_SIZE];
	uint64_t key = (uint64_t)(unit - lines->units.at) << 32 | number;
	struct line_file *file = table_find(&lines->files, key);
	struct line_entry entry;

	if (file || !(file = arena_new(&lines->arena, struct line_file, 1)))
		return file;
	if (line_table_file(&unit->table, number, &entry)) {
		file->path = path_of(lines, image, unit, &entry);
		file->owner = owner_of_path(file->path ?: "");
		file->md5 =
			entry.md5 && memcmp(entry.md5, no_md5, MD5_SIZE) != 0 ? entry.md5 : NULL;
	}
	lines->arena.failed |= !table_put(&lines->files, key, file);
	return file;
}

struct line_unit *lines_unit_at(struct lines *lines, struct image *image, uint64_t pc)
{
	size_t after = vec_count_up_to(&lines->ranges, start, pc);
	struct line_unit *unit;

	if (!after || pc >= lines->ranges.at[after - 1].end)
		return NULL;
	unit = &lines->units.at[lines->ranges.at[after - 1].unit];
	if (!unit->is_read)
		lines->arena.failed |= !line_table_read(
			&unit->table, image, section_from(image, "debug_line", unit->offset));
	unit->is_read = true;
	return lines->arena.failed ? NULL : unit;
}

struct source_line line_in_file(struct lines *lines, struct image *image,
				const struct line_unit *unit, uint32_t file, uint32_t line)
{
	const struct line_file *named =
		line && line <= INT32_MAX ? file_of(lines, image, unit, file) : NULL;

	return named && named->path ? (struct source_line){ named, line } : (struct source_line){};
}

struct source_line line_of_code(struct lines *lines, struct image *image,
				const struct line_unit *unit, uint64_t pc)
{
	uint32_t file, line;

	if (!line_table_row(&unit->table, pc, &file, &line))
		return (struct source_line){};
	return line_in_file(lines, image, unit, file, line);
}
