// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * Unwinds through fuzzed CFI and code. The input is a byte each for the machine, the options, the
 * symbols and the return column, and then these parts: where samples are taken, their values, the
 * code, and the CFI instructions of one function after the other. An empty part leaves it none.
 */
#include "cases/fuzz/support/made_elf.h"

#define MAX_FUNCTIONS 8
#define OPTION_SIGNAL 4 /* the lower bits are enum dws_unwind_flag */

static const struct elf_kind kinds[] = {
	{ EM_X86_64, 8, false }, { EM_386, 4, false },	 { EM_AARCH64, 8, false },
	{ EM_ARM, 4, false },	 { EM_PPC64, 8, false }, { EM_RISCV, 8, false },
	{ EM_S390, 8, true },	 { EM_PPC, 4, true },	 { EM_X86_64, 4, false },
	{ EM_AARCH64, 8, true },
};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	static struct made_elf elf;
	struct reader input = { .at = data, .left = size }, starts, values;
	const uint8_t *head = read_bytes(&input, 4);
	size_t table;

	if (!head || size > MAX_INPUT)
		return -1;
	starts = next_part(&input);
	values = next_part(&input);
	table = put_code(&elf, kinds[head[0] % ARRAY_SIZE(kinds)], next_part(&input));
	for (size_t nth = 0; nth < MAX_FUNCTIONS; nth++) {
		struct reader instructions = next_part(&input);

		if (instructions.left)
			put_function(&elf, nth, nth == 1 && (head[1] & OPTION_SIGNAL), head[3],
				     instructions);
	}
	put(&elf, 4, 0);
	finish_elf(&elf, table, false, head[2]);
	walk_elf(&elf, starts, values, head[1] % OPTION_SIGNAL);
	return 0;
}
