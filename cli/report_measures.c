// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The figures that all formats of a report derive from its sums and layouts. */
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

uint64_t hole_bits(const struct dws_layout *layout)
{
	uint64_t bits = 0;

	for (size_t i = 0; i < layout->field_count; i++)
		if (!layout->fields[i]->type && !layout->fields[i]->depth)
			bits += layout->fields[i]->bit_size ?: layout->fields[i]->size * 8;
	return bits;
}

const struct dws_row *line_of(const struct dws_layout *layout, uint64_t line)
{
	for (size_t i = 0; i < layout->lines->count; i++)
		if (layout->lines->at[i]->cache_line == line)
			return layout->lines->at[i];
	return NULL;
}

bool line_is_contended(const struct dws_layout *layout, uint64_t line)
{
	const struct dws_row *row = line_of(layout, line);

	return row && row->false_sharing;
}
