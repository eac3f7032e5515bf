/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The machine code of riscv64, for the table of its ABIs. */
#ifndef ARCH_RISCV_CODE_H
#define ARCH_RISCV_CODE_H

#include "arch/arch.h"

extern const struct arch_code riscv64_code;

enum dynamic_reloc riscv_dynamic_reloc(uint32_t type);
bool riscv_relocate(const struct static_reloc *reloc, uint8_t *place, size_t room);
bool riscv_has_partner(uint32_t type);

#endif
