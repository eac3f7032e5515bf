// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Maps the large debug sections of a file, and gives their pages back to the page cache. */
#include "lib/files/passing.h"

#include <sys/mman.h>
#include <unistd.h>

#include "lib/elf/sections.h"

#define MAX_RESIDENT ((size_t)16 << 20)
/* For one fault, the kernel maps this much of a file that it has cached. */
#define FAULT_AROUND ((size_t)64 << 10)

void passing_map(struct passing *passing, Elf *elf, int fd)
{
	static const char *const names[PASSING_SECTIONS] = { ".debug_info", ".debug_loc",
							     ".debug_loclists" };

	for (size_t i = 0; i < PASSING_SECTIONS; i++) {
		Elf_Scn *scn = elf_section_named(elf, names[i]);
		Elf_Data *data, *raw;
		GElf_Shdr header;
		uint8_t *start;
		size_t head;

		if (!gelf_getshdr(scn, &header) || header.sh_type == SHT_NOBITS ||
		    (header.sh_flags & SHF_COMPRESSED) || header.sh_size < MAX_RESIDENT ||
		    !(data = elf_getdata(scn, NULL)) || !(raw = elf_rawdata(scn, NULL)))
			continue;
		head = (size_t)(header.sh_offset % (uint64_t)getpagesize());
		start = mmap(NULL, head + raw->d_size, PROT_READ, MAP_PRIVATE, fd,
			     (off_t)(header.sh_offset - head));
		if (start == MAP_FAILED)
			continue;
		passing->maps[i].start = start;
		passing->maps[i].size = head + raw->d_size;
		data->d_buf = raw->d_buf = start + head;
	}
}

void passing_visit(const struct passing *passing, size_t *tally, size_t bytes)
{
	*tally += bytes + FAULT_AROUND;
	if (*tally < MAX_RESIDENT)
		return;
	*tally = 0;
	for (size_t i = 0; i < PASSING_SECTIONS; i++)
		if (passing->maps[i].start)
			madvise(passing->maps[i].start, passing->maps[i].size, MADV_DONTNEED);
}

void passing_unmap(struct passing *passing)
{
	for (size_t i = 0; i < PASSING_SECTIONS; i++)
		if (passing->maps[i].start)
			munmap(passing->maps[i].start, passing->maps[i].size);
	*passing = (struct passing){ 0 };
}
