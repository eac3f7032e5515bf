/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The code and the symbols of a vmlinux. */
#ifndef HARNESS_SUBJECTS_KERNEL_VMLINUX_H
#define HARNESS_SUBJECTS_KERNEL_VMLINUX_H

#include <elfutils/libdw.h>

#include "harness/plugin/probes.h"
#include "harness/support/system.h"

struct vmlinux {
	const char *path;
	int descriptor;
	Elf *elf;
	Dwarf *dwarf;
	/* The section .text, and the function start_kernel(), which every boot runs. */
	struct extent text, start_kernel;
	struct build_id build_id;
	/* struct code_section */
	GArray *sections;
	/* struct extent: the symbols of code that have a size, sorted. None overlaps another. */
	GArray *functions;
	/* Likewise, the first byte of each symbol of code that has no size. */
	GArray *labels;
};

/* Call vmlinux_close() whatever this returns. */
bool vmlinux_open(struct vmlinux *vmlinux, const char *path, GError **error);
void vmlinux_close(struct vmlinux *vmlinux);

/* The contents of the section @name, or NULL. libdw has inflated those of DWARF. */
const Elf_Data *vmlinux_section(const struct vmlinux *vmlinux, const char *name);
bool vmlinux_has_code_at(const struct vmlinux *vmlinux, uint64_t address);
/* Copies whatever code there is for @page->address into @page. */
void vmlinux_fill_page(const struct vmlinux *vmlinux, struct plan_page *page);

/* Sorts an array of struct extent, and joins those that overlap. */
void extents_merge(GArray *extents);
/* Returns the extent that holds @address in a merged array, or NULL. */
const struct extent *extents_find(const GArray *extents, uint64_t address);

#endif
