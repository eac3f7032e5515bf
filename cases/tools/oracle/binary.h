/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* A judged program's ELF file, read with plain libelf and libdw: its functions and source lines. */
#ifndef CASES_TOOLS_ORACLE_BINARY_H
#define CASES_TOOLS_ORACLE_BINARY_H

#include <elfutils/libdw.h>
#include <gelf.h>
#include <glib.h>

struct binary {
	int descriptor;
	Dwarf *dwarf;
	GArray *unit_ranges;   /* made when the first line is asked for */
	GHashTable *functions; /* a unit's address -> the ranges of its functions */
};

struct binary *binary_open(const char *path, GError **error);
void binary_close(struct binary *binary);

/* "file:line", or "?". */
char *binary_source_line(struct binary *binary, uint64_t pc);

/*
 * Returns the flags of the section that holds @address. Returns 0 if there is none, as for a
 * variable that the linker dropped.
 */
uint64_t binary_section_flags(const struct binary *binary, uint64_t address);

/* The symbol table, with its section's @header; or NULL. */
Elf_Data *binary_symbols(const struct binary *binary, GElf_Shdr *header);

/* The name of the unit that holds @pc, or "". */
const char *binary_unit(struct binary *binary, uint64_t pc);

/* A function, which may be inlined, and the place in it that an address belongs to. */
struct frame {
	GArray *scopes; /* Dwarf_Die: the function, and then its blocks that hold the place */
	const char *file;
	int line;
};

/* The frames at @pc, innermost first. There are none in code without debug info. */
GArray *binary_frames(struct binary *binary, uint64_t pc);

static inline Dwarf_Die *frame_function(const struct frame *frame)
{
	return &g_array_index(frame->scopes, Dwarf_Die, 0);
}

/* The name of the function that holds @pc and is not inlined, or "?". */
const char *binary_function(struct binary *binary, uint64_t pc);

#endif
