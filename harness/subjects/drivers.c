// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Lists the built-in subjects that have a driver. */
#include "harness/subjects/kernel/driver.h"

const struct driver *const drivers[] = { &kernel_driver, NULL };
