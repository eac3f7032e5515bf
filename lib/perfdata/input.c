// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Maps a file, or buffers a pipe. */
#include "lib/perfdata/input.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* A multiple of every page size. */
#define RELEASE_STEP ((size_t)1 << 21)
/*
 * Sorting by time reads earlier records, which faults released pages in again. So each release also
 * covers this many bytes before the new part.
 */
#define RELEASE_REACH (64 * RELEASE_STEP)

static int map_file(struct input *input, int fd, uint64_t size)
{
	void *data = NULL;

	if (size != (size_t)size)
		return -EFBIG;
	if (size)
		data = mmap(NULL, (size_t)size, PROT_READ, MAP_PRIVATE, fd, 0);
	if (data == MAP_FAILED)
		return -errno;
	*input = (struct input){ .data = data, .size = (size_t)size };
	return 0;
}

int input_open(struct input *input, int fd)
{
	struct stamp stamp = stamp_of(fd);
	int result;

	*input = (struct input){};
	if (S_ISREG(stamp.mode)) {
		result = map_file(input, fd, stamp.size);
		input->stamp = stamp;
		close(fd);
		return result;
	}
	*input = (struct input){ .data = malloc(INPUT_WINDOW),
				 .piped = true,
				 .fd = fd,
				 .opened = clock_now(CLOCK_REALTIME) };
	return input->data ? 0 : -ENOMEM;
}

void input_close(struct input *input)
{
	if (input->piped) {
		free(input->data);
		close(input->fd);
	} else if (input->data) {
		munmap(input->data, input->size);
	}
	*input = (struct input){};
}

/* False at the end of the pipe. */
static bool read_more(struct input *input)
{
	ssize_t count;

	if (!input->piped || input->error)
		return false;
	memmove(input->data, input->data + input->at, input->size - input->at);
	input->base += input->at;
	input->size -= input->at;
	input->at = 0;
	count = TEMP_FAILURE_RETRY(
		read(input->fd, input->data + input->size, INPUT_WINDOW - input->size));
	if (count < 0)
		input->error = -errno;
	else
		input->size += (size_t)count;
	if (count > 0) {
		uint64_t waited = (clock_now(CLOCK_REALTIME) - input->opened) / MILLISECOND;

		input->arrival = (uint32_t)min(waited + 1, UINT32_MAX);
	}
	return count > 0;
}

const uint8_t *input_peek(struct input *input, size_t size)
{
	while (input->size - input->at < size)
		if (!read_more(input))
			return NULL;
	return input->data + input->at;
}

bool input_skip(struct input *input, uint64_t size)
{
	while (input->size - input->at < size) {
		size -= input->size - input->at;
		input->at = input->size;
		if (!read_more(input))
			return false;
	}
	input->at += (size_t)size;
	return true;
}

static int copy_rest(struct input *input, FILE *file)
{
	do {
		size_t size = input->size - input->at;

		if (fwrite(input->data + input->at, 1, size, file) != size)
			return -errno;
		input->at = input->size;
	} while (read_more(input));
	return fflush(file) ? -errno : input->error;
}

/* tmpfile() ignores TMPDIR, and /tmp is often too small for a recording. */
FILE *temporary_file(void)
{
	const char *folder = secure_getenv("TMPDIR");
	char path[PATH_MAX];
	FILE *file;
	int fd;

	snprintf(path, sizeof(path), "%s/dwarfscope-XXXXXX", folder && *folder ? folder : P_tmpdir);
	fd = mkostemp(path, O_CLOEXEC);
	if (fd < 0)
		return NULL;
	unlink(path);
	file = fdopen(fd, "w+");
	if (!file)
		close(fd);
	return file;
}

int input_spool(struct input *input)
{
	uint64_t base = input->base + input->at;
	struct input mapped = {};
	FILE *file;
	int result;

	if (!input->piped)
		return 0;
	file = temporary_file();
	if (!file)
		return -errno;
	result = copy_rest(input, file) ?:
			 map_file(&mapped, fileno(file), input->base + input->at - base);
	fclose(file);
	mapped.opened = input->opened;
	mapped.arrival = input->arrival;
	input_close(input);
	*input = mapped;
	input->base = base;
	return result;
}

void input_release(struct input *input, size_t at)
{
	size_t end = at & ~(RELEASE_STEP - 1), start;

	if (input->piped || end <= input->released || end > input->size)
		return;
	start = input->released - min(input->released, RELEASE_REACH);
	madvise(input->data + start, end - start, MADV_DONTNEED);
	input->released = end;
}
