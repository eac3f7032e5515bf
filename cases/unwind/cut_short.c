// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * A stack deeper than the kernel copies: the frames that fit, and then the true reason.
 *
 * @variants: gcc-O2 clang-O2
 */
#include <string.h>

#include "cases/case.h"
#include "cases/sample.h"

#define DEPTH 80

opaque void descend(int depth)
{
	char locals[1000];

	memset(locals, 0, sizeof(locals));
	keep(locals);
	if (depth > 1)
		descend(depth - 1);
	else
		sample_here();
	keep(locals);
}

int main(void)
{
	char names[DEPTH * 10], *end = names;

	for (int i = 0; i < DEPTH; i++)
		end = stpcpy(end, "descend ");
	stpcpy(end, "main");
	expect_cut_chain(names);
	descend(DEPTH);
	return 0;
}
