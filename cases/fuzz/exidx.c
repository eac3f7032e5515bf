// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Unwinds through a fuzzed .ARM.exidx. The input is a byte each for the byte order and the symbols,
 * and then these parts: where samples are taken, their values, the code with any .ARM.extab, and
 * the index.
 */
#include "cases/fuzz/support/made_elf.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static struct made_elf elf;
	struct reader input = { .at = data, .left = size }, starts, values;
	const uint8_t *head = read_bytes(&input, 2);
	size_t table;

	if (!head || size > MAX_INPUT)
		return -1;
	starts = next_part(&input);
	values = next_part(&input);
	table = put_code(&elf, (struct elf_kind){ EM_ARM, 4, head[0] & 1 }, next_part(&input));
	put_bytes(&elf, input.at, input.left);
	finish_elf(&elf, table, true, head[1]);
	walk_elf(&elf, starts, values, 0);
	return 0;
}
