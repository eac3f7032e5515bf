/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Whose sources are judged: ours, or with SUBJECT= those of another project. */
#ifndef REPORTS_SUBJECT_H
#define REPORTS_SUBJECT_H

#include "reports/support.h"

struct subject {
	const char *name;
	/* The folders that are instrumented. */
	const char *const *folders;
	/* It is not ours, so it has no floors, and nothing may write to its tree. */
	bool foreign;
};

extern const struct subject *subject;
extern const char *subject_tree;

/* Also makes @tree the working directory. */
bool subject_choose(const char *name, const char *tree, GError **error);
/* What a make command needs to mean this subject, after a space; or nothing. */
const char *subject_settings(void);

#endif
