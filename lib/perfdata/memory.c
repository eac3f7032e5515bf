// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Decodes PERF_SAMPLE_DATA_SRC, whose fields have the same bits in either byte order. */
#include "lib/perfdata/sample.h"

#define NAME_IN(names, value) ((size_t)(value) < ARRAY_SIZE(names) ? (names)[value] : "N/A")

const char *dws_memory_op_name(enum dws_memory_op op)
{
	static const char *const names[] = { "N/A", "load", "store", "prefetch", "exec" };

	return NAME_IN(names, op);
}

const char *dws_memory_level_name(enum dws_memory_level level)
{
	static const char *const names[] = { "N/A",   "L1",  "LFB",  "L2",  "L3",  "L4",
					     "cache", "RAM", "PMEM", "CXL", "I/O", "uncached" };

	return NAME_IN(names, level);
}

const char *dws_snoop_name(enum dws_snoop snoop)
{
	static const char *const names[] = { "N/A", "None", "Miss", "Hit", "Fwd", "HitM", "Peer" };

	return NAME_IN(names, snoop);
}

const char *dws_tlb_name(enum dws_tlb tlb)
{
	static const char *const names[] = { "N/A", "hit", "miss" };

	return NAME_IN(names, tlb);
}

/* The first row with any of its bits set says what a field means. */
struct meaning {
	uint64_t bits;
	unsigned int value;
};

static unsigned int meaning_of(uint64_t source, const struct meaning *row)
{
	while (row->bits && !(source & row->bits))
		row++;
	return row->value;
}

#define REMOTE_RAM (PERF_MEM_S(LVL, REM_RAM1) | PERF_MEM_S(LVL, REM_RAM2))
#define REMOTE_CACHE (PERF_MEM_S(LVL, REM_CCE1) | PERF_MEM_S(LVL, REM_CCE2))

/* Newer kernels number the level; older ones have a bit for each. */
static enum dws_memory_level level_of(uint64_t source)
{
	static const uint8_t numbered[16] = {
		[LEVEL_L1] = DWS_LEVEL_L1,
		[LEVEL_L2] = DWS_LEVEL_L2,
		[LEVEL_L3] = DWS_LEVEL_L3,
		[LEVEL_L4] = DWS_LEVEL_L4,
		[LEVEL_L2_MISS_BUFFER] = DWS_LEVEL_L2,
		[LEVEL_MEMORY_SIDE] = DWS_LEVEL_CACHE,
		[LEVEL_L0] = DWS_LEVEL_L1,
		[LEVEL_UNCACHED] = DWS_LEVEL_UNCACHED,
		[LEVEL_CXL] = DWS_LEVEL_CXL,
		[LEVEL_IO] = DWS_LEVEL_IO,
		[LEVEL_ANY_CACHE] = DWS_LEVEL_CACHE,
		[LEVEL_LFB] = DWS_LEVEL_LFB,
		[LEVEL_RAM] = DWS_LEVEL_RAM,
		[LEVEL_PMEM] = DWS_LEVEL_PMEM,
	};
	static const struct meaning flagged[] = {
		{ PERF_MEM_S(LVL, UNC), DWS_LEVEL_UNCACHED },
		{ PERF_MEM_S(LVL, IO), DWS_LEVEL_IO },
		{ PERF_MEM_S(LVL, LOC_RAM) | REMOTE_RAM, DWS_LEVEL_RAM },
		{ REMOTE_CACHE, DWS_LEVEL_CACHE },
		{ PERF_MEM_S(LVL, L3), DWS_LEVEL_L3 },
		{ PERF_MEM_S(LVL, L2), DWS_LEVEL_L2 },
		{ PERF_MEM_S(LVL, LFB), DWS_LEVEL_LFB },
		{ PERF_MEM_S(LVL, L1), DWS_LEVEL_L1 },
		{},
	};

	return numbered[source >> PERF_MEM_LVLNUM_SHIFT & 15] ?: meaning_of(source, flagged);
}

struct dws_memory memory_decode(uint64_t source)
{
	static const struct meaning ops[] = {
		{ PERF_MEM_S(OP, LOAD), DWS_MEMORY_LOAD },
		{ PERF_MEM_S(OP, STORE), DWS_MEMORY_STORE },
		{ PERF_MEM_S(OP, PFETCH), DWS_MEMORY_PREFETCH },
		{ PERF_MEM_S(OP, EXEC), DWS_MEMORY_EXEC },
		{},
	};
	static const struct meaning snoops[] = {
		{ PERF_MEM_S(SNOOP, HITM), DWS_SNOOP_HITM },
		{ SOURCE_PEER, DWS_SNOOP_PEER },
		{ PERF_MEM_S(SNOOPX, FWD), DWS_SNOOP_FORWARD },
		{ PERF_MEM_S(SNOOP, HIT), DWS_SNOOP_HIT },
		{ PERF_MEM_S(SNOOP, MISS), DWS_SNOOP_MISS },
		{ PERF_MEM_S(SNOOP, NONE), DWS_SNOOP_NONE },
		{},
	};
	static const struct meaning tlbs[] = {
		{ PERF_MEM_S(TLB, MISS), DWS_TLB_MISS },
		{ PERF_MEM_S(TLB, HIT), DWS_TLB_HIT },
		{},
	};
	/* Arm and AMD also set the old "remote" bits for another cluster of the same node. */
	bool numbered = source >> PERF_MEM_LVLNUM_SHIFT & 15;

	return (struct dws_memory){
		.op = meaning_of(source, ops),
		.level = level_of(source),
		.missed = (source & PERF_MEM_S(LVL, MISS)) && !(source & PERF_MEM_S(LVL, HIT)),
		.remote = source &
			  (numbered ? SOURCE_REMOTE : SOURCE_REMOTE | REMOTE_RAM | REMOTE_CACHE),
		.snoop = meaning_of(source, snoops),
		.tlb = meaning_of(source, tlbs),
		.locked = source & PERF_MEM_S(LOCK, LOCKED),
	};
}
