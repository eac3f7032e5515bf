/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* How dwarfscope layout prints a struct that two builds have, or that only one of them has. */
#ifndef CLI_LAYOUT_H
#define CLI_LAYOUT_H

#include <dwarfscope/structs.h>

enum struct_status {
	STRUCT_CHANGED,
	STRUCT_ADDED,
	STRUCT_REMOVED,
	STRUCT_UNCHANGED,
	STRUCT_STATUS_COUNT,
};

enum struct_status struct_status_of(const struct dws_struct_change *change);

/* @line is the size of a cache line. */
void print_struct_text(const struct dws_struct_change *change, uint32_t line);
void print_struct_json(const struct dws_struct_change *change, uint32_t line);

#endif
