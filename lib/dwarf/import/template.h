/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * With -gsimple-template-names, all instances of a template have one name, and only their children
 * tell them apart. These functions supply what that name lacks, and nothing for any other DIE.
 */
#ifndef LIB_DWARF_IMPORT_TEMPLATE_H
#define LIB_DWARF_IMPORT_TEMPLATE_H

#include "lib/dwarf/debug.h"

/* Such as "<ns::Big, 3>", or "". @name is that of @die. */
const char *template_arguments(struct debug *debug, Dwarf_Die *die, const char *name);
/* Adds @name and the same arguments to @hash, but without their scopes, which are slow to find. */
uint64_t hash_instance(uint64_t hash, Dwarf_Die *die, const char *name);

#endif
