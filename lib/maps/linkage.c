// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reads a mapped file's dynamic section. */
#include "lib/maps/linkage.h"

#include <string.h>

#include "lib/elf/needed.h"

/* Linkers give DT_DEBUG to programs alone, and did so before there was DF_1_PIE. */
bool file_is_program(const struct mapped_file *file)
{
	uint64_t value;

	return file->elf.header.e_type == ET_EXEC ||
	       (dynamic_number(&file->elf, DT_FLAGS_1, &value) && (value & DF_1_PIE)) ||
	       dynamic_number(&file->elf, DT_DEBUG, &value);
}

bool file_needs(const struct mapped_file *program, const struct mapped_file *library)
{
	const char *name = dynamic_text(&library->elf, DT_SONAME, &(int){ 0 }) ?: library->path;
	const char *needed;

	for (int next = 0; (needed = dynamic_text(&program->elf, DT_NEEDED, &next));)
		if (strcmp(basename(needed), basename(name)) == 0)
			return true;
	return false;
}
