/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Opens a program's debug information, and finds an instruction's source line and functions. */
#include "cases/tools/oracle/binary.h"

#include <dwarf.h>
#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

#include "cases/tools/oracle/catalog.h"

struct die_range {
	Dwarf_Addr start, end;
	Dwarf_Die die;
};

struct binary *binary_open(const char *path, GError **error)
{
	struct binary binary = { .descriptor = open(path, O_RDONLY | O_CLOEXEC) };

	if (binary.descriptor < 0) {
		g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_FAILED, "%s: %s", path,
			    g_strerror(errno));
		return NULL;
	}
	binary.dwarf = dwarf_begin(binary.descriptor, DWARF_C_READ);
	if (!binary.dwarf) {
		g_set_error(error, G_FILE_ERROR, G_FILE_ERROR_INVAL, "%s: %s", path,
			    dwarf_errmsg(-1));
		close(binary.descriptor);
		return NULL;
	}
	binary.functions = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
	return g_memdup2(&binary, sizeof(binary));
}

void binary_close(struct binary *binary)
{
	g_clear_pointer(&binary->unit_ranges, g_array_unref);
	g_hash_table_unref(binary->functions);
	dwarf_end(binary->dwarf);
	close(binary->descriptor);
	g_free(binary);
}

uint64_t binary_section_flags(const struct binary *binary, uint64_t address)
{
	Elf *elf = dwarf_getelf(binary->dwarf);

	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		GElf_Shdr header;

		if (gelf_getshdr(section, &header) && (header.sh_flags & SHF_ALLOC) &&
		    !(header.sh_flags & SHF_TLS) && address - header.sh_addr < header.sh_size)
			return header.sh_flags;
	}
	return 0;
}

Elf_Data *binary_symbols(const struct binary *binary, GElf_Shdr *header)
{
	Elf *elf = dwarf_getelf(binary->dwarf);

	for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
		if (gelf_getshdr(section, header) && header->sh_type == SHT_SYMTAB)
			return elf_getdata(section, NULL);
	}
	return NULL;
}

/* A function that the linker dropped has the address 0. */
static void add_ranges(GArray *ranges, Dwarf_Die *die)
{
	struct die_range range = { .die = *die };
	Dwarf_Addr base;

	for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &range.start, &range.end)) > 0;) {
		if (range.start)
			g_array_append_val(ranges, range);
	}
}

static Dwarf_Die *find_in_ranges(const GArray *ranges, uint64_t pc)
{
	for (unsigned int i = 0; i < ranges->len; i++) {
		struct die_range *range = &g_array_index(ranges, struct die_range, i);

		if (pc >= range->start && pc < range->end)
			return &range->die;
	}
	return NULL;
}

/* clang writes no .debug_aranges, so libdw cannot find the unit by itself. */
static Dwarf_Die *unit_at(struct binary *binary, uint64_t pc)
{
	Dwarf_CU *unit = NULL;
	Dwarf_Die die;

	if (!binary->unit_ranges) {
		binary->unit_ranges = g_array_new(false, false, sizeof(struct die_range));
		while (!dwarf_get_units(binary->dwarf, unit, &unit, NULL, NULL, &die, NULL))
			add_ranges(binary->unit_ranges, &die);
	}
	return find_in_ranges(binary->unit_ranges, pc);
}

const char *binary_unit(struct binary *binary, uint64_t pc)
{
	Dwarf_Die *unit = unit_at(binary, pc);

	return (unit ? dwarf_diename(unit) : NULL) ?: "";
}

static char *place_of(Dwarf_Line *line, int number)
{
	g_autofree char *here = g_get_current_dir();
	const char *file = dwarf_linesrc(line, NULL, NULL) ?: "?";

	if (g_str_has_prefix(file, here) && file[strlen(here)] == '/')
		file += strlen(here) + 1;
	return g_strdup_printf("%s:%d", file, number);
}

char *binary_source_line(struct binary *binary, uint64_t pc)
{
	Dwarf_Die *unit = unit_at(binary, pc);
	Dwarf_Line *line = unit ? dwarf_getsrc_die(unit, pc) : NULL;
	int number;

	return line && !dwarf_lineno(line, &number) ? place_of(line, number) : g_strdup("?");
}

static void add_functions(GArray *ranges, Dwarf_Die *parent)
{
	Dwarf_Die die;

	die_for_each_child(&die, parent) {
		if (dwarf_tag(&die) == DW_TAG_subprogram)
			add_ranges(ranges, &die);
		if (dwarf_tag(&die) != DW_TAG_inlined_subroutine)
			add_functions(ranges, &die);
	}
}

static Dwarf_Die *function_at(struct binary *binary, uint64_t pc)
{
	Dwarf_Die *unit = unit_at(binary, pc);
	GArray *ranges;

	if (!unit)
		return NULL;
	ranges = g_hash_table_lookup(binary->functions, unit->addr);
	if (!ranges) {
		ranges = g_array_new(false, false, sizeof(struct die_range));
		add_functions(ranges, unit);
		g_hash_table_insert(binary->functions, unit->addr, ranges);
	}
	return find_in_ranges(ranges, pc);
}

const char *binary_function(struct binary *binary, uint64_t pc)
{
	Dwarf_Die *function = function_at(binary, pc);

	return (function ? dwarf_diename(function) : NULL) ?: "?";
}

static void frame_clear(void *frame)
{
	g_array_unref(((struct frame *)frame)->scopes);
}

static bool go_to_inner_scope(Dwarf_Die *scope, uint64_t pc)
{
	Dwarf_Die child;

	die_for_each_child(&child, scope) {
		int tag = dwarf_tag(&child);

		if ((tag == DW_TAG_inlined_subroutine || tag == DW_TAG_lexical_block) &&
		    dwarf_haspc(&child, pc) > 0) {
			*scope = child;
			return true;
		}
	}
	return false;
}

static void place_at_call(struct frame *frame, Dwarf_Die *unit, Dwarf_Die *inlined)
{
	Dwarf_Files *files;

	frame->line = (int)die_number(inlined, DW_AT_call_line, 0);
	if (!dwarf_getsrcfiles(unit, &files, NULL))
		frame->file =
			dwarf_filesrc(files, die_number(inlined, DW_AT_call_file, 0), NULL, NULL);
}

GArray *binary_frames(struct binary *binary, uint64_t pc)
{
	GArray *frames = g_array_new(false, false, sizeof(struct frame));
	Dwarf_Die *function = function_at(binary, pc), *unit = unit_at(binary, pc), scope;
	struct frame *inner = NULL;
	Dwarf_Line *line;

	g_array_set_clear_func(frames, frame_clear);
	if (!function)
		return frames;
	scope = *function;
	do {
		if (!inner || dwarf_tag(&scope) == DW_TAG_inlined_subroutine) {
			struct frame frame = { .scopes = g_array_new(false, false, sizeof(scope)) };

			if (inner)
				place_at_call(inner, unit, &scope);
			inner = &g_array_index(g_array_prepend_val(frames, frame), struct frame, 0);
		}
		g_array_append_val(inner->scopes, scope);
	} while (go_to_inner_scope(&scope, pc));
	line = dwarf_getsrc_die(unit, pc);
	if (line && !dwarf_lineno(line, &inner->line))
		inner->file = dwarf_linesrc(line, NULL, NULL);
	return frames;
}
