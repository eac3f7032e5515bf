// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * gcc's leaves on s390x keep general registers in floating-point ones, among them SP and the frame
 * pointer that the caller's CFA rests on. A sample has no true value of those, but a signal frame
 * does. clang's leaves move SP and save it nowhere.
 *
 * @arch: s390x
 * @variants: gcc-O2 clang-O2 gcc-O0-dw4-nopie
 * @flags: -fno-omit-frame-pointer
 * @unit leaves: -fomit-frame-pointer
 * @shape [gcc] code busy_leaf: ldgr %f[0-9]+,%r11
 * @shape [gcc] code roomy_leaf: ldgr %f[0-9]+,%r15
 * @shape [clang] no-code roomy_leaf: stm?g .*%r15,
 */
#include <signal.h>

#include "cases/case.h"
#include "cases/sample.h"

void busy_leaf(volatile char *page), roomy_leaf(volatile char *page);

#ifdef UNIT_LEAVES

opaque void busy_leaf(volatile char *page)
{
	__asm__ volatile("lghi %%r11, 0" ::: "r11", "memory");
	set(*page, 1);
}

opaque void roomy_leaf(volatile char *page)
{
	volatile char locals[200];

	locals[0] = 0;
	*page = 1;
	keep(locals[0]);
}

#else

opaque void with_frame_pointer(void (*leaf)(volatile char *page))
{
	leaf(sample_page);
	barrier();
}

opaque void with_alloca(size_t size)
{
	char *room = __builtin_alloca(size);

	keep(room);
	busy_leaf(NULL);
	keep(room);
}

opaque void handler(int number)
{
	sample_here();
	_exit(number != SIGSEGV);
}

int main(void)
{
	expect_chain("busy_leaf with_frame_pointer " FROM_MAIN);
	with_frame_pointer(busy_leaf);
	expect_chain("roomy_leaf with_frame_pointer " FROM_MAIN);
	with_frame_pointer(roomy_leaf);
	signal(SIGSEGV, handler);
	expect_chain("handler =* =busy_leaf with_alloca " FROM_MAIN);
	with_alloca(40);
	return 1;
}

#endif
