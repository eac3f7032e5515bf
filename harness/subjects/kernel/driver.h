/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The driver of the subject `kernel`. */
#ifndef HARNESS_SUBJECTS_KERNEL_DRIVER_H
#define HARNESS_SUBJECTS_KERNEL_DRIVER_H

#include "harness/subject/driver.h"

extern const struct driver kernel_driver;

#endif
