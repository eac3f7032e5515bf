/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* KUnit's suites: where they are, and how each becomes a test. */
#ifndef HARNESS_SUBJECTS_KERNEL_KUNIT_H
#define HARNESS_SUBJECTS_KERNEL_KUNIT_H

#include "harness/provision/kernel/config.h"
#include "harness/subject/build.h"

#define KUNIT_GROUP "kunit"

struct suite {
	const char *name;
	/* Its source, from the tree's root. */
	const char *path;
	/* A glob for its cases, or NULL for all. */
	const char *cases;
};

/* All suites of the patch's tree whose names are string literals, as struct suite *. */
const GPtrArray *kunit_suites(void);
/* The name of the suite's test. */
const char *kunit_test_name(const struct suite *suite);

/*
 * Adds a line to @list for each of @suites that @tree has and that @config, unless it is NULL,
 * builds in. The others' names go to @absent.
 */
void kunit_list(const struct build *build, const char *tree, const struct config *config,
		const GPtrArray *suites, GString *list, GPtrArray *absent);

#endif
