/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The first sampled process of a recording, in memory: its mappings, and its DWARF samples. */
#ifndef CASES_TOOLS_BENCH_STACKS_PROCESS_H
#define CASES_TOOLS_BENCH_STACKS_PROCESS_H

#include <dwarfscope/unwind.h>
#include <elfutils/libdwfl.h>
#include <glib.h>

struct kept_sample {
	struct dws_regs regs;
	uint64_t sp;
	uint8_t *stack;
	size_t stack_size;
};

typedef struct process {
	pid_t pid;
	struct dws_files *files;
	struct dws_maps *maps; /* as at the end of the recording, like @dwfl */
	Dwfl *dwfl;
	GArray *samples;		   /* of struct kept_sample */
	const struct kept_sample *current; /* for libdwfl's callbacks */
} Process;

struct process *process_load(const char *recording, GError **error);
void process_free(struct process *process);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Process, process_free)

#endif
