/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The access that a sample is about, when its event lands after the instruction that was slow. */
#ifndef LIB_CODE_PRECEDING_H
#define LIB_CODE_PRECEDING_H

#include <stdint.h>

struct analysis;

enum preceding {
	PRECEDING_FOUND,
	PRECEDING_NONE,	    /* what ran before touches no memory */
	PRECEDING_IN_DOUBT, /* several paths lead here, or one from another function */
};

/* @an has analysed the routine of @pc. Sets *@access only if it is found. */
enum preceding preceding_access(const struct analysis *an, uint64_t pc, uint64_t *access);

struct analysis;
struct step;

/* The one step that can run before @step, or NULL. */
const struct step *only_predecessor(const struct analysis *an, const struct step *step);

#endif
