/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* What stands behind the public handle of an object. */
#ifndef LIB_OBJECT_OBJECT_H
#define LIB_OBJECT_OBJECT_H

#include "lib/object/inlined.h"
#include "lib/dwarf/locals.h"

struct types_cache;

struct dws_object {
	struct dws_object_options options;
	struct image image;
	struct index index;
	struct debug debug; /* the caller's thread's: its types live as long as the object */
	struct locals locals;
	bool warned_of_missing;
	struct inlined_cache inlined;

	/* Kept by lib/types between its calls. */
	struct types_cache *types;
	void (*free_types)(struct types_cache *types);
};

/* As dws_object_open(), but it also fails as open_expected() does. */
int object_open(const char *path, const struct identity *expected,
		const struct dws_object_options *options, struct dws_object **result,
		struct dws_error *error);

/* The line table's row for @pc, or NULL. Sets @skeleton to the unit that has the table. */
Dwarf_Line *object_line_at(struct dws_object *object, uint64_t pc, Dwarf_Die *skeleton);

/* Tells the caller, once, if a unit that was scanned has lost its split part. */
void object_warn_of_missing(struct dws_object *object);

#endif
