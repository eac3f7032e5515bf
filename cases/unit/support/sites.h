/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Writes down the places of a made-up recording's frames, in more detail than stacks_in(). */
#ifndef CASES_UNIT_SUPPORT_SITES_H
#define CASES_UNIT_SUPPORT_SITES_H

#include "cases/unit/support/recorded.h"

/*
 * Saves @writer, and gives a line for each sample, such as "*tick+0 busy+a <rare+2@.text+42 [x]+0".
 * Each frame has its symbol, or else its object, and the offset in hexadecimal. A frame in a module
 * adds its place in its section. A < marks a return address, and a * an inlined frame.
 */
const char *sites(void);

#define add_chain(mode, ...) add_sample(.misc = (mode), .callchain = WORDS(__VA_ARGS__))

#endif
