/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* What the rest of the library uses of lib/regs. */
#ifndef LIB_REGS_REGS_H
#define LIB_REGS_REGS_H

#include <dwarfscope/regs.h>

#include "arch/arch.h"
#include "util/macros.h"

/* struct dws_arch is the public name of struct arch. */
static inline const struct arch *arch_of(const struct dws_arch *handle)
{
	return (const struct arch *)handle;
}

static inline const struct dws_arch *handle_of(const struct arch *arch)
{
	return (const struct dws_arch *)arch;
}

/* The register's bits in a perf mask. */
static inline uint64_t reg_mask(const struct arch_reg *reg)
{
	return reg->perf == NO_NUMBER ? 0 : low_bits((reg->bits + 63U) / 64) << reg->perf;
}

/* Whether libdwfl takes the register's DWARF number. */
static inline bool reg_in_frame(const struct arch *arch, const struct arch_reg *reg)
{
	return reg->dwarf != NO_NUMBER &&
	       reg->dwarf < (arch->frame_limit ? arch->frame_limit : arch->frame_regs);
}

/* Copies and checks a caller's struct. 0 or -EINVAL. */
must_check int regs_in(struct dws_regs *ours, const struct dws_regs *callers);
/* False unless all of @reg was sampled. @regs came from regs_in(). */
bool regs_read(const struct dws_regs *regs, const struct arch_reg *reg,
	       struct dws_reg_value *value);

#endif
