/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Recordings of fixtures/reordered.c, and the layouts that a report suggests. */
#ifndef CASES_UNIT_SUPPORT_SUGGESTED_H
#define CASES_UNIT_SUPPORT_SUGGESTED_H

#include <inttypes.h>

#include "cases/unit/support/sampled.h"

#define REORDERED_C FIXTURE("reordered/reordered.c.so")
#define REORDERED_CXX FIXTURE("reordered/reordered.cc.so")

enum step_event {
	STEPS_CLOCK,	 /* Each sample stands for a millisecond. */
	STEPS_ADDRESSED, /* precise samples with a data address and a CPU */
	STEPS_EXACT,	 /* Each step makes 1,000 accesses, and its @misses. */
};

/* The first instruction of a function in REORDERED_C, which is an access. */
struct step {
	const char *function;	 /* NULL ends a list */
	uint64_t object, offset; /* Their sum is the address, from the start of a line. */
	int32_t cpu;		 /* with a thread of its own */
	uint64_t misses;
	unsigned int samples; /* unless the event is exact; 0 for 20 */
};

#define STEPS(...) ((const struct step[]){ __VA_ARGS__, { 0 } })

/* Saves the scratch file @name, in which the steps take turns. */
const char *record_steps(const char *name, enum step_event event, const struct step *steps);

const struct dws_suggestion *suggestion_for(struct dws_report *report, const char *name);
/* Such as "a@0 b@8.3 /16": each member with its offset and its bit, and then the size. */
const char *places_of(const struct dws_suggestion *suggestion);

#endif
