// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* A row's source file is given out only if it is the one that was compiled. */
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cases/unit/support/recorded.h"

/* Both name their source as recorded.c, in the current folder. */
#define WITH_MD5 FIXTURE("recorded/with-md5")
#define WITHOUT_MD5 FIXTURE("recorded/without-md5")

enum text {
	TEXT_AS_BUILT,
	TEXT_EDITED, /* in the hot line */
	TEXT_FOREIGN,
	TEXT_ABSENT,
};

static const struct source {
	const char *program;
	enum text text;
	bool newer; /* than the program */
	int status;
} sources[] = {
	{ WITH_MD5, TEXT_AS_BUILT, false, 0 },	      { WITH_MD5, TEXT_AS_BUILT, true, 0 },
	{ WITH_MD5, TEXT_EDITED, false, -ESTALE },    { WITH_MD5, TEXT_ABSENT, false, -ENOENT },
	{ WITHOUT_MD5, TEXT_AS_BUILT, false, 0 },     { WITHOUT_MD5, TEXT_EDITED, true, -ESTALE },
	{ WITHOUT_MD5, TEXT_FOREIGN, false, -EPERM },
};

/* The foreign text has the same lines, but no function in them. */
static void write_source(enum text kind)
{
	size_t size;
	cleanup_free char *text = file_contents(FIXTURE("recorded/recorded.c"), &size);

	if (kind == TEXT_EDITED)
		*(char *)memmem(text, size, "1]++", 4) = '7';
	for (size_t i = 0; kind == TEXT_FOREIGN && i < size; i++)
		if (text[i] == '(')
			text[i] = '=';
	if (kind != TEXT_ABSENT)
		write_file("recorded.c", text, size);
}

static int text_of_hot_row(const char *recording, const char **text)
{
	struct dws_report_query query = { sizeof(query), .keys = DWS_KEY_SRCLINE };
	int home = open(".", O_PATH | O_CLOEXEC), status;
	const struct dws_rows *rows;
	struct dws_report *report;

	ck_assert_int_eq(dws_report_new(open_recording(recording), NULL, &report, NULL), 0);
	ck_assert_int_eq(dws_report_table(report, &query, &rows), 0);
	ck_assert_uint_eq(rows->count, 1);
	ck_assert_ptr_nonnull(rows->at[0]->source);
	ck_assert_int_eq(chdir(scratch(".")), 0);
	status = dws_source_text(rows->at[0]->source, text);
	ck_assert_int_eq(fchdir(home), 0);
	close(home);
	*text = text_of("%s", *text ?: "");
	dws_report_free(report);
	return status;
}

START_TEST(only_the_builds_own_source_is_given)
{
	const struct source *source = &sources[_i];
	const char *program, *text;

	write_source(source->text);
	program = install(source->program, "root/bin/program");
	if (source->newer)
		set_time(program, 1);
	ck_assert(writer_map_elf(&writer, program, "/bin/program", BIAS, NULL));
	add_sample(.ip = BIAS + symbol_value(program, "in_tick"));
	ck_assert_int_eq(text_of_hot_row(save_recording(), &text), source->status);
	ck_assert_int_eq(strstr(text, "counters[1]++") != NULL, !source->status);
}
END_TEST

UNIT_SUITE(tcase)
{
	use_recordings(tcase);
	tcase_add_loop_test(tcase, only_the_builds_own_source_is_given, 0, ARRAY_SIZE(sources));
}
