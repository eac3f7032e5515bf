// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Finds false sharing: one CPU writes some bytes of a cache line while another uses other bytes of
 * it. It goes by real addresses, so that two CPUs with an object each do not count.
 */
#include "lib/report/report.h"

/* At most this many users of one cache line are compared. */
#define MAX_USERS 128
/* Samples are sparse, so two uses that are this close count as simultaneous. */
#define SLACK_NS 10000000

/* This is twice the number of samples in a batch. */
#define LINE_SLOTS 65536

/* The lines of a batch that have one hash. */
struct line_slot {
	int32_t tid, cpu; /* of any of their samples */
	bool used, mixed, written;
};

/* The samples of one thread on one CPU at one address. */
struct user {
	const struct addressed_sample *first;
	uint64_t last_time;
	uint64_t writes;
	bool hitm;
};

bool sample_writes(const struct addressed_sample *sample)
{
	return sample->tally.memory.op == DWS_MEMORY_STORE || sample->tally.target->stores;
}

static int by_user(const struct addressed_sample *a, const struct addressed_sample *b)
{
	return compare(a->space, b->space)	       ?:
		       compare(a->address, b->address) ?:
		       compare(a->tid, b->tid)	       ?:
		       compare(a->cpu, b->cpu)	       ?:
		       compare(a->tally.target->key, b->tally.target->key);
}

static int by_user_and_time(const void *left, const void *right)
{
	const struct addressed_sample *a = left, *b = right;

	return by_user(a, b) ?: compare(a->time, b->time);
}

/* A thread that moves to another CPU does not contend with itself, unless the caches say so. */
static bool run_apart(const struct user *a, const struct user *b)
{
	bool one_thread = a->first->tid == b->first->tid && a->first->tid > 0;

	if (a->first->cpu < 0 || b->first->cpu < 0)
		return a->first->tid != b->first->tid;
	return a->first->cpu != b->first->cpu && (!one_thread || a->hitm || b->hitm);
}

static bool ends_before(const struct user *a, const struct user *b)
{
	return b->first->address > a->first->address &&
	       b->first->address - a->first->address >= (a->first->tally.target->size ?: 1);
}

static bool meet(const struct user *a, const struct user *b)
{
	return run_apart(a, b) && a->first->time <= b->last_time + SLACK_NS &&
	       b->first->time <= a->last_time + SLACK_NS;
}

bool run_at_once(const struct addressed_sample *a, const struct addressed_sample *b)
{
	return meet(&(struct user){ a, .last_time = a->time },
		    &(struct user){ b, .last_time = b->time });
}

/* The loads and the stores of a member, and all of an array's elements, are one party. */
static uint64_t hash_party(uint64_t hash, const struct target *target)
{
	return hash_name(hash_number(hash, target->reason ? 0 : target->links->type->key),
			 target->member);
}

static void add_conflict(struct dws_report *report, const struct user *writer,
			 const struct user *other)
{
	struct target *written = writer->first->tally.target, *used = other->first->tally.target;
	struct conflict entry = { hash_party(hash_party(0, written), used), written,
				  .other = used };
	struct conflict *conflict = table_find(&report->conflict_table, entry.key);

	if (written->reason && used->reason)
		return;
	written->contended = !written->reason;
	used->contended = !used->reason;
	if (!conflict) {
		conflict = report_intern(report, &report->conflict_table, &entry, sizeof(entry));
		if (!conflict)
			return;
		report_push(report, &report->conflicts, conflict);
	}
	if (conflict->last_writer != report->writers)
		conflict->sharing.writes += writer->writes;
	conflict->last_writer = report->writers;
}

static void compare_users(struct dws_report *report, const struct user *users, size_t count)
{
	for (const struct user *writer = users; writer < users + count; writer++) {
		report->writers++;
		for (const struct user *other = users; writer->writes && other < users + count;
		     other++) {
			if (!meet(writer, other))
				continue;
			report_add_rivalry(report, writer->first, other->first);
			if (ends_before(writer, other) || ends_before(other, writer))
				add_conflict(report, writer, other);
		}
	}
}

static struct line_slot *slot_of(struct line_slot *slots, const struct addressed_sample *sample,
				 uint32_t line)
{
	return &slots[hash_number(hash_number(0, sample->space), sample->address / line) %
		      LINE_SLOTS];
}

/* Most lines have one thread or no write. Dropping those costs far less than sorting them. */
static void drop_unshared(struct dws_report *report, uint32_t line)
{
	cleanup_free struct line_slot *slots = calloc(LINE_SLOTS, sizeof(*slots));
	size_t kept = 0;

	report->arena.failed |= !slots;
	if (!slots)
		return;
	vec_for_each(sample, &report->batch) {
		struct line_slot *slot = slot_of(slots, sample, line);

		slot->mixed |= slot->used && (slot->tid != sample->tid || slot->cpu != sample->cpu);
		slot->written |= sample_writes(sample);
		slot->used = true;
		slot->tid = sample->tid;
		slot->cpu = sample->cpu;
	}
	vec_for_each(sample, &report->batch) {
		const struct line_slot *slot = slot_of(slots, sample, line);

		if (slot->mixed && slot->written)
			report->batch.at[kept++] = *sample;
	}
	report->batch.count = kept;
}

void report_find_sharing(struct dws_report *report)
{
	uint32_t line = dws_report_cache_line(report);
	struct user users[MAX_USERS], *last;
	size_t count = 0;

	if (!report->batch.count)
		return;
	report_watch_objects(report);
	drop_unshared(report, line);
	vec_sort(&report->batch, by_user_and_time);
	vec_for_each(sample, &report->batch) {
		/* Threads that fault on a new page have not yet met in its lines. */
		if (sample->kind == DWS_EVENT_PAGE_FAULT)
			continue;
		if (count && (users->first->space != sample->space ||
			      users->first->address / line != sample->address / line)) {
			compare_users(report, users, count);
			count = 0;
		}
		if (!count || by_user(users[count - 1].first, sample)) {
			if (count == MAX_USERS)
				continue;
			users[count++] = (struct user){ .first = sample };
		}
		last = &users[count - 1];
		last->last_time = sample->time;
		last->writes += sample_writes(sample) ? sample->tally.samples : 0;
		last->hitm |= sample->tally.memory.snoop >= DWS_SNOOP_HITM;
	}
	compare_users(report, users, count);
}

/*
 * Fills @sharing. A party inside an object of @type is named relative to that object. Returns false
 * if @type is given and neither party lies in one.
 */
static bool describe(struct dws_report *report, const struct conflict *conflict,
		     const struct sampled_type *type, struct dws_sharing *sharing)
{
	const struct link *written = type ? target_link(conflict->written, type) : NULL;
	const struct link *other = type ? target_link(conflict->other, type) : NULL;
	const struct link *flagged = written ?: other;

	written = written ?: conflict->written->links;
	other = other ?: conflict->other->links;
	if (!type)
		flagged = written ?: other;
	if (!flagged)
		return false;
	*sharing = (struct dws_sharing){
		.type = written ? written->type->name : NULL,
		.member = written ? members_from(&report->arena, conflict->written, written) : NULL,
		.other_type = other ? other->type->name : NULL,
		.other_member = other ? members_from(&report->arena, conflict->other, other) : NULL,
		.cache_line = flagged->offset / dws_report_cache_line(report),
		.writes = conflict->sharing.writes,
	};
	return true;
}

static int by_writes(const void *left, const void *right)
{
	const struct conflict *a = *(void *const *)left, *b = *(void *const *)right;

	return compare(b->sharing.writes, a->sharing.writes) ?: compare(a->key, b->key);
}

void report_sort_sharing(struct dws_report *report)
{
	vec_sort(&report->conflicts, by_writes);
	vec_for_each(conflict, &report->conflicts)
		describe(report, *conflict, NULL, &(*conflict)->sharing);
}

const struct dws_sharing *dws_report_sharing(const struct dws_report *report, size_t nth)
{
	return nth < report->conflicts.count ? &report->conflicts.at[nth]->sharing : NULL;
}

void layout_add_sharing(struct dws_report *report, const struct sampled_type *type,
			struct dws_layout *layout)
{
	const struct dws_sharing **list =
		arena_new(&report->arena, const struct dws_sharing *, report->conflicts.count + 1);
	struct dws_sharing sharing;

	vec_for_each(conflict, &report->conflicts)
		if (list && describe(report, *conflict, type, &sharing))
			list[layout->sharing_count++] =
				arena_copy(&report->arena, &sharing, sizeof(sharing));
	layout->sharing = list;
}
