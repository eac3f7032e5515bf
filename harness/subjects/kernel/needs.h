/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* What must be true of a configuration for a file, or one of its lines, to be compiled. */
#ifndef HARNESS_SUBJECTS_KERNEL_NEEDS_H
#define HARNESS_SUBJECTS_KERNEL_NEEDS_H

#include "reports/outline.h"

/*
 * Each answer is an expression in Kconfig's language, such as "NET && (INET || UNIX)", from the
 * files of the working directory. It is "y" where nothing is needed, or nothing is known.
 */

/*
 * Reads the makefiles of the file's folders. A file that another includes needs what that one does.
 */
const char *needs_of_file(const char *path);
/*
 * Reads each #if around the line, and each `if (IS_ENABLED())` that encloses it or
 * returns before it.
 */
const char *needs_of_line(const struct outline *outline, unsigned int number);

#endif
