/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Arrays, strings and the descriptors that stand for them. */
#ifndef LIB_DWARF_IMPORT_ARRAY_H
#define LIB_DWARF_IMPORT_ARRAY_H

#include "lib/typedb/type.h"

/* For a DW_TAG_array_type or a DW_TAG_string_type. @type stays void if it cannot be read. */
void read_array(struct dws_type *type);

#endif
