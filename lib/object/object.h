/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The private definition of struct dws_object. */
#ifndef LIB_OBJECT_OBJECT_H
#define LIB_OBJECT_OBJECT_H

#include "lib/object/find.h"
#include "lib/object/inlined.h"
#include "lib/dwarf/locals.h"
#include "lib/dwarf/peers.h"

struct types_cache;

/* variables.c: for each function that was asked about, the variables in each register. */
struct variable_cache {
	struct table registers;
	struct arena arena;
	struct locals locals;
};

/* type_api.c: the types and the paths that callers hold. */
struct public_types {
	struct table types, paths;
	struct arena arena;
};

struct dws_object {
	struct dws_object_options options;
	struct image image;
	struct index index;
	struct debug debug; /* the reader for the caller's thread */
	struct peers peers;
	struct peer_pool peer_pool; /* A report uses its own pool instead. */
	struct variable_cache variables;
	struct public_types public_types;
	bool has_units; /* If false, the object is an outline. */
	bool warned_of_missing;
	struct lines lines;
	struct inlined_cache inlined;
	struct function_names function_names;

	/* Kept by lib/walk between its calls. */
	struct types_cache *types;
	void (*free_types)(struct types_cache *types);
};

/* As dws_object_open(), but it also fails as open_expected() does. */
int object_open(const char *path, const struct identity *expected,
		const struct dws_object_options *options, struct dws_object **result,
		struct dws_error *error);

/*
 * Like object_open(), but opens only an outline. An outline has its code and its symbols, and
 * its debug info has been found, but it acts as if there were no units. This saves most of the
 * cost of opening.
 */
int object_open_outline(const char *path, const struct identity *expected,
			const struct dws_object_options *options, struct dws_object **result,
			struct dws_error *error);
/* Reads the units of an outline. Do not call it again after a failure. */
int object_read_units(struct dws_object *object, struct dws_error *error);

/* The line table's row for @pc, or NULL. Sets @skeleton to the unit that has the table. */
Dwarf_Line *object_line_at(struct dws_object *object, uint64_t pc, Dwarf_Die *skeleton);

void variable_cache_free(struct variable_cache *cache);
/*
 * Returns the handle of @type as the code of @unit sees it. When memory runs out, returns NULL, and
 * debug_failed() becomes true.
 */
const struct dws_type *public_type(struct dws_object *object, uint32_t unit,
				   const struct type *type);
void public_types_free(struct public_types *types);

/* Warns the caller, once, if the split debug info of a scanned unit is missing or unusable. */
void object_warn_of_missing(struct dws_object *object);

#endif
