// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Finds the stack pointer among the registers of a sample from arm64. */
#include <dwarfscope.h>
#include <err.h>
#include <inttypes.h>
#include <linux/perf_event.h>
#include <stdio.h>

int main(void)
{
	/* What a kernel gives for a sample_regs_user of x30, sp and pc: perf's numbers 30 to 32. */
	const uint64_t abi = PERF_SAMPLE_REGS_ABI_64, values[] = { 0x400610, 0xfffff000, 0x400700 };
	struct dws_regs regs = {
		.size = sizeof(regs), .mask = 0x1c0000000, .values = values, .count = 3
	};
	struct dws_reg_value value = { .size = sizeof(value) };
	struct dws_reg reg = { .size = sizeof(reg) };
	const struct dws_arch *kernel;
	struct dws_error error;

	if (dws_arch_by_name("arm64", &kernel, &error) ||
	    dws_arch_by_sample(kernel, abi, &regs.arch, &error))
		errx(1, "%s", error.message);
	if (dws_reg_by_name(regs.arch, "sp", 0, &reg) || dws_regs_value(&regs, reg.perf, &value))
		errx(1, "the sample has no sp");
	printf("sp is DWARF register %" PRId32 " and holds %#" PRIx64 "\n", reg.dwarf, value.low);
	return 0;
}
