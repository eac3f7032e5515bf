/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Names with their namespaces and classes, and types as C spells them. */
#ifndef LIB_TYPEDB_NAME_H
#define LIB_TYPEDB_NAME_H

#include "lib/typedb/type.h"

#define ANONYMOUS_NAMESPACE "(anonymous namespace)"

/* Most names are only compared, so their parts are joined into one text as late as possible. */
struct qualified_name {
	const struct qualified_name *scope; /* NULL at the top */
	const char *text;		    /* NULL for a type without a name */
	uint64_t hash;
};

static inline struct qualified_name qualify(const struct qualified_name *scope, const char *text)
{
	return (struct qualified_name){ scope, text,
					hash_string(scope ? scope->hash : HASH_START, text ?: "") };
}

/* Whether it has no name of its own, and is spelled by its target. */
static inline bool type_is_derived(const struct type *type)
{
	return type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY ||
	       type->kind == TYPE_FUNCTION;
}

/* @keyword, then "outer::inner::name". NULL when memory runs out. */
const char *spell_name(struct arena *arena, const char *keyword, const struct qualified_name *name);
/* A type's name less its "struct " or the like. */
const char *without_keyword(const char *name);
/* A type's name without its keyword, namespaces and outer classes. Template arguments remain. */
const char *without_scopes(const char *name);
/* The result lies in the table or in @arena. NULL when memory runs out. */
const char *spell_type(struct arena *arena, const struct type *type);

#endif
