/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The fields of a sample, and of the trailer that the kernel's other records have. */
#ifndef LIB_PERFDATA_SAMPLE_H
#define LIB_PERFDATA_SAMPLE_H

#include "lib/perfdata/header.h"

/* The readers point into the record. */
struct sample {
	struct dws_recorded_sample public;
	const struct event *layout; /* the event that wrote the record */
	struct event *event;
	unsigned int mode;    /* PERF_RECORD_MISC_USER and the like */
	struct reader counts; /* of a group that its leader samples: see sample_next_member() */
	size_t count_size;
	struct reader callchain;
	struct reader raw;
	struct reader branches;
	uint64_t abi;
	struct reader user_regs;
	struct reader stack; /* the bytes that are valid */
};

/* Returns 0 if the record has no time. */
uint64_t record_time(const struct header *header, const struct record *record);
/* Sets the thread, CPU and time from the trailer of a record that is no sample. */
void record_origin(const struct header *header, const struct record *record,
		   struct dws_recorded_sample *origin);

/* Returns false if the record belongs to no known event, or is shorter than its fields. */
bool sample_read(const struct header *header, const struct record *record, struct sample *sample);
/*
 * Turns @sample into a sample of the next group member in @counts whose count has risen, with the
 * rise as its period. Returns false when there are no more.
 */
bool sample_next_member(struct header *header, struct sample *sample);

/* memory.c */
struct dws_memory memory_decode(uint64_t data_source);

#endif
