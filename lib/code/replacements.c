// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * The code that a kernel's alternatives patch in lies outside any function, and has no debug info.
 * It is analysed as a part of the function that it patches, from the state at the patched site.
 */
#include "lib/code/code.h"

bool routine_or_replacement_at(struct debug *debug, const struct kernel_edges *edges, uint64_t pc,
			       struct routine *routine)
{
	size_t after = vec_count_up_to(&edges->replacements, start, pc);
	const struct replacement *last = after ? &edges->replacements.at[after - 1] : NULL;
	struct range *part = &routine->part;
	struct routine owner;
	bool overruns;

	if (!routine_at(debug, pc, routine))
		return false;
	if (routine->die.distance)
		return true;
	/* A replacement that runs into another symbol is not believed: see add_replacement(). */
	overruns = last && (last->start < part->start || last->end > part->end);
	if (after < edges->replacements.count)
		part->end = min(part->end, edges->replacements.at[after].start);
	if (overruns) {
		part->start = max(part->start, last->start);
	} else if (last && pc >= last->end) {
		part->start = max(part->start, last->end);
	} else if (last) {
		*part = (struct range){ last->start, last->end };
		if (routine_at(debug, last->site, &owner) && owner.die.distance)
			routine->die = owner.die;
	}
	return true;
}

static int by_start(const void *left, const void *right)
{
	const struct range *a = left, *b = right;

	return compare(a->start, b->start);
}

static void add_replacement(struct code *code, struct debug *debug,
			    const struct replacement *replacement)
{
	struct routine there;

	if (routine_at(debug, replacement->start, &there) && !there.die.distance &&
	    replacement->end <= there.part.end)
		push_or_fail(code->budget, &code->replacements, *replacement);
}

void code_add_replacements(struct code *code, struct debug *debug)
{
	const struct kernel_edges *edges = code->kernel_edges;

	if (!edges->sites.count)
		return;
	vec_for_each(part, &code->parts)
		for (size_t i = vec_count_up_to(&edges->sites, site, part->end - 1);
		     i > 0 && edges->sites.at[i - 1].site >= part->start; i--)
			add_replacement(code, debug, &edges->sites.at[i - 1]);
	vec_for_each(replacement, &code->replacements)
		push_or_fail(code->budget, &code->parts,
			     (struct range){ replacement->start, replacement->end });
	vec_sort(&code->parts, by_start);
}
