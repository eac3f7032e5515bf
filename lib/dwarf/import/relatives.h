/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * The structs of a C unit that begin with another one. A compiler describes each type that the
 * unit casts to, so one of these is what a pointer to that header is cast to.
 */
#ifndef LIB_DWARF_IMPORT_RELATIVES_H
#define LIB_DWARF_IMPORT_RELATIVES_H

#include "lib/dwarf/import/home.h"

#define MAX_RELATIVES 128

struct relatives {
	const struct type *const *at;
	size_t count;
	bool are_known;	  /* The unit defines the header, and has no more than the limit. */
	bool is_embedded; /* Some struct holds the header at another place than its start. */
};

/* Searches @unit once for each home and header. The result lasts as long as @home. */
const struct relatives *relatives_of(struct home *home, struct unit_reader *unit,
				     const struct type *header);

#endif
