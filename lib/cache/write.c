// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Turns the digests of a file into the records of an entry. */
#include "lib/cache/cache.h"
#include "lib/cache/format.h"

struct entry_writer {
	byte_vec *out;
	struct table types, verdicts; /* the record number of each, plus 1 */
	VEC(size_t) numbers;	      /* the numbers of one digest's verdicts, plus 1 */
	bool failed;
};

static void put_number(struct entry_writer *writer, uint64_t number)
{
	writer->failed |= !append_uleb128(writer->out, number);
}

static void put_text(struct entry_writer *writer, const char *text)
{
	put_number(writer, text != NULL);
	writer->failed |= text && !append_bytes(writer->out, text, strlen(text) + 1);
}

static void put_range(struct entry_writer *writer, uint64_t start, uint64_t end)
{
	put_number(writer, start);
	put_number(writer, end - start);
}

/* 0 if @key has no record yet. */
static size_t number_in(const struct table *table, uint64_t key)
{
	return (uintptr_t)table_find(table, key);
}

static size_t give_number(struct entry_writer *writer, struct table *table, uint64_t key)
{
	writer->failed |= !table_put(table, key, (const void *)(uintptr_t)(table->count + 1));
	return table->count;
}

static void put_lines(struct entry_writer *writer, const struct lines *lines)
{
	vec_for_each(unit, &lines->units) {
		put_number(writer, ENTRY_LINE_UNIT);
		put_number(writer, unit->offset);
		put_text(writer, unit->folder);
	}
	vec_for_each(range, &lines->ranges) {
		put_number(writer, ENTRY_LINE_RANGE);
		put_range(writer, range->start, range->end);
		put_number(writer, range->unit);
	}
}

static void put_member(struct entry_writer *writer, const struct member *member)
{
	put_text(writer, member->name);
	put_number(writer, number_in(&writer->types, member->type->id) - 1);
	put_number(writer, member->offset);
	put_number(writer, member->size);
	put_number(writer, member->bit_offset);
	put_number(writer, member->bit_size);
}

static void put_type(struct entry_writer *writer, const struct type *type, unsigned int depth)
{
	if (writer->failed || number_in(&writer->types, type->id))
		return;
	writer->failed = depth == ENTRY_MAX_DEPTH;
	if (type_is_derived(type))
		put_type(writer, type->target, depth + 1);
	for (uint32_t i = 0; i < type->member_count; i++)
		put_type(writer, type->members[i].type, depth + 1);
	put_number(writer, ENTRY_TYPE);
	put_number(writer, type->kind);
	put_number(writer, type->size);
	put_number(writer, type->extends);
	put_number(writer, type->id);
	put_number(writer, type->name_hash);
	put_number(writer, type->likeness);
	put_text(writer, type->name);
	if (type_is_derived(type))
		put_number(writer, number_in(&writer->types, type->target->id) - 1);
	if (type->kind == TYPE_ARRAY)
		put_number(writer, type->dimension.count);
	put_number(writer, type->member_count);
	for (uint32_t i = 0; i < type->member_count; i++)
		put_member(writer, &type->members[i]);
	give_number(writer, &writer->types, type->id);
}

static void put_reading(struct entry_writer *writer, const struct verdict_reading *reading)
{
	put_number(writer, number_in(&writer->types, reading->type->id) - 1);
	put_number(writer, reading->offset);
	put_text(writer, reading->member);
}

/* Returns the verdict's record number, plus 1. */
static size_t put_verdict(struct entry_writer *writer, const struct verdict *verdict)
{
	for (unsigned int i = 0; i < verdict->reading_count; i++)
		put_type(writer, verdict->readings[i].type, 0);
	if (verdict->holder.type)
		put_type(writer, verdict->holder.type, 0);
	put_number(writer, ENTRY_VERDICT);
	put_number(writer, verdict->reading_count);
	put_number(writer, verdict->kind);
	put_number(writer, verdict->size);
	put_text(writer, verdict->reason);
	put_text(writer, verdict->from);
	put_number(writer, verdict->stride);
	put_number(writer, verdict->holder.type != NULL);
	if (verdict->holder.type)
		put_reading(writer, &verdict->holder);
	for (unsigned int i = 0; i < verdict->reading_count; i++)
		put_reading(writer, &verdict->readings[i]);
	return give_number(writer, &writer->verdicts, verdict->key);
}

static void put_digest(struct entry_writer *writer, const struct digest *digest)
{
	uint64_t pc = 0;

	writer->failed = writer->failed || !vec_reserve(&writer->numbers, digest->accesses.count);
	if (writer->failed)
		return;
	for (size_t i = 0; i < digest->accesses.count; i++) {
		const struct verdict *verdict = digest->accesses.at[i].verdict;

		writer->numbers.at[i] =
			number_in(&writer->verdicts, verdict->key) ?: put_verdict(writer, verdict);
	}
	put_number(writer, ENTRY_DIGEST);
	put_number(writer, digest->key);
	put_number(writer, digest->parts.count);
	vec_for_each(part, &digest->parts)
		put_range(writer, part->start, part->end);
	put_number(writer, digest->accesses.count);
	for (size_t i = 0; i < digest->accesses.count; pc = digest->accesses.at[i++].pc) {
		put_number(writer, digest->accesses.at[i].pc - pc);
		put_number(writer, writer->numbers.at[i] - 1);
	}
	put_number(writer, digest->calls.size);
	writer->failed |= !append_bytes(writer->out, digest->calls.at, digest->calls.size);
}

static void put_point(struct entry_writer *writer, const struct point *point)
{
	const struct landing *landing = &point->landing;

	put_number(writer, ENTRY_POINT);
	put_number(writer, landing->pc);
	put_number(writer, point->status);
	if (point->status == POINT_OUTSIDE_CODE)
		return;
	put_number(writer, point->digest->number);
	put_number(writer, point->part_end - landing->pc);
	put_number(writer, landing->preceding);
	if (landing->preceding == PRECEDING_FOUND)
		put_number(writer, landing->pc - landing->access);
}

static void put_peers(struct entry_writer *writer, const struct peers *peers)
{
	size_t count = 0;

	vec_for_each(use, &peers->uses)
		count += use->consulted;
	put_number(writer, ENTRY_PEERS);
	put_number(writer, cache_key_of_peers(peers));
	put_number(writer, count);
	vec_for_each(use, &peers->uses)
		if (use->consulted)
			put_number(writer, (uint64_t)(use - peers->uses.at));
}

bool records_write(const struct digests *digests, byte_vec *records)
{
	struct entry_writer writer = { .out = records };

	if (digests->object->peers.listed)
		put_peers(&writer, &digests->object->peers);
	put_lines(&writer, &digests->object->lines);
	vec_for_each(name, &digests->object->inlined.names.all) {
		put_number(&writer, ENTRY_INLINE_NAME);
		put_text(&writer, name->raw);
	}
	vec_for_each(digest, &digests->all)
		put_digest(&writer, *digest);
	for (size_t i = 0; i < digests->answered; i++)
		put_point(&writer, digests->points.at[i]);
	vec_for_each(alias, &digests->aliases) {
		put_number(&writer, ENTRY_ALIAS);
		put_number(&writer, alias->type_id);
		put_text(&writer, alias->name);
	}
	table_free(&writer.types);
	table_free(&writer.verdicts);
	vec_free(&writer.numbers);
	return !writer.failed;
}
