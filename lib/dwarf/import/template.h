/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * With -gsimple-template-names, all instances of a template have one name, and only their children
 * tell them apart. These functions supply the missing arguments. @name is always the name of
 * @entry.
 */
#ifndef LIB_DWARF_IMPORT_TEMPLATE_H
#define LIB_DWARF_IMPORT_TEMPLATE_H

#include "lib/dwarf/attributes.h"

bool lacks_template_arguments(const struct entry *entry, const char *name);
/* Such as "array<ns::Big, 3>". The text lasts until debug_trim(). */
const char *spell_instance(const struct entry *entry, const char *name);
/* Hashes @name and its missing arguments. It omits their scopes, which are slow to find. */
uint64_t hash_instance(uint64_t hash, const struct entry *entry, const char *name);

#endif
