// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* dwarfscope stacks: its formats, options, summary and exit status. */
#include <inttypes.h>

#include "cases/unit/support/command.h"
#include "cases/unit/support/recorded.h"

static const char *stacks(int status, const char *arguments)
{
	cleanup_free char *output = run_dwarfscope(status, "stacks '%s' --symfs '%s' %s",
						   save_recording(), reading.symfs, arguments);

	return text_of("%s", output);
}

static void write_two_events(void)
{
	uint64_t busy = in_program("in_tick"), rare = in_program("rare") + 1;

	writer.events[0].sample_type |= PERF_SAMPLE_CALLCHAIN | PERF_SAMPLE_IDENTIFIER;
	writer.events[1] = writer.events[0];
	writer.events[1].name = "faults";
	run_program();
	writer_mmap(&writer, USER, 0x1000, 0x1000, 0, "/lib/gone.so", NULL);
	add_sample(.period = 5, .callchain = WORDS(PERF_CONTEXT_USER, busy, rare));
	add_sample(.period = 6, .callchain = WORDS(PERF_CONTEXT_USER, in_program("busy"), rare));
	add_sample(.period = 7, .callchain = WORDS(PERF_CONTEXT_USER, 0x1004, 0x9000));
	add_sample(.event = 1, .ip = rare);
}

START_TEST(folded_stacks_add_up)
{
	write_two_events();
	ck_assert_str_eq(stacks(0, "--format folded -e cycles 2>/dev/null"),
			 "name;[unknown];[gone.so] 1\nname;rare;busy 2\n");
	ck_assert_str_eq(stacks(0, "--format folded --period --inline 2>/dev/null"),
			 "cycles:u;name;[unknown];[gone.so] 7\ncycles:u;name;rare;busy 6\n"
			 "cycles:u;name;rare;busy;tick 5\nfaults;name;rare 1\n");
	ck_assert_str_eq(stacks(0, "--format folded -e other,faults 2>/dev/null"), "name;rare 1\n");
	assert_has(stacks(0, "--format folded 2>&1 >/dev/null"),
		   "warning: /lib/gone.so was not found, which leaves 1 sample (25.0%)");
}
END_TEST

START_TEST(namesakes_make_one_line)
{
	write_text("root/tmp/perf-10.map", "1000 10 a;b\n1010 10 a;b\n");
	writer_comm(&writer, "bad\033[m\n", false);
	add_sample(.ip = 0x1000);
	add_sample(.ip = 0x1010);
	ck_assert_str_eq(stacks(0, "--format folded"), "bad\\x1b[m\\x0a;a:b 2\n");
}
END_TEST

START_TEST(json_has_a_row_for_each_sample)
{
	write_two_events();
	assert_has(
		stacks(0, "--format json --inline 2>/dev/null"),
		text_of("{\"pid\":10,\"tid\":10,\"cpu\":null,\"time\":\"1003\",\"comm\":\"name\","
			"\"event\":\"cycles:u\",\"period\":5,\"frames\":[{\"address\":\"%#" PRIx64
			"\",\"object\":\"/bin/program\",\"symbol\":\"tick\",\"inlined\":true},",
			in_program("in_tick")));
	assert_has(stacks(0, "--format json 2>/dev/null"),
		   "{\"address\":\"0x9000\",\"object\":null,\"symbol\":null,\"inlined\":false}],"
		   "\"stop\":\"callchain\"}\n");
}
END_TEST

START_TEST(json_tells_of_memory)
{
	writer.events[0].sample_type = PERF_SAMPLE_ADDR | PERF_SAMPLE_WEIGHT | PERF_SAMPLE_DATA_SRC;
	add_sample(.address = 0x20, .weight = 9,
		   .data_source = PERF_MEM_S(LVL, MISS) | PERF_MEM_S(LVL, REM_RAM1));
	assert_has(
		stacks(0, "--format json 2>/dev/null"),
		"\"time\":null,\"comm\":\":-1\",\"event\":\"cycles:u\",\"period\":1,"
		"\"data_address\":\"0x20\",\"weight\":9,\"memory\":{\"op\":null,\"level\":\"RAM\","
		"\"missed\":true,\"remote\":true,\"snoop\":null,\"tlb\":null}");
}
END_TEST

START_TEST(text_shows_frames_and_early_ends)
{
	writer.events[0].sample_type |=
		PERF_SAMPLE_CPU | PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER;
	writer.events[0].user_mask = 0x180;
	run_program();
	add_sample(.abi = 2, .regs = WORDS(0x7000, in_program("in_tick")));
	assert_has(stacks(0, "--inline --unwinder libdwfl --cfi-only"),
		   "name 10/10 [000] 0.000001002: 1 cycles:u:\n");
	assert_has(stacks(0, "--inline --unwinder rules"), " tick (inlined)\n");
	assert_has(stacks(0, ""), "(/bin/program)\n#\t        stopped: stack_end\n\n");
}
END_TEST

/* The printer keeps the bytes of a frame, unless they are many. */
START_TEST(a_frame_that_repeats_is_printed_as_it_then_is)
{
	static const char *const objects[] = { "/a", "/a", "/b", "/a" };
	const char *name = text_of("f%0*d", _i ? 300 : 1, 0), *expected = "";

	write_text("root/tmp/perf-10.map", text_of("2000 10 %s\n", name));
	for (size_t i = 0; i < ARRAY_SIZE(objects); i++) {
		writer_mmap(&writer, USER, 0x1000, 0x1000, 0, objects[i], NULL);
		add_sample(.ip = 0x1000);
		add_sample(.ip = 0x2004);
		expected = text_of("%s\t%16s [unknown] (%s)\n\t%16s %s+0x4\n", expected, "1000",
				   objects[i], "2004", name);
	}
	ck_assert_str_eq(stacks(0, "2>/dev/null | grep '(' | sed 's/ (.*map)$//'"), expected);
}
END_TEST

START_TEST(lines_are_in_each_format)
{
	write_two_events();
	assert_has(stacks(0, "--lines 2>&1"), "(/bin/program) at /");
	assert_has(stacks(0, "--lines --inline --format folded 2>&1"),
		   ";busy (recorded.c:20);tick (recorded.c:13) 1\n");
	assert_has(stacks(0, "--lines --format json 2>&1"), "/recorded.c\",\"line\":13},");
	assert_has(stacks(0, "--lines --format json 2>&1"), "\"file\":null,\"line\":null}]");
}
END_TEST

START_TEST(filters_choose_samples)
{
	write_two_events();
	add_sample(.ip = 0x1004);
	writer_fork(&writer, 11, 11);
	writer.pid = writer.tid = 11;
	writer_comm(&writer, "child", false);
	add_sample(.ip = in_program("busy"));
	ck_assert_str_eq(stacks(0, "--format folded -p 11"), "child;busy 1\n");
	ck_assert_str_eq(stacks(0, "--format folded --comms other,child"), "child;busy 1\n");
	ck_assert_str_eq(stacks(0, "--format folded -p name --object gone.so 2>/dev/null"),
			 "name;[gone.so] 1\n");
	assert_has(stacks(1, "-p child --object gone.so 2>&1"), "no sample passes the filters");
}
END_TEST

START_TEST(the_member_is_the_innermost_frame)
{
	const char *program = install(FIXTURE("where/x86_64"), "root/where");
	uint64_t ip = BIAS + symbol_value(program, "after_key");

	writer.events[0].sample_type |= PERF_SAMPLE_WEIGHT;
	ck_assert(writer_map_elf(&writer, program, "/where", BIAS, NULL));
	add_sample(.ip = ip, .weight = 30);
	add_sample(.ip = ip);
	add_sample(.ip = 0x1000, .weight = 4);
	ck_assert_str_eq(
		stacks(0, "--members --lines --format folded --weight latency 2>/dev/null"),
		":10;[unknown];[no-binary] 4\n:10;leaf (main.c:52);struct node.key 31\n");
	assert_has(stacks(0, "--members --no-shift --format folded 2>&1"),
		   ";leaf;struct node.value 2\n");
	assert_has(stacks(0, "--members 2>&1"),
		   text_of(" %" PRIx64 " struct node.key (load)\n", ip - 4));
	assert_has(stacks(0, "--members --format json 2>&1"),
		   "\"access\":{\"op\":\"load\",\"size\":8,\"type\":\"struct node\",\"offset\":8,"
		   "\"member\":\"key\",\"from\":null,\"reason\":null,\"shifted\":true,");
}
END_TEST

/* stackcollapse-perf.pl would drop or misread these. */
START_TEST(odd_names_keep_the_form_of_a_line)
{
	static const char *const names[][2] = {
		{ "a", "a  10/" },
		{ "#1", "\\x231 10/" },
		{ " b", "\\x20b 10/" },
		{ "", "[unknown] 10/" },
	};

	writer_comm(&writer, names[_i][0], false);
	writer_mmap(&writer, USER, 0x1000, 0x1000, 0, "/my  own app", NULL);
	add_sample(.ip = 0x1000);
	assert_has(stacks(0, "2>/dev/null"), names[_i][1]);
	assert_has(stacks(0, "2>/dev/null"), " [unknown] (/my\\x20\\x20own\\x20app)\n");
}
END_TEST

/* cases/profile/where.sh has pprof itself read a profile. */
START_TEST(pprof_has_types_for_each_event)
{
	const char *strings = "2>/dev/null | gzip -d | tr -c '[:graph:]' '\\n'";

	write_two_events();
	assert_has(stacks(0, text_of("--format pprof %s", strings)), "faults_samples");
	assert_has(stacks(0, text_of("--format pprof --weight samples -e faults %s", strings)),
		   "\nsamples");
}
END_TEST

START_TEST(standard_input_is_a_dash)
{
	cleanup_free char *output = NULL;

	writer.pipe = true;
	run_program();
	add_sample(.ip = in_program("busy"));
	output = run_dwarfscope(0, "stacks --format folded --symfs '%s' - <'%s'", reading.symfs,
				save_recording());
	ck_assert_str_eq(output, "name;busy 1\n");
}
END_TEST

/* Files that are missing cost 1 to 20 samples, and a program without debug info costs 30. */
START_TEST(a_long_summary_is_cut)
{
	cleanup_free char *warnings = NULL, *json = NULL;
	size_t lines = 0;

	for (int i = 1; i <= 20; i++) {
		writer_mmap(&writer, USER, 0x1000, 0x1000, 0, text_of("/gone%d", i), NULL);
		for (int n = 0; n < i; n++)
			add_sample(.ip = 0x1000);
	}
	assert_has(stacks(0, "2>&1 >/dev/null"),
		   "15 more warnings are left out, for at most 120 samples\n");
	run_program();
	install(FIXTURE("recorded/symbols"), "root/bin/program");
	for (int n = 0; n < 30; n++)
		add_sample(.ip = in_program("busy"));
	warnings = run_dwarfscope(0, "report '%s' --symfs '%s' 2>&1 >/dev/null", save_recording(),
				  reading.symfs);
	for (const char *at = warnings; (at = strchr(at, '\n')); at++)
		lines++;
	ck_assert_uint_eq(lines, 6);
	ck_assert_ptr_eq(strstr(warnings, "dwarfscope: warning: 30 samples have no type"),
			 warnings);
	assert_has(warnings, "/gone17 was not found");
	assert_has(warnings, "16 more warnings are left out, for at most 136 samples");
	json = run_dwarfscope(0, "report '%s' --format json 2>/dev/null", save_recording());
	assert_has(json,
		   "{\"kind\":\"note\",\"note\":\"missing\",\"subject\":\"/gone1\",\"cost\":1,");
}
END_TEST

START_TEST(mistakes_are_named)
{
	cleanup_free char *hint = NULL;

	write_two_events();
	assert_has(stacks(0, "--help"), "usage: dwarfscope stacks");
	assert_has(stacks(2, "--format xml 2>&1"), "text, folded, pprof or json, not 'xml'");
	assert_has(stacks(2, "--unwinder fast 2>&1"), "rules or libdwfl");
	assert_has(stacks(2, "--bogus 2>&1"), "unknown option --bogus");
	assert_has(stacks(2, "more 2>&1"), "unexpected argument 'more'");
	assert_has(stacks(2, "-e cycles -e faults 2>&1"), "with commas: cycles,faults");
	assert_has(stacks(1, "-e cycle 2>&1"), "has no event 'cycle', only cycles:u, faults");
	ck_assert_str_eq(stacks(0, "-e cycles,cpu/a,b/,faults 2>&1 | grep -o 'no event.*'"),
			 "no event 'cpu/a,b/'\n");
	assert_has(stacks(2, "--inline=1 2>&1"), "--inline takes no value");
	assert_has(stacks(1, "--vmlinux /nowhere 2>&1"), "/nowhere: No such file");
	assert_has(stacks(1, "2>&1 >/dev/full"), "cannot write the output");
	free(run_dwarfscope(1, "stacks 2>&1"));
	hint = run_dwarfscope(2, "report --format folded 2>&1");
	assert_has(hint, "use 'dwarfscope stacks --members --format folded'");
}
END_TEST

START_TEST(a_trace_alone_fails)
{
	writer_record(&writer, 70, 0, WORDS(3));
	assert_has(stacks(1, "2>&1"), "perf inject --itrace=i100usg");
}
END_TEST

UNIT_SUITE(tcase)
{
	use_recordings(tcase);
	tcase_add_test(tcase, folded_stacks_add_up);
	tcase_add_test(tcase, namesakes_make_one_line);
	tcase_add_test(tcase, json_has_a_row_for_each_sample);
	tcase_add_test(tcase, json_tells_of_memory);
	tcase_add_test(tcase, text_shows_frames_and_early_ends);
	tcase_add_loop_test(tcase, a_frame_that_repeats_is_printed_as_it_then_is, 0, 2);
	tcase_add_test(tcase, lines_are_in_each_format);
	tcase_add_test(tcase, filters_choose_samples);
	tcase_add_test(tcase, the_member_is_the_innermost_frame);
	tcase_add_loop_test(tcase, odd_names_keep_the_form_of_a_line, 0, 4);
	tcase_add_test(tcase, pprof_has_types_for_each_event);
	tcase_add_test(tcase, standard_input_is_a_dash);
	tcase_add_test(tcase, a_long_summary_is_cut);
	tcase_add_test(tcase, mistakes_are_named);
	tcase_add_test(tcase, a_trace_alone_fails);
}
