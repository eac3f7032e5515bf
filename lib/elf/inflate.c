// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Gives libelf the plain contents of compressed debug sections. */
#include "lib/elf/inflate.h"

#include <libdeflate.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zstd.h>

#include "lib/elf/sections.h"

#define METHOD_ZSTD 2 /* ELFCOMPRESS_ZSTD, which an older elf.h lacks */

static bool is_unused(const char *name)
{
	static const char *const unused[] = { "aranges",  "macro", "macinfo",	   "pubnames",
					      "pubtypes", "names", "gnu_pubnames", "gnu_pubtypes" };

	for (size_t i = 0; i < ARRAY_SIZE(unused); i++)
		if (strcmp(name, unused[i]) == 0)
			return true;
	return false;
}

static bool decompress(const struct packed_section *section)
{
	struct libdeflate_decompressor *inflater;
	bool whole;

	if (section->method == METHOD_ZSTD)
		return ZSTD_decompress(section->bytes, section->size, section->packed,
				       section->packed_size) == section->size;
	inflater = libdeflate_alloc_decompressor();
	whole = inflater && libdeflate_zlib_decompress(inflater, section->packed,
						       section->packed_size, section->bytes,
						       section->size, NULL) == LIBDEFLATE_SUCCESS;
	libdeflate_free_decompressor(inflater);
	return whole;
}

/* Nothing reads the compressed bytes again, so the pages that hold only those are given back. */
static void forget_packed(const struct packed_section *section)
{
	const size_t page = (size_t)getpagesize(), head = -(uintptr_t)section->packed % page;

	if (section->packed_size > head)
		madvise((void *)(section->packed + head), (section->packed_size - head) & -page,
			MADV_DONTNEED);
}

static bool unpack(struct packed_section *section)
{
	bool whole;

	/* With small pages, the faults would cost a third as much as the decompression. */
	madvise(section->bytes, section->size, MADV_HUGEPAGE);
	whole = decompress(section);
	if (whole)
		forget_packed(section);
	section->packed = NULL;
	return whole;
}

/*
 * Reads the compression header, and maps memory that costs nothing until it is written. One extra
 * zero byte terminates the section's last string, in case that is cut short.
 */
static bool prepare(struct packed_section *section, Elf *elf, Elf_Scn *scn)
{
	size_t skipped = gelf_fsize(elf, ELF_T_CHDR, 1, EV_CURRENT);
	const Elf_Data *raw = elf_rawdata(scn, NULL);
	GElf_Chdr header;

	if (!raw || !gelf_getchdr(scn, &header) || header.ch_size > SIZE_MAX / 2 ||
	    (header.ch_type != ELFCOMPRESS_ZLIB && header.ch_type != METHOD_ZSTD))
		return false;
	*section = (struct packed_section){
		.scn = scn,
		.packed = (const uint8_t *)raw->d_buf + skipped,
		.packed_size = raw->d_size - skipped,
		.size = (size_t)header.ch_size,
		.method = header.ch_type,
	};
	section->bytes = mmap(NULL, section->size + 1, PROT_READ | PROT_WRITE,
			      MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	return true;
}

/*
 * libdw 0.188 takes what elf_getdata() gives, and 0.192 what elf_rawdata() does. Only our private
 * copy of the headers changes.
 */
static void install(const struct packed_section *section, GElf_Shdr *header)
{
	Elf_Data *views[] = { elf_getdata(section->scn, NULL), elf_rawdata(section->scn, NULL) };

	for (size_t i = 0; i < ARRAY_SIZE(views); i++) {
		views[i]->d_buf = section->bytes;
		views[i]->d_size = section->size;
		views[i]->d_type = ELF_T_BYTE;
	}
	header->sh_flags &= ~(GElf_Xword)SHF_COMPRESSED;
	gelf_update_shdr(section->scn, header);
}

bool inflate_sections(packed_vec *sections, Elf *elf, bool defer)
{
	static const char prefix[] = ".debug_";

	elf_for_each_section(found, elf) {
		struct packed_section section;
		const char *name = found.name;

		if (!(found.header.sh_flags & SHF_COMPRESSED))
			continue;
		if (!vec_reserve(sections, sections->count + 1))
			return false;
		if (strncmp(name, prefix, strlen(prefix)) != 0 ||
		    !prepare(&section, elf, found.scn))
			continue;
		if (section.bytes == MAP_FAILED)
			return false;
		name += strlen(prefix);
		section.lines = strcmp(name, "line") == 0;
		section.unused = is_unused(name);
		if ((defer || section.lines || section.unused || unpack(&section)) &&
		    vec_push(sections, section))
			install(&section, &found.header);
		else
			munmap(section.bytes, section.size + 1);
	}
	return true;
}

/* libdw already has the section, so a damaged one is zeroed: a part would give wrong answers. */
static bool unpack_late(struct packed_section *section)
{
	if (section->packed && !unpack(section)) {
		madvise(section->bytes, section->size, MADV_DONTNEED);
		section->damaged = true;
	}
	return !section->damaged;
}

bool inflate_deferred(packed_vec *sections)
{
	vec_for_each(section, sections)
		if (!section->lines && !section->unused && !unpack_late(section))
			return false;
	return true;
}

void inflate_section(packed_vec *sections, const Elf_Scn *scn)
{
	vec_for_each(section, sections)
		if (section->scn == scn)
			unpack_late(section);
}

void inflate_lines(packed_vec *sections)
{
	vec_for_each(section, sections)
		if (section->lines)
			unpack_late(section);
}

void inflate_release(packed_vec *sections)
{
	vec_for_each(section, sections)
		munmap(section->bytes, section->size + 1);
	vec_free(sections);
}
