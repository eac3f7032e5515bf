/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* What the DWARF of a vmlinux says about a few of its source files. */
#ifndef HARNESS_SUBJECTS_KERNEL_LINE_TABLE_H
#define HARNESS_SUBJECTS_KERNEL_LINE_TABLE_H

#include "harness/subjects/kernel/vmlinux.h"

struct line_row {
	uint64_t address;
	/* Only the last row at an address has bytes. */
	uint32_t size;
	/* A column counts bytes from 1, and is 0 if unknown. */
	unsigned int line, column;
	/* The compiler says that a statement begins here. */
	bool is_statement;
	bool is_assembly;
	/* Assembly that belongs to no symbol, such as the replacement of an alternative. */
	bool is_nameless;
};

struct defined_function {
	const char *name;
	unsigned int line, column;
};

struct source_lines {
	/* From the root of the tree. */
	const char *path;
	/* The file that was compiled, or NULL if vmlinux names only relative paths. */
	const char *built_path;
	/* struct line_row, by line. */
	GArray *rows;
	/* struct defined_function, by line. */
	GArray *functions;
};

/* Returns a struct source_lines * for each of @paths, in their order, or NULL. */
GPtrArray *line_table_read(const struct vmlinux *vmlinux, const GPtrArray *paths, GError **error);

#endif
