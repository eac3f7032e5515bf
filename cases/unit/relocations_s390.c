// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* What s390x makes of relocations, static and dynamic. */
#include <elf.h>
#include <inttypes.h>

#include "arch/s390/code.h"
#include "cases/unit/unit.h"
#include "util/bytes.h"
#include "util/macros.h"

static const struct static_reloc addresses = {
	.has_addend = true,
	.addend = 2,
	.symbol = 0x423450,
	.place = 0x501ff2,
	.got = 0x500100,
	.got_entry = 0x512a28,
};

/* The eight bytes at the place, which were all 0xa5. */
static const struct {
	uint32_t type;
	uint64_t after;
} patches[] = {
	{ R_390_NONE, 0xa5a5a5a5a5a5a5a5 },	 { R_390_TLS_LOAD, 0xa5a5a5a5a5a5a5a5 },
	{ R_390_8, 0x52a5a5a5a5a5a5a5 },	 { R_390_12, 0xa452a5a5a5a5a5a5 },
	{ R_390_20, 0xa45223a5a5a5a5a5 },	 { R_390_32, 0x00423452a5a5a5a5 },
	{ R_390_64, 0x0000000000423452 },	 { R_390_PC32, 0xfff21460a5a5a5a5 },
	{ R_390_PC64, 0xfffffffffff21460 },	 { R_390_PC16DBL, 0x0a30a5a5a5a5a5a5 },
	{ R_390_PLT32DBL, 0xfff90a30a5a5a5a5 },	 { R_390_GOT20, 0xa92a12a5a5a5a5a5 },
	{ R_390_GOTENT, 0x0000851ca5a5a5a5 },	 { R_390_GOTPCDBL, 0xfffff088a5a5a5a5 },
	{ R_390_GOTOFF64, 0xfffffffffff23352 },	 { R_390_TLS_LE64, 0x0000000000423452 },
	{ R_390_TLS_IEENT, 0x0000851ca5a5a5a5 }, { R_390_TLS_GD64, 0x0000000000423452 },
	{ R_390_TLS_LDM64, 0x0000000000000002 }, { R_390_TLS_GDCALL, 0xc004a5a5a5a5a5a5 },
};

static bool relocate(uint32_t type, size_t room, uint64_t *after)
{
	struct static_reloc reloc = addresses;
	uint8_t place[8];
	bool known;

	reloc.type = type;
	bytes_store(place, sizeof(place), true, patches->after);
	known = s390_relocate(&reloc, place, room);
	*after = bytes_load(place, sizeof(place), true);
	return known;
}

START_TEST(patches_as_a_linker_would)
{
	for (size_t i = 0; i < ARRAY_SIZE(patches); i++) {
		uint64_t after;

		ck_assert(relocate(patches[i].type, 8, &after));
		ck_assert_msg(after == patches[i].after, "type %" PRIu32 " gives %#" PRIx64,
			      patches[i].type, after);
	}
}
END_TEST

static void assert_refused(uint32_t type, size_t room)
{
	uint64_t after;

	ck_assert(!relocate(type, room, &after));
	ck_assert_uint_eq(after, patches->after);
}

START_TEST(changes_nothing_without_a_recipe_or_room)
{
	assert_refused(R_390_COPY, 8);
	assert_refused(1000, 8);
	assert_refused(R_390_64, 7);
}
END_TEST

START_TEST(dynamic_types_are_classified)
{
	ck_assert_int_eq(s390_dynamic_reloc(R_390_RELATIVE), DYNAMIC_RELATIVE);
	ck_assert_int_eq(s390_dynamic_reloc(R_390_64), DYNAMIC_SYMBOL);
	ck_assert_int_eq(s390_dynamic_reloc(R_390_GLOB_DAT), DYNAMIC_SYMBOL);
	ck_assert_int_eq(s390_dynamic_reloc(R_390_JMP_SLOT), DYNAMIC_SYMBOL);
	ck_assert_int_eq(s390_dynamic_reloc(R_390_TLS_DTPMOD), DYNAMIC_TLS_MODULE);
	ck_assert_int_eq(s390_dynamic_reloc(R_390_TLS_DTPOFF), DYNAMIC_TLS_OFFSET);
	ck_assert_int_eq(s390_dynamic_reloc(R_390_TLS_TPOFF), DYNAMIC_TLS_FROM_TP);
	ck_assert_int_eq(s390_dynamic_reloc(R_390_IRELATIVE), DYNAMIC_OTHER);
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_test(tcase, patches_as_a_linker_would);
	tcase_add_test(tcase, changes_nothing_without_a_recipe_or_room);
	tcase_add_test(tcase, dynamic_types_are_classified);
}
