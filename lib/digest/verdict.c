// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reduces the row of an access to what a report needs, and stores each such verdict once. */
#include "lib/digest/digest.h"

#include "lib/infer/domain/value.h"

static uint64_t hash_reading(uint64_t key, const struct verdict_reading *reading)
{
	key = hash_number(hash_number(key, reading->type->id), reading->offset);
	return hash_string(key, reading->member);
}

uint64_t verdict_key(const struct verdict *verdict)
{
	uint64_t key = hash_number(HASH_START, (uint64_t)verdict->size << 8 | verdict->kind);

	key = hash_string(hash_string(key, verdict->reason ?: ""), verdict->from ?: "");
	key = hash_number(key, verdict->stride);
	for (unsigned int i = 0; i < verdict->reading_count; i++)
		key = hash_reading(key, &verdict->readings[i]);
	return verdict->holder.type ? hash_reading(key, &verdict->holder) : key;
}

/* Candidates that differ only in the member leave no doubt of the type and the cache line. */
static bool agree_on_place(const struct row *row)
{
	for (unsigned int i = 1; i < row->answer_count; i++)
		if (row->answers[i]->type_id != row->answers[0]->type_id ||
		    row->answers[i]->offset != row->answers[0]->offset)
			return false;
	return row->answer_count > 0;
}

static const char *reason_of(const struct row *row, bool sketched)
{
	if (sketched)
		return REASON_NOT_ANALYSED;
	return row->status == DWS_STATUS_UNKNOWN ? reason_name(row->reason) :
						   dws_status_name(row->status);
}

static struct verdict_reading reading_of(const struct dws_answer *answer)
{
	return (struct verdict_reading){ answer_type(answer), answer->offset,
					 answer->member_count ? answer->members[0] : "" };
}

static struct verdict *new_verdict(struct arena *arena, const struct row *row, bool sketched)
{
	uint8_t count = agree_on_place(row) ? row->answer_count : 0;
	struct verdict *verdict =
		arena_alloc(arena, 1, sizeof(*verdict) + count * sizeof(*verdict->readings));

	if (!verdict)
		return NULL;
	verdict->reason = count ? NULL : reason_of(row, sketched);
	verdict->from = row->from;
	verdict->size = row->size;
	verdict->kind = row->kind;
	verdict->reading_count = count;
	verdict->stride = row->stride;
	if (row->holder)
		verdict->holder = reading_of(row->holder);
	for (unsigned int i = 0; i < count; i++)
		verdict->readings[i] = reading_of(row->answers[i]);
	verdict->key = verdict_key(verdict);
	return verdict;
}

/* A thread stores each answer once, so its address stands for it. */
const struct verdict *verdict_of_row(struct digester *digester, const struct row *row,
				     bool sketched)
{
	uint64_t key = hash_number(HASH_START, (uint64_t)row->size << 24 | row->kind << 16 |
						       row->status << 8 | row->reason);
	const struct verdict *verdict;

	key = hash_number(hash_number(key, (uintptr_t)row->from), (uintptr_t)row->holder);
	key = hash_number(key, row->stride);
	for (unsigned int i = 0; i < row->answer_count; i++)
		key = hash_number(key, (uintptr_t)row->answers[i]);
	verdict = table_find(&digester->verdicts, key);
	if (verdict)
		return verdict;
	verdict = new_verdict(&digester->arena, row, sketched);
	return verdict && table_put(&digester->verdicts, key, verdict) ? verdict : NULL;
}
