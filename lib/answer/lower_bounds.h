/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Indexes into arrays whose first element is not element 0. */
#ifndef LIB_ANSWER_LOWER_BOUNDS_H
#define LIB_ANSWER_LOWER_BOUNDS_H

#include "lib/answer/resolve.h"

/* Adds to the fits of @resolution. Its arguments are those of resolve(). */
void fit_lower_bounds(struct analysis *an, const struct value *address, const struct probe *probe,
		      bool store, struct resolution *resolution);

#endif
