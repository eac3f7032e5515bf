// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reads a file's header and feature sections, and the records that replace them in a pipe. */
#include "lib/perfdata/header.h"

#define SECTION_SIZE 16
#define UPDATE_NAME 2
#define MAX_CACHE_LINE 4096

/* A string is a 32-bit length, followed by that many bytes of text and padding. */
static const char *read_string(struct reader *body)
{
	struct reader string = read_array(body, read_u32(body), 1);

	return read_text(&string);
}

static const char *keep_string(struct header *header, struct reader body)
{
	const char *text = read_string(&body);

	return text ? arena_format(&header->arena, "%s", text) : NULL;
}

static void read_event_names(struct header *header, struct reader body)
{
	uint32_t count = read_u32(&body), attr_size = read_u32(&body);

	for (size_t i = 0; i < count && read_bytes(&body, attr_size) && body.left; i++) {
		uint32_t id_count = read_u32(&body);
		const char *name = read_string(&body);
		struct reader ids = read_array(&body, id_count, sizeof(uint64_t));
		struct event *event = ids.left ? header_event(header, read_u64(&ids)) : NULL;

		if (!event && i < header->events.count)
			event = header->events.at[i];
		header_name_event(header, event, name);
	}
}

static void read_pmus(struct header *header, struct reader body)
{
	for (uint32_t count = read_u32(&body); count && body.left; count--) {
		uint32_t type = read_u32(&body);

		header_name_pmu(header, type, read_string(&body) ?: "");
	}
}

/* Groups follow each other, and do not overlap. */
static void read_groups(struct header *header, struct reader body)
{
	size_t next = 0;

	for (uint32_t count = read_u32(&body); count && read_string(&body); count--) {
		uint32_t leader = read_u32(&body), members = read_u32(&body);

		for (next = max(next, leader); next < header->events.count && members; members--)
			header->events.at[next++]->public.leader = leader;
	}
}

static void set_cache_line(struct header *header, uint32_t size)
{
	if (size && size <= MAX_CACHE_LINE && !(size & (size - 1)))
		header->cache_line = size;
}

static void read_caches(struct header *header, struct reader body)
{
	uint32_t count = read_u32(&body) == 1 ? read_u32(&body) : 0;

	for (; count && body.left; count--) {
		uint32_t level = read_u32(&body), line = read_u32(&body);
		uint32_t sets = read_u32(&body), ways = read_u32(&body);
		const char *type = read_string(&body);

		read_string(&body); /* size */
		read_string(&body); /* CPUs */
		if (level != 1 || !type || strcmp(type, "Instruction") == 0)
			continue;
		set_cache_line(header, line);
		header->data_cache =
			(struct dws_cache_model){ (uint64_t)sets * ways * line, ways, line };
	}
}

static void read_feature(struct header *header, uint64_t feature, struct reader body)
{
	switch (feature) {
	case FEATURE_HOSTNAME:
		header->hostname = keep_string(header, body);
		break;
	case FEATURE_SAMPLE_TIME:
		header->first_sample = read_u64(&body);
		header->last_sample = read_u64(&body);
		break;
	case FEATURE_RELEASE:
		header->release = keep_string(header, body);
		break;
	case FEATURE_ARCH:
		header->machine = keep_string(header, body);
		break;
	case FEATURE_CPUID:
		header->cpuid = keep_string(header, body);
		break;
	case FEATURE_EVENT_DESC:
		read_event_names(header, body);
		break;
	case FEATURE_PMU_MAPPINGS:
		read_pmus(header, body);
		break;
	case FEATURE_GROUP_DESC:
		read_groups(header, body);
		break;
	case FEATURE_CACHE:
		read_caches(header, body);
		break;
	case FEATURE_CACHE_LINE:
		set_cache_line(header, read_u32(&body));
		break;
	case FEATURE_DIR_FORMAT:
		header->part_of_folder = true;
		break;
	}
}

/*
 * The attribute holds its own size, which is 0 in the oldest versions. The ids fill the rest
 * of the record.
 */
static void read_attr_record(struct header *header, struct reader body)
{
	struct reader ahead = body, attr;

	read_u32(&ahead);
	attr = read_array(&body, read_u32(&ahead) ?: PERF_ATTR_SIZE_VER0, 1);
	header_add_event(header, attr, body);
}

static void read_update(struct header *header, struct reader body)
{
	uint64_t what = read_u64(&body), id = read_u64(&body);

	if (what == UPDATE_NAME)
		header_name_event(header, header_event(header, id), read_text(&body));
}

static void read_clock(struct clock *clock, struct reader body)
{
	clock->shift = read_u64(&body);
	clock->mult = read_u64(&body);
	clock->zero = read_u64(&body);
	clock->cycles = read_u64(&body);
	clock->mask = read_u64(&body);
	read_bytes(&body, 1);
	if (!read_uint(&body, 1)) /* cap_user_time_short */
		clock->mask = UINT64_MAX;
}

void header_read_record(struct header *header, struct record record)
{
	uint64_t feature;

	switch (record.type) {
	case RECORD_ATTR:
		read_attr_record(header, record.body);
		break;
	case RECORD_EVENT_UPDATE:
		read_update(header, record.body);
		break;
	case RECORD_TIME_CONV:
		read_clock(&header->clock, record.body);
		break;
	case RECORD_FEATURE:
		feature = read_u64(&record.body);
		read_feature(header, feature, record.body);
		break;
	}
}

/* The part of @file that the next offset and size in @table name. */
static struct reader read_section(struct reader file, struct reader *table)
{
	uint64_t offset = read_u64(table), size = read_u64(table);

	read_bytes(&file, table->overrun ? UINT64_MAX : offset);
	return file.overrun ? file : read_array(&file, size, 1);
}

static bool read_events(struct header *header, struct reader file, struct reader attrs,
			uint64_t entry_size)
{
	size_t room = file.left; /* ids that share bytes would cost quadratic time */

	if (entry_size < SECTION_SIZE || !attrs.left)
		return false;
	while (attrs.left) {
		struct reader attr = read_array(&attrs, entry_size - SECTION_SIZE, 1);
		struct reader ids = read_section(file, &attrs);

		if (ids.overrun || ids.left > room || !header_add_event(header, attr, ids))
			return false;
		room -= ids.left;
	}
	return true;
}

/*
 * The bitmap is an array of longs. The file does not give their size, which matters in a big-endian
 * file. Every perf writes the host's name, so the position of that bit shows the size.
 */
static uint64_t read_feature_bits(struct reader *fields)
{
	uint64_t bits = read_u64(fields), swapped = bits << 32 | bits >> 32;
	uint64_t always = BIT_ULL(FEATURE_HOSTNAME);

	return fields->big_endian && !(bits & always) && (swapped & always) ? swapped : bits;
}

static void read_features(struct header *header, struct reader file, uint64_t bits,
			  struct file_layout *layout)
{
	struct reader table = file;

	layout->cut_short = !read_bytes(&table, layout->data_end);
	for (unsigned int feature = 0; feature < 64; feature++) {
		struct reader body;

		if (!(bits & BIT_ULL(feature)))
			continue;
		body = read_section(file, &table);
		if (body.overrun)
			layout->cut_short = true;
		else if (feature == FEATURE_BUILD_ID)
			layout->build_ids = body;
		else
			read_feature(header, feature, body);
	}
}

const char *header_read_file(struct header *header, struct reader file, struct file_layout *layout)
{
	struct reader start = file, fields, attrs;
	uint64_t entry_size, data_size;

	read_u64(&start); /* the magic */
	fields = read_array(&start, read_u64(&start) - PIPE_HEADER_SIZE, 1);
	entry_size = read_u64(&fields);
	attrs = read_section(file, &fields);
	*layout = (struct file_layout){ .data_start = read_u64(&fields), .data_end = UINT64_MAX };
	data_size = read_u64(&fields);
	if (fields.overrun || data_size > UINT64_MAX - layout->data_start)
		return "its header is cut short or damaged";
	if (!read_events(header, file, attrs, entry_size))
		return "its list of events is cut short or damaged";
	layout->unfinished = !data_size;
	if (layout->unfinished)
		return NULL;
	layout->data_end = layout->data_start + data_size;
	read_bytes(&fields, SECTION_SIZE); /* event types, long unused */
	read_features(header, file, read_feature_bits(&fields), layout);
	return NULL;
}

void header_free(struct header *header)
{
	vec_free(&header->events);
	table_free(&header->counters);
	table_free(&header->counts);
	table_free(&header->pmus);
	arena_free(&header->arena);
}
