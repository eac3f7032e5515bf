// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Build ids, and the few facts by which an ELF file is taken for a recorded binary or refused. */
#include <elfutils/libdwelf.h>
#include <linux/fs.h>
#include <sys/ioctl.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "lib/api.h"
#include "lib/maps/file.h"
#include "lib/files/expansion.h"
#include "lib/elf/image.h"
#include "lib/recording/binaries.h"

/* perf keeps only the start of a longer id. */
struct build_id build_id_of(const uint8_t *bytes, size_t size)
{
	struct build_id id = { .size = (uint8_t)min(size, BUILD_ID_MAX) };

	for (size_t i = 0; i < id.size; i++) {
		id.bytes[i] = bytes[i];
		id.hex[2 * i] = "0123456789abcdef"[bytes[i] >> 4];
		id.hex[2 * i + 1] = "0123456789abcdef"[bytes[i] & 15];
	}
	return id;
}

/* The usual ids are of 8, 16 and 20 bytes. */
struct build_id build_id_unpadded(const uint8_t *bytes)
{
	size_t size = BUILD_ID_MAX;

	while (size && !bytes_load(bytes + size - 4, 4, false))
		size -= 4;
	return build_id_of(bytes, size);
}

bool build_id_equal(const struct build_id *a, const struct build_id *b)
{
	return memcmp(a->bytes, b->bytes, BUILD_ID_MAX) == 0;
}

struct build_id build_id_in_notes(struct reader notes)
{
	while (notes.left) {
		uint64_t name_size = read_u32(&notes), size = read_u32(&notes);
		uint32_t type = read_u32(&notes);
		const uint8_t *name = read_bytes(&notes, (name_size + 3) & ~UINT64_C(3));
		const uint8_t *bytes = read_bytes(&notes, (size + 3) & ~UINT64_C(3));

		if (name && bytes && type == NT_GNU_BUILD_ID && name_size == sizeof(ELF_NOTE_GNU) &&
		    memcmp(name, ELF_NOTE_GNU, sizeof(ELF_NOTE_GNU)) == 0)
			return build_id_of(bytes, (size_t)size);
	}
	return (struct build_id){};
}

/* x86's vmlinux has a segment of per-CPU offsets at 0, after its code: that is no address. */
static void read_segments(Elf *elf, struct elf_facts *facts)
{
	GElf_Phdr segment;

	for (int i = 0; gelf_getphdr(elf, i, &segment); i++) {
		if (segment.p_type != PT_LOAD)
			continue;
		if (!facts->high)
			facts->low = segment.p_vaddr;
		facts->high = max(facts->high, segment.p_vaddr + segment.p_memsz);
		if ((segment.p_flags & PF_X) && facts->code_count < ARRAY_SIZE(facts->code))
			facts->code[facts->code_count++] =
				(struct code_segment){ segment.p_offset, segment.p_filesz,
						       segment.p_vaddr };
	}
}

static void read_sections(Elf *elf, struct elf_facts *facts)
{
	bool has_code = false;
	GElf_Shdr section;

	for (Elf_Scn *scn = NULL; (scn = elf_nextscn(elf, scn)) && gelf_getshdr(scn, &section);) {
		bool is_code = (section.sh_flags & SHF_EXECINSTR) && section.sh_size;

		facts->has_symbols |= section.sh_type == SHT_SYMTAB;
		facts->lacks_code |= is_code;
		has_code |= is_code && section.sh_type != SHT_NOBITS;
	}
	facts->lacks_code &= !has_code;
	facts->has_debug_info =
		elf_section_named(elf, ".debug_info") || elf_section_named(elf, ".zdebug_info");
}

static int read_facts(Elf *elf, struct elf_facts *facts)
{
	bool is_elf = elf_kind(elf) == ELF_K_ELF;
	bool is_bomb = is_elf && inflates_too_far(elf);
	GElf_Ehdr header;
	const void *id;
	ssize_t size;

	*facts = (struct elf_facts){};
	if (!is_elf || is_bomb || !gelf_getehdr(elf, &header))
		return is_bomb ? -EFBIG : -ENOEXEC;
	size = dwelf_elf_gnu_build_id(elf, &id);
	if (size > 0)
		facts->id = build_id_of(id, (size_t)size);
	facts->identity.build = build_hash(elf);
	facts->arch = arch_for_elf(header.e_machine, header.e_ident[EI_CLASS], header.e_flags);
	facts->relocatable = header.e_type == ET_REL;
	facts->truncated = header.e_shoff && !elf_nextscn(elf, NULL);
	read_segments(elf, facts);
	read_sections(elf, facts);
	return 0;
}

/* These make their numbers up, or, as overlayfs does, may tell perf other ones than stat(). */
static bool has_fixed_inodes(int fd)
{
	/* <linux/magic.h> has most of them only from Linux 5.17 on. */
	static const uint32_t others[] = {
		0x794c7630, /* overlayfs */
		0x65735546, /* FUSE */
		0x01021997, /* 9p */
		0x00004d44, /* FAT */
		0x2011bab0, /* exFAT */
		0xff534d42, /* CIFS */
		0xfe534d42, /* SMB2 */
	};
	struct statfs status = {};

	fstatfs(fd, &status);
	for (size_t i = 0; i < ARRAY_SIZE(others); i++)
		if ((uint32_t)status.f_type == others[i])
			return false;
	return true;
}

/* The request is declared for a long, but file systems write an int. */
static uint32_t generation_of(int fd)
{
	uint32_t generation[2] = {};

	return ioctl(fd, FS_IOC_GETVERSION, generation) ? 0 : generation[0];
}

int elf_facts_of_file(const char *path, bool may_be_packed, struct elf_facts *facts,
		      struct dws_error *error)
{
	struct stamp stamp;
	int fd = open_expected(path, may_be_packed, NULL, &stamp, error), result;
	Elf *elf;

	if (fd < 0)
		return fd;
	errno = 0;
	elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
	if (!elf_rawfile(elf, NULL) && errno == ENOMEM)
		result = fail(error, -ENOMEM, "%s: out of memory", path);
	else if (!stamp.size)
		result = fail(error, -ENOEXEC, "%s: it is empty", path);
	else if ((result = read_facts(elf, facts)))
		result = fail(error, -ENOEXEC, "%s: %s", path,
			      result == -EFBIG ? INFLATES_TOO_FAR : "not an ELF file");
	facts->identity.stamp = stamp;
	facts->generation = generation_of(fd);
	facts->has_fixed_inode = has_fixed_inodes(fd);
	elf_end(elf);
	close(fd);
	return result;
}

int elf_facts_of_image(char *image, size_t size, struct elf_facts *facts)
{
	Elf *elf = elf_memory(image, size);
	int result = read_facts(elf, facts);

	elf_end(elf);
	return result ? -ENOEXEC : 0;
}
