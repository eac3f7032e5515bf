/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* From a profile to a decision: a better order of a struct's members, and what a change did. */
#ifndef DWARFSCOPE_TUNING_H
#define DWARFSCOPE_TUNING_H

#include <dwarfscope/report.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The library allocates all structs here. They live as the other results of a report do. */

enum dws_advice {
	/* The members cannot be ordered, as in a union or in Rust. All figures of lines are 0. */
	DWS_ADVICE_NONE = 0,
	DWS_ADVICE_KEEP = 1, /* No order is clearly better than the present one. */
	DWS_ADVICE_MARGINAL =
		2, /* The order is better, but the recording promises little from it. */
	DWS_ADVICE_REORDER = 3
};

struct dws_placed_member {
	const char *name;
	uint64_t offset, old_offset;
	uint32_t bit_offset, bit_size; /* as in struct dws_member */
};

/* How many cache lines of one object are touched, on average. */
struct dws_lines_touched {
	double per_visit; /* by one stretch of code */
	double in_all;	  /* by all code together */
};

struct dws_suggestion {
	const char *type;
	uint64_t type_id;
	enum dws_advice advice;
	const char *summary; /* the advice and its reason, in a sentence or two */
	/* The definition in C or C++, in lines that start with tabs; NULL if the order stays. */
	const char *declaration;
	/* In the advised order. An anonymous member and a base class give their own members. */
	size_t member_count;
	const struct dws_placed_member *const *members;
	uint64_t size, old_size;
	uint64_t alignment; /* 0 with DWS_ADVICE_NONE */
	const struct dws_lines_touched *before, *after;
	const struct dws_lines_touched *if_aligned; /* after, if each object started on a line */
	/* Data addresses showed that objects start at multiples of this; or that was assumed. */
	uint64_t start_alignment;
	bool start_assumed;
	size_t remark_count;
	const char *const *remarks; /* sentences on what was assumed, kept and parted */
};

/*
 * The order of a type's members in which the sampled code touches the fewest cache lines. The
 * members up to the one called @keep, which may be NULL, stay where they are. Fails with -ENOENT if
 * no sample is in the type or it has no such member of its own, or with -ENOMEM.
 */
int dws_report_suggest(struct dws_report *report, uint64_t type_id, const char *keep,
		       const struct dws_suggestion **result, struct dws_error *error);

enum dws_trend {
	DWS_TREND_UNCLEAR = 0, /* The change is within the noise, or there is none. */
	DWS_TREND_LESS = 1,
	DWS_TREND_MORE = 2
};

/* How often an event happened in two recordings: the sums of the periods, whatever the weight. */
struct dws_change {
	const char *type; /* NULL for the whole recording */
	uint64_t before, after;
	uint64_t samples_before, samples_after;
	/* Sampling alone makes a larger difference once in 100 times. 0 if both are exact. */
	uint64_t noise;
	enum dws_trend trend;
};

struct dws_changes {
	bool in_nanoseconds; /* The event is a clock. */
	bool exact;	     /* Both recordings counted it, and neither sampled it. */
	const struct dws_change *whole;
	size_t type_count;
	const struct dws_change *const *types; /* by name, with the largest difference first */
};

/*
 * Compares the @event of dws_report_event() with that of @baseline. It lists each outermost type of
 * either report; or, with a @type as in struct dws_report_query, those of that name wherever they
 * are embedded. Fails with -ENOENT if either report lacks the event, or with -ENOMEM.
 */
int dws_report_changes(struct dws_report *report, struct dws_report *baseline, size_t event,
		       const char *type, const struct dws_changes **result);

#ifdef __cplusplus
}
#endif

#endif
