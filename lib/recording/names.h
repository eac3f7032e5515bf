/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Function names for code that no process maps from a file: the kernel's, and a JIT's. */
#ifndef LIB_RECORDING_NAMES_H
#define LIB_RECORDING_NAMES_H

#include "util/vec.h"

struct name {
	uint64_t start, end;
	uint64_t reach; /* the highest end of this and all earlier names */
	const char *text;
	const char *module; /* in kallsyms: "[name]"; or NULL */
	size_t rank;	    /* of names that overlap, the highest counts */
};

struct recent_name {
	uint64_t address;
	const struct name *name;
};

struct names {
	VEC(struct name) list;
	char *text;		    /* of the file that they were read from */
	struct recent_name *recent; /* the latest answers of names_at(), by a hash of the address */
};

/* Each fails with -ENOMEM. A file that cannot be read gives no names. */
must_check int names_read_perf_map(struct names *names, const char *path);
must_check int names_read_kallsyms(struct names *names, const char *path);
void names_free(struct names *names);

/* These return NULL if there is no such name. */
const struct name *names_at(const struct names *names, uint64_t address);
const struct name *names_called(const struct names *names, const char *text);

#endif
