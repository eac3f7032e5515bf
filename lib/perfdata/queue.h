/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* A queue of records. The earliest comes out first, and records of equal time keep their order. */
#ifndef LIB_PERFDATA_QUEUE_H
#define LIB_PERFDATA_QUEUE_H

#include "lib/perfdata/format.h"
#include "util/vec.h"

struct queued {
	uint64_t time;
	uint64_t serial;
	const uint8_t *body;
	uint32_t size;
	uint32_t next; /* in its run, or among the free entries: an index plus 1, or 0 */
	uint32_t type;
	uint32_t source;
	uint16_t misc;
	bool copied;	  /* If set, the entry's owner frees @body. */
	uint32_t arrival; /* as in struct input */
};

/* Most records arrive in order. Those form linked runs, and the heap holds only each run's head. */
struct queue {
	VEC(struct queued) entries;
	VEC(uint32_t) heap;  /* indexes of @entries */
	uint32_t free, last; /* as @next: the first free entry, and the newest if still queued */
	uint64_t added;	     /* bytes added so far, with entries; also the next serial number */
	const uint8_t *last_body; /* of the record that was added last */
	uint32_t arrival;	  /* the value for the next entry that is added */
};

/* With @copy, the record need not outlive the call. Fails with -ENOMEM. */
must_check int queue_add(struct queue *queue, const struct record *record, uint64_t time,
			 uint32_t source, bool copy);

/* The entry that comes out next, or NULL. */
static inline const struct queued *queue_first(const struct queue *queue)
{
	return queue->heap.count ? &queue->entries.at[queue->heap.at[0]] : NULL;
}

/* Removes and returns the earliest entry. The queue must not be empty. */
struct queued queue_take(struct queue *queue);
void queued_free(struct queued *entry);
void queue_free(struct queue *queue);

#endif
