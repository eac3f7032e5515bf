/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The reading of one type from its DIEs, which the files of this folder share. */
#ifndef LIB_DWARF_IMPORT_IMPORTER_H
#define LIB_DWARF_IMPORT_IMPORTER_H

#include "lib/dwarf/import/home.h"

/* How the definition of a declared type is found. */
enum source_kind {
	SOURCE_AT_HOME,	   /* by the key of its name: in the home unit, or else in the catalog */
	SOURCE_IN_CATALOG, /* by the same key, but only in the catalog */
	SOURCE_IN_PEER, /* by the same key, in the catalog of the peer whose number is the unit */
	/* At an offset in a section of the file itself, of a split unit's file or of dwz's file. */
	SOURCE_INFO,
	SOURCE_TYPES,
	SOURCE_ALT,
};

static inline bool is_found_by_name(const struct type *declared)
{
	return declared->source.kind <= SOURCE_IN_PEER;
}

/* What a type is read for. */
struct import {
	struct debug *debug;
	struct home *home;  /* NULL once a reference has led out of the home unit */
	bool by_reference;  /* An aggregate need only be declared, as behind a pointer. */
	uint8_t prototypes; /* how many prototypes enclose the type */
	bool is_pointee;    /* It is part of a struct that was read whole behind a pointer. */
};

/* Functions that take functions can form a cycle. One that is nested this deeply is opaque. */
#define MAX_PROTOTYPES 3

/* Neither gives NULL. The second reads the DIE's DW_AT_type. */
const struct type *import_type(struct import import, const struct entry *entry);
const struct type *import_type_of(struct import import, const struct entry *entity);
/* type_table_add(), which gives void and marks the arena when memory runs out. */
const struct type *import_add(struct import import, const struct type *draft,
			      const struct qualified_name *name);
/* The name of a type. One without a tag gets that of the typedef @alias, which may be NULL. */
struct qualified_name import_name(const struct entry *entry, const struct entry *alias,
				  struct type *draft, uint64_t *key);

/* These are in aggregate.c, array.c and function.c. */
const struct type *import_aggregate(struct import import, const struct entry *entry,
				    const struct entry *alias);
const struct type *import_array(struct import import, const struct entry *entry,
				const struct entry *alias);
const struct type *import_function(struct import import, const struct entry *entry);
/* aggregate.c: the offset of a member or a base. False if it is not fixed, as for a virtual base.
 */
bool member_offset(const struct entry *entry, uint64_t *offset);
/* aggregate.c: the name, type and place of a member or a base. False if it has no fixed place. */
bool import_member(struct import import, const struct entry *entry, struct member *member);

/* home.c: the definition of a declared type, or else @type itself. */
const struct type *import_complete(struct import import, const struct type *type);
/* The one definition that the home unit has under @key, or NULL. */
const uint8_t *home_definition(struct home *home, uint64_t key);
/* The file's one definition; @declared if it has none; NULL if the name cannot be trusted. */
const struct type *search_catalog(struct debug *debug, const struct type *declared);

#define NO_PEER UINT32_MAX

/*
 * The definition of a class in the catalog or in a peer, or else @declared. @holder is the peer
 * whose type holds it by value, or NO_PEER.
 */
const struct type *distant_definition(struct debug *debug, const struct type *declared,
				      uint32_t holder);

/* borrow.c: each gives the definition that the file's peers have, or else @declared. */
/* A C++ class, which the compiler may have left to another file. */
const struct type *borrow_class(struct debug *debug, const struct type *declared, uint32_t holder);
/* A struct that the home unit passes to a peer's functions, or gets from them. */
const struct type *borrow_opaque(struct home *home, const struct type *declared);
/* One that such a struct points to. Its source is SOURCE_IN_PEER. */
const struct type *borrow_private(struct debug *debug, const struct type *declared);

/* copy.c: @type is in the table of the peer with the number @peer. */
const struct type *copy_from_peer(struct debug *debug, uint32_t peer, const struct type *type,
				  bool is_opaque);

#endif
