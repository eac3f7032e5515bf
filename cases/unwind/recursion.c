// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Direct and mutual recursion: every frame counts, though the same addresses come again and again.
 *
 * @variants: gcc-O2 clang-O2 gcc-O0-dw4-nopie
 */
#include <string.h>

#include "cases/case.h"
#include "cases/sample.h"

#define DEPTH 40

void pong(int depth);

opaque void descend(int depth)
{
	if (depth > 1)
		descend(depth - 1);
	else
		sample_here();
	barrier();
}

opaque void ping(int depth)
{
	pong(depth);
	barrier();
}

opaque void pong(int depth)
{
	if (depth > 1)
		ping(depth - 1);
	else
		descend(DEPTH);
	barrier();
}

int main(void)
{
	char names[DEPTH * 20], *end = names;

	for (int i = 0; i < DEPTH; i++)
		end = stpcpy(end, "descend ");
	for (int i = 0; i < DEPTH; i++)
		end = stpcpy(end, "pong ping ");
	stpcpy(end, FROM_MAIN);
	expect_chain(names);
	ping(DEPTH);
	return 0;
}
