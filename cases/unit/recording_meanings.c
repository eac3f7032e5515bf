// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Which instruction a sample means, by its event, its PMU and its machine. */
#include <linux/hw_breakpoint.h>

#include "cases/unit/support/recorded.h"
#include "lib/recording/recording.h"

#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

#define EXACT (USER | PERF_RECORD_MISC_EXACT_IP)
#define IP 0x401234
#define HEAP 0x600000
#define CYCLES(level) "cycles", PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES, .precise = (level)
#define SOFTWARE(name) #name, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_##name
#define BREAKPOINT(kind) "mem", PERF_TYPE_BREAKPOINT, .breakpoint_type = HW_BREAKPOINT_##kind

static const struct {
	const char *machine;
	struct writer_event event;
	struct writer_sample sample;
	enum ip_meaning meaning;
} promises[] = {
	{ "x86_64", { CYCLES(0) }, {}, IP_LATE },
	{ "x86_64", { CYCLES(2) }, { .misc = EXACT }, IP_CAUSE },
	{ "x86_64", { CYCLES(3) }, {}, IP_LATE },
	{ "i686", { CYCLES(1) }, { .address = HEAP }, IP_LATE },
	{ "x86_64", { "ibs_op//", 11 }, { .misc = EXACT, .address = HEAP }, IP_CAUSE },
	{ "x86_64", { "ibs_op//", 11 }, { .address = HEAP }, IP_LATE },
	{ "x86_64", { "ibs_fetch/rand_en=1/", 10 }, { .misc = EXACT }, IP_FETCHED },
	{ "x86_64", { "renamed", 10, .pmu = "ibs_fetch" }, { .misc = EXACT }, IP_FETCHED },
	{ "x86_64", { "renamed", 10, .pmu = "uprobe" }, {}, IP_CAUSE },
	{ "x86_64", { "cpu_atom/cycles/", 10, .pmu = "cpu_atom" }, {}, IP_LATE },
	{ "aarch64", { CYCLES(3) }, {}, IP_LATE },
	{ "aarch64", { CYCLES(0), .id = 1000000007 }, {}, IP_CAUSE },
	{ "aarch64", { CYCLES(0) }, { .address = HEAP }, IP_CAUSE },
	{ "riscv64", { CYCLES(3) }, {}, IP_LATE },
	{ "ppc64le", { CYCLES(3) }, { .address = HEAP }, IP_LATE },
	{ "ppc64le", { "pm_ld_miss_l1", PERF_TYPE_RAW, 0x3e054 }, {}, IP_LATE },
	{ "ppc64le", { "pm_mrk_inst_cmpl", PERF_TYPE_RAW, 0x401e0 }, {}, IP_CAUSE },
	{ "ppc64le", { CYCLES(0) }, { .data_source = PERF_MEM_S(OP, LOAD) }, IP_CAUSE },
	{ "s390x", { CYCLES(0) }, {}, IP_CAUSE },
	{ "s390x", { SOFTWARE(CPU_CLOCK), .precise = 3 }, {}, IP_LATE },
	{ NULL, { CYCLES(3) }, {}, IP_LATE },

	{ "x86_64", { SOFTWARE(PAGE_FAULTS) }, { .address = IP & ~0xfff }, IP_CAUSE },
	{ "s390x", { SOFTWARE(PAGE_FAULTS) }, { .address = IP & ~0xfff }, IP_FETCHED },
	{ "x86_64", { SOFTWARE(CONTEXT_SWITCHES) }, {}, IP_CAUSE },
	{ "x86_64", { BREAKPOINT(W) }, { .address = HEAP }, IP_LATE },
	{ "ppc64le", { BREAKPOINT(R) }, {}, IP_LATE },
	{ "aarch64", { BREAKPOINT(RW) }, {}, IP_CAUSE },
	{ "x86_64", { BREAKPOINT(X) }, {}, IP_CAUSE },
};

START_TEST(an_ip_means_what_its_pmu_promises)
{
	struct writer_sample sample = promises[_i].sample;
	struct dws_recording *recording;

	writer.machine = promises[_i].machine;
	writer.big_endian = writer.pipe = _i % 2;
	writer.events[0] = promises[_i].event;
	writer.events[0].sample_type =
		WRITER_BASIC_FIELDS | PERF_SAMPLE_ADDR | PERF_SAMPLE_DATA_SRC;
	sample.ip = IP;
	writer_sample(&writer, &sample);
	recording = open_recording(save_recording());
	ck_assert_ptr_nonnull(next_sample(recording));
	ck_assert_int_eq(recording->meaning, promises[_i].meaning);
}
END_TEST

START_TEST(a_group_has_the_ip_of_its_leader)
{
	const uint64_t fields = WRITER_BASIC_FIELDS | PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_READ;
	const uint64_t format = PERF_FORMAT_GROUP | PERF_FORMAT_ID;
	struct dws_recording *recording;

	writer.events[0] = (struct writer_event){ SOFTWARE(CPU_CLOCK), .sample_type = fields,
						  .read_format = format };
	writer.events[1] = (struct writer_event){ SOFTWARE(PAGE_FAULTS), .sample_type = fields,
						  .read_format = format };
	add_sample(.ip = IP, .counts = WORDS(0, 5));
	recording = open_recording(save_recording());
	ck_assert_int_eq(next_sample(recording)->event->kind, DWS_EVENT_PAGE_FAULT);
	ck_assert_int_eq(recording->meaning, IP_LATE);
}
END_TEST

START_TEST(a_precise_leaf_is_the_samples_own_ip)
{
	const uint64_t busy = in_program("busy"), rare = in_program("rare") + 1;
	const uint64_t setup = in_program("setup") + 1, text = symbol_value(VMLINUX, "_text");
	const uint64_t in_kernel = symbol_value(VMLINUX, "rare");
	const uint16_t kernel = KERNEL | PERF_RECORD_MISC_EXACT_IP;

	reading.vmlinux = VMLINUX;
	writer.events[0].sample_type |= PERF_SAMPLE_CALLCHAIN;
	run_program();
	writer_mmap(&writer, KERNEL, text, 4096, text, "[kernel.kallsyms]_text", NULL);
	/* By the interrupt, the code is further on, in a sibling, in a callee, or in the kernel. */
	add_sample(.misc = EXACT, .ip = busy,
		   .callchain = WORDS(PERF_CONTEXT_USER, busy + 1, setup, setup, setup, rare));
	add_sample(.misc = EXACT, .ip = busy, .callchain = WORDS(PERF_CONTEXT_USER, rare, setup));
	add_sample(.misc = EXACT, .ip = busy,
		   .callchain = WORDS(PERF_CONTEXT_USER, rare, busy + 1, setup));
	add_sample(.misc = EXACT, .ip = busy,
		   .callchain = WORDS(PERF_CONTEXT_KERNEL, in_kernel, PERF_CONTEXT_USER, busy + 1,
				      setup));
	add_sample(.misc = kernel, .ip = symbol_value(VMLINUX, "busy"),
		   .callchain = WORDS(PERF_CONTEXT_KERNEL, in_kernel, PERF_CONTEXT_USER, setup));
	add_sample(.misc = kernel, .ip = in_kernel, .callchain = WORDS(PERF_CONTEXT_USER, setup));
	add_sample(.ip = busy, .callchain = WORDS(PERF_CONTEXT_USER, rare, setup));
	assert_stacks("name: busy<setup<setup<setup<rare callchain\nname: busy<setup callchain\n"
		      "name: busy<setup callchain\nname: busy<setup callchain\n"
		      "name: busy<setup callchain\nname: rare<setup callchain\n"
		      "name: rare<setup callchain\n");
}
END_TEST

/* steps() calls step() in a loop, which starts before in_steps. calls() never calls it. */
START_TEST(a_function_that_the_leaf_returned_to_is_its_caller)
{
	const char *file = install(FIXTURE("profiled/new"), "root/new");
	const uint64_t leaf = BIAS + symbol_value(file, "step");
	static const char *const interrupted[] = { "steps", "in_steps", "calls" };

	writer.machine = "aarch64";
	writer.events[0].sample_type |= PERF_SAMPLE_CALLCHAIN;
	ck_assert(writer_map_elf(&writer, file, "/new", BIAS, NULL));
	for (size_t i = 0; i < ARRAY_SIZE(interrupted); i++)
		add_sample(.misc = EXACT, .ip = leaf,
			   .callchain = WORDS(PERF_CONTEXT_USER,
					      BIAS + symbol_value(file, interrupted[i])));
	assert_stacks(":10: step callchain\n:10: step<steps callchain\n:10: step callchain\n");
}
END_TEST

START_TEST(a_kernel_chain_goes_on_after_a_zero)
{
	const uint64_t text = symbol_value(VMLINUX, "_text");

	reading.vmlinux = VMLINUX;
	writer.events[0].sample_type |= PERF_SAMPLE_CALLCHAIN;
	writer_mmap(&writer, KERNEL, text, 4096, text, "[kernel.kallsyms]_text", NULL);
	add_sample(.misc = KERNEL,
		   .callchain = WORDS(PERF_CONTEXT_KERNEL, symbol_value(VMLINUX, "busy"), 0,
				      symbol_value(VMLINUX, "rare") + 1));
	assert_stacks(":10: busy<rare callchain\n");
}
END_TEST

static void start_off_cpu(uint64_t fields)
{
	writer.events[0] =
		(struct writer_event){ "offcpu-time", PERF_TYPE_SOFTWARE, PERF_COUNT_SW_BPF_OUTPUT,
				       .sample_type = WRITER_BASIC_FIELDS | fields };
	run_program();
}

/* The record itself is of the task that leaves the CPU, in the scheduler. */
static void add_wait(uint32_t first_id, uint32_t second_id, uint64_t claimed_frames)
{
	const uint64_t words[] = { 2000,
				   claimed_frames + 1,
				   PERF_CONTEXT_USER,
				   in_program("busy"),
				   in_program("rare") + 1,
				   0 };
	struct writer_bytes raw = { .big_endian = writer.big_endian };

	put_number(&raw, 4, first_id);
	put_number(&raw, 4, second_id);
	for (size_t i = 0; i < ARRAY_SIZE(words); i++)
		put_number(&raw, 8, words[i]);
	writer.pid = writer.tid = 0;
	add_sample(.misc = KERNEL, .ip = IP, .raw = &raw);
	free(raw.at);
}

START_TEST(an_off_cpu_sample_is_in_its_raw_data)
{
	struct dws_recording *recording;

	writer.big_endian = _i;
	start_off_cpu(PERF_SAMPLE_RAW);
	writer_fork(&writer, 10, 11);
	add_wait(10, 11, 2);
	add_wait(11, 10, 2);
	add_wait(10, 11, 100);
	assert_stacks("name: busy<rare callchain\nname: busy<rare callchain\n"
		      "damaged 1 perf.data\n");
	recording = open_recording(save_recording());
	for (const struct dws_recorded_sample *sample; (sample = next_sample(recording));) {
		ck_assert_int_eq(sample->pid, 10);
		ck_assert_int_eq(sample->tid, 11);
		ck_assert_uint_eq(sample->period, 2000);
		ck_assert_uint_eq(sample->ip, in_program("busy"));
		ck_assert_int_eq(sample->kernel, false);
	}
}
END_TEST

/* This is the older form, which has the usual fields. */
START_TEST(off_cpu_sums_outlive_their_threads)
{
	start_off_cpu(PERF_SAMPLE_CALLCHAIN);
	for (; writer.pid < 2000; writer.tid = ++writer.pid)
		writer_exit(&writer);
	writer.pid = writer.tid = 10;
	writer.time = UINT64_MAX << 32;
	add_sample(.callchain = WORDS(PERF_CONTEXT_USER, in_program("busy")));
	assert_stacks("name: busy callchain\n");
}
END_TEST

UNIT_SUITE(tcase)
{
	use_recordings(tcase);
	tcase_add_loop_test(tcase, an_ip_means_what_its_pmu_promises, 0, ARRAY_SIZE(promises));
	tcase_add_test(tcase, a_group_has_the_ip_of_its_leader);
	tcase_add_test(tcase, a_precise_leaf_is_the_samples_own_ip);
	tcase_add_test(tcase, a_function_that_the_leaf_returned_to_is_its_caller);
	tcase_add_test(tcase, a_kernel_chain_goes_on_after_a_zero);
	tcase_add_loop_test(tcase, an_off_cpu_sample_is_in_its_raw_data, 0, 2);
	tcase_add_test(tcase, off_cpu_sums_outlive_their_threads);
}
