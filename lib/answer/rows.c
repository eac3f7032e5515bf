// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Turns fits into the public answers, and stores each text and answer once. */
#include "lib/answer/rows.h"

#include <string.h>

#include "lib/typedb/name.h"

/* A vector register's worth of one-bit fields. Any further members of a span are left out. */
#define MAX_MEMBERS 128

struct stored_answer {
	uint64_t key;
	uint64_t wording; /* Answers with the same text share this hash, even across types. */
	const struct dws_answer *self; /* the list of answers of a typed access */
	struct dws_answer answer;
	const struct type *type;
	const char *members[];
};

static const char *store_text(struct answer_store *store, const char *text)
{
	uint64_t key = hash_string(HASH_START, text);
	const char *stored = table_find(&store->texts, key);

	if (!stored && (stored = arena_copy(&store->arena, text, strlen(text) + 1)))
		store->arena.failed |= !table_put(&store->texts, key, stored);
	return stored;
}

const char *store_name(struct answer_store *store, const char *name)
{
	size_t slot = hash_number(0, (uintptr_t)name) % ARRAY_SIZE(store->recent_names);

	if (name && store->recent_names[slot].name != name) {
		store->recent_names[slot].name = name;
		store->recent_names[slot].stored = store_text(store, name);
	}
	return name ? store->recent_names[slot].stored : NULL;
}

struct type_name {
	const char *text;
	uint64_t hash;
};

/* Returns NULL when memory runs out. */
static const struct type_name *name_of(struct answer_store *store, const struct type *type)
{
	struct type_name *name = table_find(&store->type_names, type->id);

	if (name || !(name = arena_new(&store->arena, struct type_name, 1)))
		return name;
	name->text = spell_type(&store->arena, type);
	if (!name->text)
		return NULL;
	name->hash = hash_string(type_public_id(type), name->text);
	store->arena.failed |= !table_put(&store->type_names, type->id, name);
	return name;
}

struct member_list {
	struct answer_store *store;
	uint64_t hash;
	size_t count;
	const char *at[MAX_MEMBERS];
};

static void add_member(const struct path *path, void *context)
{
	struct member_list *list = context;
	char text[MAX_PATH_TEXT];
	const char *stored;

	path_text(path, text);
	stored = *text ? store_text(list->store, text) : NULL;
	if (!stored || list->count == MAX_MEMBERS)
		return;
	for (size_t i = 0; i < list->count; i++)
		if (list->at[i] == stored)
			return;
	list->at[list->count++] = stored;
	list->hash = hash_number(list->hash, (uintptr_t)stored);
}

static const struct stored_answer *store_answer(struct answer_store *store, const struct fit *fit,
						uint32_t size)
{
	const struct type_name *name = name_of(store, fit->type);
	struct stored_answer *stored;
	struct member_list list;
	uint64_t key;

	if (!name)
		return NULL;
	list.store = store;
	list.hash = hash_number(name->hash, fit->offset);
	list.count = 0;
	layout_members(fit, size, add_member, &list);
	key = hash_number(list.hash, fit->type->id);
	stored = table_find(&store->answers, key);
	if (stored)
		return stored;
	stored = arena_alloc(&store->arena, 1, sizeof(*stored) + list.count * sizeof(*list.at));
	if (!stored)
		return NULL;
	stored->key = key;
	stored->wording = list.hash;
	stored->self = &stored->answer;
	stored->answer = (struct dws_answer){ name->text, fit->offset, list.count, stored->members,
					      type_public_id(fit->type) };
	stored->type = fit->type;
	memcpy(stored->members, list.at, list.count * sizeof(*list.at));
	store->arena.failed |= !table_add(&store->answers, &stored->key);
	return stored;
}

static const struct stored_answer *answer_of(struct answer_store *store, const struct fit *fit,
					     uint32_t size)
{
	uint64_t key = hash_number(hash_number(0, (uintptr_t)fit->type), fit->offset);
	const struct stored_answer *stored;

	key = hash_number(hash_number(key, fit->leaf_offset), fit->mask);
	key = hash_number(key, (uint64_t)size << 1 | fit->leaf_repeats);
	key = hash_number(key, (uintptr_t)fit->leaf);
	for (unsigned int i = 0; i < fit->path.depth; i++)
		key = hash_number(key, (uintptr_t)fit->path.steps[i]);
	stored = table_find(&store->fits, key);
	if (!stored && (stored = store_answer(store, fit, size)))
		store->arena.failed |= !table_put(&store->fits, key, stored);
	return stored;
}

void store_answers(struct answer_store *store, struct row *row, const struct fits *fits)
{
	const struct dws_answer *distinct[MAX_FITS];
	uint64_t wordings[MAX_FITS];
	size_t count = 0;

	for (size_t i = 0; i < fits->count; i++) {
		const struct stored_answer *stored = answer_of(store, &fits->at[i], row->size);
		size_t seen = 0;

		if (!stored)
			return;
		while (seen < count && wordings[seen] != stored->wording)
			seen++;
		if (seen < count)
			continue;
		wordings[count] = stored->wording;
		distinct[count++] = stored->self;
		row->answers = &stored->self;
	}
	if (count > 1)
		row->answers = arena_copy(&store->arena, distinct, count * sizeof(*distinct));
	row->answer_count = (uint8_t)count;
}

const struct type *answer_type(const struct dws_answer *answer)
{
	const char *stored = (const char *)answer - offsetof(struct stored_answer, answer);

	return ((const struct stored_answer *)stored)->type;
}

void store_free(struct answer_store *store)
{
	table_free(&store->texts);
	table_free(&store->answers);
	table_free(&store->type_names);
	table_free(&store->fits);
	table_free(&store->sources);
	arena_free(&store->arena);
}

void rows_cut(row_vec *rows, size_t first)
{
	for (; rows->count > first; rows->count--)
		if (rows->at[rows->count - 1].explanation)
			free(rows->at[rows->count - 1].explanation);
}

void rows_free(row_vec *rows)
{
	rows_cut(rows, 0);
	vec_free(rows);
}
