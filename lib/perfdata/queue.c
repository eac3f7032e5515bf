// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The queue of records, as a binary heap of linked runs. */
#include "lib/perfdata/queue.h"

#include <errno.h>

static bool is_before(const struct queue *queue, uint32_t one, uint32_t other)
{
	const struct queued *a = &queue->entries.at[one], *b = &queue->entries.at[other];

	return a->time != b->time ? a->time < b->time : a->serial < b->serial;
}

static void start_run(struct queue *queue, uint32_t index)
{
	uint32_t *heap = queue->heap.at;
	size_t at = queue->heap.count++;

	for (; at && is_before(queue, index, heap[(at - 1) / 2]); at = (at - 1) / 2)
		heap[at] = heap[(at - 1) / 2];
	heap[at] = index;
}

static void replace_first(struct queue *queue, uint32_t index)
{
	size_t count = queue->heap.count, at = 0;
	uint32_t *heap = queue->heap.at;

	for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
		if (child + 1 < count && is_before(queue, heap[child + 1], heap[child]))
			child++;
		if (!is_before(queue, heap[child], index))
			break;
		heap[at] = heap[child];
	}
	heap[at] = index;
}

static uint32_t take_free_entry(struct queue *queue)
{
	uint32_t index = queue->free - 1;

	if (!queue->free)
		return (uint32_t)queue->entries.count++;
	queue->free = queue->entries.at[index].next;
	return index;
}

int queue_add(struct queue *queue, const struct record *record, uint64_t time, uint32_t source,
	      bool copy)
{
	struct queued entry = {
		.time = time,
		.serial = queue->added,
		.body = record->body.at,
		.size = (uint32_t)record->body.left,
		.type = record->type,
		.source = source,
		.misc = record->misc,
		.copied = copy,
		.arrival = queue->arrival,
	};
	uint32_t index;

	if (queue->entries.count == UINT32_MAX ||
	    !vec_reserve(&queue->heap, queue->heap.count + 1) ||
	    !vec_reserve(&queue->entries, queue->entries.count + !queue->free))
		return -ENOMEM;
	if (copy) {
		uint8_t *body = malloc(entry.size ?: 1);

		if (!body)
			return -ENOMEM;
		entry.body = memcpy(body, record->body.at, entry.size);
	}
	index = take_free_entry(queue);
	queue->entries.at[index] = entry;
	if (queue->last && queue->entries.at[queue->last - 1].time <= time)
		queue->entries.at[queue->last - 1].next = index + 1;
	else
		start_run(queue, index);
	queue->last = index + 1;
	queue->added += sizeof(entry) + entry.size;
	queue->last_body = entry.body;
	return 0;
}

struct queued queue_take(struct queue *queue)
{
	uint32_t index = queue->heap.at[0];
	struct queued *entry = &queue->entries.at[index], first = *entry;

	replace_first(queue, first.next ? first.next - 1 : queue->heap.at[--queue->heap.count]);
	if (queue->last == index + 1)
		queue->last = 0;
	entry->copied = false;
	entry->next = queue->free;
	queue->free = index + 1;
	return first;
}

void queued_free(struct queued *entry)
{
	if (entry->copied)
		free((uint8_t *)entry->body);
	entry->copied = false;
}

void queue_free(struct queue *queue)
{
	vec_for_each(entry, &queue->entries)
		queued_free(entry);
	vec_free(&queue->entries);
	vec_free(&queue->heap);
}
