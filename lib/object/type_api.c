// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The public look-ups on a type. */
#include "lib/api.h"
#include "lib/typedb/layout.h"

/* Then a name may lack its scope, and a struct its members. */
static bool has_lost_memory(const struct dws_type *type)
{
	return type->debug && type->debug->arena.failed;
}

const char *dws_type_name(const struct dws_type *type)
{
	const char *name = type_name(type);

	return has_lost_memory(type) ? NULL : name;
}

uint64_t dws_type_size(const struct dws_type *type)
{
	return type_complete(type)->size;
}

const struct dws_type *dws_type_target(const struct dws_type *type)
{
	return type->kind == TYPE_POINTER || type->kind == TYPE_ARRAY ? type_target(type) : NULL;
}

struct selection {
	const struct fit *fit;
	uint64_t offset; /* that was asked for */
	size_t skip;
	struct dws_member member;
};

/* A fit of one byte ends in a scalar, or in the struct whose bit-fields share the byte. */
static void select_member(const struct path *path, void *context)
{
	struct selection *selection = context;
	const struct fit *fit = selection->fit;
	const struct member *field =
		path->depth > fit->path.depth ? path->steps[path->depth - 1] : NULL;
	char text[MAX_PATH_TEXT];

	path_text(path, text);
	if (!*text || selection->member.type || selection->skip--)
		return;
	selection->member = (struct dws_member){
		.path = arena_format(&fit->type->debug->arena, "%s", text),
		.type = field ? field->type : fit->leaf,
		.offset = selection->offset - fit->leaf_offset + (field ? field->offset : 0),
		.bit_offset = field ? field->bit_offset : 0,
		.bit_size = field ? field->bit_size : 0,
	};
}

int dws_type_member(const struct dws_type *type, uint64_t offset, size_t nth,
		    struct dws_member *member)
{
	struct probe probe = { .mask = UINT8_MAX, .size = 1, .also = UINT8_MAX };
	struct selection selection = { .offset = offset, .skip = nth };
	struct fits fits;

	fits_clear(&fits);
	if (offset <= INT32_MAX)
		layout_fit((struct view){ type_complete(type), (int32_t)offset, 0 }, false, &probe,
			   &fits);
	for (size_t i = 0; i < fits.count; i++) {
		selection.fit = &fits.at[i];
		layout_members(selection.fit, 1, select_member, &selection);
	}
	if (has_lost_memory(type))
		return -ENOMEM;
	return selection.member.type ? sized_out(member, &selection.member, sizeof(*member)) :
				       -ENOENT;
}
