// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Writes a set of structs to a file, and reads it again. After the first line, each number is in
 * LEB128, and each text ends with a NUL. The count of structs and the structs come first, and then
 * the same for the typedefs.
 */
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "lib/api.h"
#include "lib/structs/structs.h"

#define MAGIC "dwarfscope structs, version "
/* A change to the way in which names or places are hashed needs a new version too. */
#define FIRST_LINE MAGIC "1\n"

static void put_number(FILE *file, uint64_t number)
{
	for (; number >= 0x80; number >>= 7)
		putc_unlocked((int)(number & 0x7f) | 0x80, file);
	putc_unlocked((int)number, file);
}

static void put_string(FILE *file, const char *text)
{
	fwrite_unlocked(text, 1, strlen(text) + 1, file);
}

static void put_shape(FILE *file, const struct shape *shape)
{
	put_number(file, shape->line);
	put_string(file, shape->whole.name);
	put_string(file, shape->whole.unit);
	put_number(file, shape->whole.size);
	put_number(file, shape->whole.knows_holes);
	put_number(file, shape->member_count);
	for (size_t i = 0; i < shape->member_count; i++) {
		const struct dws_struct_member *member = &shape->members[i];

		put_string(file, member->path);
		put_string(file, member->type);
		put_number(file, member->offset);
		put_number(file, member->size);
		put_number(file, member->bit_offset);
		put_number(file, member->bit_size);
		put_number(file, member->knows_size);
	}
	put_number(file, shape->place_count);
	for (unsigned int i = 0; i < shape->place_count; i++)
		put_number(file, shape->places[i]);
}

int dws_structs_save(const struct dws_structs *structs, const char *path, struct dws_error *error)
{
	FILE *file = fopen(path, "we");
	bool failed;

	if (!file)
		return fail(error, -errno, "%s: %m", path);
	fputs(FIRST_LINE, file);
	put_number(file, structs->shapes.count);
	vec_for_each(shape, &structs->shapes)
		put_shape(file, *shape);
	put_number(file, structs->aliases.count);
	vec_for_each(alias, &structs->aliases) {
		put_string(file, alias->name);
		put_number(file, alias->name_hash);
	}
	failed = ferror(file);
	return fclose(file) || failed ? fail(error, errno ? -errno : -EIO, "%s: %m", path) : 0;
}

/* A number that no type can have counts as damage, as the end of the file does. */
static uint64_t take_number(struct reader *reader, uint64_t limit)
{
	uint64_t number = read_uleb128(reader);

	reader->overrun |= number > limit;
	return number;
}

static void take_members(struct dws_structs *structs, struct reader *reader, member_vec *members)
{
	members->count = 0;
	for (uint64_t left = read_uleb128(reader); left && !reader->overrun; left--) {
		struct dws_struct_member member = { .path = read_text(reader) ?: "" };

		member.type = read_text(reader) ?: "";
		member.offset = take_number(reader, INT64_MAX);
		member.size = take_number(reader, MAX_TYPE_SIZE);
		member.bit_offset = (uint32_t)take_number(reader, 7);
		member.bit_size = (uint32_t)take_number(reader, UINT8_MAX);
		member.knows_size = take_number(reader, 1);
		structs->arena.failed |= !vec_push(members, member);
	}
}

static void take_shape(struct dws_structs *structs, struct reader *reader, member_vec *members)
{
	struct shape draft = { .line = read_uleb128(reader) }, *shape;

	draft.whole.name = read_text(reader) ?: "";
	draft.whole.unit = read_text(reader) ?: "";
	draft.whole.size = take_number(reader, MAX_TYPE_SIZE);
	draft.whole.knows_holes = take_number(reader, 1);
	take_members(structs, reader, members);
	if (reader->overrun)
		return;
	shape = structs_add_shape(structs, &draft, members);
	for (uint64_t left = take_number(reader, MAX_PLACES); left && shape && !reader->overrun;
	     left--)
		shape_add_place(shape, read_uleb128(reader));
}

/* The texts stay where they are, so the reader's bytes must be in the set's arena. */
static bool take_all(struct dws_structs *structs, struct reader reader)
{
	member_vec members = { 0 };

	for (uint64_t left = read_uleb128(&reader); left && !reader.overrun; left--)
		take_shape(structs, &reader, &members);
	vec_free(&members);
	for (uint64_t left = read_uleb128(&reader); left && !reader.overrun; left--) {
		struct alias alias = { .name = read_text(&reader) ?: "" };

		alias.name_hash = read_uleb128(&reader);
		structs->arena.failed |= !vec_push(&structs->aliases, alias);
	}
	return !reader.overrun && !reader.left;
}

static int load_from(struct dws_structs *structs, int fd, const char *path, struct dws_error *error)
{
	char line[sizeof(FIRST_LINE)] = "";
	struct stat status;
	uint8_t *bytes;
	size_t size;

	if (read(fd, line, strlen(FIRST_LINE)) < 0 || strncmp(line, MAGIC, strlen(MAGIC)) != 0)
		return 1;
	if (strcmp(line, FIRST_LINE) != 0)
		return fail(error, -ENOTSUP,
			    "%s: these structs were saved by another version; save them again",
			    path);
	size = fstat(fd, &status) ? 0 : (size_t)status.st_size;
	bytes = arena_new(&structs->arena, uint8_t, size);
	if (bytes && size > strlen(line) && pread(fd, bytes, size, 0) == (ssize_t)size &&
	    take_all(structs, (struct reader){ bytes + strlen(line), .left = size - strlen(line) }))
		return 0;
	return fail(error, -ENOEXEC, "%s: the saved structs are damaged or cut short", path);
}

int load_structs(struct dws_structs *structs, const char *path, struct dws_error *error)
{
	int fd = open_regular_file(path, error), status;

	if (fd < 0)
		return fd;
	status = load_from(structs, fd, path, error);
	close(fd);
	return status;
}
