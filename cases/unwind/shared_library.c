// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Each frame is looked up in its own file, with that file's load bias.
 *
 * @variants: gcc-O2 gcc-O0-dw4-nopie
 * @library shared:
 * @shape elf: NEEDED.*shared\.so
 */
#include "cases/unwind/library.h"
