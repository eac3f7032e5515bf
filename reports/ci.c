// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reads the variables and the event file of GitHub Actions and GitLab CI. */
#include "reports/ci.h"

#include <string.h>

#include "harness/support/support.h"

/* Both services set a variable that does not apply to the empty string. */
static const char *variable(const char *name)
{
	const char *value = g_getenv(name);

	return value && *value ? value : NULL;
}

static json_object *github_event(void)
{
	const char *path = variable("GITHUB_EVENT_PATH");

	return path ? json_read(path, 0, NULL) : NULL;
}

bool ci_is_running(void)
{
	return variable("GITHUB_ACTIONS") || variable("GITLAB_CI");
}

const char *ci_target_branch(void)
{
	return variable("GITHUB_BASE_REF") ?: variable("CI_MERGE_REQUEST_TARGET_BRANCH_NAME");
}

/* GitLab sets the first variable only if HEAD is the result of the merge. */
const char *ci_target_commit(void)
{
	return variable("CI_MERGE_REQUEST_TARGET_BRANCH_SHA") ?:
		       variable("CI_MERGE_REQUEST_DIFF_BASE_SHA");
}

const char *ci_previous_tip(void)
{
	g_autoptr(json_object) event = github_event();
	const char *tip = json_text(event, "before") ?: variable("CI_COMMIT_BEFORE_SHA");

	return tip && tip[strspn(tip, "0")] ? tip : NULL;
}

const char *ci_default_branch(void)
{
	g_autoptr(json_object) event = github_event();

	return json_text(json_member(event, "repository", json_type_object), "default_branch") ?:
		       variable("CI_DEFAULT_BRANCH");
}

bool ci_on_default_branch(void)
{
	const char *branch = ci_default_branch();

	if (!branch || ci_target_branch())
		return false;
	return g_strcmp0(variable("GITHUB_REF"), text("refs/heads/%s", branch)) == 0 ||
	       g_strcmp0(variable("CI_COMMIT_BRANCH"), branch) == 0;
}
