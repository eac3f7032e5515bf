// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The public look-ups of ABIs and registers. */
#include <inttypes.h>
#include <linux/perf_event.h>
#include <strings.h>

#include "lib/api.h"
#include "lib/regs/regs.h"

#define SAME_ROLE(role) _Static_assert((int)DWS_##role == (int)(role), #role)
SAME_ROLE(ROLE_PC);
SAME_ROLE(ROLE_SP);
SAME_ROLE(ROLE_FRAME_POINTER);
SAME_ROLE(ROLE_RETURN_ADDRESS);
SAME_ROLE(ROLE_CALLEE_SAVED);
SAME_ROLE(ROLE_GENERAL);

const struct dws_arch *dws_arch_at(size_t nth)
{
	return handle_of(arch_at(nth));
}

int dws_arch_by_name(const char *name, const struct dws_arch **arch, struct dws_error *error)
{
	*arch = handle_of(arch_by_name(name));
	return *arch ? 0 : fail(error, -ENOTSUP, "unknown architecture '%s'", name);
}

int dws_arch_by_elf(uint16_t machine, uint8_t elf_class, uint32_t flags,
		    const struct dws_arch **arch, struct dws_error *error)
{
	*arch = handle_of(arch_for_elf(machine, elf_class, flags));
	if (!*arch)
		return fail(error, -ENOTSUP, "unknown ELF machine %u of class %u", machine,
			    elf_class);
	return 0;
}

/* This goes by the registers' width, not the pointers': x32 and n32 samples have the 64-bit ABI. */
static uint64_t sample_abi(const struct arch *arch)
{
	return arch_reg_by_role(arch, ROLE_SP)->bits == 64 ? PERF_SAMPLE_REGS_ABI_64 :
							     PERF_SAMPLE_REGS_ABI_32;
}

int dws_arch_by_sample(const struct dws_arch *kernel, uint64_t abi, const struct dws_arch **arch,
		       struct dws_error *error)
{
	const struct arch *native = arch_of(kernel);

	*arch = NULL;
	if (abi == PERF_SAMPLE_REGS_ABI_NONE)
		return fail(error, -ENODATA, "the sample has no registers");
	if (abi == sample_abi(native)) {
		*arch = kernel;
		return 0;
	}
	if (abi == PERF_SAMPLE_REGS_ABI_32 && native->compat)
		return dws_arch_by_name(native->compat, arch, error);
	return fail(error, -ENOTSUP, "register ABI %" PRIu64 " is unknown on %s", abi,
		    native->name);
}

const char *dws_arch_name(const struct dws_arch *arch)
{
	return arch_of(arch)->name;
}

unsigned int dws_arch_frame_regs(const struct dws_arch *arch)
{
	return arch_of(arch)->frame_regs;
}

static bool is_wanted(const struct arch *arch, const struct arch_reg *reg, unsigned int flags)
{
	return !(flags & DWS_REG_IN_FRAME) || reg_in_frame(arch, reg);
}

/* @found may be NULL. */
static int describe(const struct arch *arch, const struct arch_reg *found, unsigned int flags,
		    struct dws_reg *reg)
{
	if (flags & ~(unsigned int)DWS_REG_IN_FRAME)
		return -EINVAL;
	if (!found || !is_wanted(arch, found, flags))
		return -ENOENT;

	struct dws_reg ours = {
		.name = found->name,
		.mask = reg_mask(found),
		.perf = found->perf,
		.dwarf = found->dwarf,
		.bits = found->bits,
		.roles = found->roles,
		.argument = found->argument,
		.result = found->result,
	};

	return sized_out(reg, &ours, sizeof(ours));
}

static const struct arch_reg *nth_wanted(const struct arch *arch, size_t nth, unsigned int flags)
{
	arch_for_each_reg(reg, arch)
		if (is_wanted(arch, reg, flags) && nth-- == 0)
			return reg;
	return NULL;
}

static const struct arch_reg *named(const struct arch *arch, const char *name)
{
	if (*name == '%' || *name == '$')
		name++;
	arch_for_each_reg(reg, arch)
		if (strcasecmp(reg->name, name) == 0 ||
		    (reg->alias && strcasecmp(reg->alias, name) == 0))
			return reg;
	return NULL;
}

int dws_reg_at(const struct dws_arch *arch, size_t nth, unsigned int flags, struct dws_reg *reg)
{
	return describe(arch_of(arch), nth_wanted(arch_of(arch), nth, flags), flags, reg);
}

int dws_reg_by_perf(const struct dws_arch *arch, unsigned int perf, unsigned int flags,
		    struct dws_reg *reg)
{
	return describe(arch_of(arch), arch_reg_by_perf(arch_of(arch), perf), flags, reg);
}

int dws_reg_by_dwarf(const struct dws_arch *arch, unsigned int dwarf, unsigned int flags,
		     struct dws_reg *reg)
{
	return describe(arch_of(arch), arch_reg_by_dwarf(arch_of(arch), dwarf), flags, reg);
}

int dws_reg_by_name(const struct dws_arch *arch, const char *name, unsigned int flags,
		    struct dws_reg *reg)
{
	return describe(arch_of(arch), named(arch_of(arch), name), flags, reg);
}
