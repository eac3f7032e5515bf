/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* A sample in a leaf, two calls below main(). */
#include "cases/case.h"
#include "cases/sample.h"

opaque void leaf(void)
{
	sample_here();
}

opaque void middle(void)
{
	leaf();
	barrier();
}

static inlined void sample_in_leaf(void)
{
	expect_chain("leaf middle " FROM_MAIN);
	middle();
}
