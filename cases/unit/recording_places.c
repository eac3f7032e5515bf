// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Where a recording's addresses lie: in which process, binary, kernel part or JIT function. */
#include <elf.h>
#include <inttypes.h>
#include <sys/auxv.h>
#include <sys/stat.h>
#include <sys/utsname.h>

#include "cases/unit/support/recorded.h"
#include "util/bytes.h"

#define SLIDE UINT64_C(0x1e00000)
#define MODULE_START UINT64_C(0xffffffffc0100000)
#define DATA (USER | PERF_RECORD_MISC_MMAP_DATA)

static void switch_to(int32_t pid, int32_t tid)
{
	writer.pid = pid;
	writer.tid = tid;
}

START_TEST(forks_copy_and_execs_clear)
{
	uint64_t busy = in_program("busy");

	run_program();
	writer_fork(&writer, 20, 20);
	writer_fork(&writer, 10, 11);
	switch_to(10, 11);
	writer_comm(&writer, "thread", false);
	add_sample(.ip = busy);
	writer_mmap(&writer, DATA, BIAS, 1 << 20, 0, "//anon", NULL);
	switch_to(20, 20);
	add_sample(.ip = busy);
	writer_comm(&writer, "other", true);
	add_sample(.ip = busy);
	switch_to(10, 10);
	add_sample(.ip = busy);
	switch_to(0, 0);
	add_sample(.ip = busy);
	assert_stacks("thread: busy\nname: busy\nother: ?\nname: [//anon]\nswapper: ?\n"
		      "unmapped 2\njit 1 //anon\n");
}
END_TEST

START_TEST(an_exit_is_forgotten_only_much_later)
{
	uint64_t busy = in_program("busy");

	run_program();
	writer_fork(&writer, 20, 20);
	writer_fork(&writer, 30, 30);
	switch_to(30, 30);
	writer_exit(&writer);
	switch_to(20, 20);
	writer_exit(&writer);
	add_sample(.ip = busy);
	switch_to(10, 10);
	writer_fork(&writer, 30, 30);
	switch_to(40, 40);
	for (size_t i = 0; i < 1024; i++)
		writer_exit(&writer);
	writer_fork(&writer, 50, 50);
	for (writer.pid = 20; writer.pid <= 30; writer.pid += 10) {
		writer.tid = writer.pid;
		add_sample(.ip = busy);
	}
	assert_stacks("name: busy\n:20: ?\nname: busy\nunmapped 1\n");
}
END_TEST

static void sample_in(const char *name, const char *id)
{
	ck_assert(writer_map_elf(&writer, PROGRAM, name, BIAS, id));
	add_sample(.ip = in_program("busy"));
}

START_TEST(a_binary_is_found_by_its_id)
{
	static const char *const places[] = {
		"root/opt/program",
		"root/program",
		"cache/.build-id/11/11111111111111/elf",
		"cache/.build-id/11/11111111111111",
		"root/.debug/.build-id/11/11111111111111/elf",
		"root/usr/lib/debug/.build-id/11/11111111111111",
	};
	const char *path;
	struct dws_recording *recording;
	const struct dws_site *site;

	install(REBUILT, "root/opt/program");
	path = install(PROGRAM, places[_i]);
	writer.events[0].no_trailer = _i == 3;
	if (_i % 2)
		writer_build_id(&writer, USER, "/opt/program", PROGRAM_ID);
	sample_in("/opt/program", _i % 2 ? NULL : PROGRAM_ID);
	recording = open_recording(save_recording());
	ck_assert_int_eq(dws_recording_locate_ip(recording, &site), -ENOENT);
	next_sample(recording);
	ck_assert_int_eq(dws_recording_locate_ip(recording, &site), 0);
	ck_assert_str_eq(site->object, "/opt/program");
	ck_assert_str_eq(site->symbol, "busy");
	ck_assert_uint_eq(site->elf_address, symbol_value(PROGRAM, "busy"));
	assert_has(site->path, strchr(path + strlen(scratch("")), '/'));
}
END_TEST

START_TEST(another_build_is_never_used)
{
	install(REBUILT, "root/bin/program");
	install(REBUILT, "cache/.build-id/11/11111111111111/elf");
	sample_in("/bin/program", PROGRAM_ID);
	sample_in("/bin/program", PROGRAM_ID);
	sample_in("/bin/program", REBUILT_ID);
	assert_stacks(":10: [/bin/program]\n:10: [/bin/program]\n:10: busy\n"
		      "mismatch 2 /bin/program\n");
	assert_has(last_notes(), "/bin/program is another build (id " REBUILT_ID ")");
	assert_has(last_notes(), "2 samples (66.7%)");
}
END_TEST

START_TEST(an_id_may_follow_its_mapping)
{
	writer.pipe = true;
	run_program();
	writer_fork(&writer, 20, 20);
	for (size_t i = 0; i < 100; i++)
		writer_round(&writer);
	writer_build_id(&writer, USER, "/bin/program", _i ? PROGRAM_ID : REBUILT_ID);
	switch_to(20, 20);
	add_sample(.ip = in_program("busy"));
	assert_stacks(_i ? "name: busy\n" : "name: [/bin/program]\nmismatch 1 /bin/program\n");
}
END_TEST

START_TEST(what_is_no_program_of_the_machine_is_refused)
{
	ck_assert_int_eq(mkfifo(scratch("root/fifo"), 0600), 0);
	write_text("root/text", "no ELF file");
	install(FIXTURE("frames/arm64"), "root/foreign");
	install(MODULE, "root/object");
	sample_in("/fifo", NULL);
	sample_in("/foreign", NULL);
	sample_in("/gone", NULL);
	sample_in("/object", NULL);
	sample_in("/text", NULL);
	assert_has(stacks_in(save_recording(), false),
		   "missing 1 /fifo\nmissing 1 /foreign\nmissing 1 /gone\nmissing 1 /object\n"
		   "missing 1 /text\n");
	assert_has(last_notes(), "fifo: not a regular file");
	assert_has(last_notes(), "foreign is not of the recorded machine");
	assert_has(last_notes(), "text: not an ELF file");
}
END_TEST

START_TEST(the_vdso_comes_from_the_cache)
{
	install(PROGRAM, "cache/.build-id/11/11111111111111/vdso");
	writer_build_id(&writer, USER, "[vdso32]", PROGRAM_ID);
	sample_in("[vdso]", NULL);
	sample_in("[vdso]", REBUILT_ID);
	assert_stacks(":10: busy\n:10: [vdso32]\nmissing 1 [vdso32]\n");
}
END_TEST

static void record_this_machine(void)
{
	struct utsname host;

	ck_assert_int_eq(uname(&host), 0);
	writer.machine = text_of("%s", host.machine);
	writer.release = text_of("%s", host.release);
	reading.symfs = NULL;
}

START_TEST(the_running_kernel_lends_its_vdso)
{
	uint64_t start = sizeof(long) == 8 ? BIT_ULL(40) : BIAS;
	struct dws_recording *recording;
	const struct dws_site *site;

	record_this_machine();
	if (_i)
		writer.release = "another";
	writer_mmap(&writer, USER, start, 4096, 0, "[vdso]", NULL);
	add_sample(.ip = start + 64);
	recording = open_recording(save_recording());
	next_sample(recording);
	ck_assert_int_eq(dws_recording_locate_ip(recording, &site), 0);
	ck_assert_str_eq(site->object, "[vdso]");
	ck_assert_int_eq(site->elf_address != 0, !_i && getauxval(AT_SYSINFO_EHDR));
}
END_TEST

START_TEST(a_jit_names_its_code)
{
	write_text("root/tmp/perf-10.map", "0x1000 0x100 old\n"
					   "garbage\n"
					   "3000 0 empty\n"
					   "1080 40 LazyCompile:*new (a; b)\r\n"
					   "9000 10 unmapped");
	writer_mmap(&writer, USER, 0x1000, 0x4000, 0, "//anon", NULL);
	add_sample(.ip = 0x1090);
	add_sample(.ip = 0x10c0);
	add_sample(.ip = 0x3000);
	add_sample(.ip = 0x9000);
	assert_stacks(":10: LazyCompile:*new (a; b)\n:10: old\n:10: [//anon]\n:10: unmapped\n"
		      "jit 1 //anon\n");
}
END_TEST

static uint64_t in_kernel(const char *symbol)
{
	return symbol_value(VMLINUX, symbol) + SLIDE;
}

static void map_kernel(const char *id)
{
	writer_mmap(&writer, KERNEL, in_kernel("_text"), 1 << 20, in_kernel("_text"),
		    "[kernel.kallsyms]_text", id);
}

START_TEST(vmlinux_is_placed_under_kaslr)
{
	static const char *const places[] = {
		"anywhere",
		"root/usr/lib/debug/boot/vmlinux-6.1",
		"root/usr/lib/debug/.build-id/33/333333333333333333333333333333.debug",
	};
	const char *path = install(VMLINUX, places[_i]);

	reading.vmlinux = _i ? NULL : path;
	writer.release = "6.1";
	writer_build_id(&writer, KERNEL, _i ? "[kernel.kallsyms]" : "/boot/vmlinux", VMLINUX_ID);
	map_kernel(NULL);
	add_sample(.misc = KERNEL, .ip = in_kernel("in_tick"));
	add_sample(.misc = KERNEL, .ip = in_kernel("entry") + 2);
	add_sample(.misc = KERNEL, .ip = in_kernel("busy") - SLIDE);
	add_sample(.misc = PERF_RECORD_MISC_GUEST_KERNEL, .ip = in_kernel("busy"));
	ck_assert_str_eq(stacks_in(save_recording(), true),
			 ":10: *tick<busy\n:10: entry\n:10: [kernel.kallsyms]\n:10: [guest]\n"
			 "guest 1\nno_symbol 1 [kernel.kallsyms]\n");
}
END_TEST

START_TEST(a_wrong_or_hidden_kernel_names_nothing)
{
	reading.vmlinux = VMLINUX;
	if (_i)
		writer_mmap(&writer, KERNEL, 0, 0, 0, "[kernel.kallsyms]_text", NULL);
	else
		map_kernel(REBUILT_ID);
	add_sample(.misc = KERNEL, .ip = in_kernel("busy") - (_i ? SLIDE : 0));
	assert_stacks(_i ? ":10: [kernel.kallsyms]\nhidden 1 [kernel.kallsyms]\n" :
			   ":10: [kernel.kallsyms]\nmismatch 1 [kernel.kallsyms]\n");
}
END_TEST

/* The module's .text is shorter than the alignment of .text.unlikely, and .init.text is gone. */
START_TEST(a_module_is_laid_out_as_the_kernel_does)
{
	static const char *const places[][2] = {
		{ "[tick-tock]", "build/tick-tock.ko" },
		{ "/lib/modules/6.1/kernel/net/tick-tock.ko.xz", "build/net/tick-tock.ko" },
		{ "/lib/modules/6.1/tick-tock.ko.zst",
		  "root/usr/lib/debug/lib/modules/6.1/tick-tock.ko" },
	};
	struct dws_recording *recording;
	const struct dws_site *site;

	reading.vmlinux = install(VMLINUX, "build/vmlinux");
	install(MODULE, places[_i][1]);
	writer_mmap(&writer, KERNEL, MODULE_START - 16, 4096, 0, "[unloaded]", NULL);
	writer_mmap(&writer, KERNEL, MODULE_START, 4096, 0, places[_i][0], MODULE_ID);
	writer_mmap(&writer, KERNEL, MODULE_START + 4096, 4096, 0, "[lost]", NULL);
	add_sample(.misc = KERNEL, .ip = MODULE_START + 64 + 2);
	add_sample(.misc = KERNEL, .ip = MODULE_START + symbol_value(MODULE, "in_tick"));
	add_sample(.misc = KERNEL, .ip = MODULE_START + 4096);
	ck_assert_str_eq(stacks_in(save_recording(), true),
			 ":10: rare\n:10: *tick<busy\n:10: [lost]\nmissing 1 [lost]\n");
	recording = open_recording(save_recording());
	next_sample(recording);
	ck_assert_int_eq(dws_recording_locate_ip(recording, &site), 0);
	ck_assert_str_eq(site->section, ".text.unlikely");
	ck_assert(site->kernel);
	ck_assert_uint_eq(site->elf_address, 2);
	ck_assert_uint_eq(site->symbol_offset, 2);
}
END_TEST

/* An inlined frame takes the code of one file and the debug info of the other. */
static void assert_joined(uint64_t address)
{
	add_sample(.misc = KERNEL, .ip = address);
	ck_assert_str_eq(stacks_in(save_recording(), true), ":10: *tick<busy\n");
}

START_TEST(vmlinux_is_joined_with_its_debug_file)
{
	static const char *const places[][2] = {
		{ "root/boot/vmlinux-6.1", "root/usr/lib/debug/boot/vmlinux-6.1" },
		{ "chosen",
		  "root/usr/lib/debug/.build-id/33/333333333333333333333333333333.debug" },
		{ "chosen", "chosen.debug" },
		{ "chosen", ".debug/chosen.debug" },
		{ "cache/.build-id/33/333333333333333333333333333333/elf", "chosen" },
	};

	install(VMLINUX ".code", places[_i][0]);
	install(VMLINUX ".debug", places[_i][1]);
	reading.vmlinux = _i ? scratch("chosen") : NULL;
	writer.release = "6.1";
	map_kernel(_i == 2 ? NULL : VMLINUX_ID);
	assert_joined(in_kernel("in_tick"));
}
END_TEST

/* Gives each loaded section of a little-endian 64-bit file the same address, from the @first on. */
static void install_with_addresses(const char *fixture, const char *name, size_t first)
{
	size_t size;
	cleanup_free uint8_t *bytes = (uint8_t *)file_contents(fixture, &size);
	uint8_t *header = bytes + bytes_load(bytes + offsetof(Elf64_Ehdr, e_shoff), 8, false);

	for (size_t nth = 0; header < bytes + size; header += sizeof(Elf64_Shdr))
		if ((header[offsetof(Elf64_Shdr, sh_flags)] & SHF_ALLOC) && nth++ >= first)
			bytes_store(header + offsetof(Elf64_Shdr, sh_addr), 8, false, 0x10000);
	write_file(name, bytes, size);
}

START_TEST(a_module_is_joined_with_its_debug_file)
{
	static const char *const places[][2] = {
		{ "root/lib/m.ko", "root/usr/lib/debug/.build-id/44/44444444444444.debug" },
		{ "root/lib/m.ko", "root/usr/lib/debug/lib/m.ko" },
		{ "cache/.build-id/44/44444444444444/elf", "root/usr/lib/debug/lib/m.ko.debug" },
		{ "root/lib/m.ko", "m.ko.debug" },
	};
	const size_t firsts[] = { SIZE_MAX, 0, 1, 2 };

	reading.vmlinux = install(VMLINUX, "vmlinux");
	install_with_addresses(MODULE ".code", places[_i][0], firsts[_i]);
	install_with_addresses(MODULE ".debug", places[_i][1], firsts[_i]);
	writer_mmap(&writer, KERNEL, MODULE_START, 4096, 0, "/lib/m.ko",
		    _i == 1 ? NULL : MODULE_ID);
	assert_joined(MODULE_START + symbol_value(MODULE, "in_tick"));
}
END_TEST

/* libdwfl would abort. */
START_TEST(a_debug_file_with_other_sections_is_refused)
{
	const struct dws_object_options options = { .size = sizeof(options),
						    .debug_path = FIXTURE("recorded/plt.ko") };
	struct dws_object *object;
	struct dws_error error;

	ck_assert_int_eq(
		dws_object_open(install(MODULE ".code", "m.ko"), &options, &object, &error),
		-ENOEXEC);
	assert_has(error.message, "plt.ko has other sections");
}
END_TEST

/* The kernel sizes a PLT as it loads, so the file does not tell where the next section is. */
START_TEST(kallsyms_places_what_follows_a_modules_plt)
{
	struct dws_recording *recording;
	const struct dws_site *site;

	if (_i)
		write_text("cache/.build-id/22/22222222222222/kallsyms",
			   text_of("%" PRIx64 " T _text\n%" PRIx64 " t rare\t[plt]\n",
				   in_kernel("_text"), (uint64_t)MODULE_START + 0x300));
	install(FIXTURE("recorded/plt.ko"), "root/plt.ko");
	map_kernel(REBUILT_ID);
	writer_mmap(&writer, KERNEL, MODULE_START, 4096, 0, "/plt.ko", MODULE_ID);
	add_sample(.misc = KERNEL, .ip = MODULE_START + (_i ? 0x300 : 64) + 2);
	recording = open_recording(save_recording());
	next_sample(recording);
	ck_assert_int_eq(dws_recording_locate_ip(recording, &site), 0);
	ck_assert_pstr_eq(site->section, _i ? ".text.unlikely" : NULL);
	ck_assert_uint_eq(site->elf_address, _i ? 2 : 0);
}
END_TEST

/* From another boot, the list is good for the core alone. */
START_TEST(a_copy_of_kallsyms_names_the_kernel)
{
	uint64_t text = in_kernel("_text") - (_i ? SLIDE : 0);

	write_text(
		"cache/.build-id/22/22222222222222/kallsyms",
		text_of("0000000000000000 A hidden\n%" PRIx64 " T _text\n%" PRIx64 " t __write\n"
			"%" PRIx64 " T write\n%" PRIx64 " d table\n"
			"ffffffffc0101000 t tock\t[other]\nffffffffc0100000 t tick\t[tick_tock]\n",
			text, text + 16, text + 16, text + 20));
	reading.vmlinux = VMLINUX;
	map_kernel(REBUILT_ID);
	writer_mmap(&writer, KERNEL, MODULE_START, 8192, 0, "/tick-tock.ko", REBUILT_ID);
	add_sample(.misc = KERNEL, .ip = in_kernel("_text") + 24);
	add_sample(.misc = KERNEL, .ip = MODULE_START + 8);
	add_sample(.misc = KERNEL, .ip = MODULE_START + 4096);
	assert_stacks(_i ? ":10: write\n:10: [/tick-tock.ko]\n:10: [/tick-tock.ko]\n"
			   "mismatch 2 /tick-tock.ko\nmismatch 0 [kernel.kallsyms]\n" :
			   ":10: write\n:10: tick\n:10: [/tick-tock.ko]\n"
			   "mismatch 1 /tick-tock.ko\nmismatch 0 [kernel.kallsyms]\n");
}
END_TEST

static void add_symbol(uint16_t type, uint16_t flags, const char *name, uint64_t offset,
		       uint32_t size)
{
	writer_begin(&writer, PERF_RECORD_KSYMBOL, 0);
	put_number(&writer.data, 8, MODULE_START + offset);
	put_number(&writer.data, 4, size);
	put_number(&writer.data, 2, type);
	put_number(&writer.data, 2, flags);
	put_padded(&writer.data, name);
	writer_end(&writer);
}

static void bpf_program(uint16_t flags)
{
	add_symbol(PERF_RECORD_KSYMBOL_TYPE_BPF, flags, "bpf_prog_filter", 0, 32);
	add_sample(.misc = KERNEL, .ip = MODULE_START + 8);
}

/* As from 6.4 on. The last module also reaches into vmlinux. */
START_TEST(a_module_ends_where_the_next_starts)
{
	static const uint64_t orders[][3] = { { 0, 1, 2 }, { 2, 1, 0 }, { 1, 2, 0 } };

	reading.vmlinux = VMLINUX;
	map_kernel(NULL);
	for (const uint64_t *nth = orders[_i]; nth < orders[_i] + 3; nth++)
		writer_mmap(&writer, KERNEL, MODULE_START + *nth * 4096, 5 * 4096, 0,
			    text_of("[m%" PRIu64 "]", *nth), NULL);
	writer_mmap(&writer, KERNEL, in_kernel("_text") - 4096, 1 << 20, 0, "[low]", NULL);
	for (uint64_t page = 0; page < 4; page++)
		add_sample(.misc = KERNEL, .ip = MODULE_START + page * 4096 + 8);
	add_sample(.misc = KERNEL, .ip = in_kernel("busy"));
	assert_has(stacks_in(save_recording(), false),
		   ":10: [m0]\n:10: [m1]\n:10: [m2]\n:10: [m2]\n:10: busy\n");
}
END_TEST

START_TEST(symbols_lie_within_the_range_of_a_module)
{
	const uint16_t bpf = PERF_RECORD_KSYMBOL_TYPE_BPF;
	static const uint64_t offsets[] = { 0, 0x1000, 0x1100, 0x1200, 0x2000, 0x3000 };

	install(MODULE, "root/m.ko");
	add_symbol(bpf, 0, "bpf_prog_early", 0x1100, 32);
	writer_mmap(&writer, KERNEL, MODULE_START, 0x9000, 0, "/m.ko", NULL);
	add_symbol(bpf, 0, "bpf_trampoline_1", 0x1000, 4096);
	add_symbol(PERF_RECORD_KSYMBOL_TYPE_OOL, 0, "kprobe_insn_page", 0x2000, 4096);
	add_symbol(bpf, 0, "bpf_prog_gone", 0x3000, 32);
	add_symbol(bpf, PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER, "bpf_prog_gone", 0x3000, 32);
	for (size_t i = 0; i < ARRAY_SIZE(offsets); i++)
		add_sample(.misc = KERNEL, .ip = MODULE_START + offsets[i]);
	assert_has(stacks_in(save_recording(), false),
		   ":10: _text\n:10: bpf_trampoline_1\n:10: bpf_prog_early\n:10: [/m.ko]\n"
		   ":10: kprobe_insn_page\n:10: [/m.ko]\n");
}
END_TEST

START_TEST(bpf_programs_come_and_go)
{
	map_kernel(NULL);
	bpf_program(0);
	bpf_program(PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER);
	assert_stacks(
		":10: bpf_prog_filter\n:10: [kernel.kallsyms]\nmissing 1 [kernel.kallsyms]\n");
	assert_has(last_notes(), "--vmlinux");
}
END_TEST

static void assert_data(struct dws_recording *recording, const char *object, uint64_t elf_address)
{
	const struct dws_site *site;

	next_sample(recording);
	ck_assert_int_eq(dws_recording_locate_data(recording, &site), 0);
	ck_assert_pstr_eq(site->object, object);
	ck_assert_uint_eq(site->elf_address, elf_address);
	ck_assert_int_eq(site->path != NULL, elf_address != 0);
}

START_TEST(data_addresses_lie_in_binaries_too)
{
	uint64_t last = in_program("counters") + 4095 * 8;
	struct dws_recording *recording;
	const struct dws_site *site;

	writer.events[0].sample_type |= PERF_SAMPLE_ADDR;
	reading.vmlinux = VMLINUX;
	map_kernel(VMLINUX_ID);
	run_program();
	writer_mmap(&writer, DATA, last & ~UINT64_C(0xfff), 1 << 20, 0, "[heap]", NULL);
	add_sample(.address = last);
	add_sample(.address = BIAS + 64);
	add_sample(.address = last + 8);
	add_sample(.address = 0);
	add_sample(.misc = KERNEL, .address = in_kernel("counters"));
	add_sample(.misc = KERNEL, .address = MODULE_START);
	writer_mmap(&writer, DATA, BIAS, 1 << 24, 0, "//anon", NULL);
	add_sample(.address = last);
	recording = open_recording(save_recording());
	ck_assert_int_eq(dws_recording_locate_data(recording, &site), -ENOENT);
	assert_data(recording, "/bin/program", last - BIAS);
	assert_data(recording, "/bin/program", 64);
	assert_data(recording, "[heap]", 0);
	assert_data(recording, NULL, 0);
	assert_data(recording, "[kernel.kallsyms]", symbol_value(VMLINUX, "counters"));
	assert_data(recording, NULL, 0);
	assert_data(recording, "//anon", 0);
}
END_TEST

UNIT_SUITE(tcase)
{
	use_recordings(tcase);
	tcase_add_test(tcase, forks_copy_and_execs_clear);
	tcase_add_test(tcase, an_exit_is_forgotten_only_much_later);
	tcase_add_loop_test(tcase, a_binary_is_found_by_its_id, 0, 6);
	tcase_add_test(tcase, another_build_is_never_used);
	tcase_add_loop_test(tcase, an_id_may_follow_its_mapping, 0, 2);
	tcase_add_test(tcase, what_is_no_program_of_the_machine_is_refused);
	tcase_add_test(tcase, the_vdso_comes_from_the_cache);
	tcase_add_loop_test(tcase, the_running_kernel_lends_its_vdso, 0, 2);
	tcase_add_test(tcase, a_jit_names_its_code);
	tcase_add_loop_test(tcase, vmlinux_is_placed_under_kaslr, 0, 3);
	tcase_add_loop_test(tcase, a_wrong_or_hidden_kernel_names_nothing, 0, 2);
	tcase_add_loop_test(tcase, a_module_is_laid_out_as_the_kernel_does, 0, 3);
	tcase_add_loop_test(tcase, vmlinux_is_joined_with_its_debug_file, 0, 5);
	tcase_add_loop_test(tcase, a_module_is_joined_with_its_debug_file, 0, 4);
	tcase_add_test(tcase, a_debug_file_with_other_sections_is_refused);
	tcase_add_loop_test(tcase, kallsyms_places_what_follows_a_modules_plt, 0, 2);
	tcase_add_loop_test(tcase, a_copy_of_kallsyms_names_the_kernel, 0, 2);
	tcase_add_loop_test(tcase, a_module_ends_where_the_next_starts, 0, 3);
	tcase_add_test(tcase, symbols_lie_within_the_range_of_a_module);
	tcase_add_test(tcase, bpf_programs_come_and_go);
	tcase_add_test(tcase, data_addresses_lie_in_binaries_too);
}
