// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Looks for the functions of a unit in a text that may be its source. */
#include "lib/object/source.h"

#include <ctype.h>
#include <dwarf.h>

#include "lib/dwarf/routine.h"

#define MAX_NESTING 32
#define MAX_LINE_BYTES 1024

static bool is_word(char letter)
{
	return isalnum((unsigned char)letter) || letter == '_' || letter & 0x80;
}

/*
 * Whether @line has the last word of @name before a bracket, such as "get" for "get<int>" or for
 * Go's "main.(*T).get". Case is ignored, since Fortran's debug info has names in lower case.
 */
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

struct witness_search {
	const char *file; /* the base name, since each unit may spell the folder differently */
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
	       strcmp(basename(die_declaring_file(die) ?: ""), search->file) == 0 &&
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

/* The function at @pc nearly always settles the question, which saves a walk of the whole unit. */
bool source_has_function(struct dws_object *object, uint64_t pc, const char *path,
			 const struct source_text *source)
{
	Dwarf_Die skeleton, die;
	const struct witness_search search = { basename(path), source };
	struct routine routine;

	if (!object_line_at(object, pc, &skeleton) || !routine_at(&object->debug, pc, &routine) ||
	    routine.die.unit == NO_UNIT)
		return false;
	return (debug_die(&object->debug, routine.die, &die) && holds_witness(&search, &die)) ||
	       (debug_unit_die(&object->debug, routine.die.unit, &skeleton, &die) &&
		holds_witness(&search, &die));
}
