// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The types runner's own parts: the expectation parser, the matcher and the manifest reader. */
#include <string.h>
#include <unistd.h>

#include "cases/unit/unit.h"
#include "cases/tools/runners/line_check.h"

#define ANSWERS(...)                                                                \
	.answer_count = ARRAY_SIZE(((const struct dws_answer *[]){ __VA_ARGS__ })), \
	.answers = (const struct dws_answer *const[])                               \
	{                                                                           \
		__VA_ARGS__                                                         \
	}

static const struct dws_answer point_x = { "struct point", 0, 1,
					   .members = (const char *const[]){ "x" } };
static const struct dws_answer point_y = { "struct point", 4, 1,
					   .members = (const char *const[]){ "y" } };
static const struct dws_answer point_xy = { "struct point", 0, 2,
					    .members = (const char *const[]){ "x", "y" } };
static const struct dws_answer gcc_pointer = { "long unsigned int *", .members = NULL };

static const struct dws_access load_x = { .size = 4, ANSWERS(&point_x) };
static const struct dws_access load_xy = { .size = 8, ANSWERS(&point_xy) };
static const struct dws_access load_scalar = { .size = 8, ANSWERS(&gcc_pointer) };
static const struct dws_access store_y = {
	.kind = DWS_ACCESS_STORE,
	.size = 4,
	.storage = DWS_STORAGE_GLOBAL,
	.variable = "origin",
	ANSWERS(&point_y),
};
static const struct dws_access local_x = { .storage = DWS_STORAGE_STACK, ANSWERS(&point_x) };
static const struct dws_access x_or_y = { .status = DWS_STATUS_AMBIGUOUS,
					  ANSWERS(&point_x, &point_y) };
static const struct dws_access unknown = { .status = DWS_STATUS_UNKNOWN };
static const struct dws_access spill = { .status = DWS_STATUS_UNKNOWN, .stack_based = true };
static const struct dws_access saved = { .status = DWS_STATUS_FRAME };
static const struct dws_access literal = { .status = DWS_STATUS_CONSTANT };

static const struct example {
	bool passes;
	const char *expectations[2];
	const struct dws_access *accesses[2];
} examples[] = {
	{ true, { "struct point.y" }, { &store_y } },
	{ true, { " store\tstruct   point . y  offset=4 size=4\r" }, { &store_y } },
	{ true, { "typed store struct point.y storage=global variable=origin" }, { &store_y } },
	{ false, { "struct point.x" }, { &store_y } },
	{ false, { "struct poin.y" }, { &store_y } },
	{ false, { "struct point" }, { &store_y } },
	{ false, { "load struct point.y" }, { &store_y } },
	{ false, { "struct point.y offset=0" }, { &store_y } },
	{ false, { "struct point.y size=8" }, { &store_y } },
	{ false, { "struct point.y storage=tls" }, { &store_y } },
	{ false, { "struct point.y variable=other" }, { &store_y } },
	{ false, { "struct point.x variable=origin" }, { &load_x } },
	{ false, { "struct point.y" }, { NULL } },
	{ false, { "struct point.y" }, { &unknown } },
	{ false, { "struct point.y" }, { &x_or_y } },

	{ false, { "struct point.y" }, { &store_y, &load_x } },
	{ true, { "struct point.y", "struct point.x" }, { &store_y, &load_x } },
	{ false, { "struct point.y", "struct point.x" }, { &store_y } },
	{ true, { "struct point.y" }, { &store_y, &local_x } },
	{ true, { "struct point.y" }, { &store_y, &unknown } },
	{ true, { "struct point.x storage=stack" }, { &local_x } },

	{ true, { "struct point.x,y" }, { &load_xy } },
	{ false, { "struct point.y" }, { &load_xy } },
	{ false, { "struct point.x,y" }, { &load_x } },
	{ true, { "struct point.*" }, { &load_x, &store_y } },
	{ true, { "struct point.y | struct point.x" }, { &load_x } },
	{ true, { "unsigned long *" }, { &load_scalar } },
	{ false, { "unsigned long" }, { &load_scalar } },
	{ false, { "unsigned long *.x" }, { &load_scalar } },
	{ true, { "*" }, { &load_scalar } },
	{ false, { "*" }, { &load_x } },

	{ true, { "ambiguous struct point.y | struct point.x" }, { &x_or_y } },
	{ false, { "ambiguous struct point.y | struct point.z" }, { &x_or_y } },
	{ false, { "ambiguous struct point.y | struct point.x" }, { &load_x } },
	{ false, { "ambiguous struct point.y | struct point.x" }, { &x_or_y, &load_x } },
	{ true, { "maybe struct point.x" }, { &unknown } },
	{ true, { "maybe struct point.x" }, { &load_x } },
	{ false, { "maybe struct point.x" }, { &store_y } },
	{ false, { "maybe struct point.x" }, { NULL } },
	{ true, { "unknown" }, { &unknown } },
	{ false, { "unknown" }, { &x_or_y } },
	{ false, { "unknown" }, { &spill } },
	{ true, { "untyped" }, { &x_or_y } },
	{ false, { "untyped" }, { &unknown, &load_x } },
	{ false, { "untyped" }, { &literal } },
	{ true, { "frame" }, { &saved } },
	{ false, { "frame" }, { &spill } },
	{ true, { "load constant" }, { &literal } },
	{ false, { "constant" }, { &saved } },
	{ true, { "none" }, { &saved, &spill } },
	{ false, { "none" }, { &unknown } },
};

START_TEST(judges_a_line)
{
	const struct example *example = &examples[_i];
	struct manifest_line line = { .insns.count = 1 };
	struct line_check check;

	line.expectations.at = (const char **)example->expectations;
	line.expectations.count = example->expectations[1] ? 2 : 1;
	ck_assert_pstr_eq(line_check_start(&check, &line), NULL);
	for (size_t i = 0; i < ARRAY_SIZE(example->accesses) && example->accesses[i]; i++)
		line_check_add(&check, example->accesses[i]);
	ck_assert_msg(line_check_passed(&check) == example->passes, "'%s' should %s",
		      example->expectations[0], example->passes ? "pass" : "fail");
}
END_TEST

START_TEST(fails_a_line_without_instructions)
{
	struct manifest_line line = { .expectations = { (const char *[]){ "none" }, 1, 1 } };
	struct line_check check;

	ck_assert_pstr_eq(line_check_start(&check, &line),
			  "the line has an expectation but no instruction");
}
END_TEST

static const char *const mistakes[][2] = {
	{ "int size=4 size=8", "given twice" },
	{ "load store int", "one of load, store and update" },
	{ "", "a type is missing" },
	{ "load", "a type is missing" },
	{ "int |", "a type is missing" },
	{ "struct a.", "must follow '.'" },
	{ "struct a.b c", "must follow '.'" },
	{ "int offset=0x4", "decimal" },
	{ "int offset= 4", "key=value comes last" },
	{ "int size=", "a value must follow" },
	{ "int storage=heap", "storage is" },
	{ "int name=x", "the keys are" },
	{ "frame int", "only a typed" },
	{ "ambiguous int", "two candidates" },
	{ "a | b | c | d | e", "too many" },
};

START_TEST(names_a_mistake)
{
	struct expectation expectation;
	const char *problem = expectation_parse(mistakes[_i][0], &expectation);

	ck_assert_msg(problem && strstr(problem, mistakes[_i][1]), "'%s' gave: %s", mistakes[_i][0],
		      problem ? problem : "no error");
}
END_TEST

START_TEST(refuses_an_overlong_expectation)
{
	char text[EXPECTATION_LENGTH + 1] = { 0 };
	struct expectation expectation;

	memset(text, 'x', EXPECTATION_LENGTH);
	ck_assert_pstr_eq(expectation_parse(text, &expectation), "it is too long");
	ck_assert_pstr_eq(expectation_parse(text + 1, &expectation), NULL);
}
END_TEST

#define HEADING "dwarfscope-manifest\t1\ntest\tg/c@v\nsource\tc.c\nobject\tc@v\n"

static bool read_text(const char *text, struct manifest *manifest)
{
	char path[] = "/tmp/manifest-XXXXXX";
	int fd = mkstemp(path);
	bool read;

	ck_assert_int_ge(fd, 0);
	ck_assert_int_eq(write(fd, text, strlen(text)), strlen(text));
	close(fd);
	read = manifest_read(path, manifest);
	unlink(path);
	return read;
}

START_TEST(reads_a_manifest)
{
	struct manifest manifest;
	const struct manifest_line *line;

	ck_assert(read_text(HEADING "object\tc.so\nrun\tyes\nline\t7\tx = 1;\nexpect\tint\n"
				    "insn\t1\tffffffff81000000\tf\tmov a, b\nend\n",
			    &manifest));
	ck_assert_str_eq(manifest.program, "/tmp/c@v");
	ck_assert(manifest.runs);
	ck_assert(!manifest.relocatable);
	ck_assert(!manifest.failure);
	ck_assert_uint_eq(manifest.lines.count, 1);
	line = manifest.lines.at;
	ck_assert_uint_eq(line->number, 7);
	ck_assert_str_eq(line->expectations.at[0], "int");
	ck_assert_str_eq(manifest.objects.at[line->insns.at[0].object], "/tmp/c.so");
	ck_assert_uint_eq(line->insns.at[0].address, UINT64_C(0xffffffff81000000));
	ck_assert_str_eq(line->insns.at[0].text, "mov a, b");
	manifest_free(&manifest);
}
END_TEST

static const char *const bad_manifests[][2] = {
	{ "", "the file is empty" },
	{ "dwarfscope-manifest\t2\n",
	  ":1: another version's manifest: this runner reads version 1" },
	{ "dwarfscope-manifest", ":1: not a manifest" },
	{ HEADING "run\tYes\nend\n", ":5: malformed" },
	{ "dwarfscope-manifest\t1\nend\n", "is missing" },
	{ HEADING, "cut short" },
	{ HEADING "colour\tred\nend\n", ":5: unknown record" },
	{ HEADING "expect\tint\nend\n", ":5: malformed" },
	{ HEADING "line\tx\ty\nend\n", ":5: malformed" },
	{ HEADING "line\t1\tx\ninsn\t1\t10\tf\tnop\nend\n", ":6: malformed" },
	{ HEADING "line\t1\tx\ninsn\t0\t10\tf\nend\n", ":6: malformed" },
};

START_TEST(refuses_a_bad_manifest)
{
	struct manifest manifest;

	ck_assert(!read_text(bad_manifests[_i][0], &manifest));
	ck_assert_msg(strstr(manifest.error, "/tmp/manifest-") &&
			      strstr(manifest.error, bad_manifests[_i][1]),
		      "it said: %s", manifest.error);
	manifest_free(&manifest);
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_loop_test(tcase, judges_a_line, 0, ARRAY_SIZE(examples));
	tcase_add_test(tcase, fails_a_line_without_instructions);
	tcase_add_loop_test(tcase, names_a_mistake, 0, ARRAY_SIZE(mistakes));
	tcase_add_test(tcase, refuses_an_overlong_expectation);
	tcase_add_test(tcase, reads_a_manifest);
	tcase_add_loop_test(tcase, refuses_a_bad_manifest, 0, ARRAY_SIZE(bad_manifests));
}
