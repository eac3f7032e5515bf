/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* What the dynamic section of a usable mapped file says. */
#ifndef LIB_MAPS_LINKAGE_H
#define LIB_MAPS_LINKAGE_H

#include "lib/maps/file.h"

/* Whether @file is an executable, and not a library. */
bool file_is_program(const struct mapped_file *file);
/* Whether @program is linked directly with @library. */
bool file_needs(const struct mapped_file *program, const struct mapped_file *library);

#endif
