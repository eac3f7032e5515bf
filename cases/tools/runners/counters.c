// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Spares each test the merging of a .gcda file for every object, which under emulation costs as
 * much as the test. With DWS_COUNTERS=FOLDER, a program adds its counters to the one file
 * FOLDER/PROGRAM. With DWS_COUNTERS_WRITE=1 too, it does nothing but have libgcov write those sums.
 * A program that adds its counters also tells reach.c which objects it ran.
 *
 * DWS_COUNTERS_OF overrides that, for `make mutate`. The program then writes .gcda files itself,
 * but only for the objects that it ran. Unless the value is empty, it lists the names of those to
 * write.
 *
 * counters.lds gathers the counters, and the linker's --wrap brings libgcov's exit here.
 */
#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <unistd.h>

#include "harness/guest/reach.h"

/* These three mirror what gcc emits for libgcov, when it counts only arcs. */
struct gcov_function {
	const struct gcov_object *owner;
	uint32_t ident, line_checksum, graph_checksum;
	struct {
		uint32_t count;
		const uint64_t *at;
	} arcs;
};

struct gcov_functions {
	uint32_t count;
	const struct gcov_function *const *at;
};

struct gcov_object {
	uint32_t version;
	struct gcov_object *next;
	uint32_t stamp;
#if __GNUC__ >= 12
	uint32_t checksum;
#endif
	const char *path;
	/* Each kind of counter has a function. Only the first is set, and struct gcov_functions
	 * follows. */
	uintptr_t mergers[];
};

extern struct gcov_object *__gcov_root;
extern uint64_t counters_start[], counters_end[];

void __real___gcov_exit(void);
void __wrap___gcov_exit(void);

static bool keeps_sums;
static char path[PATH_MAX];

static size_t counter_count(void)
{
	return ((uintptr_t)counters_end - (uintptr_t)counters_start) / sizeof(uint64_t);
}

/* The sums stay locked until the program ends, as it is about to. */
static uint64_t *map_sums(void)
{
	size_t size = counter_count() * sizeof(uint64_t);
	int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
	uint64_t *sums = MAP_FAILED;

	if (fd >= 0 && !flock(fd, LOCK_EX) && !ftruncate(fd, (off_t)size))
		sums = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (sums == MAP_FAILED) {
		warn("%s", path);
		_exit(EXIT_FAILURE);
	}
	return sums;
}

static void add_counters(uint64_t *to, const uint64_t *from)
{
	for (size_t i = 0, count = counter_count(); i < count; i++)
		if (from[i])
			to[i] += from[i];
}

/* The number of mergers grows with gcc's version. No instrumented object lacks functions. */
static const struct gcov_functions *functions_of(const struct gcov_object *object)
{
	const uintptr_t *word = &object->mergers[1];

	while (!*word)
		word++;
	return (const struct gcov_functions *)word;
}

static bool has_run(const struct gcov_object *object)
{
	const struct gcov_functions *functions = functions_of(object);

	for (uint32_t i = 0; i < functions->count; i++) {
		const struct gcov_function *function = functions->at[i];

		for (uint32_t j = 0; function && j < function->arcs.count; j++)
			if (function->arcs.at[j])
				return true;
	}
	return false;
}

static void name_objects(void)
{
	const char *name = getenv(REACHED_FILE);
	FILE *file = name ? fopen(name, "ae") : NULL;

	if (!file)
		return;
	for (const struct gcov_object *object = __gcov_root; object; object = object->next)
		if (has_run(object))
			fprintf(file, "%s\n", basename(object->path));
	fclose(file);
}

static void drop_unwanted(const char *names)
{
	for (struct gcov_object **link = &__gcov_root; *link;) {
		if ((!*names || strstr(names, basename((*link)->path))) && has_run(*link))
			link = &(*link)->next;
		else
			*link = (*link)->next;
	}
}

__attribute__((constructor)) static void choose_destination(void)
{
	const char *folder = getenv("DWS_COUNTERS");

	if (!folder || getenv("DWS_COUNTERS_OF"))
		return;
	snprintf(path, sizeof(path), "%s/%s", folder, program_invocation_short_name);
	keeps_sums = !getenv("DWS_COUNTERS_WRITE");
	if (!keeps_sums) {
		add_counters(counters_start, map_sums());
		exit(EXIT_SUCCESS);
	}
}

/* The destructor of every instrumented object calls this. */
void __wrap___gcov_exit(void)
{
	static bool added;

	if (!keeps_sums) {
		const char *names = added ? NULL : getenv("DWS_COUNTERS_OF");

		if (names)
			drop_unwanted(names);
		__real___gcov_exit();
	} else if (!added) {
		add_counters(map_sums(), counters_start);
		name_objects();
	}
	added = true;
}
