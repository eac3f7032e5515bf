// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/*
 * x86's commonest instructions are read without Zydis, and must come out the same. A CS prefix
 * changes no operation, but leaves an instruction to Zydis.
 */
#include <string.h>

#include "cases/unit/support/lowering.h"
#include "cases/unit/unit.h"
#include "util/bytes.h"

#define CS_PREFIX 0x2e

static const struct {
	const char *arch;
	const char *prefixes;
} starts[] = {
	{ "i386", "" },		  { "i386", "\x66" },	    { "x86_64", "" },
	{ "x86_64", "\x66" },	  { "x86_64", "\x40" },	    { "x86_64", "\x41" },
	{ "x86_64", "\x46" },	  { "x86_64", "\x48" },	    { "x86_64", "\x4d" },
	{ "x86_64", "\x66\x43" }, { "x86_64", "\x66\x4a" },
};

static void assert_same(const struct arch *arch, const uint8_t *prefixed, size_t size)
{
	char ours[LOWERING_TEXT_SIZE], zydis[LOWERING_TEXT_SIZE];
	unsigned int length = describe_lowering(arch, &(struct decoder_state){}, prefixed + 1,
						size - 1, LOWERING_PC, ours);
	unsigned int longer = describe_lowering(arch, &(struct decoder_state){}, prefixed, size,
						LOWERING_PC - 1, zydis);

	if (strcmp(ours, zydis) != 0 || longer != length + (length != 0))
		ck_abort_msg("%s %016llx: \"%s\" in %u bytes, but \"%s\" in %u", arch->name,
			     (unsigned long long)bytes_load(prefixed + 1, 8, true), ours, length,
			     zydis, longer);
}

/* Each opcode of one byte or two gets each digit of a group, with pseudo-random operands. */
START_TEST(common_instructions_agree_with_zydis)
{
	const struct arch *arch = arch_by_name(starts[_i].arch);
	size_t prefix_count = strlen(starts[_i].prefixes);
	uint8_t code[24] = { CS_PREFIX };
	uint64_t state = (uint64_t)_i;

	memcpy(code + 1, starts[_i].prefixes, prefix_count);
	for (unsigned int i = 0; i < 512 * 32; i++) {
		uint8_t *at = code + 1 + prefix_count;

		state = state * 6364136223846793005 + 1442695040888963407;
		if (i & 256)
			*at++ = 0x0f;
		*at++ = (uint8_t)i;
		bytes_store(at, 8, true, state);
		*at = (uint8_t)((*at & 7) | i / 512 << 3);
		assert_same(arch, code, (size_t)(at - code) + (state >> 32 & 15 ? 10 : 2));
	}
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_loop_test(tcase, common_instructions_agree_with_zydis, 0, ARRAY_SIZE(starts));
}
