// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The registry of ABIs, and look-ups in their register tables. */
#include <strings.h>

#include "arch/table.h"

#define LIST_ABIS(folder) folder##_abis,
static const struct arch *const folders[] = { FOR_EACH_FOLDER(LIST_ABIS) };

const struct arch *arch_at(size_t nth)
{
	for (size_t i = 0; i < ARRAY_SIZE(folders); i++)
		for (const struct arch *arch = folders[i]; arch->name; arch++)
			if (nth-- == 0)
				return arch;
	return NULL;
}

const struct arch *arch_for_elf(uint16_t machine, uint8_t elf_class, uint32_t flags)
{
	const struct arch *arch;

	for (size_t i = 0; (arch = arch_at(i)); i++)
		if (arch->machine == machine && (flags & arch->elf_flags_mask) == arch->elf_flags &&
		    elf_class == (arch->word_size == 8 ? ELFCLASS64 : ELFCLASS32))
			break;
	return arch;
}

static bool is_called(const struct arch *arch, const char *name)
{
	for (const char *const *alias = arch->aliases; alias && *alias; alias++)
		if (strcasecmp(*alias, name) == 0)
			return true;
	return strcasecmp(arch->name, name) == 0;
}

const struct arch *arch_by_name(const char *name)
{
	const struct arch *arch;

	for (size_t i = 0; (arch = arch_at(i)); i++)
		if (is_called(arch, name))
			break;
	return arch;
}

const struct arch_reg *arch_reg_by_dwarf(const struct arch *arch, unsigned int dwarf)
{
	arch_for_each_reg(reg, arch)
		if (reg->dwarf != NO_NUMBER && (unsigned int)reg->dwarf == dwarf)
			return reg;
	return NULL;
}

const struct arch_reg *arch_reg_by_perf(const struct arch *arch, unsigned int perf)
{
	arch_for_each_reg(reg, arch)
		if (reg->perf != NO_NUMBER && (unsigned int)reg->perf == perf)
			return reg;
	return NULL;
}

const struct arch_reg *arch_reg_by_role(const struct arch *arch, enum reg_role role)
{
	arch_for_each_reg(reg, arch)
		if (reg->roles & role)
			return reg;
	return NULL;
}
