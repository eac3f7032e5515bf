// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Holds the table of fresh_table.h. */
#include "cases/unit/support/fresh_table.h"

struct type_table table;

void open_table(void)
{
	type_table_open(&table, 8, false);
}

void close_table(void)
{
	type_table_close(&table);
}
