/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Turns an idiom, a template in harness/gen/idioms, into one scene of a program. */
#ifndef HARNESS_GEN_IDIOM_H
#define HARNESS_GEN_IDIOM_H

#include "harness/gen/program.h"

/* @number makes the scene's names unique. Fails on a template that cannot be read or understood. */
bool idiom_expand(struct program *program, const char *path, unsigned int number, GError **error);

#endif
