// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Helpers for the tests that read the fixtures through the public interface. */
#include "cases/unit/support/objects.h"

#include <elf.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

void close_object(struct dws_object **object)
{
	dws_object_close(*object);
}

struct dws_object *open_fixture(const char *path, const struct dws_object_options *options)
{
	struct dws_object *object = NULL;
	struct dws_error error = {};

	ck_assert_msg(!dws_object_open(path, options, &object, &error), "%s", error.message);
	return object;
}

struct dws_symbol function_named(struct dws_object *object, const char *name)
{
	struct dws_symbol symbol = { .size = sizeof(symbol) };

	ck_assert_msg(!dws_object_function(object, name, 0, &symbol), "no function %s", name);
	return symbol;
}

void assert_refused(const char *path, int code, const char *cause)
{
	struct dws_object *object = NULL;
	struct dws_error error = {};
	int result = dws_object_open(path, NULL, &object, &error);

	ck_assert_msg(result == code && error.code == code && strstr(error.message, path) &&
			      strstr(error.message, cause) && !strchr(error.message, '\n'),
		      "%s: expected %d and \"%s\", got %d: %s", path, code, cause, result,
		      error.message);
	ck_assert_ptr_null(object);
	ck_assert_int_eq(dws_object_open(path, NULL, &object, NULL), code);
}

struct copy copy_of(const char *path)
{
	struct copy copy = {};

	copy.bytes = (uint8_t *)file_contents(path, &copy.size);
	return copy;
}

const char *save_copy(struct copy *copy, size_t size)
{
	int fd;

	if (*copy->path)
		unlink(copy->path);
	*copy = (struct copy){ copy->bytes, copy->size, "/tmp/dwarfscope copy XXXXXX" };
	fd = mkstemp(copy->path);
	ck_assert_int_ge(fd, 0);
	ck_assert_int_eq(write(fd, copy->bytes, size), (ssize_t)size);
	close(fd);
	return copy->path;
}

/* Fixtures are in our own byte order, and both classes have the field at one offset. */
void set_machine(struct copy *copy, uint16_t machine)
{
	memcpy(copy->bytes + offsetof(Elf32_Ehdr, e_machine), &machine, sizeof(machine));
}

void remove_copy(struct copy *copy)
{
	if (*copy->path)
		unlink(copy->path);
	free(copy->bytes);
}

static void write_answer(FILE *out, const struct dws_answer *answer)
{
	fprintf(out, " %s+%" PRIu64, answer->type, answer->offset);
	for (size_t i = 0; i < answer->member_count; i++)
		fprintf(out, " %s", answer->members[i]);
}

int write_access(const struct dws_access *access, void *context)
{
	FILE *out = context;

	if (access->stack_based || access->status == DWS_STATUS_CONSTANT)
		return 0;
	fprintf(out, "%s %" PRIu32 " %s", dws_access_kind_name(access->kind), access->size,
		dws_status_name(access->status));
	if (access->status == DWS_STATUS_TYPED)
		fprintf(out, " %s", dws_storage_name(access->storage));
	if (access->storage == DWS_STORAGE_GLOBAL)
		fprintf(out, " %s", access->variable);
	for (size_t i = 0; i < access->answer_count; i++)
		write_answer(out, access->answers[i]);
	fputc('\n', out);
	return 0;
}

char *function_rows(struct dws_object *object, const char *name)
{
	struct dws_symbol function = function_named(object, name);
	struct dws_error error = {};
	char *rows = NULL;
	size_t size;
	FILE *out = open_memstream(&rows, &size);
	int result;

	ck_assert_ptr_nonnull(out);
	result = dws_types_range(object, function.address, function.address + function.length, NULL,
				 write_access, out, &error);
	fclose(out);
	ck_assert_msg(!result, "%s", error.message);
	return rows;
}
