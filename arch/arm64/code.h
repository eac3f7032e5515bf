/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The machine code of arm64, for the table of its ABIs. */
#ifndef ARCH_ARM64_CODE_H
#define ARCH_ARM64_CODE_H

#include "arch/arch.h"

extern const struct arch_code arm64_code;

enum dynamic_reloc arm64_dynamic_reloc(uint32_t type);
bool arm64_relocate(const struct static_reloc *reloc, uint8_t *place, size_t room);

#endif
