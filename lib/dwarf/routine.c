// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Finds the routine around an address, and all of its parts. */
#include "lib/dwarf/routine.h"

#include <string.h>

#include "lib/dwarf/attributes.h"

#define MAX_FOLDED_UNITS 4

/* Narrows @range so that @boundary is not inside it, keeping the side that has @pc. */
static void cut_at(struct range *range, uint64_t boundary, uint64_t pc)
{
	if (boundary <= pc)
		range->start = max(range->start, boundary);
	else
		range->end = min(range->end, boundary);
}

/*
 * Narrows @range to the symbol, or the gap between symbols, that has @pc. A label inside a symbol
 * with a size is no boundary.
 */
static void cut_at_symbols(const struct image *image, struct range *range, uint64_t pc)
{
	const struct symbol *holder = image_symbol_at(image, pc);
	size_t after = vec_count_up_to(&image->symbols, address, pc);

	if (holder) {
		cut_at(range, holder->address, pc);
		cut_at(range, holder->address + holder->size, pc);
		return;
	}
	if (after < image->symbols.count)
		cut_at(range, image->symbols.at[after].address, pc);
	if (after) {
		const struct symbol *before = &image->symbols.at[after - 1];

		cut_at(range, before->address, pc);
		holder = image_symbol_at(image, before->address);
		if (holder)
			cut_at(range, holder->address + holder->size, pc);
	}
}

static const char *name_of(struct debug *debug, struct die_ref function)
{
	struct entry entry;

	return (entry_read_ref(debug, function, &entry) ? entry_symbol_name(&entry) : NULL) ?: "";
}

static bool has_other_function(struct debug *debug, uint32_t unit, const struct function_part *part)
{
	const struct contents *contents = unit_contents(debug, unit);

	for (size_t i = vec_count_up_to(&contents->functions, start, part->start);
	     i > 0 && contents->functions.at[i - 1].start == part->start; i--) {
		const struct function_part *other = &contents->functions.at[i - 1];

		if (other != part &&
		    strcmp(name_of(debug, other->die), name_of(debug, part->die)) != 0)
			return true;
	}
	return false;
}

/*
 * After a linker has folded identical functions, several DIEs describe the same code, and the
 * variables of none of them can be trusted.
 */
static bool is_folded(struct debug *debug, const struct function_part *part)
{
	const struct index *index = debug->index;
	size_t after = vec_count_up_to(&index->ranges, start, part->start);

	/* An inline function is in many units, so only the first few are checked. */
	for (size_t i = after; i > 0 && after - i < MAX_FOLDED_UNITS; i--) {
		const struct unit_range *range = &index->ranges.at[i - 1];

		if (i < after && range->start != part->start)
			break;
		if (has_other_function(debug, range->unit, part))
			return true;
	}
	return false;
}

bool routine_at(struct debug *debug, uint64_t pc, struct routine *routine)
{
	const struct section *section = image_section_at(debug->image, pc);
	const struct contents *contents;
	struct range *range = &routine->part;
	size_t after;

	if (!section || !section->code)
		return false;
	routine->die = (struct die_ref){ .unit = index_unit_at(debug->index, pc, range) };
	contents = unit_contents(debug, routine->die.unit);
	after = vec_count_up_to(&contents->functions, start, pc);
	if (after) {
		const struct function_part *before = &contents->functions.at[after - 1];

		if (pc < before->end) {
			*routine = (struct routine){ { before->start, before->end }, before->die };
			if (is_folded(debug, before))
				routine->die.distance = 0;
			return true;
		}
		cut_at(range, before->end, pc);
	}
	if (after < contents->functions.count)
		cut_at(range, contents->functions.at[after].start, pc);
	cut_at(range, section->address, pc);
	cut_at(range, section->address + section->size, pc);
	cut_at_symbols(debug->image, range, pc);
	return true;
}

static int by_start(const void *left, const void *right)
{
	const struct range *a = left, *b = right;

	return compare(a->start, b->start) ?: compare(b->end, a->end);
}

static void drop_overlaps(range_vec *parts)
{
	size_t kept = 0;

	vec_sort(parts, by_start);
	vec_for_each(part, parts)
		if (!kept || part->start >= parts->at[kept - 1].end)
			parts->at[kept++] = *part;
	parts->count = kept;
}

/* Compilers list the hot part, which has the entry, first. */
bool routine_parts(struct debug *debug, const struct routine *routine, range_vec *parts,
		   uint64_t *entry)
{
	struct range part;
	struct entry function;
	Dwarf_Addr base;

	parts->count = 0;
	if (entry_read_ref(debug, routine->die, &function))
		for (ptrdiff_t at = 0; (at = entry_ranges(&function, at, &base, &part)) > 0;) {
			part = without_mode(debug->image, part);
			if (is_live_code(debug->image, part.start, part.end) &&
			    !vec_push(parts, part))
				return false;
		}
	if (!parts->count && !vec_push(parts, routine->part))
		return false;
	*entry = parts->at[0].start;
	drop_overlaps(parts);
	return true;
}
