/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The judge's own picture of a program's types, and what it takes a type's name to mean. */
#ifndef CASES_TOOLS_ORACLE_LAYOUT_H
#define CASES_TOOLS_ORACLE_LAYOUT_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum layout_kind {
	LAYOUT_VOID,
	LAYOUT_INTEGER,
	LAYOUT_REAL,
	LAYOUT_POINTER,
	LAYOUT_FUNCTION,
	LAYOUT_ARRAY,
	LAYOUT_RECORD
};

enum field_role {
	FIELD_PLAIN,
	FIELD_ELEMENT, /* the user's own value, in a container's node or a wrapper */
	FIELD_STORAGE  /* the bytes that are declared in an element's place */
};

struct field {
	const char *name;      /* NULL for an anonymous member or a base class; may hold dots */
	uint64_t offset, size; /* of a bit-field: the bytes that hold a bit of it */
	bool bit_field;
	const struct layout *layout;
	enum field_role role;
};

struct layout {
	enum layout_kind kind;
	const char *name; /* a record's tag, with its keyword, or else its typedef name; or NULL */
	uint64_t size;	  /* 0 for a flexible array */
	const struct layout *element; /* of an array or a pointer */
	GArray *fields;
	bool is_union;
};

/* What a name such as "const foo_t **" stands for. */
struct type_name {
	const GPtrArray *bases; /* of struct layout: units may differ. NULL if there is none */
	unsigned int pointers;
	bool anonymous; /* "struct <anonymous>" */
	bool array;	/* "int[]" */
};

struct layouts;

struct layouts *layouts_new(void);
void layouts_free(struct layouts *layouts);
const char *layouts_intern(struct layouts *layouts, const char *text);
struct layout *layout_new(struct layouts *layouts, enum layout_kind kind, const char *name,
			  uint64_t size, const struct layout *element);
void layouts_name(struct layouts *layouts, const char *name, const struct layout *layout);
/* Gives @layout a name that has scopes and no keyword. Only that exact spelling will match. */
void layouts_spell(struct layouts *layouts, const char *name, const struct layout *layout);
struct type_name layouts_look_up(const struct layouts *layouts, const char *name);

/* Whether something of type @layout may truly be called @name. */
bool layout_is_named(const struct layout *layout, const struct type_name *name);
bool layout_is_same(const struct layout *a, const struct layout *b);
/* Whether @record starts with all the members of @header, and has more. */
bool layout_has_header(const struct layout *record, const struct layout *header);
/* The array that @layout is or ends in, if its length is left open; or NULL. Adds to @offset. */
const struct layout *layout_open_array(const struct layout *layout, uint64_t *offset);
void layout_print(GString *out, const struct layout *layout);

#endif
