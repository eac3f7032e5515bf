/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Call stacks from sampled registers and stack bytes. */
#ifndef DWARFSCOPE_UNWIND_H
#define DWARFSCOPE_UNWIND_H

#include <stdbool.h>

#include <dwarfscope/maps.h>
#include <dwarfscope/regs.h>

#ifdef __cplusplus
extern "C" {
#endif

enum dws_address_kind {
	/* Where the code was interrupted, by the sample or by a signal; or a signal trampoline. */
	DWS_ADDRESS_EXACT = 0,
	/* Follows a call, so the function and the line are those of the byte before it. */
	DWS_ADDRESS_RETURN = 1
};

/* The library allocates it, and may add fields at the end. */
struct dws_frame {
	uint64_t address; /* at run time, without a pointer-authentication signature */
	enum dws_address_kind kind;
	const char *object;	/* the mapping's path; NULL if nothing is mapped there */
	const char *symbol;	/* demangled; NULL outside any function */
	uint64_t symbol_offset; /* of @address */
	uint64_t elf_address;	/* @address less the load bias; 0 if the object is not usable */
	bool guessed; /* found without CFI: from the callee's code, or its frame pointer */
};

/* Why the last frame has no caller. */
enum dws_stop {
	DWS_STOP_OUTERMOST = 0,	  /* the stack is complete */
	DWS_STOP_STACK_END = 1,	  /* the caller's frame is not among the sampled bytes */
	DWS_STOP_NO_MAPPING = 2,  /* nothing is mapped at the address */
	DWS_STOP_NO_OBJECT = 3,	  /* what is mapped there is no readable ELF file of this ABI */
	DWS_STOP_NO_CFI = 4,	  /* the file does not describe the frame */
	DWS_STOP_NO_REGISTER = 5, /* a register that it takes was not sampled, or not saved */
	DWS_STOP_BAD_FRAME = 6,	  /* the CFI is broken, or leads down the stack or in a circle */
	DWS_STOP_MAX_FRAMES = 7
};

/* Such as "stack_end". NULL for a value out of range. */
const char *dws_stop_name(enum dws_stop stop);

struct dws_sample {
	size_t size;
	const struct dws_regs *regs;
	const void *stack; /* the target's bytes, from the stack pointer up */
	size_t stack_size; /* of those that are valid: PERF_SAMPLE_STACK_USER's dyn_size */
};

enum dws_unwind_flag {
	/* Have libdwfl evaluate each frame's CFI: the slow reference, with the same results. */
	DWS_UNWIND_LIBDWFL = 1 << 0,
	/* End the stack at a frame without CFI, rather than guess its caller. */
	DWS_UNWIND_CFI_ONLY = 1 << 1
};

struct dws_unwind_options {
	size_t size;
	size_t max_frames; /* 0 for 16384 */
	uint64_t flags;	   /* enum dws_unwind_flag */
};

/*
 * Gets each frame, innermost first. The frame lives until the function returns, and its strings
 * as long as the files. A result other than 0 ends the walk, which then returns it. It must
 * not add mappings, or unwind with the same files.
 */
typedef int dws_frame_fn(const struct dws_frame *frame, void *context);

/*
 * Walks the stack of a sample, taken in any thread of the process that @maps describes. A stack
 * that ends early is no failure: @stop tells why. Fails with -EINVAL or -ENOMEM. @options may be
 * NULL. It fills the caches of the files of @maps, so only one thread at a time may use those.
 */
int dws_unwind(struct dws_maps *maps, const struct dws_sample *sample,
	       const struct dws_unwind_options *options, dws_frame_fn *visit, void *context,
	       enum dws_stop *stop, struct dws_error *error);

struct Dwfl_Thread;

/*
 * For programs that drive libdwfl themselves: call it from the set_initial_registers callback,
 * on any architecture. Registers that were not sampled stay undefined. It allocates nothing.
 * Fails with -ENODATA if the PC was not sampled, and -EINVAL if @regs is malformed or libdwfl
 * refuses a register.
 */
int dws_regs_to_dwfl(const struct dws_regs *regs, struct Dwfl_Thread *thread);

#ifdef __cplusplus
}
#endif

#endif
