// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * A report takes two threads for false sharing if their samples have neighbouring addresses and
 * nearly the same time. So each phase has a second of its own, in which all its samples lie.
 */
#include "harness/profile/threads.h"

#define PHASE_NANOSECONDS 1000000000
/* Fewer accesses than this, such as those that set an object up, are no contention. */
#define MIN_CONTENDING 1000

static struct mapping mapping_of(const struct counts *counts, uint32_t nth)
{
	const struct region *region = &counts->index->regions[nth];
	const char *path = counts->index->names + region->name;
	struct mapping mapping = { NULL, region->start, region->end, region->offset };

	if (!*path)
		mapping.binary = binary_named(NO_FILE, false);
	else if (region->identity == file_identity(path))
		mapping.binary = binary_keep(path);
	else
		mapping.binary = binary_named(format("%s (deleted)", path), false);
	return mapping;
}

/* Another library may have had the same addresses, so each region is mapped before its samples. */
static void record_thread(const struct counts *counts, const struct thread_counts *thread,
			  bool is_alone, struct perf_data *data)
{
	const struct count *all = (const struct count *)thread->counts->data;

	data->pid = thread->header.pid;
	data->tid = thread->header.tid;
	perf_data_name_thread(data, thread->header.comm);
	for (guint i = 0; i < thread->counts->len; i++) {
		if (!i || all[i].site.region != all[i - 1].site.region) {
			struct mapping mapping = mapping_of(counts, all[i].site.region);

			perf_data_map(data, &mapping);
		}
		perf_data_add(data, &all[i],
			      is_alone || all[i].counter.accesses >= MIN_CONTENDING ?
				      SAMPLE_ADDRESSED :
				      0);
	}
}

static bool in_same_phase(const GPtrArray *threads, guint first, guint second)
{
	const struct thread_counts *a, *b;

	if (first >= threads->len || second >= threads->len)
		return false;
	a = threads->pdata[first];
	b = threads->pdata[second];
	return a->header.pid == b->header.pid && a->header.phase == b->header.phase;
}

void threads_record(const struct counts *counts, struct perf_data *data)
{
	g_autoptr(GPtrArray) threads = counts_read(counts);

	for (guint i = 0; i < threads->len; i++) {
		bool is_first = !in_same_phase(threads, i - 1, i);

		if (is_first)
			data->time += PHASE_NANOSECONDS - data->time % PHASE_NANOSECONDS;
		record_thread(counts, threads->pdata[i],
			      is_first && !in_same_phase(threads, i, i + 1), data);
	}
}
