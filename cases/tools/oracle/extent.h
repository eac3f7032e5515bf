/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* How much of an allocated block its type describes. */
#ifndef CASES_TOOLS_ORACLE_EXTENT_H
#define CASES_TOOLS_ORACLE_EXTENT_H

#include "cases/tools/oracle/world.h"

enum form {
	FORM_OPEN,  /* one object, whose last member fills the block if it is an open array */
	FORM_ALONE, /* one object, and then bytes of unknown use */
	FORM_CUT,   /* one object, of which the block may hold only the start */
	FORM_LAST,  /* bytes of unknown use, and then one object */
	FORM_EXACT, /* one object that fills the block */
	FORM_ARRAY,
	FORM_COUNTED /* an array after its length, which `new` stores if there is a destructor */
};

struct shape {
	enum form form;
	uint64_t spare; /* bytes after the array for each of its elements */
};

/* The object in a block of @size bytes, placed from 0. Its size is 0 if @type cannot be there. */
struct object extent_of(struct layouts *layouts, const struct layout *type, struct shape shape,
			uint64_t size);

#endif
