/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The data-type profile of a recording: which types and members its samples fall in. */
#ifndef DWARFSCOPE_REPORT_H
#define DWARFSCOPE_REPORT_H

#include <dwarfscope/object.h>
#include <dwarfscope/recording.h>

#ifdef __cplusplus
extern "C" {
#endif

/*
 * One thread at a time may use a report, its recording and any report that is its baseline.
 * The library allocates all structs here but the options and the query, and may add fields at
 * their ends. They live until the report is freed; those that were made with a baseline also
 * need the baseline.
 */
struct dws_report;

enum dws_weight {
	DWS_WEIGHT_AUTO = 0, /* latency for an event whose samples have it, else period */
	DWS_WEIGHT_PERIOD = 1,
	DWS_WEIGHT_LATENCY = 2,
	DWS_WEIGHT_SAMPLES = 3
};

/* The first two save work. A sample whose type was not looked for has the reason "not-analysed". */
enum dws_report_flag {
	/*
	 * Only decode the code, which tells loads from stores and shifts samples. Data addresses
	 * are ignored, and dws_report_annotate() fails with -EINVAL.
	 */
	DWS_REPORT_NO_TYPES = 1,
	/*
	 * Leave each function until dws_report_annotate() is asked for it, which then updates the
	 * totals of the events. Samples with a data address are still analysed at once.
	 */
	DWS_REPORT_ON_DEMAND = 2,
	/*
	 * Read no sample. The caller steps through the recording, and asks dws_report_attribute()
	 * about the samples that it wants. The report has no events, and so no tables.
	 */
	DWS_REPORT_BY_SAMPLE = 4,
	DWS_REPORT_CALLERS = 8 /* unwind each sample by one frame, for DWS_KEY_CALLER */
};

struct dws_report_options {
	size_t size;
	/* Comma-separated lists of what to keep. NULL keeps all. */
	const char *events;    /* names, with or without the PMU and modifiers */
	const char *processes; /* process ids and command names */
	const char *objects;   /* paths and file names, of the code */
	enum dws_weight weight;
	uint32_t cache_line; /* in bytes; 0 for the recording's, or else 64 */
	bool no_shift;	     /* leave the samples of imprecise events where they landed */
	bool threads;	   /* keep processes and threads apart, for DWS_KEY_PID and DWS_KEY_TGID */
	unsigned int jobs; /* how many threads do the work; 0 for one a core, up to 8 */
	/*
	 * A folder in which to keep analyses for later reports, or NULL. It is made if it is
	 * missing, and used only if it is closed to other users. It never changes a result or
	 * causes an error.
	 */
	const char *cache;
	uint64_t flags; /* enum dws_report_flag; ON_DEMAND goes with no other but CALLERS */
};

/*
 * Reads the rest of @recording, which must outlive the report. @options may be NULL. Fails with
 * the errors of dws_recording_next(), -EINVAL, -ENOENT (@events names none), -E2BIG (more than 256
 * events have samples) or -ENOMEM.
 */
int dws_report_new(struct dws_recording *recording, const struct dws_report_options *options,
		   struct dws_report **result, struct dws_error *error);
void dws_report_free(struct dws_report *report);
/*
 * dws_object_check() for each file that the report's results come from. dws_report_new() ends with
 * it. Call it again before a query that follows a pause, and after the last result is used.
 */
int dws_report_check(const struct dws_report *report, struct dws_error *error);

/* Returns the size of a cache line that the report uses, in bytes. */
uint32_t dws_report_cache_line(const struct dws_report *report);
/* The @nth note, from 0, on debug info that was missing; NULL when there are no more. */
const struct dws_note *dws_report_note(const struct dws_report *report, size_t nth);

/* Sums over samples of one event. */
struct dws_counts {
	uint64_t samples;
	uint64_t weight;
	uint64_t loads, stores; /* parts of the weight; a read-modify-write is a store */
	uint64_t timed;		/* samples that have a latency */
	uint64_t latency;	/* their sum */
	uint64_t sourced;	/* samples that tell their memory level or their snoop */
	uint64_t misses;	/* of those: not served by L1 */
	uint64_t hitm;		/* of those: HitM, or on Arm from a peer's cache */
};

/* The counts of each event in some part of a profile. */
struct dws_sums;

/*
 * Returns the counts of the @nth event of dws_report_event(), or NULL if there is no such event or
 * @sums is NULL.
 */
const struct dws_counts *dws_sums_at(const struct dws_sums *sums, size_t nth);

struct dws_event_totals {
	const char *name;
	enum dws_weight weight; /* never DWS_WEIGHT_AUTO */
	const struct dws_counts *total, *typed;
	/* Numbers of samples */
	uint64_t shifted;    /* given to the preceding access */
	uint64_t in_doubt;   /* left on an access, as several paths lead there */
	uint64_t by_address; /* typed by their data address */
	/* As in struct dws_event. Each access or miss of an exact event counts as a sample. */
	bool exact;
	const struct dws_cache_model *simulated;
};

/* The @nth event, from 0, among those with samples that passed the filters; or NULL. */
const struct dws_event_totals *dws_report_event(const struct dws_report *report, size_t nth);
/* The index of the event of @baseline that is compared with the @nth of @report, or -ENOENT. */
int dws_report_baseline_event(const struct dws_report *report, size_t nth,
			      const struct dws_report *baseline);

/* What tells rows apart, and so which of their fields are set. Others are 0. */
enum dws_key {
	DWS_KEY_TYPE = 1 << 0,	  /* type, type_id, type_size */
	DWS_KEY_TYPEOFF = 1 << 1, /* those, offset, member, from, holder_id */
	DWS_KEY_TYPECLN = 1 << 2, /* those of the type, cache_line, last_cache_line */
	DWS_KEY_SYM = 1 << 3,	  /* symbol */
	DWS_KEY_SYMOFF = 1 << 4,  /* symbol, symbol_offset, address */
	DWS_KEY_DSO = 1 << 5,	  /* object */
	DWS_KEY_SRCLINE = 1 << 6, /* file, line, source, chain */
	DWS_KEY_COMM = 1 << 7,	  /* comm */
	DWS_KEY_PID = 1 << 8,	  /* comm, tid: perf's "pid" is the thread's */
	DWS_KEY_TGID = 1 << 9,	  /* pid */
	DWS_KEY_OP = 1 << 10,	  /* op */
	DWS_KEY_MEM = 1 << 11,	  /* mem */
	DWS_KEY_SNOOP = 1 << 12,  /* snoop */
	DWS_KEY_TLB = 1 << 13,	  /* tlb */
	DWS_KEY_REASON = 1 << 14, /* reason */
	DWS_KEY_CALLER = 1 << 15  /* caller */
};

#define DWS_KEYS_OF_TYPES (DWS_KEY_TYPE | DWS_KEY_TYPEOFF | DWS_KEY_TYPECLN)

struct dws_source;

/* An instruction's own position, and then that of each inlined call around it. */
struct dws_chain {
	size_t count;
	const struct dws_position *const *at;
	/*
	 * The index of the innermost position in the user's own code, or of the best substitute if
	 * there is none.
	 */
	size_t own;
};

/* The end of a flexible array, as an offset or a cache line. */
#define DWS_NO_END UINT64_MAX

/* A text that is not known is NULL. */
struct dws_row {
	const struct dws_sums *counts;
	const struct dws_sums *before; /* the baseline's, by this report's events; or NULL */
	const char *type;
	uint64_t type_id, type_size;
	uint64_t offset;
	const char *member; /* "a|b" if it is one of several at that offset */
	uint64_t cache_line;
	bool false_sharing; /* some of the row's members take part in it */
	const char *symbol;
	uint64_t symbol_offset;
	uint64_t address; /* in the ELF file; in a module, in its section */
	const char *object;
	const char *file;
	unsigned int line;
	const char *comm;
	int32_t pid, tid;
	const char *op; /* "load", "store" or "update" */
	const char *mem, *snoop, *tlb;
	const char *reason;	   /* why there is no type */
	struct dws_source *source; /* with @file: for dws_source_text() */
	const char *from;	   /* as in struct dws_access */
	/*
	 * The chain whose own position is @file and @line. If the row has several, this is one with
	 * much of the weight.
	 */
	const struct dws_chain *chain;
	const char *caller; /* the function that called the sampled one */
	/* A variable index may have led to any line from @cache_line to this one, or DWS_NO_END. */
	uint64_t last_cache_line;
	uint64_t end;	    /* of a place in a layout: the offset after its bytes, or DWS_NO_END */
	uint64_t holder_id; /* the type whose member @from starts with; or 0 */
};

/*
 * The contents of a row's source file, which live as long as the row. Fails with -ESTALE if the
 * file has changed since the build, -EPERM if nothing shows that it is the build's source, the
 * error of open(2), or -ENOMEM.
 */
int dws_source_text(struct dws_source *source, const char **text);

/* What one sample counts for. */
struct dws_attribution {
	/* The access, which may not be the sampled instruction. This row has no counts. */
	const struct dws_row *row;
	int64_t shift; /* what to add to the sample's ip for the address of that instruction */
	uint32_t access_size;		    /* in bytes; 0 if unknown */
	bool shifted, in_doubt, by_address; /* as in struct dws_event_totals */
};

/*
 * Attributes the recording's latest sample as a table would, in a report with DWS_REPORT_BY_SAMPLE.
 * @keys says which fields of the row to set: those of types, DWS_KEY_SYM, DWS_KEY_SYMOFF,
 * DWS_KEY_DSO, DWS_KEY_SRCLINE, DWS_KEY_OP and DWS_KEY_REASON. @result is NULL for a sample that
 * the report's filters leave out. Fails with -EINVAL, -ENOENT (there is no sample) or -ENOMEM.
 */
int dws_report_attribute(struct dws_report *report, uint32_t keys,
			 const struct dws_attribution **result, struct dws_error *error);

struct dws_rows {
	size_t count;
	const struct dws_row *const *at;
};

#define DWS_ALL_EVENTS SIZE_MAX

struct dws_report_query {
	size_t size;
	/*
	 * enum dws_key. With one of DWS_KEYS_OF_TYPES the rows hold only typed samples; with
	 * DWS_KEY_REASON and none of those, only the others; otherwise all.
	 */
	uint32_t keys;
	size_t event; /* the event that selects and orders the rows, or DWS_ALL_EVENTS */
	/* Only samples in types of this name, embedded ones too, and their pointees; or NULL. */
	const char *type;
	/* May be NULL. Types, members and functions are then told apart by their names alone. */
	struct dws_report *baseline;
};

/* The heaviest row comes first. Fails with -EINVAL or -ENOMEM. */
int dws_report_table(struct dws_report *report, const struct dws_report_query *query,
		     const struct dws_rows **rows);

/* One CPU wrote a member while another used other bytes of the same cache line. */
struct dws_sharing {
	const char *type, *member; /* what was written; NULL if unknown */
	const char *other_type, *other_member;
	/* The line in @type, or else in @other_type. In a layout, the line in its own type. */
	uint64_t cache_line;
	uint64_t writes; /* samples */
};

/* Returns the @nth case of false sharing, from 0, with the most writes first; or NULL. */
const struct dws_sharing *dws_report_sharing(const struct dws_report *report, size_t nth);

/*
 * A member, or a hole. A member of a standard library's type, such as a std::vector, has no fields
 * of its own, but for the program's structs in it that have samples. The tag of a Rust enum is
 * called "(tag)", and its variants follow it.
 */
struct dws_field {
	const char *path; /* NULL for a hole, an anonymous member and a base class */
	const char *type; /* NULL for a hole */
	uint64_t offset, size;
	uint32_t bit_offset, bit_size; /* as in struct dws_member; a hole may have them too */
	unsigned int depth;
	bool expanded;			/* has samples inside, so its own members follow */
	const struct dws_sums *counts;	/* with those of its own members */
	const struct dws_sums *spanned; /* accesses that count for a neighbour but cover it too */
	const struct dws_rows *code;	/* by DWS_KEY_SYM, DWS_KEY_SRCLINE and DWS_KEY_OP */
	/* With a baseline. What only the baseline has comes last. */
	const struct dws_sums *before;
	uint64_t old_offset;
	bool added, removed;
	bool overlaid; /* It lies in a union or a Rust enum, so other fields have the same bytes. */
	/*
	 * The samples that none of its own fields take, by DWS_KEY_TYPECLN, each with an @offset
	 * and an @end. A place in a struct or union also has a @member, such as "a.x|a.y".
	 */
	const struct dws_rows *places;
	uint64_t type_id; /* if it has samples and is a named struct of the program's; else 0 */
};

struct dws_layout {
	const char *type;
	uint64_t type_id, size;
	const char *object; /* a binary that defines the type */
	const struct dws_sums *counts;
	size_t field_count;
	const struct dws_field *const *fields;
	const struct dws_rows *lines;	  /* by DWS_KEY_TYPECLN, in order: those with samples */
	const struct dws_rows *embedders; /* the outermost type, and the member that this one is */
	const struct dws_rows *code;	  /* what counts for no one member */
	size_t sharing_count;
	const struct dws_sharing *const *sharing;
	/* NULL and 0 unless the baseline has samples in a type of this name. */
	const struct dws_sums *before;
	uint64_t old_size;
	const struct dws_rows *sources; /* of a scalar: by DWS_KEY_TYPEOFF, those with a @from */
	const struct dws_rows *places;	/* as in struct dws_field */
	/* By DWS_KEY_TYPEOFF: the scalars that its pointers lead to. They are not in @counts. */
	const struct dws_rows *pointees;
};

/*
 * Finds the @nth type, from 0, that is called @name and holds samples or pointers to sampled
 * scalars. @name is a tag, with or without the keyword, or a typedef. It may lack its outer scopes
 * and template arguments, and the call fails with -ENOTUNIQ if it then fits several types. Fails
 * with -ENOENT if there are no more. If no type has the name, the message suggests a similar one.
 */
int dws_report_find_type(struct dws_report *report, const char *name, size_t nth, uint64_t *type_id,
			 struct dws_error *error);
/*
 * The @nth typedef, from 0, of a struct or union. The first call for a type of some file searches
 * all its debug info, and only that call can fail with -ENOMEM. Fails with -ENOENT past the last.
 */
int dws_report_typedef(struct dws_report *report, uint64_t type_id, size_t nth, const char **name);
/* Counts the samples in the type wherever it is embedded. Fails with -ENOENT or -ENOMEM. */
int dws_report_layout(struct dws_report *report, uint64_t type_id, struct dws_report *baseline,
		      const struct dws_layout **result);

struct dws_annotation {
	const char *symbol, *object;
	uint64_t address;
	const struct dws_sums *counts;
	const struct dws_sums *elsewhere; /* the part that is at no access */
	/* In address order, with or without samples; by symoff, srcline, op, typeoff and reason. */
	const struct dws_rows *accesses;
};

/*
 * The @nth function, from 0, that is called @name, or is a sampled clone or cold part of one, in
 * the objects that have samples. The name is taken as by dws_object_find_functions(). Fails with
 * -ENOENT, -ENOTUNIQ, -ENODATA (it has no debug info), -EINVAL or -ENOMEM.
 */
int dws_report_annotate(struct dws_report *report, const char *name, size_t nth,
			const struct dws_annotation **annotation, struct dws_error *error);

#ifdef __cplusplus
}
#endif

#endif
