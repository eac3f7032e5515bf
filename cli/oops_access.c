// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Names the member that a bad access was for, and the kind of pointer that it went through. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

#include "cli/oops.h"

#define MAX_ERRNO 4095
#define MAX_PATHS_SHOWN 3
/* How far from a poison value an address may be, by the offset of a member. */
#define POISON_REACH 0x10000
/* arm64 may clear the top byte of an address, which is a tag. */
#define UNTAGGED_BITS 56

struct reading {
	struct member member;
	enum fault_kind kind;
	uint32_t size;
};

struct search {
	struct splat *splat;
	const struct fault *fault;
	VEC(struct reading) readings; /* an untyped access gives a reading with no type */
};

/* Whether the code at @pc is of the frame's source line, in the same inlined call. */
static bool is_at_position(struct search *search, uint64_t pc)
{
	const struct frame *frame = search->fault->frame;
	struct dws_position position = { .size = sizeof(position) };

	for (size_t nth = 0; nth < frame->position_count; nth++) {
		const struct dws_position *own = &frame->positions[nth];
		int result = dws_object_position(frame->object, pc, nth, &position);

		search->splat->arena.failed |= result == -ENOMEM;
		if (result || position.function != own->function || position.line != own->line)
			return false;
	}
	return true;
}

static bool may_have_faulted(struct search *search, const struct dws_access *access)
{
	const struct fault *fault = search->fault;

	if ((fault->kind == FAULT_READ && access->kind == DWS_ACCESS_STORE) ||
	    (fault->kind == FAULT_WRITE && access->kind == DWS_ACCESS_LOAD) ||
	    access->status == DWS_STATUS_FRAME)
		return false;
	if (!fault->in_check)
		return true;
	if (access->pc == fault->frame->pc || (fault->size && access->size != fault->size) ||
	    (access->reason && strcmp(access->reason, "spill") == 0))
		return false;
	return is_at_position(search, access->pc);
}

static struct member copy_answer(struct arena *arena, const struct dws_answer *answer)
{
	struct member member = {
		.type = arena_format(arena, "%s", answer->type),
		.offset = answer->offset,
		.paths = arena_new(arena, const char *, answer->member_count + 1),
	};

	for (; member.paths && member.path_count < answer->member_count; member.path_count++)
		member.paths[member.path_count] =
			arena_format(arena, "%s", answer->members[member.path_count]);
	return member;
}

static int add_readings(const struct dws_access *access, void *context)
{
	struct search *search = context;
	struct arena *arena = &search->splat->arena;
	struct reading reading = {
		.kind = access->kind == DWS_ACCESS_LOAD ? FAULT_READ : FAULT_WRITE,
		.size = access->size,
	};

	if (!may_have_faulted(search, access))
		return 0;
	for (size_t i = 0; i < max(access->answer_count, 1); i++) {
		if (access->answer_count)
			reading.member = copy_answer(arena, access->answers[i]);
		arena->failed |= !vec_push(&search->readings, reading);
	}
	return 0;
}

/* KASAN's check may be far from its access, but has the same line. The columns often differ. */
static void find_readings(struct search *search, struct dws_object *object)
{
	const struct frame *frame = search->fault->frame;
	bool whole = search->fault->in_check;
	uint64_t start = whole ? frame->symbol.address : frame->pc;
	uint64_t length = whole ? frame->symbol.length : 1;

	search->readings.count = 0;
	if (dws_types_range(object, start, start + length, NULL, add_readings, search, NULL) ==
	    -ENOMEM)
		search->splat->arena.failed = true;
}

/* The pointer to the start of the type, if the access was to the member at @offset. */
static int64_t base_of(const struct fault *fault, uint64_t offset)
{
	return sign_extend(fault->address - offset, fault->address_bits);
}

static bool is_through_null(const struct fault *fault, const struct member *member)
{
	return member->type && member->offset - fault->address < fault->granule;
}

static bool is_near_null(const struct fault *fault, uint64_t offset)
{
	return fault->granule &&
	       (fault->address < SMALLEST_PAGE ||
		(uint64_t)base_of(fault, offset) + MAX_ERRNO < SMALLEST_PAGE + MAX_ERRNO);
}

static bool is_in_a_register(const struct splat *splat, int64_t value, unsigned int bits)
{
	char digits[sizeof("0123456789abcdef")];

	snprintf(digits, sizeof(digits), "%" PRIx64, (uint64_t)value & low_bits(bits));
	vec_for_each(line, &splat->lines)
		if (strstr(line->text, digits))
			return true;
	return false;
}

/*
 * Whether the faulting address is consistent with @reading, which can only be told near NULL. The
 * address minus the member's offset is the base pointer. A base above NULL points to a struct
 * inside another, so it must be aligned. A base below NULL is an error code or the result of
 * container_of(), and is believed only if a register holds it.
 */
static bool fits_address(const struct splat *splat, const struct reading *reading)
{
	const struct fault *fault = &splat->access.fault;
	int64_t base = base_of(fault, reading->member.offset);
	uint32_t alignment = min(reading->size & -reading->size, sizeof(uint32_t));

	if (!fault->granule || fault->address >= SMALLEST_PAGE ||
	    is_through_null(fault, &reading->member))
		return true;
	if (base < 0)
		return is_in_a_register(splat, base, fault->address_bits);
	/* LIST_POISON2 is 0x122 where the poison values have no offset. */
	return base == 0x122 || base % max(alignment, 1) == 0;
}

/*
 * Whether the log gives the member's exact offset, either as the address of a NULL dereference or
 * as an offset into a heap object.
 */
static bool is_confirmed(const struct fault *fault, const struct member *member)
{
	return (fault->granule < SMALLEST_PAGE && is_through_null(fault, member)) ||
	       (member->type && fault->in_object && member->offset == fault->object_offset);
}

/* Whether the types of other units might name a member, or one that fits the address better. */
static bool may_improve(const struct search *search)
{
	const struct fault *fault = search->fault;
	bool near_null = fault->granule == 1 && fault->address < SMALLEST_PAGE, vague = false;

	vec_for_each(reading, &search->readings) {
		if (reading->member.path_count && is_confirmed(fault, &reading->member))
			return false;
		vague |= near_null || !reading->member.path_count;
	}
	return vague;
}

static bool is_same_member(const struct member *a, const struct member *b)
{
	return a->offset == b->offset && a->path_count == b->path_count &&
	       strcmp(a->type, b->type) == 0 &&
	       (!a->path_count || strcmp(a->paths[0], b->paths[0]) == 0);
}

/* Adds @member unless it is listed. Returns false if there are too many to be of use. */
static bool keep_member(struct named_access *access, const struct member *member)
{
	for (size_t i = 0; i < access->reading_count; i++)
		if (is_same_member(&access->readings[i], member))
			return true;
	if (access->reading_count == MAX_READINGS)
		return false;
	access->readings[access->reading_count++] = *member;
	return true;
}

/* If the log confirms any readings, only those are kept. Otherwise all plausible ones are. */
static void choose_readings(struct splat *splat, const struct search *search)
{
	struct named_access *access = &splat->access;
	bool exact = false, known = true, reads = false, writes = false;

	vec_for_each(reading, &search->readings)
		exact |= is_confirmed(&access->fault, &reading->member);
	vec_for_each(reading, &search->readings) {
		if (exact && !is_confirmed(&access->fault, &reading->member))
			continue;
		reads |= reading->kind == FAULT_READ;
		writes |= reading->kind == FAULT_WRITE;
		if (!reading->member.type)
			known = false;
		else if (fits_address(splat, reading))
			known &= keep_member(access, &reading->member);
	}
	if (!known)
		access->reading_count = 0;
	if (!access->fault.kind && reads != writes)
		access->fault.kind = reads ? FAULT_READ : FAULT_WRITE;
}

static bool is_close(const struct fault *fault, uint64_t value, uint64_t reach)
{
	unsigned int bits = min(fault->address_bits, UNTAGGED_BITS);

	return ((fault->address - value + reach) & low_bits(bits)) < 2 * reach;
}

/* The kernel's name for the poison that the address comes from, "" if it has several, or NULL. */
static const char *poison_name(const struct fault *fault, uint64_t offset)
{
	static const uint64_t deltas[] = { 0xdead000000000000, 0x5deadbeef0000000 };
	static const struct {
		uint8_t byte;
		const char *name;
	} fills[] = { { 0x6b, "POISON_FREE" },
		      { 0x5a, "POISON_INUSE" },
		      { 0xaa, "PAGE_POISON" },
		      { 0xbb, "SLUB_RED_INACTIVE" },
		      { 0xcc, "" } };

	for (size_t i = 0; fault->address_bits == 64 && i < ARRAY_SIZE(deltas); i++) {
		uint64_t base = (fault->address - offset - deltas[i]) & low_bits(UNTAGGED_BITS);

		if (is_close(fault, deltas[i], POISON_REACH))
			return base == 0x100 ? "LIST_POISON1" : base == 0x122 ? "LIST_POISON2" : "";
	}
	for (size_t i = 0; i < ARRAY_SIZE(fills); i++)
		if (is_close(fault, fills[i].byte * (UINT64_MAX / UINT8_MAX), SMALLEST_PAGE))
			return fills[i].name;
	return fault->address_bits == 32 && fault->address - offset == 0x122 ? "LIST_POISON2" :
									       NULL;
}

static const char *describe_pointer(struct arena *arena, struct named_access *access)
{
	const struct fault *fault = &access->fault;
	uint64_t offset = access->reading_count ? access->readings[0].offset : 0;
	const char *poison = fault->granule ? poison_name(fault, offset) : NULL;
	const char *words = "a bad address", *detail = fault->cause;

	access->pointer = "bad";
	if (!fault->granule)
		return words;
	if (offset - fault->address < fault->granule) {
		/* s390 tells only the page. */
		bool exact = fault->granule < SMALLEST_PAGE;

		access->pointer = exact ? "null" : "near-null";
		return exact ? "NULL" : "NULL or an offset from it";
	}
	if (poison) {
		access->pointer = "poison";
		words = "a poison value";
		detail = *poison ? poison : NULL;
	} else if (is_near_null(fault, offset)) {
		bool may_be_error = base_of(fault, offset) < 0;

		access->pointer = may_be_error ? "below-null" : "near-null";
		words = may_be_error ? "an error pointer or an offset from NULL" :
				       "an offset from NULL";
		detail = NULL;
	}
	return arena_format(arena, "%s (%s%s%s %#" PRIx64 ")", words, detail ?: "",
			    detail ? ", " : "", fault->granule < SMALLEST_PAGE ? "address" : "page",
			    fault->address);
}

/* "`struct sock.sk_prot`", with "and" between members and "or" between readings. */
static const char *describe_members(struct arena *arena, const struct named_access *access)
{
	const char *text = access->reading_count ? "" : "an unknown member";

	for (size_t i = 0; i < access->reading_count; i++) {
		const struct member *member = &access->readings[i];

		for (size_t nth = 0; text && nth < max(member->path_count, 1); nth++) {
			const char *path = member->path_count ? member->paths[nth] : "";

			if (nth == MAX_PATHS_SHOWN) {
				text = arena_format(arena, "%s and %zu more", text,
						    member->path_count - nth);
				break;
			}
			text = arena_format(arena, "%s%s`%s%s%s`", text,
					    nth ? " and " :
					    i	? " or " :
						  "",
					    member->type, *path && *path != '[' ? "." : "", path);
		}
	}
	return text;
}

void name_access(struct kernel *kernel, struct splat *splat)
{
	struct named_access *access = &splat->access;
	const struct fault *fault = &access->fault;
	struct search search = { .splat = splat, .fault = fault };
	struct arena *arena = &splat->arena;
	const char *members, *pointer;
	bool has_access;

	if (fault->kind == FAULT_FETCH) {
		access->sentence = arena_format(arena, "instruction fetch through %s",
						describe_pointer(arena, access) ?: "");
		return;
	}
	if (!fault->frame || fault->frame->status != FRAME_DECODED)
		return;
	find_readings(&search, fault->frame->object);
	if (!fault->frame->function.module && !arena->failed && may_improve(&search) &&
	    thorough_vmlinux(kernel))
		find_readings(&search, thorough_vmlinux(kernel));
	if (!arena->failed)
		choose_readings(splat, &search);
	has_access = search.readings.count;
	vec_free(&search.readings);
	/* A general protection fault without an address may be about something else. */
	if (arena->failed || (!has_access && !fault->granule))
		return;
	members = describe_members(arena, access);
	pointer = describe_pointer(arena, access);
	if (members && pointer)
		access->sentence = arena_format(arena, "%s of %s through %s",
						fault_kind_name(fault->kind), members, pointer);
}
