// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Which mappings are of one binary, which file is best for it, and which processes hold it. */
#include <inttypes.h>
#include <sys/utsname.h>

#include "cases/unit/support/failing_alloc.h"
#include "cases/unit/support/recorded.h"
#include "lib/recording/recording.h"

#define cleanup_binaries cleanup(binaries_close)
#define ID(text) build_id_of((const uint8_t *)(text), strlen(text))
#define RECORDED(name) FIXTURE("recorded/" name)

static const struct header header = { .release = "1" };

static struct binary *by_inode(struct binaries *binaries, const char *name, uint64_t inode,
			       uint64_t generation)
{
	return binaries_get_inode(binaries, name,
				  (struct origin){ .inode = inode, .generation = generation });
}

START_TEST(each_inode_and_generation_is_a_binary)
{
	struct binaries binaries cleanup_binaries;
	struct binary *first;

	binaries_open(&binaries, &reading, &header);
	first = by_inode(&binaries, "/a", 1, 5);
	ck_assert_ptr_eq(by_inode(&binaries, "/a", 1, 5), first);
	ck_assert_ptr_eq(by_inode(&binaries, "/a", 1, 0), first);
	ck_assert_ptr_ne(by_inode(&binaries, "/a", 1, 6), first);
	ck_assert_ptr_ne(by_inode(&binaries, "/a", 2, 5), first);
	first = by_inode(&binaries, "/a", 3, 0);
	ck_assert_ptr_eq(by_inode(&binaries, "/a", 3, 5), first);
	first = by_inode(&binaries, "/memfd:a", 1, 0);
	ck_assert_ptr_eq(by_inode(&binaries, "/memfd:a", 2, 0), first);
}
END_TEST

START_TEST(two_ids_for_one_path_cancel_out)
{
	static const char *const rows[][4] = {
		{ "/same", "A", "A", "41" },
		{ "/two", "A", "B", "" },
		{ "/empty", "A", "", "41" },
		{ "[vdso]", "A", "B", "42" },
	};
	struct binaries binaries cleanup_binaries;

	binaries_open(&binaries, &reading, &header);
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		ck_assert_ptr_null(binaries_learn_id(&binaries, rows[i][0], ID(rows[i][1])));
		ck_assert_ptr_null(binaries_learn_id(&binaries, rows[i][0], ID(rows[i][2])));
		ck_assert_str_eq(by_inode(&binaries, rows[i][0], 1, 0)->id.hex, rows[i][3]);
	}
	/* Once a path has been mapped, a new id is that of a new file there. */
	ck_assert_ptr_null(binaries_learn_id(&binaries, "/same", ID("B")));
	ck_assert_str_eq(by_inode(&binaries, "/same", 2, 0)->id.hex, "42");
}
END_TEST

START_TEST(a_late_id_renews_each_search_that_it_contradicts)
{
	struct binaries binaries cleanup_binaries;
	struct binary *all[3];

	binaries_open(&binaries, &reading, &header);
	for (size_t i = 0; i < ARRAY_SIZE(all); i++)
		all[i] = by_inode(&binaries, "/a", i + 1, 0);
	search_program(&binaries, all[0]);
	search_program(&binaries, all[1]);
	ck_assert_ptr_eq(binaries_learn_id(&binaries, "/a", ID("A")), all[1]);
	ck_assert_ptr_eq(binaries_learn_id(&binaries, "/a", ID("A")), all[0]);
	ck_assert_ptr_null(binaries_learn_id(&binaries, "/a", ID("A")));
}
END_TEST

START_TEST(the_first_file_with_the_most_to_offer_is_taken)
{
	static const struct {
		const char *first, *second;
		bool second_wins;
	} rows[] = {
		{ RECORDED("unlinked"), RECORDED("symbols"), true },
		{ RECORDED("unlinked"), RECORDED("unlinked"), false },
		{ RECORDED("unlinked"), RECORDED("unlinked.debug"), false },
		{ RECORDED("unlinked.debug"), RECORDED("unlinked"), true },
		{ RECORDED("symbols"), PROGRAM, false },
		{ REBUILT, RECORDED("unlinked"), true },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		struct binaries binaries cleanup_binaries;
		struct binary *binary;

		install(rows[i].first, "root/bin/first");
		install(rows[i].second, "root/first");
		binaries_open(&binaries, &reading, &header);
		binary = binaries_get(&binaries, "/bin/first", ID("\21\21\21\21\21\21\21\21"));
		search_program(&binaries, binary);
		ck_assert_str_eq(binary->path, scratch(rows[i].second_wins ? "root/./first" :
									     "root/./bin/first"));
	}
}
END_TEST

START_TEST(only_an_id_vouches_for_a_file_in_another_place)
{
	install(PROGRAM, "root/program");
	ck_assert(writer_map_elf(&writer, PROGRAM, "/bin/program", BIAS, NULL));
	add_sample(.ip = in_program("busy"));
	assert_stacks(":10: [/bin/program]\nmissing 1 /bin/program\n");
}
END_TEST

START_TEST(either_half_of_a_kernel_leads_to_the_other)
{
	const char *code = install(VMLINUX ".code", "vmlinux");
	const char *debug = install(VMLINUX ".debug", "vmlinux.debug");
	struct binaries binaries cleanup_binaries;
	struct binary *kernel;

	reading.symfs = NULL;
	reading.vmlinux = _i ? debug : code;
	binaries_open(&binaries, &reading, &header);
	kernel = binaries_get(&binaries, KERNEL_NAME, ID(""));
	search_vmlinux(&binaries, kernel);
	ck_assert_pstr_eq(kernel->path, code);
	ck_assert_pstr_eq(kernel->debug_file, debug);
}
END_TEST

static void add_name(void *context, const struct binary *binary)
{
	*(const char **)context = text_of("%s%s", *(const char **)context, binary->path);
}

START_TEST(a_company_has_each_binary_once_and_at_most_1024)
{
	static const struct binary a = { 1, .path = "a" }, b = { 2, .path = "b" },
				   c = { 3, .path = "c" };
	static struct binary many[1030];
	struct companies companies cleanup(companies_free) = {};
	struct arena arena cleanup(arena_free) = {};
	const struct company *company = NULL;
	const char *met = "";
	size_t size = 0;
	bool done;

	ck_assert(company_join(&companies, &arena, &company, &a));
	ck_assert(company_join(&companies, &arena, &company, &b));
	ck_assert(company_join(&companies, &arena, &company, &a));
	ck_assert(company_join(&companies, &arena, &company, &c));
	ck_assert(visit_company(&companies, 3, c.path, add_name, &met));
	ck_assert_str_eq(met, "ab");
	ck_assert(visit_company(&companies, 2, a.path, add_name, &met));
	ck_assert_str_eq(met, "abb");
	fail_allocation(1);
	done = visit_company(&companies, 3, c.path, add_name, &met);
	ck_assert(allocation_failed());
	ck_assert(!done);
	fail_small_allocation(1);
	done = company_join(&companies, &arena, &company, many);
	ck_assert(allocation_failed());
	ck_assert(!done);
	arena.failed = false;
	for (size_t i = 0; i < ARRAY_SIZE(many); i++) {
		many[i].key = 4 + i;
		ck_assert(company_join(&companies, &arena, &company, &many[i]));
	}
	for (; company; company = company->before)
		size++;
	ck_assert_uint_eq(size, 1024);
}
END_TEST

/* The file at the recorded path is another build. The last process has mapped something over it. */
START_TEST(a_late_id_renews_the_mappings_of_every_process)
{
	writer.pipe = true;
	install(REBUILT, "root/bin/program");
	install(PROGRAM, "cache/.build-id/11/11111111111111/elf");
	for (writer.pid = 1; writer.pid <= 4; writer.pid++) {
		writer.tid = writer.pid;
		ck_assert(writer_map_elf(&writer, PROGRAM, "/bin/program", BIAS, NULL));
	}
	writer.pid = 4;
	writer_mmap(&writer, USER | PERF_RECORD_MISC_MMAP_DATA, BIAS, 0x10000, 0, "/data", NULL);
	for (int i = 0; i < 100; i++)
		writer_round(&writer);
	writer_build_id(&writer, USER, "/bin/program", PROGRAM_ID);
	for (writer.pid = writer.tid = 1; writer.pid <= 4; writer.tid = ++writer.pid)
		add_sample(.ip = in_program("busy"));
	for (struct dws_recording *recording = open_recording(save_recording());
	     next_sample(recording);) {
		const struct dws_site *site;

		ck_assert_int_eq(dws_recording_locate_ip(recording, &site), 0);
		ck_assert_pstr_eq(site->path,
				  recording->samples == 4 ?
					  NULL :
					  scratch("cache/.build-id/11/11111111111111/elf"));
	}
}
END_TEST

/* The program has its code in the pages 1 to 3, and ends with page 4. */
START_TEST(any_part_of_the_code_tells_where_the_data_is)
{
	static const uint64_t offsets[] = { 0, 0x4fff, 0x5000 };
	const uint64_t mapped = 0x1000 * (uint64_t)_i;
	struct dws_recording *recording;
	const struct dws_site *site;

	writer.events[0].sample_type |= PERF_SAMPLE_ADDR;
	install(FIXTURE("recorded/paged"), "root/paged");
	writer_mmap(&writer, USER, BIAS + mapped, 0x1000, mapped, "/paged", NULL);
	for (size_t i = 0; i < ARRAY_SIZE(offsets); i++)
		add_sample(.address = BIAS + offsets[i]);
	recording = open_recording(save_recording());
	for (size_t i = 0; next_sample(recording); i++) {
		const bool inside = _i >= 1 && _i <= 3 && i < 2;

		ck_assert_int_eq(dws_recording_locate_data(recording, &site), 0);
		ck_assert_int_eq(site->path != NULL, inside);
		ck_assert_uint_eq(site->elf_address, inside ? offsets[i] : 0);
	}
}
END_TEST

START_TEST(a_thread_without_a_pid_stays_in_its_process)
{
	static const int32_t rows[][3] = {
		{ 10, 11, 10 }, { -1, 11, 10 }, { -1, 12, 12 }, { 0, 11, 0 }
	};
	struct dws_recording *recording;

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		writer.pid = rows[i][0];
		writer.tid = rows[i][1];
		add_sample(.ip = 8);
	}
	recording = open_recording(save_recording());
	for (size_t i = 0; i < ARRAY_SIZE(rows); i++)
		ck_assert_int_eq(next_sample(recording)->pid, rows[i][2]);
}
END_TEST

START_TEST(a_new_thread_leaves_the_mappings_of_its_process_alone)
{
	run_program();
	writer.pid = writer.tid = 20;
	writer_fork(&writer, 10, 11);
	writer.pid = writer.tid = 10;
	add_sample(.ip = in_program("busy"));
	assert_stacks("name: busy\n");
}
END_TEST

START_TEST(records_of_a_guest_are_passed_over)
{
	const uint16_t guest = _i ? PERF_RECORD_MISC_GUEST_USER : PERF_RECORD_MISC_GUEST_KERNEL;

	writer_build_id(&writer, guest, "/bin/program", REBUILT_ID);
	run_program();
	writer_mmap(&writer, guest, BIAS, 0x10000, 0, "/guest", NULL);
	add_sample(.ip = in_program("busy"));
	assert_stacks("name: busy\n");
}
END_TEST

START_TEST(a_build_id_may_be_listed_under_another_name)
{
	static const struct {
		uint16_t mode;
		const char *listed, *mapped;
	} rows[] = {
		{ USER, "/tmp/perf-vdso.so-x", "[vdso]" },
		{ KERNEL, "/boot/vmlinux", "[kernel.kallsyms]_text" },
		{ KERNEL, "/m.ko", "/m.ko" },
		{ KERNEL, "[m]", "[m]" },
	};

	writer.machine = "i686";
	writer.events[0].no_trailer = true;
	writer_build_id(&writer, rows[_i].mode, rows[_i].listed, "abcdef01");
	/* An old perf leaves the byte for the size of the id 0. */
	writer.build_ids.at[8 + 4 + BUILD_ID_MAX] = 0;
	writer_mmap(&writer, rows[_i].mode, 0x1000, 0x1000, 0x1000, rows[_i].mapped, NULL);
	add_sample(.misc = rows[_i].mode, .ip = 0x1000);
	stacks_in(save_recording(), false);
	assert_has(last_notes(), " with build id abcdef01 was not found");
}
END_TEST

START_TEST(a_kernel_may_have_its_code_and_its_debug_info_in_any_places)
{
	static const struct {
		const char *files[3];
		int code, debug;
	} rows[] = {
		{ { VMLINUX ".code", VMLINUX, VMLINUX }, 1, 1 },
		{ { VMLINUX ".code", VMLINUX ".debug", VMLINUX }, 0, 1 },
		{ { RECORDED("symbols"), PROGRAM, PROGRAM }, 1, 1 },
		{ { VMLINUX ".debug", PROGRAM, VMLINUX }, 2, 0 },
	};
	static const char *const places[] = { "root/./usr/lib/debug/boot/vmlinux-1",
					      "root/./lib/modules/1/build/vmlinux",
					      "root/./boot/vmlinux-1" };

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++) {
		struct binaries binaries cleanup_binaries;
		struct binary *kernel;

		for (size_t n = 0; n < ARRAY_SIZE(places); n++)
			install(rows[i].files[n], places[n]);
		binaries_open(&binaries, &reading, &header);
		kernel = binaries_get(&binaries, KERNEL_NAME, ID(""));
		search_vmlinux(&binaries, kernel);
		ck_assert_pstr_eq(kernel->path, scratch(places[rows[i].code]));
		ck_assert_pstr_eq(kernel->debug_file, scratch(places[rows[i].debug]));
	}
}
END_TEST

/* The file is made while the recording is, and has another inode than the one that was mapped. */
START_TEST(an_id_that_perf_read_from_a_new_file_finds_nothing)
{
	const char *path = install(PROGRAM, "root/program");
	struct binaries binaries cleanup_binaries;
	struct header local = {};
	struct elf_facts facts;
	struct binary *binary;
	struct utsname host;
	bool refused;

	ck_assert_int_eq(uname(&host), 0);
	ck_assert_int_eq(elf_facts_of_file(path, false, &facts, NULL), 0);
	install(PROGRAM, "cache/.build-id/11/11111111111111/elf");
	local.hostname = host.nodename;
	/* A symfs holds copies, and some file systems tell neither inodes nor times of birth. */
	refused = !_i && facts.has_fixed_inode && facts.identity.stamp.born;
	reading.symfs = _i ? reading.symfs : NULL;
	binaries_open(&binaries, &reading, &local);
	binaries.recording = (struct stamp){ .born = 1, .modified = UINT64_MAX };
	binary = by_inode(&binaries, _i ? "/program" : path, facts.identity.stamp.inode + 1, 0);
	binaries_learn_id(&binaries, binary->name, facts.id);
	search_program(&binaries, binary);
	ck_assert_int_eq(binary->wrong_id, refused);
	ck_assert_int_eq(!binary->path, refused);
}
END_TEST

START_TEST(anonymous_memory_has_a_file_only_by_its_id)
{
	install(PROGRAM, "root/memfd:x");
	write_text("root/tmp/perf-10.map", text_of("%" PRIx64 " 1 jitted\n", BIAS + 0x1000));
	ck_assert(writer_map_elf(&writer, PROGRAM, "/memfd:x", BIAS, _i ? PROGRAM_ID : NULL));
	add_sample(.ip = in_program("busy"));
	add_sample(.ip = BIAS + 0x1000);
	assert_has(stacks_in(save_recording(), false),
		   _i ? ":10: busy\n:10: [/memfd:x]\n" : ":10: [/memfd:x]\n:10: jitted\n");
}
END_TEST

START_TEST(data_belongs_to_a_binary_while_its_code_is_mapped)
{
	struct dws_recording *recording;
	const struct dws_site *site;

	writer.events[0].sample_type |= PERF_SAMPLE_ADDR;
	run_program();
	writer_mmap(&writer, USER, BIAS + 0x3000, 0x1000, 0, "/memfd:jit", NULL);
	add_sample(.address = in_program("counters") + 0x2000);
	install(FIXTURE("recorded/paged"), "root/other");
	writer_mmap(&writer, USER, BIAS, 0x2000, 0x2000, "/other", NULL);
	add_sample(.address = in_program("counters") + 0x2000);
	recording = open_recording(save_recording());
	for (int i = 0; next_sample(recording); i++) {
		ck_assert_int_eq(dws_recording_locate_data(recording, &site), 0);
		ck_assert_pstr_eq(site->object, i ? NULL : "/bin/program");
	}
}
END_TEST

/* perf inject --jit writes its files afterwards, and marks their mappings with the generation 1. */
START_TEST(a_mapping_of_perf_inject_has_no_time)
{
	const struct origin *origin;
	struct dws_recording *recording;

	writer_record(&writer, PERF_RECORD_MMAP2, USER,
		      WORDS(10, 0x1000, 0x1000, 0, 0, 7, _i, 0, 'x' << 8 | '/'));
	recording = open_recording(save_recording());
	next_sample(recording);
	origin = &recording->binaries.all.at[0]->origin;
	ck_assert_uint_eq(origin->generation, 0);
	ck_assert_uint_eq(origin->time, _i ? 0 : 1000);
}
END_TEST

START_TEST(a_thread_that_execs_outlives_the_exit_of_its_leader)
{
	writer_exit(&writer);
	run_program();
	writer.pid = writer.tid = 20;
	for (int i = 0; i < RECENT_EXITS; i++)
		writer_exit(&writer);
	writer.pid = writer.tid = 10;
	add_sample(.ip = in_program("busy"));
	assert_stacks("name: busy\n");
}
END_TEST

START_TEST(a_list_of_processes_has_whole_words)
{
	const struct dws_recorded_sample sample = { .pid = 10, .comm = "name" };

	ck_assert(dws_process_matches(&sample, "10,other"));
	ck_assert(!dws_process_matches(&sample, "100,names"));
}
END_TEST

START_TEST(binaries_note_that_memory_ran_out)
{
	bool failed = true;

	for (unsigned long nth = 1; failed; nth++) {
		struct binaries binaries cleanup_binaries;
		const struct binary *binary;

		binaries_open(&binaries, &reading, &header);
		fail_small_allocation(nth);
		binary = by_inode(&binaries, "/a", 1, 0);
		failed = allocation_failed();
		ck_assert_int_eq(binaries.arena.failed, failed);
		ck_assert_int_eq(!binary, failed);
	}
}
END_TEST

START_TEST(a_forgotten_thread_takes_no_memory)
{
	struct binaries binaries cleanup_binaries;
	struct tasks tasks cleanup(tasks_close) = {};
	size_t kept = 0;

	binaries_open(&binaries, &reading, &header);
	ck_assert_int_eq(tasks_open(&tasks, &binaries), 0);
	for (int32_t tid = 1; tid <= RECENT_EXITS + 1; tid++) {
		kept = tasks.kept;
		ck_assert_ptr_nonnull(tasks_thread(&tasks, 1, tid));
		tasks_exit(&tasks, tid);
	}
	ck_assert_ptr_null(tasks_find(&tasks, 1));
	ck_assert_uint_eq(tasks.kept, kept);
}
END_TEST

/* The recorded path has half of the program, and only the first round has no build id. */
START_TEST(a_search_ends_early_only_with_code_and_symbols_or_without_an_id)
{
	static const char *const firsts[] = { RECORDED("unlinked"), RECORDED("unlinked"),
					      RECORDED("unlinked.debug") };
	const char *first = install(firsts[_i], "root/./program");
	const char *second = install(PROGRAM, "debug/.build-id/11/11111111111111");
	struct binaries binaries cleanup_binaries;
	struct binary *binary;

	reading.debug_path = scratch("debug");
	binaries_open(&binaries, &reading, &header);
	binary = binaries_get(&binaries, "/program", ID(_i ? "\21\21\21\21\21\21\21\21" : ""));
	search_program(&binaries, binary);
	ck_assert_pstr_eq(binary->path, _i ? second : first);
}
END_TEST

/* The tree that built the kernel is then the current folder. */
START_TEST(a_module_lies_beside_a_vmlinux_that_has_no_folder)
{
	struct binaries binaries cleanup_binaries;
	struct binary *module;

	reading.vmlinux = "vmlinux";
	binaries_open(&binaries, &reading, &header);
	module = binaries_get(&binaries, "/kernel/" MODULE, ID(""));
	search_module(&binaries, module);
	ck_assert_pstr_eq(module->path, MODULE);
}
END_TEST

UNIT_SUITE(tcase)
{
	use_recordings(tcase);
	tcase_add_test(tcase, each_inode_and_generation_is_a_binary);
	tcase_add_test(tcase, two_ids_for_one_path_cancel_out);
	tcase_add_test(tcase, a_late_id_renews_each_search_that_it_contradicts);
	tcase_add_test(tcase, the_first_file_with_the_most_to_offer_is_taken);
	tcase_add_test(tcase, only_an_id_vouches_for_a_file_in_another_place);
	tcase_add_loop_test(tcase, either_half_of_a_kernel_leads_to_the_other, 0, 2);
	tcase_add_test(tcase, a_company_has_each_binary_once_and_at_most_1024);
	tcase_add_test(tcase, a_late_id_renews_the_mappings_of_every_process);
	tcase_add_loop_test(tcase, any_part_of_the_code_tells_where_the_data_is, 0, 5);
	tcase_add_test(tcase, a_thread_without_a_pid_stays_in_its_process);
	tcase_add_test(tcase, a_new_thread_leaves_the_mappings_of_its_process_alone);
	tcase_add_loop_test(tcase, records_of_a_guest_are_passed_over, 0, 2);
	tcase_add_loop_test(tcase, a_build_id_may_be_listed_under_another_name, 0, 4);
	tcase_add_test(tcase, a_kernel_may_have_its_code_and_its_debug_info_in_any_places);
	tcase_add_loop_test(tcase, an_id_that_perf_read_from_a_new_file_finds_nothing, 0, 2);
	tcase_add_loop_test(tcase, anonymous_memory_has_a_file_only_by_its_id, 0, 2);
	tcase_add_test(tcase, data_belongs_to_a_binary_while_its_code_is_mapped);
	tcase_add_loop_test(tcase, a_mapping_of_perf_inject_has_no_time, 0, 2);
	tcase_add_test(tcase, a_thread_that_execs_outlives_the_exit_of_its_leader);
	tcase_add_test(tcase, a_list_of_processes_has_whole_words);
	tcase_add_test(tcase, binaries_note_that_memory_ran_out);
	tcase_add_test(tcase, a_forgotten_thread_takes_no_memory);
	tcase_add_loop_test(tcase, a_search_ends_early_only_with_code_and_symbols_or_without_an_id,
			    0, 3);
	tcase_add_test(tcase, a_module_lies_beside_a_vmlinux_that_has_no_folder);
}
