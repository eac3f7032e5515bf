/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The names of an enum's values. The table of types has none, as few are ever needed. */
#ifndef LIB_DWARF_IMPORT_ENUMERATORS_H
#define LIB_DWARF_IMPORT_ENUMERATORS_H

#include "lib/dwarf/import/home.h"

struct enumerator {
	const char *name;
	const char *other; /* the enum's first other name, which has the words that all share */
};

/* Names @value of @member in @owner. False unless @unit shows it to be an enum with one such name.
 */
bool find_enumerator(struct home *home, struct unit_reader *unit, const struct type *owner,
		     const struct member *member, uint64_t value, struct enumerator *enumerator);

#endif
