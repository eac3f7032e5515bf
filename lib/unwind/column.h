/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* One register's column of a CFI row, as libdw gives it: a DWARF expression. */
#ifndef LIB_UNWIND_COLUMN_H
#define LIB_UNWIND_COLUMN_H

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <stdbool.h>

struct column {
	Dwarf_Op *ops;
	size_t count;
	Dwarf_Op room[3];
};

static inline bool read_column(Dwarf_Frame *row, int number, struct column *column)
{
	return dwarf_frame_register(row, number, column->room, &column->ops, &column->count) == 0;
}

static inline bool read_cfa(Dwarf_Frame *row, struct column *cfa)
{
	return dwarf_frame_cfa(row, &cfa->ops, &cfa->count) == 0 && cfa->count;
}

/* libdw does not tell a column that the CFI never mentions from one that it calls undefined. */
static inline bool is_undefined(const struct column *column)
{
	return column->count == 0 && column->ops;
}

static inline bool is_same_value(const struct column *column)
{
	return column->count == 0 && !column->ops;
}

/* Whether the register is saved at *@offset from the CFA. */
static inline bool is_saved(const struct column *column, int64_t *offset)
{
	const Dwarf_Op *last = column->count ? &column->ops[column->count - 1] : NULL;

	if (!last || column->ops != column->room ||
	    (last->atom != DW_OP_plus_uconst && last->atom != DW_OP_call_frame_cfa))
		return false;
	*offset = column->count == 1 ? 0 : (int64_t)last->number;
	return true;
}

/* Whether the register's value is the CFA itself. */
static inline bool is_cfa(const struct column *column)
{
	return column->count == 2 && column->ops == column->room &&
	       column->ops[1].atom == DW_OP_stack_value;
}

#endif
