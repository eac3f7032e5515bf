/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Applies the gate to the results in the output folder. */
#ifndef HARNESS_VERDICT_H
#define HARNESS_VERDICT_H

#include "harness/support/system.h"

struct verdict {
	/* The names of the runs that must have results. If it is empty, all results are judged. */
	GPtrArray *runs;
	bool prints, writes_site, lists_failures, defers_change;
};

/* Tells whether the gate passed. Ends the program if the site cannot be written. */
bool give_verdict(const struct verdict *verdict);
/* Returns an exit status. */
int raise_floors(GPtrArray *runs);

#endif
