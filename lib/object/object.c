// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Opens and closes an object, and looks up its code and its lines. */
#include "lib/object/object.h"

#include <dwarf.h>
#include <stdio.h>
#include <string.h>

#include "lib/api.h"
#include "lib/files/formats.h"
#include "lib/elf/linked.h"

int object_read_units(struct dws_object *object, struct dws_error *error)
{
	int status = object->has_units ? 0 : image_finish(&object->image, error);

	if (status || object->has_units)
		return status;
	if (!index_list_units(&object->index))
		return fail(error, -ENOMEM, "%s: out of memory", object->image.path);
	object->index.without_catalog = object->options.flags & DWS_OBJECT_OWN_UNIT;
	object->index.peers = object->index.without_catalog ? NULL : &object->peers;
	object->has_units = true;
	return 0;
}

static int open_object(const char *path, const struct identity *expected,
		       const struct dws_object_options *options, bool outline,
		       struct dws_object **result, struct dws_error *error)
{
	struct dws_object_options ours;
	struct dws_object *object;
	int status;

	*result = NULL;
	if (sized_in(&ours, sizeof(ours), options))
		return fail(error, -EINVAL, "%s: the options have a wrong size", path);
	if (ours.flags & ~(uint64_t)DWS_OBJECT_OWN_UNIT)
		return fail(error, -EINVAL, "%s: the options have an unknown flag", path);
	object = calloc(1, sizeof(*object));
	if (!object)
		return fail(error, -ENOMEM, "%s: out of memory", path);
	object->options = ours;
	peer_pool_open(&object->peer_pool);
	object->peers = (struct peers){ &object->image, .pool = &object->peer_pool };
	status = image_open(&object->image, path, expected, ours.debug_path, outline, error);
	if (status == -ENODATA)
		status = refuse_archives(ours.debug_path, error) ?: status;
	if (!status)
		index_open(&object->index, &object->image);
	if (!status && !debug_open(&object->debug, &object->index, true))
		status = fail(error, -ENOMEM, "%s: out of memory", path);
	object->index.without_catalog = true;
	if (!status && !outline)
		status = object_read_units(object, error);
	if (status)
		dws_object_close(object);
	else
		*result = object;
	return status;
}

int object_open(const char *path, const struct identity *expected,
		const struct dws_object_options *options, struct dws_object **result,
		struct dws_error *error)
{
	return open_object(path, expected, options, false, result, error);
}

int object_open_outline(const char *path, const struct identity *expected,
			const struct dws_object_options *options, struct dws_object **result,
			struct dws_error *error)
{
	return open_object(path, expected, options, true, result, error);
}

int dws_object_open(const char *path, const struct dws_object_options *options,
		    struct dws_object **result, struct dws_error *error)
{
	return object_open(path, NULL, options, result, error);
}

int dws_object_check(const struct dws_object *object, struct dws_error *error)
{
	return watched_check(&object->image.files, error) ?: peers_check(&object->peers, error);
}

void dws_object_close(struct dws_object *object)
{
	if (!object)
		return;
	if (object->types)
		object->free_types(object->types);
	function_names_free(&object->function_names);
	inlined_cache_free(&object->inlined);
	lines_free(&object->lines);
	variable_cache_free(&object->variables);
	public_types_free(&object->public_types);
	debug_close(&object->debug);
	index_close(&object->index);
	peers_close(&object->peers);
	peer_pool_close(&object->peer_pool);
	image_close(&object->image);
	free(object);
}

void object_warn_of_missing(struct dws_object *object)
{
	uint32_t count = 0, first = 0;
	Dwarf_Die skeleton = { 0 }, die;
	struct dws_error text, refusal;

	if (!object->index.lacks_parts || object->warned_of_missing || !object->options.warn)
		return;
	for (uint32_t unit = (uint32_t)object->index.units.count; unit-- > 0;) {
		const struct contents *contents = object->index.units.at[unit].contents;

		if (contents && contents->missing) {
			first = unit;
			count++;
		}
	}
	debug_unit_die(&object->debug, first, &skeleton, &die);
	explain_split_file(&object->image, &skeleton, &refusal);
	error_set(&text, 0, "%s: no types for %u unit%s whose split debug info %s, such as %s (%s)",
		  object->image.path, count, count > 1 ? "s" : "",
		  refusal.code == -ENOENT || refusal.code == -ENOTSUP ? "is missing" :
									"cannot be used",
		  split_file_name(&skeleton) ?: "one without a name", refusal.message);
	object->warned_of_missing = true;
	object->options.warn(text.message, object->options.context);
}

bool dws_object_is_relocatable(const struct dws_object *object)
{
	return object->image.relocatable;
}

static const struct section *default_section(const struct image *image)
{
	const struct section *only = NULL;
	size_t count = 0;

	vec_for_each(section, &image->sections) {
		if (section->code && !count++)
			only = section;
	}
	return count == 1 ? only : image_section_named(image, ".text");
}

int dws_object_code_address(struct dws_object *object, const char *section, uint64_t offset,
			    uint64_t *address)
{
	const struct image *image = &object->image;
	const struct section *found;

	if (section || image->relocatable) {
		found = section ? image_section_named(image, section) : default_section(image);
		if (!found || offset >= found->size)
			return -ENOENT;
		offset += found->address;
	}
	found = image_section_at(image, offset);
	*address = offset;
	return found && found->code ? 0 : -ENOENT;
}

/* The line table of a split unit stays with its skeleton. */
Dwarf_Line *object_line_at(struct dws_object *object, uint64_t pc, Dwarf_Die *skeleton)
{
	struct range around;
	uint32_t unit = index_unit_at(&object->index, pc, &around);
	Dwarf_Die die;

	*skeleton = (Dwarf_Die){ 0 };
	if (unit == NO_UNIT)
		return NULL;
	inflate_lines(&object->image.packed);
	debug_unit_die(&object->debug, unit, skeleton, &die);
	return skeleton->addr ? dwarf_getsrc_die(skeleton, pc) : NULL;
}

int dws_object_line(struct dws_object *object, uint64_t pc, const char **file, unsigned int *line)
{
	Dwarf_Die skeleton;
	Dwarf_Line *row = object_line_at(object, pc, &skeleton);
	int number;

	if (dwarf_lineno(row, &number) || number <= 0 || !(*file = dwarf_linesrc(row, NULL, NULL)))
		return -ENOENT;
	*line = (unsigned int)number;
	return 0;
}
