/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Writes an exact profile as a perf.data, in which a sample's period is an instruction's count. */
#ifndef HARNESS_PROFILE_PERF_DATA_H
#define HARNESS_PROFILE_PERF_DATA_H

#include "harness/profile/binary.h"
#include "harness/profile/counts.h"

struct mapping {
	const struct binary *binary;
	uint64_t start, end, offset;
};

struct perf_data {
	/* The caller sets these. Without a kernel's release, the profile is of a program. */
	const struct arch *arch;
	struct geometry cache;
	const char *release;
	/* The caller keeps these up to date for the records that follow. */
	int32_t pid, tid;
	uint64_t time;

	uint64_t accesses, misses;
	GByteArray *records;
	/* const struct binary * */
	GPtrArray *binaries;
};

void perf_data_begin(struct perf_data *data);
void perf_data_name_thread(struct perf_data *data, const char *comm);
void perf_data_map(struct perf_data *data, const struct mapping *mapping);

enum sample_flag {
	SAMPLE_IN_KERNEL = 1,
	/* Give the data address, if all accesses had the same. */
	SAMPLE_ADDRESSED = 2,
};

void perf_data_add(struct perf_data *data, const struct count *count, unsigned int flags);
/* Writes the file, and frees the records. */
void perf_data_end(struct perf_data *data, const char *path);
/* Describes the totals and the simulated cache in one line. */
const char *perf_data_summary(const struct perf_data *data);

#endif
