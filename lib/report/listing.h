/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * Which members a layout lists. Nobody can reorder the inside of a std::vector or of Rust's Vec, so
 * such a member is folded into one field. The program's own structs inside it are still listed.
 */
#ifndef LIB_REPORT_LISTING_H
#define LIB_REPORT_LISTING_H

#include "lib/typedb/type.h"

enum listing {
	LISTED,
	LISTED_FOLDED,
	LISTED_BY_MEMBERS, /* It only wraps its members, so they stand in its place. */
	UNLISTED,	   /* It is empty, or a part of a folded member. */
};

/* @in_fold tells that @parent is a folded member, or an unlisted part of one. */
enum listing listing_of(const struct type *parent, const struct member *member, bool in_fold);
/* Whether it is a named aggregate that is not of a standard library. */
bool is_own_struct(const struct type *type);
/* The tag, if @member is the union of a Rust enum's variants; else NULL. */
const struct member *variants_tag(const struct member *member);

#endif
