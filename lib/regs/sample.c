// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Register masks, and the packed values that a sample holds for one. */
#include "lib/api.h"
#include "lib/regs/regs.h"

static uint64_t table_mask(const struct arch *arch)
{
	uint64_t mask = 0;

	arch_for_each_reg(reg, arch)
		mask |= reg_mask(reg);
	return mask;
}

uint64_t dws_arch_sample_mask(const struct dws_arch *kernel)
{
	const struct arch *arch = arch_of(kernel);

	return table_mask(arch) & ~(arch->refused.bits | arch->precise_only | arch->optional);
}

/* Fails with a message that names the lowest of @bits. */
static int refuse(const struct arch *arch, uint64_t bits, const char *reason,
		  struct dws_error *error)
{
	int bit = __builtin_ctzll(bits);

	arch_for_each_reg(reg, arch)
		if (reg_mask(reg) & BIT_ULL(bit))
			return fail(error, -EINVAL, "%s cannot sample %s (bit %d): %s", arch->name,
				    reg->name, bit, reason);
	return fail(error, -EINVAL, "%s cannot sample bit %d: %s", arch->name, bit, reason);
}

int dws_regs_check_mask(const struct dws_arch *kernel, uint64_t mask, unsigned int flags,
			struct dws_error *error)
{
	const unsigned int precise_intr = DWS_MASK_INTR | DWS_MASK_PRECISE;
	const struct arch *arch = arch_of(kernel);
	uint64_t reserved = ~(table_mask(arch) | arch->precise_only);

	if (flags & ~precise_intr)
		return fail(error, -EINVAL, "unknown flags %#x", flags);
	if (!mask)
		return fail(error, -EINVAL, "the register mask is empty");
	if (mask & arch->refused.bits)
		return refuse(arch, mask & arch->refused.bits, arch->refused.reason, error);
	if (mask & reserved)
		return refuse(arch, mask & reserved, "it is reserved", error);
	if ((mask & arch->precise_only) && flags != precise_intr)
		return refuse(arch, mask & arch->precise_only,
			      "only the interrupt registers of a precise event hold it", error);
	return 0;
}

int regs_in(struct dws_regs *ours, const struct dws_regs *callers)
{
	if (sized_in(ours, sizeof(*ours), callers) || !ours->arch)
		return -EINVAL;
	if (ours->count != (size_t)__builtin_popcountll(ours->mask))
		return -EINVAL;
	return ours->count && !ours->values ? -EINVAL : 0;
}

bool regs_read(const struct dws_regs *regs, const struct arch_reg *reg, struct dws_reg_value *value)
{
	uint64_t bits = reg_mask(reg);
	const uint64_t *words;

	if (!bits || (regs->mask & bits) != bits)
		return false;
	words = regs->values + __builtin_popcountll(regs->mask & low_bits((unsigned int)reg->perf));
	/* A 64-bit kernel leaves the upper half of a 32-bit task's registers as it finds it. */
	value->low = words[0] & low_bits(reg->bits);
	value->high = reg->bits > 64 ? words[1] : 0;
	return true;
}

int dws_regs_value(const struct dws_regs *regs, unsigned int perf, struct dws_reg_value *value)
{
	const struct arch_reg *reg;
	struct dws_reg_value found = { 0 };
	struct dws_regs ours;

	if (regs_in(&ours, regs))
		return -EINVAL;
	reg = arch_reg_by_perf(arch_of(ours.arch), perf);
	if (!reg)
		return -ENOENT;
	return regs_read(&ours, reg, &found) ? sized_out(value, &found, sizeof(found)) : -ENODATA;
}
