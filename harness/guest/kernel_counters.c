// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Copies the .gcda files from debugfs. The counters are never reset: gcov derives most counts from
 * a few, which goes wrong for a function that was entered before the reset and left after it.
 */
#include "harness/guest/kernel_counters.h"

#include <err.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "harness/guest/marker.h"

#define GCOV_FOLDER "/sys/kernel/debug/gcov"
#define MAX_OPEN_FOLDERS 32
/* Each write over 9p costs a round trip. */
#define BUFFER_SIZE (256 << 10)

/* nftw() passes no context to its callback. */
static FILE *out;

/* debugfs gives each file a size of 0. */
static int copy_file(const char *path, const struct stat *status, int type, struct FTW *place)
{
	const char *suffix = strrchr(path + place->base, '.');
	char chunk[BUFSIZ], *bytes;
	ssize_t count;
	size_t size;
	FILE *copy;
	int fd;

	(void)status;
	if (type != FTW_F || !suffix || strcmp(suffix, ".gcda") != 0)
		return 0;
	fd = open(path, O_RDONLY | O_CLOEXEC);
	copy = open_memstream(&bytes, &size);
	if (fd < 0 || !copy)
		err(EXIT_FAILURE, "%s", path);
	while ((count = read(fd, chunk, sizeof(chunk))) > 0)
		fwrite(chunk, 1, (size_t)count, copy);
	if (count < 0 || fclose(copy))
		err(EXIT_FAILURE, "%s", path);
	fprintf(out, "%zu %s\n", size, path + strlen(GCOV_FOLDER));
	fwrite(bytes, 1, size, out);
	free(bytes);
	close(fd);
	return 0;
}

void kernel_counters_save(void)
{
	const char *folder = getenv("DWS_KERNEL_COUNTERS");
	static char buffer[BUFFER_SIZE];
	static unsigned int number;
	char path[PATH_MAX];

	if (!folder)
		return;
	marker_send();
	snprintf(path, sizeof(path), KERNEL_COUNTERS_FILE, folder, number++);
	out = fopen(path, "we");
	if (!out)
		err(EXIT_FAILURE, "%s", path);
	setvbuf(out, buffer, _IOFBF, sizeof(buffer));
	nftw(GCOV_FOLDER, copy_file, MAX_OPEN_FOLDERS, FTW_PHYS);
	if (fclose(out))
		err(EXIT_FAILURE, "%s", path);
}
