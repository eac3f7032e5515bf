/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The symbols by which a file is linked with others. Each is known only by the hash of its name. */
#ifndef LIB_ELF_INTERFACE_H
#define LIB_ELF_INTERFACE_H

#include "lib/elf/file.h"
#include "util/table.h"

/* A function, a static member, the virtual table or the type info of a C++ class. */
struct member_import {
	uint64_t owner; /* class_key() */
	uint64_t symbol;
};

/* A zeroed struct is empty. It holds no pointer into its file. */
struct interface {
	struct table imports, exports;
	VEC(struct member_import) members; /* by owner */
	bool may_hold_cxx;		   /* It is false for a stripped library of C. */
};

/* False when memory runs out. */
must_check bool interface_read(struct interface *interface, const struct elf_file *file);
void interface_free(struct interface *interface);

/* A hash of a qualified name less its template arguments, which each tool spells in its own way. */
uint64_t class_key(const char *name);

#endif
