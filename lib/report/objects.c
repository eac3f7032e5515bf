// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Notes what data addresses tell of the objects: where in a cache line they start, and which of
 * their parts two CPUs use at once. Unlike false sharing, that includes parts in different lines,
 * which a new order must not bring together.
 */
#include "lib/report/report.h"

#define MAX_RIVALRIES 65536
/* A sample is compared with at most this many of the latest users of its object. */
#define MAX_USERS 32

/* Lists of a batch's samples, by the hash of their object. Each entry is an index plus 1, or 0. */
struct users {
	uint16_t latest[UINT16_MAX + 1];
	uint16_t earlier[UINT16_MAX];
};

void report_add_rivalry(struct dws_report *report, const struct addressed_sample *writer,
			const struct addressed_sample *other)
{
	struct rivalry entry = { .written = writer->tally.target,
				 .other = other->tally.target,
				 .distance = (int64_t)(other->address - writer->address),
				 .next = report->rivalries };
	struct table *table = &report->rivalry_table;

	entry.key = hash_number(hash_number(entry.written->key, entry.other->key),
				(uint64_t)entry.distance);
	table->arena = &report->arena;
	if (!entry.written->reason && !entry.other->reason && table->count < MAX_RIVALRIES &&
	    !table_find(table, entry.key))
		report->rivalries = report_intern(report, table, &entry, sizeof(entry));
}

const struct link *first_exact_link(const struct target *target)
{
	const struct link *link = target->links + target->depth;

	while (link > target->links && link[-1].index != LINK_ELEMENT)
		link--;
	return link;
}

static void count_start(struct dws_report *report, struct sampled_type *type, uint64_t address)
{
	uint32_t line = dws_report_cache_line(report);

	/* A recording in a pipe may tell the size of a line late. */
	if (type->starts.count != line) {
		type->starts.at = arena_new(&report->arena, uint64_t, line);
		type->starts.count = type->starts.at ? line : 0;
	}
	if (type->starts.count)
		type->starts.at[address % line]++;
}

/* An exact profile has addresses only where they never vary, so those would mislead. */
static void count_starts(struct dws_report *report, const struct addressed_sample *sample)
{
	const struct target *target = sample->tally.target;

	if (dws_recording_event(report->recording, sample->tally.event)->exact)
		return;
	for (const struct link *link = first_exact_link(target);
	     link < target->links + target->depth; link++)
		if (link->type)
			count_start(report, link->type, sample->address - link->offset);
}

static uint64_t object_start(const struct addressed_sample *sample)
{
	return sample->address - first_exact_link(sample->tally.target)->offset;
}

static void meet(struct dws_report *report, const struct addressed_sample *a,
		 const struct addressed_sample *b)
{
	if (a->space != b->space || !run_at_once(a, b) || object_start(a) != object_start(b))
		return;
	if (sample_writes(a))
		report_add_rivalry(report, a, b);
	if (sample_writes(b))
		report_add_rivalry(report, b, a);
}

/* Compares the @nth sample with the latest users of its object, and then adds it to them. */
static void meet_users(struct dws_report *report, struct users *users, uint16_t nth)
{
	const struct addressed_sample *sample = &report->batch.at[nth];
	uint64_t hash = hash_number(hash_number(0, sample->space), object_start(sample));
	uint16_t *latest = &users->latest[hash % ARRAY_SIZE(users->latest)], *link = latest;

	for (unsigned int steps = 0; *link && steps < MAX_USERS; steps++) {
		const struct addressed_sample *user = &report->batch.at[*link - 1];

		if (user->tid == sample->tid && user->cpu == sample->cpu &&
		    user->tally.target == sample->tally.target) {
			*link = users->earlier[*link - 1];
			break;
		}
		meet(report, user, sample);
		link = &users->earlier[*link - 1];
	}
	users->earlier[nth] = *latest;
	*latest = nth + 1;
}

static bool has_true_address(const struct addressed_sample *sample)
{
	const struct sampled_file *file = sample->tally.code->file;

	return sample->kind != DWS_EVENT_PAGE_FAULT ||
	       (file && file->object && !file->object->image.arch->faults_by_page);
}

void report_watch_objects(struct dws_report *report)
{
	cleanup_free struct users *users = calloc(1, sizeof(*users));

	report->arena.failed |= !users;
	for (uint16_t i = 0; users && i < min(report->batch.count, UINT16_MAX); i++) {
		const struct addressed_sample *sample = &report->batch.at[i];
		const struct target *target = sample->tally.target;

		if (target->reason || !first_exact_link(target)->type || !has_true_address(sample))
			continue;
		count_starts(report, sample);
		if (sample->kind != DWS_EVENT_PAGE_FAULT)
			meet_users(report, users, i);
	}
}
