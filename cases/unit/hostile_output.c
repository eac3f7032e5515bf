// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Each subcommand and format keeps a hostile name as text, and fails if its output is lost. */
#include <stdio.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utime.h>

#include "cases/unit/support/command.h"
#include "cases/unit/support/json_lines.h"
#include "cases/unit/support/recorded.h"

#define PLACEHOLDER "THE_PLACE_OF_A_HOSTILE_NAME_"
#define FOLDER_PLACEHOLDER "/THE_PLACE_OF_FOLDERS"
/* ESC, markup, quotes, a line's end, an 8-bit CSI, no UTF-8, a line separator, a count. */
#define NAME "\033[7m<x>&\"'$A\nB;\r\177\302\233\377\342\200\250\\%n 1"
#define AS_TEXT "\\x1b[7m<x>&\"'$A\\x0aB;\\x0d\\x7f\\x9b\357\277\275\\u2028\\%n 1"
#define AS_JSON "\\u001b[7m<x>&\\\"'$A\\u000aB;\\u000d\\u007f\\u009b\357\277\275\\u2028\\\\%n 1"
#define AS_HTML \
	"\\x1b[7m&#60;x&#62;&#38;&#34;&#39;$A\\x0aB;\\x0d\\x7f\\x9b\357\277\275\\u2028\\%n 1"
#define AS_FOLDED "\\x1b[7m<x>&\"'$A\\x0aB:\\x0d\\x7f\\x9b\357\277\275\\u2028\\%n_1"
#define ALL_KEYS "typeoff,typecln,sym,symoff,srcline,dso,comm,pid"
#define RECORD_AUXTRACE_INFO 70

static void overwrite(char *bytes, size_t size, const char *placeholder, const char *text)
{
	size_t length = strlen(placeholder);

	ck_assert_uint_ge(strlen(text), length);
	for (char *at; (at = memmem(bytes, size, placeholder, length));)
		memcpy(at, text, length);
}

static const char *install_renamed(const char *fixture, const char *name)
{
	size_t size;
	cleanup_free char *bytes = file_contents(fixture, &size);

	overwrite(bytes, size, PLACEHOLDER, NAME);
	overwrite(bytes, size, FOLDER_PLACEHOLDER, scratch(""));
	return write_file(name, bytes, size);
}

/* Two CPUs share a line of the global, and one file is missing. */
static void add_samples(const char *program)
{
	uint64_t code = BIAS + symbol_value(program, NAME);
	uint64_t data = BIAS + symbol_value(program, "global_" NAME);

	writer_comm(&writer, NAME, true);
	ck_assert(writer_map_elf(&writer, program, program, BIAS, NULL));
	writer_mmap(&writer, USER, 0x1000, 0x1000, 0, scratch("absent" NAME), NULL);
	add_sample(.ip = code, .period = 1, .address = data, .data_source = PERF_MEM_S(OP, STORE));
	add_sample(.event = 1, .period = 1, .ip = 0x1000);
	writer_fork(&writer, writer.pid, writer.tid + 1);
	writer.tid++, writer.cpu++;
	add_sample(.ip = code, .period = 1, .address = data + 8);
}

/* The shell takes all hostile words from the environment. */
static void set_up(void)
{
	const char *program, *source = "";

	/* It must be older than the program, and have a function's name at its line. */
	for (int line = 0; line < 80; line++)
		source = text_of("%squoted \033[7m<x>\302\233\377 in_wide()\n", source);
	write_text(NAME ".c", source);
	program = install_renamed(FIXTURE("hostile/program"), NAME);
	writer.events[0] = (struct writer_event){
		NAME, .sample_type = WRITER_BASIC_FIELDS | PERF_SAMPLE_IDENTIFIER |
				     PERF_SAMPLE_CPU | PERF_SAMPLE_ADDR | PERF_SAMPLE_DATA_SRC
	};
	writer.events[1] = writer.events[0];
	writer.events[1].name = "other" NAME;
	add_samples(program);
	ck_assert(writer_save(&writer, scratch(NAME ".data")));
	setenv("NAME", NAME, true);
	setenv("PROGRAM", program, true);
	setenv("OBJECT", install_renamed(FIXTURE("hostile/object.o"), NAME ".o"), true);
	setenv("DATA", scratch(NAME ".data"), true);
}

static void assert_is_text(const char *output)
{
	static const char *const raw[] = { "A\nB", "\177", "\302\233", "\377", "\342\200\250" };

	for (const char *at = output; *at; at++)
		if ((unsigned char)*at < ' ' && *at != '\n' && *at != '\t')
			ck_abort_msg("byte %#x after: %.*s", *at, (int)(at - output), output);
	for (size_t i = 0; i < ARRAY_SIZE(raw); i++)
		ck_assert_msg(!strstr(output, raw[i]), "raw bytes %zu in: %s", i, output);
}

static const struct {
	int status;
	const char *arguments;
	const char *expected;
} runs[] = {
	{ 0, "types \"$PROGRAM\" --lines --explain", "first_" AS_TEXT },
	{ 0, "types \"$OBJECT\"", "section_" AS_TEXT },
	{ 0, "types \"$OBJECT\" --lines --explain --format json", "\"section_" AS_JSON "\"" },
	{ 1, "types \"$PROGRAM\" x\"$NAME\" 2>&1", AS_TEXT ": no function" },
	{ 1, "types \"$DATA\" 2>&1", AS_TEXT ".data" },
	{ 0, "stacks \"$DATA\" --inline 2>&1", "inlined_" AS_TEXT },
	{ 0, "stacks \"$DATA\" --inline --format json", "\"comm\":\"" AS_JSON "\"" },
	{ 0, "stacks \"$DATA\" --format folded", AS_FOLDED ";" AS_FOLDED ";" AS_FOLDED " 2\n" },
	{ 1, "stacks \"$DATA\" -e absent 2>&1", "only " AS_TEXT },
	{ 0, "report \"$DATA\" -s " ALL_KEYS " 2>&1", "absent" AS_TEXT " was not found" },
	{ 0, "report \"$DATA\" -s " ALL_KEYS " --format json",
	  "\"written_type\":\"struct outer_" AS_JSON },
	{ 0, "report \"$DATA\" -t \"inner_$NAME\" --baseline \"$DATA\"", "member_" AS_TEXT " +0" },
	{ 0, "report \"$DATA\" -t \"inner_$NAME\" --format json", "\"second_" AS_JSON "\"" },
	{ 0, "report \"$DATA\" -s " ALL_KEYS " --baseline \"$DATA\" --format html",
	  "quoted \\x1b[7m&#60;" },
	{ 0, "report \"$DATA\" -t \"inner_$NAME\" --format html", "title='first_" AS_HTML },
	{ 1, "report \"$DATA\" -t \"iner_$NAME\" 2>&1", "did you mean 'inner_" AS_TEXT },
	{ 1, "report \"$DATA\" -e absent 2>&1", "it has: " AS_TEXT },
	{ 0, "annotate \"$DATA\" \"$NAME\"", AS_TEXT ".c:" },
	{ 0, "annotate \"$DATA\" \"$NAME\" --format json", "\"symbol\":\"" AS_JSON "\"" },
	{ 1, "regs --arch \"$NAME\" 2>&1", AS_TEXT },
	{ 2, "\"$NAME\" 2>&1", "unknown command '" AS_TEXT },
};

START_TEST(names_stay_text)
{
	const char *arguments = runs[_i].arguments;
	cleanup_free char *output = run_dwarfscope(runs[_i].status, "2>/dev/null %s", arguments);

	assert_is_text(output);
	ck_assert_msg(strstr(output, runs[_i].expected), "%s: %.2000s", arguments, output);
	if (strstr(arguments, "html")) {
		ck_assert_ptr_null(strstr(output, "<x"));
		ck_assert_ptr_null(strstr(output, "\"'$A"));
	}
	if (strstr(arguments, "json"))
		json_object_put(parse_lines(strdup(output)));
}
END_TEST

/* The debug info may name any file as the source. */
START_TEST(a_page_quotes_only_files_that_end)
{
	const char *source = scratch(NAME ".c");
	cleanup_free char *page = NULL;

	if (_i == 0) {
		ck_assert(!truncate(source, (64 << 20) + 1));
	} else {
		ck_assert_int_eq(unlink(source), 0);
		ck_assert_int_eq(
			_i == 1 ? mkfifo(source, 0600) : symlink("/proc/self/status", source), 0);
	}
	page = run_dwarfscope(0, "report \"$DATA\" --format html 2>/dev/null");
	ck_assert_ptr_nonnull(strstr(page, AS_HTML ".c:"));
	ck_assert_ptr_null(strstr(page, "<pre>"));
}
END_TEST

static const struct {
	const char *target;
	bool quoted;
} linked_sources[] = {
	{ "id_rsa", false },  { "server.key", false },	  { "lib.c/token", false },
	{ "main.CPP", true }, { "include/vector", true }, { "lib.rs", true },
};

START_TEST(a_page_quotes_only_source_files)
{
	const char *source = scratch(NAME ".c"), *target = scratch(linked_sources[_i].target);
	cleanup_free char *page = NULL;

	ck_assert_int_eq(rename(source, target), 0);
	ck_assert_int_eq(symlink(target, source), 0);
	ck_assert_int_eq(utime(getenv("PROGRAM"), NULL), 0);
	ck_assert(writer_save(&writer, getenv("DATA")));
	page = run_dwarfscope(0, "report \"$DATA\" --format html 2>/dev/null");
	assert_has(page, AS_HTML ".c:");
	ck_assert_int_eq(strstr(page, "quoted") != NULL, linked_sources[_i].quoted);
}
END_TEST

START_TEST(a_page_without_source_has_no_absolute_path)
{
	cleanup_free char *page = run_dwarfscope(
		0,
		"report \"$DATA\" --baseline \"$DATA\" -s dso,srcline --format html %s 2>/dev/null",
		_i ? "--no-source" : "");

	assert_has(page, "was not found");
	assert_has(page, AS_HTML ".c:");
	ck_assert_int_eq(strstr(page, "/tmp") != NULL, !_i);
	ck_assert_int_eq(strstr(page, scratch("") + strlen("/tmp/recording")) != NULL, !_i);
}
END_TEST

START_TEST(a_page_says_that_a_source_has_changed)
{
	cleanup_free char *page = NULL;

	ck_assert_int_eq(utime(getenv("PROGRAM"), &(struct utimbuf){ 1, 1 }), 0);
	page = run_dwarfscope(0, "report \"$DATA\" --format html 2>/dev/null");
	assert_has(page, "has changed since the build");
	ck_assert_pstr_eq(strstr(page, "<pre>"), NULL);
}
END_TEST

/* Its 87,381 anonymous unions are not all listed, and the members after them are. */
START_TEST(a_layout_stops_growing)
{
	cleanup_free char *layout = NULL;
	size_t unions = 0;

	add_sample(.period = 1, .ip = BIAS + symbol_value(getenv("PROGRAM"), "in_wide"));
	ck_assert(writer_save(&writer, getenv("DATA")));
	layout = run_dwarfscope(0, "report \"$DATA\" -t wide 2>/dev/null");
	ck_assert(strstr(layout, "Code that touches last"));
	for (const char *at = layout; *at; at++)
		unions += *at == '(' && at[1] == 'u';
	ck_assert_uint_gt(unions, 16000);
	ck_assert_uint_lt(unions, 16500);
}
END_TEST

/* A shell reads the printed word back. */
START_TEST(a_command_to_copy_names_the_file)
{
	cleanup_free char *message = NULL, *read_back = NULL;
	char *word;

	writer_free(&writer);
	writer_record(&writer, RECORD_AUXTRACE_INFO, 0, WORDS(1, 8));
	ck_assert(writer_save(&writer, getenv("DATA")));
	message = run_dwarfscope(1, "stacks \"$DATA\" 2>&1");
	assert_is_text(message);
	word = strstr(message, "--strip -i ");
	ck_assert_ptr_nonnull(word);
	*strstr(word, " -o samples.data") = '\0';
	setenv("CHECK", text_of("test %s = \"$DATA\" && echo same", word + strlen("--strip -i ")),
	       true);
	read_back = run_dwarfscope(0, "--version >/dev/null | bash -c \"$CHECK\"");
	ck_assert_str_eq(read_back, "same\n");
}
END_TEST

static const char *const printing[] = {
	"--help",
	"regs --arch arm64",
	"types \"$PROGRAM\"",
	"stacks \"$DATA\"",
	"stacks \"$DATA\" --format folded",
	"report \"$DATA\"",
	"report \"$DATA\" --format json",
	"report \"$DATA\" --format html",
	"annotate \"$DATA\" \"$NAME\"",
};

/* Where SIGPIPE is not ignored, it ends the command. */
START_TEST(lost_output_is_a_failure)
{
	cleanup_free char *full = run_dwarfscope(1, "%s 2>&1 >/dev/full", printing[_i]);
	cleanup_free char *closed = NULL;
	int ends[2];

	assert_has(full, "dwarfscope: cannot write the output: No space left on device\n");
	ck_assert_int_eq(pipe(ends), 0);
	ck_assert_int_eq(close(ends[0]), 0);
	ck_assert_int_eq(dup2(ends[1], 9), 9);
	signal(SIGPIPE, SIG_IGN);
	closed = run_dwarfscope(1, "%s 2>&1 >&9", printing[_i]);
	assert_has(closed, "dwarfscope: cannot write the output: Broken pipe\n");
}
END_TEST

UNIT_SUITE(tcase)
{
	use_recordings(tcase);
	tcase_add_checked_fixture(tcase, set_up, NULL);
	tcase_add_loop_test(tcase, names_stay_text, 0, ARRAY_SIZE(runs));
	tcase_add_loop_test(tcase, a_page_quotes_only_files_that_end, 0, 3);
	tcase_add_loop_test(tcase, a_page_quotes_only_source_files, 0, ARRAY_SIZE(linked_sources));
	tcase_add_loop_test(tcase, a_page_without_source_has_no_absolute_path, 0, 2);
	tcase_add_test(tcase, a_page_says_that_a_source_has_changed);
	tcase_add_test(tcase, a_layout_stops_growing);
	tcase_add_test(tcase, a_command_to_copy_names_the_file);
	tcase_add_loop_test(tcase, lost_output_is_a_failure, 0, ARRAY_SIZE(printing));
}
