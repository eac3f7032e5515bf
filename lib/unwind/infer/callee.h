/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Finds calls, and what a callee does to its caller's frame. */
#ifndef LIB_UNWIND_INFER_CALLEE_H
#define LIB_UNWIND_INFER_CALLEE_H

#include "lib/maps/file.h"

#define KNOWN_CALLEES 61

struct callee_effect {
	uint32_t address;
	uint16_t popped; /* bytes */
	bool seen;	 /* one of its returns was found, so @popped is no mere assumption */
	reg_t thunk_reg; /* the register that a PC thunk sets; REG_NONE for other callees */
};

/* False unless a call ends at @end, which carries the bits that give the mode. */
bool file_call_ends_at(const struct mapped_file *file, uint64_t end, struct insn *call);

/* As file_call_ends_at(), in the mode of the code at @address. */
static inline bool file_call_before(const struct mapped_file *file, uint64_t address,
				    struct insn *call)
{
	return file_call_ends_at(file, address + file_mode(file, address), call);
}

/*
 * The effect is empty unless the ABI lets callees pop and @call is direct. @file->rules must be
 * set.
 */
struct callee_effect effect_of_call(const struct mapped_file *file, const struct insn *call);

#endif
