// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Takes lists of folders apart, and spells the paths in them. */
#include "lib/files/places.h"

#include <stdio.h>
#include <string.h>

#define MAX_BUILD_ID 64

bool next_folder(const char **list, char folder[PATH_MAX])
{
	const char *entry = *list ? *list + strspn(*list, ":") : "";
	const int length = (int)strcspn(entry, ":");

	snprintf(folder, PATH_MAX, "%.*s", length, entry);
	*list = entry + length;
	return length;
}

bool build_id_path(char path[PATH_MAX], const char *folder, const uint8_t *id, size_t id_size,
		   const char *suffix)
{
	char place[sizeof("/") + 2 * MAX_BUILD_ID], *end = place;

	if (id_size < 2 || id_size > MAX_BUILD_ID)
		return false;
	for (size_t i = 0; i < id_size; i++)
		end += sprintf(end, "%02x%s", id[i], i ? "" : "/");
	return snprintf(path, PATH_MAX, "%s/.build-id/%s%s", folder, place, suffix) < PATH_MAX;
}

int unpacked_length(const char *path)
{
	const char *packed = strstr(basename(path), ".ko.");

	return (int)(packed ? (size_t)(packed - path) + strlen(".ko") : strlen(path));
}
