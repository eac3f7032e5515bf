// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * One size limit covers all layers of compression together: that of the whole file, of its
 * sections, and of the file in .gnu_debugdata.
 */
#include "lib/files/expansion.h"

#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/api.h"
#include "lib/elf/sections.h"
#include "lib/files/formats.h"
#include "lib/files/unpack.h"
#include "util/bytes.h"

/* Real debug info shrinks to between a half and a tenth. */
#define MAX_RATIO 64
#define ALWAYS_ALLOWED (UINT64_C(256) << 20)

static uint64_t allowance(uint64_t file_size)
{
	return ALWAYS_ALLOWED + file_size * MAX_RATIO;
}

static uint64_t claimed_size(Elf_Scn *scn)
{
	GElf_Chdr header;

	return gelf_getchdr(scn, &header) ? header.ch_size : 0;
}

/* GNU's older format has "ZLIB" and the size at the start of a section named .z*. */
static uint64_t claimed_gnu_size(const struct elf_section *section)
{
	const Elf_Data *raw =
		strncmp(section->name, ".z", 2) == 0 ? elf_rawdata(section->scn, NULL) : NULL;

	return raw && raw->d_buf && raw->d_size >= 12 && memcmp(raw->d_buf, "ZLIB", 4) == 0 ?
		       bytes_load((const uint8_t *)raw->d_buf + 4, 8, true) :
		       0;
}

/* The first loop asks for no name, since the names may be what inflates too far. */
static bool sections_fit(Elf *elf, uint64_t *room)
{
	for (Elf_Scn *scn = NULL; (scn = elf_nextscn(elf, scn));)
		if (__builtin_sub_overflow(*room, claimed_size(scn), room))
			return false;
	elf_for_each_section(section, elf)
		if (__builtin_sub_overflow(*room, claimed_gnu_size(&section), room))
			return false;
	return true;
}

/* Fedora keeps a stripped file's symbols in .gnu_debugdata, an ELF file compressed with xz. */
static int unpack_mini_debug_info(Elf_Scn *section, uint64_t *room)
{
	const Elf_Data *raw = elf_rawdata(section, NULL);
	int copy, result;
	Elf *inner;

	if (!raw || !raw->d_buf)
		return -ENOEXEC;
	copy = memfd_create("debugdata", MFD_CLOEXEC);
	result = unpack_stream(raw->d_buf, raw->d_size, room, copy);
	if (copy < 0)
		return result ?: -ENOMEM;
	inner = elf_begin(copy, ELF_C_READ_MMAP, NULL);
	if (!sections_fit(inner, room))
		result = -EFBIG;
	elf_end(inner);
	if (result)
		close(copy);
	return result ?: copy;
}

static bool mini_debug_info_fits(Elf *elf, uint64_t *room)
{
	int copy = unpack_mini_debug_info(elf_section_named(elf, ".gnu_debugdata"), room);

	if (copy >= 0)
		close(copy);
	return copy != -EFBIG;
}

static bool contents_fit(Elf *elf, uint64_t room)
{
	return sections_fit(elf, &room) && mini_debug_info_fits(elf, &room);
}

static uint64_t allowance_of(Elf *elf)
{
	size_t size = 0;

	elf_rawfile(elf, &size);
	return allowance(size);
}

bool inflates_too_far(Elf *elf)
{
	uint64_t room = allowance_of(elf);

	return !sections_fit(elf, &room);
}

int open_mini_debug_info(Elf *elf, Elf_Scn *section)
{
	uint64_t room = allowance_of(elf);

	return sections_fit(elf, &room) ? unpack_mini_debug_info(section, &room) : -EFBIG;
}

bool starts_like_elf(int fd)
{
	char magic[SELFMAG];

	return pread(fd, magic, SELFMAG, 0) == SELFMAG && memcmp(magic, ELFMAG, SELFMAG) == 0;
}

/* Replaces @fd with the plain copy. Sets *@format if the file could be read. */
static int unpack_file(int *fd, size_t size, uint64_t *room, const struct file_format **format)
{
	uint8_t *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, *fd, 0);
	int result = -ENOEXEC;

	if (bytes == MAP_FAILED)
		return errno == ENOMEM ? -ENOMEM : -ENOEXEC;
	*format = format_of(bytes, size);
	if (may_be(*format, FILE_ELF)) {
		close(*fd);
		*fd = memfd_create("unpacked", MFD_CLOEXEC);
		result = unpack_stream(bytes, size, room, *fd);
	}
	munmap(bytes, size);
	return result ?: starts_like_elf(*fd) ? 0 : -ENOEXEC;
}

static int check_sections(int fd, uint64_t room)
{
	Elf *elf = (elf_version(EV_CURRENT), elf_begin(fd, ELF_C_READ_MMAP, NULL));
	bool fits = contents_fit(elf, room);

	elf_end(elf);
	return fits ? 0 : -EFBIG;
}

static int refuse(const char *path, int code, const struct file_format *format,
		  struct dws_error *error)
{
	switch (code) {
	case -EFBIG:
		return fail(error, code, "%s: " INFLATES_TOO_FAR, path);
	case -ENOSPC:
	case -ENOMEM:
		return fail(error, -ENOMEM, "%s: out of memory", path);
	case -EBADMSG:
		return fail(error, -ENOEXEC, "%s: " DAMAGED_STREAM, path);
	default:
		return refuse_format(format, path, "an ELF file", -ENOEXEC, error);
	}
}

int unpack_opened(int fd, const char *path, struct dws_error *error)
{
	const struct file_format *format = NULL;
	struct stat status = {};
	uint64_t room;
	int result;

	fstat(fd, &status);
	room = allowance((uint64_t)status.st_size);
	result = starts_like_elf(fd) ? 0 : unpack_file(&fd, (size_t)status.st_size, &room, &format);
	result = result ?: check_sections(fd, room);
	if (result && fd >= 0)
		close(fd);
	return result ? refuse(path, result, format, error) : fd;
}
