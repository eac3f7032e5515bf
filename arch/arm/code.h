/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The machine code of 32-bit arm, for the table of its ABIs. */
#ifndef ARCH_ARM_CODE_H
#define ARCH_ARM_CODE_H

#include "arch/arch.h"

/* Bit 0 of a pointer to code. */
enum arm_mode {
	MODE_A32,
	MODE_THUMB,
};

extern const struct arch_code arm_code;
extern const struct code_modes arm_modes;

enum dynamic_reloc arm_dynamic_reloc(uint32_t type);
bool arm_relocate(const struct static_reloc *reloc, uint8_t *place, size_t room);

#endif
