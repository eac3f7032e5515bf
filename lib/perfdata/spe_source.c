// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Says where an SPE operation's data came from. The source packet tells best, but its numbers
 * belong to the make of the core; the events packet is architected, and fills in the rest.
 */
#include "lib/perfdata/spe.h"

#define EVENT_L1_ACCESS BIT_ULL(2)
#define EVENT_L1_MISS BIT_ULL(3)
#define EVENT_TLB_ACCESS BIT_ULL(4)
#define EVENT_TLB_WALK BIT_ULL(5)
#define EVENT_LAST_ACCESS BIT_ULL(8)
#define EVENT_LAST_MISS BIT_ULL(9)
#define EVENT_REMOTE BIT_ULL(10)
#define EVENT_L2_ACCESS BIT_ULL(19)
#define EVENT_L2_MISS BIT_ULL(20)
#define EVENT_MODIFIED BIT_ULL(21)
#define EVENT_RECENTLY_FETCHED BIT_ULL(22)
#define EVENT_SNOOPED BIT_ULL(23)

#define AT(level) ((uint64_t)(level) << PERF_MEM_LVLNUM_SHIFT)
#define HIT(level) (AT(level) | PERF_MEM_S(LVL, HIT))
#define MISS(level) (AT(level) | PERF_MEM_S(LVL, MISS))
#define NO_SNOOP PERF_MEM_S(SNOOP, NONE)
#define CLEAN PERF_MEM_S(SNOOP, HIT)
#define MODIFIED PERF_MEM_S(SNOOP, HITM)

#define SOURCES 32

static const uint64_t arm_sources[SOURCES] = {
	[0] = HIT(LEVEL_L1) | NO_SNOOP,
	[8] = HIT(LEVEL_L2) | NO_SNOOP,
	[9] = HIT(LEVEL_L2) | SOURCE_PEER,
	[10] = HIT(LEVEL_L3) | SOURCE_PEER,
	[11] = HIT(LEVEL_L3) | CLEAN,
	[12] = HIT(LEVEL_L3) | SOURCE_PEER,
	[13] = AT(LEVEL_UNKNOWN) | SOURCE_REMOTE | SOURCE_PEER,
	[14] = HIT(LEVEL_RAM) | NO_SNOOP,
};

static const uint64_t ampere_sources[SOURCES] = {
	[0] = HIT(LEVEL_L2) | SOURCE_PEER,
	[3] = HIT(LEVEL_L3) | CLEAN,
	[5] = AT(LEVEL_UNKNOWN) | SOURCE_REMOTE | SOURCE_PEER,
	[7] = HIT(LEVEL_RAM) | NO_SNOOP,
	[8] = HIT(LEVEL_L1) | NO_SNOOP,
	[9] = HIT(LEVEL_L2) | NO_SNOOP,
};

static const uint64_t hisilicon_sources[SOURCES] = {
	[0] = HIT(LEVEL_L2) | SOURCE_PEER,
	[1] = HIT(LEVEL_L2) | SOURCE_PEER | MODIFIED,
	[2] = HIT(LEVEL_L3) | CLEAN,
	[3] = HIT(LEVEL_L3) | MODIFIED,
	[4] = HIT(LEVEL_L3) | SOURCE_PEER,
	[5] = HIT(LEVEL_L3) | SOURCE_PEER | MODIFIED,
	[6] = AT(LEVEL_ANY_CACHE) | SOURCE_REMOTE | SOURCE_PEER,
	[7] = AT(LEVEL_ANY_CACHE) | SOURCE_REMOTE | SOURCE_PEER | MODIFIED,
	[8] = HIT(LEVEL_RAM) | NO_SNOOP,
	[9] = HIT(LEVEL_RAM) | SOURCE_REMOTE,
	[13] = HIT(LEVEL_IO) | NO_SNOOP,
	[16] = HIT(LEVEL_L2) | NO_SNOOP,
	[17] = HIT(LEVEL_L2) | MODIFIED,
	[18] = HIT(LEVEL_L1) | NO_SNOOP,
};

/* By MIDR_EL1's implementer and part number. NULL for a core whose numbers we do not know. */
static const uint64_t *sources_of(uint64_t midr)
{
	switch ((midr >> 24 & 0xff) << 12 | (midr >> 4 & 0xfff)) {
	case 0x41d0c: /* Neoverse N1 */
	case 0x41d49: /* N2 */
	case 0x41d40: /* V1 */
	case 0x41d4f: /* V2 */
	case 0x41d84: /* V3 */
	case 0x41d4b: /* Cortex-A78C */
	case 0x41d4d: /* A715 */
	case 0x41d81: /* A720 */
	case 0x41d89: /* A720AE */
	case 0x41d87: /* A725 */
	case 0x41d44: /* X1 */
	case 0x41d4c: /* X1C */
	case 0x41d4e: /* X3 */
	case 0x41d82: /* X4 */
	case 0x41d85: /* X925 */
	case 0x4e010: /* NVIDIA Olympus */
		return arm_sources;
	case 0xc0ac4: /* AmpereOne */
		return ampere_sources;
	case 0x48d06: /* HiSilicon HIP12 */
		return hisilicon_sources;
	default:
		return NULL;
	}
}

static const struct cache {
	uint64_t access, miss;
	unsigned int level;
} caches[] = {
	{ EVENT_L1_ACCESS, EVENT_L1_MISS, LEVEL_L1 },
	{ EVENT_L2_ACCESS, EVENT_L2_MISS, LEVEL_L2 },
	{ EVENT_LAST_ACCESS, EVENT_LAST_MISS, LEVEL_L3 },
};

/* The outermost cache that the operation reached. */
static uint64_t outermost_level(uint64_t events)
{
	for (size_t i = ARRAY_SIZE(caches); i--;)
		if (events & (caches[i].access | caches[i].miss))
			return events & caches[i].miss ? MISS(caches[i].level) :
							 HIT(caches[i].level);
	return AT(LEVEL_UNKNOWN);
}

/* A load is served by the first cache that has the line, whatever else it set off. */
static uint64_t load_level(uint64_t events)
{
	for (size_t i = 0; i < ARRAY_SIZE(caches); i++) {
		if ((events & (caches[i].access | caches[i].miss)) == caches[i].access)
			return HIT(caches[i].level);
		if (events & EVENT_RECENTLY_FETCHED)
			return HIT(LEVEL_LFB);
	}
	return outermost_level(events);
}

static uint64_t origin_of(const struct spe_operation *operation, uint64_t midr)
{
	const uint64_t *sources = sources_of(midr);

	if (operation->kind == SPE_STORE)
		return outermost_level(operation->events);
	if (sources && operation->has_source && operation->source < SOURCES &&
	    sources[operation->source])
		return sources[operation->source];
	return load_level(operation->events);
}

uint64_t spe_data_source(const struct spe_operation *operation, uint64_t midr)
{
	uint64_t events = operation->events, source;

	if (operation->kind == SPE_OTHER)
		return 0;
	source = origin_of(operation, midr);
	source |= operation->kind == SPE_STORE ? PERF_MEM_S(OP, STORE) : PERF_MEM_S(OP, LOAD);
	if ((events & EVENT_SNOOPED) && !(source & (NO_SNOOP | CLEAN | MODIFIED)))
		source |= events & EVENT_MODIFIED ? MODIFIED : CLEAN;
	if (events & EVENT_REMOTE)
		source |= SOURCE_REMOTE;
	if (events & EVENT_TLB_WALK)
		return source | PERF_MEM_S(TLB, MISS);
	return events & EVENT_TLB_ACCESS ? source | PERF_MEM_S(TLB, HIT) : source;
}
