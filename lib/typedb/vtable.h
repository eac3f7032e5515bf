/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* What the entries of a C++ class's virtual table are, in the Itanium ABI. */
#ifndef LIB_TYPEDB_VTABLE_H
#define LIB_TYPEDB_VTABLE_H

#include "lib/typedb/layout.h"

/* The most derived class whose own table the accessed member points to, or NULL. */
const struct type *vtable_owner(const struct fit *fit);

/*
 * For the word at @offset from where that member points: a function's type at or after it, and
 * before it the virtual base whose distance it holds. NULL if the class does not say.
 */
const struct type *vtable_entry(const struct type *owner, int64_t offset);

#endif
