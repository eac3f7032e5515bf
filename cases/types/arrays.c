// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * What shows that an address is in an array, and what shows that it has left one.
 *
 * @shape [riscv64 gcc O2] code copy_tail: ^bne
 * @shape [x86_64 clang] code child: ^mov \(%r\w+,%r\w+,8\)
 */
#include "cases/case.h"

struct body {
	long position[3];
	long mass;
};

struct bodies {
	struct body *begin, *end;
};

struct header {
	int length;
	int kind;
};

struct line {
	long length;
	char text[32];
};

struct grid {
	long width;
	int cells[8][8];
};

struct tree {
	struct tree *left, *right;
	long key;
};

struct log {
	long stamps[33];
	long last;
};

struct call {
	long count;
	union {
		struct grid *operand;
		struct tree **arguments;
	};
};

struct pool {
	char *next;
	void *spare;
};

opaque void next_element(struct body *bodies, long i)
{
	keep(bodies[i + 1].mass); // => struct body.mass
}

opaque void from_second(struct body *bodies, long count)
{
	for (long i = 1; i < count; i++)
		keep(bodies[i].mass);
	// => [gcc !ppc64le] struct body.mass; maybe struct body.mass
}

opaque void within_bounds(struct bodies *all)
{
	keep(all->end[-1].mass);  // => struct bodies.end; struct body.mass
	keep(all->begin[2].mass); // => struct bodies.begin; struct body.mass
}

opaque long after_header(struct header *header, long count)
{
	long *words = (long *)(header + 1), sum = 0;

	for (long i = 0; i < count; i++)
		sum = sum * 5 + words[i]; // => maybe long
	return sum;
}

opaque void before_last(struct line *line, long length)
{
	keep(line->text[length - 2]); // => struct line.text[]
}

opaque void neighbour(struct grid *grid, long x, long y)
{
	keep(grid->cells[x + 1][y + 1]); // => struct grid.cells[][]
}

opaque void child(struct tree *tree, long key)
{
	keep((key ? tree->left : tree->right)->key);
	// => [x86_64] struct tree.key; maybe struct tree.left | struct tree.right | struct tree.key
}

opaque void copy_tail(struct log *to, const struct log *from)
{
	set(*to, *from);
	// => [riscv64 gcc O2] struct log.stamps[]; [riscv64 gcc O2] struct log.last
}

opaque long arguments(struct call *call)
{
	long sum = 0;

	for (long i = 0; i < call->count; i++)
		sum = sum * 5 + (long)call->arguments[i];
	// => [x86_64 gcc O2] struct tree * storage=pointer
	return sum;
}

/* For riscv64, gcc says that the variable is in the first argument's register from the start. */
opaque struct tree *take(struct pool *pool)
{
	struct tree *tree = pool->spare; // => [riscv64] struct pool.spare

	if (tree) {
		pool->spare = tree->left;
	} else {
		tree = (void *)pool->next;
		pool->next += sizeof(*tree);
	}
	tree->key = 1;
	return tree;
}

int main(void)
{
	static struct body bodies[3];
	static struct {
		struct header header;
		long words[4];
	} message;
	static struct tree tree = { &tree, &tree, 0 };
	static struct log to, from;
	static struct line line;
	static struct grid grid;

	next_element(bodies, 0);
	from_second(bodies, 3);
	within_bounds(&(struct bodies){ bodies, bodies + 3 });
	before_last(&line, 2);
	neighbour(&grid, 1, 1);
	child(&tree, 1);
	copy_tail(&to, &from);
	arguments(&(struct call){ .count = 1, .arguments = &tree.left });
	take(&(struct pool){ .spare = &tree });
	return (int)after_header(&message.header, 4);
}
