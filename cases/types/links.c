// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Two list nodes in one struct, a whole number of nodes apart, do not make it an array of them.
 *
 * @variants: gcc-O2 clang-O2
 */
#include "cases/case.h"

struct link {
	struct link *next, *prev;
};

struct job {
	struct link queue;
	struct link family;
	long cost;
};

static inlined void detach(struct link *link)
{
	set(link->next->prev, link->prev);
}

/* No variable says that the node is a job's. */
opaque void finish(struct link *node)
{
	detach(&((struct job *)node)->family);
	keep(((struct job *)node)->cost); // => maybe struct job.cost
}

int main(void)
{
	struct job job = { .family = { &job.family, &job.family } };

	finish(&job.queue);
	return 0;
}
