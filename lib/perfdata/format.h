/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The numbers of the perf.data format that <linux/perf_event.h> lacks, and one record of it. */
#ifndef LIB_PERFDATA_FORMAT_H
#define LIB_PERFDATA_FORMAT_H

#include <endian.h>
#include <linux/perf_event.h>
#include <string.h>

#include "util/bytes.h"
#include "util/macros.h"

#define PIPE_HEADER_SIZE 16
#define RECORD_HEADER_SIZE 8

/* The records that the perf tool writes. The kernel's have lower numbers. */
enum {
	RECORD_ATTR = 64,
	RECORD_TRACING_DATA = 66,
	RECORD_BUILD_ID = 67,
	RECORD_FINISHED_ROUND = 68,
	RECORD_AUXTRACE_INFO = 70,
	RECORD_AUXTRACE = 71,
	RECORD_EVENT_UPDATE = 78,
	RECORD_TIME_CONV = 79,
	RECORD_FEATURE = 80,
	RECORD_COMPRESSED = 81,
	RECORD_COMPRESSED2 = 83,
	RECORD_SPE = INT32_MAX, /* our own type: the packets of one SPE operation */
};

enum feature {
	FEATURE_BUILD_ID = 2,
	FEATURE_HOSTNAME = 3,
	FEATURE_RELEASE = 4,
	FEATURE_ARCH = 6,
	FEATURE_CPUS = 7,
	FEATURE_CPUID = 9,
	FEATURE_EVENT_DESC = 12,
	FEATURE_PMU_MAPPINGS = 16,
	FEATURE_GROUP_DESC = 17,
	FEATURE_CACHE = 20,
	FEATURE_SAMPLE_TIME = 21,
	FEATURE_DIR_FORMAT = 24,
	FEATURE_CACHE_LINE = 34,
};

/*
 * The PMU that `dwarfscope-harness profile` makes up, and the configs of its events. A sample's raw
 * data is 32 bits: the low bits that all its data addresses share, below a leading 1.
 */
#define EXACT_PMU "dwarfscope_exact_1"

enum exact_event {
	EXACT_ACCESSES,
	EXACT_MISSES,
};

enum trace_kind {
	TRACE_INTEL_PT = 1,
	TRACE_INTEL_BTS,
	TRACE_CORESIGHT,
	TRACE_ARM_SPE,
	TRACE_S390_CPUMSF,
};

/* These are missing from the oldest kernel headers that we build with. */
#define BRANCH_COUNTERS BIT_ULL(19)
#define FORMAT_LOST BIT_ULL(4)
#define MISC_BUILD_ID_SIZE (1U << 15)
#define MISC_LOST_BY_FILTER (1U << 15)
#define RECORD_CALLCHAIN_DEFERRED 22
#define CONTEXT_USER_DEFERRED ((uint64_t)-640)
#define SOURCE_PEER ((uint64_t)2 << PERF_MEM_SNOOPX_SHIFT)
#define SOURCE_REMOTE PERF_MEM_S(REMOTE, REMOTE)

/* A data source's mem_lvl_num. */
enum {
	LEVEL_L1 = 1,
	LEVEL_L2,
	LEVEL_L3,
	LEVEL_L4,
	LEVEL_L2_MISS_BUFFER,
	LEVEL_MEMORY_SIDE,
	LEVEL_L0,
	LEVEL_UNCACHED,
	LEVEL_CXL,
	LEVEL_IO,
	LEVEL_ANY_CACHE,
	LEVEL_LFB,
	LEVEL_RAM,
	LEVEL_PMEM,
	LEVEL_UNKNOWN,
};

struct record {
	uint32_t type;
	uint16_t misc;
	struct reader body; /* what follows the header */
};

static inline uint16_t read_u16(struct reader *reader)
{
	return (uint16_t)read_uint(reader, 2);
}

static inline uint32_t read_u32(struct reader *reader)
{
	return (uint32_t)read_uint(reader, 4);
}

/*
 * Samples consist mostly of 64-bit words, and compilers do not turn read_uint()'s loop into
 * a single load.
 */
static inline uint64_t read_u64(struct reader *reader)
{
	const uint8_t *bytes = read_bytes(reader, sizeof(uint64_t));
	uint64_t word = 0;

	if (bytes)
		memcpy(&word, bytes, sizeof(word));
	return reader->big_endian ? be64toh(word) : le64toh(word);
}

/* The record that starts at @bytes, whose header gives its size. */
static inline struct record record_at(const uint8_t *bytes, bool big_endian)
{
	return (struct record){
		.type = (uint32_t)bytes_load(bytes, 4, big_endian),
		.misc = (uint16_t)bytes_load(bytes + 4, 2, big_endian),
		.body = { bytes + RECORD_HEADER_SIZE,
			  bytes_load(bytes + 6, 2, big_endian) - RECORD_HEADER_SIZE, big_endian,
			  false },
	};
}

#endif
