/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Which statements of a C function must have begun before another. */
#ifndef HARNESS_SUBJECTS_KERNEL_DOMINATOR_H
#define HARNESS_SUBJECTS_KERNEL_DOMINATOR_H

#include "reports/outline.h"

/* The nearest line above line @number that starts a statement on every path to it; 0 if unknown. */
unsigned int dominator_of(const struct outline *outline, unsigned int number);

/* Whether line @number starts an `if` statement. */
bool is_condition(const struct outline *outline, unsigned int number);

#endif
