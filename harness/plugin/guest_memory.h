/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Reads a running kernel's memory through its page tables: four levels, with pages of 4 KiB. */
#ifndef HARNESS_PLUGIN_GUEST_MEMORY_H
#define HARNESS_PLUGIN_GUEST_MEMORY_H

#include "harness/plugin/plugin.h"

#pragma GCC visibility push(hidden)

#define GUEST_PAGE_BITS 12

struct guest_memory {
	bool is_x86;   /* or else arm64 */
	uintptr_t ram; /* added to a physical address, it gives the host address */
	uint64_t root; /* the physical address of the top table */
};

/*
 * Finds the guest's RAM and its top page table. @image is the offset from an address in the
 * kernel's image to the host address. @root is the address of the top table, and @placement is that
 * of the variable which says where the kernel was loaded.
 */
void guest_memory_locate(struct guest_memory *memory, uintptr_t image, uint64_t root,
			 uint64_t placement);

/* Returns the physical address for @address, or 0 if nothing is mapped there. */
uint64_t guest_physical(const struct guest_memory *memory, uint64_t address);
/*
 * Reads a number of @size bytes, which must lie in one page. Returns 0 if nothing is mapped there.
 */
uint64_t guest_read(const struct guest_memory *memory, uint64_t address, size_t size);

#pragma GCC visibility pop

#endif
