// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Gathers each buffer's SPE packets from the AUXTRACE records, and makes samples of them. perf
 * writes a buffer long after the other records of the same moment, so the whole file is scanned for
 * AUXTRACE records first.
 */
#include <errno.h>

#include "lib/perfdata/spe.h"

#define MAX_TRACES 8192
#define WORD sizeof(uint64_t)

/*
 * The first version of AUXTRACE_INFO has two words, and starts with the PMU's type. Later versions
 * start with their version number and their header's size in words.
 */
static uint64_t read_pmu_type(struct reader *info)
{
	uint64_t first = read_u64(info), words = read_u64(info);
	struct reader rest;

	if (!info->left)
		return first;
	rest = read_array(info, words - 2, WORD);
	return read_u64(&rest);
}

/* Later versions go on to describe each CPU, as cores of several makes may share a machine. */
static uint64_t midr_of(const struct header *header, struct reader cpus, int32_t cpu)
{
	while (cpus.left) {
		struct reader parameters;
		uint64_t number;

		read_u64(&cpus); /* a magic number */
		number = read_u64(&cpus);
		parameters = read_array(&cpus, read_u64(&cpus), WORD);
		if (cpu < 0 || number == (uint64_t)cpu)
			return read_u64(&parameters);
	}
	return header->cpuid ? strtoull(header->cpuid, NULL, 16) : 0;
}

static struct event *claim_event(struct header *header, uint64_t pmu_type)
{
	vec_for_each(event, &header->events) {
		struct dws_event *public = &(*event)->public;

		if ((*event)->type != pmu_type)
			continue;
		public->kind = DWS_EVENT_SPE;
		public->has_weight = public->has_memory = true;
		return *event;
	}
	return NULL;
}

static int add_chunk(struct spe *spe, struct reader fields, const struct input *input,
		     uint64_t time)
{
	uint64_t size = read_u64(&fields);
	struct spe_chunk chunk = {
		{ input->data + input->at, (size_t)min(size, input->size - input->at), false,
		  false },
		time,
	};
	struct spe_trace *trace;
	uint32_t number;

	read_bytes(&fields, 2 * WORD); /* its offset in the buffer, and a reference */
	number = read_u32(&fields);
	if (number >= MAX_TRACES) {
		spe->damaged++;
		return 0;
	}
	while (spe->traces.count <= number)
		if (!vec_push(&spe->traces, (struct spe_trace){ .cpu = -1, .running = -1 }))
			return -ENOMEM;
	trace = &spe->traces.at[number];
	trace->tid = (int32_t)read_u32(&fields);
	trace->cpu = (int32_t)read_u32(&fields);
	return vec_push(&trace->chunks, chunk) ? 0 : -ENOMEM;
}

/* Gives @time to the chunks that came before any record with a time. */
static void date_first_chunks(struct spe *spe, uint64_t time)
{
	vec_for_each(trace, &spe->traces)
		for (size_t i = 0; time && i < trace->chunks.count && !trace->chunks.at[i].time;
		     i++)
			trace->chunks.at[i].time = time;
}

/*
 * Packets without a timestamp, or without a clock to convert it, get the time at which the kernel
 * handed their buffer over. If that is unknown, they are placed after the records that were written
 * before them. If there are none, they are placed after the records of their round, since the
 * mappings of their code may be in another CPU's buffer.
 */
int spe_open(struct spe *spe, struct header *header, struct reader info, struct stream stream)
{
	struct record record;
	uint64_t latest = 0, handed_over = 0;

	spe->event = claim_event(header, read_pmu_type(&info));
	while (spe->event && (stream_next_packed(&stream, &record), !stream.end)) {
		if (record.type == RECORD_AUXTRACE &&
		    add_chunk(spe, record.body, &stream.input, handed_over ?: latest + !!latest))
			return -ENOMEM;
		if (record.type == RECORD_FINISHED_ROUND)
			date_first_chunks(spe, latest + !!latest);
		if (record.type == RECORD_TIME_CONV)
			header_read_record(header, record);
		if (record.type < RECORD_ATTR)
			latest = max(latest, record_time(header, &record));
		if (record.type == PERF_RECORD_AUX)
			handed_over = max(handed_over, record_time(header, &record));
		input_release(&stream.input, stream.input.at);
	}
	date_first_chunks(spe, latest + !!latest);
	vec_for_each(trace, &spe->traces)
		trace->midr = midr_of(header, info, trace->cpu);
	return 0;
}

void spe_close(struct spe *spe)
{
	vec_for_each(trace, &spe->traces)
		vec_free(&trace->chunks);
	vec_free(&spe->traces);
}

/* This is the formula in the kernel's comment on perf_event_mmap_page.time_zero. */
static uint64_t clock_time(const struct clock *clock, uint64_t counter)
{
	uint64_t cycles = clock->cycles + ((counter - clock->cycles) & clock->mask);
	unsigned int shift = clock->shift % 64;

	return clock->zero + (cycles >> shift) * clock->mult +
	       ((cycles & low_bits(shift)) * clock->mult >> shift);
}

bool spe_next(struct spe *spe, struct spe_trace *trace, const struct clock *clock,
	      struct reader *packets, uint64_t *time)
{
	while (trace->next < trace->chunks.count) {
		struct spe_chunk *chunk = &trace->chunks.at[trace->next];
		struct spe_operation operation;

		spe_skip_padding(&chunk->packets);
		*packets = chunk->packets;
		if (!packets->left) {
			trace->next++;
		} else if (spe_read_operation(&chunk->packets, &operation)) {
			packets->left -= chunk->packets.left;
			*time = operation.timestamp && clock->mult ?
					clock_time(clock, operation.timestamp) :
					chunk->time;
			return true;
		} else {
			spe->damaged++;
		}
	}
	return false;
}

void spe_follow(struct spe *spe, const struct header *header, const struct record *record)
{
	bool leaves = record->misc & PERF_RECORD_MISC_SWITCH_OUT;
	struct dws_recorded_sample origin;
	struct reader body = record->body;

	if (record->type != PERF_RECORD_SWITCH_CPU_WIDE && record->type != PERF_RECORD_SWITCH &&
	    record->type != PERF_RECORD_ITRACE_START)
		return;
	/* A per-thread switch-out record does not name the next thread, and tracing stops there. */
	if (record->type == PERF_RECORD_SWITCH && leaves)
		return;
	record_origin(header, record, &origin);
	if (leaves || record->type == PERF_RECORD_ITRACE_START) {
		read_u32(&body);
		origin.tid = (int32_t)read_u32(&body);
	}
	vec_for_each(trace, &spe->traces)
		if (trace->cpu == origin.cpu)
			trace->running = origin.tid;
}

void spe_sample(const struct spe *spe, const struct spe_trace *trace, struct reader packets,
		struct sample *sample)
{
	int32_t tid = trace->cpu >= 0 && trace->running >= 0 ? trace->running : trace->tid;
	struct spe_operation operation;

	spe_read_operation(&packets, &operation);
	*sample = (struct sample){
		.public = {
			.pid = -1,
			.tid = operation.has_context ? (int32_t)operation.context : tid,
			.cpu = trace->cpu,
			.period = spe->event->period ?: 1,
			.count = 1,
			.ip = operation.pc,
			.exact_ip = true,
			.data_address = operation.address,
			.physical_address = operation.physical_address,
			.weight = operation.latency,
			.data_source = spe_data_source(&operation, trace->midr),
		},
		.layout = spe->event,
		.event = spe->event,
		.mode = operation.pc >> 63 ? PERF_RECORD_MISC_KERNEL : PERF_RECORD_MISC_USER,
	};
}
