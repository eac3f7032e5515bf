// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Recordings that are made to take all time or memory, or that name files which would. */
#include <sys/stat.h>
#include <unistd.h>

#include "cases/unit/support/packed.h"
#include "cases/unit/support/recorded.h"
#include "lib/elf/image.h"
#include "lib/recording/recording.h"

#define MODULE_AT UINT64_C(0xffffffffc0000000)

/* Such as "2 limit": how many samples there are, and the kind of the first note. */
static const char *outcome(struct dws_recording *recording)
{
	const struct dws_note *note;
	unsigned int count = 0;

	while (next_sample(recording))
		count++;
	note = dws_recording_note(recording, 0);
	return text_of("%u %s", count, note ? note->kind : "whole");
}

/* Beside its header and the length of its chain, a record has room for 8,189 addresses. */
START_TEST(the_largest_record_is_read_whole)
{
	static uint64_t chain[(UINT16_MAX - RECORD_HEADER_SIZE) / sizeof(uint64_t) - 1];
	size_t callers = 0;

	for (size_t i = 0; i < ARRAY_SIZE(chain); i++)
		chain[i] = 0x1000;
	writer.events[0].sample_type = PERF_SAMPLE_CALLCHAIN;
	add_sample(.callchain = { chain, ARRAY_SIZE(chain) });
	for (const char *at = stacks_in(save_recording(), false); *at != '\n'; at++)
		callers += *at == '<';
	ck_assert_uint_eq(callers + 1, 8189);
}
END_TEST

/* By hand, since zstd's compressor shrinks the window to fit its input. */
static void pack_last_record(size_t start, uint8_t window_descriptor)
{
	struct writer_bytes frame = { 0 };
	size_t size = writer.data.size - start;

	put_number(&frame, 4, ZSTD_MAGICNUMBER);
	put_number(&frame, 1, 0);
	put_number(&frame, 1, window_descriptor);
	put_number(&frame, 3, size << 3 | 1); /* the last block, which is raw */
	put_bytes(&frame, writer.data.at + start, size);
	writer.data.size = start;
	put_number(&writer.data, 4, RECORD_COMPRESSED);
	put_number(&writer.data, 2, 0);
	put_number(&writer.data, 2, RECORD_HEADER_SIZE + frame.size);
	put_bytes(&writer.data, frame.at, frame.size);
	free(frame.at);
}

/* The descriptor has the logarithm of the size in KiB, and then eighths to add. */
START_TEST(a_zstd_window_has_128_mib)
{
	struct dws_recording *recording;
	size_t start;

	add_sample(.ip = 1);
	start = writer.data.size;
	add_sample(.ip = 2);
	pack_last_record(start, 17 << 3 | _i);
	add_sample(.ip = 3);
	recording = open_recording(save_recording());
	ck_assert_str_eq(outcome(recording), _i ? "1 damaged" : "3 whole");
}
END_TEST

/* A guest would be slow to reach the limit, and so starts near it. */
START_TEST(a_zstd_bomb_ends_the_file)
{
#ifdef __SANITIZE_ADDRESS__
	const int64_t records = MAX_ZSTD_EXCESS / 1024 * 21 / 20, head_start = 0;
#else
	const int64_t records = 20000, head_start = MAX_ZSTD_EXCESS;
#endif
	struct dws_recording *recording;
	size_t start;

	writer.compressed = 81;
	add_sample(.ip = 1);
	start = writer.data.size;
	put_bytes(&writer.data, NULL, (size_t)records * RECORD_HEADER_SIZE);
	for (size_t at = start; at < writer.data.size; at += RECORD_HEADER_SIZE)
		memcpy(writer.data.at + at, "\xff\0\0\0\0\0\x08", RECORD_HEADER_SIZE);
	add_sample(.ip = 2);
	recording = open_recording(save_recording());
	recording->data.sources.at[0].stream.excess += head_start;
	ck_assert_str_eq(outcome(recording), "1 limit");
	assert_has(dws_recording_note(recording, 0)->message, "over 8192 times its size");
}
END_TEST

static void map_pages(uint64_t count)
{
	for (uint64_t page = 1; page <= count; page++)
		writer_mmap(&writer, USER, page << 12, 4096, 0, "/absent", NULL);
}

/* A child's own mappings take 10 kB until it execs. The recording starts 300 kB below the limit. */
START_TEST(forks_cannot_take_all_memory)
{
	struct dws_recording *recording;

	add_sample(.ip = 1);
	for (int32_t child = 100; child < 160; child++) {
		writer_fork(&writer, child, child);
		writer.pid = writer.tid = child;
		map_pages(60);
		writer_comm(&writer, "child", _i);
		writer.pid = writer.tid = 10;
	}
	add_sample(.ip = 2);
	recording = open_recording(save_recording());
	recording->tasks.kept = MAX_KEPT - 300000;
	ck_assert_str_eq(outcome(recording), _i ? "2 whole" : "1 limit");
}
END_TEST

START_TEST(forks_share_their_mappings)
{
#ifdef __SANITIZE_ADDRESS__
	const int32_t forks = 50000;
#else
	const int32_t forks = 5000; /* a guest is slow */
#endif
	struct dws_recording *recording;

	map_pages(600);
	for (int32_t child = 100; child < 100 + forks; child++)
		writer_fork(&writer, child, child);
	add_sample(.ip = 1);
	recording = open_recording(save_recording());
	ck_assert_str_eq(outcome(recording), "1 whole");
	ck_assert_uint_lt(recording->tasks.kept, (size_t)forks * 300);
}
END_TEST

START_TEST(opening_holds_only_one_round)
{
	struct dws_recording *recording;

	writer.events[0].no_trailer = true;
	for (int i = 0; i < 400; i++) {
		writer_begin(&writer, PERF_RECORD_THROTTLE, 0);
		put_bytes(&writer.data, NULL, 65000);
		writer_end(&writer);
	}
	add_sample(.ip = 1);
	recording = open_recording(save_recording());
	ck_assert_uint_lt(recording->data.queue.heap.count, 400);
	ck_assert_str_eq(outcome(recording), "1 whole");
}
END_TEST

static void add_filler(size_t records, size_t size)
{
	while (records--) {
		writer_begin(&writer, PERF_RECORD_THROTTLE, 0);
		put_bytes(&writer.data, NULL, size);
		writer_end(&writer);
	}
}

/* The reader takes records in batches, which the small ones fill. */
static void add_early_sample_after(size_t mebibytes)
{
	add_filler(mebibytes * 32, 32 << 10);
	add_filler(100, 0);
	writer.time = 1;
	add_sample(.ip = 2);
}

START_TEST(unmarked_records_wait_for_two_rounds_of_16_mib)
{
	add_sample(.ip = 1);
	add_early_sample_after(_i ? 33 : 31);
	ck_assert_str_eq(outcome(open_recording(save_recording())),
			 _i ? "2 out_of_order" : "2 whole");
}
END_TEST

/* The second round starts near its limit. */
START_TEST(a_marked_round_ends_at_512_mib)
{
	struct dws_recording *recording;

	add_sample(.ip = 1);
	writer_round(&writer);
	add_filler(100, 0);
	add_early_sample_after(2);
	recording = open_recording(save_recording());
	recording->data.sources.at[0].round_size = (size_t)(_i ? 511 : 509) << 20;
	ck_assert_str_eq(outcome(recording), _i ? "2 out_of_order" : "2 whole");
}
END_TEST

static void start_spe(void)
{
	writer.events[0].type = 9;
	writer_spe_info(&writer, 1, 0);
}

/* Its first packet is the PC and its last is the end. Those between are empty sets of events. */
static void add_operation(uint32_t buffer, unsigned int packets)
{
	struct writer_bytes trace = { 0 };

	put_number(&trace, 1, 0xb0);
	put_number(&trace, 8, 0x1000);
	for (unsigned int i = 2; i < packets; i++)
		put_number(&trace, 2, 0x42);
	put_number(&trace, 1, 0x01);
	writer_trace(&writer, buffer, &trace);
	free(trace.at);
}

START_TEST(an_spe_operation_has_256_packets)
{
	start_spe();
	add_operation(0, 256 + _i);
	add_operation(0, 2);
	ck_assert_str_eq(outcome(open_recording(save_recording())), _i ? "1 damaged" : "2 whole");
}
END_TEST

START_TEST(spe_has_8192_buffers)
{
	start_spe();
	add_operation(8191 + _i, 2);
	add_operation(0, 2);
	ck_assert_str_eq(outcome(open_recording(save_recording())), _i ? "1 damaged" : "2 whole");
}
END_TEST

START_TEST(a_report_takes_256_events)
{
	struct dws_report *report;
	struct dws_error error;

	writer.pipe = true;
	writer.events[0].sample_type |= PERF_SAMPLE_IDENTIFIER;
	for (uint64_t id = 1000; id < 1256 + (uint64_t)_i; id++) {
		writer_record(&writer, RECORD_ATTR, 0,
			      WORDS(0, 0, 1, PERF_SAMPLE_IDENTIFIER, 0, 0, 0, 0, id));
		writer_record(&writer, PERF_RECORD_SAMPLE, USER, WORDS(id));
	}
	ck_assert_int_eq(dws_report_new(open_recording(save_recording()), NULL, &report, &error),
			 _i ? -E2BIG : 0);
	if (_i)
		assert_has(error.message, "257 events have samples");
	dws_report_free(report);
}
END_TEST

START_TEST(only_regular_files_are_opened)
{
	static const char *const places[] = {
		"root/program",
		"root/m.ko",
		"root/boot/vmlinux-6.1",
		"root/tmp/perf-10.map",
		"cache/.build-id/11/11111111111111/elf",
		"cache/.build-id/33/333333333333333333333333333333/kallsyms",
	};

	for (size_t i = 0; i < ARRAY_SIZE(places); i++)
		ck_assert(!(_i ? symlink("/dev/zero", scratch(places[i])) :
				 mkfifo(scratch(places[i]), 0600)));
	writer.release = "6.1";
	writer_comm(&writer, "name", true);
	writer_mmap(&writer, USER, 0x1000, 4096, 0, "/program", PROGRAM_ID);
	writer_mmap(&writer, KERNEL, 0x8000, 4096, 0x8000, "[kernel.kallsyms]_text", VMLINUX_ID);
	writer_mmap(&writer, KERNEL, MODULE_AT, 4096, 0, "/m.ko", NULL);
	add_sample(.ip = 0x1000);
	add_sample(.ip = 0x2000);
	add_sample(.misc = KERNEL, .ip = 0x8000);
	add_sample(.misc = KERNEL, .ip = MODULE_AT);
	assert_stacks("name: [/program]\nname: ?\nname: [kernel.kallsyms]\nname: [/m.ko]\n"
		      "unmapped 1\nmissing 1 /m.ko\nmissing 1 /program\n"
		      "missing 1 [kernel.kallsyms]\n");
	assert_has(last_notes(), "vmlinux-6.1: not a regular file");
}
END_TEST

static void install_packed(const char *fixture, const char *name)
{
	struct copy plain cleanup_copy = copy_of(fixture);
	struct copy packed cleanup_copy = {};

	append_packed(&packed, &plain, GZIP);
	write_file(name, packed.bytes, packed.size);
}

START_TEST(only_modules_are_decompressed)
{
	install_packed(PROGRAM, "root/program");
	install_packed(MODULE, "root/m.ko.gz");
	writer_comm(&writer, "name", true);
	writer_mmap(&writer, USER, 0x1000, 4096, 0, "/program", NULL);
	writer_mmap(&writer, KERNEL, MODULE_AT, 4096, 0, "/m.ko.gz", NULL);
	add_sample(.ip = 0x1000);
	add_sample(.misc = KERNEL, .ip = MODULE_AT + symbol_value(MODULE, "busy"));
	assert_stacks("name: [/program]\nname: busy\nmissing 1 /program\n");
	assert_has(last_notes(), "program: not an ELF file");
}
END_TEST

START_TEST(a_file_that_inflates_too_far_is_refused)
{
	struct dws_mapping mapping = { .size = sizeof(mapping), .length = 1 };
	struct dws_location location = { .size = sizeof(location) };
	size_t size;
	cleanup_free char *image = file_contents(FIXTURE("debug_frame/x86_64"), &size);
	Elf *elf = (elf_version(EV_CURRENT), elf_memory(image, size));
	struct dws_files *files;
	struct dws_maps *maps;
	GElf_Shdr header;

	ck_assert(gelf_getshdr(elf_section_named(elf, ".debug_frame"), &header));
	elf_end(elf);
	bytes_store((uint8_t *)image + header.sh_offset + offsetof(Elf64_Chdr, ch_size), 8, false,
		    1 << 30);
	mapping.path = write_file("root/bomb", image, size);
	writer_mmap(&writer, USER, 0x1000, 4096, 0, "/bomb", NULL);
	add_sample(.ip = 0x1000);
	assert_stacks(":10: [/bomb]\nmissing 1 /bomb\n");
	assert_has(last_notes(), "bomb: would decompress to over");
	ck_assert_int_eq(dws_files_new(NULL, &files), 0);
	ck_assert_int_eq(dws_maps_new(files, &maps), 0);
	ck_assert_int_eq(dws_maps_add(maps, &mapping, NULL), 0);
	ck_assert_int_eq(dws_maps_locate(maps, 0, &location), -ENOEXEC);
	dws_maps_free(maps);
	dws_files_free(files);
}
END_TEST

START_TEST(a_huge_perf_map_is_not_read)
{
	const char *map = write_text("root/tmp/perf-10.map", "1000 10 jitted\n");

	add_sample(.ip = 0x1000);
	assert_stacks(":10: jitted\n");
	ck_assert_int_eq(truncate(map, (1 << 30) + 1), 0);
	assert_stacks(":10: ?\nunmapped 1\n");
}
END_TEST

START_TEST(a_huge_copy_of_kallsyms_is_not_read)
{
	const uint64_t text = UINT64_C(0xffffffff81000000);
	const char *copy = write_text("cache/.build-id/22/22222222222222/kallsyms",
				      "ffffffff81000000 T _text\nffffffff81000010 T write\n");

	writer_mmap(&writer, KERNEL, text, 4096, text, "[kernel.kallsyms]_text", REBUILT_ID);
	add_sample(.misc = KERNEL, .ip = text + 16);
	assert_stacks(":10: write\n");
	ck_assert_int_eq(truncate(copy, (1 << 30) + 1), 0);
	assert_stacks(":10: [kernel.kallsyms]\nmissing 1 [kernel.kallsyms]\n");
}
END_TEST

UNIT_SUITE(tcase)
{
	use_recordings(tcase);
	tcase_add_test(tcase, the_largest_record_is_read_whole);
	tcase_add_loop_test(tcase, a_zstd_window_has_128_mib, 0, 2);
	tcase_add_test(tcase, a_zstd_bomb_ends_the_file);
	tcase_add_loop_test(tcase, forks_cannot_take_all_memory, 0, 2);
	tcase_add_test(tcase, forks_share_their_mappings);
	tcase_add_test(tcase, opening_holds_only_one_round);
	tcase_add_loop_test(tcase, unmarked_records_wait_for_two_rounds_of_16_mib, 0, 2);
	tcase_add_loop_test(tcase, a_marked_round_ends_at_512_mib, 0, 2);
	tcase_add_loop_test(tcase, an_spe_operation_has_256_packets, 0, 2);
	tcase_add_loop_test(tcase, spe_has_8192_buffers, 0, 2);
	tcase_add_loop_test(tcase, a_report_takes_256_events, 0, 2);
	tcase_add_loop_test(tcase, only_regular_files_are_opened, 0, 2);
	tcase_add_test(tcase, only_modules_are_decompressed);
	tcase_add_test(tcase, a_file_that_inflates_too_far_is_refused);
	tcase_add_test(tcase, a_huge_perf_map_is_not_read);
	tcase_add_test(tcase, a_huge_copy_of_kallsyms_is_not_read);
}
