/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/*
 * Checks a fixture whose DIEs carry the answers that they should give. A DIE's DW_AT_description
 * has the form "QUESTION: ANSWER", and fixtures/expected_dies.inc writes it.
 */
#ifndef CASES_UNIT_SUPPORT_EXPECTED_DIES_H
#define CASES_UNIT_SUPPORT_EXPECTED_DIES_H

#include <stdio.h>

#include "cases/unit/unit.h"
#include "lib/dwarf/attributes.h"
#include "lib/dwarf/import/home.h"

struct die_question {
	const char *name;
	/* Writes the library's answer for @entry, whose unit is @home. */
	void (*answer)(FILE *out, struct home *home, const struct entry *entry);
	/* Also fail each allocation in turn. The answer must then be right or marked as failed. */
	bool without_memory;
};

/* Prints each wrong answer. Fails the test if there is one, or if no DIE asks @question. */
void assert_die_answers(const char *path, const struct die_question *question);

/* Defines a test of @fixture. The rest of the arguments initialize its question. */
#define DIE_TEST(test, fixture, ...)                                               \
	START_TEST(test)                                                           \
	{                                                                          \
		assert_die_answers(FIXTURE("dwarf/" fixture),                      \
				   &(struct die_question){ .name = __VA_ARGS__ }); \
	}                                                                          \
	END_TEST

#endif
