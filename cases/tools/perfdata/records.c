// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Writes the records of a made-up perf.data. */
#include <fcntl.h>
#include <gelf.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cases/tools/perfdata/writer.h"
#include "util/bytes.h"

#define RECORD_BUILD_ID 67
#define RECORD_FINISHED_ROUND 68
#define RECORD_AUXTRACE 71
#define FIRST_TOOL_RECORD 64
#define BRANCH_COUNTERS (1 << 19)
#define FORMAT_LOST (1 << 4)
#define MISC_BUILD_ID_SIZE (1 << 15)
#define PAGE_MASK UINT64_C(0xfff)
#define FILLER UINT64_C(0x5a5a5a5a5a5a5a5a)

void put_bytes(struct writer_bytes *bytes, const void *from, size_t size)
{
	if (!bytes->at || bytes->size + size > bytes->capacity) {
		bytes->capacity = 2 * (bytes->size + size) + 256;
		bytes->at = realloc(bytes->at, bytes->capacity); // NOLINT(bugprone-*): it aborts
		if (!bytes->at)
			abort();
	}
	if (from)
		memcpy(bytes->at + bytes->size, from, size);
	else
		memset(bytes->at + bytes->size, 0, size);
	bytes->size += size;
}

void put_number(struct writer_bytes *bytes, unsigned int size, uint64_t value)
{
	uint8_t number[sizeof(value)];

	bytes_store(number, size, bytes->big_endian, value);
	put_bytes(bytes, number, size);
}

void put_padded(struct writer_bytes *bytes, const char *text)
{
	put_bytes(bytes, text, strlen(text));
	put_bytes(bytes, NULL, 8 - strlen(text) % 8);
}

static void put_words(struct writer_bytes *bytes, struct writer_words words)
{
	for (size_t i = 0; i < words.count; i++)
		put_number(bytes, 8, words.at[i]);
}

static void put_if(struct writer *writer, uint64_t wanted, uint64_t value)
{
	if (wanted)
		put_number(&writer->data, 8, value);
}

static void put_pair(struct writer *writer, uint64_t wanted, int32_t first, int32_t second)
{
	if (wanted) {
		put_number(&writer->data, 4, (uint32_t)first);
		put_number(&writer->data, 4, (uint32_t)second);
	}
}

uint64_t writer_id(const struct writer *writer, size_t event)
{
	return writer->events[event].id ?: WRITER_ID(event);
}

void writer_begin(struct writer *writer, uint32_t type, uint16_t misc)
{
	writer->data.big_endian = writer->big_endian;
	writer->record_start = writer->data.size;
	put_number(&writer->data, 4, type);
	put_number(&writer->data, 2, misc);
	put_number(&writer->data, 2, 0);
}

static void put_trailer(struct writer *writer)
{
	uint64_t type = writer->events[0].no_trailer ? 0 : writer->events[0].sample_type;

	put_pair(writer, type & PERF_SAMPLE_TID, writer->pid, writer->tid);
	put_if(writer, type & PERF_SAMPLE_TIME, writer->time);
	put_if(writer, type & PERF_SAMPLE_ID, writer_id(writer, 0));
	put_if(writer, type & PERF_SAMPLE_STREAM_ID, FILLER);
	put_pair(writer, type & PERF_SAMPLE_CPU, writer->cpu, 0);
	put_if(writer, type & PERF_SAMPLE_IDENTIFIER, writer_id(writer, 0));
}

void writer_end(struct writer *writer)
{
	uint64_t type = bytes_load(writer->data.at + writer->record_start, 4, writer->big_endian);

	if (type < FIRST_TOOL_RECORD && type != PERF_RECORD_SAMPLE)
		put_trailer(writer);
	writer->time += type < FIRST_TOOL_RECORD;
	bytes_store(writer->data.at + writer->record_start + 6, 2, writer->big_endian,
		    writer->data.size - writer->record_start);
}

void writer_record(struct writer *writer, uint32_t type, uint16_t misc, struct writer_words words)
{
	writer_begin(writer, type, misc);
	put_words(&writer->data, words);
	writer_end(writer);
}

static void put_counts(struct writer *writer, uint64_t format, struct writer_words counts)
{
	bool group = format & PERF_FORMAT_GROUP;

	put_if(writer, 1, group ? counts.count : FILLER);
	put_if(writer, format & PERF_FORMAT_TOTAL_TIME_ENABLED, FILLER);
	put_if(writer, format & PERF_FORMAT_TOTAL_TIME_RUNNING, FILLER);
	for (size_t i = 0; i < (group ? counts.count : 1); i++) {
		if (group)
			put_if(writer, 1, counts.at[i]);
		put_if(writer, format & PERF_FORMAT_ID, writer_id(writer, i));
		put_if(writer, format & FORMAT_LOST, 0);
	}
}

static void put_branches(struct writer *writer, uint64_t type, struct writer_words sources)
{
	put_if(writer, 1, sources.count);
	put_if(writer, type & PERF_SAMPLE_BRANCH_HW_INDEX, FILLER);
	for (size_t i = 0; i < sources.count; i++)
		put_words(&writer->data, WORDS(sources.at[i], FILLER, 0));
	for (size_t i = 0; i < sources.count; i++)
		put_if(writer, type & BRANCH_COUNTERS, FILLER);
}

/* The kernel writes as much as was asked for, and then how much of that is valid. */
static void put_stack(struct writer *writer, const struct writer_sample *sample)
{
	size_t size = sample->abi ? (sample->stack_size + 16) & ~(size_t)7 : 0;

	put_if(writer, 1, size);
	if (size) {
		put_bytes(&writer->data, sample->stack, sample->stack_size);
		put_bytes(&writer->data, NULL, size - sample->stack_size);
		put_if(writer, 1, sample->stack_size);
	}
}

/* The raw data and its 32-bit size are together padded to whole words. */
static void put_raw(struct writer *writer, const struct writer_bytes *raw)
{
	size_t padding = raw ? -(raw->size + 4) % 8 : 0;

	if (!raw) {
		put_pair(writer, 1, 12, -1);
		put_if(writer, 1, FILLER);
		return;
	}
	put_number(&writer->data, 4, raw->size + padding);
	put_bytes(&writer->data, raw->at, raw->size);
	put_bytes(&writer->data, NULL, padding);
}

static void put_arrays(struct writer *writer, const struct writer_sample *sample)
{
	const struct writer_event *event = &writer->events[sample->event];
	uint64_t type = event->sample_type;

	if (type & PERF_SAMPLE_READ)
		put_counts(writer, event->read_format, sample->counts);
	put_if(writer, type & PERF_SAMPLE_CALLCHAIN, sample->callchain.count);
	if (type & PERF_SAMPLE_CALLCHAIN)
		put_words(&writer->data, sample->callchain);
	if (type & PERF_SAMPLE_RAW)
		put_raw(writer, sample->raw);
	if (type & PERF_SAMPLE_BRANCH_STACK)
		put_branches(writer, event->branch_type, sample->branches);
	put_if(writer, type & PERF_SAMPLE_REGS_USER, sample->abi);
	if (type & PERF_SAMPLE_REGS_USER)
		put_words(&writer->data, sample->regs);
	if (type & PERF_SAMPLE_STACK_USER)
		put_stack(writer, sample);
}

static void put_last_fields(struct writer *writer, const struct writer_sample *sample)
{
	const struct writer_event *event = &writer->events[sample->event];
	uint64_t type = event->sample_type;

	put_if(writer, type & PERF_SAMPLE_WEIGHT, sample->weight);
	put_if(writer, type & PERF_SAMPLE_WEIGHT_STRUCT, sample->weight | FILLER << 32);
	put_if(writer, type & PERF_SAMPLE_DATA_SRC, sample->data_source);
	put_if(writer, type & PERF_SAMPLE_TRANSACTION, FILLER);
	put_if(writer, type & PERF_SAMPLE_REGS_INTR, PERF_SAMPLE_REGS_ABI_64);
	for (int i = 0; i < __builtin_popcountll(event->intr_mask); i++)
		put_if(writer, type & PERF_SAMPLE_REGS_INTR, FILLER);
	put_if(writer, type & PERF_SAMPLE_PHYS_ADDR, sample->physical_address);
	put_if(writer, type & PERF_SAMPLE_CGROUP, FILLER);
	put_if(writer, type & PERF_SAMPLE_DATA_PAGE_SIZE, 4096);
	put_if(writer, type & PERF_SAMPLE_CODE_PAGE_SIZE, 4096);
	put_if(writer, type & PERF_SAMPLE_AUX, 8);
	put_if(writer, type & PERF_SAMPLE_AUX, FILLER);
}

void writer_sample(struct writer *writer, const struct writer_sample *sample)
{
	uint64_t type = writer->events[sample->event].sample_type;

	writer_begin(writer, PERF_RECORD_SAMPLE, sample->misc ?: PERF_RECORD_MISC_USER);
	put_if(writer, type & PERF_SAMPLE_IDENTIFIER, writer_id(writer, sample->event));
	put_if(writer, type & PERF_SAMPLE_IP, sample->ip);
	put_pair(writer, type & PERF_SAMPLE_TID, writer->pid, writer->tid);
	put_if(writer, type & PERF_SAMPLE_TIME, writer->time);
	put_if(writer, type & PERF_SAMPLE_ADDR, sample->address);
	put_if(writer, type & PERF_SAMPLE_ID, writer_id(writer, sample->event));
	put_if(writer, type & PERF_SAMPLE_STREAM_ID, FILLER);
	put_pair(writer, type & PERF_SAMPLE_CPU, writer->cpu, 0);
	put_if(writer, type & PERF_SAMPLE_PERIOD, sample->period ?: 1);
	put_arrays(writer, sample);
	put_last_fields(writer, sample);
	writer_end(writer);
}

/* Parses @hex into @id, which is padded with zeros. Returns the size of the id. */
static size_t parse_build_id(const char *hex, uint8_t id[20])
{
	size_t size = 0;

	memset(id, 0, 20);
	for (; size < 20 && hex[0] && hex[1]; hex += 2)
		id[size++] = (uint8_t)strtoul((char[]){ hex[0], hex[1], '\0' }, NULL, 16);
	return size;
}

void writer_mmap(struct writer *writer, uint16_t misc, uint64_t start, uint64_t length,
		 uint64_t offset, const char *name, const char *build_id)
{
	uint8_t id[24] = { 0 };

	writer_begin(writer, build_id || writer->map_flags ? PERF_RECORD_MMAP2 : PERF_RECORD_MMAP,
		     misc | (build_id ? PERF_RECORD_MISC_MMAP_BUILD_ID : 0));
	put_pair(writer, 1, writer->pid, writer->tid);
	put_words(&writer->data, WORDS(start, length, offset));
	if (build_id || writer->map_flags) {
		id[0] = (uint8_t)parse_build_id(build_id ?: "", id + 4);
		put_bytes(&writer->data, id, sizeof(id));
		put_pair(writer, 1, PROT_READ | PROT_EXEC,
			 (int32_t)(MAP_PRIVATE | writer->map_flags));
	}
	put_padded(&writer->data, name);
	writer_end(writer);
}

bool writer_map_elf(struct writer *writer, const char *path, const char *name, uint64_t bias,
		    const char *build_id)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	bool mapped = false;
	GElf_Phdr segment;
	Elf *elf;

	if (fd < 0)
		return false;
	elf_version(EV_CURRENT);
	elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
	for (int i = 0; gelf_getphdr(elf, i, &segment); i++) {
		if (segment.p_type != PT_LOAD || !(segment.p_flags & PF_X))
			continue;
		writer_mmap(writer, PERF_RECORD_MISC_USER, (segment.p_vaddr & ~PAGE_MASK) + bias,
			    (segment.p_memsz + (segment.p_vaddr & PAGE_MASK) + PAGE_MASK) &
				    ~PAGE_MASK,
			    segment.p_offset & ~PAGE_MASK, name, build_id);
		mapped = true;
	}
	elf_end(elf);
	close(fd);
	return mapped;
}

void writer_comm(struct writer *writer, const char *comm, bool exec)
{
	writer_begin(writer, PERF_RECORD_COMM, exec ? PERF_RECORD_MISC_COMM_EXEC : 0);
	put_pair(writer, 1, writer->pid, writer->tid);
	put_padded(&writer->data, comm);
	writer_end(writer);
}

static void put_task(struct writer *writer, uint32_t type, int32_t pid, int32_t tid)
{
	writer_begin(writer, type, 0);
	put_pair(writer, 1, pid, writer->pid);
	put_pair(writer, 1, tid, writer->tid);
	put_if(writer, 1, writer->time);
	writer_end(writer);
}

void writer_fork(struct writer *writer, int32_t pid, int32_t tid)
{
	put_task(writer, PERF_RECORD_FORK, pid, tid);
}

void writer_exit(struct writer *writer)
{
	put_task(writer, PERF_RECORD_EXIT, writer->pid, writer->tid);
}

void writer_round(struct writer *writer)
{
	writer_record(writer, RECORD_FINISHED_ROUND, 0, (struct writer_words){});
}

/* An old perf does not say how long an id is. A writer without trailers stands for one. */
void writer_build_id(struct writer *writer, uint16_t misc, const char *name, const char *build_id)
{
	struct writer_bytes *bytes = writer->pipe ? &writer->data : &writer->build_ids;
	uint8_t id[24] = { 0 };

	id[20] = (uint8_t)parse_build_id(build_id, id);
	bytes->big_endian = writer->big_endian;
	put_number(bytes, 4, RECORD_BUILD_ID);
	put_number(bytes, 2, misc | (writer->events[0].no_trailer ? 0 : MISC_BUILD_ID_SIZE));
	put_number(bytes, 2, 8 + 4 + sizeof(id) + (strlen(name) / 8 + 1) * 8);
	put_number(bytes, 4, UINT32_MAX);
	put_bytes(bytes, id, sizeof(id));
	put_padded(bytes, name);
}

void writer_trace(struct writer *writer, uint32_t number, const struct writer_bytes *trace)
{
	size_t padding = -trace->size % 8;

	writer_begin(writer, RECORD_AUXTRACE, 0);
	put_words(&writer->data, WORDS(trace->size + padding, writer->data.size, 0));
	put_pair(writer, 1, (int32_t)number, writer->cpu < 0 ? writer->tid : -1);
	put_pair(writer, 1, writer->cpu, 0);
	writer_end(writer);
	put_bytes(&writer->data, trace->at, trace->size);
	put_bytes(&writer->data, NULL, padding);
}
