// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Decides which commit a change is measured from, and explains a base that cannot be used. */
#include <string.h>

#include "reports/change.h"
#include "reports/ci.h"
#include "util/distance.h"

#define MAX_SUGGESTIONS 5

static const char *commit_named(const char *name)
{
	return git("rev-parse", "--quiet", "--verify", "--end-of-options",
		   text("%s^{commit}", name));
}

static bool is_shallow(void)
{
	return g_strcmp0(git("rev-parse", "--is-shallow-repository"), "true") == 0;
}

static int compare_distance(const void *a, const void *b, void *typed)
{
	return (int)edit_distance(typed, *(const char *const *)a, false) -
	       (int)edit_distance(typed, *(const char *const *)b, false);
}

static const char *nearest_names(const char *name)
{
	const char *refs = git("for-each-ref", "--format=%(refname:short)", "refs/heads",
			       "refs/remotes", "refs/tags");
	g_auto(GStrv) all = g_strsplit(refs ?: "", "\n", 0);
	g_autoptr(GPtrArray) names = g_ptr_array_new();

	for (char **ref = all; *ref; ref++)
		if (!g_str_has_suffix(*ref, "/HEAD"))
			g_ptr_array_add(names, *ref);
	g_ptr_array_add(names, "HEAD");
	g_ptr_array_sort_with_data(names, compare_distance, (char *)name);
	g_ptr_array_set_size(names, (int)MIN(names->len, MAX_SUGGESTIONS));
	return text_list(names);
}

static bool is_hash(const char *name)
{
	return strlen(name) >= 7 && !name[strspn(name, "0123456789abcdef")];
}

/* Returns the git command that fetches @name and the history that leads to it. */
static const char *fetch_command(const char *name)
{
	const char *fetch = is_shallow() ? "git fetch --unshallow origin" : "git fetch origin";
	g_autofree char *refspec = NULL;

	if (strpbrk(name, "~^@:") || commit_named(name))
		return fetch;
	if (is_hash(name))
		return text("%s '+refs/heads/*:refs/remotes/origin/*'", fetch);
	if (g_str_has_prefix(name, "origin/"))
		refspec = g_shell_quote(text("%s:refs/remotes/%s", name + strlen("origin/"), name));
	else
		refspec = g_shell_quote(text("%s:%s", name, name));
	return text("%s %s", fetch, refspec);
}

static bool use_base(struct base *base, const char *name, const char *role, GError **error)
{
	const char *commit = commit_named(name);

	base->commit = commit ? git("merge-base", commit, "HEAD") : NULL;
	base->description = text("%s (%s)", name, role);
	if (base->commit)
		return true;
	if (commit && !is_shallow())
		return fail(error, "%s shares no history with HEAD", base->description);
	if (commit)
		return fail(
			error,
			"this shallow clone does not reach the commit that HEAD shares with %s; fetch it with: %s",
			base->description, fetch_command(name));
	if (is_shallow() || ci_is_running())
		return fail(error,
			    "%s is not in this %s, whose nearest names are %s; fetch it with: %s",
			    base->description, is_shallow() ? "shallow clone" : "clone",
			    nearest_names(name), fetch_command(name));
	return fail(error, "%s names no commit; the nearest names are %s", base->description,
		    nearest_names(name));
}

/* A CI's clone has the remote's branches, and seldom local ones. */
static const char *remote_branch(const char *branch)
{
	const char *remote = text("origin/%s", branch);

	return !commit_named(remote) && commit_named(branch) ? branch : remote;
}

static bool no_base(struct base *base, const char *reason)
{
	*base = (struct base){ .description = reason };
	return true;
}

static bool find_default_base(struct base *base, GError **error)
{
	const char *target = ci_target_branch(), *tip = ci_previous_tip();
	const char *upstream = git("rev-parse", "--abbrev-ref", "@{upstream}");

	if (ci_target_commit())
		return use_base(base, ci_target_commit(),
				text("the target branch, %s", target ?: "unnamed"), error);
	if (target)
		return use_base(base, remote_branch(target), "the target branch", error);
	/* After a forced push, even a full clone lacks the previous tip. */
	if (tip && (commit_named(tip) || is_shallow()))
		return use_base(base, tip, "the tip before this push", error);
	if (ci_default_branch() && !ci_on_default_branch())
		return use_base(base, remote_branch(ci_default_branch()), "the default branch",
				error);
	if (ci_on_default_branch())
		return no_base(base, "this job has no previous tip");
	if (upstream)
		return use_base(base, upstream, "the upstream branch", error);
	return no_base(base, "no BASE= was given, and there is no upstream branch");
}

bool base_find(struct base *base, const char *given, GError **error)
{
	g_autoptr(GError) git_error = NULL;

	if (strcmp(given, "none") == 0)
		return no_base(base, "BASE=none");
	if (!command_run(ARGV("git", "rev-parse", "--verify", "HEAD"), NULL, &git_error)) {
		/* A checkout that git refuses to read must not pass for one that has no base. */
		if (*given || ci_is_running())
			return fail(error, "no commit to compare with: %s", git_error->message);
		return no_base(base, "git finds no commit here");
	}
	return *given ? use_base(base, given, "BASE", error) : find_default_base(base, error);
}
