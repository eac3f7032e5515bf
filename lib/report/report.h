/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * The private definition of struct dws_report. Samples are summed into tallies, each for one piece
 * of code and one target, and every table is a grouping of the tallies. A function that runs out of
 * memory does less and sets @arena.failed, which the public functions check.
 */
#ifndef LIB_REPORT_REPORT_H
#define LIB_REPORT_REPORT_H

#include <dwarfscope/report.h>
#include <dwarfscope/types.h>

#include "lib/digest/digest.h"

/* An instruction that waits for its answer. */
struct unresolved_code {
	uint64_t pc;
	size_t serial; /* its number among the report's codes */
	struct sampled_code *code;
	const char *section;	   /* the section that the address is an offset in, or NULL */
	const struct point *point; /* NULL until it is asked for */
	bool is_code;
};

/* An ELF file that samples or their data lie in. */
struct sampled_file {
	uint64_t key;
	const char *name; /* as recorded */
	const char *path;
	struct dws_object *object; /* It may be an outline; NULL if it cannot be opened. */
	struct digests digests;
	bool in_kernel;
	bool lacks_units;    /* Reading the object's units has failed. */
	const char *reason;  /* why its code has no types, if it has none */
	const char *problem; /* the same, as a message */
	uint64_t untyped;    /* samples that were lost for that reason */
	size_t companies;    /* the number of companies when the file was first needed */
	VEC(struct unresolved_code) unresolved;

	/* These are for the thread that opens the file. */
	struct dws_object_options options;
	const struct identity *expected;
	struct dws_error error;
	pthread_t opener;
	bool has_opener; /* @opener has yet to be joined */
	bool in_use;	 /* the report may hold types and names of its object */
};

/* A tally with an object of some type in its target. */
struct type_use {
	const struct tally *tally;
	const struct link *link; /* the outermost link that has that type */
	struct type_use *next;
};

struct sampled_type {
	uint64_t key; /* type_public_id() */
	const struct type *type;
	const char *name;
	const char *object;
	bool selected;	       /* by the latest select_types() */
	struct type_use *uses; /* in the order of the tallies, once a layout has listed them */
	VEC(uint64_t) starts;  /* in the arena: how many objects were seen at each byte of a line */
	struct type_use *holdings; /* like @uses, for tallies whose target's holder has this type */
};

/* A link's index has these values if the next link is an array element, or there is none. */
#define LINK_ELEMENT UINT32_MAX
#define LINK_END (UINT32_MAX - 1)

/* One of the nested objects that hold an access. */
struct link {
	struct sampled_type *type; /* NULL for an array, and for a scalar inside another type */
	uint64_t offset;	   /* of the access in the object */
	/* The range of @offset over all indexes; @last may be DWS_NO_END. */
	uint64_t first, last;
	uint32_t index; /* of the member that is the next link */
	/* The length of the part of the target's member path that leads to this object. */
	uint32_t path_used;
};

/* What the tag of a Rust enum is called in a path. */
#define TAG_NAME "(tag)"

/* What an access touches, or why that is not known. */
struct target {
	uint64_t key;
	const char *reason; /* NULL if it has links */
	const char *member;
	const char *from;	     /* as in struct dws_access */
	const struct target *holder; /* the member that @from starts with; or NULL */
	const char *op;		     /* NULL if no instruction was decoded */
	uint32_t size;		     /* bytes */
	bool stores;		     /* whether or not it also loads */
	bool contended;		     /* takes part in false sharing */
	uint32_t depth;		     /* of @links */
	struct link *links;	     /* from the outermost type */
};

enum shift {
	SHIFT_NONE,
	SHIFT_WANTED, /* and not yet tried */
	SHIFT_DONE,
	SHIFT_IN_DOUBT,
};

/* An instruction that samples landed on. Once they are shifted, it describes the access instead. */
struct sampled_code {
	uint64_t key;
	struct sampled_file *file; /* NULL if no file was found */
	const char *object, *symbol;
	uint64_t symbol_offset;
	uint64_t address;	     /* as the user knows it */
	uint64_t pc;		     /* as the file's object knows it */
	struct target *target;	     /* NULL until it is resolved */
	struct target *store;	     /* what a copy from @target writes to, or NULL */
	struct tally *tally;	     /* the tally that was last used for this code */
	int64_t moved;		     /* how far the shift moved the address */
	const struct digest *digest; /* of its routine; or NULL */
	enum shift shift;
	bool counted; /* An exact event counted it, so it is known to access memory. */
	/* In an exact profile: the low bits that were 1, and were 0, in any of its addresses. */
	uint32_t address_ones, address_zeros;
};

/* One slot of a direct-mapped cache from run-time addresses to their codes. */
struct recent_code {
	uint64_t key;
	struct sampled_code *code;
};

struct tally {
	uint64_t key;
	struct sampled_code *code;
	struct target *target;
	const char *comm;
	const char *caller; /* NULL unless it was asked for and found */
	int32_t pid, tid;
	uint32_t event; /* while reading, the recording's index; then the report's */
	struct dws_memory memory;
	bool by_address;
	/* The target comes from @code at the end, and annotating may change it. */
	bool follows_code;
	uint64_t samples, period, timed, latency;
};

/* A sample with a data address, which waits for its code to be resolved. */
struct addressed_sample {
	struct tally tally;
	struct sampled_file *file; /* whose segments hold the data; or NULL */
	uint64_t elf_address;
	uint64_t space; /* addresses in one space are the same memory */
	uint64_t address;
	uint64_t time;
	int32_t tid, cpu;
	enum dws_event_kind kind;
};

/* False sharing between two targets. */
struct conflict {
	uint64_t key;
	const struct target *written, *other;
	uint64_t last_writer; /* so that no write counts twice */
	struct dws_sharing sharing;
};

/* One CPU wrote a target while another used one in the same cache line, or in the same object. */
struct rivalry {
	uint64_t key;
	const struct target *written, *other;
	int64_t distance; /* from the address of @written to that of @other */
	const struct rivalry *next;
};

/* A function that annotate was asked for. */
struct named_function {
	struct sampled_file *file;
	const char *symbol;
	struct range range;
};

typedef VEC(struct named_function) function_vec;

struct dws_sums {
	size_t count;
	struct dws_counts at[]; /* by event */
};

struct dws_report {
	struct dws_recording *recording;
	struct dws_report_options options;
	struct arena arena; /* holds the entries of all tables, and all results */
	const char *cache;  /* its folder; or NULL */
	unsigned int threads;
	struct peer_pool peer_pool;

	struct table file_table, type_table, targets, codes, tally_table, conflict_table;
	struct table verdict_targets; /* by the key of a verdict */
	struct table sampled_events;  /* by the recording's index */
	struct table sources, source_files, chains, attributions;
	VEC(struct sampled_file *) files;
	VEC(struct sampled_type *) types;
	VEC(struct tally *) tallies;
	VEC(struct conflict *) conflicts;
	const struct rivalry *rivalries;
	struct table rivalry_table; /* in the arena */
	VEC(struct dws_event_totals) events;
	struct dws_sums *total, *typed; /* what the events point into */
	VEC(struct dws_note) notes;
	struct target *not_analysed;
	bool has_type_uses;
	uint64_t stackless; /* samples whose caller was asked for, though they have no stack */

	/*
	 * The name that was last annotated, and all functions of that name. Each of thousands of
	 * libraries may have one.
	 */
	const char *annotated;
	function_vec functions;

	VEC(struct addressed_sample) batch;
	uint64_t writers;
	struct recent_code recent[4096];
};

#define report_push(report, vec, ...) \
	((void)((report)->arena.failed |= !vec_push(vec, __VA_ARGS__)))

static inline uint64_t hash_pointer(uint64_t hash, const void *pointer)
{
	return hash_number(hash, (uintptr_t)pointer);
}

static inline uint64_t hash_name(uint64_t hash, const char *name)
{
	return hash_number(hash_text(hash, name ?: ""), !name);
}

/* report.c */
/*
 * Copies the @size bytes of @entry, which starts with its key, and adds the copy to @table. Returns
 * the copy, or NULL when memory runs out.
 */
void *report_intern(struct dws_report *report, struct table *table, const void *entry, size_t size);
void report_add_tally(struct dws_report *report, const struct tally *tally);
/* Gives the tallies the targets that their codes have by now, and sums up each event anew. */
void report_count(struct dws_report *report);

/* samples.c */
int report_read_samples(struct dws_report *report, struct dws_error *error);
/* Gives the latest sample its target, or no code if it is filtered out. Fails with -ENOMEM. */
must_check int report_resolve_sample(struct dws_report *report, struct tally *tally);

/* code.c. report_code() returns NULL when memory runs out. */
struct sampled_code *report_code(struct dws_report *report, const struct dws_site *site,
				 bool shift);
/* Sets the target of @code. @point is NULL if its file has failed, or has no code there. */
void report_take_answer(struct dws_report *report, struct sampled_code *code,
			const struct point *point);
/* Returns the target that the code of @tally implies, or NULL if that code is not resolved yet. */
struct target *target_from_code(const struct tally *tally);
/* Sets the addresses of @code, whose file is open, to those of the instruction at @pc. */
void code_move(struct sampled_code *code, uint64_t pc);

/* source.c. Leaves @row as it is if there is no line. */
void report_source_line(struct dws_report *report, const struct sampled_code *code,
			struct dws_row *row);

/* files.c */
/*
 * Finds or adds the file of @site, or returns NULL when memory runs out. It may start to open a new
 * file in the background, which file_prepare() waits for.
 */
struct sampled_file *report_file(struct dws_report *report, const struct dws_site *site);
/* These two change nothing but @file, and set its error on a failure. */
void file_prepare(struct sampled_file *file);
bool file_read_units(struct sampled_file *file);
void file_close(struct sampled_file *file);
/* If @file has an error, sets its reason and its problem from that error. */
void report_note_failure(struct dws_report *report, struct sampled_file *file);
/* The file's object with its units, or NULL. */
struct dws_object *report_whole_object(struct dws_report *report, struct sampled_file *file);
/* Writes to the cache what has been learned since the last time. */
void report_save_files(struct dws_report *report);

/* resolve.c */
enum resolve_goal {
	RESOLVE_ALL,
	RESOLVE_SO_FAR, /* like RESOLVE_ALL, but more samples will come */
	RESOLVE_LATER,	/* only the codes that need no analysis */
};

/* Opens the files, and gives their unresolved codes a target. */
void report_resolve_codes(struct dws_report *report, enum resolve_goal goal);
/* The point at @pc, after resolving the codes of its routine. NULL if the file or memory fails. */
const struct point *report_resolve_routine(struct dws_report *report, struct sampled_file *file,
					   uint64_t pc);

/* targets.c. The functions that return a target return NULL when memory runs out. */
#define REASON_NO_ACCESS "no-access"

struct target *target_untyped(struct dws_report *report, const char *reason);
struct target *target_of_verdict(struct dws_report *report, const struct sampled_file *file,
				 const struct verdict *verdict);
/*
 * Returns @first extended over @second if that follows it in the same type, as in a load of a
 * register pair. Otherwise returns @first.
 */
struct target *target_joined(struct dws_report *report, struct target *first,
			     const struct target *second);
/*
 * Returns the target that the sample's data address shows, or NULL if that says no more than
 * @known, the target from the code.
 */
struct target *target_at_address(struct dws_report *report, const struct addressed_sample *sample,
				 const struct target *known);
/* The outermost link of @target that is an object of @type, or NULL. */
const struct link *target_link(const struct target *target, const struct sampled_type *type);
/* Sets the first and the last cache line of @row to those of the access in the object of @link. */
void link_lines(const struct dws_report *report, const struct link *link, struct dws_row *row);
/*
 * The target's member may list alternatives, as in "a|b", each with a path from the outermost type.
 * Returns the same list with each path starting from the object of @link, or NULL if it is empty.
 */
const char *members_from(struct arena *arena, const struct target *target, const struct link *link);

/* changes.c: the recording's event that is the report's @nth. */
const struct dws_event *report_recorded_event(const struct dws_report *report, size_t nth);

/* objects.c */
void report_watch_objects(struct dws_report *report); /* looks at the samples in the batch */
void report_add_rivalry(struct dws_report *report, const struct addressed_sample *writer,
			const struct addressed_sample *other);
/* Returns the outermost link of a typed target whose offset does not depend on an array index. */
const struct link *first_exact_link(const struct target *target);

/* sharing.c */
bool sample_writes(const struct addressed_sample *sample);
/* Whether the samples are of different CPUs, and at about the same time. */
bool run_at_once(const struct addressed_sample *a, const struct addressed_sample *b);
void report_find_sharing(struct dws_report *report); /* reads the batch, and spoils it */
void report_sort_sharing(struct dws_report *report);
void layout_add_sharing(struct dws_report *report, const struct sampled_type *type,
			struct dws_layout *layout);

/* types.c: sets each type's @selected. Fails as name_search_finish() does. */
int select_types(struct dws_report *report, const char *name, struct dws_error *error);
/* Selects the types of a baseline. Call it after select_types() for @report. */
void select_baseline_types(struct dws_report *baseline, const struct dws_report *report,
			   const char *name);
/* Sets *@best to @name if that is close to @typed, and closer than *@best, which may be NULL. */
void keep_closest(const char *typed, const char *name, const char **best);

/* rows.c */
/* Rows that are being summed. One with only @report set is empty. */
struct grouping {
	struct dws_report *report;
	struct table table;
	VEC(struct summed_row *) rows;
};

struct summed_row {
	uint64_t key;
	struct dws_row row;
	struct dws_sums *counts, *before;
	uint64_t heaviest; /* the weight of the tally that gave the row its chain */
	double rank;
	size_t serial;
};

enum row_order {
	ORDER_HEAVIEST,
	ORDER_PLACE, /* by address, then cache line */
};

/* Returns zeroed counts for each event, or NULL when memory runs out. */
struct dws_sums *sums_new(struct dws_report *report);
void counts_add(const struct dws_report *report, struct dws_counts *sum, const struct tally *tally);
/*
 * Fills the fields of @row that @keys select, and returns a hash that identifies the row. With
 * @by_name, the hash is the same in any build of the program.
 */
uint64_t describe_tally(struct dws_report *report, const struct tally *tally, uint32_t keys,
			bool by_name, struct dws_row *row);
/* Returns the row with @key, or adds a copy of @row under it. Returns NULL when memory runs out. */
struct summed_row *grouping_row(struct grouping *grouping, uint64_t key, const struct dws_row *row);
void grouping_add(struct grouping *grouping, uint64_t key, const struct dws_row *row,
		  const struct tally *tally);
void grouping_add_by_keys(struct grouping *grouping, const struct tally *tally, uint32_t keys);
/* Returns the sorted rows and empties the grouping. Returns NULL when memory runs out. */
const struct dws_rows *grouping_finish(struct grouping *grouping, enum row_order order,
				       size_t event);

/* layout.c */
struct layout {
	struct dws_layout whole;
	VEC(struct dws_field *) fields; /* the caller frees it */
};

/* Builds the layout of @type. It also expands what @other, which may be NULL, has expanded. */
void layout_build(struct dws_report *report, const struct sampled_type *type,
		  const struct layout *other, struct layout *layout);
/* Returns the field with @path, or NULL if there is none or @path is NULL. */
struct dws_field *layout_field(const struct layout *layout, const char *path);

#endif
