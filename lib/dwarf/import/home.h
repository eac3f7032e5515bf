/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * The types as the code of one unit, the home unit, sees them. A pointer in the table leads only to
 * a declaration, and two units may define that name differently. So the home unit decides.
 */
#ifndef LIB_DWARF_IMPORT_HOME_H
#define LIB_DWARF_IMPORT_HOME_H

#include "lib/dwarf/attributes.h"

struct home {
	struct debug *debug;
	uint32_t number;	  /* of the unit; or NO_UNIT */
	struct unit_reader *unit; /* NULL if there is none, or if it cannot be read */
	struct table types;	  /* by DIE */
	struct table definitions; /* the unit's, by the keys of their names */
	struct table targets;	  /* what a pointer's target stands for here, by its id */
	struct table origins, accessors, globals;
	struct table summaries, callers; /* of its routines */
};

/* The home lasts until debug_trim(). NULL when memory runs out. */
struct home *home_of(struct debug *debug, uint32_t unit);

/* Neither gives NULL: void stands for a missing type. type_of() reads the DIE's DW_AT_type. */
const struct type *type_at(struct home *home, const struct entry *entry);
const struct type *type_of(struct home *home, const struct entry *entity);

const struct type *find_nearby_definition(struct home *home, const struct type *type);
const struct type *find_any_definition(struct home *home, const struct type *type);
const struct type *find_opaque_definition(struct home *home, const struct type *declared);

/*
 * Resolves a type that a pointer or a prototype only declares, if the unit that refers to it has
 * the definition. Otherwise returns @type.
 */
static inline const struct type *type_defined(struct home *home, const struct type *type)
{
	return type->declared || type->kind == TYPE_ARRAY ? find_nearby_definition(home, type) :
							    type;
}

static inline const struct type *type_pointee(struct home *home, const struct type *pointer)
{
	return type_defined(home, pointer->target);
}

/*
 * As type_defined(), but falls back on the only definition in the whole file, and for a C++ class
 * on the definition in a peer.
 */
static inline const struct type *type_complete(struct home *home, const struct type *type)
{
	return type->declared ? find_any_definition(home, type) : type;
}

/*
 * As type_complete(), but also looks for an opaque struct in the peer that hands it out. Nearly
 * every program has pointers to such structs, so call this only for a type whose bytes are
 * accessed.
 */
static inline const struct type *type_accessed(struct home *home, const struct type *type)
{
	type = type_complete(home, type);
	return type->declared ? find_opaque_definition(home, type) : type;
}

#endif
