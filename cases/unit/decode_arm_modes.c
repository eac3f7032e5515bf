// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* How A32, Thumb and data are told apart, with mapping symbols and without. */
#include <string.h>

#include "arch/arm/code.h"
#include "cases/unit/support/lowering.h"
#include "cases/unit/unit.h"

#define MAX_BYTES 64
#define NO_MODE 7

static uint32_t mode_named(const char *name)
{
	uint32_t mode;

	return arm_modes.mapping_symbol(name, &mode) ? mode : NO_MODE;
}

START_TEST(mapping_symbols_give_modes)
{
	ck_assert_uint_eq(mode_named("$a"), MODE_A32);
	ck_assert_uint_eq(mode_named("$t.12"), MODE_THUMB);
	ck_assert_uint_eq(mode_named("$d"), MODE_DATA);
	ck_assert_uint_eq(mode_named(""), NO_MODE);
	ck_assert_uint_eq(mode_named("$"), NO_MODE);
	ck_assert_uint_eq(mode_named("$x"), NO_MODE);
	ck_assert_uint_eq(mode_named("$data"), NO_MODE);
}
END_TEST

static uint32_t guessed(const char *code, uint64_t pc)
{
	uint8_t bytes[MAX_BYTES];

	return arm_modes.guess_mode(bytes, parse_code(code, bytes), pc);
}

START_TEST(bytes_give_modes)
{
	/* cmp r0, #0; ldrne r0, [r0]; bx lr */
	ck_assert_uint_eq(guessed("e3500000 15900000 e12fff1e", 0x1000), MODE_A32);
	ck_assert_uint_eq(guessed("e3500000 15900000 e12fff1e", 0x1002), MODE_THUMB);
	/* bx lr; and ldr r0, [r0]; bx lr */
	ck_assert_uint_eq(guessed("4770", 0x1000), MODE_THUMB);
	ck_assert_uint_eq(guessed("6800 4770", 0x1000), MODE_THUMB);
	/* push {r4, lr}; ldrd r2, r3, [r0]; str r2, [r1]; str r3, [r1, #4]; pop {r4, pc} */
	ck_assert_uint_eq(guessed("b510 e9d0 2300 600a 604b bd10", 0x1000), MODE_THUMB);
}
END_TEST

START_TEST(a32_starts_without_a_condition_and_has_none_in_two_words_of_five)
{
	uint8_t bytes[MAX_BYTES];

	ck_assert_uint_eq(guessed("15900000 e3500000 e12fff1e", 0x1000), MODE_THUMB);
	parse_code("e3500000 15900000 15900000 e12fff1e 15900000", bytes);
	ck_assert_uint_eq(arm_modes.guess_mode(bytes, 20, 0x1000), MODE_A32);
	ck_assert_uint_eq(arm_modes.guess_mode(bytes, 12, 0x1000), MODE_THUMB);
}
END_TEST

/* @data has a 'd' for each halfword of data, and a '.' for any other. */
static const struct {
	const char *assembly;
	uint32_t mode;
	const char *code, *data;
} pools[] = {
	{ "ldr r0, 1f; bx lr; 1: .word; nop", MODE_THUMB, "4800 4770 48004800 bf00", "..dd." },
	{ "1: .word; ldr r0, 1b; ldr r0, [r1]", MODE_A32, "00000001 e51f000c e5910000", "dd...." },
	{ "a literal past the end, and one across it", MODE_THUMB, "4810 4800 bf00", "..." },
	{ "adr r3, 1f; ldrd r2, r3, [r3]; bx lr; 1: .quad", MODE_THUMB,
	  "a301 e9d3 2300 4770 00000001 00000002", "....dddd" },
	{ "adr r3, 1f; movs r3, #0; ldr r0, [r3]; bx lr; 1:", MODE_THUMB,
	  "a301 2300 6818 4770 bf00 bf00", "......" },
	{ "adr r3, 1f; bx lr; ldr r0, [r3]; nop; 1:", MODE_THUMB, "a301 4770 6818 bf00 bf00 bf00",
	  "......" },
	{ "tbb up to its first case, with padding", MODE_THUMB, "e8df f000 0203 0002 bf00 4770",
	  "..dd.." },
	{ "cmp r0, #2; bhi; tbb with other code before its cases", MODE_THUMB,
	  "2802 d803 e8df f000 0303 0003 0000 4770", "....dd.." },
	{ "cmp r0, r1; bhi; tbh", MODE_THUMB, "4288 d803 e8df f010 0002 0003 bf00 4770",
	  "....dd.." },
	{ "ldrls pc, [pc, r0, lsl #2]; b; addresses", MODE_A32,
	  "979ff100 ea000001 00401010 00401010 e12fff1e", "....dddd.." },
	{ "adr r2, 1f; ldr r0, [r2, r0, lsl #2]; bx r0; 1: a distance; no entry", MODE_THUMB,
	  "a201 f852 0020 4700 fffffff9 47706800", "....dd.." },
	{ "ldr r0, [pc, r0, lsl #1]", MODE_A32, "e79f0080 e12fff1e 00000000", "......" },
	{ "a distance that leads back", MODE_THUMB, "a201 f852 0020 4700 fffffff9", "....dd" },
	{ "a case that starts within the next entry", MODE_THUMB,
	  "a201 f852 0020 4700 00000007 0000 0000", "....dd.." },
	{ "cmp r0, #1; bhi; tbh with other code before its cases", MODE_THUMB,
	  "2801 d803 e8df f010 0003 0003 0000 4770", "....dd.." },
	{ "beq, which checks no range; tbb", MODE_THUMB, "d000 e8df f000 0202 0202 4770",
	  "...dd." },
	{ "tbb to the end of the code", MODE_THUMB, "e8df f000 0202 4770", "...." },
	{ "tbb with an unused entry of 0", MODE_THUMB, "e8df f000 0300 0303 0303 4770", "..ddd." },
	{ "mov r3, #0; ldr r3, [pc, r3]; bx lr", MODE_A32,
	  "e3a03000 e79f3003 e12fff1e 00000000 00000000", ".........." },
	{ "adr r3, 1f; movs r0, #0; ldr r0, [r3]; bx lr; 1: .word", MODE_THUMB,
	  "a301 2000 6818 4770 00000000", "....dd" },
	{ "adr r0, 1f; movs r0, #0; ldr r1, [r0]; bx lr; 1:", MODE_THUMB,
	  "a001 2000 6801 4770 bf00 bf00", "......" },
	{ "ldrd r0, r1, [r3]; adr r3, 1f; movs r0, #0; bx lr; nop; 1:", MODE_THUMB,
	  "e9d3 0100 a301 2000 4770 bf00 bf00 bf00 bf00 bf00", ".........." },
	{ "no instruction", MODE_THUMB, "b800 4800 00000000", "..dd" },
};

START_TEST(loads_show_data)
{
	for (size_t i = 0; i < ARRAY_SIZE(pools); i++) {
		char found[MAX_BYTES / 2 + 1] = "";
		bool is_data[MAX_BYTES] = {};
		uint8_t bytes[MAX_BYTES];
		size_t size = parse_code(pools[i].code, bytes);

		arm_modes.find_data(pools[i].mode, bytes, size, LOWERING_PC, is_data);
		for (size_t at = 0; at < size; at += 2)
			found[at / 2] = ".?d"[is_data[at] + is_data[at + 1]];
		ck_assert_msg(!strcmp(found, pools[i].data), "%s: expected %s, got %s",
			      pools[i].assembly, pools[i].data, found);
	}
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_test(tcase, mapping_symbols_give_modes);
	tcase_add_test(tcase, bytes_give_modes);
	tcase_add_test(tcase, a32_starts_without_a_condition_and_has_none_in_two_words_of_five);
	tcase_add_test(tcase, loads_show_data);
}
