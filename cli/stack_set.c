// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Numbers the frames of a recording, and sums up the samples that have the same ones. */
#include "cli/stack_set.h"

#include <errno.h>
#include <string.h>

static uint64_t key_of_frame(const struct set_frame *frame)
{
	uint64_t key = hash_number((uintptr_t)frame->symbol, (uintptr_t)frame->object);

	if (frame->file)
		key = hash_number(hash_number(key, (uintptr_t)frame->file), frame->line);
	return frame->address ? hash_number(key + frame->inlined, frame->address) : key;
}

int stack_set_add_frame(const struct dws_site *site, void *context)
{
	struct stack_set *set = context;
	struct set_frame frame = {
		.symbol = site->symbol,
		.object = site->object,
		.file = site->file,
		.line = site->line,
		.inlined = site->inlined,
		.number = (uint32_t)set->frames.count,
	};
	const struct set_frame *kept;

	if (set->keeps_addresses)
		frame.address = (site->path ? site->elf_address : site->address) - site->is_return;
	frame.key = key_of_frame(&frame);
	kept = table_find(&set->frame_table, frame.key);
	if (!kept) {
		kept = arena_copy(&set->arena, &frame, sizeof(frame));
		if (!kept || !table_add(&set->frame_table, &kept->key) ||
		    !vec_push(&set->frames, kept))
			return -ENOMEM;
	}
	set->hash = hash_number(set->hash, frame.key);
	return vec_push(&set->numbers, kept->number) ? 0 : -ENOMEM;
}

static struct set_stack *add_stack(struct stack_set *set, uint64_t key,
				   const struct dws_recorded_sample *sample)
{
	struct set_stack *stack = arena_new(&set->arena, struct set_stack, 1);
	const uint32_t *frames =
		arena_copy(&set->arena, set->numbers.at, set->numbers.count * sizeof(*frames));

	if (!stack || !frames)
		return NULL;
	*stack = (struct set_stack){ key, sample->event, sample->comm, .count = set->numbers.count,
				     .frames = frames };
	return table_add(&set->stack_table, &stack->key) && vec_push(&set->stacks, stack) ? stack :
											    NULL;
}

int stack_set_count(struct stack_set *set, const struct dws_recorded_sample *sample,
		    uint64_t weight)
{
	uint64_t key =
		hash_number(hash_number(set->hash, (uintptr_t)sample->comm), sample->event->index);
	struct set_stack *stack = table_find(&set->stack_table, key) ?: add_stack(set, key, sample);

	set->numbers.count = 0;
	set->hash = 0;
	if (!stack)
		return -ENOMEM;
	stack->samples += sample->count;
	stack->weight += weight;
	set->first_time = set->first_time ?: sample->time;
	set->last_time = max(set->last_time, sample->time);
	return 0;
}

void stack_set_free(struct stack_set *set)
{
	table_free(&set->frame_table);
	table_free(&set->stack_table);
	vec_free(&set->frames);
	vec_free(&set->stacks);
	vec_free(&set->numbers);
	arena_free(&set->arena);
}
