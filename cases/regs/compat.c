// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * The x86_64 kernel samples an i386 program's registers, of known value.
 *
 * @arch: x86_64
 * @target: i386
 * @variants: gcc-O2
 * @shape elf: Machine: +Intel 80386
 */
#include "cases/regs/known.h"
