/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* A folder of files, and strings, that last for one test. Each function asserts its success. */
#ifndef CASES_UNIT_SUPPORT_SCRATCH_H
#define CASES_UNIT_SUPPORT_SCRATCH_H

#include <stddef.h>
#include <time.h>

#include "util/macros.h"

/* The set-up and the teardown of a test. use_recordings() and use_drafts() include them. */
void scratch_make(void);
void scratch_remove(void);

printf_like(1, 2) const char *text_of(const char *format, ...);

/* The path of @name in the folder, whose own name has a space. Folders on the way are made. */
const char *scratch(const char *name);
/* Each returns the path that it wrote. */
const char *write_file(const char *name, const void *bytes, size_t size);
const char *write_text(const char *name, const char *text);
const char *install(const char *fixture, const char *name);

/* Sets the times at which @path was last read and written. */
void set_time(const char *path, time_t seconds);

/* The descriptors below 256 that are open, such as " 0 1 2". */
const char *open_descriptors(void);

#endif
