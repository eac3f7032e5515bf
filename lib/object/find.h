/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Finds an object's functions by name. */
#ifndef LIB_OBJECT_FIND_H
#define LIB_OBJECT_FIND_H

#include "lib/object/name_index.h"
#include "util/table.h"

/* What an object keeps between look-ups by name. A zeroed struct is empty. */
struct function_names {
	struct name_index index;
	struct table outcomes; /* earlier results, since a C++ name costs much demangling */
	struct arena arena;
};

void function_names_free(struct function_names *names);

/* Adds the matching functions to @search. Each key is @first_key plus the symbol's index. */
void offer_functions(struct dws_object *object, struct name_search *search, uint64_t first_key);

/*
 * Fills @function from @symbol. If the symbol has no size, the length reaches to the end of the
 * routine's part that holds it. Returns false when memory runs out.
 */
must_check bool describe_function(struct dws_object *object, const struct symbol *symbol,
				  struct dws_symbol *function);

#endif
