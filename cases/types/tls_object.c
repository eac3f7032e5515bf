// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Thread-local variables of the dynamic models, in an object file that has no GOT yet.
 *
 * @arch: x86 arm riscv64
 * @kind: module
 * @variants: gcc-O2 clang-O2
 * @flags: -fPIC
 * @shape elf: R_\w+_TLS_?GD
 * @shape [x86] elf: R_\w+_TLS_?LD
 */
#include "cases/case.h"

struct tally {
	long hits;
	long misses;
};

__thread struct tally shared;
static __thread struct tally own, spare;

opaque void general_dynamic(void)
{
	keep(shared.misses); // => load struct tally.misses storage=tls variable=shared
}

opaque void local_dynamic(long count)
{
	set(own.misses, count); // => store struct tally.misses storage=tls variable=own
	set(spare.hits, count); // => store struct tally.hits storage=tls variable=spare
}

opaque struct tally *escape(int which)
{
	return which ? &own : &spare;
}
