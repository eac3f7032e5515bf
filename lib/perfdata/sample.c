// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reads samples in the order in which the kernel's perf_output_sample() writes their fields. */
#include "lib/perfdata/sample.h"

#define WORD sizeof(uint64_t)
#define BRANCH_SIZE (3 * WORD)

static size_t count_bits(uint64_t bits)
{
	return (size_t)__builtin_popcountll(bits);
}

/* The @nth word from the start of a sample or, in any other record, from the end. */
static uint64_t word_at(const struct record *record, size_t nth)
{
	struct reader body = record->body;

	read_bytes(&body,
		   record->type == PERF_RECORD_SAMPLE ? nth * WORD : body.left - (nth + 1) * WORD);
	return read_u64(&body);
}

/*
 * perf makes sure that all events have the id at the same position. The records that perf
 * synthesises have the id 0.
 */
static struct event *event_of(const struct header *header, const struct record *record)
{
	struct event *first = header->events.count ? header->events.at[0] : NULL;
	uint64_t before = PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR;
	uint64_t id = 0;

	if (header->events.count < 2)
		return first;
	if (record->type != PERF_RECORD_SAMPLE) {
		if (!first->sample_id_all)
			return first;
		before = PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU;
	}
	if (first->sample_type & PERF_SAMPLE_IDENTIFIER)
		id = word_at(record, 0);
	else if (first->sample_type & PERF_SAMPLE_ID)
		id = word_at(record, count_bits(first->sample_type & before));
	return id ? header_event(header, id) : first;
}

/* Reads a word that only some events have. Returns 0 if it is not @present. */
static uint64_t read_if(struct reader *body, uint64_t present)
{
	return present ? read_u64(body) : 0;
}

static void read_thread(struct reader *body, uint64_t type, struct dws_recorded_sample *sample)
{
	sample->pid = type & PERF_SAMPLE_TID ? (int32_t)read_u32(body) : -1;
	sample->tid = type & PERF_SAMPLE_TID ? (int32_t)read_u32(body) : -1;
	sample->has_time = type & PERF_SAMPLE_TIME;
	sample->time = read_if(body, sample->has_time);
}

static void read_cpu(struct reader *body, uint64_t type, struct dws_recorded_sample *sample)
{
	read_if(body, type & PERF_SAMPLE_ID);
	read_if(body, type & PERF_SAMPLE_STREAM_ID);
	sample->cpu = -1;
	if (type & PERF_SAMPLE_CPU) {
		sample->cpu = (int32_t)read_u32(body);
		read_u32(body);
	}
}

void record_origin(const struct header *header, const struct record *record,
		   struct dws_recorded_sample *origin)
{
	const uint64_t fields = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID |
				PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER;
	const struct event *event = event_of(header, record);
	uint64_t type = event && event->sample_id_all ? event->sample_type & fields : 0;
	struct reader body = record->body;

	if (!read_bytes(&body, body.left - count_bits(type) * WORD))
		type = 0;
	read_thread(&body, type, origin);
	read_cpu(&body, type, origin);
}

uint64_t record_time(const struct header *header, const struct record *record)
{
	const uint64_t before = PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP | PERF_SAMPLE_TID;
	struct dws_recorded_sample origin;
	const struct event *event;

	if (record->type != PERF_RECORD_SAMPLE) {
		record_origin(header, record, &origin);
		return origin.time == UINT64_MAX ? 0 : origin.time;
	}
	event = event_of(header, record);
	if (!event || !(event->sample_type & PERF_SAMPLE_TIME))
		return 0;
	return word_at(record, count_bits(event->sample_type & before));
}

/* Returns the counts only for a group that has ids. Other counts add nothing to the period. */
static struct reader read_counts(struct reader *body, uint64_t format)
{
	const uint64_t times = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING;
	size_t size = (1 + count_bits(format & (PERF_FORMAT_ID | FORMAT_LOST))) * WORD;
	uint64_t count = format & PERF_FORMAT_GROUP ? read_u64(body) : 1;
	struct reader counts;

	read_bytes(body, count_bits(format & times) * WORD);
	counts = read_array(body, count, size);
	if (!(format & PERF_FORMAT_GROUP) || !(format & PERF_FORMAT_ID))
		counts.left = 0;
	return counts;
}

static struct reader read_branches(struct reader *body, uint64_t type)
{
	uint64_t count = read_u64(body);
	struct reader branches;

	read_if(body, type & PERF_SAMPLE_BRANCH_HW_INDEX);
	branches = read_array(body, count, BRANCH_SIZE);
	if (type & BRANCH_COUNTERS)
		read_array(body, count, WORD);
	return branches;
}

/* A kernel thread has no user registers, and then the ABI is 0. */
static struct reader read_regs(struct reader *body, uint64_t mask, uint64_t *abi)
{
	*abi = read_u64(body);
	return read_array(body, *abi ? count_bits(mask) : 0, WORD);
}

static struct reader read_stack(struct reader *body)
{
	struct reader stack = read_array(body, read_u64(body), 1);
	uint64_t valid = read_if(body, stack.left);

	stack.left = (size_t)min(stack.left, valid);
	return stack;
}

static void read_arrays(struct reader *body, const struct event *event, struct sample *sample)
{
	uint64_t type = event->sample_type;

	if (type & PERF_SAMPLE_READ)
		sample->counts = read_counts(body, event->read_format);
	if (type & PERF_SAMPLE_CALLCHAIN)
		sample->callchain = read_array(body, read_u64(body), WORD);
	if (type & PERF_SAMPLE_RAW)
		sample->raw = read_array(body, read_u32(body), 1);
	if (type & PERF_SAMPLE_BRANCH_STACK)
		sample->branches = read_branches(body, event->branch_type);
	if (type & PERF_SAMPLE_REGS_USER)
		sample->user_regs = read_regs(body, event->user_mask, &sample->abi);
	if (type & PERF_SAMPLE_STACK_USER)
		sample->stack = read_stack(body);
}

/* The fields after the physical address, including any newer ones, are not needed. */
static void read_memory(struct reader *body, const struct event *event,
			struct dws_recorded_sample *sample)
{
	uint64_t type = event->sample_type, abi;

	sample->weight = read_if(body, type & PERF_SAMPLE_WEIGHT_TYPE);
	if (type & PERF_SAMPLE_WEIGHT_STRUCT)
		sample->weight &= UINT32_MAX;
	sample->data_source = read_if(body, type & PERF_SAMPLE_DATA_SRC);
	read_if(body, type & PERF_SAMPLE_TRANSACTION);
	if (type & PERF_SAMPLE_REGS_INTR)
		read_regs(body, event->intr_mask, &abi);
	sample->physical_address = read_if(body, type & PERF_SAMPLE_PHYS_ADDR);
}

/*
 * Newer versions of perf have a BPF program write an off-CPU sample when the wait ends. The usual
 * fields then describe the scheduler, and the raw data has the thread that waited, the time for
 * which it did, and its user call chain.
 */
static bool read_off_cpu(struct sample *sample)
{
	struct dws_recorded_sample *public = &sample->public;
	struct reader raw = sample->raw, chain;

	public->pid = (int32_t)read_u32(&raw);
	public->tid = (int32_t)read_u32(&raw);
	public->period = read_u64(&raw);
	chain = sample->callchain = read_array(&raw, read_u64(&raw), WORD);
	read_u64(&chain); /* PERF_CONTEXT_USER */
	public->ip = read_u64(&chain);
	sample->mode = PERF_RECORD_MISC_USER;
	sample->user_regs.left = 0;
	return !raw.overrun;
}

static void read_exact(struct sample *sample)
{
	struct dws_recorded_sample *public = &sample->public;
	struct reader raw = sample->raw;
	uint32_t bits = read_u32(&raw) ?: 1;

	public->count = public->period ?: 1;
	public->address_modulus = UINT32_C(1) << (31 - __builtin_clz(bits));
	public->address_remainder = bits - public->address_modulus;
}

bool sample_read(const struct header *header, const struct record *record, struct sample *sample)
{
	struct dws_recorded_sample *public = &sample->public;
	struct event *event = event_of(header, record);
	struct reader body = record->body;
	uint64_t type;

	*sample = (struct sample){ .layout = event,
				   .event = event,
				   .mode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK };
	if (!event)
		return false;
	type = event->sample_type;
	public->exact_ip = record->misc & PERF_RECORD_MISC_EXACT_IP;
	read_if(&body, type & PERF_SAMPLE_IDENTIFIER);
	public->ip = read_if(&body, type & PERF_SAMPLE_IP);
	read_thread(&body, type, public);
	public->data_address = read_if(&body, type & PERF_SAMPLE_ADDR);
	read_cpu(&body, type, public);
	public->period = type & PERF_SAMPLE_PERIOD ? read_u64(&body) : event->period ?: 1;
	read_arrays(&body, event, sample);
	read_memory(&body, event, public);
	public->count = 1;
	if (event->public.exact)
		read_exact(sample);
	if (event->off_cpu && (type & PERF_SAMPLE_RAW) && !read_off_cpu(sample))
		body.overrun = true;
	if (body.overrun)
		sample->counts.left = 0;
	sample->count_size = (event->read_format & FORMAT_LOST ? 3 : 2) * WORD;
	return !body.overrun;
}

struct count {
	uint64_t key;
	uint64_t value;
};

/* The threads that inherit a counter share its id, but each counts from 0. */
static struct count *last_count(struct header *header, const struct counter *counter, int32_t tid)
{
	uint64_t key = hash_number(hash_number(0, counter->id),
				   counter->event->inherit ? (uint32_t)tid : 0);
	struct count *count = table_find(&header->counts, key);

	if (count)
		return count;
	count = arena_new(&header->arena, struct count, 1);
	if (count)
		count->key = key;
	if (count && table_add(&header->counts, &count->key))
		return count;
	header->arena.failed = true;
	return NULL;
}

bool sample_next_member(struct header *header, struct sample *sample)
{
	while (sample->counts.left) {
		struct reader fields = read_array(&sample->counts, 1, sample->count_size);
		uint64_t value = read_u64(&fields);
		const struct counter *counter = table_find(&header->counters, read_u64(&fields));
		struct count *last =
			counter ? last_count(header, counter, sample->public.tid) : NULL;

		if (!last || value == last->value)
			continue;
		sample->event = counter->event;
		/* A count that has fallen is that of a new thread with the id of an old one. */
		sample->public.period = value > last->value ? value - last->value : value;
		last->value = value;
		return true;
	}
	return false;
}
