// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Finds the block that an access lands in, and sees whether the words there hold addresses. */
#include "harness/plugin/blocks.h"

#include <search.h>
#include <string.h>

#include "harness/plugin/channel.h"
#include "harness/plugin/tally.h"

/* No architecture gives a program a higher address unless the program asks for one. */
#define ADDRESS_BITS 48

struct block {
	struct range range;
	unsigned int origin;
};

/* Blocks that overlap compare as equal, so a search for one byte finds its block. */
static int by_place(const void *left, const void *right)
{
	const struct range *a = left, *b = right;

	return a->start + a->size <= b->start ? -1 : b->start + b->size <= a->start;
}

static struct block *find_block(const struct heap *heap, struct range range)
{
	struct block **found = tfind(&range, &heap->blocks, by_place);

	return found ? *found : NULL;
}

static void remove_blocks(struct heap *heap, struct range range)
{
	for (struct block *block; (block = find_block(heap, range));) {
		tdelete(block, &heap->blocks, by_place);
		free(block);
	}
}

static void add_block(struct heap *heap, const char *words, FILE *trace)
{
	char *rest, origin[MAX_MARK];
	struct range range = { .start = parse_number(words, &rest, 16) };
	struct block *block;

	range.size = parse_number(rest, NULL, 16);
	if (!range.size)
		return;
	snprintf(origin, sizeof(origin), "block%s", rest);
	remove_blocks(heap, range);
	block = allocated(malloc(sizeof(*block)));
	*block = (struct block){ range, tally_origin(origin, trace) };
	allocated(tsearch(block, &heap->blocks, by_place));
}

bool heap_take_mark(struct heap *heap, const char *line, FILE *trace)
{
	if (has_prefix(line, BLOCK_MARK))
		add_block(heap, line + strlen(BLOCK_MARK), trace);
	else if (has_prefix(line, FREE_MARK))
		remove_blocks(heap, (struct range){
					    parse_number(line + strlen(FREE_MARK), NULL, 16), 1 });
	else
		return false;
	return true;
}

static enum word_value value_at(const struct heap *heap, uint64_t address)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr) */
	const uint8_t *bytes = (const uint8_t *)(heap->guest_base + address);
	uint64_t value = 0;

	for (unsigned int i = 0; i < heap->word_size; i++)
		value = value << 8 | bytes[heap->is_big_endian ? i : heap->word_size - 1 - i];
	if (!value)
		return WORD_EITHER;
	if (value < heap->lowest_address || value >> ADDRESS_BITS)
		return WORD_NUMBER;
	return find_block(heap, (struct range){ value, 1 }) ? WORD_POINTER : WORD_EITHER;
}

void heap_count(const struct heap *heap, struct insn *insn, struct range range, bool other)
{
	const struct block *block = find_block(heap, (struct range){ range.start, 1 });
	uint64_t word = range.start - range.start % heap->word_size;
	struct touch touch = { .insn = insn, .size = range.size, .other = other };

	if (!block)
		return;
	touch.origin = block->origin;
	touch.offset = range.start - block->range.start;
	for (unsigned int i = 0; i < WORDS_SEEN && word < range.start + range.size; i++) {
		touch.words |= (uint8_t)(value_at(heap, word) << i * WORD_VALUE_BITS);
		word += heap->word_size;
	}
	tally_add(&touch);
}
