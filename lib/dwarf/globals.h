/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The variable at a fixed address, or at an offset in the TLS block. */
#ifndef LIB_DWARF_GLOBALS_H
#define LIB_DWARF_GLOBALS_H

#include "lib/dwarf/import/home.h"

struct global {
	const char *name;
	const struct type *type;
	uint64_t address; /* of its first byte, even if the compiler kept only a later piece */
	struct range extent;
};

/* Each looks in the home unit first, and in the whole file only if it must. */
bool global_at(struct home *home, uint64_t address, struct global *global);
bool thread_local_at(struct home *home, uint64_t offset, struct global *global);

/* The struct task_struct that a kernel's get_current() points to, or NULL. */
const struct type *current_task_type(struct home *home);
/*
 * The struct called @tag, or NULL. Use it only where all units agree on the struct, as in a kernel.
 */
const struct type *struct_named(struct home *home, const char *tag);

#endif
