/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The names of an enum's values. The table of types has none, as few are ever needed. */
#ifndef LIB_DWARF_IMPORT_ENUMERATORS_H
#define LIB_DWARF_IMPORT_ENUMERATORS_H

#include "lib/dwarf/import/home.h"

#define MAX_ENUMERATORS 512

struct enumerators {
	size_t count;
	struct enumerator {
		const char *name;
		uint64_t value;
	} at[MAX_ENUMERATORS];
};

/* Those of @member in @owner. There are none unless @unit shows it to be an enum of that many. */
void read_enumerators(struct home *home, struct unit_reader *unit, const struct type *owner,
		      const struct member *member, struct enumerators *list);

#endif
