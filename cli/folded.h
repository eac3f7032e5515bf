/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Folded stacks, for flamegraph.pl and speedscope: one line for each distinct stack. */
#ifndef CLI_FOLDED_H
#define CLI_FOLDED_H

#include <dwarfscope/recording.h>

#include "util/arena.h"
#include "util/table.h"
#include "util/vec.h"

/* A function, or else the object that its code is in. */
struct folded_frame {
	const char *name;
	bool is_object;
};

/* A zeroed one is empty. */
struct folded {
	struct arena arena;
	struct table by_hash;
	VEC(struct folded_stack *) stacks;
	VEC(struct folded_frame) frames; /* of the sample in hand */
	uint64_t hash;
};

/* A dws_site_fn: gets each frame of a sample. Then folded_count(). All fail with -ENOMEM. */
int folded_add_frame(const struct dws_site *frame, void *context);
must_check int folded_count(struct folded *folded, const struct dws_recorded_sample *sample,
			    uint64_t weight);
/* With @by_event, a line starts with its event. */
must_check int folded_print(struct folded *folded, bool by_event);
void folded_free(struct folded *folded);

#endif
