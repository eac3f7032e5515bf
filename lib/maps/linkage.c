// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reads a mapped file's dynamic section. */
#include "lib/maps/linkage.h"

#include <string.h>

/* A position in the dynamic section. Start with only @elf set. */
struct dynamic {
	Elf *elf;
	Elf_Data *data;
	size_t strings;
	int next;
	GElf_Dyn entry;
};

/* Steps to the next entry with @tag. False at the end. */
static bool next_entry(struct dynamic *dynamic, GElf_Sxword tag)
{
	if (!dynamic->next) {
		Elf_Scn *section = elf_section_named(dynamic->elf, ".dynamic");
		GElf_Shdr header;

		if (!gelf_getshdr(section, &header))
			return false;
		dynamic->data = elf_getdata(section, NULL);
		dynamic->strings = header.sh_link;
	}
	while (gelf_getdyn(dynamic->data, dynamic->next++, &dynamic->entry))
		if (dynamic->entry.d_tag == tag)
			return true;
	return false;
}

static const char *entry_text(const struct dynamic *dynamic)
{
	return elf_strptr(dynamic->elf, dynamic->strings, dynamic->entry.d_un.d_val) ?: "";
}

/* Linkers give DT_DEBUG to programs alone, and did so before there was DF_1_PIE. */
bool file_is_program(const struct mapped_file *file)
{
	struct dynamic flags = { .elf = file->elf.handle }, debug = flags;

	return file->elf.header.e_type == ET_EXEC ||
	       (next_entry(&flags, DT_FLAGS_1) && (flags.entry.d_un.d_val & DF_1_PIE)) ||
	       next_entry(&debug, DT_DEBUG);
}

bool file_needs(const struct mapped_file *program, const struct mapped_file *library)
{
	struct dynamic own = { .elf = library->elf.handle },
		       needed = { .elf = program->elf.handle };
	const char *name = next_entry(&own, DT_SONAME) ? entry_text(&own) : basename(library->path);

	while (next_entry(&needed, DT_NEEDED))
		if (strcmp(basename(entry_text(&needed)), basename(name)) == 0)
			return true;
	return false;
}
