/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The machine code of x86, for the table of its ABIs. */
#ifndef ARCH_X86_CODE_H
#define ARCH_X86_CODE_H

#include "arch/arch.h"

#if X86_DECODER
extern const struct arch_code x86_64_code, i386_code;
#define X86_64_CODE (&x86_64_code)
#define I386_CODE (&i386_code)
#else
#define X86_64_CODE NULL
#define I386_CODE NULL
#endif

enum dynamic_reloc x86_64_dynamic_reloc(uint32_t type);
enum dynamic_reloc i386_dynamic_reloc(uint32_t type);
bool x86_64_relocate(const struct static_reloc *reloc, uint8_t *place, size_t room);
bool i386_relocate(const struct static_reloc *reloc, uint8_t *place, size_t room);

#endif
