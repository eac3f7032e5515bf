/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Finds an object's functions by name. */
#ifndef LIB_OBJECT_FIND_H
#define LIB_OBJECT_FIND_H

#include "lib/object/name_index.h"
#include "util/table.h"

/* What an object keeps between its look-ups. A zeroed one is empty. */
struct function_names {
	struct name_index index;
	struct table outcomes; /* of earlier searches, since a C++ name costs much demangling */
	struct arena arena;
};

void function_names_free(struct function_names *names);

/* Adds the functions that fit to @search. The key of each is @first_key plus its symbol's index. */
void offer_functions(struct dws_object *object, struct name_search *search, uint64_t first_key);

/* A symbol without a size gets that of its code. False when memory runs out. */
must_check bool describe_function(struct dws_object *object, const struct symbol *symbol,
				  struct dws_symbol *function);

#endif
