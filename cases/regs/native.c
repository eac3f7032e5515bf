// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * The kernel samples registers of known value.
 *
 * @variants: gcc-O2 clang-O2
 */
#include "cases/regs/known.h"
