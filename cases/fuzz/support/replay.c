// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * usage: fuzz-TARGET MUTATIONS PATTERN...
 *
 * Drives a fuzz target without libFuzzer: with each matching file as it is, and then with mutations
 * that are the same on every run. With no input, it makes them of random bytes.
 */
#include <err.h>
#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cases/fuzz/support/fuzz.h"

#pragma weak LLVMFuzzerInitialize

#define RANDOM_SIZE 256
#define MAX_CHANGES 8

struct input {
	uint8_t *bytes;
	size_t size;
};

static size_t below(size_t limit)
{
	static unsigned short state[3] = { 1, 2, 3 };

	return (size_t)(erand48(state) * (double)limit);
}

/* No larger than asked, so that ASan sees a read past its end. */
static struct input new_input(size_t size)
{
	struct input input = { malloc(size), size };

	if (!input.bytes)
		err(1, "%zu bytes", size);
	return input;
}

static struct input read_input(const char *path)
{
	FILE *file = fopen(path, "rb");
	struct input input;
	struct stat status;

	if (!file || fstat(fileno(file), &status))
		err(1, "%s", path);
	input = new_input((size_t)status.st_size);
	if (fread(input.bytes, 1, input.size, file) != input.size || fclose(file))
		err(1, "%s", path);
	return input;
}

static struct input random_input(void)
{
	struct input input = new_input(1 + below(RANDOM_SIZE));

	for (size_t i = 0; i < input.size; i++)
		input.bytes[i] = (uint8_t)below(256);
	return input;
}

/* Changes a few bytes, half of them to the edges of a range, and now and then cuts it short. */
static struct input mutate(struct input input)
{
	static const uint8_t edges[] = { 0, 1, 0x7f, 0x80, 0xff };
	struct input changed = new_input(below(8) ? input.size : below(input.size));

	memcpy(changed.bytes, input.bytes, changed.size);
	free(input.bytes);
	for (size_t left = 1 + below(MAX_CHANGES); left && changed.size; left--)
		changed.bytes[below(changed.size)] =
			below(2) ? edges[below(sizeof(edges))] : (uint8_t)below(256);
	return changed;
}

static void try(struct input input)
{
	LLVMFuzzerTestOneInput(input.bytes, input.size);
	free(input.bytes);
}

int main(int argc, char **argv)
{
	size_t mutations = argc > 1 ? strtoul(argv[1], NULL, 10) : 0;
	glob_t files = {};

	if (!mutations)
		errx(2, "usage: %s MUTATIONS PATTERN...", argv[0]);
	for (int i = 2; i < argc; i++)
		if (glob(argv[i], i > 2 ? GLOB_APPEND : 0, NULL, &files))
			errx(1, "%s: no such file", argv[i]);
	if (LLVMFuzzerInitialize)
		LLVMFuzzerInitialize(&argc, &argv);
	for (size_t i = 0; i < files.gl_pathc; i++) {
		warnx("%s", files.gl_pathv[i]);
		try(read_input(files.gl_pathv[i]));
	}
	for (size_t i = 0; i < mutations; i++)
		try(files.gl_pathc ? mutate(read_input(files.gl_pathv[i % files.gl_pathc])) :
				     random_input());
	globfree(&files);
	return 0;
}
