// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Finds the DIEs that ask a question, and compares the library's answers with theirs. */
#include "cases/unit/support/expected_dies.h"

#include <dwarf.h>

#include "cases/unit/support/failing_alloc.h"
#include "cases/unit/unit.h"

struct asking_die {
	struct die_ref die;
	const char *expected;
};

struct quiz {
	const struct die_question *question;
	struct image image;
	struct index index;
	struct debug debug;
	VEC(struct asking_die) dies;
	unsigned int wrong;
};

static void start_reading(struct quiz *quiz)
{
	index_open(&quiz->index, &quiz->image);
	if (!debug_open(&quiz->debug, &quiz->index, true) || !index_list_units(&quiz->index))
		ck_abort_msg("cannot list the units");
}

static void stop_reading(struct quiz *quiz)
{
	debug_close(&quiz->debug);
	index_close(&quiz->index);
}

/* Only the DIEs at the top of a unit can ask. */
static void find_dies(struct quiz *quiz, uint32_t unit)
{
	const char *name = quiz->question->name;
	const size_t length = strlen(name);
	Dwarf_Die skeleton, top;
	Dwarf_Attribute attr;

	ck_assert_int_eq(debug_unit_die(&quiz->debug, unit, &skeleton, &top), true);
	die_for_each_child(die, &top) {
		const char *text = dwarf_formstring(dwarf_attr(&die, DW_AT_description, &attr));
		const struct die_ref ref = { unit, (char *)die.addr - (char *)top.addr };

		if (text && strncmp(text, name, length) == 0 && text[length] == ':')
			ck_assert(vec_push(&quiz->dies,
					   (struct asking_die){ ref, text + length + 2 }));
	}
}

/* Fails the @nth allocation, unless @nth is 0. Returns whether that allocation was reached. */
static bool ask(struct quiz *quiz, const struct asking_die *asking, unsigned long nth)
{
	char answer[1024] = "";
	FILE *out = fmemopen(answer, sizeof(answer), "w");
	struct entry entry;
	struct home *home;
	bool failed;

	fail_small_allocation(nth);
	home = home_of(&quiz->debug, asking->die.unit);
	if (home && entry_read_ref(&quiz->debug, asking->die, &entry))
		quiz->question->answer(out, home, &entry);
	failed = allocation_failed();
	fclose(out);
	if (debug_failed(&quiz->debug) ? !failed : strcmp(answer, asking->expected) != 0) {
		fprintf(stderr, "%s, failing allocation %lu:\n  expected %s\n  answered %s\n",
			quiz->question->name, nth, asking->expected, answer);
		quiz->wrong++;
		return false;
	}
	return failed;
}

void assert_die_answers(const char *path, const struct die_question *question)
{
	struct quiz quiz = { .question = question };
	struct dws_error error;

	ck_assert_msg(!image_open(&quiz.image, path, NULL, "", false, &error), "%s", error.message);
	start_reading(&quiz);
	for (uint32_t unit = 0; unit < quiz.index.units.count; unit++)
		find_dies(&quiz, unit);
	ck_assert_uint_gt(quiz.dies.count, 0);
	vec_for_each(asking, &quiz.dies)
		ask(&quiz, asking, 0);
	stop_reading(&quiz);
	vec_for_each(asking, &quiz.dies) {
		bool more = question->without_memory && !quiz.wrong;

		for (unsigned long nth = 1; more; nth++) {
			start_reading(&quiz);
			more = ask(&quiz, asking, nth);
			stop_reading(&quiz);
		}
	}
	vec_free(&quiz.dies);
	image_close(&quiz.image);
	ck_assert_uint_eq(quiz.wrong, 0);
}
