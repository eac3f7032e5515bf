// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Keeps the digests and the points of one file, and looks into a digest. */
#include "lib/digest/digest.h"

void digests_open(struct digests *digests, struct dws_object *object, bool sketches)
{
	*digests = (struct digests){ .object = object, .sketches = sketches };
}

static void free_digester(struct digester *digester)
{
	if (!digester)
		return;
	arena_free(&digester->arena);
	table_free(&digester->verdicts);
	rows_free(&digester->rows);
	inline_packer_free(&digester->packer);
	free(digester);
}

void digests_close(struct digests *digests)
{
	for (size_t i = 0; i < ARRAY_SIZE(digests->digesters); i++)
		free_digester(digests->digesters[i]);
	cold_parts_free(&digests->cold_parts);
	table_free(&digests->digest_table);
	table_free(&digests->point_table);
	vec_free(&digests->all);
	vec_free(&digests->points);
	vec_free(&digests->aliases);
	vec_free(&digests->consulted);
	arena_free(&digests->arena);
	*digests = (struct digests){};
}

struct point *point_of(struct digests *digests, uint64_t pc)
{
	struct point *point;

	pc &= ~(uint64_t)digests->object->image.arch->mode_bits;
	point = table_find(&digests->point_table, pc);
	if (point)
		return point;
	point = arena_new(&digests->arena, struct point, 1);
	if (!point || !vec_push(&digests->points, point))
		return NULL;
	point->landing.pc = pc;
	return table_put(&digests->point_table, pc, point) ? point : NULL;
}

struct digest *digest_of(struct digests *digests, uint64_t key)
{
	struct digest *digest = table_find(&digests->digest_table, key);

	if (digest)
		return digest;
	digest = arena_copy(&digests->arena, &(struct digest){ key, .number = digests->all.count },
			    sizeof(*digest));
	if (!digest || !vec_push(&digests->all, digest))
		return NULL;
	return table_put(&digests->digest_table, key, digest) ? digest : NULL;
}

struct access_list accesses_in(const struct digest *digest, struct range range)
{
	const struct access_list *all = &digest->accesses;
	size_t first = range.start ? vec_count_up_to(all, pc, range.start - 1) : 0, end = first;

	while (end < all->count && all->at[end].pc < range.end)
		end++;
	return (struct access_list){ first < end ? &all->at[first] : NULL, end - first };
}

bool digest_holds(const struct digest *digest, uint64_t pc)
{
	size_t after = vec_count_up_to(&digest->parts, start, pc);

	return after && pc < digest->parts.at[after - 1].end;
}
