/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The denominator of the typed share: the memory operands that objdump lists in a file's .text. */
#ifndef CASES_TOOLS_BENCH_OPERANDS_H
#define CASES_TOOLS_BENCH_OPERANDS_H

#include "cases/tools/bench/listing.h"

/* An instruction with a memory operand. One that has two, as x86's movs does, counts once. */
struct operand {
	uint64_t address;
	uint64_t on_stack; /* 0 or 1; a whole word, as the cache holds these as they are */
};

/* An array of struct operand in address order, from the folder @cache if it was listed before. */
GArray *list_operands(const struct listing *listing, const char *cache, GError **error);

/* One address on each line, as askperf reads them. */
GString *operands_as_text(const GArray *operands);

/* The position of the operand at @address, or -1. */
gssize find_operand(GArray *operands, uint64_t address);

#endif
