/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The general registers in the order of their DWARF numbers, as the kernel's tracer names them. */
#ifndef HARNESS_SUBJECT_RUNNER_REGISTERS_H
#define HARNESS_SUBJECT_RUNNER_REGISTERS_H

#if defined(__x86_64__)
#define TRACER_REGISTERS ax, dx, cx, bx, si, di, bp, sp, r8, r9, r10, r11, r12, r13, r14, r15
#elif defined(__i386__)
#define TRACER_REGISTERS ax, cx, dx, bx, sp, bp, si, di
#elif defined(__aarch64__)
#define TRACER_REGISTERS                                                                          \
	x0, x1, x2, x3, x4, x5, x6, x7, x8, x9, x10, x11, x12, x13, x14, x15, x16, x17, x18, x19, \
		x20, x21, x22, x23, x24, x25, x26, x27, x28, x29, lr, sp
#else
#error "this machine needs TRACER_REGISTERS"
#endif

#endif
