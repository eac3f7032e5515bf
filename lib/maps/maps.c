// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* An address space: disjoint windows on files, in address order. */
#include "lib/maps/maps.h"

#include <inttypes.h>

#include "lib/api.h"
#include "lib/object/inlined.h"

int dws_maps_new(struct dws_files *files, struct dws_maps **maps)
{
	*maps = calloc(1, sizeof(**maps));
	if (!*maps)
		return -ENOMEM;
	(*maps)->files = files;
	return 0;
}

int dws_maps_copy(const struct dws_maps *maps, struct dws_maps **copy)
{
	if (dws_maps_new(maps->files, copy))
		return -ENOMEM;
	(*copy)->windows = tree_copy(&maps->windows);
	return 0;
}

void dws_maps_free(struct dws_maps *maps)
{
	if (!maps)
		return;
	tree_free(&maps->windows);
	free(maps);
}

/* Puts @added in place of all that it overlaps. False when memory runs out. */
static bool overlay(struct dws_maps *maps, struct window added)
{
	const struct window *head = maps_window(maps, added.first);
	const struct window *tail = maps_window(maps, added.last);
	struct window pieces[3];
	size_t count = 0;

	if (head && head->first < added.first) {
		pieces[count] = *head;
		pieces[count++].last = added.first - 1;
	}
	pieces[count++] = added;
	if (tail && tail->last > added.last) {
		pieces[count] = *tail;
		pieces[count].first = added.last + 1;
		pieces[count++].offset = window_offset(tail, added.last + 1);
	}
	return tree_replace(&maps->windows, pieces->first, added.last, pieces, count,
			    sizeof(*pieces));
}

int dws_maps_add(struct dws_maps *maps, const struct dws_mapping *mapping, struct dws_error *error)
{
	struct dws_mapping ours;
	struct window window;

	if (sized_in(&ours, sizeof(ours), mapping))
		return fail(error, -EINVAL,
			    "struct dws_mapping has a wrong size or unknown fields");
	if (ours.flags & ~(uint64_t)(DWS_MAPPING_DATA | DWS_MAPPING_MISSING))
		return fail(error, -EINVAL, "struct dws_mapping has unknown flags");
	window = (struct window){ ours.start, ours.start + ours.length - 1, ours.offset, NULL,
				  (unsigned int)ours.flags };
	if (!ours.length || window.last < window.first)
		return fail(error, -EINVAL,
			    "%s: cannot be mapped at %#" PRIx64 " for %#" PRIx64 " bytes",
			    ours.path ? ours.path : "//anon", ours.start, ours.length);
	window.file = files_get(maps->files, &ours);
	if (!window.file || !overlay(maps, window))
		return fail(error, -ENOMEM, "out of memory");
	return 0;
}

const struct window *maps_window(const struct dws_maps *maps, uint64_t address)
{
	const struct window *window = tree_floor(&maps->windows, address);

	return window && address <= window->last ? window : NULL;
}

/* Fails with -ENOENT (@place->file is NULL), -ENOEXEC (only @place->file is set) or -ENOMEM. */
static int maps_place(struct dws_maps *maps, uint64_t address, struct place *place)
{
	const struct window *window = maps_window(maps, address);
	int result;

	*place = (struct place){};
	if (!window)
		return -ENOENT;
	place->file = window->file;
	result = file_read(window->file, maps->files);
	if (result)
		return result;
	if (!file_address(window->file, window_offset(window, address), &place->address))
		return -ENOEXEC;
	return 0;
}

int dws_maps_locate(struct dws_maps *maps, uint64_t address, struct dws_location *location)
{
	struct function function = {};
	struct dws_location ours = {};
	struct place place;
	int result = maps_place(maps, address, &place);

	if (!result)
		result = file_function(place.file, place.address, &function);
	ours.object = place.file ? place.file->path : NULL;
	ours.elf_address = place.address;
	ours.symbol = function.name;
	ours.symbol_offset = function.name ? place.address - function.start : 0;
	return sized_out(location, &ours, sizeof(ours)) ? -EINVAL : result;
}

int maps_chain(struct dws_maps *maps, uint64_t address, bool with_lines,
	       struct inline_chain **chain)
{
	struct dws_object *object = NULL;
	struct place place;
	int result = maps_place(maps, address, &place);

	*chain = NULL;
	if (!result)
		result = file_object(place.file, maps->files, &object);
	if (object && (!(*chain = object_chain(object, place.address, NULL)) ||
		       (with_lines && !chain_find_lines(object, *chain))))
		return -ENOMEM;
	return result == -ENOMEM ? result : 0;
}

int dws_maps_inlined(struct dws_maps *maps, uint64_t address, const char *const **list,
		     size_t *count)
{
	struct inline_chain *chain;
	int result = maps_chain(maps, address, false, &chain);

	*list = chain ? chain->names : NULL;
	*count = chain ? chain->count : 0;
	return result;
}
