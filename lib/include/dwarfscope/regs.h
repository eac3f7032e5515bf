/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Registers by perf number, DWARF number and name, and their values in a sample. */
#ifndef DWARFSCOPE_REGS_H
#define DWARFSCOPE_REGS_H

#include <stddef.h>
#include <stdint.h>

#include <dwarfscope/error.h>

#ifdef __cplusplus
extern "C" {
#endif

/* One ABI of one machine. It and its strings are constant: never freed, and good on any thread. */
struct dws_arch;

/* The @nth ABI, from 0; NULL when there are no more. */
const struct dws_arch *dws_arch_at(size_t nth);
/* By a name such as "arm64" or an alias such as "aarch64". Fails with -ENOTSUP. */
int dws_arch_by_name(const char *name, const struct dws_arch **arch, struct dws_error *error);
/* By e_machine, e_ident[EI_CLASS] and e_flags. Fails with -ENOTSUP. */
int dws_arch_by_elf(uint16_t machine, uint8_t elf_class, uint32_t flags,
		    const struct dws_arch **arch, struct dws_error *error);
/*
 * The ABI of a task that @kernel sampled, by the sample's PERF_SAMPLE_REGS_ABI_* word. Fails with
 * -ENODATA if the sample has no registers, or -ENOTSUP.
 */
int dws_arch_by_sample(const struct dws_arch *kernel, uint64_t abi, const struct dws_arch **arch,
		       struct dws_error *error);

const char *dws_arch_name(const struct dws_arch *arch);
/* How many registers a frame of libdwfl holds. */
unsigned int dws_arch_frame_regs(const struct dws_arch *arch);
/* The mask of all registers that this kernel samples on every CPU and for every event. */
uint64_t dws_arch_sample_mask(const struct dws_arch *kernel);

#define DWS_REG_NONE (-1)

enum dws_reg_role {
	DWS_ROLE_PC = 1 << 0,
	DWS_ROLE_SP = 1 << 1,
	DWS_ROLE_FRAME_POINTER = 1 << 2,
	DWS_ROLE_RETURN_ADDRESS = 1 << 3,
	DWS_ROLE_CALLEE_SAVED = 1 << 4,
	DWS_ROLE_GENERAL = 1 << 5 /* an integer register that can hold an address */
};

struct dws_reg {
	size_t size;
	const char *name;
	uint64_t mask; /* its bits in a perf register mask: one for each 64 bits of width */
	int32_t perf;  /* or DWS_REG_NONE */
	int32_t dwarf; /* or DWS_REG_NONE */
	uint32_t bits;
	uint32_t roles;	   /* enum dws_reg_role */
	uint32_t argument; /* n if it carries the nth integer argument, from 1; else 0 */
	uint32_t result;   /* likewise for the words of an integer result */
};

enum dws_reg_flags {
	DWS_REG_IN_FRAME = 1 << 0 /* only registers whose DWARF number libdwfl takes */
};

/* Each fails with -ENOENT if there is no such register, and -EINVAL for unknown @flags. */
int dws_reg_at(const struct dws_arch *arch, size_t nth, unsigned int flags, struct dws_reg *reg);
int dws_reg_by_perf(const struct dws_arch *arch, unsigned int perf, unsigned int flags,
		    struct dws_reg *reg);
int dws_reg_by_dwarf(const struct dws_arch *arch, unsigned int dwarf, unsigned int flags,
		     struct dws_reg *reg);
/*
 * The name may be in upper or lower case, with or without % or $. perf's own names, such as "AX"
 * and "LR", work too.
 */
int dws_reg_by_name(const struct dws_arch *arch, const char *name, unsigned int flags,
		    struct dws_reg *reg);

enum dws_mask_flags {
	DWS_MASK_INTR = 1 << 0,	  /* it is sample_regs_intr, not sample_regs_user */
	DWS_MASK_PRECISE = 1 << 1 /* the event has precise_ip set */
};

/* 0 if @kernel takes @mask, given a CPU and a PMU that have the registers; else -EINVAL. */
int dws_regs_check_mask(const struct dws_arch *kernel, uint64_t mask, unsigned int flags,
			struct dws_error *error);

/* The registers of one sample. */
struct dws_regs {
	size_t size;
	const struct dws_arch *arch; /* of the task: see dws_arch_by_sample() */
	uint64_t mask;		     /* of the event; may name registers that the task lacks */
	const uint64_t *values;	     /* one for each bit of @mask, in the host's byte order */
	size_t count;
};

struct dws_reg_value {
	size_t size;
	uint64_t low;
	uint64_t high; /* 0 up to 64 bits */
};

/*
 * The register numbered @perf, cut to its width. Fails with -ENOENT if there is no such register,
 * -ENODATA unless all of it was sampled, and -EINVAL if @regs has not one value for each bit.
 */
int dws_regs_value(const struct dws_regs *regs, unsigned int perf, struct dws_reg_value *value);

#ifdef __cplusplus
}
#endif

#endif
