/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* What GitHub Actions and GitLab CI say about the job. Each answer is NULL or false elsewhere. */
#ifndef REPORTS_CI_H
#define REPORTS_CI_H

#include <stdbool.h>

bool ci_is_running(void);
/* The branch that a pull or merge request is for. */
const char *ci_target_branch(void);
/* The commit of the target branch, if the service names one. GitLab's clone lacks the branch. */
const char *ci_target_commit(void);
/* Where the branch was before this push; NULL for a new branch. */
const char *ci_previous_tip(void);
const char *ci_default_branch(void);
/* False for a pull or merge request, whatever its branch is named. */
bool ci_on_default_branch(void);

#endif
