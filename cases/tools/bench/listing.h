/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Reads objdump's disassembly of a file of any size, one instruction at a time. */
#ifndef CASES_TOOLS_BENCH_LISTING_H
#define CASES_TOOLS_BENCH_LISTING_H

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

#define LISTED_MAX_BYTES 32
#define LISTED_MAX_OPERANDS 8

/* x86 is in Intel's syntax. The strings live until the callback returns. */
struct listed {
	uint64_t address;
	uint8_t bytes[LISTED_MAX_BYTES];
	unsigned int length;
	unsigned int unit;    /* objdump shows the bytes in groups of this many */
	bool is_doubtful;     /* objdump calls it unpredictable, or a part of it illegal */
	const char *text;     /* the whole instruction, without objdump's comment */
	const char *mnemonic; /* without prefixes; empty if there are only prefixes */
	const char *operands[LISTED_MAX_OPERANDS]; /* those past the count are empty */
	unsigned int operand_count;
};

typedef void listed_fn(const struct listed *insn, void *context);

struct listing {
	const char *objdump;
	const char *path;
	const char *section; /* or NULL for all code */
	uint16_t machine;    /* EM_* */
	bool is_x86;
};

bool listing_read(const struct listing *listing, listed_fn *visit, void *context, GError **error);

/* Whether an operand is written as an address: in brackets, or absolute after an x86 segment. */
bool is_address_operand(const char *operand);

/* Whether @word is one of the space-separated @words. There, a final '*' matches any ending. */
bool is_one_of(const char *word, const char *words);

#endif
