// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The public look-ups on a type. */
#include <string.h>

#include "lib/api.h"
#include "lib/object/object.h"
#include "lib/typedb/layout.h"

/* The unit decides what the type's pointers lead to. */
struct dws_type {
	struct dws_object *object;
	const struct type *type;
	uint32_t unit;
	const char *name; /* NULL until the name is asked for */
};

static void *keep(struct dws_object *object, struct table *table, uint64_t key, const void *bytes,
		  size_t size)
{
	void *kept = table_find(table, key);

	if (kept)
		return kept;
	kept = arena_copy(&object->public_types.arena, bytes, size);
	if (kept && table_put(table, key, kept))
		return kept;
	object->debug.arena.failed = true;
	return NULL;
}

const struct dws_type *public_type(struct dws_object *object, uint32_t unit,
				   const struct type *type)
{
	return keep(object, &object->public_types.types, hash_number(type->id, unit),
		    &(struct dws_type){ object, type, unit, NULL }, sizeof(struct dws_type));
}

void public_types_free(struct public_types *types)
{
	table_free(&types->types);
	table_free(&types->paths);
	arena_free(&types->arena);
}

static const struct type *definition_of(const struct dws_type *type)
{
	struct home *home = type->type->declared ? home_of(&type->object->debug, type->unit) : NULL;

	return home ? type_accessed(home, type->type) : type->type;
}

const char *dws_type_name(const struct dws_type *type)
{
	if (!type->name)
		((struct dws_type *)type)->name =
			spell_type(&type->object->public_types.arena, type->type);
	return debug_failed(&type->object->debug) ? NULL : type->name;
}

uint64_t dws_type_size(const struct dws_type *type)
{
	return definition_of(type)->size;
}

const struct dws_type *dws_type_target(const struct dws_type *type)
{
	struct home *home;

	if (type->type->kind != TYPE_POINTER && type->type->kind != TYPE_ARRAY)
		return NULL;
	home = home_of(&type->object->debug, type->unit);
	return home ? public_type(type->object, type->unit, type_pointee(home, type->type)) : NULL;
}

struct selection {
	const struct dws_type *outer;
	const struct fit *fit;
	uint64_t offset; /* the offset that the caller asked for */
	size_t skip;
	struct dws_member member;
};

/* A fit of one byte ends in a scalar, or in the struct whose bit-fields share the byte. */
static void select_member(const struct path *path, void *context)
{
	struct selection *selection = context;
	struct dws_object *object = selection->outer->object;
	const struct fit *fit = selection->fit;
	const struct member *field =
		path->depth > fit->path.depth ? path->steps[path->depth - 1] : NULL;
	char text[MAX_PATH_TEXT];

	path_text(path, text);
	if (!*text || selection->member.type || selection->skip--)
		return;
	selection->member = (struct dws_member){
		.path = keep(object, &object->public_types.paths, hash_string(HASH_START, text),
			     text, strlen(text) + 1),
		.type = public_type(object, selection->outer->unit,
				    field ? field->type : fit->leaf),
		.offset = selection->offset - fit->leaf_offset + (field ? field->offset : 0),
		.bit_offset = field ? field->bit_offset : 0,
		.bit_size = field ? field->bit_size : 0,
	};
}

int dws_type_member(const struct dws_type *type, uint64_t offset, size_t nth,
		    struct dws_member *member)
{
	struct probe probe = { .mask = UINT8_MAX, .size = 1, .also = UINT8_MAX };
	struct selection selection = { .outer = type, .offset = offset, .skip = nth };
	struct fits fits;

	fits_clear(&fits);
	if (offset <= INT32_MAX)
		layout_fit((struct view){ definition_of(type), (int32_t)offset, 0 }, false, &probe,
			   &fits);
	for (size_t i = 0; i < fits.count; i++) {
		selection.fit = &fits.at[i];
		layout_members(selection.fit, 1, select_member, &selection);
	}
	if (debug_failed(&type->object->debug))
		return -ENOMEM;
	return selection.member.type ? sized_out(member, &selection.member, sizeof(*member)) :
				       -ENOENT;
}
