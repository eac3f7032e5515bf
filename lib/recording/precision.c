// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Tells what a sample's IP means. precise_ip is only a request, which all but x86's PMUs ignore,
 * and only x86 marks the samples that are exact. docs/profiling.md has the rules as a table.
 */
#include "lib/recording/recording.h"

#define MAX_INSTRUCTION_BYTES 16
#define SMALLEST_PAGE UINT64_C(4096)

/* Whether the hardware noted a counter's instruction, though the sample has no mark for that. */
static bool is_latched(const struct sample *sample, const struct sampling *machine)
{
	const struct event *event = sample->layout;
	enum dws_memory_op op = sample->public.memory->op;

	if (event->from_trace || machine->by_snapshot)
		return true;
	if (event->type == PERF_TYPE_RAW && (event->config & machine->marked_event))
		return true;
	/* On a PMU with marked events, only such an event has a data source. */
	return machine->marked_event && (op == DWS_MEMORY_LOAD || op == DWS_MEMORY_STORE);
}

/*
 * An interrupt knows no data address, so a sample that has one is usually exact. But PEBS and IBS
 * give an address even when they cannot give the instruction, and a PMU with marked events gives
 * the address of some recent access for any event.
 */
static bool address_proves_ip(const struct event *event, const struct sampling *machine,
			      enum pmu pmu)
{
	return pmu != PMU_IBS_OP && !(machine->marks_exact && event->public.precise) &&
	       !machine->marked_event;
}

static bool faults_on_code(const struct dws_recorded_sample *sample, const struct arch *arch)
{
	uint64_t address = sample->data_address;

	if (arch && arch->faults_by_page && address == (sample->ip & -SMALLEST_PAGE))
		return address;
	return address && address - sample->ip < MAX_INSTRUCTION_BYTES;
}

/* The members of a group that its leader samples have the leader's IP, so @layout decides. */
enum ip_meaning meaning_of_ip(const struct header *header, const struct arch *arch,
			      struct sample *sample)
{
	const struct sampling machine = arch ? arch->sampling : (struct sampling){};
	struct dws_recorded_sample *public = &sample->public;
	const struct event *event = sample->layout;
	enum pmu pmu = header_pmu(header, event);

	if (pmu == PMU_IBS_FETCH || public->memory->op == DWS_MEMORY_EXEC)
		return IP_FETCHED;
	switch (event->public.kind) {
	case DWS_EVENT_PAGE_FAULT:
		return faults_on_code(public, arch) ? IP_FETCHED : IP_CAUSE;
	case DWS_EVENT_BREAKPOINT:
		return event->watches_data && machine.watchpoints_trap_after ? IP_LATE : IP_CAUSE;
	case DWS_EVENT_COUNTER:
		sample->public.exact_ip = public->exact_ip || is_latched(sample, &machine);
		if (public->data_address && address_proves_ip(event, &machine, pmu))
			return IP_CAUSE;
		return public->exact_ip || pmu == PMU_PROBE ? IP_CAUSE : IP_LATE;
	case DWS_EVENT_CLOCK:
		return public->exact_ip ? IP_CAUSE : IP_LATE;
	default:
		return IP_CAUSE;
	}
}
