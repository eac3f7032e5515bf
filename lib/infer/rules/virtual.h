/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Follows a C++ object to its virtual table, and on to a function or a virtual base. */
#ifndef LIB_INFER_RULES_VIRTUAL_H
#define LIB_INFER_RULES_VIRTUAL_H

#include "lib/infer/analysis.h"

/* The current step loads the value of @origin from @address: notes if a table is involved. */
void note_virtual_load(struct analysis *an, uint32_t origin, const struct value *address,
		       const struct fits *fits, struct value *loaded);
/* Whether @object plus @distance is a virtual base; then sets @object to it. */
bool reach_virtual_base(const struct analysis *an, struct value *object,
			const struct value *distance);

#endif
