// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Keeps the folder and the strings of scratch.h. */
#include "cases/unit/support/scratch.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cases/unit/support/loader.h"
#include "cases/unit/unit.h"
#include "util/arena.h"

static struct arena strings;
static char *folder;

void scratch_make(void)
{
	/* hostile_output.c and recording_traces.c rely on the start and the length of this name. */
	char name[] = "/tmp/recording XXXXXX";

	ck_assert_ptr_nonnull(mkdtemp(name));
	/* The library resolves links in some paths that it reports, and /tmp may be a link. */
	folder = realpath(name, NULL);
	ck_assert_ptr_nonnull(folder);
}

void scratch_remove(void)
{
	ck_assert_int_eq(unit_remove_tree(folder), 0);
	free(folder);
	arena_free(&strings);
}

const char *text_of(const char *format, ...)
{
	const char *kept;
	va_list args;
	char *text;

	va_start(args, format);
	ck_assert_int_ge(vasprintf(&text, format, args), 0);
	va_end(args);
	kept = arena_format(&strings, "%s", text);
	free(text);
	return kept;
}

const char *scratch(const char *name)
{
	char *path = arena_format(&strings, "%s/%s", folder, name);

	for (char *slash = path + strlen(folder); (slash = strchr(slash + 1, '/'));) {
		*slash = '\0';
		mkdir(path, 0700);
		*slash = '/';
	}
	return path;
}

const char *write_file(const char *name, const void *bytes, size_t size)
{
	const char *path = scratch(name);
	FILE *file = fopen(path, "we");

	ck_assert_ptr_nonnull(file);
	ck_assert_uint_eq(fwrite(bytes, 1, size, file), size);
	ck_assert_int_eq(fclose(file), 0);
	return path;
}

const char *write_text(const char *name, const char *text)
{
	return write_file(name, text, strlen(text));
}

const char *install(const char *fixture, const char *name)
{
	size_t size;
	cleanup_free char *bytes = file_contents(fixture, &size);

	return write_file(name, bytes, size);
}

void set_time(const char *path, time_t seconds)
{
	const struct timespec then = { .tv_sec = seconds };

	ck_assert_int_eq(utimensat(AT_FDCWD, path, (struct timespec[]){ then, then }, 0), 0);
}

const char *open_descriptors(void)
{
	const char *list = "";

	for (int fd = 0; fd < 256; fd++)
		if (fcntl(fd, F_GETFD) >= 0)
			list = text_of("%s %d", list, fd);
	return list;
}
