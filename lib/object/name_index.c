// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Chains the symbols by the hash of their stems. Building the index costs less than
 * one full search.
 */
#include "lib/object/name_index.h"

#include <string.h>

#include "util/table.h"

/* Names are not stored in symbol order, so each is prefetched this many symbols early. */
#define FETCH_AHEAD 8
/* This many linear scans for an exact name cost as much as filling the index. */
#define MAX_SCANS 3

static size_t stem_length(const char *name)
{
	return strcspn(name, ".:< (");
}

/* Hashes eight bytes at a time, which is several times as fast as hash_text(). */
static size_t chain_of_stem(const struct name_index *index, const char *stem, size_t length)
{
	uint64_t hash = length, word = 0;

	if (length < sizeof(word)) {
		for (size_t at = 0; at < length; at++)
			word = word << 8 | (uint8_t)stem[at];
	} else {
		for (size_t at = 0; at + sizeof(word) < length; at += sizeof(word)) {
			memcpy(&word, stem + at, sizeof(word));
			hash = hash_number(hash, word);
		}
		memcpy(&word, stem + length - sizeof(word), sizeof(word));
	}
	return (size_t)hash_number(hash_number(hash, word), 0) & index->mask;
}

static size_t chain_of_symbol(const struct name_index *index, const char *name)
{
	size_t length;

	if (may_be_mangled(name))
		return index->mask + 1;
	length = stem_length(name);
	return name[length] && strpbrk(name + length, ":<") ? index->mask + 1 :
							      chain_of_stem(index, name, length);
}

/* Inserts the symbols from last to first, so that each chain is in address order. */
static bool fill(struct name_index *index, const struct image *image)
{
	const symbol_vec *symbols = &image->symbols;
	const struct section *section = NULL;

	for (index->mask = 0; index->mask < symbols->count / 4;)
		index->mask = index->mask * 2 + 1;
	index->first = calloc(index->mask + 2 + symbols->count, sizeof(*index->first));
	if (!index->first)
		return false;
	index->next = index->first + index->mask + 2;
	for (uint32_t link = (uint32_t)symbols->count; link; link--) {
		const struct symbol *symbol = &symbols->at[link - 1];
		uint32_t *first;

		if (link > FETCH_AHEAD)
			__builtin_prefetch(symbol[-FETCH_AHEAD].name);
		if (!section || symbol->address - section->address >= section->size)
			section = image_section_at(image, symbol->address);
		if (!section || !section->code)
			continue;
		first = &index->first[chain_of_symbol(index, symbol->name)];
		index->next[link - 1] = *first;
		*first = link;
	}
	return true;
}

static void offer(const struct image *image, struct name_search *search, size_t position,
		  uint64_t first_key)
{
	const struct symbol *symbol = &image->symbols.at[position];
	const struct section *section;
	struct name_match match;

	if (!name_search_symbol(search, symbol->name, &match))
		return;
	section = image_section_at(image, symbol->address);
	if (section && section->code)
		name_search_add(search, match, first_key + position);
}

static bool is_spelled(const struct symbol *symbol, const char *name)
{
	return *symbol->name == *name && (!*name || symbol->name[1] == name[1]) &&
	       strcmp(symbol->name, name) == 0;
}

/* Returns the one of @links that leads to the earliest symbol, or NULL if all chains have ended. */
static uint32_t *earliest(uint32_t links[], size_t count)
{
	uint32_t *found = NULL;

	for (size_t i = 0; i < count; i++)
		if (links[i] && (!found || links[i] < *found))
			found = &links[i];
	return found;
}

void name_index_offer(struct name_index *index, const struct image *image,
		      struct name_search *search, bool exact, uint64_t first_key)
{
	/* A return type or "::" may come before the first word. */
	const char *name = search->name, *word = search->typed.count ? search->typed.at->at : name;
	uint32_t links[3], *link;

	if (exact && !index->first && index->scans++ < MAX_SCANS) {
		for (size_t i = 0; i < image->symbols.count; i++)
			if (is_spelled(&image->symbols.at[i], name))
				offer(image, search, i, first_key);
		return;
	}
	if (!index->first && !fill(index, image)) {
		search->arena.failed = true;
		return;
	}
	links[0] = index->first[index->mask + 1];
	links[1] = index->first[chain_of_stem(index, name, stem_length(name))];
	links[2] = index->first[chain_of_stem(index, word, stem_length(word))];
	if (links[2] == links[1])
		links[2] = 0;
	for (; (link = earliest(links, ARRAY_SIZE(links))); *link = index->next[*link - 1])
		if (!exact || is_spelled(&image->symbols.at[*link - 1], name))
			offer(image, search, *link - 1, first_key);
}

void name_index_free(struct name_index *index)
{
	free(index->first);
	*index = (struct name_index){};
}
