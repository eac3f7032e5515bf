// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Starts from allnoconfig with our fragments, and adds the options of struct wishes with all
 * that they depend on. The work is done in a file beside .config, which keeps its time unless
 * the outcome differs.
 */
#include <string.h>

#include "harness/provision/cache.h"
#include "harness/subjects/kernel/kbuild.h"
#include "harness/subjects/kernel/kconfig.h"
#include "harness/subjects/kernel/snapshot.h"

#define DRAFT "draft.config"
/* Each round shows the options that the last one turned on by their defaults. */
#define MAX_ROUNDS 3

static GString *our_fragments(const struct arch *arch)
{
	GString *all = g_string_new(NULL);

	for (const char *const *name = ARGV("built", "kernel", arch->name); *name; name++) {
		const char *path = data_path(format("vmconfigs/%s.config", *name));
		g_autofree char *contents = file_exists(path) ? read_file(path) : NULL;

		g_string_append_printf(all, "%s\n", contents ?: "");
	}
	return all;
}

static void append_lines(GString *out, const GPtrArray *lines)
{
	array_for_each(const char, line, lines)
		g_string_append_printf(out, "%s\n", line);
}

/* The symbol that a line of a fragment turns on, or NULL. */
static const char *symbol_of(const char *line)
{
	if (!regex_matches("^CONFIG_\\w+=[ym]$", line))
		return NULL;
	line += strlen("CONFIG_");
	return format("%.*s", (int)strcspn(line, "="), line);
}

static GPtrArray *list_expressions(const struct wishes *wishes)
{
	GPtrArray *all = g_ptr_array_new();

	array_for_each(const char, line, wishes->demands)
		if (symbol_of(line))
			g_ptr_array_add(all, (char *)symbol_of(line));
	g_ptr_array_extend(all, wishes->needs, NULL, NULL);
	array_for_each(const char, line, wishes->lines)
		if (symbol_of(line))
			g_ptr_array_add(all, (char *)symbol_of(line));
	return all;
}

/* Returns the lines that the draft still lacks. Of two lines for one option, the later holds. */
static GString *next_lines(const struct kconfig *kconfig, const char *draft,
			   const GPtrArray *expressions, bool *is_done)
{
	g_autoptr(GPtrArray) options = g_ptr_array_new();
	struct config *config = config_read(draft);
	GString *lines = g_string_new(NULL);

	array_for_each(const char, expression, expressions)
		kconfig_solve(kconfig, config, expression, options);
	array_for_each(const char, option, options)
		g_string_append_printf(lines, "CONFIG_%s=y\n", option);
	*is_done = !options->len;
	config_free(config);
	return lines;
}

static const char *draft_config(const struct build *build, const struct kconfig *kconfig,
				const struct wishes *wishes, const GString *ours)
{
	const char *draft = format("%s/" DRAFT, kbuild_folder(build)), *failure;
	g_autoptr(GPtrArray) expressions = list_expressions(wishes);

	save_file(format("%s/ours.config", kbuild_folder(build)), ours->str, -1);
	failure = kbuild_make(build, "kernel configuration",
			      "KCONFIG_CONFIG=" DRAFT " KCONFIG_ALLCONFIG=ours.config allnoconfig");
	for (unsigned int round = 0; round < MAX_ROUNDS && !failure; round++) {
		g_autofree char *before = read_file(draft);
		bool is_done;
		g_autoptr(GString) lines = next_lines(kconfig, draft, expressions, &is_done);

		if (is_done && (round || wishes->lines->len + wishes->demands->len == 0))
			break;
		append_lines(lines, wishes->lines);
		g_string_append(lines, ours->str);
		append_lines(lines, wishes->demands);
		save_file(draft, format("%s%s", before, lines->str), -1);
		failure = kbuild_make(build, "kernel configuration",
				      "KCONFIG_CONFIG=" DRAFT " olddefconfig");
	}
	return failure;
}

static bool is_met(const char *demand, const char *config)
{
	const char *name = strstr(demand, "CONFIG_");

	if (*demand == '#' || g_str_has_suffix(demand, "=n"))
		return !strstr(config, format("\n%.*s=", (int)strcspn(name, " ="), name));
	return strstr(config, format("\n%s\n", demand)) ||
	       (symbol_of(demand) && strstr(config, format("\nCONFIG_%s=y\n", symbol_of(demand))));
}

static const char *check_demands(const struct build *build, const struct wishes *wishes,
				 const char *config)
{
	g_autoptr(GPtrArray) unmet = g_ptr_array_new();

	array_for_each(char, demand, wishes->demands)
		if (!is_met(demand, config))
			g_ptr_array_add(unmet, demand);
	/* The base may well lack an option that the patch adds. */
	if (!unmet->len || build->commit)
		return NULL;
	return text("CONFIG= asks for %s, which this tree's Kconfig does not allow on %s",
		    text_list(unmet), build->name);
}

const char *kbuild_configure(const struct build *build, const struct wishes *wishes)
{
	const char *folder = kbuild_folder(build), *path = format("%s/config.stamp", folder);
	struct kconfig *kconfig = kconfig_read(snapshot_copy_path(), build->arch->folder);
	g_autoptr(GString) ours = our_fragments(build->arch), inputs = g_string_new(ours->str);
	g_autofree char *known = NULL, *config = NULL;
	const char *failure = NULL;

	append_lines(inputs, wishes->lines);
	append_lines(inputs, wishes->demands);
	append_lines(inputs, wishes->needs);
	g_string_append(inputs, kconfig->stamps->str);
	g_string_append(inputs, program_version(format("%s-gcc", build->arch->triplet)));
	g_file_get_contents(path, &known, NULL, NULL);
	if (g_strcmp0(known, cache_key(inputs->str)) != 0) {
		remove_tree(path);
		failure = draft_config(build, kconfig, wishes, ours);
	}
	kconfig_free(kconfig);
	if (failure)
		return failure;
	config = read_file(format("%s/" DRAFT, folder));
	update_file(format("%s/.config", folder), config);
	save_file(path, cache_key(inputs->str), -1);
	return check_demands(build, wishes, config);
}
