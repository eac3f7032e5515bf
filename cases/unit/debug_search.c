// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Wherever a separate debug file lies, it gives inlined frames and types alike. */
#include <unistd.h>

#include "cases/unit/support/recorded.h"

#define LINKED FIXTURE("recorded/linked")
#define NO_ID FIXTURE("recorded/linked-no-id")
#define UNLINKED FIXTURE("recorded/unlinked")
#define SYMBOLS FIXTURE("recorded/symbols")
#define ID_PLACE ".build-id/11/11111111111111"

/* Maps @program, which is installed as /bin/program, and samples what was inlined in busy(). */
static void record(const char *program, const char *id)
{
	writer_comm(&writer, "name", true);
	ck_assert(writer_map_elf(&writer, program, "/bin/program", BIAS, id));
	add_sample(.ip = BIAS + symbol_value(text_of("%s.debug", program), "in_tick"));
	reading.debug_path = text_of("/absent::%s", scratch("debug"));
}

static int open_for_types(const char *path)
{
	struct dws_recording *recording = open_recording(save_recording());
	struct dws_object_options options = { sizeof(options),
					      .debug_path =
						      dws_recording_info(recording)->debug_path };
	struct dws_object *object;
	int result = dws_object_open(path, &options, &object, NULL);

	dws_object_close(object);
	return result;
}

static void assert_found(const char *path)
{
	ck_assert_str_eq(stacks_in(save_recording(), true), "name: *tick<busy\n");
	ck_assert_int_eq(open_for_types(path), 0);
}

static const struct {
	const char *program, *place;
} places[] = {
	{ LINKED, "root/bin/linked.debug" },	   { LINKED, "root/bin/.debug/linked.debug" },
	{ LINKED, "debug/linked.debug" },	   { LINKED, "debug/bin/linked.debug" },
	{ LINKED, "debug/root/bin/linked.debug" }, { LINKED, "debug/" ID_PLACE ".debug" },
	{ LINKED, "cache/" ID_PLACE "/debug" },	   { LINKED, "root/.debug/" ID_PLACE "/debug" },
	{ NO_ID, "root/bin/linked-no-id.debug" },  { NO_ID, "debug/linked-no-id.debug" },
	{ UNLINKED, "root/bin/program.debug" },	   { UNLINKED, "debug/bin/program" },
};

START_TEST(each_place_is_searched)
{
	const char *program = places[_i].program, *path = install(program, "root/bin/program");

	record(program, NULL);
	ck_assert_int_eq(open_for_types(path), -ENODATA);
	install(text_of("%s.debug", program), places[_i].place);
	assert_found(path);
}
END_TEST

START_TEST(a_perf_archive_is_enough)
{
	install(LINKED ".debug", "cache/" ID_PLACE "/debug");
	record(LINKED, PROGRAM_ID);
	assert_found(install(LINKED, "cache/" ID_PLACE "/elf"));
}
END_TEST

START_TEST(a_symbolic_link_leads_to_the_real_folder)
{
	ck_assert(!symlink(install(LINKED, "root/opt/program"), scratch("root/bin/program")));
	install(LINKED ".debug", "root/opt/linked.debug");
	record(LINKED, NULL);
	assert_found(scratch("root/bin/program"));
}
END_TEST

START_TEST(a_bad_file_hides_no_good_one)
{
	install(SYMBOLS, "cache/" ID_PLACE "/debug");
	write_text("root/bin/linked.debug", "");
	install(REBUILT, "root/bin/.debug/linked.debug");
	install(LINKED, "debug/bin/linked.debug");
	install(LINKED ".debug", "debug/linked.debug");
	record(LINKED, NULL);
	assert_found(install(LINKED, "root/bin/program"));
}
END_TEST

START_TEST(another_build_is_never_taken)
{
	static const char *const programs[] = { LINKED, NO_ID, UNLINKED, UNLINKED "-no-id" };
	const char *path = install(programs[_i], "root/bin/program");

	install(REBUILT, "root/bin/linked.debug");
	install(REBUILT, "root/bin/linked-no-id.debug");
	install(REBUILT, "root/bin/program.debug");
	record(programs[_i], NULL);
	ck_assert_ptr_null(strstr(stacks_in(save_recording(), true), "*tick"));
	ck_assert_int_eq(open_for_types(path), -ENODATA);
}
END_TEST

UNIT_SUITE(tcase)
{
	use_recordings(tcase);
	tcase_add_loop_test(tcase, each_place_is_searched, 0, ARRAY_SIZE(places));
	tcase_add_test(tcase, a_perf_archive_is_enough);
	tcase_add_test(tcase, a_symbolic_link_leads_to_the_real_folder);
	tcase_add_test(tcase, a_bad_file_hides_no_good_one);
	tcase_add_loop_test(tcase, another_build_is_never_taken, 0, 4);
}
