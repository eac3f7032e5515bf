// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Functions with neither CFI nor a frame pointer, whose frames are read from their code. The one
 * that has CFI needs the frame pointer that those below it saved and then used for something else.
 *
 * @variants: gcc-O2 clang-O2 gcc-O0-dw4-nopie
 * @unit bare: -g0 -fno-asynchronous-unwind-tables -fno-unwind-tables -fomit-frame-pointer
 */
#include "cases/case.h"
#include "cases/sample.h"

void leaf(void), busy(int count), branchy(int count);

#ifdef UNIT_BARE

opaque void leaf(void)
{
	sample_here();
}

static not_inlined long next_number(void)
{
	static volatile long number;

	return number;
}

/* More values live across a call than there are callee-saved registers. */
opaque void busy(int count)
{
	long a = next_number(), b = next_number(), c = next_number(), d = next_number();
	long e = next_number(), f = next_number(), g = next_number(), h = next_number();
	long i = next_number(), j = next_number(), k = next_number(), l = next_number();

	if (count)
		leaf();
	else
		sample_here();
	barrier();
	keep(next_number() ? a ^ b ^ c ^ d ^ e ^ f : g * h * i * j * k * l);
}

/* Its first return comes before the call, and its frame has no fixed size. */
opaque void branchy(int count)
{
	char *room;

	if (__builtin_expect(count < 0, 1))
		return;
	room = __builtin_alloca((size_t)count + 40);
	keep(room);
	busy(count);
	keep(room);
}

#else

static not_inlined void described(int count)
{
	char *room = __builtin_alloca((size_t)count + 24);

	keep(room);
	branchy(count);
	keep(room);
}

int main(void)
{
	expect_chain("leaf ~busy ~branchy ~described " FROM_MAIN);
	described(1);
	expect_chain("busy ~branchy ~described " FROM_MAIN);
	described(0);
	return 0;
}

#endif
