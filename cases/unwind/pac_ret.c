// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Signed return addresses: on the stack, still in the link register, and above a signal frame.
 *
 * @arch: arm64
 * @variants: gcc-O2 clang-O2 gcc-O0-dw4-nopie
 * @flags: -mbranch-protection=pac-ret+leaf
 * @shape code leaf: paciasp
 * @shape code middle: paciasp
 */
#include "cases/unwind/signals.h"
#include "cases/unwind/two_calls.h"

/* HWCAP_PACA. Without it the signing instructions do nothing. */
#define SIGNS_ADDRESSES (1UL << 30)

int main(void)
{
	if (!(getauxval(AT_HWCAP) & SIGNS_ADDRESSES)) {
		puts("the CPU has no pointer authentication");
		return 4;
	}
	sample_in_leaf();
	sample_in_handlers();
	return 0;
}
