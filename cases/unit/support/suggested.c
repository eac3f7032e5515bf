// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The recordings and the transcripts of suggested.h. */
#include "cases/unit/support/suggested.h"

#include "cases/unit/support/objects.h"
#include "lib/perfdata/format.h"

#define HEAP UINT64_C(0x70000000)
#define EXACT_TYPE 99
#define FIELDS (WRITER_BASIC_FIELDS | PERF_SAMPLE_IDENTIFIER)
#define PRECISE (USER | PERF_RECORD_MISC_EXACT_IP)

static const struct writer_event events[][2] = {
	[STEPS_CLOCK] = { { "cpu-clock", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK,
			    .sample_type = FIELDS } },
	[STEPS_ADDRESSED] = { { "cycles", PERF_TYPE_HARDWARE,
				.sample_type = FIELDS | PERF_SAMPLE_ADDR | PERF_SAMPLE_CPU } },
	[STEPS_EXACT] = { { "accesses", EXACT_TYPE, EXACT_ACCESSES,
			    .sample_type = FIELDS | PERF_SAMPLE_RAW, .pmu = EXACT_PMU },
			  { "misses", EXACT_TYPE, EXACT_MISSES,
			    .sample_type = FIELDS | PERF_SAMPLE_RAW } },
};

/* All the step's addresses have the same low eight bits. */
static void add_counts(struct writer *made, const struct step *step, uint64_t ip)
{
	struct writer_bytes raw = { (uint8_t[4]){ step->object + step->offset, 1 }, .size = 4 };
	struct writer_sample sample = { 0, PRECISE, ip, .period = 1000, .raw = &raw };

	writer_sample(made, &sample);
	sample.event = 1;
	sample.period = step->misses;
	if (step->misses)
		writer_sample(made, &sample);
}

/* False if the step has had all its turns. */
static bool take_turn(struct writer *made, enum step_event event, const struct step *step,
		      uint64_t ip, unsigned int turn)
{
	if (turn >= (event == STEPS_EXACT ? 1 : step->samples ?: 20))
		return false;
	made->cpu = step->cpu;
	made->tid = made->pid + step->cpu;
	if (event == STEPS_EXACT)
		add_counts(made, step, ip);
	else
		writer_sample(made, &(struct writer_sample){ 0, PRECISE, ip,
							     HEAP + step->object + step->offset,
							     .period = 1000000 });
	return true;
}

const char *record_steps(const char *name, enum step_event event, const struct step *steps)
{
	struct writer made = {
		{ events[event][0], events[event][1] }, .machine = "aarch64", .pid = 10, .tid = 10
	};
	struct dws_object *object cleanup_object = open_fixture(REORDERED_C, NULL);
	cleanup_free char *real = realpath(REORDERED_C, NULL);
	uint64_t ips[8];
	bool more = true;

	ck_assert(writer_map_elf(&made, real, real, BIAS, NULL));
	for (size_t i = 0; steps[i].function; i++) {
		struct dws_symbol symbol = { .size = sizeof(symbol) };

		ck_assert_int_eq(dws_object_function(object, steps[i].function, 0, &symbol), 0);
		ips[i] = symbol.address;
	}
	for (unsigned int turn = 0; more; turn++) {
		more = false;
		for (size_t i = 0; steps[i].function; i++)
			more |= take_turn(&made, event, &steps[i], BIAS + ips[i], turn);
	}
	ck_assert(writer_save(&made, scratch(name)));
	writer_free(&made);
	return scratch(name);
}

const struct dws_suggestion *suggestion_for(struct dws_report *report, const char *name)
{
	const struct dws_suggestion *suggestion;
	struct dws_error error;
	uint64_t id;

	ck_assert_msg(!dws_report_find_type(report, name, 0, &id, &error), "%s", error.message);
	ck_assert_int_eq(dws_report_suggest(report, id, NULL, &suggestion, NULL), 0);
	return suggestion;
}

const char *places_of(const struct dws_suggestion *suggestion)
{
	const char *text = "";

	for (size_t i = 0; i < suggestion->member_count; i++) {
		const struct dws_placed_member *member = suggestion->members[i];

		text = text_of("%s%s@%" PRIu64 "%s ", text, member->name, member->offset,
			       member->bit_size ? text_of(".%u", member->bit_offset) : "");
	}
	return text_of("%s/%" PRIu64, text, suggestion->size);
}
