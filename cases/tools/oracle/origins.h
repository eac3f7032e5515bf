/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Gives a type to the objects of each origin in a trace: a chain of calls, or a slab cache. */
#ifndef CASES_TOOLS_ORACLE_ORIGINS_H
#define CASES_TOOLS_ORACLE_ORIGINS_H

#include "cases/tools/oracle/binary.h"
#include "cases/tools/oracle/labels.h"
#include "cases/tools/oracle/reader.h"

struct origin {
	struct object object; /* its size is 0 if it has no known type */
	const char *place;    /* the code or cache that gave the type, or should have */
	uint64_t accesses;
	enum {
		ORIGIN_BLOCKS,
		ORIGIN_SLAB,
		ORIGIN_IMAGE
	} kind;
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

/* @words are the size of a slab cache's objects, and its name. */
void origins_add_slab(struct origins *origins, char *words);
/* The origin of a kernel's variables, which are found by their addresses. */
void origins_add_image(struct origins *origins);

/* Prints a line for each place and type: @prefix, those two, and the count of accesses. */
void origins_print(const struct origins *origins, const char *prefix, GString *out);

#endif
