// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reads the checksums of a line table, which libdw skips, and looks for functions in a text. */
#include "lib/object/source.h"

#include <ctype.h>
#include <dwarf.h>

#include "lib/dwarf/routine.h"

#define MAX_NESTING 32
#define MAX_LINE_BYTES 1024

/* The directories or the files of a line table. */
struct entry_list {
	struct reader *header;
	uint8_t offset_size;
};

/* False for a form that no line table has. */
static bool skip_field(const struct entry_list *list, uint64_t form)
{
	static const uint8_t sizes[] = {
		[DW_FORM_data1] = 1, [DW_FORM_data2] = 2,   [DW_FORM_data4] = 4,
		[DW_FORM_data8] = 8, [DW_FORM_data16] = 16, [DW_FORM_strx1] = 1,
		[DW_FORM_strx2] = 2, [DW_FORM_strx3] = 3,   [DW_FORM_strx4] = 4,
	};
	struct reader *header = list->header;

	if (form == DW_FORM_string)
		read_bytes(header,
			   header->left ? strnlen((const char *)header->at, header->left) + 1 : 1);
	else if (form == DW_FORM_line_strp || form == DW_FORM_strp)
		read_bytes(header, list->offset_size);
	else if (form == DW_FORM_udata || form == DW_FORM_strx)
		read_uleb128(header);
	else if (form < ARRAY_SIZE(sizes) && sizes[form])
		read_bytes(header, sizes[form]);
	else
		header->overrun = true;
	return !header->overrun;
}

/* Reads up to the MD5 of entry @wanted and returns that, or else reads the whole list. */
static const uint8_t *md5_in_list(const struct entry_list *list, uint64_t wanted)
{
	struct reader *header = list->header;
	uint64_t fields = read_uint(header, 1), count;
	const struct reader formats = *header;

	for (uint64_t i = 0; i < 2 * fields; i++)
		read_uleb128(header);
	count = read_uleb128(header);
	for (uint64_t entry = 0; fields && entry < count; entry++) {
		struct reader format = formats;

		for (uint64_t i = 0; i < fields; i++) {
			uint64_t content = read_uleb128(&format), form = read_uleb128(&format);

			if (entry == wanted && content == DW_LNCT_MD5 && form == DW_FORM_data16)
				return read_bytes(header, MD5_SIZE);
			if (!skip_field(list, form))
				return NULL;
		}
	}
	return NULL;
}

static const uint8_t *md5_in_table(struct reader header, uint64_t file)
{
	struct entry_list list = { &header, read_uint(&header, 4) == UINT32_MAX ? 8 : 4 };

	read_bytes(&header, list.offset_size == 8 ? 8 : 0);
	if (read_uint(&header, 2) < 5)
		return NULL;
	/* Two sizes, the header's length, and five parameters of the line program. */
	read_bytes(&header, 2 + list.offset_size + 5);
	read_bytes(&header, read_uint(&header, 1) - 1); /* the lengths of the opcodes */
	md5_in_list(&list, UINT64_MAX);
	return md5_in_list(&list, file);
}

/* The assembler writes zeros for a file whose checksum it was not told. */
const uint8_t *source_md5(struct dws_object *object, uint64_t pc)
{
	static const uint8_t none[MD5_SIZE];
	Elf *elf = dwarf_getelf(object->image.dwarf);
	const Elf_Data *data;
	struct reader table;
	const uint8_t *md5;
	Dwarf_Files *files;
	Dwarf_Die skeleton;
	size_t file;

	if (dwarf_line_file(object_line_at(object, pc, &skeleton), &files, &file))
		return NULL;
	data = elf_getdata(elf_section_named(elf, ".debug_line") ?:
				   elf_section_named(elf, ".zdebug_line"),
			   NULL);
	if (!data || !data->d_buf)
		return NULL;
	table = (struct reader){ data->d_buf, data->d_size, object->image.big_endian, false };
	read_bytes(&table, die_number(&skeleton, DW_AT_stmt_list, UINT64_MAX));
	md5 = md5_in_table(table, file);
	return md5 && memcmp(md5, none, MD5_SIZE) != 0 ? md5 : NULL;
}

static bool is_word(char letter)
{
	return isalnum((unsigned char)letter) || letter == '_' || letter & 0x80;
}

/* Such as "get" of "get<int>" and of Go's "main.(*T).get". Fortran's names come in lower case. */
static bool line_declares(const char *line, const char *name)
{
	const char *end = name + strcspn(name, "<[");
	size_t length = 0;

	while (end - length > name && is_word(end[-1 - (ptrdiff_t)length]))
		length++;
	for (size_t at = 0; length && at < MAX_LINE_BYTES && line[at] && line[at] != '\n'; at++) {
		const char *next = line + at;

		if ((at && is_word(next[-1])) || strncasecmp(next, end - length, length) != 0)
			continue;
		next += length;
		next += strspn(next, " \t");
		if (*next && strchr("(<[", *next))
			return true;
	}
	return false;
}

/* dwarf_decl_file() aborts on some split units. */
static const char *declaring_file(Dwarf_Die *die)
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

struct witness_search {
	const char *file; /* without its folder, which each unit may spell in its own way */
	const struct source_text *source;
};

static bool is_witness(const struct witness_search *search, Dwarf_Die *die)
{
	int tag = dwarf_tag(die);
	Dwarf_Attribute attr;
	Dwarf_Word line;

	return (tag == DW_TAG_subprogram || tag == DW_TAG_inlined_subroutine) &&
	       !dwarf_formudata(dwarf_attr_integrate(die, DW_AT_decl_line, &attr), &line) &&
	       line - 1 < search->source->starts.count &&
	       strcmp(basename(declaring_file(die) ?: ""), search->file) == 0 &&
	       line_declares(search->source->text + search->source->starts.at[line - 1],
			     dwarf_diename(die) ?: "");
}

static bool holds_witness(const struct witness_search *search, const Dwarf_Die *root)
{
	Dwarf_Die path[MAX_NESTING] = { *root };
	size_t depth = 0;

	while (!is_witness(search, &path[depth])) {
		if (depth + 1 < MAX_NESTING && !dwarf_child(&path[depth], &path[depth + 1])) {
			depth++;
			continue;
		}
		while (depth && dwarf_siblingof(&path[depth], &path[depth]))
			depth--;
		if (!depth)
			return false;
	}
	return true;
}

/* The function at @pc nearly always serves, and spares the walk of the whole unit. */
bool source_has_function(struct dws_object *object, uint64_t pc, const struct source_text *source)
{
	Dwarf_Die skeleton, die;
	const char *file = dwarf_linesrc(object_line_at(object, pc, &skeleton), NULL, NULL);
	const struct witness_search search = { basename(file ?: ""), source };
	struct routine routine;

	if (!file || !routine_at(&object->debug, pc, &routine) || routine.die.unit == NO_UNIT)
		return false;
	return (debug_die(&object->debug, routine.die, &die) && holds_witness(&search, &die)) ||
	       (debug_unit_die(&object->debug, routine.die.unit, &skeleton, &die) &&
		holds_witness(&search, &die));
}
