// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * A program that is linked with counters.c names the objects that it ran. Any other program merges
 * its counters into .gcda files below GCOV_PREFIX. That rewrites the file of every object in the
 * program, so an object has run only if the sum of its counters has changed.
 */
#include "harness/guest/reach.h"

#include <ctype.h>
#include <err.h>
#include <fcntl.h>
#include <ftw.h>
#include <search.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "util/macros.h"

#define GCDA_MAGIC 0x67636461
#define GCDA_TAG_ARCS 0x01a10000
#define MAX_OPEN_FOLDERS 32

struct gcda {
	char *path; /* comes first, so that a pointer to a path serves as a key */
	uint64_t sum;
	struct timespec modified; /* @sum is valid while the file is no newer than this */
};

/* nftw() passes no context to its callback. */
static struct {
	FILE *named; /* REACHED_FILE; NULL without DWS_REACH */
	void *files; /* a tree of struct gcda */
	void *names; /* a tree of the strings to print */
	struct timespec scan_start;
} reach;

static void *allocated(void *memory)
{
	if (!memory)
		errx(EXIT_FAILURE, "out of memory");
	return memory;
}

static int by_name(const void *a, const void *b)
{
	return strcmp(a, b);
}

static int by_path(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

static void add_name(const char *path)
{
	const char *base = basename(path);
	char *name = allocated(strndup(base, strcspn(base, ".\n")));

	for (char *c = name; *c; c++)
		if (*c == ' ' || iscntrl((unsigned char)*c))
			*c = '_';
	if (!*name || *(char **)allocated(tsearch(name, &reach.names, by_name)) != name)
		free(name);
}

/*
 * After the header, each record is a tag, a length and its words. From gcc 12 on, whose version
 * starts with "B2", the header has a fourth word and lengths are in bytes. A negative length stands
 * for counters that are all zero.
 */
static uint64_t sum_arcs(const uint32_t *words, size_t count)
{
	uint64_t sum = 0;
	bool in_bytes;

	if (count < 3 || words[0] != GCDA_MAGIC)
		return 0;
	in_bytes = words[1] >> 16 >= ('B' << 8 | '2');
	for (size_t at = in_bytes ? 4 : 3; at + 2 <= count;) {
		size_t length = (int32_t)words[at + 1] < 0 ? 0 : words[at + 1] / (in_bytes ? 4 : 1);
		size_t end = min(at + 2 + length, count);

		if (words[at] == GCDA_TAG_ARCS)
			for (size_t i = at + 2; i < end; i++)
				sum += words[i];
		at = end;
	}
	return sum;
}

static uint64_t read_sum(const char *path, size_t size)
{
	cleanup_free uint32_t *words = allocated(malloc(size + 1));
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	ssize_t count;

	if (fd < 0)
		return 0;
	count = read(fd, words, size);
	close(fd);
	return count < 0 ? 0 : sum_arcs(words, (size_t)count / sizeof(*words));
}

static struct gcda *find_file(const char *path)
{
	struct gcda **known = tfind(&path, &reach.files, by_path), *file;

	if (known)
		return *known;
	file = allocated(calloc(1, sizeof(*file)));
	file->path = allocated(strdup(path));
	return *(struct gcda **)allocated(tsearch(file, &reach.files, by_path));
}

static bool is_before(struct timespec a, struct timespec b)
{
	return a.tv_sec != b.tv_sec ? a.tv_sec < b.tv_sec : a.tv_nsec < b.tv_nsec;
}

static int visit_file(const char *path, const struct stat *status, int type, struct FTW *place)
{
	const char *suffix = strrchr(path + place->base, '.');
	struct gcda *file;
	uint64_t sum;

	if (type != FTW_F || !S_ISREG(status->st_mode) || !suffix || strcmp(suffix, ".gcda") != 0)
		return 0;
	file = find_file(path);
	if (!is_before(file->modified, status->st_mtim))
		return 0;
	if (is_before(status->st_mtim, reach.scan_start))
		file->modified = status->st_mtim;
	sum = read_sum(path, (size_t)status->st_size);
	if (sum && sum != file->sum)
		add_name(path);
	file->sum = sum;
	return 0;
}

static void scan_files(void)
{
	const char *prefix = getenv("GCOV_PREFIX");

	/* The kernel takes the times of files from this clock. */
	clock_gettime(CLOCK_REALTIME_COARSE, &reach.scan_start);
	if (prefix)
		nftw(prefix, visit_file, MAX_OPEN_FOLDERS, FTW_PHYS);
}

static void take_named(void)
{
	char *line = NULL;
	size_t room = 0;

	while (getline(&line, &room, reach.named) > 0)
		add_name(line);
	free(line);
	if (ftruncate(fileno(reach.named), 0) || fseek(reach.named, 0, SEEK_SET))
		err(EXIT_FAILURE, REACHED_FILE);
}

static void forget_names(void)
{
	tdestroy(reach.names, free);
	reach.names = NULL;
}

void reach_begin(void)
{
	const char *wanted = getenv("DWS_REACH");
	char path[64];
	int fd;

	if (!wanted || strcmp(wanted, "1") != 0)
		return;
	fd = memfd_create("reached", MFD_CLOEXEC);
	snprintf(path, sizeof(path), "/proc/%d/fd/%d", getpid(), fd);
	reach.named = fdopen(fd, "r");
	if (!reach.named || setenv(REACHED_FILE, path, 1))
		err(EXIT_FAILURE, REACHED_FILE);
	scan_files();
	forget_names();
}

static void print_name(const void *node, VISIT visit, int depth)
{
	(void)depth;
	if (visit == postorder || visit == leaf)
		printf(" %s", *(char *const *)node);
}

void reach_print(void)
{
	if (!reach.named)
		return;
	take_named();
	scan_files();
	fputs("#reached", stdout);
	twalk(reach.names, print_name);
	putchar('\n');
	forget_names();
}
