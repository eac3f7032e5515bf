/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* How far a mistyped name is from a real one, for suggestions. */
#ifndef UTIL_DISTANCE_H
#define UTIL_DISTANCE_H

#include <stdbool.h>
#include <string.h>

#define DISTANCE_MAX_NAME 255

static inline size_t distance_min(size_t a, size_t b)
{
	return a < b ? a : b;
}

/* The fewest edits that turn @typed into @name, or into any part of it. A long name is cut. */
static inline size_t edit_distance(const char *typed, const char *name, bool any_part)
{
	size_t length = strnlen(name, DISTANCE_MAX_NAME), row[DISTANCE_MAX_NAME + 1] = { 0 }, best;

	for (size_t i = 0; !any_part && i <= length; i++)
		row[i] = i;
	for (; *typed; typed++) {
		size_t diagonal = row[0]++;

		for (size_t i = 1; i <= length; i++) {
			size_t replaced = diagonal + (*typed != name[i - 1]);

			diagonal = row[i];
			row[i] = distance_min(replaced, distance_min(row[i], row[i - 1]) + 1);
		}
	}
	best = row[length];
	for (size_t i = 0; any_part && i < length; i++)
		best = distance_min(best, row[i]);
	return best;
}

#endif
