// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The caller of a sampled function, and the access that each single sample counts for. */
#include <inttypes.h>

#include "cases/unit/support/recorded.h"
#include "util/bytes.h"

#define ACCESS_KEYS \
	(DWS_KEY_TYPEOFF | DWS_KEY_SYMOFF | DWS_KEY_SRCLINE | DWS_KEY_OP | DWS_KEY_REASON)
#define cleanup_report cleanup(free_report)

static const char *program;

static void free_report(struct dws_report **report)
{
	dws_report_free(*report);
}

static void run_where(const char *machine)
{
	program = install(text_of(FIXTURE("where/%s"), machine), "root/where");
	writer.machine = machine;
	writer.events[0] =
		(struct writer_event){ "cpu-clock", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK,
				       .sample_type = WRITER_BASIC_FIELDS | PERF_SAMPLE_ADDR |
						      PERF_SAMPLE_CALLCHAIN };
	ck_assert(writer_map_elf(&writer, program, "/where", BIAS, NULL));
}

static uint64_t at(const char *label)
{
	return label ? BIAS + symbol_value(program, label) : 0x1000;
}

static struct dws_report *report_on(struct dws_recording *recording,
				    struct dws_report_options options)
{
	struct dws_report *report;

	options.size = sizeof(options);
	ck_assert_int_eq(dws_report_new(recording, &options, &report, NULL), 0);
	return report;
}

static const struct dws_row *only_row(struct dws_report *report)
{
	const struct dws_report_query query = { sizeof(query), .keys = DWS_KEY_CALLER };
	const struct dws_rows *rows;

	ck_assert_int_eq(dws_report_table(report, &query, &rows), 0);
	ck_assert_uint_eq(rows->count, 1);
	return rows->at[0];
}

/* leaf() sets up no frame, so the kernel's chain has its caller's return address. */
static const struct {
	const char *sampled, *chained, *caller;
} chains[] = {
	{ "in_first", "after_first", "outer" },	 { "in_first", "in_indirect", "indirect" },
	{ "after_key", "after_first", "first" }, { "after_key", "after_second", "second" },
	{ "after_key", "after_main", "main" },	 { "first", "after_main", "?" },
	{ "after_key", "in_indirect", "?" },	 { "after_key", "after_walk", "?" },
	{ "after_key", "after_key", "?" },	 { "after_key", NULL, "?" },
	{ NULL, "after_first", "outer" },
};

/* The periods give the rows the order of the chains. The second sample of each finds it known. */
START_TEST(a_chain_gives_the_true_caller_or_none)
{
	const struct dws_report_query query = { sizeof(query),
						.keys = DWS_KEY_COMM | DWS_KEY_CALLER };
	struct dws_report *report cleanup_report = NULL;
	const struct dws_rows *rows;

	run_where(_i ? "aarch64" : "x86_64");
	for (size_t i = 0; i < ARRAY_SIZE(chains); i++) {
		const uint64_t ip = at(chains[i].sampled), chained = at(chains[i].chained);

		writer_comm(&writer, text_of("%zu", i), false);
		for (int n = 0; n < 2; n++)
			add_sample(.ip = ip, .period = 100 - i,
				   .callchain = WORDS(PERF_CONTEXT_USER, ip, chained));
	}
	report = report_on(
		open_recording(save_recording()),
		(struct dws_report_options){ .flags = DWS_REPORT_CALLERS | DWS_REPORT_NO_TYPES });
	ck_assert_int_eq(dws_report_table(report, &query, &rows), 0);
	ck_assert_uint_eq(rows->count, ARRAY_SIZE(chains));
	for (size_t i = 0; i < rows->count; i++)
		ck_assert_str_eq(text_of("%s %s", rows->at[i]->comm, rows->at[i]->caller ?: "?"),
				 text_of("%zu %s", i, chains[i].caller));
	ck_assert_ptr_null(dws_report_note(report, 0));
}
END_TEST

/* main() is not in the library, and what another file calls is not looked at. */
START_TEST(a_leaf_in_a_library_has_no_known_caller)
{
	struct dws_report *report cleanup_report = NULL;
	const uint64_t busy = 2 * BIAS + symbol_value(PROGRAM, "busy");

	run_where("x86_64");
	ck_assert(writer_map_elf(&writer, install(PROGRAM, "root/lib"), "/lib", 2 * BIAS, NULL));
	add_sample(.ip = busy, .callchain = WORDS(PERF_CONTEXT_USER, busy, at("after_main")));
	add_sample(.ip = busy, .callchain = WORDS(PERF_CONTEXT_USER, busy, at("after_first")));
	report = report_on(
		open_recording(save_recording()),
		(struct dws_report_options){ .flags = DWS_REPORT_CALLERS | DWS_REPORT_NO_TYPES });
	ck_assert_ptr_null(only_row(report)->caller);
}
END_TEST

/* With x86_64's stack pointer and instruction pointer; or with arm64's link register. */
START_TEST(registers_give_the_caller_of_a_leaf)
{
	struct dws_report *report cleanup_report = NULL;
	uint8_t stack[8];

	run_where(_i ? "aarch64" : "x86_64");
	writer.events[0].sample_type |= PERF_SAMPLE_REGS_USER | (_i ? 0 : PERF_SAMPLE_STACK_USER);
	writer.events[0].user_mask = _i ? 1 << 30 : 0x180;
	bytes_store(stack, sizeof(stack), false, at("in_second"));
	add_sample(.ip = at("after_key"), .abi = PERF_SAMPLE_REGS_ABI_64,
		   .callchain = WORDS(PERF_CONTEXT_USER, at("after_key"), at("in_indirect")),
		   .regs = _i ? WORDS(at("in_second")) : WORDS(0x7000, at("after_key")),
		   .stack = stack, .stack_size = sizeof(stack));
	report = report_on(
		open_recording(save_recording()),
		(struct dws_report_options){ .flags = DWS_REPORT_CALLERS | DWS_REPORT_NO_TYPES });
	ck_assert_str_eq(only_row(report)->caller, "second");
}
END_TEST

START_TEST(samples_without_a_stack_get_a_note)
{
	struct dws_report *report cleanup_report = NULL;

	run_where("aarch64");
	writer.events[0].sample_type = WRITER_BASIC_FIELDS;
	for (int i = 0; i <= _i; i++)
		add_sample(.ip = at("after_key"));
	report = report_on(
		open_recording(save_recording()),
		(struct dws_report_options){ .flags = DWS_REPORT_CALLERS | DWS_REPORT_NO_TYPES });
	ck_assert_ptr_null(only_row(report)->caller);
	ck_assert_str_eq(dws_report_note(report, 0)->kind, "no_stack");
	assert_has(dws_report_note(report, 0)->message,
		   _i ? "2 samples have no stack" : "1 sample has no stack");
}
END_TEST

static const char *next_access(struct dws_recording *recording, struct dws_report *report)
{
	const struct dws_attribution *access;
	const struct dws_row *row;

	next_sample(recording);
	ck_assert_int_eq(dws_report_attribute(report, ACCESS_KEYS, &access, NULL), 0);
	if (!access)
		return "left out";
	row = access->row;
	return text_of("%s %s %s line %u, %" PRIu32 " bytes, %+" PRId64 "%s%s%s", row->op ?: "-",
		       row->reason ?: row->type, row->member ?: "-", row->line, access->access_size,
		       access->shift, access->shifted ? " shifted" : "",
		       access->in_doubt ? " in doubt" : "",
		       access->by_address ? " by address" : "");
}

START_TEST(a_sample_counts_for_the_access_before_it)
{
	const struct dws_report_options options = { .processes = "10",
						    .no_shift = _i,
						    .flags = DWS_REPORT_BY_SAMPLE };
	const char *expected = _i ? "load struct node value line 54, 8 bytes, +0" :
				    "load struct node key line 52, 8 bytes, -4 shifted";
	struct dws_report *report cleanup_report = NULL;
	struct dws_recording *recording;

	run_where("aarch64");
	add_sample(.ip = at("after_key"));
	add_sample(.ip = at("after_key"), .address = 0x2000);
	add_sample(.ip = at("leaf"), .address = at("root"));
	add_sample(.ip = at(NULL));
	writer.pid = writer.tid = 11;
	add_sample(.ip = at("after_key"));
	recording = open_recording(save_recording());
	report = report_on(recording, options);
	ck_assert_str_eq(next_access(recording, report), expected);
	ck_assert_str_eq(next_access(recording, report), expected);
	ck_assert_str_eq(next_access(recording, report),
			 _i ? "load struct node left line 52, 8 bytes, +0 by address" :
			      "load struct node left line 52, 8 bytes, +0 in doubt by address");
	ck_assert_str_eq(next_access(recording, report), "- no-binary - line 0, 0 bytes, +0");
	ck_assert_str_eq(next_access(recording, report), "left out");
}
END_TEST

static int keep_site(const struct dws_site *frame, void *context)
{
	*(struct dws_site *)context = *frame;
	return 1;
}

START_TEST(a_stack_can_start_at_the_access)
{
	struct dws_stack_options options = { sizeof(options), .flags = DWS_STACK_LINES };
	struct dws_recording *recording;
	struct dws_site site;
	const char *stop;

	run_where("x86_64");
	add_sample(.ip = at("after_key"));
	recording = open_recording(save_recording());
	next_sample(recording);
	options.leaf = at(_i ? "after_key" : "leaf");
	ck_assert_int_eq(dws_recording_stack(recording, &options, keep_site, &site, &stop, NULL),
			 1);
	ck_assert_uint_eq(site.address, options.leaf);
	ck_assert_uint_eq(site.line, _i ? 54 : 52);
}
END_TEST

START_TEST(a_file_without_debug_info_gets_one_note)
{
	struct dws_report *report cleanup_report = NULL;
	struct dws_recording *recording;

	run_program();
	install(FIXTURE("recorded/symbols"), "root/bin/program");
	add_sample(.ip = in_program("busy"));
	add_sample(.ip = in_program("rare"));
	recording = open_recording(save_recording());
	report = report_on(recording, (struct dws_report_options){ .flags = DWS_REPORT_BY_SAMPLE });
	for (int i = 0; i < 2; i++)
		ck_assert_str_eq(next_access(recording, report),
				 "- no-debug-info - line 0, 0 bytes, +0");
	ck_assert_str_eq(dws_report_note(report, 0)->kind, "no-debug-info");
	ck_assert_ptr_null(dws_report_note(report, 1));
}
END_TEST

START_TEST(misuse_is_refused)
{
	struct dws_report_options options = { sizeof(options), .events = "other",
					      .flags = DWS_REPORT_BY_SAMPLE };
	struct dws_recording *recording = open_recording(save_recording());
	struct dws_report *single cleanup_report =
		report_on(recording, (struct dws_report_options){ .flags = DWS_REPORT_BY_SAMPLE });
	struct dws_report *whole cleanup_report =
		report_on(recording, (struct dws_report_options){});
	const struct dws_annotation *annotation;
	const struct dws_attribution *access;
	struct dws_report *refused;

	ck_assert_int_eq(dws_report_attribute(whole, DWS_KEY_TYPE, &access, NULL), -EINVAL);
	ck_assert_int_eq(dws_report_attribute(single, DWS_KEY_COMM, &access, NULL), -EINVAL);
	ck_assert_int_eq(dws_report_attribute(single, DWS_KEY_TYPE, &access, NULL), -ENOENT);
	ck_assert_int_eq(dws_report_annotate(single, "leaf", 0, &annotation, NULL), -EINVAL);
	ck_assert_int_eq(dws_report_new(recording, &options, &refused, NULL), -ENOENT);
	options.flags |= DWS_REPORT_ON_DEMAND;
	ck_assert_int_eq(dws_report_new(recording, &options, &refused, NULL), -EINVAL);
}
END_TEST

UNIT_SUITE(tcase)
{
	use_recordings(tcase);
	/* The first round is for x86_64, whose calls a big-endian host cannot decode. */
	tcase_add_loop_test(tcase, a_chain_gives_the_true_caller_or_none, !X86_DECODER, 2);
	tcase_add_test(tcase, a_leaf_in_a_library_has_no_known_caller);
	tcase_add_loop_test(tcase, registers_give_the_caller_of_a_leaf, 0, 2);
	tcase_add_loop_test(tcase, samples_without_a_stack_get_a_note, 0, 2);
	tcase_add_loop_test(tcase, a_sample_counts_for_the_access_before_it, 0, 2);
	tcase_add_loop_test(tcase, a_stack_can_start_at_the_access, 0, 2);
	tcase_add_test(tcase, a_file_without_debug_info_gets_one_note);
	tcase_add_test(tcase, misuse_is_refused);
}
