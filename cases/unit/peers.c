// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* A type that a file only declares comes from another file, if something ties the two together. */
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cases/unit/support/failing_alloc.h"
#include "cases/unit/support/objects.h"
#include "cases/unit/support/sampled.h"
#include "lib/report/report.h"

#define PEER(name) FIXTURE("peers/" name)
#define TYPED(answer) "load 8 typed pointer struct " answer "\n"
#define UNKNOWN "load 8 unknown\n"
#define HITS TYPED("parts::widget+16 hits")

/* The scratch folder becomes a root, so that no search goes through the system's libraries. */
static void make_root(void)
{
	scratch("usr/lib/");
}

static const char *install_all(void)
{
	install(PEER("libparts.so"), "lib/libparts.so");
	install(PEER("libbase.so"), "lib/libbase.so");
	return install(PEER("app"), "app");
}

static const char *rows_with(const char *path, const char *function,
			     struct dws_object_options options)
{
	struct dws_object *object cleanup_object = NULL;
	cleanup_free char *rows = NULL;

	options.size = sizeof(options);
	object = open_fixture(path, &options);
	rows = function_rows(object, function);
	return text_of("%s", rows);
}

static const char *rows_of(const char *path, const char *function)
{
	return rows_with(path, function, (struct dws_object_options){});
}

static const struct {
	const char *function, *rows;
} readers[] = {
	{ "read_hits", HITS },
	{ "read_next", TYPED("parts::widget+24 next") TYPED("parts::widget+8 id") },
	{ "read_serial", TYPED("parts::widget+0 serial") },
	{ "read_spare", TYPED("parts::widget+40 spares[].serial") },
	{ "read_gadget", TYPED("gadget+16 hits") },
	{ "read_crate", TYPED("crate+32 boxes[].content") },
	{ "read_edges", TYPED("shape+8 edges") },
	{ "read_beats", TYPED("quiet+0 beats") },
	/* The library has a namesake of each of these. */
	{ "read_secret", UNKNOWN },
	{ "read_plain", UNKNOWN },
	{ "read_hidden", UNKNOWN },
};

START_TEST(classes_come_from_the_libraries)
{
	const char *app = install_all();
	struct dws_object *object cleanup_object = open_fixture(app, NULL);

	for (size_t i = 0; i < ARRAY_SIZE(readers); i++) {
		cleanup_free char *rows = function_rows(object, readers[i].function);

		ck_assert_str_eq(rows, readers[i].rows);
	}
	ck_assert_str_eq(rows_of(app, readers[4].function), readers[4].rows);
	ck_assert_str_eq(rows_with(app, "read_hits",
				   (struct dws_object_options){ .flags = DWS_OBJECT_OWN_UNIT }),
			 UNKNOWN);
}
END_TEST

static const char *all_rows(const char *path, unsigned int jobs)
{
	const struct dws_types_options options = { sizeof(options), .jobs = jobs };
	struct dws_object *object cleanup_object = open_fixture(path, NULL);
	cleanup_free char *rows = NULL;
	size_t size;
	FILE *out = open_memstream(&rows, &size);

	ck_assert_int_eq(dws_types_all(object, &options, write_access, out, NULL), 0);
	fclose(out);
	return text_of("%s", rows);
}

START_TEST(the_whole_file_agrees_on_any_threads)
{
	const char *app = install_all(), *rows = all_rows(app, 3);

	for (size_t i = 0; i < ARRAY_SIZE(readers); i++)
		assert_has(rows, readers[i].rows);
	assert_same_lines(rows, all_rows(app, 1));
}
END_TEST

START_TEST(a_rival_never_gives_the_answer)
{
	const char *app = install_all();

	install(PEER("librival.so"), "lib/librival.so");
	ck_assert_str_eq(rows_of(app, "read_hits"), HITS);
	ck_assert_str_eq(rows_of(app, "read_beats"), UNKNOWN);
	install(PEER("stripped.so"), "lib/libparts.so");
	ck_assert_str_eq(rows_of(app, "read_hits"), UNKNOWN);
	unlink(scratch("lib/libparts.so"));
	ck_assert_str_eq(rows_of(app, "read_hits"), UNKNOWN);
}
END_TEST

START_TEST(an_opaque_struct_needs_a_function_that_takes_it)
{
	ck_assert_str_eq(rows_of(PEER("user"), "read_uses"), TYPED("handle+8 uses"));
	ck_assert_str_eq(rows_of(PEER("user"), "read_head"),
			 TYPED("handle+16 head") TYPED("node+8 value"));
	ck_assert_str_eq(rows_of(PEER("user"), "read_node"), UNKNOWN);
	ck_assert_str_eq(rows_of(install(PEER("user"), "alone"), "read_uses"), UNKNOWN);
}
END_TEST

static size_t count_read(const struct dws_object *object)
{
	size_t count = 0;

	vec_for_each(use, &object->peers.uses)
		count += use->peer->state != PEER_UNOPENED;
	return count;
}

START_TEST(only_what_is_needed_is_opened)
{
	struct dws_object *user cleanup_object = open_fixture(PEER("user"), NULL);
	struct dws_object *app cleanup_object = open_fixture(install_all(), NULL);

	free(function_rows(user, "pass_on"));
	free(function_rows(user, "read_node"));
	free(function_rows(app, "read_ticks"));
	ck_assert(!user->peers.listed);
	ck_assert(!app->peers.listed);
	install(PEER("librival.so"), "lib/librival.so");
	free(function_rows(app, "read_crate"));
	ck_assert_uint_eq(app->peers.uses.count, 3);
	ck_assert_uint_eq(count_read(app), 1);
	ck_assert_int_eq(truncate(scratch("lib/libparts.so"), 1), 0);
	ck_assert_int_eq(dws_object_check(app, NULL), -EIO);
}
END_TEST

static const struct {
	const char *fixture, *app, *parts, *base;
	bool finds_base;
} layouts[] = {
	{ PEER("app-rpath"), "app", "old", "older", true },
	/* Unlike an RPATH, the program's RUNPATH does not hold for its libraries. */
	{ PEER("app"), "tree/usr/lib/app", "tree/opt/parts", "tree/usr/lib/lib", false },
	{ PEER("app"), "t[r]ee/usr/bin/app", "t[r]ee/usr/lib/any-linux-gnu", "t[r]ee/lib64", true },
	{ PEER("app"), "tree/usr/lib/app", "tree/configured", "tree/usr/local/lib", true },
	{ PEER("app"), "app", "environment", "debug", true },
};

START_TEST(libraries_are_where_the_loader_looks)
{
	const char *app = install(layouts[_i].fixture, layouts[_i].app);
	const struct dws_object_options options = { .debug_path = scratch("debug") };
	const char *before = text_of("%s", getenv("LD_LIBRARY_PATH") ?: ""), *hits, *serial;

	write_text("tree/etc/ld.so.conf.d/parts.conf", "# a comment\n/configured # another\n");
	install(PEER("libparts.so"), text_of("%s/libparts.so", layouts[_i].parts));
	install(PEER("libbase.so"), text_of("%s/libbase.so", layouts[_i].base));
	setenv("LD_LIBRARY_PATH", scratch("environment"), true);
	hits = rows_with(app, "read_hits", options);
	serial = rows_with(app, "read_serial", options);
	setenv("LD_LIBRARY_PATH", before, true);
	ck_assert_str_eq(hits, HITS);
	ck_assert_str_eq(serial, layouts[_i].finds_base ? readers[2].rows : UNKNOWN);
}
END_TEST

START_TEST(unfit_files_are_passed_over)
{
	const char *app = install(PEER("app-rpath"), "app"), *first = scratch("old/libparts.so");

	if (_i == 0)
		install(PEER("foreign.so"), "old/libparts.so");
	else if (_i == 1)
		install(PEER("parts.debug"), "old/libparts.so");
	else if (_i == 2)
		write_text("old/libparts.so", "INPUT(libparts.so.1)\n");
	else
		ck_assert_int_eq(mkfifo(first, 0600), 0);
	ck_assert_str_eq(rows_of(app, "read_hits"), UNKNOWN);
	install(PEER("libparts.so"), "older/libparts.so");
	ck_assert_str_eq(rows_of(app, "read_hits"), HITS);
}
END_TEST

START_TEST(a_library_may_have_a_debug_file)
{
	const struct dws_object_options options = { .debug_path = scratch("debug") };
	struct copy damaged cleanup_copy = copy_of(PEER("parts.debug"));
	const char *app = install_all();
	struct elf_file file;
	GElf_Shdr info;

	install(PEER("stripped.so"), "lib/libparts.so");
	install(PEER("parts.debug"), "debug/parts.debug");
	ck_assert_str_eq(rows_of(app, "read_hits"), UNKNOWN);
	ck_assert_str_eq(rows_with(app, "read_hits", options), HITS);
	ck_assert_int_eq(elf_file_open(&file, PEER("parts.debug"), false, NULL, NULL), 0);
	ck_assert(gelf_getshdr(elf_section_named(file.handle, ".debug_info"), &info));
	elf_file_close(&file);
	memset(damaged.bytes + info.sh_offset + info.sh_size / 2, 0, 16);
	write_file("debug/parts.debug", damaged.bytes, damaged.size);
	ck_assert_str_eq(rows_with(app, "read_hits", options), UNKNOWN);
}
END_TEST

static void map_file(const char *path)
{
	static uint64_t bias = BIAS;

	ck_assert(writer_map_elf(&writer, path, path, bias += 1 << 20, NULL));
}

/* Maps the file with samples in one function, whose first instruction is a load. */
static void sample_in(const char *path, const char *function)
{
	ck_assert(writer_map_elf(&writer, path, path, BIAS, NULL));
	add_sample(.ip = BIAS + symbol_value(path, function), .period = 1);
}

static void start_process(int32_t pid)
{
	writer.machine = "aarch64";
	writer.pid = writer.tid = pid;
	writer_comm(&writer, "name", true);
}

static const char *members_in(struct dws_report *report)
{
	const struct dws_report_query query = { sizeof(query), .keys = DWS_KEY_TYPEOFF };
	const struct dws_rows *rows;
	const char *members = "";

	ck_assert_int_eq(dws_report_table(report, &query, &rows), 0);
	for (size_t i = 0; i < rows->count; i++)
		members = text_of("%s%s%s", members, i ? " " : "", rows->at[i]->member);
	return members;
}

/* The report is the same with the cache, which saves the analysis if @is_cached. */
static void assert_reported(const char *recording, const char *members, bool is_cached)
{
	struct dws_report_options options = { .no_shift = true };
	struct sampled plain cleanup_sampled = open_sampled(recording, options);
	struct sampled cached cleanup_sampled = {};

	options.cache = scratch("analyses");
	cached = open_sampled(recording, options);
	ck_assert_str_eq(members_in(plain.report), members);
	ck_assert_str_eq(members_in(cached.report), members);
	ck_assert_int_eq(!cached.report->files.at[0]->object->has_units, is_cached);
}

START_TEST(a_plugin_borrows_from_its_process)
{
	const char *app = install_all(), *plugin = install(PEER("plugin.so"), "plugin.so");

	start_process(20);
	map_file(app);
	map_file(install(PEER("librival.so"), "librival.so"));
	start_process(10);
	sample_in(plugin, "plugged_beats");
	sample_in(plugin, "plugged_ticks");
	sample_in(plugin, "plugged_ticks");
	assert_reported(save_recording(), "", false);

	start_process(30);
	map_file(app);
	writer_fork(&writer, 31, 31);
	writer.pid = writer.tid = 31;
	map_file(plugin);
	map_file(scratch("lib/libparts.so"));
	assert_reported(save_recording(), "ticks beats", false);
	assert_reported(save_recording(), "ticks beats", true);

	map_file(scratch("librival.so"));
	assert_reported(save_recording(), "ticks", false);
}
END_TEST

START_TEST(the_cache_follows_a_debug_file)
{
	const char *app = install_all(), *recording;

	start_process(10);
	map_file(install(PEER("stripped.so"), "lib/libparts.so"));
	sample_in(app, "read_hits");
	recording = save_recording();
	assert_reported(recording, "", false);
	assert_reported(recording, "", true);
	install(PEER("parts.debug"), "lib/parts.debug");
	assert_reported(recording, "hits", false);
	assert_reported(recording, "hits", true);
	unlink(scratch("lib/parts.debug"));
	assert_reported(recording, "", false);
}
END_TEST

START_TEST(a_module_borrows_from_vmlinux)
{
	const struct dws_report_options options = { sizeof(options), .no_shift = true };
	struct dws_report *report;

	writer.machine = "aarch64";
	reading.vmlinux = _i ? install(PEER("vmlinux"), "vmlinux") : NULL;
	install(PEER("user.ko"), "root/user.ko");
	writer_mmap(&writer, KERNEL, BIAS, 4096, 0, "/user.ko", NULL);
	add_sample(.misc = KERNEL, .ip = BIAS + symbol_value(PEER("user.ko"), "read_uses"));
	ck_assert_int_eq(dws_report_new(open_recording(save_recording()), &options, &report, NULL),
			 0);
	ck_assert_str_eq(members_in(report), _i ? "uses" : "");
	dws_report_free(report);
}
END_TEST

/* Each try opens all files anew, which is slow under emulation. */
#define ALLOCATION_STEP 7

static int count_typed(const struct dws_access *access, void *context)
{
	*(size_t *)context += access->status == DWS_STATUS_TYPED;
	return 0;
}

START_TEST(a_lack_of_memory_is_an_error)
{
	const char *path = _i ? install_all() : install(PEER("user"), "user");
	bool failed = true;

	install(PEER("libopaque.so"), "libopaque.so");
	for (unsigned long nth = 1; failed; nth += ALLOCATION_STEP) {
		struct dws_object *object cleanup_object = open_fixture(path, NULL);
		struct dws_symbol function =
			function_named(object, _i ? "read_spare" : "read_uses");
		size_t typed = 0;
		int result;

		fail_allocation(nth);
		result = dws_types_range(object, function.address, function.address + 1, NULL,
					 count_typed, &typed, NULL);
		failed = allocation_failed();
		ck_assert_msg(result ? failed && result == -ENOMEM : typed == 1,
			      "allocation %lu gives %d, with %zu typed", nth, result, typed);
	}
}
END_TEST

UNIT_SUITE(tcase)
{
	use_recordings(tcase);
	tcase_add_checked_fixture(tcase, make_root, NULL);
	tcase_add_test(tcase, classes_come_from_the_libraries);
	tcase_add_test(tcase, the_whole_file_agrees_on_any_threads);
	tcase_add_test(tcase, a_rival_never_gives_the_answer);
	tcase_add_test(tcase, an_opaque_struct_needs_a_function_that_takes_it);
	tcase_add_test(tcase, only_what_is_needed_is_opened);
	tcase_add_loop_test(tcase, libraries_are_where_the_loader_looks, 0, ARRAY_SIZE(layouts));
	tcase_add_loop_test(tcase, unfit_files_are_passed_over, 0, 4);
	tcase_add_test(tcase, a_library_may_have_a_debug_file);
	tcase_add_test(tcase, a_plugin_borrows_from_its_process);
	tcase_add_test(tcase, the_cache_follows_a_debug_file);
	tcase_add_loop_test(tcase, a_module_borrows_from_vmlinux, 0, 2);
	tcase_add_loop_test(tcase, a_lack_of_memory_is_an_error, 0, 2);
}
