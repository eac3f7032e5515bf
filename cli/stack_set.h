/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The distinct stacks of a recording with their sums, and the formats that are made of those. */
#ifndef CLI_STACK_SET_H
#define CLI_STACK_SET_H

#include <dwarfscope/report.h>

#include "util/arena.h"
#include "util/table.h"
#include "util/vec.h"

/* The library gives each name one lasting pointer, so frames are told apart by pointers. */
struct set_frame {
	uint64_t key;
	const char *symbol, *object, *file;
	uint64_t address; /* in the ELF file, if there is one; 0 unless the set keeps addresses */
	unsigned int line;
	bool inlined;
	uint32_t number; /* its place in the set */
};

struct set_stack {
	uint64_t key;
	const struct dws_event *event;
	const char *comm;
	uint64_t samples, weight;
	size_t count;
	const uint32_t *frames; /* their numbers, innermost first */
};

/* A zeroed set is empty. */
struct stack_set {
	bool keeps_addresses;
	struct arena arena;
	struct table frame_table, stack_table;
	VEC(const struct set_frame *) frames;
	VEC(struct set_stack *) stacks;
	uint64_t first_time, last_time;

	/* The frame numbers of the sample that is being added, and their hash. */
	VEC(uint32_t) numbers;
	uint64_t hash;
};

/*
 * To add a sample, pass each frame to stack_set_add_frame(), which is a dws_site_fn, and then call
 * stack_set_count(). Both fail with -ENOMEM.
 */
int stack_set_add_frame(const struct dws_site *site, void *context);
must_check int stack_set_count(struct stack_set *set, const struct dws_recorded_sample *sample,
			       uint64_t weight);
void stack_set_free(struct stack_set *set);

/* The weight that @event uses when the user asks for @asked. It is never DWS_WEIGHT_AUTO. */
static inline enum dws_weight weight_in_use(const struct dws_event *event, enum dws_weight asked)
{
	if (asked == DWS_WEIGHT_AUTO || asked == DWS_WEIGHT_LATENCY)
		return event->has_weight ? DWS_WEIGHT_LATENCY : DWS_WEIGHT_PERIOD;
	return asked;
}

/* folded.c: one line for each stack, for flamegraph.pl and speedscope. */
must_check int folded_print(struct stack_set *set);
/* pprof.c: the set must keep addresses. */
must_check int pprof_print(struct stack_set *set, enum dws_weight weight);

#endif
