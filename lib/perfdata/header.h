/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* What a recording says of itself: its events and its machine. */
#ifndef LIB_PERFDATA_HEADER_H
#define LIB_PERFDATA_HEADER_H

#include <dwarfscope/recording.h>

#include "lib/perfdata/format.h"
#include "util/arena.h"
#include "util/table.h"
#include "util/vec.h"

/* What we use of a perf_event_attr. */
struct event {
	struct dws_event public;
	uint32_t type;
	uint64_t config;
	uint64_t period; /* 0 if it varies */
	uint64_t sample_type;
	uint64_t read_format;
	uint64_t branch_type;
	uint64_t user_mask;
	uint64_t intr_mask;
	bool sample_id_all;
	bool inherit;
	bool watches_data; /* a breakpoint on loads or stores */
	bool from_trace;   /* `perf inject --itrace` made its samples from a hardware trace */
	bool off_cpu;	   /* of `perf record --off-cpu` */
};

/* The PMUs whose samples have rules of their own. Each boot numbers them anew. */
enum pmu {
	PMU_OTHER,
	PMU_IBS_OP,
	PMU_IBS_FETCH,
	PMU_PROBE,
	PMU_EXACT,
};

/* One event on one CPU or thread. */
struct counter {
	uint64_t id;
	struct event *event;
};

/* Turns the hardware counter of a trace into the time of the samples. */
struct clock {
	uint64_t shift, mult, zero;
	uint64_t cycles, mask; /* where the counter is narrower than 64 bits */
};

/* When memory runs out, functions here go on and set @arena.failed. */
struct header {
	struct arena arena;
	VEC(struct event *) events;
	struct table counters;
	struct table counts; /* each counter's value, as its group's leader last read it */
	struct table pmus;   /* by type */
	const char *machine, *release, *cpuid, *hostname;
	uint64_t first_sample, last_sample; /* times, or 0 if not recorded */
	uint32_t cache_line;
	struct dws_cache_model data_cache; /* the first-level data cache */
	bool part_of_folder;
	bool has_off_cpu;
	struct clock clock;
};

/* events.c */
/* Returns false if @attr is too short to be a perf_event_attr. */
bool header_add_event(struct header *header, struct reader attr, struct reader ids);
void header_name_event(struct header *header, struct event *event, const char *name);
void header_name_pmu(struct header *header, uint32_t type, const char *name);
enum pmu header_pmu(const struct header *header, const struct event *event);
/* NULL for an unknown id. */
struct event *header_event(const struct header *header, uint64_t id);

/* header.c */
/* Reads the records that replace the header in a pipe, and ignores all others. */
void header_read_record(struct header *header, struct record record);
void header_free(struct header *header);

/* Where the parts of a file lie. */
struct file_layout {
	uint64_t data_start, data_end;
	bool unfinished; /* perf ended before it wrote the data's size and the feature sections */
	bool cut_short;
	struct reader build_ids;
};

/*
 * Reads the header of a recording that is not in pipe mode. Returns NULL, or a text that says
 * what is wrong.
 */
const char *header_read_file(struct header *header, struct reader file, struct file_layout *layout);

#endif
