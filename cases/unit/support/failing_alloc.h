/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Makes one allocation of our own code fail. Those inside libc and elfutils are not counted. */
#ifndef CASES_UNIT_SUPPORT_FAILING_ALLOC_H
#define CASES_UNIT_SUPPORT_FAILING_ALLOC_H

#include <stdbool.h>

/* The @nth allocation from now fails, counting from 1. libcheck's assertions allocate too. */
void fail_allocation(unsigned long nth);
/* Likewise, but each item of an arena counts too, and each node of a tree and formatted text. */
void fail_small_allocation(unsigned long nth);
/* Whether that one was reached. No later one fails. */
bool allocation_failed(void);

#endif
