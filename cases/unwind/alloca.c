// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Frames of a size that only the frame pointer knows, which must be recovered through callees that
 * use it for other things, and a frame that realigns the stack.
 *
 * @variants: gcc-O2 clang-O2 gcc-Os-nopie
 * @flags: -fomit-frame-pointer
 * @shape [x86] code with_alloca: mov +%[er]sp,%[er]bp
 * @shape [x86] code busy: mov +[^ ]*\),%[er]bp
 * @shape [arm64] code with_alloca: (mov|add)\s+x29, sp
 */
#include <alloca.h>
#include <string.h>

#include "cases/case.h"
#include "cases/sample.h"

opaque void leaf(void)
{
	sample_here();
}

/* More live values than the other callee-saved registers hold. */
opaque long busy(const volatile long *v)
{
	long a = *v, b = *v, c = *v, d = *v, e = *v, f = *v;
	long g = *v, h = *v, i = *v, j = *v, k = *v, l = *v;

	leaf();
	return (((a * *v + b) * c + d) * e + f) * g + (((h * *v + i) * j + k) * l);
}

opaque void with_alloca(size_t size)
{
	long *room = alloca(size);

	memset(room, 0, size);
	keep(busy(room));
}

opaque void realigned(size_t size)
{
	_Alignas(256) char aligned[256];
	char varying[size];

	memset(varying, 0, size);
	keep(aligned);
	keep(varying);
	with_alloca(size);
	barrier();
}

int main(void)
{
	for (size_t size = 24; size < 10000; size *= 17) {
		expect_chain("leaf busy with_alloca realigned " FROM_MAIN);
		realigned(size);
	}
	return 0;
}
