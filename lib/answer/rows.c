// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Turns fits into the public answers, and stores each text and answer once. */
#include "lib/answer/rows.h"

#include <string.h>

/* A vector register's worth of one-bit fields. Any further members of a span are left out. */
#define MAX_MEMBERS 128

struct stored_text {
	uint64_t key;
	char text[];
};

struct stored_answer {
	uint64_t key;
	const struct dws_answer *self; /* the list of answers of a typed access */
	struct dws_answer answer;
	const struct dws_type *type;
	const char *members[];
};

/* A few things are asked for again and again. Each has one slot, which it takes from any other. */
static struct recent *recent_slot(struct rows *rows, uint64_t key)
{
	return &rows->recent[key % ARRAY_SIZE(rows->recent)];
}

const char *rows_text(struct rows *rows, const char *text)
{
	struct stored_text *stored;
	uint64_t key;

	if (!text)
		return NULL;
	key = hash_text(HASH_START, text);
	stored = table_find(&rows->texts, key);
	if (stored)
		return stored->text;
	stored = arena_alloc(&rows->arena, 1, sizeof(*stored) + strlen(text) + 1);
	if (!stored)
		return NULL;
	stored->key = key;
	memcpy(stored->text, text, strlen(text));
	rows->arena.failed |= !table_add(&rows->texts, &stored->key);
	return stored->text;
}

const char *rows_name(struct rows *rows, const char *name)
{
	uint64_t key = hash_number(0, (uintptr_t)name);
	struct recent *recent = recent_slot(rows, key);

	if (recent->key != key)
		*recent = (struct recent){ key, .text = rows_text(rows, name) };
	return recent->text;
}

struct member_list {
	struct rows *rows;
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
	stored = *text ? rows_text(list->rows, text) : NULL;
	if (!stored || list->count == MAX_MEMBERS)
		return;
	for (size_t i = 0; i < list->count; i++)
		if (list->at[i] == stored)
			return;
	list->at[list->count++] = stored;
	list->hash = hash_number(list->hash, (uintptr_t)stored);
}

static const struct stored_answer *store_answer(struct rows *rows, const struct fit *fit,
						uint32_t size)
{
	const char *type = rows_name(rows, type_name(fit->type));
	uint64_t id = type_id(fit->type);
	struct stored_answer *stored;
	struct member_list list;

	list.rows = rows;
	list.hash = hash_number(hash_number(id, (uintptr_t)type), fit->offset);
	list.count = 0;
	layout_members(fit, size, add_member, &list);
	stored = table_find(&rows->answers, list.hash);
	if (stored || !type)
		return stored;
	stored = arena_alloc(&rows->arena, 1, sizeof(*stored) + list.count * sizeof(*list.at));
	if (!stored)
		return NULL;
	stored->key = list.hash;
	stored->self = &stored->answer;
	stored->answer = (struct dws_answer){ type, fit->offset, list.count, stored->members, id };
	stored->type = fit->type;
	memcpy(stored->members, list.at, list.count * sizeof(*list.at));
	rows->arena.failed |= !table_add(&rows->answers, &stored->key);
	return stored;
}

static const struct stored_answer *answer_of(struct rows *rows, const struct fit *fit,
					     uint32_t size)
{
	uint64_t key = hash_number(hash_number(0, (uintptr_t)fit->type), fit->offset);
	struct recent *recent;

	key = hash_number(hash_number(key, fit->leaf_offset), fit->mask);
	key = hash_number(key, (uint64_t)size << 1 | fit->leaf_repeats);
	key = hash_number(key, (uintptr_t)fit->leaf);
	for (unsigned int i = 0; i < fit->path.depth; i++)
		key = hash_number(key, (uintptr_t)fit->path.steps[i]);
	recent = recent_slot(rows, key);
	if (recent->key != key)
		*recent = (struct recent){ key, .answer = store_answer(rows, fit, size) };
	return recent->answer;
}

void rows_answer(struct rows *rows, struct row *row, const struct fits *fits)
{
	const struct dws_answer *distinct[MAX_FITS];
	size_t count = 0;

	for (size_t i = 0; i < fits->count; i++) {
		const struct stored_answer *stored = answer_of(rows, &fits->at[i], row->size);
		size_t seen = 0;

		if (!stored)
			return;
		while (seen < count && distinct[seen] != stored->self)
			seen++;
		if (seen == count)
			distinct[count++] = stored->self;
		row->answers = &stored->self;
	}
	if (count > 1)
		row->answers = arena_copy(&rows->arena, distinct, count * sizeof(*distinct));
	row->answer_count = (uint8_t)count;
}

const struct dws_type *answer_type(const struct dws_answer *answer)
{
	const char *stored = (const char *)answer - offsetof(struct stored_answer, answer);

	return ((const struct stored_answer *)stored)->type;
}

void rows_forget_types(struct rows *rows)
{
	memset(rows->recent, 0, sizeof(rows->recent));
}

void rows_clear(struct rows *rows)
{
	if (rows->explain || rows->arena.failed)
		rows_free(rows);
	rows->list.count = 0;
}

void rows_free(struct rows *rows)
{
	rows_forget_types(rows);
	vec_free(&rows->list);
	table_free(&rows->texts);
	table_free(&rows->answers);
	arena_free(&rows->arena);
	rows->arena.failed = false;
}
