/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The objects of known layout that a running program has at one moment. */
#ifndef CASES_TOOLS_ORACLE_WORLD_H
#define CASES_TOOLS_ORACLE_WORLD_H

#include "cases/tools/oracle/layout.h"

/* A member of a union that the program has made the active one. */
struct active {
	uint64_t offset, size;
	const char *name;
	const struct active *next;
};

enum trust {
	TRUST_ALL,	 /* the program itself declared the object's type */
	TRUST_BUT_BYTES, /* DWARF gave it, so an array of bytes may hold anything */
	TRUST_NONE	 /* it is a writable array of scalars, or overlaps another variable */
};

/*
 * Sites keep a copy of their object, so all that it points to must stay unchanged for as long as
 * the world lives.
 */
struct object {
	uint64_t start, size;
	const struct layout *layout;
	const struct active *actives;
	enum trust trust;
	bool is_allocated; /* its type is that of its allocation, and the program may cast it */
};

struct world {
	struct layouts *layouts;
	GTree *objects;
	GPtrArray *actives;
};

void world_init(struct world *world);
void world_clear(struct world *world);

/* The object that holds @address, or else the next one above it; or NULL. */
struct object *world_find_from(const struct world *world, uint64_t address);
struct object *world_find(const struct world *world, uint64_t address);

/* Replaces whatever was in those bytes. */
void world_add(struct world *world, const struct object *object);
void world_remove(struct world *world, uint64_t address);

/* Ends what was active in those bytes. A @name that is not NULL is then active there. */
void world_activate(struct world *world, uint64_t address, uint64_t size, const char *name);

#endif
