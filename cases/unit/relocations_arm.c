// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* What 32-bit arm makes of relocations. A patched instruction is read back by the decoder. */
#include <elf.h>

#include "arch/arm/code.h"
#include "cases/unit/support/lowering.h"
#include "cases/unit/unit.h"
#include "util/bytes.h"

static const struct static_reloc addresses = {
	.symbol = 0x423450,
	.place = LOWERING_PC,
	.got = 0x500100,
	.got_entry = 0x501a28,
};

/* Each place holds an addend of 0x10. */
START_TEST(words_are_patched)
{
	static const struct {
		uint32_t type, after;
	} words[] = {
		{ R_ARM_ABS32, 0x423460 },    { R_ARM_TARGET1, 0x423460 },
		{ R_ARM_TLS_LE32, 0x423460 }, { R_ARM_REL32, 0x22460 },
		{ R_ARM_PREL31, 0x22460 },    { R_ARM_GOTOFF, 0xfff23360 },
		{ R_ARM_GOTPC, 0xff110 },     { R_ARM_GOT32, 0x1938 },
		{ R_ARM_GOT_PREL, 0x100a38 }, { R_ARM_TLS_IE32, 0x100a38 },
		{ R_ARM_NONE, 0x10 },	      { R_ARM_V4BX, 0x10 },
	};

	for (size_t i = 0; i < ARRAY_SIZE(words); i++) {
		struct static_reloc reloc = addresses;
		uint8_t place[4] = { 0x10 };

		reloc.type = words[i].type;
		ck_assert(arm_relocate(&reloc, place, sizeof(place)));
		ck_assert_uint_eq(bytes_load(place, sizeof(place), false), words[i].after);
	}
}
END_TEST

/* The code is as an assembler leaves it. The low and high halves have an addend of -4. */
static const struct {
	uint32_t type, mode, symbol;
	const char *code, *text;
} instructions[] = {
	{ R_ARM_CALL, MODE_A32, 0x423450, "ebfffffe", "call 0x423450; clobber lr" },
	{ R_ARM_CALL, MODE_A32, 0x3003, "ebfffffe", "call 0x3002; clobber lr" },
	{ R_ARM_CALL, MODE_A32, 0x3000, "fafffffe", "call 0x3000; clobber lr" },
	{ R_ARM_CALL, MODE_A32, 0x3003, "fafffffe", "call 0x3002; clobber lr" },
	{ R_ARM_JUMP24, MODE_A32, 0x423450, "0afffffe", "branch equal 0x423450" },
	{ R_ARM_PC24, MODE_A32, 0x400000, "eaffffff", "jump 0x400004" },
	{ R_ARM_MOVW_ABS_NC, MODE_A32, 0xc012fedc, "e30f3ffc", "r3 = sum4 0xfed8" },
	{ R_ARM_MOVT_ABS, MODE_A32, 0xc0130000, "e34f3ffc", "r3 = insert4 r3 0xc012 16:16" },
	{ R_ARM_MOVW_PREL_NC, MODE_A32, 0x423450, "e30f3ffc", "r3 = sum4 0x244c" },
	{ R_ARM_MOVT_PREL, MODE_A32, 0x423450, "e34f3ffc", "r3 = insert4 r3 0x2 16:16" },
	{ R_ARM_THM_PC22, MODE_THUMB, 0xc23453, "f7ff fffe", "call 0xc23452; clobber lr" },
	{ R_ARM_THM_PC22, MODE_THUMB, 0x3003, "f7ff effe", "call 0x3002; clobber lr" },
	{ R_ARM_THM_JUMP24, MODE_THUMB, 0x823451, "f7ff bffe", "jump 0x823450" },
	{ R_ARM_THM_JUMP19, MODE_THUMB, 0x463451, "f47f affe", "branch not-equal 0x463450" },
	{ R_ARM_THM_JUMP19, MODE_THUMB, 0x3a3451, "f47f affe", "branch not-equal 0x3a3450" },
	{ R_ARM_THM_PC11, MODE_THUMB, 0x400901, "e7fe", "jump 0x400900" },
	{ R_ARM_THM_PC9, MODE_THUMB, 0x401041, "d0fe", "branch equal 0x401040" },
	{ R_ARM_THM_JUMP19, MODE_THUMB, 0x491001, "f47f affe", "branch not-equal 0x491000" },
	{ R_ARM_THM_PC11, MODE_THUMB, 0x401001, "e180", "jump 0x401304" },
	{ R_ARM_THM_PC9, MODE_THUMB, 0x400fc1, "d0fe", "branch equal 0x400fc0" },
	{ R_ARM_THM_MOVW_ABS_NC, MODE_THUMB, 0xc0120804, "f64f 73fc", "r3 = sum4 0x800" },
	{ R_ARM_THM_MOVW_ABS_NC, MODE_THUMB, 0xc012badc, "f64f 73fc", "r3 = sum4 0xbad8" },
	{ R_ARM_THM_MOVT_ABS, MODE_THUMB, 0xc0130000, "f6cf 73fc", "r3 = insert4 r3 0xc012 16:16" },
	{ R_ARM_THM_MOVW_PREL_NC, MODE_THUMB, 0x423450, "f64f 73fc", "r3 = sum4 0x244c" },
	{ R_ARM_THM_MOVT_PREL, MODE_THUMB, 0x423450, "f6cf 73fc", "r3 = insert4 r3 0x2 16:16" },
};

START_TEST(instructions_are_patched)
{
	for (size_t i = 0; i < ARRAY_SIZE(instructions); i++) {
		struct decoder_state state = { .mode = instructions[i].mode };
		struct static_reloc reloc = addresses;
		char text[LOWERING_TEXT_SIZE];
		uint8_t place[4];
		size_t size = parse_code(instructions[i].code, place);

		reloc.type = instructions[i].type;
		reloc.symbol = instructions[i].symbol;
		ck_assert(!arm_relocate(&reloc, place, size - 1));
		ck_assert(arm_relocate(&reloc, place, size));
		describe_lowering(arch_by_name("arm"), &state, place, size, LOWERING_PC, text);
		ck_assert_str_eq(text, instructions[i].text);
	}
}
END_TEST

static uint64_t patched_word(uint32_t type, uint32_t symbol, uint32_t word)
{
	struct static_reloc reloc = { .type = type, .symbol = symbol, .place = LOWERING_PC };
	uint8_t place[4];

	bytes_store(place, sizeof(place), false, word);
	ck_assert(arm_relocate(&reloc, place, sizeof(place)));
	return bytes_load(place, sizeof(place), false);
}

START_TEST(a_call_of_thumb_code_becomes_blx)
{
	ck_assert_uint_eq(patched_word(R_ARM_CALL, LOWERING_PC + 0x11, 0xebfffffe), 0xfa000002);
}
END_TEST

START_TEST(an_offset_of_31_bits_leaves_the_top_bit)
{
	ck_assert_uint_eq(patched_word(R_ARM_PREL31, LOWERING_PC + 8, 0x80000000), 0x80000008);
}
END_TEST

START_TEST(an_explicit_addend_replaces_that_in_the_place)
{
	struct static_reloc reloc = addresses;
	uint8_t place[4] = { 0x10, 0, 0, 0x80 };

	reloc.type = R_ARM_PREL31;
	reloc.has_addend = true;
	reloc.addend = -0x22454;
	ck_assert(arm_relocate(&reloc, place, sizeof(place)));
	ck_assert_uint_eq(bytes_load(place, sizeof(place), false), 0xfffffffc);
	reloc.type = R_ARM_COPY;
	ck_assert(!arm_relocate(&reloc, place, sizeof(place)));
	ck_assert_uint_eq(bytes_load(place, sizeof(place), false), 0xfffffffc);
}
END_TEST

START_TEST(dynamic_types_are_classified)
{
	ck_assert_int_eq(arm_dynamic_reloc(R_ARM_RELATIVE), DYNAMIC_RELATIVE);
	ck_assert_int_eq(arm_dynamic_reloc(R_ARM_ABS32), DYNAMIC_SYMBOL);
	ck_assert_int_eq(arm_dynamic_reloc(R_ARM_GLOB_DAT), DYNAMIC_SYMBOL);
	ck_assert_int_eq(arm_dynamic_reloc(R_ARM_JUMP_SLOT), DYNAMIC_SYMBOL);
	ck_assert_int_eq(arm_dynamic_reloc(R_ARM_TLS_DTPMOD32), DYNAMIC_TLS_MODULE);
	ck_assert_int_eq(arm_dynamic_reloc(R_ARM_TLS_DTPOFF32), DYNAMIC_TLS_OFFSET);
	ck_assert_int_eq(arm_dynamic_reloc(R_ARM_TLS_TPOFF32), DYNAMIC_TLS_FROM_TP);
	ck_assert_int_eq(arm_dynamic_reloc(R_ARM_IRELATIVE), DYNAMIC_OTHER);
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_test(tcase, words_are_patched);
	tcase_add_test(tcase, instructions_are_patched);
	tcase_add_test(tcase, a_call_of_thumb_code_becomes_blx);
	tcase_add_test(tcase, an_offset_of_31_bits_leaves_the_top_bit);
	tcase_add_test(tcase, an_explicit_addend_replaces_that_in_the_place);
	tcase_add_test(tcase, dynamic_types_are_classified);
}
