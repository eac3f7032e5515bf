/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* A perf.data of any machine: its samples in time order, where they lie, and their call stacks. */
#ifndef DWARFSCOPE_RECORDING_H
#define DWARFSCOPE_RECORDING_H

#include <stdbool.h>

#include <dwarfscope/unwind.h>

#ifdef __cplusplus
extern "C" {
#endif

/*
 * One thread at a time may use a recording. The library allocates all structs here but the
 * options, and may add fields at their ends. Events and strings live until the recording is
 * closed, and one event, object or function always has the same pointer.
 */
struct dws_recording;

/* Each string may be NULL, and is copied. */
struct dws_recording_options {
	size_t size;
	const char *symfs;	 /* a folder that stands for the recorded machine's root */
	const char *vmlinux;	 /* the recorded kernel */
	const char *buildid_dir; /* perf's cache; by default $PERF_BUILDID_DIR or ~/.debug */
	const char *debug_path;	 /* folders of separate debug files, colon-separated */
};

/*
 * @path is a file, a FIFO, the folder of `perf record --threads`, or "-" for standard input.
 * It may be compressed with gzip, xz or zstd. @options may be NULL. Fails with the error of
 * open(2), -EINVAL (no recording, or a damaged one), -EFBIG (it would decompress to too much),
 * -ENOEXEC (@vmlinux is no kernel), -ENOTDIR (a file stands for a folder) or -ENOMEM.
 */
int dws_recording_open(const char *path, const struct dws_recording_options *options,
		       struct dws_recording **recording, struct dws_error *error);
void dws_recording_close(struct dws_recording *recording);

struct dws_recording_facts {
	const char *machine;	     /* as uname -m has it; NULL if not recorded */
	const struct dws_arch *arch; /* the kernel's; NULL if not recorded, or unknown */
	uint32_t cache_line;	     /* in bytes; 0 if not recorded */
	const char *debug_path;	     /* what to open this recording's objects with */
};

const struct dws_recording_facts *dws_recording_info(const struct dws_recording *recording);

enum dws_event_kind {
	DWS_EVENT_COUNTER = 0,	  /* of a PMU */
	DWS_EVENT_CLOCK = 1,	  /* cpu-clock, task-clock */
	DWS_EVENT_PAGE_FAULT = 2, /* also alignment and emulation faults */
	DWS_EVENT_BREAKPOINT = 3,
	DWS_EVENT_SPE = 4,	/* Arm's Statistical Profiling Extension */
	DWS_EVENT_SOFTWARE = 5, /* other software events, and tracepoints */
};

/* A simulated cache, with LRU replacement. The sizes are in bytes. */
struct dws_cache_model {
	uint64_t size;
	uint32_t ways, line;
};

struct dws_event {
	size_t index;
	const char *name;
	enum dws_event_kind kind;
	unsigned int precise; /* perf_event_attr.precise_ip, 0 to 3: only a request */
	size_t leader;	      /* the index of its group's leader, or its own */
	bool has_weight;
	bool has_memory;  /* its samples have a data source */
	uint64_t samples; /* given out so far */
	/* Nothing was sampled: each sample's period is the whole count of one instruction. */
	bool exact;
	const struct dws_cache_model *simulated; /* the cache whose misses it counts, or NULL */
};

/* The @nth event, from 0; NULL when there are no more. */
const struct dws_event *dws_recording_event(const struct dws_recording *recording, size_t nth);
/*
 * Whether the comma-separated @list, or NULL for all, names @event. "cycles:u" also goes by
 * "cycles", and "cpu/mem-loads,ldlat=30/P" by "cpu" and "mem-loads".
 */
bool dws_event_matches(const struct dws_event *event, const char *list);

/* In each of the four enums below, 0 means "not known". */
enum dws_memory_op {
	DWS_MEMORY_LOAD = 1,
	DWS_MEMORY_STORE = 2,
	DWS_MEMORY_PREFETCH = 3,
	DWS_MEMORY_EXEC = 4
};

enum dws_memory_level {
	DWS_LEVEL_L1 = 1,
	DWS_LEVEL_LFB = 2, /* a miss of L1 whose line was already on its way */
	DWS_LEVEL_L2 = 3,
	DWS_LEVEL_L3 = 4,
	DWS_LEVEL_L4 = 5,
	DWS_LEVEL_CACHE = 6, /* some cache, such as another socket's */
	DWS_LEVEL_RAM = 7,
	DWS_LEVEL_PMEM = 8,
	DWS_LEVEL_CXL = 9,
	DWS_LEVEL_IO = 10,
	DWS_LEVEL_UNCACHED = 11
};

enum dws_snoop {
	DWS_SNOOP_NONE = 1,
	DWS_SNOOP_MISS = 2,
	DWS_SNOOP_HIT = 3,
	DWS_SNOOP_FORWARD = 4,
	DWS_SNOOP_HITM = 5, /* another core held the line modified */
	DWS_SNOOP_PEER = 6  /* Arm: it came from another core's cache, modified or not */
};

enum dws_tlb {
	DWS_TLB_HIT = 1,
	DWS_TLB_MISS = 2
};

/* PERF_SAMPLE_DATA_SRC, decoded. */
struct dws_memory {
	enum dws_memory_op op;
	enum dws_memory_level level;
	bool missed; /* @level did not have the data; otherwise it supplied it */
	bool remote; /* on another node */
	enum dws_snoop snoop;
	enum dws_tlb tlb;
	bool locked;
};

/* Such as "load", "L2", "HitM" and "miss"; "N/A" for 0 and for values out of range. */
const char *dws_memory_op_name(enum dws_memory_op op);
const char *dws_memory_level_name(enum dws_memory_level level);
const char *dws_snoop_name(enum dws_snoop snoop);
const char *dws_tlb_name(enum dws_tlb tlb);

/* What the event did not sample is 0, unless said otherwise. */
struct dws_recorded_sample {
	const struct dws_event *event;
	bool has_time;
	uint64_t time; /* in nanoseconds */
	int32_t pid;   /* or -1, like the next two */
	int32_t tid;
	int32_t cpu;
	const char *comm; /* of the thread; ":TID" if not recorded */
	uint64_t period;  /* else the event's fixed period, or 1 */
	uint64_t ip;
	bool exact_ip; /* the hardware says that @ip caused the event */
	bool kernel;   /* taken in the kernel */
	uint64_t data_address;
	uint64_t physical_address;
	uint64_t weight; /* mostly a latency in cycles */
	uint64_t data_source;
	const struct dws_memory *memory; /* @data_source; never NULL */
	uint64_t count; /* the samples that it stands for: 1, or an exact event's period */
	/*
	 * For an exact event, each data address of the sample leaves this remainder when divided by
	 * this modulus, a power of 2.
	 */
	uint32_t address_remainder, address_modulus;
};

/*
 * Sets @sample to the next one in time order, or to NULL at the end. It lives until the next call.
 * A recording that is cut short or damaged just ends, with a note. Fails with -ENOTSUP if all that
 * it holds is a hardware trace (the message has the command that converts it), -EINVAL, the error
 * of read(2), or -ENOMEM. Also fails if the recording or a binary in use is cut short (-EIO) or
 * overwritten (-ESTALE) meanwhile. It looks for that every 20 ms: until then SIGBUS is possible.
 */
int dws_recording_next(struct dws_recording *recording, const struct dws_recorded_sample **sample,
		       struct dws_error *error);

/* Whether the comma-separated @list, or NULL for all, has the sample's pid or command name. */
bool dws_process_matches(const struct dws_recorded_sample *sample, const char *list);

/* Where a run-time address lies. */
struct dws_site {
	uint64_t address;
	const char *object; /* as recorded, such as "[heap]"; NULL if nothing is mapped there */
	const char *path;   /* the ELF file that was found for it; or NULL */
	/* With @path: these two are what dws_object_code_address() takes. */
	const char *section; /* in a kernel module; else NULL */
	uint64_t elf_address;
	const char *symbol; /* the function, demangled; or NULL */
	uint64_t symbol_offset;
	bool kernel;
	bool is_return; /* a frame that follows a call: its line is that of the byte before */
	bool inlined;	/* a frame of a function that was inlined into the next frame's */
	bool guessed;	/* a frame that was found without CFI */
	/*
	 * These are set for a frame with DWS_STACK_LINES, and are NULL and 0 if unknown.
	 * Without inlined frames, they give the innermost line in the user's own code, as
	 * in struct dws_row.
	 */
	const char *file;
	unsigned int line;
};

/*
 * Where the latest sample's ip and data address lie. The site lives until the next sample. A data
 * address has a @path only inside the segments of a program, a library or vmlinux, and no symbol:
 * ask dws_object_global(). Each fails with -ENOENT if there is no sample, or -ENOMEM.
 *
 * The ip of most events lies after the access that they are about. For the type and the member of a
 * sample, ask dws_report_attribute(), and not dws_types_range() at this address.
 */
int dws_recording_locate_ip(struct dws_recording *recording, const struct dws_site **site);
int dws_recording_locate_data(struct dws_recording *recording, const struct dws_site **site);

/*
 * Whether the comma-separated @list, or NULL for all, has the path or the name of
 * the site's object.
 */
bool dws_site_matches(const struct dws_site *site, const char *list);

enum dws_stack_flag {
	DWS_STACK_LINES = 1 /* give each frame its source line, from the debug info */
};

struct dws_stack_options {
	size_t size;
	bool inlined;	       /* add a frame for each inlined function, from the debug info */
	uint64_t unwind_flags; /* enum dws_unwind_flag */
	uint64_t flags;	       /* enum dws_stack_flag */
	/* If not 0, the innermost frame has this run-time address in place of the sample's ip. */
	uint64_t leaf;
};

/* The frame lives until the function returns. A result other than 0 ends the walk with it. */
typedef int dws_site_fn(const struct dws_site *frame, void *context);

/*
 * Walks the latest sample's call stack, innermost first: the kernel's call chain, then the user
 * stack. @stop is a word of dws_stop_name(), "callchain" if the sample's own chain ended, or
 * "no_stack" if the event sampled none. @options may be NULL. Fails with -ENOENT if there is no
 * sample, -EINVAL or -ENOMEM.
 */
int dws_recording_stack(struct dws_recording *recording, const struct dws_stack_options *options,
			dws_site_fn *visit, void *context, const char **stop,
			struct dws_error *error);

/* Something that was missing or lost. */
struct dws_note {
	const char *kind;    /* a word from a set that may grow, such as "missing" or "lost" */
	const char *subject; /* the file or event that it is about; or NULL */
	uint64_t samples;    /* how many it cost; 0 if that is not known */
	const char *message; /* one line: what happened, the cost, and what to do */
};

/*
 * The @nth note, from 0, on the samples that were read and located so far; NULL when there are no
 * more. Asking for note 0 makes the list anew, and frees the one before. If memory runs out, the
 * list is one note of the kind "no_memory".
 */
const struct dws_note *dws_recording_note(struct dws_recording *recording, size_t nth);

#ifdef __cplusplus
}
#endif

#endif
