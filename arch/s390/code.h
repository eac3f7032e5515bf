/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The machine code of s390x, for the table of its ABIs. */
#ifndef ARCH_S390_CODE_H
#define ARCH_S390_CODE_H

#include "arch/arch.h"

/* The DWARF number of a vector or floating-point register: 0, 2, 4, 6, 1, 3, 5, 7, then 8, 10... */
#define S390_VECTOR(n) (((n) < 16 ? 16 : 68) + ((n) & 8) + ((n) & 1) * 4 + ((n) & 7) / 2)

extern const struct arch_code s390x_code;

enum dynamic_reloc s390_dynamic_reloc(uint32_t type);
bool s390_relocate(const struct static_reloc *reloc, uint8_t *place, size_t room);

#endif
