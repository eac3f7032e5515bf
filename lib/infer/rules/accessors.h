/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Evidence from the prototypes of inlined functions. */
#ifndef LIB_INFER_RULES_ACCESSORS_H
#define LIB_INFER_RULES_ACCESSORS_H

#include "lib/infer/analysis.h"

/* Sets @ends and @moves_memory of the steps. */
void place_accessors(struct analysis *an);
/* Types the @result of @op, in a step that has @ends, if nothing else has. */
void learn_yield(struct analysis *an, const struct op *op, struct value *result);

#endif
