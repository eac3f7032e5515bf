// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Decides how members are listed from names and members alone, since cached types have no more. */
#include "lib/report/listing.h"

#include <string.h>

#include "lib/typedb/name.h"

/* Empty members that share a type multiply with each level. */
#define MAX_VISITS 256

/* Rust's modules are named in full, as "core" and "alloc" are also common namespaces in C++. */
static const char *const library_prefixes[] = {
	"std::",
	"__gnu_cxx::",
	"pthread_",
	"__pthread",
	"&",
	"*",
	"hashbrown::",
	"alloc::alloc::",
	"alloc::borrow::",
	"alloc::boxed::",
	"alloc::collections::",
	"alloc::ffi::",
	"alloc::raw_vec::",
	"alloc::rc::",
	"alloc::string::",
	"alloc::sync::",
	"alloc::vec::",
	"core::cell::",
	"core::marker::",
	"core::mem::manually_drop::",
	"core::mem::maybe_",
	"core::num::",
	"core::option::",
	"core::pin::",
	"core::ptr::",
	"core::result::",
	"core::slice::",
	"core::sync::atomic::",
	"core::time::Duration",
};

static bool is_of_library(const struct type *type)
{
	const char *name = without_keyword(type->name);

	for (size_t i = 0; i < ARRAY_SIZE(library_prefixes); i++)
		if (strncmp(name, library_prefixes[i], strlen(library_prefixes[i])) == 0)
			return true;
	return false;
}

bool is_own_struct(const struct type *type)
{
	return type_is_aggregate(type) && !is_of_library(type) &&
	       !strstr(without_scopes(type->name), "<anonymous>");
}

/* A class with no data still has a byte, which it shares with its neighbours if it is a base. */
static bool is_empty(const struct type *type, unsigned int *visits)
{
	if (type->kind != TYPE_STRUCT || type->size > 1 || ++*visits > MAX_VISITS)
		return false;
	for (uint32_t i = 0; i < type->member_count; i++)
		if (!is_empty(type->members[i].type, visits))
			return false;
	return true;
}

/* Only Rust puts an unnamed integer in a union. */
const struct member *variants_tag(const struct member *member)
{
	const struct type *type = member->type;

	if (member->name || type->kind != TYPE_UNION)
		return NULL;
	for (const struct member *tag = type->members; tag < type->members + type->member_count;
	     tag++)
		if (!tag->name && tag->type->kind == TYPE_INTEGER && !tag->bit_size)
			return tag;
	return NULL;
}

enum listing listing_of(const struct type *parent, const struct member *member, bool in_fold)
{
	const struct type *type = type_element(member->type);

	if (in_fold)
		return member->name && is_own_struct(type) ? LISTED : UNLISTED;
	if (!type_is_aggregate(type))
		return LISTED;
	/* A base that the debug info only declares has no size, and may well have data. */
	if ((member->name ? is_of_library(parent) : type->size) &&
	    is_empty(member->type, &(unsigned int){ 0 }))
		return UNLISTED;
	if (variants_tag(member))
		return LISTED_BY_MEMBERS;
	/* The two halves of a pair are the program's own data. */
	if (!is_of_library(type) || strncmp(without_scopes(type->name), "pair<", 5) == 0)
		return LISTED;
	/* Names with an underscore are reserved for the helpers of a library. */
	if (is_of_library(parent) && type == member->type && *without_scopes(type->name) == '_')
		return LISTED_BY_MEMBERS;
	return LISTED_FOLDED;
}
