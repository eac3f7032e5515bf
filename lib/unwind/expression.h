/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The DWARF expressions that CFI may hold. */
#ifndef LIB_UNWIND_EXPRESSION_H
#define LIB_UNWIND_EXPRESSION_H

#include "lib/unwind/column.h"
#include "lib/unwind/step.h"

/* The value that @column gives in @step's frame. False with the reason in @stop. */
must_check bool evaluate_column(const struct step *step, const struct column *column, uint64_t cfa,
				uint64_t *value, enum dws_stop *stop);

#endif
