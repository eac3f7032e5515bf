// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Functions with no CFI, no frame pointer and no symbol, as most of Debian's for arm are. Their
 * frames are read from the code up to their returns.
 *
 * @variants: gcc-O2 clang-O2
 * @unit bare: -g0 -fno-asynchronous-unwind-tables -fno-unwind-tables -fomit-frame-pointer
 * @ldflags: -Wl,--discard-all
 * @shape no-elf: FUNC .* nameless_
 */
#include "cases/case.h"
#include "cases/sample.h"

void entry(int count);

#ifdef UNIT_BARE

static volatile int finished;

static not_inlined void nameless_leaf(void)
{
	sample_here();
}

static not_inlined void nameless_loop(int count)
{
	char locals[300];

	for (int i = 0; i < count; i++) {
		keep(&locals[0]);
		nameless_leaf();
	}
	finished = count;
}

static not_inlined void nameless_alloca(int count)
{
	char *room = __builtin_alloca((size_t)count + 40);

	keep(room);
	nameless_loop(count);
	keep(room);
}

void entry(int count)
{
	nameless_alloca(count);
	barrier();
}

#else

int main(void)
{
	expect_chain("* ~* ~* ~entry ~" FROM_MAIN);
	entry(3);
	return 0;
}

#endif
