/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Whether libdw can run all CFI of a file in little memory. Entries that it cannot read pass. */
#ifndef LIB_MAPS_CFI_CHECK_H
#define LIB_MAPS_CFI_CHECK_H

#include <libelf.h>
#include <stdbool.h>
#include <stdint.h>

bool eh_frame_is_safe(Elf *elf);
/* The same for .debug_frame. Call it after libdw has decompressed that section. */
bool debug_frame_is_safe(Elf *elf);

typedef void code_range_fn(uint64_t start, uint64_t end, void *context);
/* Visits the code of each FDE in the section .eh_frame, without running any. */
void eh_frame_each_range(Elf *elf, code_range_fn *visit, void *context);

#endif
