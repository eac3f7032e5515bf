// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Maps a fuzzed ELF file, and names and unwinds addresses all over it: its headers, symbols, PLT
 * and whole tables of CFI. Its last bytes are also the values of the samples.
 */
#include <elf.h>
#include <errno.h>

#include "cases/fuzz/support/walk.h"

#define PLACES 24
#define VALUE_BYTES 32

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct dws_location location = { .size = sizeof(location) };
	struct scene scene = {};

	if (size < sizeof(Elf64_Ehdr))
		return -1;
	scene.big_endian = data[EI_DATA] == ELFDATA2MSB;
	scene.values = (struct reader){ .at = data + size - VALUE_BYTES, .left = VALUE_BYTES };
	if (dws_arch_by_elf(bytes_load(data + offsetof(Elf32_Ehdr, e_machine), 2, scene.big_endian),
			    data[EI_CLASS], 0, &scene.arch, NULL))
		return -1;
	scene_open(&scene, data, size);
	for (size_t i = 0; i < PLACES; i++) {
		uint64_t at = (size * i / PLACES + data[size - 1]) & ~(uint64_t)3;

		if (dws_maps_locate(scene.maps, LOADED_AT + at, &location) == -ENOMEM)
			abort();
		walk_from(&scene, at, 0);
	}
	scene_close(&scene);
	return 0;
}
