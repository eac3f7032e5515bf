// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Build ids, and the few facts by which an ELF file is taken for a recorded binary or refused. */
#include <linux/fs.h>
#include <sys/ioctl.h>
#include <sys/vfs.h>

#include "lib/api.h"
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

static void keep_facts(const struct elf_file *file, struct elf_facts *facts)
{
	*facts = (struct elf_facts){
		.id = build_id_of(file->id, file->id_size),
		.identity = file->identity,
		.arch = file->arch,
		.relocatable = file->relocatable,
		.has_symbols = file->has_symbols,
		.has_debug_info = file->has_debug_info,
		.lacks_code = file->lacks_code,
		.truncated = file->header.e_shoff && file->section_count <= 1,
		.low = file->low,
		.high = file->high,
	};
	vec_for_each(segment, &file->segments)
		if (segment->code && facts->code_count < ARRAY_SIZE(facts->code))
			facts->code[facts->code_count++] = *segment;
}

/*
 * The listed file systems make up their inode numbers or, like overlayfs, may give perf different
 * numbers than they give stat().
 */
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
	struct elf_file file;
	int result = elf_file_open(&file, path, may_be_packed, NULL, error);

	if (result)
		return result;
	result = file.identity.stamp.size ? elf_file_check(&file, error) :
					    fail(error, -ENOEXEC, "%s: it is empty", path);
	keep_facts(&file, facts);
	facts->generation = generation_of(file.fd);
	facts->has_fixed_inode = has_fixed_inodes(file.fd);
	elf_file_close(&file);
	return result;
}

int elf_facts_of_image(char *image, size_t size, struct elf_facts *facts)
{
	struct elf_file file;
	int result =
		elf_file_in_memory(&file, "", image, size, NULL) ?: elf_file_check(&file, NULL);

	keep_facts(&file, facts);
	elf_file_close(&file);
	return result;
}
