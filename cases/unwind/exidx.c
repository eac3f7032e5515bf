// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Frames that only .ARM.exidx describes, in Thumb and in A32: with saved VFP registers, with a
 * frame pointer, with pushed arguments, and with a personality routine.
 *
 * @arch: arm
 * @variants: gcc-O2 clang-O2 gcc-O0-dw4-nopie
 * @flags: -g0 -fexceptions -mthumb
 * @unit a32: -marm
 * @shape no-elf: \.debug_frame
 * @shape elf: \.ARM\.extab
 * @shape [O2] code with_doubles: vpush
 */
#include <stdarg.h>

#include "cases/case.h"
#include "cases/sample.h"

void leaf(void), with_doubles(double factor), with_alloca(size_t size), variadic(int count, ...);

#ifdef UNIT_A32

opaque void with_doubles(double factor)
{
	leaf();
	keep((int)(factor * factor));
}

opaque void variadic(int count, ...)
{
	va_list sizes;

	va_start(sizes, count);
	with_alloca(va_arg(sizes, size_t));
	keep(&sizes);
	va_end(sizes);
}

#else

opaque void leaf(void)
{
	sample_here();
}

opaque void with_alloca(size_t size)
{
	char *room = __builtin_alloca(size);

	keep(room);
	with_doubles(2.5);
	keep(room);
}

opaque void release(const int *guard)
{
	keep(*guard);
}

opaque void with_cleanup(void)
{
	__attribute__((cleanup(release))) int guard = 1;
	char locals[2000];

	keep(&locals[0]);
	variadic(guard, sizeof(locals));
}

int main(void)
{
	expect_chain("leaf with_doubles with_alloca variadic with_cleanup " FROM_MAIN);
	with_cleanup();
	return 0;
}

#endif
