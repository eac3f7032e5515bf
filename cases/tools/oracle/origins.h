/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Gives a type to the objects of each origin in a trace: a chain of calls, or a slab cache. */
#ifndef CASES_TOOLS_ORACLE_ORIGINS_H
#define CASES_TOOLS_ORACLE_ORIGINS_H

#include "cases/tools/oracle/binary.h"
#include "cases/tools/oracle/labels.h"
#include "cases/tools/oracle/reader.h"

struct origin {
	struct object object; /* its size is 0 if it has no known type */
	const char *place;    /* that gave the type, or that should have */
	uint64_t accesses;
};

struct origins {
	struct binary *binary;
	struct reader *reader;
	const GArray *labels;
	uint64_t bias;
	GArray *all;	   /* struct origin, in the trace's order */
	GHashTable *calls; /* what is known of each call */
	GHashTable *sources;
};

/* Set the members up to @bias first. */
void origins_init(struct origins *origins);
void origins_clear(struct origins *origins);

/* @words are a block's size and its return addresses, innermost first. */
void origins_add_block(struct origins *origins, char *words);

/* Prints the place, the type and the count of accesses of each, after @prefix. */
void origins_print(const struct origins *origins, const char *prefix, GString *out);

#endif
