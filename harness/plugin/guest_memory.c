// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * QEMU 7.2 has no call that reads a guest's memory, but that memory is one mapping in QEMU's own.
 */
#include "harness/plugin/guest_memory.h"

#include <endian.h>
#include <string.h>

#define LEVELS 4
#define LEVEL_BITS 9
#define PHYSICAL_BITS 48
#define ENTRY_IS_PRESENT 1
#define X86_ENTRY_IS_LARGE 0x80
#define ARM64_ENTRY_IS_TABLE 2
#define X86_IMAGE_MAP UINT64_C(0xffffffff80000000)

/* Both guests are little-endian. */
static uint64_t number_at(uintptr_t host, size_t size)
{
	uint64_t number = 0;

	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	memcpy(&number, (const void *)host, size);
	return le64toh(number);
}

void guest_memory_locate(struct guest_memory *memory, uintptr_t image, uint64_t root,
			 uint64_t placement)
{
	uint64_t placed = number_at(image + placement, sizeof(uint64_t));
	uint64_t above_physical = memory->is_x86 ? X86_IMAGE_MAP - placed : placed;

	memory->ram = image + above_physical;
	memory->root = root - above_physical;
}

uint64_t guest_physical(const struct guest_memory *memory, uint64_t address)
{
	uint64_t table = memory->root;

	for (unsigned int level = LEVELS - 1;; level--) {
		unsigned int shift = GUEST_PAGE_BITS + level * LEVEL_BITS;
		uint64_t index = address >> shift & low_bits(LEVEL_BITS);
		uint64_t entry =
			number_at(memory->ram + table + index * sizeof(entry), sizeof(entry));

		if (!(entry & ENTRY_IS_PRESENT))
			return 0;
		table = entry & low_bits(PHYSICAL_BITS) & ~low_bits(GUEST_PAGE_BITS);
		if (!level ||
		    (memory->is_x86 ? entry & X86_ENTRY_IS_LARGE : !(entry & ARM64_ENTRY_IS_TABLE)))
			return (table & ~low_bits(shift)) | (address & low_bits(shift));
	}
}

uint64_t guest_read(const struct guest_memory *memory, uint64_t address, size_t size)
{
	uint64_t physical = guest_physical(memory, address);

	return physical ? number_at(memory->ram + physical, size) : 0;
}
