// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Growth of the arrays of vec.h. */
#include "util/vec.h"

#include <string.h>

/* @at is the address of a pointer of any type, so it is read and written with memcpy(). */
bool vec_grow(void *at, size_t *capacity, size_t needed, size_t item_size)
{
	size_t wanted = max(needed, *capacity * 2 + 8);
	void *items;

	memcpy(&items, at, sizeof(items));
	items = reallocarray(items, wanted, item_size);
	if (!items)
		return false;
	memcpy(at, &items, sizeof(items));
	*capacity = wanted;
	return true;
}
