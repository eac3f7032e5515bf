/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The threads and processes of a recording, as they are at one moment of it. */
#ifndef LIB_RECORDING_TASKS_H
#define LIB_RECORDING_TASKS_H

#include <dwarfscope/maps.h>

#include "lib/recording/company.h"
#include "util/tree.h"

/* A thread is still sampled after its exit record, so the last ones to exit are kept. */
#define RECENT_EXITS 1024

/* A mapping of a binary's code, which also tells where the binary's data is. */
struct load {
	uint64_t start, length, offset;
	struct binary *binary;
};

struct process {
	int32_t pid;	  /* first, like a thread's tid: the key of its tree */
	uint64_t started; /* the time of its fork or latest exec; 0 if that was not recorded */
	size_t threads;
	struct dws_maps *maps;
	struct tree loads;
	/* Each struct load here was taken to be moved text since the last sample. */
	struct tree copies;
	const struct company *company;
	const struct arch *arch; /* of its binaries, once one was found */
};

struct thread {
	int32_t tid;
	struct process *process;
	const char *comm; /* or NULL */
	uint64_t exit;	  /* its number among the exits, from 1; 0 while it lives */
};

struct tasks {
	struct binaries *binaries;
	struct dws_files *files;
	void *threads, *processes; /* for tsearch() */
	struct companies companies;
	struct thread *last;
	int32_t exited[RECENT_EXITS];
	uint64_t exits;
	size_t kept; /* approximate memory use; mappings that forks share count once */
};

/* When memory runs out, the functions below fail with -ENOMEM or return NULL. */
must_check int tasks_open(struct tasks *tasks, struct binaries *binaries);
void tasks_close(struct tasks *tasks);

/* Returns NULL if the thread is not known. */
struct thread *tasks_find(struct tasks *tasks, int32_t tid);
/* Finds or creates the thread. If @pid is -1, a known thread stays in its process. */
struct thread *tasks_thread(struct tasks *tasks, int32_t pid, int32_t tid);
/* With @inherit, a new process starts with its parent's mappings. */
must_check int tasks_fork(struct tasks *tasks, int32_t pid, int32_t tid, int32_t parent_pid,
			  int32_t parent_tid, bool inherit, uint64_t time);
must_check int tasks_exec(struct tasks *tasks, struct process *process);
void tasks_exit(struct tasks *tasks, int32_t tid);

must_check int tasks_map(struct tasks *tasks, struct process *process, struct load load,
			 bool is_code);
/* Searches for @binary again after its build id became known, and renews all of its mappings. */
must_check int tasks_remap(struct tasks *tasks, struct binary *binary);
/* Returns the binary whose segments span @address, or NULL. Sets @elf_address for that binary. */
struct binary *process_binary_at(struct tasks *tasks, struct process *process, uint64_t address,
				 uint64_t *elf_address);

#endif
