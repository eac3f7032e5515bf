// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* An address space: disjoint windows on files, in address order. */
#include "lib/maps/maps.h"

#include <inttypes.h>
#include <string.h>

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
	if (!vec_reserve(&(*copy)->windows, maps->windows.count)) {
		dws_maps_free(*copy);
		*copy = NULL;
		return -ENOMEM;
	}
	vec_for_each(window, &maps->windows)
		(*copy)->windows.at[(*copy)->windows.count++] = *window;
	return 0;
}

void dws_maps_free(struct dws_maps *maps)
{
	if (!maps)
		return;
	vec_free(&maps->windows);
	free(maps);
}

/* Puts @added in place of all that it overlaps. There is room for two more windows. */
static void overlay(struct dws_maps *maps, struct window added)
{
	size_t from = added.first ? vec_count_up_to(&maps->windows, last, added.first - 1) : 0;
	size_t to = vec_count_up_to(&maps->windows, first, added.last);
	struct window *windows = maps->windows.at, pieces[3];
	size_t count = 0;

	if (from < to && windows[from].first < added.first) {
		pieces[count] = windows[from];
		pieces[count++].last = added.first - 1;
	}
	pieces[count++] = added;
	if (from < to && windows[to - 1].last > added.last) {
		struct window tail = windows[to - 1];

		tail.offset += added.last + 1 - tail.first;
		tail.first = added.last + 1;
		pieces[count++] = tail;
	}
	memmove(windows + from + count, windows + to,
		(maps->windows.count - to) * sizeof(*windows));
	memcpy(windows + from, pieces, count * sizeof(*windows));
	maps->windows.count += count - (to - from);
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
	if (!window.file || !vec_reserve(&maps->windows, maps->windows.count + 2))
		return fail(error, -ENOMEM, "out of memory");
	overlay(maps, window);
	return 0;
}

const struct window *maps_window(const struct dws_maps *maps, uint64_t address)
{
	size_t count = vec_count_up_to(&maps->windows, first, address);

	return count && address <= maps->windows.at[count - 1].last ? &maps->windows.at[count - 1] :
								      NULL;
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

int dws_maps_inlined(struct dws_maps *maps, uint64_t address, const char *const **list,
		     size_t *count)
{
	struct dws_object *object = NULL;
	struct place place;
	int result = maps_place(maps, address, &place);

	*list = NULL;
	*count = 0;
	if (!result)
		result = file_object(place.file, maps->files, &object);
	if (object)
		result = object_inlined(object, place.address, list, count);
	return result == -ENOMEM ? result : 0;
}
