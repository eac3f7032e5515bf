// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Turns ARCH= and KERNEL= into builds and runs. */
#include <string.h>

#include "harness/goals.h"
#include "harness/run/expected.h"
#include "harness/settings.h"
#include "harness/support/edited.h"

static G_GNUC_NORETURN void refuse_arch(const char *word)
{
	g_autoptr(GString) choices = g_string_new(NULL);

	array_for_each(const struct arch, arch, arches_all()) {
		g_autofree char *aliases = g_strjoinv(" ", arch->aliases);

		g_string_append_printf(choices, *aliases ? "%s (%s), " : "%s%s, ", arch->name,
				       aliases);
	}
	array_for_each(const struct recipe, recipe, subject->host_runs)
		g_string_append_printf(choices, "%s, ", recipe->name);
	die("unknown ARCH '%s': choose from %sor all", word, choices->str);
}

static GStrv arch_words(void)
{
	g_autofree char *words = g_strdup(settings.arch		   ?:
						  *subject->arches ? "all" :
								     host_machine());

	return edited_words(g_strdelimit(words, ",", ' '));
}

static bool is_named(GStrv words, const struct arch *arch)
{
	g_autoptr(GPtrArray) all = subject_arches();

	for (; *words; words++)
		if (arch_find(*words) == arch ||
		    (g_str_equal(*words, "all") && g_ptr_array_find(all, arch, NULL)))
			return true;
	return false;
}

static const char *run_name(const struct target *target, const struct kernel *kernel)
{
	return kernel && kernel->label ? format("%s+%s", target->name, kernel->label) :
					 target->name;
}

static struct target *add_target(GPtrArray *targets, const char *name, const struct arch *arch)
{
	struct target *target = g_new(struct target, 1);

	*target = (struct target){ name, arch, g_ptr_array_new() };
	g_ptr_array_add(targets, target);
	return target;
}

/* Adds the kernels of KERNEL= to @target, and returns how many of them are the user's own. */
static unsigned int add_kernels(struct target *target)
{
	g_auto(GStrv) words = edited_words(settings.kernel ?: "default");
	g_autoptr(GPtrArray) names = g_ptr_array_new();
	unsigned int own = 0;

	for (char **word = words; *word; word++) {
		struct kernel *kernel = kernel_find(target->arch, format("%s", *word));

		own += kernel->is_own;
		if (subject->builds_kernel)
			kernel->is_built = kernel->is_own = true;
		if (strings_have(names, run_name(target, kernel)))
			die("two kernels have one name, %s: label them, as in KERNEL='old=PATH new=PATH'",
			    run_name(target, kernel));
		g_ptr_array_add(names, (char *)run_name(target, kernel));
		g_ptr_array_add(target->kernels, kernel);
	}
	return own;
}

static GPtrArray *find_targets(bool takes_labels)
{
	g_auto(GStrv) words = arch_words();
	GPtrArray *targets = g_ptr_array_new();
	unsigned int own = 0, guests = 0;

	for (char **word = words; *word; word++)
		if (!arch_find(*word) && !g_str_equal(*word, "all") &&
		    !subject_host_run(subject, *word) && !(takes_labels && strchr(*word, '+')))
			refuse_arch(*word);
	array_for_each(const struct recipe, recipe, subject->host_runs)
		if (g_strv_contains((const char *const *)words, recipe->name))
			add_target(targets, recipe->name, NULL);
	array_for_each(const struct arch, arch, arches_all()) {
		if (is_named(words, arch)) {
			own = add_kernels(add_target(targets, arch->name, arch));
			guests++;
		}
	}
	if (own && guests > 1)
		die("KERNEL=%s is for one ARCH, not %s", settings.kernel, settings.arch ?: "all");
	if ((settings.modules || settings.kernel_config) && own != 1)
		die("MODULES= and KERNEL_CONFIG= go with one image in KERNEL=");
	return targets;
}

GPtrArray *targets_chosen(void)
{
	run_check_shares();
	return find_targets(false);
}

const struct target *target_chosen(void)
{
	g_autoptr(GPtrArray) targets = targets_chosen(), names = run_names_chosen();

	if (names->len != 1)
		die("this goal takes one ARCH and one KERNEL, not %s", text_list(names));
	return targets->pdata[0];
}

GPtrArray *run_names_chosen(void)
{
	g_autoptr(GPtrArray) targets = find_targets(true);
	g_auto(GStrv) words = arch_words();
	GPtrArray *names = g_ptr_array_new();

	array_for_each(const struct target, target, targets)
		for (guint i = 0; i < MAX(target->kernels->len, 1); i++)
			g_ptr_array_add(names,
					(char *)run_name(target, target->arch ?
									 target->kernels->pdata[i] :
									 NULL));
	for (char **word = words; *word; word++)
		if (strchr(*word, '+'))
			g_ptr_array_add(names, (char *)format("%s", *word));
	return names;
}

GPtrArray *gated_runs(void)
{
	GPtrArray *names = settings.arch ? run_names_chosen() : g_ptr_array_new();
	g_auto(GStrv) words = arch_words();

	array_for_each(const struct recipe, recipe, subject->host_runs)
		if (settings.arch && g_strv_contains((const char *const *)words, "all") &&
		    !recipe->optional && !strings_have(names, recipe->name) &&
		    file_exists(out_path("results/%s", recipe->name)))
			g_ptr_array_add(names, (char *)recipe->name);
	return names;
}

struct build *target_provide(const struct target *target)
{
	struct build *build =
		build_new(subject, target->name, subject->root, settings.out, settings.cases);
	g_autoptr(GStrvBuilder) fragments = g_strv_builder_new();
	struct kernel_needs needs = { settings.modules, settings.kernel_config, NULL };

	output_prepare();
	for (GStrv path = subject->kernel_config; *path; path++)
		g_strv_builder_add(fragments, absolute_path(expand(*path, build->environment)));
	needs.fragments = g_strv_builder_end(fragments);
	build_provide(build);
	build->kernel = target->kernels->len ? target->kernels->pdata[0] : NULL;
	array_for_each(struct kernel, kernel, target->kernels)
		if (!kernel->is_built)
			kernel_prepare(
				kernel, &needs,
				absolute_path(out_path("kernels/%s", run_name(target, kernel))));
	g_strfreev(needs.fragments);
	return build;
}

static GPtrArray *read_expected(const char *name)
{
	g_autoptr(GPtrArray) paths = expected_paths(name);
	GPtrArray *expectations = g_ptr_array_new();
	g_autoptr(GError) error = NULL;

	array_for_each(const char, path, paths)
		if (!expected_read(expectations, path, &error))
			die("%s", error->message);
	return expectations;
}

GPtrArray *target_runs(const struct target *target, const struct build *build, bool may_draw)
{
	GPtrArray *runs = g_ptr_array_new();

	for (guint i = 0; i < MAX(target->kernels->len, 1); i++) {
		const struct kernel *kernel = target->arch ? target->kernels->pdata[i] : NULL;
		struct run run = {
			.name = run_name(target, kernel),
			.build = build,
			.kernel = kernel,
			.progress = progress_add(run_name(target, kernel), may_draw),
			.cases = settings.cases,
			.repeat = settings.repeat,
			.guests = MIN(settings.guests, subject->guests ?: G_MAXUINT),
			.expected = read_expected(subject->driver ? run_name(target, kernel) :
								    target->name),
			.decode = subject->driver ? subject->driver->decode : NULL,
			.steady = subject->driver ? subject->driver->steady : NULL,
		};

		g_ptr_array_add(runs, g_memdup2(&run, sizeof(run)));
	}
	return runs;
}
