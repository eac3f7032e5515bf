// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reduces the row of an access to what a report needs, and stores each such verdict once. */
#include "lib/digest/digest.h"

#include "lib/infer/domain/value.h"

uint64_t verdict_key(const struct verdict *verdict)
{
	uint64_t key = hash_number(HASH_START, (uint64_t)verdict->size << 8 | verdict->kind);

	key = hash_string(hash_string(key, verdict->reason ?: ""), verdict->from ?: "");
	for (unsigned int i = 0; i < verdict->reading_count; i++) {
		const struct verdict_reading *reading = &verdict->readings[i];

		key = hash_number(hash_number(key, reading->type->id), reading->offset);
		key = hash_string(key, reading->member);
	}
	return key;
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
	for (unsigned int i = 0; i < count; i++) {
		const struct dws_answer *answer = row->answers[i];

		verdict->readings[i] =
			(struct verdict_reading){ answer_type(answer), answer->offset,
						  answer->member_count ? answer->members[0] : "" };
	}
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

	key = hash_number(key, (uintptr_t)row->from);
	for (unsigned int i = 0; i < row->answer_count; i++)
		key = hash_number(key, (uintptr_t)row->answers[i]);
	verdict = table_find(&digester->verdicts, key);
	if (verdict)
		return verdict;
	verdict = new_verdict(&digester->arena, row, sketched);
	return verdict && table_put(&digester->verdicts, key, verdict) ? verdict : NULL;
}
