// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Both tables use a 64-bit hash in place of the key. A trace has too few keys for a collision. */
#include "harness/plugin/tally.h"

#include <inttypes.h>

#include "util/table.h"

struct counter {
	struct touch touch;
	uint64_t count;
};

static struct table origins, counters;

static void *add_entry(struct table *table, uint64_t key, size_t size)
{
	void *entry = allocated(calloc(1, size));

	return allocated(table_put(table, key, entry) ? entry : NULL);
}

unsigned int tally_origin(const char *text, FILE *trace)
{
	uint64_t key = hash_text(HASH_START, text);
	unsigned int *number = table_find(&origins, key);

	if (!number) {
		number = add_entry(&origins, key, sizeof(*number));
		*number = (unsigned int)origins.count - 1;
		fprintf(trace, "%s\n", text);
	}
	return *number;
}

void tally_add(const struct touch *touch)
{
	uint64_t key = hash_number(hash_number(0, touch->insn->pc), touch->offset);
	struct counter *counter;

	key = hash_number(hash_number(key, touch->origin),
			  touch->size << 9 | (unsigned int)touch->words << 1 | touch->other);
	counter = table_find(&counters, key);
	if (!counter) {
		counter = add_entry(&counters, key, sizeof(*counter));
		counter->touch = *touch;
	}
	counter->count++;
}

void tally_write(FILE *trace)
{
	for (size_t i = 0; counters.slots && i <= counters.mask; i++) {
		const struct counter *counter = counters.slots[i].entry;
		const struct touch *touch;

		if (!counter)
			continue;
		touch = &counter->touch;
		insn_introduce(touch->insn, trace);
		fputs("tally\t", trace);
		insn_print_access(touch->insn, touch->other, trace);
		fprintf(trace, "\t%" PRIx64 "\t%" PRIu64 "\t%u\t%u\t%u\t%" PRIu64 "\n",
			touch->offset, touch->size, insn_row(touch->insn, touch->other),
			touch->origin, touch->words, counter->count);
	}
}
