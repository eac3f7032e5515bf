// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Runs a command, without a shell, for its output. */
#include <string.h>

#include "harness/support/support.h"

/* g_spawn_sync() needs no thread of GLib's, so it also works in a process that we have forked. */
const char *command_run(const char *const *argv, char **environment, GError **error)
{
	g_autofree char *output = NULL, *errors = NULL;
	int status;

	if (!g_spawn_sync(NULL, (char **)argv, environment, G_SPAWN_SEARCH_PATH, NULL, NULL,
			  &output, &errors, &status, error))
		return NULL;
	if (status == 0)
		return text("%s", g_strchomp(output));
	fail(error, "%s failed: %s", argv[0], g_strchomp(errors));
	return NULL;
}

const char *git_path(const char *printed)
{
	const char *end = *printed == '"' ? strrchr(printed + 1, '"') : NULL;
	g_autofree char *inner = end ? g_strndup(printed + 1, (gsize)(end - printed - 1)) : NULL;
	g_autofree char *plain =
		inner ? g_strcompress(inner) : g_strndup(printed, strcspn(printed, "\t"));

	return g_intern_string(plain);
}

char **git_configure(char **environment, const char *const (*pairs)[2], size_t count)
{
	unsigned int next = g_ascii_strtoull(g_getenv("GIT_CONFIG_COUNT") ?: "0", NULL, 10);

	for (size_t i = 0; i < count; i++, next++) {
		environment = g_environ_setenv(environment, text("GIT_CONFIG_KEY_%u", next),
					       pairs[i][0], true);
		environment = g_environ_setenv(environment, text("GIT_CONFIG_VALUE_%u", next),
					       pairs[i][1], true);
	}
	return g_environ_setenv(environment, "GIT_CONFIG_COUNT", text("%u", next), true);
}
