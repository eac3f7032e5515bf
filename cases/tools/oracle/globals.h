/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The globals and statics of a program, as objects of known layout. */
#ifndef CASES_TOOLS_ORACLE_GLOBALS_H
#define CASES_TOOLS_ORACLE_GLOBALS_H

#include "cases/tools/oracle/binary.h"
#include "cases/tools/oracle/reader.h"
#include "cases/tools/oracle/world.h"

/* Adds every variable with a fixed address, moved by @bias. */
void globals_add(struct world *world, const struct binary *binary, struct reader *reader,
		 uint64_t bias);

#endif
