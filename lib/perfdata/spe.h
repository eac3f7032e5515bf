/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Arm's Statistical Profiling Extension: the packets that a core writes for a sampled operation. */
#ifndef LIB_PERFDATA_SPE_H
#define LIB_PERFDATA_SPE_H

#include "lib/perfdata/sample.h"
#include "lib/perfdata/stream.h"

enum spe_kind {
	SPE_OTHER,
	SPE_LOAD,
	SPE_STORE,
};

struct spe_operation {
	enum spe_kind kind;
	bool has_pc, has_source, has_context;
	uint64_t pc, address, physical_address;
	uint64_t latency;
	uint64_t events;
	uint64_t source;    /* each make of core has its own numbers */
	uint64_t timestamp; /* the hardware counter's value, or 0 */
	uint32_t context;   /* the thread's id, where the kernel keeps it in CONTEXTIDR */
};

/* spe_packets.c */
/* Consumes one operation's packets, and skips any padding. Returns false if they are damaged. */
bool spe_read_operation(struct reader *packets, struct spe_operation *operation);
void spe_skip_padding(struct reader *packets);

/* spe_source.c: returns a PERF_SAMPLE_DATA_SRC value. @midr identifies the model of the core. */
uint64_t spe_data_source(const struct spe_operation *operation, uint64_t midr);

/* spe_trace.c */
struct spe_chunk {
	struct reader packets;
	uint64_t time; /* for packets that have none */
};

/* All packets that passed through one buffer, which belongs to a CPU or to a thread. */
struct spe_trace {
	VEC(struct spe_chunk) chunks;
	size_t next;
	int32_t cpu, tid; /* or -1 */
	uint64_t midr;
	int32_t running; /* the thread on @cpu, as of the latest record handed out, or -1 */
};

struct spe {
	VEC(struct spe_trace) traces; /* by the buffer's number */
	struct event *event;
	uint64_t damaged; /* the number of damaged operations */
};

/* Finds all traces in the rest of @stream, which is mapped. Fails with -ENOMEM. */
must_check int spe_open(struct spe *spe, struct header *header, struct reader info,
			struct stream stream);
void spe_close(struct spe *spe);
/* The packets of the next operation. False when there are no more. */
bool spe_next(struct spe *spe, struct spe_trace *trace, const struct clock *clock,
	      struct reader *packets, uint64_t *time);
/* Learns from any record, in time order, which thread a CPU runs. */
void spe_follow(struct spe *spe, const struct header *header, const struct record *record);
/* Fills @sample from one operation. The pid is -1, since packets name only the thread. */
void spe_sample(const struct spe *spe, const struct spe_trace *trace, struct reader packets,
		struct sample *sample);

#endif
