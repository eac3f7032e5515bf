// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Compiles a case once for each of its units, and links them. */
#include "cases/tools/casebuild/build.h"

#include <glib/gstdio.h>
#include <string.h>

char *build_setting(const struct build *build, const char *key, GError **error)
{
	const char *arch = case_value(build->test_case, KEY_TARGET, &build->variant,
				      build->variant.traits[TRAIT_ARCH]);

	return g_key_file_get_value(build->toolchains, arch, key, error);
}

bool build_is_kind(const struct build *build, const char *kind)
{
	return !strcmp(case_value(build->test_case, KEY_KIND, &build->variant, "program"), kind);
}

char *build_run(const struct build *build, GStrvBuilder *command, GError **error)
{
	g_auto(GStrv) environment = g_environ_setenv(g_get_environ(), "LC_ALL", "C", TRUE);
	g_auto(GStrv) argv = g_strv_builder_end(command);
	g_autofree char *diagnostics = NULL;
	g_autofree char *output = NULL;
	g_autofree char *line = NULL;
	int status;

	/* GLib's other way to close descriptors is slow where their limit is high. */
	if (!g_spawn_sync(build->folder, argv, environment,
			  G_SPAWN_SEARCH_PATH | G_SPAWN_LEAVE_DESCRIPTORS_OPEN, NULL, NULL, &output,
			  &diagnostics, &status, error))
		return NULL;
	if (g_spawn_check_wait_status(status, NULL))
		return g_steal_pointer(&output);
	line = g_strjoinv(" ", argv);
	g_set_error(error, CASE_ERROR, 0, "this failed: %s\n%s", line, g_strchomp(diagnostics));
	return NULL;
}

static bool succeeds(const struct build *build, GStrvBuilder *command, GError **error)
{
	g_autofree char *output = build_run(build, command, error);

	return output;
}

static void add_case_words(const struct build *build, enum case_key key, GStrvBuilder *command)
{
	g_autoptr(GPtrArray) selected = case_select(build->test_case, key, &build->variant);

	for (guint i = 0; i < selected->len; i++) {
		const struct directive *directive = selected->pdata[i];

		g_strv_builder_addv(command, (const char **)directive->words);
	}
}

/* The compiler with the variant's flags, for compiling or linking @output. */
static GStrvBuilder *start_command(const struct build *build, const char *output, GError **error)
{
	g_autofree char *compiler =
		build_setting(build, build->variant.traits[TRAIT_COMPILER], error);
	g_autofree char *root = compiler ? build_setting(build, "root", error) : NULL;
	g_auto(GStrv) words = NULL;
	GStrvBuilder *command;

	if (!root || !g_shell_parse_argv(compiler, NULL, &words, error))
		return NULL;
	command = g_strv_builder_new();
	g_strv_builder_addv(command, (const char **)words);
	variant_add_flags(&build->variant, command);
	g_strv_builder_add_many(command, "-I", root, "-L", root, "-o", output, NULL);
	return command;
}

static bool is_pie(const struct build *build)
{
	return variant_is(&build->variant, "pie");
}

static const char *pic_flag(const struct build *build, const struct directive *unit)
{
	if (unit && unit->key == KEY_LIBRARY)
		return "-fPIC";
	return is_pie(build) ? "-fPIE" : "-fno-pie";
}

/*
 * Compiles @unit, or the main one for NULL, and adds the result to @inputs. The output's name has
 * no folder, so split DWARF is looked for beside the binary, wherever that is moved.
 */
static bool compile(const struct build *build, const struct directive *unit, GPtrArray *inputs,
		    GError **error)
{
	const char *name = unit ? unit->name : "main";
	g_autofree char *output = g_strdup_printf("%s.%s.o", build->stem, name);
	g_autofree char *source = g_canonicalize_filename(build->test_case->path, NULL);
	g_autofree char *upper = g_ascii_strup(name, -1);
	g_autofree char *macro = g_strconcat("-DUNIT_", upper, NULL);
	g_autoptr(GStrvBuilder) command = start_command(build, output, error);

	if (!command)
		return false;
	g_strv_builder_add_many(command, "-c", macro, "-D_GNU_SOURCE", "-Wall", "-Wextra",
				pic_flag(build, unit), NULL);
	if (g_key_file_get_boolean(build->toolchains, build->variant.traits[TRAIT_ARCH], "werror",
				   NULL))
		g_strv_builder_add(command, "-Werror");
	if (!build_is_kind(build, "program"))
		g_strv_builder_add(command, "-ffreestanding");
	add_case_words(build, KEY_FLAGS, command);
	if (unit)
		g_strv_builder_addv(command, (const char **)unit->words);
	g_strv_builder_add(command, source);
	g_ptr_array_add(inputs, g_strdup(output));
	return succeeds(build, command, error);
}

static void add_inputs(const GPtrArray *inputs, GStrvBuilder *command)
{
	for (guint i = 0; i < inputs->len; i++)
		g_strv_builder_add(command, inputs->pdata[i]);
}

static void remove_intermediates(const struct build *build, const GPtrArray *inputs)
{
	for (guint i = 0; i < inputs->len; i++) {
		g_autofree char *path = g_build_filename(build->folder, inputs->pdata[i], NULL);

		if (g_str_has_suffix(path, ".o"))
			g_remove(path);
	}
}

static void add_kind_flags(const struct build *build, GStrvBuilder *command)
{
	if (build_is_kind(build, "module"))
		g_strv_builder_add_many(command, "-nostdlib", "-no-pie", "-r", NULL);
	else if (build_is_kind(build, "image"))
		g_strv_builder_add_many(command, "-nostdlib", "-no-pie", "-static", NULL);
	else
		g_strv_builder_add(command, is_pie(build) ? "-pie" : "-no-pie");
	add_case_words(build, KEY_LDFLAGS, command);
}

static bool link_file(struct build *build, const char *output, const GPtrArray *inputs,
		      GError **error)
{
	g_autoptr(GStrvBuilder) command = start_command(build, output, error);

	if (!command)
		return false;
	add_inputs(inputs, command);
	add_case_words(build, KEY_FLAGS, command);
	if (g_str_has_suffix(output, ".so"))
		g_strv_builder_add_many(command, "-shared", "-Xlinker", "-soname", "-Xlinker",
					output, NULL);
	else
		add_kind_flags(build, command);
	if (!succeeds(build, command, error))
		return false;
	remove_intermediates(build, inputs);
	g_ptr_array_add(build->objects, g_strdup(output));
	return true;
}

/* Builds a library or a companion, which is one unit that is linked on its own. */
static bool build_alone(struct build *build, const struct directive *unit, GPtrArray *program,
			GError **error)
{
	bool is_library = unit->key == KEY_LIBRARY;
	g_autofree char *output =
		g_strdup_printf("%s.%s%s", build->stem, unit->name, is_library ? ".so" : "");
	g_autoptr(GPtrArray) inputs = g_ptr_array_new_with_free_func(g_free);

	if (is_library) {
		g_ptr_array_add(program, g_strdup(output));
		g_ptr_array_add(program, g_strdup("-Wl,-rpath,$ORIGIN"));
	}
	return compile(build, unit, inputs, error) && link_file(build, output, inputs, error);
}

static bool build_parts(struct build *build, enum case_key key, GPtrArray *program, GError **error)
{
	g_autoptr(GPtrArray) parts = case_select(build->test_case, key, &build->variant);

	for (guint i = 0; i < parts->len; i++) {
		if (key == KEY_UNIT ? !compile(build, parts->pdata[i], program, error) :
				      !build_alone(build, parts->pdata[i], program, error))
			return false;
	}
	return true;
}

/* Runs each @rework command on all of the binaries. */
static bool rework(const struct build *build, GError **error)
{
	g_autoptr(GPtrArray) steps = case_select(build->test_case, KEY_REWORK, &build->variant);

	for (guint i = 0; i < steps->len; i++) {
		const struct directive *step = steps->pdata[i];
		g_autoptr(GStrvBuilder) command = g_strv_builder_new();

		for (char **word = step->words; *word; word++) {
			g_autoptr(GString) expanded = g_string_new(*word);

			g_string_replace(expanded, "{}", build->stem, 0);
			g_strv_builder_add(command, expanded->str);
		}
		add_inputs(build->objects, command);
		if (!succeeds(build, command, error))
			return false;
	}
	return true;
}

bool build_compile(struct build *build, GError **error)
{
	g_autoptr(GPtrArray) program = g_ptr_array_new_with_free_func(g_free);

	if (!compile(build, NULL, program, error) ||
	    !build_parts(build, KEY_UNIT, program, error) ||
	    !build_parts(build, KEY_LIBRARY, program, error) ||
	    !build_parts(build, KEY_COMPANION, program, error) ||
	    !link_file(build, build->stem, program, error))
		return false;
	g_ptr_array_insert(build->objects, 0,
			   g_ptr_array_steal_index(build->objects, build->objects->len - 1));
	return rework(build, error);
}
