// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* A user's program, built against the installed library: prints the DWARF number of arm64's sp. */
#include <dwarfscope.h>
#include <stdio.h>

int main(void)
{
	const struct dws_arch *arch;
	struct dws_reg reg = { .size = sizeof(reg) };

	if (dws_arch_by_name("arm64", &arch, NULL) || dws_reg_by_name(arch, "sp", 0, &reg))
		return 1;
	printf("sp is %d\n", (int)reg.dwarf);
	return 0;
}
