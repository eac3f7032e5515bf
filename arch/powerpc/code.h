/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The machine code of ppc64le, for the table of powerpc's ABIs. */
#ifndef ARCH_POWERPC_CODE_H
#define ARCH_POWERPC_CODE_H

#include "arch/arch.h"

extern const struct arch_code ppc64_code;

enum dynamic_reloc ppc64_dynamic_reloc(uint32_t type);
bool ppc64_relocate(const struct static_reloc *reloc, uint8_t *place, size_t room);

#endif
