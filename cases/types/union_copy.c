// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* A word that goes from one union to another shows nothing of the member in use. */
#include "cases/case.h"

struct cell {
	int tag;
	union {
		long number;
		char *text;
	};
};

opaque void copy_number(struct cell *to, const struct cell *from)
{
	set(to->number, from->number); // => maybe struct cell.number
}

static struct cell first, second;

int main(void)
{
	copy_number(&second, &first);
	return 0;
}
