// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The projects whose coverage can be judged. */
#include "reports/subject.h"

#include <errno.h>
#include <unistd.h>

static const char *const own_folders[] = { "arch/", "cli/", "lib/", "util/", NULL };
static const char *const perf_folders[] = {
	"tools/perf/",	     "tools/lib/api/",	  "tools/lib/perf/",
	"tools/lib/subcmd/", "tools/lib/symbol/", NULL,
};

static const struct subject subjects[] = {
	{ "dwarfscope", own_folders, false },
	{ "perf", perf_folders, true },
};

const struct subject *subject = &subjects[0];
const char *subject_tree = ".";

bool subject_choose(const char *name, const char *tree, GError **error)
{
	if (chdir(tree))
		return fail(error, "%s: %s", tree, g_strerror(errno));
	subject_tree = tree;
	for (size_t i = 0; i < G_N_ELEMENTS(subjects); i++) {
		if (g_str_equal(subjects[i].name, name)) {
			subject = &subjects[i];
			return true;
		}
	}
	return fail(error, "unknown subject '%s'", name);
}

const char *subject_settings(void)
{
	g_autofree char *tree = g_shell_quote(subject_tree);

	return subject->foreign ? text(" KSRC=%s SUBJECT=%s", tree, subject->name) : "";
}
