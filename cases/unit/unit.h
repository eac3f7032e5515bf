/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* What a file of unit tests needs: libcheck, a way to register its suite, and its fixtures. */
#ifndef CASES_UNIT_UNIT_H
#define CASES_UNIT_UNIT_H

#include <check.h>

/* Tests run in the collection's folder, on the host and in the guests. */
#define FIXTURE(name) "fixtures/" name
#define UNIT_DWARFSCOPE "bin/dwarfscope"

struct unit_suite {
	const char *file;
	void (*add_tests)(TCase *tcase);
	struct unit_suite *next;
};

void unit_register(struct unit_suite *suite);

/* In UNIT_SUITE: this build lacks the suite's subject. Any tests that it added must still pass. */
void unit_skip(const char *reason);

/* Removes a folder with all that it holds. Returns 0, or -1 on a failure. */
int unit_remove_tree(const char *path);

/* Opens the function that adds a file's tests to @tcase. The suite is named after the file. */
#define UNIT_SUITE(tcase)                                                       \
	static void add_tests(TCase *(tcase));                                  \
	static __attribute__((constructor)) void register_suite(void)           \
	{                                                                       \
		static struct unit_suite suite = { __FILE__, add_tests, NULL }; \
		unit_register(&suite);                                          \
	}                                                                       \
	static void add_tests(TCase *(tcase))

#endif
