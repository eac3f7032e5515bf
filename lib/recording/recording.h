/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The private definition of struct dws_recording. */
#ifndef LIB_RECORDING_RECORDING_H
#define LIB_RECORDING_RECORDING_H

#include <dwarfscope/unwind.h>

#include "lib/perfdata/perfdata.h"
#include "lib/recording/jit.h"
#include "lib/recording/kernel.h"
#include "lib/recording/tasks.h"

#define STOP_CALLCHAIN "callchain"
#define STOP_NO_STACK "no_stack"
#define NO_SUCH_CALL UINT64_MAX

struct function;
struct mapped_file;

struct losses {
	uint64_t records; /* records that did not fit into the kernel's buffer */
	uint64_t samples; /* dropped by the kernel or the hardware; perf repeats @records here */
	uint64_t trace_gaps;
	uint64_t damaged; /* records */
	struct cost unmapped, guest, cut_stacks, deferred;
};

/* How a sample's IP relates to the instruction that caused the event. */
enum ip_meaning {
	IP_CAUSE,   /* it is that instruction */
	IP_LATE,    /* it is an instruction that ran after it */
	IP_FETCHED, /* the event is the fetch of the code there, and no access to data */
};

/* A PERF_RECORD_MMAP or PERF_RECORD_MMAP2 of a process. */
struct mmap_event {
	struct load load;
	struct origin origin;
	int32_t pid;
	bool is_code;
	bool hugetlb;
};

struct dws_recording {
	struct perfdata data;
	struct dws_recording_facts info;
	struct binaries binaries;
	struct tasks tasks;
	struct kernel kernel;
	struct jits jits;
	struct table calls;	  /* the cache of skid.c */
	struct table skipped;	  /* the cache of caller.c */
	struct mmap_event listed; /* for moved_text.c: the latest mapping, if it replaced none */

	/* The latest sample. */
	uint64_t samples;
	struct thread *thread; /* NULL if there is none */
	struct sample sample;
	enum ip_meaning meaning;
	struct dws_memory memory;
	struct dws_site ip, data_site;
	/* After a walk: the user address whose caller came from a frame pointer; or 0. */
	uint64_t chain_start;

	/* While this stays the same, an address that was found in a file stays where it was. */
	uint64_t epoch;
	uint64_t checked; /* when the files were last checked for changes */
	struct losses losses;
	struct arena note_arena;
	VEC(struct dws_note) notes;
};

/* sideband.c: applies a record that is no sample. Fails with -ENOMEM. */
must_check int apply_record(struct dws_recording *recording, const struct record *record);

/* moved_text.c. Each fails with -ENOMEM. */
must_check int map_user_memory(struct dws_recording *recording, struct process *process,
			       const struct mmap_event *event);
/*
 * Checks the process's new copies of text against its perf map. A copy that the map shows to be a
 * JIT's code no longer resolves to the file.
 */
must_check int check_moved_text(struct dws_recording *recording, struct process *process);

/* precision.c. It also sets the sample's exact_ip. @arch is the kernel's, or NULL. */
enum ip_meaning meaning_of_ip(const struct header *header, const struct arch *arch,
			      struct sample *sample);

/*
 * skid.c. @frames are the @count innermost frames, at least one, of a stack that was taken some
 * time after the instruction at @leaf ran. Sets @skid to the number of frames that are not callers
 * of @leaf. Fails with -ENOMEM.
 */
must_check int count_skid_frames(struct dws_recording *recording, const struct dws_site *leaf,
				 const struct dws_site *frames, size_t count, size_t *skid);

/*
 * Returns the lowest offset in @caller that can run after a direct call of @callee. That is the
 * offset of the first such call, or of the top of a loop around it. Returns NO_SUCH_CALL if there
 * is no such call.
 */
uint64_t offset_after_call(const struct mapped_file *file, const struct function *caller,
			   uint64_t callee);

/*
 * caller.c: sets @caller to the name of the function that called the latest sample's function, or
 * to NULL if that is not known. Fails with -ENOMEM.
 */
must_check int find_caller(struct dws_recording *recording, const char **caller, bool *has_stack);

/* locate.c. Each fails with -ENOMEM. */
/* Fills @site for its address in the latest sample's @mode, and gives its binary or NULL. */
must_check int locate_code(struct dws_recording *recording, unsigned int mode,
			   struct dws_site *site, struct binary **binary);
/* Completes a user site that lib/maps has filled, whose object is still lib/maps' name for it. */
must_check int finish_user_site(struct dws_recording *recording, struct dws_site *site);

/*
 * changes.c. These fail as stamp_check() does if the recording's own files, or binaries in use,
 * have changed. check_files_if_due() is called for every record, and usually does nothing.
 */
must_check int check_files(struct dws_recording *recording, struct dws_error *error);
must_check int check_files_if_due(struct dws_recording *recording, struct dws_error *error);
/* Whether the file of @source is open for writing, or has changed since we opened it. */
bool is_being_written(const struct dws_recording *recording, const struct source *source);

/* notes.c: what to do about a trace that we do not decode. NULL if memory runs out. */
const char *trace_advice(struct dws_recording *recording);

/* Charges the latest sample to @cost, once. */
static inline void cost_add(struct cost *cost, const struct dws_recording *recording)
{
	if (cost->last != recording->samples)
		cost->samples += recording->sample.public.count;
	cost->last = recording->samples;
}

#endif
