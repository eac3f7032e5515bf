/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * Finds the access that caused a sample, for events that are reported after the slow instruction.
 */
#ifndef LIB_CODE_PRECEDING_H
#define LIB_CODE_PRECEDING_H

#include <stdint.h>

struct code;

enum preceding {
	PRECEDING_FOUND,
	PRECEDING_NONE,	    /* what ran before touches no memory */
	PRECEDING_IN_DOUBT, /* several paths lead here, or one comes from another function */
};

/* @code is the routine of @pc, with its graph. Sets *@access only if it is found. */
enum preceding preceding_access(const struct code *code, uint64_t pc, uint64_t *access);

#endif
