/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* What the condition of a conditional instruction says of a register. */
#ifndef LIB_CODE_KNOWN_ZERO_H
#define LIB_CODE_KNOWN_ZERO_H

#include "lib/infer/analysis.h"

/* Makes a constant of each copy that runs only if its source was just found to be 0. */
void fold_known_zeros(struct analysis *an);

#endif
