// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* An address space: disjoint ranges in address order, each a window on a file. */
#include "lib/maps/maps.h"

#include <inttypes.h>
#include <string.h>

#include "lib/api.h"

struct range {
	uint64_t first;
	uint64_t last; /* included, as a mapping may end at the top of the address space */
	uint64_t offset;
	struct mapped_file *file;
};

struct dws_maps {
	struct dws_files *files;
	VEC(struct range) ranges;
};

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
	for (size_t i = 0; i < maps->ranges.count; i++) {
		if (!vec_push(&(*copy)->ranges, maps->ranges.at[i])) {
			dws_maps_free(*copy);
			*copy = NULL;
			return -ENOMEM;
		}
	}
	return 0;
}

void dws_maps_free(struct dws_maps *maps)
{
	if (!maps)
		return;
	vec_free(&maps->ranges);
	free(maps);
}

/* Puts @added in place of all that it overlaps. There is room for two more ranges. */
static void overlay(struct dws_maps *maps, struct range added)
{
	size_t from = added.first ? vec_count_up_to(&maps->ranges, last, added.first - 1) : 0;
	size_t to = vec_count_up_to(&maps->ranges, first, added.last);
	struct range *ranges = maps->ranges.at, pieces[3];
	size_t count = 0;

	if (from < to && ranges[from].first < added.first) {
		pieces[count] = ranges[from];
		pieces[count++].last = added.first - 1;
	}
	pieces[count++] = added;
	if (from < to && ranges[to - 1].last > added.last) {
		struct range tail = ranges[to - 1];

		tail.offset += added.last + 1 - tail.first;
		tail.first = added.last + 1;
		pieces[count++] = tail;
	}
	memmove(ranges + from + count, ranges + to, (maps->ranges.count - to) * sizeof(*ranges));
	memcpy(ranges + from, pieces, count * sizeof(*ranges));
	maps->ranges.count += count - (to - from);
}

int dws_maps_add(struct dws_maps *maps, const struct dws_mapping *mapping, struct dws_error *error)
{
	struct dws_mapping ours;
	struct range range;

	if (sized_in(&ours, sizeof(ours), mapping))
		return fail(error, -EINVAL,
			    "struct dws_mapping has a wrong size or unknown fields");
	range = (struct range){ ours.start, ours.start + ours.length - 1, ours.offset, NULL };
	if (!ours.length || range.last < range.first)
		return fail(error, -EINVAL,
			    "%s: cannot be mapped at %#" PRIx64 " for %#" PRIx64 " bytes",
			    ours.path ? ours.path : "//anon", ours.start, ours.length);
	range.file = files_get(maps->files, &ours);
	if (!range.file || !vec_reserve(&maps->ranges, maps->ranges.count + 2))
		return fail(error, -ENOMEM, "out of memory");
	overlay(maps, range);
	return 0;
}

static const struct range *range_at(const struct dws_maps *maps, uint64_t address)
{
	size_t count = vec_count_up_to(&maps->ranges, first, address);

	return count && address <= maps->ranges.at[count - 1].last ? &maps->ranges.at[count - 1] :
								     NULL;
}

bool maps_has(const struct dws_maps *maps, uint64_t address)
{
	return range_at(maps, address);
}

int maps_place(struct dws_maps *maps, uint64_t address, struct place *place)
{
	const struct range *range = range_at(maps, address);
	int result;

	*place = (struct place){};
	if (!range)
		return -ENOENT;
	place->file = range->file;
	result = file_read(range->file, maps->files);
	if (result)
		return result;
	if (!file_address(range->file, range->offset + (address - range->first), &place->address))
		return -ENOEXEC;
	return 0;
}

int dws_maps_locate(struct dws_maps *maps, uint64_t address, struct dws_location *location)
{
	const struct file_symbol *symbol = NULL;
	struct dws_location ours = {};
	struct place place;
	int result = maps_place(maps, address, &place);

	if (!result)
		result = file_symbol(place.file, place.address, &symbol);
	ours.object = place.file ? place.file->path : NULL;
	ours.elf_address = place.address;
	if (symbol) {
		ours.symbol = symbol->pretty;
		ours.symbol_offset = place.address - symbol->start;
	}
	return sized_out(location, &ours, sizeof(ours)) ? -EINVAL : result;
}
