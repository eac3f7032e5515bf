/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* A plain reader of DWARF's types, which turns them into layouts. */
#ifndef CASES_TOOLS_ORACLE_READER_H
#define CASES_TOOLS_ORACLE_READER_H

#include <elfutils/libdw.h>

#include "cases/tools/oracle/catalog.h"
#include "cases/tools/oracle/layout.h"

struct reader {
	struct layouts *layouts;
	struct catalog catalog;
	unsigned int pointer_size;
	GHashTable *converted; /* a DIE's address -> struct layout */
	const struct layout *nothing;
};

/* Reads every named type of @dwarf. @library, or NULL, defines those that it only declares. */
struct reader *reader_new(struct layouts *layouts, Dwarf *dwarf, Dwarf *library);
void reader_free(struct reader *reader);

/* Looks through abstract origins and specifications, into other units too. */
const struct layout *reader_type_of(struct reader *reader, Dwarf_Die *die);
/* The argument for the parameter @name of a template's instance, or NULL. */
const struct layout *reader_template_argument(struct reader *reader, Dwarf_Die *instance,
					      const char *name);

#endif
