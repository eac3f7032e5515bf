/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * Makes up a perf.data, in any of its forms, for tests and for asking perf. It shares no code with
 * the reader. Fill in the first part of a zeroed writer, add records, and save it. It aborts when
 * memory runs out.
 */
#ifndef CASES_TOOLS_PERFDATA_WRITER_H
#define CASES_TOOLS_PERFDATA_WRITER_H

#include <linux/perf_event.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/*
 * No kernel gives out this pid or a higher one. For a pid that is in use, perf looks for binaries
 * in that process's mount namespace, and kdevtmpfs has an empty one.
 */
#define WRITER_UNUSED_PID (1 << 22)

#define WRITER_BASIC_FIELDS \
	(PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_PERIOD)
#define WRITER_ID(event) (100 + (uint64_t)(event))

/* With several events, each needs PERF_SAMPLE_IDENTIFIER or PERF_SAMPLE_ID. */
struct writer_event {
	const char *name; /* NULL ends the list */
	uint32_t type;
	uint64_t config;
	uint64_t period;
	uint64_t sample_type, read_format, branch_type, user_mask, intr_mask;
	unsigned int precise;
	uint32_t breakpoint_type;
	const char *pmu; /* of the first event: the name that the header gives its type; or NULL */
	uint64_t id;	 /* 0 for WRITER_ID() */
	bool inherit;
	bool no_trailer; /* sample_id_all is off */
};

struct writer_bytes {
	uint8_t *at;
	size_t size, capacity;
	bool big_endian;
};

struct writer {
	struct writer_event events[5];
	bool grouped; /* all events, under the first */
	const char *machine, *release, *cpuid;
	uint32_t cache_line;
	uint32_t attr_size; /* 0 for 128 */
	bool big_endian;
	bool narrow_longs; /* written by a 32-bit perf */
	bool pipe;
	bool killed;	     /* the header was never finished */
	bool folder;	     /* the header of --threads */
	bool bare;	     /* only records, as in the other files of --threads */
	uint32_t compressed; /* the type of the compressed records, 81 or 83; or 0 */

	/* Where and when the next records happen. Each advances the time by 1. */
	int32_t pid, tid, cpu;
	uint64_t time;
	uint32_t
		map_flags; /* of the next mappings; if not 0, they are of the kind that has flags */

	struct writer_bytes data, build_ids;
	size_t record_start;
};

struct writer_words {
	const uint64_t *at;
	size_t count;
};

#define WORDS(...)                                                 \
	((struct writer_words){ (const uint64_t[]){ __VA_ARGS__ }, \
				sizeof((uint64_t[]){ __VA_ARGS__ }) / sizeof(uint64_t) })

/* The event's sample_type says which of these are written. Its other fields get filler. */
struct writer_sample {
	size_t event;
	uint16_t misc; /* 0 for PERF_RECORD_MISC_USER */
	uint64_t ip, address, period, weight, data_source, physical_address;
	struct writer_words counts; /* of each event, for PERF_SAMPLE_READ */
	struct writer_words callchain;
	const struct writer_bytes *raw; /* NULL for filler */
	struct writer_words branches;	/* where each came from */
	uint64_t abi;
	struct writer_words regs;
	const void *stack;
	size_t stack_size;
};

uint64_t writer_id(const struct writer *writer, size_t event);
void writer_sample(struct writer *writer, const struct writer_sample *sample);
/* @build_id is hexadecimal, or NULL. @misc is PERF_RECORD_MISC_USER or the like. */
void writer_mmap(struct writer *writer, uint16_t misc, uint64_t start, uint64_t length,
		 uint64_t offset, const char *name, const char *build_id);
/* Maps the code of the ELF file @path as @name, @bias above its addresses. False if it is none. */
bool writer_map_elf(struct writer *writer, const char *path, const char *name, uint64_t bias,
		    const char *build_id);
void writer_comm(struct writer *writer, const char *comm, bool exec);
/* The current thread starts the new one, and stays the current one. */
void writer_fork(struct writer *writer, int32_t pid, int32_t tid);
void writer_exit(struct writer *writer);
void writer_round(struct writer *writer);
/* Adds a build id to the header of a file, or at the current position of a pipe. */
void writer_build_id(struct writer *writer, uint16_t misc, const char *name, const char *build_id);

/* Any other record: begin it, put its fields into @writer->data, and end it. */
void writer_begin(struct writer *writer, uint32_t type, uint16_t misc);
void writer_end(struct writer *writer);
/* Adds a record whose fields are all 64-bit words. */
void writer_record(struct writer *writer, uint32_t type, uint16_t misc, struct writer_words words);
/* An AUXTRACE record of buffer @number, for the current CPU and thread. */
void writer_trace(struct writer *writer, uint32_t number, const struct writer_bytes *trace);

void put_number(struct writer_bytes *bytes, unsigned int size, uint64_t value);
/* Appends @size bytes, which are zeros if @from is NULL. */
void put_bytes(struct writer_bytes *bytes, const void *from, size_t size);
/* Appends @text with its NUL, padded to whole words. */
void put_padded(struct writer_bytes *bytes, const char *text);

/* The whole file, which the caller frees. */
struct writer_bytes writer_contents(const struct writer *writer);
/* Returns false with errno set on failure. A writer may be saved again, also in another form. */
bool writer_save(const struct writer *writer, const char *path);
void writer_free(struct writer *writer);

/* One operation as an Arm core reports it. A packet whose field is 0 is left out. */
struct writer_spe {
	uint64_t pc, address, physical_address, events, timestamp;
	uint16_t latency;
	uint32_t context;
	char operation; /* 'l'oad, 's'tore, 'b'ranch, or 0 */
	bool has_source;
	uint16_t source;
};

/*
 * Declares the first event to be SPE, on @cpus cores whose MIDR is @midr. If @cpus is 0, the record
 * has its old form.
 */
void writer_spe_info(struct writer *writer, uint32_t cpus, uint64_t midr);
void put_spe(struct writer_bytes *trace, const struct writer_spe *operation);

#endif
