// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * lld starts the code in the middle of a page that the segment before it also maps, and at another
 * distance from its address.
 *
 * @variants: clang-O2 clang-O3-dw4-nopie
 * @library shared:
 * @shape elf: LOAD +0x0*[0-9a-f]*([1-9a-f][0-9a-f]{2}|[1-9a-f][0-9a-f]|[1-9a-f]) .* R E
 */
#include "cases/unwind/library.h"
