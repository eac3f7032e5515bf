/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* A table of types for a 64-bit machine, which is empty when a test starts. */
#ifndef CASES_UNIT_SUPPORT_FRESH_TABLE_H
#define CASES_UNIT_SUPPORT_FRESH_TABLE_H

#include "cases/unit/support/made_types.h"

extern struct type_table table;

/* The set-up and the teardown of a test. */
void open_table(void);
void close_table(void);

#endif
