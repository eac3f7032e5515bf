// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Reads and writes the immediates of RISC-V, whose bits are spread over the instruction. */
#include "arch/riscv/fields.h"

/* clang-format off */
const struct format riscv_format_i = { 12, { { 31, 20, 0 } } };
const struct format riscv_format_s = { 12, { { 31, 25, 5 }, { 11, 7, 0 } } };
const struct format riscv_format_u = { 32, { { 31, 12, 12 } } };
const struct format riscv_format_b =
	{ 13, { { 31, 31, 12 }, { 30, 25, 5 }, { 11, 8, 1 }, { 7, 7, 11 } } };
const struct format riscv_format_j =
	{ 21, { { 31, 31, 20 }, { 30, 21, 1 }, { 20, 20, 11 }, { 19, 12, 12 } } };
const struct format riscv_format_cb =
	{ 9, { { 12, 12, 8 }, { 11, 10, 3 }, { 6, 5, 6 }, { 4, 3, 1 }, { 2, 2, 5 } } };
const struct format riscv_format_cj =
	{ 12, { { 12, 12, 11 }, { 11, 11, 4 }, { 10, 9, 8 }, { 8, 8, 10 }, { 7, 7, 6 }, { 6, 6, 7 },
		{ 5, 3, 1 }, { 2, 2, 5 } } };
/* clang-format on */

int64_t riscv_immediate(const struct format *format, uint32_t word)
{
	uint32_t value = 0;

	for (const struct piece *piece = format->pieces; piece->high; piece++)
		value |= field(word, piece->high, piece->low) << piece->to;
	return format->signed_bits ? sign_extend(value, format->signed_bits) : value;
}

uint32_t riscv_with_immediate(const struct format *format, uint32_t word, uint64_t value)
{
	for (const struct piece *piece = format->pieces; piece->high; piece++)
		word = with_field(word, piece->low, piece->high - piece->low + 1U,
				  value >> piece->to);
	return word;
}
