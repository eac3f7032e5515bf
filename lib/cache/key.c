// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Tells an entry of the cache from those of other files, and of other builds of this library. */
#include <link.h>

#include "lib/cache/cache.h"
#include "lib/recording/binaries.h"

static bool holds_our_code(const struct dl_phdr_info *module)
{
	for (const ElfW(Phdr) *at = module->dlpi_phdr; at < module->dlpi_phdr + module->dlpi_phnum;
	     at++)
		if (at->p_type == PT_LOAD &&
		    (uintptr_t)holds_our_code - (module->dlpi_addr + at->p_vaddr) < at->p_memsz)
			return true;
	return false;
}

static int find_our_id(struct dl_phdr_info *module, size_t size, void *context)
{
	struct build_id *id = context;

	(void)size;
	if (!holds_our_code(module))
		return 0;
	for (const ElfW(Phdr) *at = module->dlpi_phdr;
	     at < module->dlpi_phdr + module->dlpi_phnum && !id->size; at++)
		if (at->p_type == PT_NOTE)
			*id = build_id_in_notes((struct reader){
				.at = (const uint8_t *)(module->dlpi_addr + at->p_vaddr),
				.left = at->p_memsz,
				.big_endian = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__,
			});
	return 1;
}

/* A build id is not enough: a linker can be given any id, and dwz or a patch keeps it. */
static uint64_t hash_stamp(uint64_t hash, const struct stamp *stamp)
{
	const uint64_t numbers[] = { stamp->device, stamp->inode, stamp->size, stamp->modified,
				     stamp->changed };

	for (size_t i = 0; i < ARRAY_SIZE(numbers); i++)
		hash = hash_number(hash, numbers[i]);
	return hash;
}

static uint64_t hash_files(uint64_t hash, const struct image *image)
{
	size_t debug_size = 0;

	/* A debug file from debuginfod has no stamp. */
	elf_rawfile(dwarf_getelf(image->dwarf), &debug_size);
	hash = hash_number(hash_number(hash, image->file.identity.build), debug_size);
	vec_for_each(file, &image->files)
		hash = hash_stamp(hash, &file->stamp);
	return hash;
}

bool cache_key_of(const struct image *image, struct cache_key *key)
{
	const struct identity *identity = &image->file.identity;
	struct build_id ours = {};

	dl_iterate_phdr(find_our_id, &ours);
	key->name = hash_string(hash_string(HASH_START, ours.hex), dwfl_version(NULL));
	key->name =
		hash_number(hash_number(key->name, identity->stamp.device), identity->stamp.inode);
	key->content = hash_files(key->name, image);
	return ours.size;
}

uint64_t cache_key_of_peers(const struct peers *peers)
{
	uint64_t key = HASH_START;

	vec_for_each(use, &peers->uses) {
		key = hash_stamp(key, &use->peer->identity.stamp);
		if (use->consulted && use->peer->state != PEER_BARE)
			key = hash_files(key, &use->peer->image);
	}
	return key | 1;
}
