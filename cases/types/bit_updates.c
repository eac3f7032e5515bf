// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* A bit-field that goes back to its own place in a unit is not the part that was kept. */
#include "cases/case.h"

struct counters {
	unsigned int state : 3;
	unsigned int depth : 5;
	unsigned int rest : 24;
};

opaque void increment(struct counters *counters)
{
	counters->depth++; // => maybe struct counters.depth
}

opaque void add(struct counters *counters, unsigned int more)
{
	counters->depth += more; // => maybe struct counters.depth
}

opaque void copy_field(struct counters *to, const struct counters *from)
{
	to->depth = from->depth; // => maybe struct counters.depth
}

static struct counters first, second;

int main(void)
{
	increment(&first);
	add(&first, 2);
	copy_field(&second, &first);
	return 0;
}
