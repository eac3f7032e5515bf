// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Runs a command, without a shell, for its output. */
#include "reports/support.h"

GSubprocess *command_start(const char *const *argv, char **environment, GError **error)
{
	g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(
		G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE);
	GSubprocess *process;

	if (environment)
		g_subprocess_launcher_set_environ(launcher, environment);
	process = g_subprocess_launcher_spawnv(launcher, argv, error);
	if (process)
		g_object_set_data(G_OBJECT(process), "name", (char *)text("%s", argv[0]));
	return process;
}

static const char *bytes_text(GBytes *bytes)
{
	size_t size;
	const char *data = g_bytes_get_data(bytes, &size);

	while (size && g_ascii_isspace(data[size - 1]))
		size--;
	return size ? text("%.*s", (int)size, data) : "";
}

const char *command_finish(GSubprocess *process, GError **error)
{
	g_autoptr(GSubprocess) owned = process;
	g_autoptr(GBytes) output = NULL;
	g_autoptr(GBytes) errors = NULL;

	if (!owned || !g_subprocess_communicate(owned, NULL, NULL, &output, &errors, error))
		return NULL;
	if (g_subprocess_get_successful(owned))
		return bytes_text(output);
	fail(error, "%s failed: %s", (const char *)g_object_get_data(G_OBJECT(owned), "name"),
	     bytes_text(errors));
	return NULL;
}

const char *command_run(const char *const *argv, char **environment, GError **error)
{
	return command_finish(command_start(argv, environment, error), error);
}
