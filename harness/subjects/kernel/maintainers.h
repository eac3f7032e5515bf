/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Reads which sections of a tree's MAINTAINERS file cover a source. */
#ifndef HARNESS_SUBJECTS_KERNEL_MAINTAINERS_H
#define HARNESS_SUBJECTS_KERNEL_MAINTAINERS_H

#include "harness/support/system.h"

struct section {
	const char *title;
	/* The patterns of its lines F: and X:, and the regular expressions of its lines N:. */
	GPtrArray *files, *excluded, *names;
};

/* Reads MAINTAINERS in the working directory, and returns an array of struct section *. */
GPtrArray *maintainers_read(void);
/*
 * How closely the section names @path: the length of the longest pattern that matches, or 0 if
 * none does.
 */
size_t section_claim(const struct section *section, const char *path);

#endif
