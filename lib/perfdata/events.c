// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reads a perf_event_attr of any size and byte order, and keeps the ids of the events. */
#include <inttypes.h>
#include <linux/hw_breakpoint.h>

#include "lib/perfdata/header.h"

/* Bit-fields of the attribute, which have no offsetof(). */
#define FLAGS_OFFSET 40
#define FLAG_INHERIT 1
#define FLAG_FREQ 10
#define FLAG_PRECISE_IP 15
#define FLAG_SAMPLE_ID_ALL 18

/*
 * The kernel's ids count from 1. perf adds this to the id of a hardware trace's event to number the
 * events that it synthesises from the trace.
 */
#define FIRST_MADE_UP_ID 1000000000
#define OFF_CPU_NAME "offcpu-time"

struct named_pmu {
	uint64_t type;
	enum pmu pmu;
};

#define attr_field(attr, name)                                   \
	field_at((attr), offsetof(struct perf_event_attr, name), \
		 sizeof(((struct perf_event_attr *)NULL)->name))

/* A field that an old attribute lacks is 0. */
static uint64_t field_at(struct reader attr, size_t offset, unsigned int size)
{
	read_bytes(&attr, offset);
	return read_uint(&attr, size);
}

/* A big-endian compiler allots bit-fields from the top of the word. */
static unsigned int flag_at(struct reader attr, unsigned int first, unsigned int width)
{
	unsigned int shift = attr.big_endian ? 64 - first - width : first;

	return (unsigned int)(field_at(attr, FLAGS_OFFSET, 8) >> shift & low_bits(width));
}

static enum dws_event_kind software_kind(uint64_t config)
{
	switch (config) {
	case PERF_COUNT_SW_CPU_CLOCK:
	case PERF_COUNT_SW_TASK_CLOCK:
		return DWS_EVENT_CLOCK;
	case PERF_COUNT_SW_PAGE_FAULTS:
	case PERF_COUNT_SW_PAGE_FAULTS_MIN:
	case PERF_COUNT_SW_PAGE_FAULTS_MAJ:
	case PERF_COUNT_SW_ALIGNMENT_FAULTS:
	case PERF_COUNT_SW_EMULATION_FAULTS:
		return DWS_EVENT_PAGE_FAULT;
	default:
		return DWS_EVENT_SOFTWARE;
	}
}

static enum dws_event_kind kind_of(uint32_t type, uint64_t config)
{
	if (type == PERF_TYPE_SOFTWARE)
		return software_kind(config);
	if (type == PERF_TYPE_BREAKPOINT)
		return DWS_EVENT_BREAKPOINT;
	return type == PERF_TYPE_TRACEPOINT ? DWS_EVENT_SOFTWARE : DWS_EVENT_COUNTER;
}

/* Makes up an event's name, for a recording that lacks the names. */
static const char *generic_name(struct header *header, uint32_t type, uint64_t config)
{
	static const char *const names[][10] = {
		[PERF_TYPE_HARDWARE] = { "cycles", "instructions", "cache-references",
					 "cache-misses", "branches", "branch-misses", "bus-cycles",
					 "stalled-cycles-frontend", "stalled-cycles-backend",
					 "ref-cycles" },
		[PERF_TYPE_SOFTWARE] = { "cpu-clock", "task-clock", "page-faults",
					 "context-switches", "cpu-migrations", "minor-faults",
					 "major-faults", "alignment-faults", "emulation-faults",
					 "dummy" },
	};

	/* On a hybrid machine, the upper half picks the PMU. */
	if (type < ARRAY_SIZE(names) && (uint32_t)config < ARRAY_SIZE(names[0]))
		return names[type][(uint32_t)config];
	return arena_format(&header->arena, "type=%" PRIu32 ",config=%#" PRIx64, type, config) ?:
												 "";
}

static void read_attr(struct header *header, struct event *event, struct reader attr)
{
	uint64_t config = attr_field(attr, config);

	event->type = (uint32_t)attr_field(attr, type);
	event->config = config;
	event->watches_data = attr_field(attr, bp_type) & HW_BREAKPOINT_RW;
	event->period = flag_at(attr, FLAG_FREQ, 1) ? 0 : attr_field(attr, sample_period);
	event->sample_type = attr_field(attr, sample_type);
	event->read_format = attr_field(attr, read_format);
	event->branch_type = attr_field(attr, branch_sample_type);
	event->user_mask = attr_field(attr, sample_regs_user);
	event->intr_mask = attr_field(attr, sample_regs_intr);
	event->sample_id_all = flag_at(attr, FLAG_SAMPLE_ID_ALL, 1);
	event->inherit = flag_at(attr, FLAG_INHERIT, 1);
	event->public = (struct dws_event){
		.index = header->events.count,
		.leader = header->events.count,
		.name = generic_name(header, event->type, config),
		.kind = kind_of(event->type, config),
		.precise = flag_at(attr, FLAG_PRECISE_IP, 2),
		.has_weight = event->sample_type & PERF_SAMPLE_WEIGHT_TYPE,
		.has_memory = event->sample_type & PERF_SAMPLE_DATA_SRC,
	};
}

static bool add_counters(struct header *header, struct event *event, struct reader ids)
{
	while (ids.left >= sizeof(uint64_t)) {
		uint64_t id = read_u64(&ids);
		struct counter *counter;

		event->from_trace = id >= FIRST_MADE_UP_ID && event->type == PERF_TYPE_HARDWARE;
		if (table_find(&header->counters, id))
			continue;
		counter = arena_new(&header->arena, struct counter, 1);
		if (!counter)
			return false;
		*counter = (struct counter){ .id = id, .event = event };
		if (!table_add(&header->counters, &counter->id))
			return false;
	}
	return true;
}

bool header_add_event(struct header *header, struct reader attr, struct reader ids)
{
	struct event *event;

	if (attr.left < PERF_ATTR_SIZE_VER0)
		return false;
	event = arena_new(&header->arena, struct event, 1);
	if (event)
		read_attr(header, event, attr);
	if (!event || !vec_push(&header->events, event) || !add_counters(header, event, ids))
		header->arena.failed = true;
	return true;
}

/* Whether @text is @name, alone or before the terms or the modifiers of an event. */
static bool starts_with_name(const char *text, const char *name)
{
	return strncmp(text, name, strlen(name)) == 0 && strchr("/:", text[strlen(name)]);
}

static enum pmu pmu_named(const char *text)
{
	if (strcmp(text, EXACT_PMU) == 0)
		return PMU_EXACT;
	if (starts_with_name(text, "ibs_op"))
		return PMU_IBS_OP;
	if (starts_with_name(text, "ibs_fetch"))
		return PMU_IBS_FETCH;
	return starts_with_name(text, "kprobe") || starts_with_name(text, "uprobe") ? PMU_PROBE :
										      PMU_OTHER;
}

static void mark_exact(struct header *header, uint32_t type)
{
	vec_for_each(event, &header->events) {
		if ((*event)->type != type)
			continue;
		(*event)->public.exact = true;
		if ((*event)->config == EXACT_MISSES)
			(*event)->public.simulated = &header->data_cache;
	}
}

void header_name_pmu(struct header *header, uint32_t type, const char *name)
{
	struct named_pmu entry = { type, pmu_named(name) }, *kept;

	if (entry.pmu == PMU_OTHER || table_find(&header->pmus, type))
		return;
	if (entry.pmu == PMU_EXACT)
		mark_exact(header, type);
	kept = arena_copy(&header->arena, &entry, sizeof(entry));
	header->arena.failed |= !kept || !table_add(&header->pmus, &kept->type);
}

enum pmu header_pmu(const struct header *header, const struct event *event)
{
	const struct named_pmu *entry =
		event->type >= PERF_TYPE_MAX ? table_find(&header->pmus, event->type) : NULL;

	return entry ? entry->pmu : PMU_OTHER;
}

/* An event's name starts with that of its PMU, unless the user chose another. */
void header_name_event(struct header *header, struct event *event, const char *name)
{
	if (!event || !name || !*name)
		return;
	event->public.name = arena_format(&header->arena, "%s", name) ?: "";
	header_name_pmu(header, event->type, name);
	event->off_cpu = event->type == PERF_TYPE_SOFTWARE &&
			 event->config == PERF_COUNT_SW_BPF_OUTPUT &&
			 starts_with_name(name, OFF_CPU_NAME);
	header->has_off_cpu |= event->off_cpu;
}

struct event *header_event(const struct header *header, uint64_t id)
{
	const struct counter *counter = table_find(&header->counters, id);

	return counter ? counter->event : NULL;
}
