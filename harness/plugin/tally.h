/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * Counts the accesses to allocated objects. Objects of one origin have one layout, so all their
 * accesses at one offset make one line of the trace. The callers must not run in parallel.
 */
#ifndef HARNESS_PLUGIN_TALLY_H
#define HARNESS_PLUGIN_TALLY_H

#include "harness/plugin/execution.h"

#pragma GCC visibility push(hidden)

struct touch {
	struct insn *insn;
	uint64_t offset, size;
	unsigned int origin;
	uint8_t words; /* an enum word_value for each of the first words touched */
	bool other;
};

/* Returns the number of the origin that @text describes, and writes a new origin to the trace. */
unsigned int tally_origin(const char *text, FILE *trace);
void tally_add(const struct touch *touch);
void tally_write(FILE *trace);

#pragma GCC visibility pop

#endif
