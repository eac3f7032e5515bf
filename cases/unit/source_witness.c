// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* A text counts as a unit's source only if it declares a function where the debug info says so. */
#include <stdlib.h>

#include "cases/unit/support/objects.h"
#include "cases/unit/support/recorded.h"
#include "lib/object/source.h"

/* The number of lines before the definition of busy() in the source of PROGRAM. */
static size_t lines_before_busy(void)
{
	size_t size, count = 0;
	cleanup_free char *text = file_contents(FIXTURE("recorded/recorded.c"), &size);
	const char *busy = memmem(text, size, "busy(void)\n", strlen("busy(void)\n"));

	for (const char *at = text; at < busy; at++)
		count += *at == '\n';
	return count;
}

/* The text has @blanks empty lines, and then @rest. */
static bool is_source(struct dws_object *object, uint64_t pc, const char *path, size_t blanks,
		      const char *rest)
{
	char *text = (char *)text_of("%*s%s", (int)blanks, "", rest);
	uint32_t starts[64];
	const struct source_text source = { text, { starts, .count = blanks + 1 } };

	memset(text, '\n', blanks);
	for (uint32_t i = 0; i < ARRAY_SIZE(starts); i++)
		starts[i] = min(i, blanks);
	return source_has_function(object, pc, path, &source);
}

START_TEST(the_line_must_have_the_name_before_a_bracket)
{
	const char *const sound[] = { "busy(", "void busy \t(void)", "*BUSY<T>",
				      text_of("%1023sbusy(", "") };
	const char *const others[] = { "busy",		"busy;", "_busy(",
				       "a\xe9\x62usy(", "usy(",	 "idle(",
				       "a\nbusy(",	"",	 text_of("%1024sbusy(", "") };
	struct dws_object *object cleanup_object = open_fixture(PROGRAM, NULL);
	const uint64_t busy = function_named(object, "busy").address;
	const size_t blanks = lines_before_busy();

	for (size_t i = 0; i < ARRAY_SIZE(sound); i++)
		ck_assert_msg(is_source(object, busy, "a/recorded.c", blanks, sound[i]), "%zu", i);
	for (size_t i = 0; i < ARRAY_SIZE(others); i++)
		ck_assert_msg(!is_source(object, busy, "recorded.c", blanks, others[i]), "%zu", i);
	ck_assert(is_source(object, function_named(object, "rare").address, "recorded.c", blanks,
			    "busy("));
	ck_assert(!is_source(object, busy, "other.c", blanks, "busy("));
	ck_assert(!is_source(object, busy, "recorded.c", blanks - 1, "busy("));
	ck_assert(!is_source(object, 0, "recorded.c", blanks, "busy("));
}
END_TEST

UNIT_SUITE(tcase)
{
	use_recordings(tcase);
	tcase_add_test(tcase, the_line_must_have_the_name_before_a_bracket);
}
