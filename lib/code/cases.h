/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* What the branches and switches before a step show of the numbers that the code has loaded. */
#ifndef LIB_CODE_CASES_H
#define LIB_CODE_CASES_H

#include "lib/code/code.h"

#define MAX_CASES 4

/* The number that @load gave, masked with @mask, is known to equal @value. */
struct known_case {
	const struct op *load;
	uint32_t step; /* of the load */
	uint64_t mask, value;
};

/* Lists what holds on all paths to @block, nearest first, and returns the count. */
size_t known_cases(const struct code *code, const uint32_t *dominators, uint32_t block,
		   struct known_case cases[MAX_CASES]);
/*
 * Whether the @store of @step writes a constant, either an immediate or one that the preceding code
 * put in a register.
 */
bool constant_stored(const struct code *code, const struct step *step, const struct op *store,
		     uint64_t *constant);

#endif
