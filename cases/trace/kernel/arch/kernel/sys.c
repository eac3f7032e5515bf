// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* This file's path ends in that of kernel/sys.c. */
#include "../../include/tiny.h"

void never(void) /* is: uncovered never */
{
	seen = -1; /* is: uncovered never */
}
