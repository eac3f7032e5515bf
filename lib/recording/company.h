/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Records which binaries have shared a process, even after that process has ended. */
#ifndef LIB_RECORDING_COMPANY_H
#define LIB_RECORDING_COMPANY_H

#include "lib/recording/binaries.h"

/*
 * A company is the list of binaries that a process has mapped so far. Processes that mapped the
 * same binaries in the same order share one.
 */
struct company {
	const struct binary *last;
	const struct company *before; /* NULL if there is just one */
	size_t number;
};

/* A zeroed struct is empty. */
struct companies {
	struct table table;
	VEC(const struct company *) all; /* each after the one that it extends */
};

/* Adds @binary to *@company, which is NULL at first. False when memory runs out. */
must_check bool company_join(struct companies *companies, struct arena *arena,
			     const struct company **company, const struct binary *binary);
void companies_free(struct companies *companies);

typedef void binary_fn(void *context, const struct binary *binary);

/*
 * Looks at the first @count companies, and visits each binary that shared a process with the file
 * at @path. A binary may be visited more than once. Returns false when memory runs out.
 */
must_check bool visit_company(const struct companies *companies, size_t count, const char *path,
			      binary_fn *visit, void *context);

#endif
