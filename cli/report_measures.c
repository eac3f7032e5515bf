// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The figures that all formats of a report derive from its sums and layouts. */
#include <string.h>

#include "cli/report.h"

struct measure measure_of_sum(const struct profile *profile, size_t event,
			      const struct dws_counts *part, const struct dws_counts *old_part)
{
	const struct dws_event_totals *old = old_part ? old_event_of(profile, event) : NULL;

	return (struct measure){ part, event_of(profile, event)->total, old ? old_part : NULL,
				 old ? old->total : NULL };
}

struct measure measure_in_event(const struct profile *profile, size_t event,
				const struct dws_sums *counts, const struct dws_sums *before)
{
	return measure_of_sum(profile, event, dws_sums_at(counts, event),
			      dws_sums_at(before, event));
}

struct measure measure_in_layout(const struct dws_layout *layout, size_t event,
				 const struct dws_sums *counts, const struct dws_sums *before)
{
	return (struct measure){ dws_sums_at(counts, event), dws_sums_at(layout->counts, event),
				 dws_sums_at(before, event),
				 before ? dws_sums_at(layout->before, event) : NULL };
}

void subtract_counts(struct dws_counts *from, const struct dws_counts *part)
{
	from->samples -= part->samples;
	from->weight -= part->weight;
	from->loads -= part->loads;
	from->stores -= part->stores;
	from->timed -= part->timed;
	from->latency -= part->latency;
	from->sourced -= part->sourced;
	from->misses -= part->misses;
	from->hitm -= part->hitm;
}

bool has_samples(const struct profile *profile, const struct dws_sums *counts)
{
	for (size_t i = 0; counts && i < profile->event_count; i++)
		if (dws_sums_at(counts, i)->samples)
			return true;
	return false;
}

const struct dws_layout *find_layout(const layout_vec *layouts, uint64_t type_id)
{
	vec_for_each(layout, layouts)
		if ((*layout)->type_id == type_id)
			return *layout;
	return NULL;
}

uint64_t hole_bits(const struct dws_layout *layout)
{
	uint64_t bits = 0;

	for (size_t i = 0; i < layout->field_count; i++)
		if (!layout->fields[i]->type && !layout->fields[i]->depth)
			bits += layout->fields[i]->bit_size ?: layout->fields[i]->size * 8;
	return bits;
}

double share_of_type(const struct dws_layout *layout, const struct dws_sums *counts, size_t event)
{
	return percent(dws_sums_at(counts, event)->weight,
		       dws_sums_at(layout->counts, event)->weight);
}

const struct dws_row *line_of(const struct dws_layout *layout, uint64_t line)
{
	for (size_t i = 0; i < layout->lines->count; i++)
		if (layout->lines->at[i]->cache_line == line && !is_spread(layout->lines->at[i]))
			return layout->lines->at[i];
	return NULL;
}

bool line_is_contended(const struct dws_layout *layout, uint64_t line)
{
	for (size_t i = 0; i < layout->lines->count; i++)
		if (layout->lines->at[i]->cache_line == line && layout->lines->at[i]->false_sharing)
			return true;
	return false;
}

bool spread_over(const struct dws_layout *layout, uint64_t line)
{
	for (size_t i = 0; i < layout->lines->count; i++) {
		const struct dws_row *row = layout->lines->at[i];

		if (is_spread(row) && row->cache_line <= line && line <= row->last_cache_line)
			return true;
	}
	return false;
}

static bool is_undecided(const struct dws_row *place)
{
	return place->member && strchr(place->member, '|');
}

static bool step_to_place(struct layout_walk *walk, const struct dws_row *const *place,
			  size_t index, unsigned int depth)
{
	static const struct dws_rows no_rows;

	walk->places = (struct dws_rows){ 1, place };
	walk->shared = (struct dws_field){
		.path = (*place)->member ?: WHOLE_LABEL,
		.type = is_undecided(*place) ? "(one of these)" : "(no one member)",
		.offset = (*place)->offset,
		.size = (*place)->end == DWS_NO_END ? 0 : (*place)->end - (*place)->offset,
		.depth = depth,
		.counts = (*place)->counts,
		.before = (*place)->before,
		.old_offset = (*place)->offset,
		.code = &no_rows,
		.places = &walk->places,
	};
	walk->field = &walk->shared;
	walk->index = index;
	return true;
}

/*
 * The places in a field follow that field. A place that belongs to the type itself comes before the
 * first field that it overlaps.
 */
bool layout_next(struct layout_walk *walk)
{
	const struct dws_layout *layout = walk->layout;
	const struct dws_field *last =
		walk->next_field ? layout->fields[walk->next_field - 1] : NULL;
	const struct dws_field *next =
		walk->next_field < layout->field_count ? layout->fields[walk->next_field] : NULL;

	while (last && walk->next_place < last->places->count) {
		const struct dws_row *const *place = &last->places->at[walk->next_place++];

		if (is_undecided(*place) || ((*place)->member && last->expanded))
			return step_to_place(walk, place, walk->next_field - 1, last->depth + 1);
	}
	if (layout->field_count && walk->next_own_place < layout->places->count &&
	    (!next || next->removed ||
	     (!next->depth &&
	      next->offset + next->size > layout->places->at[walk->next_own_place]->offset)))
		return step_to_place(walk, &layout->places->at[walk->next_own_place++],
				     layout->field_count, 0);
	if (!next)
		return false;
	walk->field = next;
	walk->index = walk->next_field++;
	walk->next_place = 0;
	return true;
}
