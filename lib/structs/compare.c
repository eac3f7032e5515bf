// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Chooses and orders the pairs of structs to show, and finds the members that differ in each. */
#include "lib/api.h"
#include "lib/object/name_search.h"
#include "lib/structs/structs.h"

struct comparison {
	struct arena arena; /* for one pair */
	struct dws_struct_change change;
	const struct dws_member_change **members;
};

static const struct shape *either(const struct pair *pair)
{
	return pair->after ?: pair->before;
}

static bool member_differs(const struct dws_struct_member *a, const struct dws_struct_member *b)
{
	return a->offset != b->offset || a->bit_offset != b->bit_offset ||
	       a->bit_size != b->bit_size || (a->knows_size && b->knows_size && a->size != b->size);
}

static void add_member(struct comparison *comparison, const struct dws_struct_member *before,
		       const struct dws_struct_member *after)
{
	struct dws_member_change change = { before, after };

	comparison->members[comparison->change.member_count++] =
		arena_copy(&comparison->arena, &change, sizeof(change));
}

/* Members may share a path, as Rust's variants and clang's captures do. They pair up in order. */
static uint64_t unused_key(struct table *used, const struct dws_struct_member *member)
{
	uint64_t key = hash_string(HASH_START, member->path);

	while (table_find(used, key))
		key++;
	table_put(used, key, member);
	return key;
}

static void compare_members(struct comparison *comparison, const struct shape *before,
			    const struct shape *after)
{
	struct arena *arena = &comparison->arena;
	struct table olds = { .arena = arena }, news = { .arena = arena };
	bool *stays = arena_new(arena, bool, before->member_count + 1);

	comparison->change.members = comparison->members =
		arena_new(arena, const struct dws_member_change *,
			  before->member_count + after->member_count + 1);
	if (!stays || !comparison->members)
		return;
	for (size_t i = 0; i < before->member_count; i++)
		unused_key(&olds, &before->members[i]);
	for (size_t i = 0; i < after->member_count; i++) {
		const struct dws_struct_member *member = &after->members[i];
		const struct dws_struct_member *old = table_find(&olds, unused_key(&news, member));

		if (old)
			stays[old - before->members] = true;
		if (!old || member_differs(old, member))
			add_member(comparison, old, member);
	}
	for (size_t i = 0; i < before->member_count; i++)
		if (!stays[i])
			add_member(comparison, &before->members[i], NULL);
}

static void compare_pair(struct comparison *comparison, const struct pair *pair)
{
	struct dws_struct_change *change = &comparison->change;

	arena_reset(&comparison->arena);
	*change = (struct dws_struct_change){ .before = pair->before ? &pair->before->whole : NULL,
					      .after = pair->after ? &pair->after->whole : NULL,
					      .unit = pair->unit };
	if (!pair->before || !pair->after)
		return;
	compare_members(comparison, pair->before, pair->after);
	change->differs = change->member_count || change->before->size != change->after->size;
}

static void offer_names(struct name_search *search, const struct dws_structs *structs)
{
	struct name_match match;

	vec_for_each(shape, &structs->shapes)
		if (name_search_type(search, (*shape)->whole.name, &match))
			name_search_add(search, match, (*shape)->name_hash);
	vec_for_each(alias, &structs->aliases)
		if (name_search_type(search, alias->name, &match))
			name_search_add(search, match, alias->name_hash);
}

static bool is_found(const struct name_search *search, const struct pair *pair)
{
	vec_for_each(match, &search->matches)
		if (match->key == either(pair)->name_hash)
			return true;
	return false;
}

static int keep_named(pair_vec *pairs, const struct dws_structs *before,
		      const struct dws_structs *after, const char *name, struct dws_error *error)
{
	struct name_search search cleanup(name_search_free);
	size_t kept = 0;
	int status;

	name_search_start(&search, name, SEARCH_PARTS);
	offer_names(&search, before);
	offer_names(&search, after);
	status = name_search_finish(&search, error);
	vec_for_each(pair, pairs)
		if (is_found(&search, pair))
			pairs->at[kept++] = *pair;
	pairs->count = kept;
	if (status == -ENOENT || (!status && !kept))
		return fail(error, -ENOENT, "neither build defines a struct called '%s'", name);
	return status;
}

static void drop_equal(pair_vec *pairs)
{
	size_t kept = 0;

	vec_for_each(pair, pairs)
		if (!pair->before || !pair->after || pair->before->form != pair->after->form)
			pairs->at[kept++] = *pair;
	pairs->count = kept;
}

/* Added structs sort after all that have a counterpart, and removed structs sort last. */
static int64_t growth(const struct pair *pair)
{
	if (!pair->before || !pair->after)
		return INT64_MIN + !pair->before;
	return (int64_t)pair->after->whole.size - (int64_t)pair->before->whole.size;
}

static int by_growth(const void *left, const void *right)
{
	const struct shape *a = either(left), *b = either(right);

	return compare(growth(right), growth(left))					      ?:
		       strcmp(without_keyword(a->whole.name), without_keyword(b->whole.name)) ?:
		       strcmp(a->whole.unit, b->whole.unit)				      ?:
		       compare(a->line, b->line)					      ?:
		       compare(a->form, b->form);
}

int dws_structs_compare(const struct dws_structs *before, const struct dws_structs *after,
			const char *name, dws_struct_change_fn *visit, void *context,
			struct dws_error *error)
{
	struct comparison comparison = { 0 };
	const struct dws_struct_change *change = &comparison.change;
	pair_vec pairs = { 0 };
	int status = 0;

	if (!pair_structs(before, after, &pairs))
		status = fail(error, -ENOMEM, "out of memory");
	else if (name)
		status = keep_named(&pairs, before, after, name, error);
	else
		drop_equal(&pairs);
	vec_sort(&pairs, by_growth);
	for (size_t i = 0; i < pairs.count && !status; i++) {
		compare_pair(&comparison, &pairs.at[i]);
		if (comparison.arena.failed)
			status = fail(error, -ENOMEM, "out of memory");
		else if (name || change->differs || !change->before || !change->after)
			status = visit(change, context);
	}
	arena_free(&comparison.arena);
	vec_free(&pairs);
	return status;
}
