// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* What the header of a perf.data says of its events and its machine, and how it dates records. */
#include <inttypes.h>

#include "cases/unit/support/failing_alloc.h"
#include "cases/unit/support/made_bytes.h"
#include "cases/unit/support/recorded.h"
#include "lib/perfdata/sample.h"

#define cleanup_header cleanup(header_free)

static void add_record(struct header *header, uint32_t type, const char *body)
{
	header_read_record(header, (struct record){ type, 0, made_bytes(body) });
}

/* @fields are those of the attribute from its config to its flags. */
static void add_event(struct header *header, uint32_t type, const char *fields, const char *ids)
{
	add_record(header, RECORD_ATTR, text_of("4:%x 4:40 %s z:10 %s", type, fields, ids));
}

/* Such as "cycles/0 dummy/0!", with each event's leader and a mark for an unusual event. */
static const char *describe(const struct header *header)
{
	const char *text = "";

	vec_for_each(event, &header->events)
		text = text_of("%s%s/%zu%s%s%s ", text, (*event)->public.name,
			       (*event)->public.leader, (*event)->public.exact ? "=" : "",
			       (*event)->off_cpu ? "!" : "",
			       header_pmu(header, *event) == PMU_IBS_OP ? "*" : "");
	return text_of("%s%" PRIu32 " %" PRIu64, text, header->cache_line, header->data_cache.size);
}

#define NAME(text) "00 4:0 4[ '" text " ] "
#define GROUP(leader, members) "4[ 'g ] 4:" #leader " 4:" #members " "
#define CACHE(level, line, type) "4:" #level " 4:" #line " 4:2 4:4 4[ '" type " ] 4[ ' ] 4[ ' ] "
#define PMU(type, name) "4:" #type " 4[ '" name " ] "
#define THIRD "type=6,config=0"
#define PLAIN "cycles/0 type=1,config=0xa/1 " THIRD "/2 "

static const char *const features[][2] = {
	/* A name goes to the event with its id, or else to the one at its position. */
	{ "8:c 4:2 4:1 00 4:1 4[ 'c ] 8:3 " NAME("b") NAME("uncounted"), "cycles/0 b/1 c/2 0 0" },
	{ "8:c 4:4 4:1 " NAME("") NAME("b") NAME("c") NAME("d"), "cycles/0 b/1 c/2 0 0" },
	{ "8:c 4:3 4:1 " NAME("offcpu-time") NAME("offcpu-time:u") "00 4:0 4:0",
	  "offcpu-time/0 offcpu-time:u/1! " THIRD "/2 0 0" },
	{ "8:11 4:1 " GROUP(0, 2) GROUP(1, 2), "cycles/0 type=1,config=0xa/0 " THIRD "/2 0 0" },
	{ "8:11 4:1 " GROUP(1, 9), "cycles/0 type=1,config=0xa/1 " THIRD "/1 0 0" },
	{ "8:11 4:1 " GROUP(2, 1), PLAIN "0 0" },
	{ "8:10 4:1 " PMU(9, "cpu") PMU(6, "ibs_op"), PLAIN "0 0" },
	{ "8:10 4:3 " PMU(6, "cpu") PMU(6, "ibs_op") PMU(6, EXACT_PMU),
	  "cycles/0 type=1,config=0xa/1 " THIRD "/2* 0 0" },
	{ "8:10 4:1 " PMU(6, EXACT_PMU), "cycles/0 type=1,config=0xa/1 " THIRD "/2= 0 0" },
	{ "8:14 4:1 4:2 " CACHE(1, 20, "Instruction") CACHE(1, 40, "Data") CACHE(1, 80, "Data"),
	  PLAIN "64 512" },
	{ "8:14 4:2 " CACHE(1, 40, "Data"), PLAIN "0 0" },
	{ "8:22 4:1000", PLAIN "4096 0" },
	{ "8:22 4:2000", PLAIN "0 0" },
	{ "8:22 4:30", PLAIN "0 0" },
};

START_TEST(a_feature_describes_the_events_or_the_cache)
{
	for (size_t i = 0; i < ARRAY_SIZE(features); i++) {
		struct header header cleanup_header = {};

		add_event(&header, PERF_TYPE_HARDWARE, "z:28", "8:1");
		add_event(&header, PERF_TYPE_SOFTWARE, "8:a z:20", "8:2");
		add_event(&header, PERF_TYPE_MAX, "z:28", "8:1 8:3");
		add_record(&header, RECORD_FEATURE, features[i][0]);
		add_record(&header, RECORD_EVENT_UPDATE, "8:2 8:9 'unknown");
		ck_assert_str_eq(describe(&header), features[i][1]);
	}
}
END_TEST

START_TEST(an_attribute_stands_in_for_a_missing_name)
{
	struct header header cleanup_header = {};

	add_event(&header, PERF_TYPE_HARDWARE, "8:9 8:fa0 z:10 8:400", "8:3b9aca00");
	add_event(&header, PERF_TYPE_HARDWARE, "8:a z:20", "8:3b9ac9ff");
	add_event(&header, PERF_TYPE_TRACEPOINT, "z:28", "");
	ck_assert_str_eq(describe(&header),
			 "ref-cycles/0 type=0,config=0xa/1 type=2,config=0/2 0 0");
	ck_assert_uint_eq(header.events.at[0]->period, 0);
	ck_assert(header.events.at[0]->from_trace);
	ck_assert(!header.events.at[1]->from_trace);
}
END_TEST

#define EVENTS_FAULT "its list of events is cut short or damaged"

static const struct {
	bool big_endian;
	const char *start; /* the sizes of the header and of an entry, and where the entries are */
	const char *data_size, *bits, *ids, *result;
} files[] = {
	/* A 32-bit big-endian perf writes the low half of the feature bits first. */
	{ true, NULL, "8", "400000008", NULL, "h - 64" },
	{ true, NULL, "8", "800000004", NULL, "h - 64" },
	{ true, NULL, "8", "10", NULL, "- h 0" },
	{ true, NULL, "8", "800000008", NULL, "h - 0" },
	{ false, NULL, "8", "800000000", NULL, "- - 0" },
	{ false, NULL, "8", "400000001", NULL, "- - 64" },
	/* The oldest header ends before the feature bits. */
	{ false, "8:48 8:50 8:68 8:a0", "8", "8", NULL, "- - 0" },
	{ false, NULL, "fffffffffffffef7", "0", NULL, "- - 0 cut" },
	{ false, NULL, "fffffffffffffef8", "0", NULL, "its header is cut short or damaged" },
	/* The file has 0x13a bytes, and the ids of all events together cannot have more. */
	{ false, NULL, "8", "8", "8:0 8:9d", "h - 0" },
	{ false, NULL, "8", "8", "8:0 8:9e", EVENTS_FAULT },
	{ false, NULL, "8", "8", "8:13a 8:8", EVENTS_FAULT },
	{ false, "8:68 8:28 8:68 8:a0", "8", "8", NULL, EVENTS_FAULT },
};

START_TEST(a_file_header_is_read_in_each_form)
{
	for (size_t i = 0; i < ARRAY_SIZE(files); i++) {
		const char *ids = files[i].ids ?: "z:10";
		const char *text = text_of("z:8 %s 8:108 8:%s z:10 8:%s z:18 z:40 %s z:40 %s z:8 "
					   "8:130 8:6 8:136 8:4 4[ 'h ] 4:40",
					   files[i].start ?: "8:68 8:50 8:68 8:a0",
					   files[i].data_size, files[i].bits, ids, ids);
		struct header header cleanup_header = {};
		struct file_layout layout;

		text = header_read_file(&header, made_bytes_in(files[i].big_endian, text), &layout);
		text = text  ?:
			       text_of("%s %s %" PRIu32 "%s", header.hostname ?: "-",
				       header.release ?: "-", header.cache_line,
				       layout.cut_short ? " cut" : "");
		ck_assert_msg(strcmp(text, files[i].result) == 0, "row %zu: %s", i, text);
	}
}
END_TEST

#define TRAILER (PERF_SAMPLE_TID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU)
#define WITH_ID (TRAILER | PERF_SAMPLE_ID)

/* The event with the id 1 samples the time too, and the one with the id 2 does not. */
static const struct {
	uint32_t type, fields;
	const char *body, *origin; /* the time, and then the pid, the tid and the CPU */
	bool no_trailer;
} records[] = {
	{ PERF_RECORD_COMM, WITH_ID, "8:ff 4:a 4:b 8:64 8:1 8:9 4:3 4:0", "100 10 11 3", false },
	{ PERF_RECORD_COMM, WITH_ID, "8:ff 4:a 4:b 8:0 8:0 8:9 4:3 4:0", "0 10 11 3", false },
	{ PERF_RECORD_COMM, WITH_ID, "8:ff 4:a 4:b 8:2 8:9 4:3 4:0", "0 10 11 3", false },
	{ PERF_RECORD_COMM, WITH_ID, "8:ff 4:a 4:b 8:64 8:7 8:9 4:3 4:0", "0 -1 -1 -1", false },
	{ PERF_RECORD_COMM, WITH_ID, "8:1 8:9 4:3 4:0", "0 -1 -1 -1", false },
	{ PERF_RECORD_COMM, WITH_ID, "4:a 4:b 8:64 8:1 8:9 4:3 4:0", "0 -1 -1 -1", true },
	{ PERF_RECORD_COMM, TRAILER, "4:a 4:b 8:ffffffffffffffff 8:9 4:3 4:0", "0 10 11 3", false },
	{ PERF_RECORD_COMM, TRAILER, "4:a 4:b 8:64 8:9 4:3 4:0", "100 10 11 3", false },
	{ PERF_RECORD_COMM, TRAILER | PERF_SAMPLE_IDENTIFIER, "8:ff 4:a 4:b 8:9 4:3 4:0 8:2",
	  "0 10 11 3", false },
	{ PERF_RECORD_SAMPLE, PERF_SAMPLE_IDENTIFIER, "8:1 8:64", "100", false },
	{ PERF_RECORD_SAMPLE, PERF_SAMPLE_IDENTIFIER, "8:2 8:64", "0", false },
	{ PERF_RECORD_SAMPLE, PERF_SAMPLE_IDENTIFIER, "8:1", "0", false },
};

START_TEST(a_record_is_read_as_its_own_event_writes_it)
{
	for (size_t i = 0; i < ARRAY_SIZE(records); i++) {
		const struct record record = { records[i].type, 0, made_bytes(records[i].body) };
		struct header header cleanup_header = {};
		struct dws_recorded_sample origin;
		const char *text;

		for (int id = 1; id <= 2; id++)
			add_event(&header, 0,
				  text_of("z:10 8:%x 8:0 8:%x",
					  records[i].fields |
						  (id == 1 ? (uint32_t)PERF_SAMPLE_TIME : 0),
					  records[i].no_trailer ? 0 : 1U << 18),
				  text_of("8:%d", id));
		text = text_of("%" PRIu64, record_time(&header, &record));
		if (record.type != PERF_RECORD_SAMPLE) {
			record_origin(&header, &record, &origin);
			text = text_of("%s %d %d %d", text, origin.pid, origin.tid, origin.cpu);
		}
		ck_assert_msg(strcmp(text, records[i].origin) == 0, "row %zu: %s", i, text);
	}
}
END_TEST

START_TEST(a_header_notes_that_memory_ran_out)
{
	const struct record attr = { RECORD_ATTR, 0, made_bytes("4:6 4:40 z:38 8:1") };
	bool failed = true;

	for (unsigned long nth = 1; failed; nth++) {
		struct header header cleanup_header = {};

		fail_small_allocation(nth);
		header_read_record(&header, attr);
		header_name_pmu(&header, 6, "ibs_op");
		failed = allocation_failed();
		ck_assert_int_eq(header.arena.failed, failed);
	}
}
END_TEST

UNIT_SUITE(tcase)
{
	use_recordings(tcase);
	tcase_add_test(tcase, a_feature_describes_the_events_or_the_cache);
	tcase_add_test(tcase, an_attribute_stands_in_for_a_missing_name);
	tcase_add_test(tcase, a_file_header_is_read_in_each_form);
	tcase_add_test(tcase, a_record_is_read_as_its_own_event_writes_it);
	tcase_add_test(tcase, a_header_notes_that_memory_ran_out);
}
