// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Writes pprof's profile.proto, compressed with gzip. The repeated fields of a message may come in
 * any order, so each string, function, mapping and location is written when it is first needed.
 */
#include <errno.h>
#include <libdeflate.h>
#include <string.h>

#include "cli/output.h"
#include "cli/stack_set.h"
#include "util/append.h"

#define COMPRESSION_LEVEL 1
/* A field starts with its number, above the bits that tell its form. */
#define WIRE_BITS 3
#define WIRE_VARINT 0
#define WIRE_BYTES 2

/* The numbers of the fields, by message. */
enum field {
	PROFILE_SAMPLE_TYPE = 1,
	PROFILE_SAMPLE = 2,
	PROFILE_MAPPING = 3,
	PROFILE_LOCATION = 4,
	PROFILE_FUNCTION = 5,
	PROFILE_STRING = 6,
	PROFILE_DURATION = 10,
	PROFILE_DEFAULT_SAMPLE_TYPE = 14,

	TYPE_NAME = 1,
	TYPE_UNIT = 2,

	SAMPLE_LOCATIONS = 1,
	SAMPLE_VALUES = 2,
	SAMPLE_LABEL = 3,

	LABEL_KEY = 1,
	LABEL_TEXT = 2,

	MAPPING_ID = 1,
	MAPPING_LIMIT = 3,
	MAPPING_FILE = 5,
	MAPPING_HAS_FUNCTIONS = 7,
	MAPPING_HAS_FILES = 8,
	MAPPING_HAS_LINES = 9,
	MAPPING_HAS_INLINED = 10,

	LOCATION_ID = 1,
	LOCATION_MAPPING = 2,
	LOCATION_ADDRESS = 3,
	LOCATION_LINE = 4,

	LINE_FUNCTION = 1,
	LINE_NUMBER = 2,

	FUNCTION_ID = 1,
	FUNCTION_NAME = 2,
	FUNCTION_FILE = 4,
};

/* Each message that may be unfinished while another is written has a buffer of its own. */
struct encoder {
	struct stack_set *set;
	enum dws_weight weight;
	VEC(const struct dws_event *) events;		      /* those that have samples */
	struct table strings, functions, mappings, locations; /* the id of each, from 1 */
	byte_vec profile, sample, numbers, location, inner;
	bool failed;
};

static void put_varint(struct encoder *encoder, byte_vec *to, uint64_t number)
{
	encoder->failed |= !append_uleb128(to, number);
}

static void put_number(struct encoder *encoder, byte_vec *to, enum field field, uint64_t number)
{
	put_varint(encoder, to, field << WIRE_BITS | WIRE_VARINT);
	put_varint(encoder, to, number);
}

/* Appends @from to @to as a length-delimited field, and empties @from. */
static void put_bytes(struct encoder *encoder, byte_vec *to, enum field field, byte_vec *from)
{
	put_varint(encoder, to, field << WIRE_BITS | WIRE_BYTES);
	put_varint(encoder, to, from->count);
	encoder->failed |= !append_bytes(to, from->at, from->count);
	from->count = 0;
}

/* Sets @id, and returns whether it is a new one. */
static bool take_id(struct encoder *encoder, struct table *table, uint64_t key, uint64_t *id)
{
	*id = (uintptr_t)table_find(table, key);
	if (*id)
		return false;
	*id = table->count + 1;
	encoder->failed |= !table_put(table, key, (const void *)(uintptr_t)*id);
	return true;
}

/*
 * Returns the index of @text in the string table, and overwrites @inner. The text is escaped, since
 * the format requires UTF-8 and pprof prints names to a terminal as they are.
 */
static uint64_t string_index(struct encoder *encoder, const char *text)
{
	size_t length = strlen(text);
	uint64_t id;

	if (!take_id(encoder, &encoder->strings, hash_string(HASH_START, text), &id))
		return id - 1;
	if (vec_reserve(&encoder->inner, length * ESCAPE_GROWTH + 1))
		encoder->inner.count =
			escape_piece((char *)encoder->inner.at, &text, length, ESCAPE_TEXT);
	else
		encoder->failed = true;
	put_bytes(encoder, &encoder->profile, PROFILE_STRING, &encoder->inner);
	return id - 1;
}

/* A function gets no system name, or pprof would cut the template arguments from its name. */
static uint64_t function_id(struct encoder *encoder, const struct set_frame *frame)
{
	uint64_t name = string_index(encoder, frame->symbol);
	uint64_t file = string_index(encoder, frame->file ?: ""), id;

	if (!take_id(encoder, &encoder->functions, name << 32 | file, &id))
		return id;
	put_number(encoder, &encoder->inner, FUNCTION_ID, id);
	put_number(encoder, &encoder->inner, FUNCTION_NAME, name);
	put_number(encoder, &encoder->inner, FUNCTION_FILE, file);
	put_bytes(encoder, &encoder->profile, PROFILE_FUNCTION, &encoder->inner);
	return id;
}

/*
 * Addresses are those of the ELF file, so each mapping starts at 0. The flags keep pprof from
 * symbolising the addresses itself.
 */
static uint64_t mapping_id(struct encoder *encoder, const char *object)
{
	uint64_t file = string_index(encoder, object), id;

	if (!take_id(encoder, &encoder->mappings, file, &id))
		return id;
	put_number(encoder, &encoder->inner, MAPPING_ID, id);
	put_number(encoder, &encoder->inner, MAPPING_LIMIT, UINT64_MAX);
	put_number(encoder, &encoder->inner, MAPPING_FILE, file);
	for (enum field flag = MAPPING_HAS_FUNCTIONS; flag <= MAPPING_HAS_INLINED; flag++)
		put_number(encoder, &encoder->inner, flag, true);
	put_bytes(encoder, &encoder->profile, PROFILE_MAPPING, &encoder->inner);
	return id;
}

static void put_line(struct encoder *encoder, const struct set_frame *frame)
{
	uint64_t function = function_id(encoder, frame);

	put_number(encoder, &encoder->inner, LINE_FUNCTION, function);
	put_number(encoder, &encoder->inner, LINE_NUMBER, frame->line);
	put_bytes(encoder, &encoder->location, LOCATION_LINE, &encoder->inner);
}

/* A location is the frames from @first to @last, of which all but the last are inlined. */
static uint64_t location_id(struct encoder *encoder, const uint32_t *first, const uint32_t *last)
{
	const struct set_frame *const *frames = encoder->set->frames.at, *outer = frames[*last];
	uint64_t id;

	if (!take_id(encoder, &encoder->locations, (uint64_t)*first << 32 | *last, &id))
		return id;
	put_number(encoder, &encoder->location, LOCATION_ID, id);
	put_number(encoder, &encoder->location, LOCATION_ADDRESS, outer->address);
	if (outer->object)
		put_number(encoder, &encoder->location, LOCATION_MAPPING,
			   mapping_id(encoder, outer->object));
	for (; first <= last; first++)
		if (frames[*first]->symbol)
			put_line(encoder, frames[*first]);
	put_bytes(encoder, &encoder->profile, PROFILE_LOCATION, &encoder->location);
	return id;
}

static void put_values(struct encoder *encoder, const struct set_stack *stack)
{
	vec_for_each(event, &encoder->events) {
		put_varint(encoder, &encoder->numbers, *event == stack->event ? stack->samples : 0);
		if (encoder->weight != DWS_WEIGHT_SAMPLES)
			put_varint(encoder, &encoder->numbers,
				   *event == stack->event ? min(stack->weight, INT64_MAX) : 0);
	}
	put_bytes(encoder, &encoder->sample, SAMPLE_VALUES, &encoder->numbers);
}

static void put_sample(struct encoder *encoder, const struct set_stack *stack)
{
	const uint32_t *first = stack->frames, *end = first + stack->count;
	uint64_t key = string_index(encoder, "comm"), comm = string_index(encoder, stack->comm);

	for (const uint32_t *last = first; last < end; last++) {
		if (encoder->set->frames.at[*last]->inlined)
			continue;
		put_varint(encoder, &encoder->numbers, location_id(encoder, first, last));
		first = last + 1;
	}
	put_bytes(encoder, &encoder->sample, SAMPLE_LOCATIONS, &encoder->numbers);
	put_values(encoder, stack);
	put_number(encoder, &encoder->inner, LABEL_KEY, key);
	put_number(encoder, &encoder->inner, LABEL_TEXT, comm);
	put_bytes(encoder, &encoder->sample, SAMPLE_LABEL, &encoder->inner);
	put_bytes(encoder, &encoder->profile, PROFILE_SAMPLE, &encoder->sample);
}

/* Writes a sample type, and returns the index of its name. A NULL @name means out of memory. */
static uint64_t put_type(struct encoder *encoder, const char *name, const char *unit)
{
	uint64_t index = string_index(encoder, name ?: ""),
		 unit_index = string_index(encoder, unit);

	encoder->failed |= !name;
	put_number(encoder, &encoder->inner, TYPE_NAME, index);
	put_number(encoder, &encoder->inner, TYPE_UNIT, unit_index);
	put_bytes(encoder, &encoder->profile, PROFILE_SAMPLE_TYPE, &encoder->inner);
	return index;
}

/* Returns the index of the name of the event's last type. */
static uint64_t put_types(struct encoder *encoder, const struct dws_event *event)
{
	const char *samples = encoder->events.count == 1 ?
				      "samples" :
				      arena_format(&encoder->set->arena, "%s_samples", event->name);
	uint64_t index = put_type(encoder, samples, "count");

	switch (weight_in_use(event, encoder->weight)) {
	case DWS_WEIGHT_SAMPLES:
		return index;
	case DWS_WEIGHT_LATENCY:
		return put_type(encoder, event->name, "cycles");
	default:
		return put_type(encoder, event->name,
				event->kind == DWS_EVENT_CLOCK ? "nanoseconds" : "count");
	}
}

/* Keeps the events in the recording's order. */
static void add_event(struct encoder *encoder, const struct dws_event *event)
{
	size_t at = encoder->events.count;

	vec_for_each(known, &encoder->events)
		if (*known == event)
			return;
	if (!vec_push(&encoder->events, event)) {
		encoder->failed = true;
		return;
	}
	for (; at && encoder->events.at[at - 1]->index > event->index; at--)
		encoder->events.at[at] = encoder->events.at[at - 1];
	encoder->events.at[at] = event;
}

/* pprof takes the first mapping for the program. */
static void put_program(struct encoder *encoder)
{
	vec_for_each(frame, &encoder->set->frames) {
		const char *object = (*frame)->object;

		if (object && *object == '/' && !strstr(basename(object), ".so")) {
			mapping_id(encoder, object);
			return;
		}
	}
}

static void put_profile(struct encoder *encoder)
{
	const struct stack_set *set = encoder->set;

	string_index(encoder, "");
	put_program(encoder);
	vec_for_each(stack, &set->stacks)
		add_event(encoder, (*stack)->event);
	if (!encoder->events.count)
		put_type(encoder, "samples", "count");
	vec_for_each(event, &encoder->events) {
		uint64_t name = put_types(encoder, *event);

		if (event == encoder->events.at)
			put_number(encoder, &encoder->profile, PROFILE_DEFAULT_SAMPLE_TYPE, name);
	}
	put_number(encoder, &encoder->profile, PROFILE_DURATION, set->last_time - set->first_time);
	vec_for_each(stack, &set->stacks)
		put_sample(encoder, *stack);
}

static bool print_compressed(const byte_vec *bytes)
{
	struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(COMPRESSION_LEVEL);
	size_t room = compressor ? libdeflate_gzip_compress_bound(compressor, bytes->count) : 0;
	cleanup_free char *packed = room ? malloc(room) : NULL;

	if (packed)
		out_bytes(packed, libdeflate_gzip_compress(compressor, bytes->at, bytes->count,
							   packed, room));
	libdeflate_free_compressor(compressor);
	return packed;
}

int pprof_print(struct stack_set *set, enum dws_weight weight)
{
	struct encoder encoder = { set, .weight = weight };
	bool printed;

	put_profile(&encoder);
	printed = !encoder.failed && print_compressed(&encoder.profile);
	table_free(&encoder.strings);
	table_free(&encoder.functions);
	table_free(&encoder.mappings);
	table_free(&encoder.locations);
	vec_free(&encoder.events);
	vec_free(&encoder.profile);
	vec_free(&encoder.sample);
	vec_free(&encoder.numbers);
	vec_free(&encoder.location);
	vec_free(&encoder.inner);
	return printed ? 0 : -ENOMEM;
}
