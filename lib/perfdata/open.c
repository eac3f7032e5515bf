// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Opens a recording: a file or a pipe, which may be compressed as a whole, or a folder with a file
 * for each of perf's threads.
 */
#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/api.h"
#include "lib/files/formats.h"
#include "lib/files/unpack.h"
#include "lib/perfdata/perfdata.h"

/* Copies of stacks are mostly alike, so a real recording may shrink to a few thousandths. */
#define MAX_PACKED_RATIO 2048
#define ALWAYS_UNPACKED (UINT64_C(256) << 20)

static int add_file(struct perfdata *data, const char *path, int fd, struct dws_error *error)
{
	struct source source = {
		.path = path,
		.stream = { .limit = UINT64_MAX, .big_endian = data->big_endian },
	};
	int result = fd < 0 ? -errno : input_open(&source.stream.input, fd);

	if (!result && !vec_push(&data->sources, source))
		result = -ENOMEM;
	if (result) {
		stream_close(&source.stream);
		return fail(error, result, "%s: %s", path, strerror(-result));
	}
	data->files++;
	return 0;
}

/* Only the path that the user named may be a FIFO, whose opening waits. */
static int add_part(struct perfdata *data, const char *name, struct dws_error *error)
{
	const char *path = arena_format(&data->header.arena, "%s/%s", data->path, name);
	struct stat status = {};

	if (!path)
		return fail(error, -ENOMEM, "%s: out of memory", data->path);
	if (stat(path, &status) && !is_absent(-errno))
		return fail(error, -errno, "%s: %m", path);
	if (!S_ISREG(status.st_mode))
		return fail(error, -EINVAL,
			    "%s: a folder, but not one of perf record: it has no file called %s",
			    data->path, name);
	return add_file(data, path, open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK), error);
}

static int is_part(const struct dirent *entry)
{
	const char *number = entry->d_name + strlen("data.");

	return strncmp(entry->d_name, "data.", strlen("data.")) == 0 && *number &&
	       !number[strspn(number, "0123456789")];
}

static int add_parts(struct perfdata *data, struct dws_error *error)
{
	struct dirent **entries;
	int count = scandir(data->path, &entries, is_part, versionsort), result = 0;

	if (count < 0)
		return fail(error, -EIO, "%s: %m", data->path);
	for (int i = 0; i < count; i++) {
		result = result ?: add_part(data, entries[i]->d_name, error);
		free(entries[i]);
	}
	free(entries);
	return result;
}

/* The entries of the build id section are laid out as records, but old ones lack the type. */
static int queue_build_ids(struct perfdata *data, struct reader ids)
{
	while (ids.left >= RECORD_HEADER_SIZE) {
		struct record record = record_at(ids.at, ids.big_endian);
		uint64_t size = bytes_load(ids.at + 6, 2, ids.big_endian);

		if (size < RECORD_HEADER_SIZE || !read_bytes(&ids, size))
			break;
		record.type = RECORD_BUILD_ID;
		if (queue_add(&data->queue, &record, 0, 0, false))
			return -ENOMEM;
	}
	return 0;
}

static int fail_to_save(const struct perfdata *data, int code, struct dws_error *error)
{
	return fail(error, code, "%s: cannot save it in a temporary file, in $TMPDIR or /tmp: %s",
		    data->path, strerror(-code));
}

/* The names and build ids follow the data, so a file that comes through a pipe is saved first. */
static int read_file_header(struct perfdata *data, struct dws_error *error)
{
	struct stream *stream = &data->sources.at[0].stream;
	struct input *input = &stream->input;
	int result = input_spool(input);
	const char *fault;

	if (result)
		return fail_to_save(data, result, error);
	fault = header_read_file(
		&data->header, (struct reader){ input->data, input->size, data->big_endian, false },
		&data->layout);
	if (fault)
		return fail(error, -EINVAL, "%s: %s", data->path, fault);
	stream->payload = data->layout.data_start;
	stream->limit = data->layout.data_end;
	if (queue_build_ids(data, data->layout.build_ids))
		return fail(error, -ENOMEM, "%s: out of memory", data->path);
	return 0;
}

static int refuse_input(const struct perfdata *data, const struct input *input,
			struct dws_error *error)
{
	const struct file_format *format = format_of(input->data, input->size);

	if (format && format->kind == FILE_RECORDING)
		return fail(
			error, -EINVAL,
			"%s: a recording that is compressed twice, or in a folder; decompress it first",
			data->path);
	return refuse_format(format, data->path, "a perf.data", -EINVAL, error);
}

/* Replaces @input with a plain copy in a temporary file. */
static int unpack_input(struct input *input)
{
	int result = input_spool(input), fd;
	uint64_t room = ALWAYS_UNPACKED + (uint64_t)input->size * MAX_PACKED_RATIO;
	struct stamp stamp = input->stamp;
	FILE *file;

	if (result)
		return result;
	file = temporary_file();
	if (!file)
		return -errno;
	fd = fcntl(fileno(file), F_DUPFD_CLOEXEC, 0);
	result = fd < 0 ? -errno : unpack_stream(input->data, input->size, &room, fileno(file));
	fclose(file);
	input_close(input);
	if (result && fd >= 0)
		close(fd);
	result = result ?: input_open(input, fd);
	input->stamp = stamp;
	return result;
}

static int unpack_if_packed(struct perfdata *data, struct dws_error *error)
{
	struct input *input = &data->sources.at[0].stream.input;
	const uint8_t *start = input_peek(input, PIPE_HEADER_SIZE);
	int result;

	if (!start || !is_packed(start, PIPE_HEADER_SIZE))
		return 0;
	input_peek(input, min(FORMAT_WINDOW, INPUT_WINDOW));
	if (!may_be(format_of(input->data, input->size), FILE_RECORDING))
		return refuse_input(data, input, error);
	result = unpack_input(input);
	if (result == -EBADMSG)
		return fail(error, -EINVAL, "%s: " DAMAGED_STREAM, data->path);
	if (result == -EFBIG)
		return fail(
			error, result,
			"%s: would decompress to over 256 MiB plus %d times its size; decompress it yourself",
			data->path, MAX_PACKED_RATIO);
	return result ? fail_to_save(data, result, error) : 0;
}

static int read_header(struct perfdata *data, struct dws_error *error)
{
	struct stream *stream = &data->sources.at[0].stream;
	const uint8_t *start = input_peek(&stream->input, PIPE_HEADER_SIZE);

	if (stream->input.error)
		return fail(error, stream->input.error, "%s: %s", data->path,
			    strerror(-stream->input.error));
	if (!start)
		return fail(error, -EINVAL, "%s: %s", data->path,
			    stream->input.size ? "too short to be a perf.data" : "it is empty");
	data->big_endian = stream->big_endian = memcmp(start, "2ELIFREP", 8) == 0;
	if (memcmp(start, "PERFFILE", 8) == 0)
		return fail(error, -EINVAL, "%s: the format of perf before 3.4 is not supported",
			    data->path);
	if (!data->big_endian && memcmp(start, "PERFILE2", 8) != 0)
		return refuse_input(data, &stream->input, error);
	if (bytes_load(start + 8, 8, data->big_endian) != PIPE_HEADER_SIZE)
		return read_file_header(data, error);
	stream->payload = PIPE_HEADER_SIZE;
	return 0;
}

static int open_folder(struct perfdata *data, struct dws_error *error)
{
	return add_part(data, "data", error) ?: read_header(data, error) ?: add_parts(data, error);
}

static int open_file(struct perfdata *data, int fd, struct dws_error *error)
{
	int result = add_file(data, data->path, fd, error) ?: unpack_if_packed(data, error);

	result = result ?: read_header(data, error);
	if (!result && data->header.part_of_folder)
		return fail(
			error, -EINVAL,
			"%s: only the header of what perf record --threads wrote: name its folder",
			data->path);
	return result;
}

int perfdata_open(struct perfdata *data, const char *path, struct dws_error *error)
{
	bool is_stdin = strcmp(path, "-") == 0;
	struct stat status;
	int result;

	*data = (struct perfdata){ .is_stdin = is_stdin };
	data->path = arena_format(&data->header.arena, "%s", is_stdin ? "standard input" : path);
	if (!data->path)
		return fail(error, -ENOMEM, "%s: out of memory", path);
	if (is_stdin)
		result = open_file(data, fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0), error);
	else if (stat(path, &status) == 0 && S_ISDIR(status.st_mode))
		result = open_folder(data, error);
	else
		result = open_file(data, open(path, O_RDONLY | O_CLOEXEC | O_NOCTTY), error);
	result = result ?: perfdata_read_ahead(data, error);
	if (!result && !data->header.events.count)
		return fail(error, -EINVAL, "%s: it describes no event: it is cut short or damaged",
			    data->path);
	return result;
}

void perfdata_close(struct perfdata *data)
{
	deferred_free(data);
	queued_free(&data->current);
	queue_free(&data->queue);
	spe_close(&data->spe);
	vec_for_each(source, &data->sources)
		stream_close(&source->stream);
	vec_free(&data->sources);
	header_free(&data->header);
}
