/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Which binaries have shared a process. It outlasts the processes. */
#ifndef LIB_RECORDING_COMPANY_H
#define LIB_RECORDING_COMPANY_H

#include "lib/recording/binaries.h"

/* The binaries that a process has mapped so far. Processes with one history share it. */
struct company {
	const struct binary *last;
	const struct company *before; /* NULL if there is just one */
	size_t number;
};

/* A zeroed one is empty. */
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
 * Visits the other binaries of those among the first @count companies that have the file at @path,
 * some more than once. False when memory runs out.
 */
must_check bool visit_company(const struct companies *companies, size_t count, const char *path,
			      binary_fn *visit, void *context);

#endif
