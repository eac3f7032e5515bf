/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* The live blocks of a program's heap, as its allocator announces them. */
#ifndef HARNESS_PLUGIN_BLOCKS_H
#define HARNESS_PLUGIN_BLOCKS_H

#include "harness/plugin/execution.h"

#pragma GCC visibility push(hidden)

struct heap {
	unsigned int word_size;
	bool is_big_endian;
	uintptr_t guest_base;
	uint64_t lowest_address; /* nothing is mapped below it */
	void *blocks;		 /* a tsearch() tree of struct block */
};

/* Adds or removes the block that the mark @line announces. Returns false for any other mark. */
bool heap_take_mark(struct heap *heap, const char *line, FILE *trace);
/* Counts the access if it starts in a block. */
void heap_count(const struct heap *heap, struct insn *insn, struct range range, bool other);

#pragma GCC visibility pop

#endif
