/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* What the entries of a C++ class's virtual table are, in the Itanium ABI. */
#ifndef LIB_TYPEDB_VTABLE_H
#define LIB_TYPEDB_VTABLE_H

#include "lib/typedb/layout.h"

/* If @fit is a vtable pointer, the most derived class that shares that vtable. Otherwise NULL. */
const struct type *vtable_owner(const struct fit *fit);

/*
 * Describes the word at @offset from where @owner's vtable pointer points. For an @offset of 0 or
 * more, returns the virtual function's type. For a negative one, returns the virtual base whose
 * offset the word holds. NULL if the class does not say.
 */
const struct type *vtable_entry(const struct type *owner, int64_t offset);

#endif
