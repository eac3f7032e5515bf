/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* One build of the subject: the kernel, unless KERNEL= names one, and the chosen tests. */
#ifndef HARNESS_SUBJECTS_KERNEL_MAKE_H
#define HARNESS_SUBJECTS_KERNEL_MAKE_H

#include "harness/subject/build.h"

/* The hook `make` of a driver. */
const char *make_all(struct build *build);
/* Returns a text that changes with the chosen tests and options. Refuses a mistake in CONFIG=. */
const char *make_recipe(void);

#endif
