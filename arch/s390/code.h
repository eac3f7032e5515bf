/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The machine code of s390x, for the table of its ABIs. */
#ifndef ARCH_S390_CODE_H
#define ARCH_S390_CODE_H

#include "arch/arch.h"

extern const struct arch_code s390x_code;

enum dynamic_reloc s390_dynamic_reloc(uint32_t type);
bool s390_relocate(const struct static_reloc *reloc, uint8_t *place, size_t room);

#endif
