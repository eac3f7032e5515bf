// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Frames that only CFI describes, a leaf with no frame at all, and a call that ends its function,
 * so that the return address is no longer in it.
 *
 * @flags: -fomit-frame-pointer
 * Otherwise a function that never returns keeps its return address nowhere:
 * @flags [arm clang]: -funwind-tables
 * @shape [x86] no-code middle: mov +%[er]sp,%[er]bp
 * @shape [arm64] no-code middle: (mov|add)\s+x29, sp
 */
#include "cases/case.h"
#include "cases/sample.h"

opaque void leaf(void)
{
	sample_here();
}

opaque void middle(void)
{
	volatile char locals[200];

	locals[0] = 0;
	expect_chain("leaf middle outer " FROM_MAIN);
	leaf();
	expect_chain("middle outer " FROM_MAIN);
	sample_here();
	keep(locals[0]);
}

opaque void outer(void)
{
	middle();
	barrier();
}

opaque _Noreturn void finish(void)
{
	expect_chain("finish ends_in_call " FROM_MAIN);
	sample_here();
	exit(0);
}

opaque void ends_in_call(void)
{
	finish();
}

int main(void)
{
	outer();
	ends_in_call();
	return 1;
}
