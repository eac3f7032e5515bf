/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Makes compressed files, in each format that the library reads. */
#ifndef CASES_UNIT_SUPPORT_PACKED_H
#define CASES_UNIT_SUPPORT_PACKED_H

#include "cases/unit/support/objects.h"

enum packer {
	GZIP,
	XZ,
	ZSTD,
	PACKER_COUNT
};

/* Adds @plain to the end of @to, compressed. */
void append_packed(struct copy *to, const struct copy *plain, enum packer packer);

#endif
