/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Reads a running kernel's memory through its page tables: four levels, with pages of 4 KiB. */
#ifndef HARNESS_PLUGIN_GUEST_MEMORY_H
#define HARNESS_PLUGIN_GUEST_MEMORY_H

#include "harness/plugin/plugin.h"

#pragma GCC visibility push(hidden)

#define GUEST_PAGE_BITS 12

struct guest_memory {
	bool is_x86;   /* or else arm64 */
	uintptr_t ram; /* what makes a physical address one of ours */
	uint64_t root; /* the physical address of the top table */
};

/*
 * @image makes an address of the kernel's image one of ours. @root is the address of its top table,
 * and @placement that of the variable which says where it was loaded.
 */
void guest_memory_locate(struct guest_memory *memory, uintptr_t image, uint64_t root,
			 uint64_t placement);

/* 0 if nothing is mapped at @address. */
uint64_t guest_physical(const struct guest_memory *memory, uint64_t address);
/* A number of @size bytes that lies in one page of RAM, or 0 if nothing is mapped there. */
uint64_t guest_read(const struct guest_memory *memory, uint64_t address, size_t size);

#pragma GCC visibility pop

#endif
