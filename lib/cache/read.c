// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Turns the records of an entry into digests. The checksum vouches for the answers. This file makes
 * sure that no input at all can lead a report out of bounds or into a loop.
 */
#include "lib/cache/format.h"

struct stored_type {
	const struct type *type;
	unsigned int depth;
};

struct entry_reader {
	struct reader in; /* Its overrun flag stands for any failure. */
	struct digests *digests;
	struct arena *arena;
	VEC(struct stored_type) types;
	VEC(const struct verdict *) verdicts;
};

/* Ends the reading unless @holds is set, and returns @holds. */
static bool require(struct entry_reader *reader, bool holds)
{
	if (!holds)
		read_bytes(&reader->in, UINT64_MAX);
	return holds;
}

static uint64_t get_number(struct entry_reader *reader)
{
	return read_uleb128(&reader->in);
}

/* Reads a number that must not exceed @most. Returns 0 on a failure. */
static uint64_t get_up_to(struct entry_reader *reader, uint64_t most)
{
	uint64_t number = get_number(reader);

	return require(reader, number <= most) ? number : 0;
}

/* Each item of a list takes at least a byte. */
static size_t get_count(struct entry_reader *reader)
{
	return (size_t)get_up_to(reader, min(reader->in.left, UINT32_MAX));
}

/* The item of @vec that the next number refers to; or NULL. */
#define get_item(reader, vec)                                                         \
	({                                                                            \
		uint64_t number_ = get_number(reader);                                \
		require(reader, number_ < (vec)->count) ? &(vec)->at[number_] : NULL; \
	})

static const char *get_text(struct entry_reader *reader)
{
	return get_up_to(reader, 1) ? read_text(&reader->in) : NULL;
}

static struct range get_range(struct entry_reader *reader)
{
	uint64_t start = get_number(reader);

	return (struct range){ start, start + get_up_to(reader, UINT64_MAX - start) };
}

static void get_line_unit(struct entry_reader *reader)
{
	struct line_unit unit = { .offset = get_number(reader) };

	unit.folder = get_text(reader);
	require(reader, vec_push(&reader->digests->object->lines.units, unit));
}

static void get_line_range(struct entry_reader *reader)
{
	struct lines *lines = &reader->digests->object->lines;
	struct range range = get_range(reader);
	const struct line_unit *unit = get_item(reader, &lines->units);

	require(reader,
		unit && vec_push(&lines->ranges,
				 (struct unit_range){ range.start, range.end,
						      (uint32_t)(unit - lines->units.at) }));
}

static void get_inline_name(struct entry_reader *reader)
{
	struct inline_name name = { .raw = get_text(reader) };

	require(reader, name.raw && vec_push(&reader->digests->object->inlined.names.all, name));
}

/*
 * Reads a reference to an earlier type, and raises *@depth above that type's depth. Returns void
 * on a failure.
 */
static const struct type *get_earlier_type(struct entry_reader *reader, unsigned int *depth)
{
	const struct stored_type *stored = get_item(reader, &reader->types);

	if (!stored)
		return &void_type;
	*depth = max(*depth, stored->depth + 1);
	return stored->type;
}

static void get_members(struct entry_reader *reader, struct type *type, unsigned int *depth)
{
	size_t count = get_count(reader);
	struct member *members = arena_new(reader->arena, struct member, count);

	if (!require(reader, members))
		return;
	type->members = members;
	type->member_count = (uint32_t)count;
	for (struct member *member = members; member < members + count; member++) {
		member->name = get_text(reader);
		member->type = get_earlier_type(reader, depth);
		member->offset = get_up_to(reader, MAX_TYPE_SIZE);
		member->size = get_up_to(reader, MAX_TYPE_SIZE);
		member->bit_offset = (uint8_t)get_up_to(reader, UINT8_MAX);
		member->bit_size = (uint8_t)get_up_to(reader, UINT8_MAX);
	}
}

static void get_type(struct entry_reader *reader)
{
	struct type *type = arena_new(reader->arena, struct type, 1);
	unsigned int depth = 0;

	if (!require(reader, type))
		return;
	type->kind = (enum type_kind)get_up_to(reader, TYPE_UNION);
	type->size = get_up_to(reader, MAX_TYPE_SIZE);
	type->extends = get_up_to(reader, 1);
	type->id = get_number(reader);
	type->name_hash = get_number(reader);
	type->likeness = get_number(reader);
	type->name = get_text(reader);
	type->target = type_is_derived(type) ? get_earlier_type(reader, &depth) : &void_type;
	if (type->kind == TYPE_ARRAY)
		type->dimension.count = get_number(reader);
	get_members(reader, type, &depth);
	require(reader, (type->name || type->kind == TYPE_ARRAY || type->kind == TYPE_FUNCTION) &&
				depth < ENTRY_MAX_DEPTH &&
				vec_push(&reader->types, (struct stored_type){ type, depth }));
}

/* The command prints a reason as it is, since that is one of our own words. */
static bool is_word(const char *text)
{
	return text && !text[strspn(text, "abcdefghijklmnopqrstuvwxyz-")];
}

static bool get_reading(struct entry_reader *reader, struct verdict_reading *reading)
{
	reading->type = get_earlier_type(reader, &(unsigned int){ 0 });
	reading->offset = get_number(reader);
	reading->member = get_text(reader);
	return require(reader, reading->member);
}

static void get_verdict(struct entry_reader *reader)
{
	uint8_t count = (uint8_t)get_up_to(reader, MAX_FITS);
	struct verdict *verdict = arena_alloc(
		reader->arena, 1, sizeof(*verdict) + count * sizeof(*verdict->readings));

	if (!require(reader, verdict))
		return;
	verdict->reading_count = count;
	verdict->kind = (uint8_t)get_up_to(reader, DWS_ACCESS_UPDATE);
	verdict->size = (uint16_t)get_up_to(reader, UINT16_MAX);
	verdict->reason = get_text(reader);
	verdict->from = get_text(reader);
	verdict->stride = (uint32_t)get_up_to(reader, UINT32_MAX);
	if (get_up_to(reader, 1) && !get_reading(reader, &verdict->holder))
		return;
	for (unsigned int i = 0; i < count; i++)
		if (!get_reading(reader, &verdict->readings[i]))
			return;
	verdict->key = verdict_key(verdict);
	require(reader, (count ? !verdict->reason : is_word(verdict->reason)) &&
				vec_push(&reader->verdicts, verdict));
}

static void get_accesses(struct entry_reader *reader, struct digest *digest)
{
	size_t count = get_count(reader);
	struct digest_access *accesses = arena_new(reader->arena, struct digest_access, count);
	uint64_t pc = 0;

	if (!require(reader, accesses))
		return;
	digest->accesses = (struct access_list){ accesses, count };
	for (size_t i = 0; i < count; i++) {
		const struct verdict **verdict;

		pc += get_number(reader);
		verdict = get_item(reader, &reader->verdicts);
		if (!verdict)
			return;
		accesses[i] = (struct digest_access){ pc, *verdict };
	}
}

static void get_digest(struct entry_reader *reader)
{
	struct digest *digest = digest_of(reader->digests, get_number(reader));
	size_t count = get_count(reader);
	struct range *parts = arena_new(reader->arena, struct range, count);

	if (!require(reader, digest && !digest->parts.count && parts && count))
		return;
	digest->parts.at = parts;
	while (digest->parts.count < count)
		parts[digest->parts.count++] = get_range(reader);
	get_accesses(reader, digest);
	digest->calls.size = get_count(reader);
	digest->calls.at = read_bytes(&reader->in, digest->calls.size);
}

static void get_point(struct entry_reader *reader)
{
	struct point *point = point_of(reader->digests, get_number(reader));
	struct landing *landing;
	struct digest **digest;

	if (!require(reader, point && point->status == POINT_WAITING))
		return;
	landing = &point->landing;
	point->status = (enum point_status)get_up_to(reader, POINT_INSIDE_INSTRUCTION);
	if (!require(reader, point->status != POINT_WAITING) || point->status == POINT_OUTSIDE_CODE)
		return;
	digest = get_item(reader, &reader->digests->all);
	point->digest = digest ? *digest : NULL;
	point->part_end = landing->pc + get_number(reader);
	landing->preceding = (enum preceding)get_up_to(reader, PRECEDING_IN_DOUBT);
	if (landing->preceding == PRECEDING_FOUND)
		landing->access = landing->pc - get_number(reader);
	require(reader, point->part_end > landing->pc);
}

static void get_peers(struct entry_reader *reader)
{
	struct digests *digests = reader->digests;

	digests->peers_key = get_number(reader);
	for (size_t left = get_count(reader); left; left--)
		require(reader, vec_push(&digests->consulted, (size_t)get_number(reader)));
}

static void get_alias(struct entry_reader *reader)
{
	struct alias alias = { .type_id = get_number(reader) };

	alias.name = get_text(reader);
	require(reader, vec_push(&reader->digests->aliases, alias));
}

bool records_read(struct digests *digests, struct reader records)
{
	static void (*const getters[])(struct entry_reader *reader) = {
		[ENTRY_LINE_UNIT] = get_line_unit,
		[ENTRY_LINE_RANGE] = get_line_range,
		[ENTRY_TYPE] = get_type,
		[ENTRY_VERDICT] = get_verdict,
		[ENTRY_DIGEST] = get_digest,
		[ENTRY_POINT] = get_point,
		[ENTRY_PEERS] = get_peers,
		[ENTRY_ALIAS] = get_alias,
		[ENTRY_INLINE_NAME] = get_inline_name,
	};
	struct entry_reader reader = { records, digests, .arena = &digests->arena };

	while (reader.in.left)
		getters[get_up_to(&reader, ARRAY_SIZE(getters) - 1)](&reader);
	vec_free(&reader.types);
	vec_free(&reader.verdicts);
	digests->answered = digests->points.count;
	digests->object->lines.listed = true;
	return !reader.in.overrun;
}
