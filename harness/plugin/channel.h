/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* A program talks to the oracle by writing a line to a descriptor that no process has. */
#ifndef HARNESS_PLUGIN_CHANNEL_H
#define HARNESS_PLUGIN_CHANNEL_H

/* The write fails with EBADF, and the plugin, if there is one, copies the line to the trace. */
#define ORACLE_DESCRIPTOR 0x7dac1e00

#define TRACE_HEADER "dwarfscope-trace 1"

/*
 * An allocator sends these marks, each followed by an address in hex. In a BLOCK_MARK, the block's
 * size and the allocator's callers come next.
 */
#define BLOCK_MARK "allocated\t"
#define FREE_MARK "freed\t"
#define MAX_MARK 512

/* What a word of an allocated object held once an instruction had accessed it. */
enum word_value {
	WORD_EITHER,
	WORD_POINTER, /* it points into an allocated object */
	WORD_NUMBER   /* it cannot be an address */
};

#define WORD_VALUE_BITS 2
#define WORD_VALUE_MASK 3U
#define WORDS_SEEN 4

#endif
