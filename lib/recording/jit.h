/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The names that JIT compilers gave to their code, in perf map files. */
#ifndef LIB_RECORDING_JIT_H
#define LIB_RECORDING_JIT_H

#include <dwarfscope/recording.h>

#include "lib/recording/names.h"
#include "lib/recording/tasks.h"
#include "util/table.h"

struct jits {
	struct table by_pid;
	struct jit *last;
	const char *stale;	/* the first map that was older than its process; or NULL */
	const char *unreadable; /* the first map that we may not read, or NULL */
	int cause;		/* the errno value for @unreadable */
};

/* Names @site, an address of the latest sample, if its process has a map. Fails with -ENOMEM. */
must_check int jits_name(struct dws_recording *recording, struct dws_site *site);
/* Sets @name to the last name in the map of @process that overlaps [@start, @end), or to NULL. */
must_check int jits_name_within(struct dws_recording *recording, const struct process *process,
				uint64_t start, uint64_t end, const struct name **name);
void jits_free(struct jits *jits);

#endif
