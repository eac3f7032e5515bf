/* SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause */
/* Tests of decoders state what an instruction lowers to as one line of text. */
#ifndef CASES_UNIT_SUPPORT_LOWERING_H
#define CASES_UNIT_SUPPORT_LOWERING_H

#include "arch/arch.h"
#include "util/macros.h"

#define LOWERING_PC 0x401000

/*
 * @text is the operations, then the control flow, then what else is written, joined by "; ":
 *
 *	rax = sum8 rdi+rsi*4+0x10	the number is the size; t0 and t1 are the temporaries
 *	x0 = sum8 x1+x2.s32*8		the low 32 bits of the index, with their sign extended
 *	t0 = load4 [@0x401010]		an address that came from the pc
 *	store8 [rdi] rax		the second operand is src, and after '#' comes imm
 *	rax = insert8 rax t0 8:8	the field's lowest bit and width
 *	branch below 0x401020; clobber rcx; flags
 *
 * It is "invalid" for bytes that do not decode.
 */
struct lowering {
	const char *assembly; /* for the reader */
	const char *code;     /* hex: bytes on x86, a word on arm64 */
	const char *text;
};

#define LOWERING_TEXT_SIZE 256

/* Each run of hex digits is a little-endian number of that many bytes. Returns the size of all. */
size_t parse_code(const char *code, uint8_t *bytes);

/* Decodes one instruction into @text. Returns its length, or 0. */
unsigned int describe_lowering(const struct arch *arch, struct decoder_state *state,
			       const uint8_t *bytes, size_t size, uint64_t pc,
			       char text[LOWERING_TEXT_SIZE]);

/* Decodes at LOWERING_PC, and fails the test unless the result reads as @lowering->text. */
void assert_lowering(const char *arch_name, struct decoder_state *state,
		     const struct lowering *lowering);

/* Defines the test lowers_TABLE, which decodes each row of the table on its own. */
#define LOWERING_TEST(table, arch_name)                                                     \
	START_TEST(lowers_##table)                                                          \
	{                                                                                   \
		for (size_t i = 0; i < ARRAY_SIZE(table); i++)                              \
			assert_lowering(arch_name, &(struct decoder_state){}, &(table)[i]); \
	}                                                                                   \
	END_TEST

#endif
