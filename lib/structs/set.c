// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Makes a set of structs, adds files to it, and derives each struct's holes from its members. */
#include <string.h>

#include "lib/api.h"
#include "lib/object/object.h"
#include "lib/structs/structs.h"

struct dws_structs *dws_structs_new(void)
{
	return calloc(1, sizeof(struct dws_structs));
}

void dws_structs_free(struct dws_structs *structs)
{
	if (!structs)
		return;
	vec_free(&structs->shapes);
	vec_free(&structs->aliases);
	table_free(&structs->by_content);
	table_free(&structs->by_dies);
	table_free(&structs->typedefs);
	arena_free(&structs->arena);
	free(structs);
}

size_t dws_structs_count(const struct dws_structs *structs)
{
	return structs->shapes.count;
}

const char *structs_text(struct dws_structs *structs, const char *text)
{
	return arena_copy(&structs->arena, text, strlen(text) + 1) ?: "";
}

static int by_place(const void *left, const void *right)
{
	const struct dws_struct_member *a = left, *b = right;

	return compare(a->offset, b->offset)		     ?:
		       compare(a->bit_offset, b->bit_offset) ?:
							       strcmp(a->path, b->path);
}

/* A member without bytes, such as a marker or a flexible array, does not cut a hole in two. */
static void count_holes(struct dws_struct *whole, const member_vec *members)
{
	uint64_t end = 0;

	vec_for_each(member, members) {
		if (!member->size)
			continue;
		if (member->offset > end) {
			whole->holes++;
			whole->hole_bytes += member->offset - end;
		}
		end = max(end, member->offset + member->size);
	}
	whole->padding = whole->size - min(end, whole->size);
}

static uint64_t form_of(uint64_t size, const member_vec *members)
{
	uint64_t form = hash_number(HASH_START, size);

	vec_for_each(member, members) {
		form = hash_number(hash_string(form, member->path), member->offset);
		form = hash_number(form,
				   member->size << 11 | member->bit_size << 3 | member->bit_offset);
	}
	return form;
}

struct shape *structs_add_shape(struct dws_structs *structs, const struct shape *draft,
				member_vec *members)
{
	uint64_t name_hash = hash_of_name(draft->whole.name), form, key;
	struct shape *shape;

	vec_sort(members, by_place);
	form = form_of(draft->whole.size, members);
	key = hash_number(hash_number(name_hash, form), draft->line);
	shape = table_find(&structs->by_content, key);
	if (shape)
		return shape;
	shape = arena_copy(&structs->arena, draft, sizeof(*draft));
	if (!shape)
		return NULL;
	if (shape->whole.knows_holes)
		count_holes(&shape->whole, members);
	shape->name_hash = name_hash;
	shape->form = form;
	shape->member_count = members->count;
	if (members->count)
		shape->members = arena_copy(&structs->arena, members->at,
					    members->count * sizeof(*members->at));
	structs->arena.failed = structs->arena.failed ||
				!table_put(&structs->by_content, key, shape) ||
				!vec_push(&structs->shapes, shape);
	return structs->arena.failed ? NULL : shape;
}

void shape_add_place(struct shape *shape, uint64_t place)
{
	if (shape->place_count < MAX_PLACES &&
	    (!shape->place_count || shape->places[shape->place_count - 1] != place))
		shape->places[shape->place_count++] = place;
}

static int add_object(struct dws_structs *structs, const char *path,
		      const struct dws_object_options *options, struct dws_error *error)
{
	struct dws_object *object;
	int status = dws_object_open(path, options, &object, error);

	if (status)
		return status;
	collect_structs(structs, object);
	structs->arena.failed |= debug_failed(&object->debug);
	object_warn_of_missing(object);
	status = dws_object_check(object, error);
	dws_object_close(object);
	return status;
}

int dws_structs_add(struct dws_structs *structs, const char *path,
		    const struct dws_object_options *options, struct dws_error *error)
{
	int status = load_structs(structs, path, error);

	if (status > 0)
		status = add_object(structs, path, options, error);
	return structs->arena.failed ? fail(error, -ENOMEM, "%s: out of memory", path) : status;
}
