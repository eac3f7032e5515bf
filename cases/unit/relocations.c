// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* What each architecture makes of relocations, static and dynamic. */
#include <elf.h>
#include <inttypes.h>
#include <string.h>

#include "arch/arm64/code.h"
#include "arch/powerpc/code.h"
#include "arch/riscv/code.h"
#include "arch/x86/code.h"
#include "cases/unit/unit.h"
#include "util/bytes.h"
#include "util/macros.h"

#define UNTOUCHED 0xa5

typedef bool relocate_fn(const struct static_reloc *reloc, uint8_t *place, size_t room);

static const struct static_reloc addresses = {
	.has_addend = true,
	.addend = 0x10,
	.symbol = 0x423450,
	.place = 0x401ff0,
	.got = 0x500100,
	.got_entry = 0x501a28,
	.global_pointer = 0x508000,
};

struct patch {
	uint32_t type;
	unsigned int size;
	uint64_t before, after;
};

static const struct patch x86_64_patches[] = {
	{ R_X86_64_NONE, 0, 0, 0 },
	{ R_X86_64_64, 8, 0x77, 0x423460 },
	{ R_X86_64_32S, 4, 0, 0x423460 },
	{ R_X86_64_16, 2, 0, 0x3460 },
	{ R_X86_64_PC32, 4, 0, 0x21470 },
	{ R_X86_64_PLT32, 4, 0, 0x21470 },
	{ R_X86_64_REX_GOTPCRELX, 4, 0, 0xffa48 },
	{ R_X86_64_GOTPC32, 4, 0, 0xfe120 },
	{ R_X86_64_GOTOFF64, 8, 0, 0xfffffffffff23360 },
	{ R_X86_64_TPOFF32, 4, 0, 0x423460 },
	{ R_X86_64_GOTTPOFF, 4, 0, 0xffa48 },
};

/* The addend is what the place holds. */
static const struct patch i386_patches[] = {
	{ R_386_NONE, 0, 0, 0 },
	{ R_386_32, 4, 8, 0x423458 },
	{ R_386_PC32, 4, 0xfffffffc, 0x2145c },
	{ R_386_GOT32X, 4, 0, 0x1928 },
	{ R_386_GOTOFF, 4, 4, 0xfff23354 },
	{ R_386_GOTPC, 4, 2, 0xfe112 },
	{ R_386_TLS_LE_32, 4, 0, 0xffbdcbb0 },
	{ R_386_TLS_IE, 4, 0, 0x501a28 },
};

static const struct patch arm64_patches[] = {
	{ R_AARCH64_NONE, 0, 0, 0 },
	{ R_AARCH64_ABS64, 8, 0x77, 0x423460 },
	{ R_AARCH64_PREL32, 4, 0, 0x21470 },
	{ R_AARCH64_CALL26, 4, 0x94000000, 0x9400851c },	      /* bl .+0x21470 */
	{ R_AARCH64_JUMP26, 4, 0x14000000, 0x1400851c },	      /* b .+0x21470 */
	{ R_AARCH64_CONDBR19, 4, 0x54000001, 0x5410a381 },	      /* b.ne .+0x21470 */
	{ R_AARCH64_LD_PREL_LO19, 4, 0x58000001, 0x5810a381 },	      /* ldr x1, .+0x21470 */
	{ R_AARCH64_ADR_PREL_LO21, 4, 0x10000001, 0x1010a381 },	      /* adr x1, .+0x21470 */
	{ R_AARCH64_ADR_PREL_PG_HI21, 4, 0x90000001, 0xd0000101 },    /* adrp x1, .+0x22000 */
	{ R_AARCH64_ADD_ABS_LO12_NC, 4, 0x91000041, 0x91118041 },     /* add x1, x2, #0x460 */
	{ R_AARCH64_LDST8_ABS_LO12_NC, 4, 0x39400041, 0x39518041 },   /* ldrb w1, [x2, #0x460] */
	{ R_AARCH64_LDST32_ABS_LO12_NC, 4, 0xb9400041, 0xb9446041 },  /* ldr w1, [x2, #0x460] */
	{ R_AARCH64_LDST128_ABS_LO12_NC, 4, 0x3dc00041, 0x3dc11841 }, /* ldr q1, [x2, #0x460] */
	{ R_AARCH64_MOVW_UABS_G0_NC, 4, 0xf2800001, 0xf2868c01 },     /* movk x1, #0x3460 */
	{ R_AARCH64_MOVW_UABS_G1, 4, 0xd2a00001, 0xd2a00841 },	      /* movz x1, #0x42, lsl #16 */
	{ R_AARCH64_MOVW_SABS_G1, 4, 0x92a00001, 0xd2a00841 },	      /* movz x1, #0x42, lsl #16 */
	{ R_AARCH64_ADR_GOT_PAGE, 4, 0x90000001, 0x90000801 },	      /* adrp x1, .+0x100000 */
	{ R_AARCH64_LD64_GOT_LO12_NC, 4, 0xf9400021, 0xf9451421 },    /* ldr x1, [x1, #0xa28] */
	{ R_AARCH64_GOT_LD_PREL19, 4, 0x58000001, 0x587fd1c1 },	      /* ldr x1, .+0xffa38 */
	{ R_AARCH64_LD64_GOTPAGE_LO15, 4, 0xf9400021, 0xf94d1421 },   /* ldr x1, [x1, #0x1a28] */
	{ R_AARCH64_TLSLE_ADD_TPREL_HI12, 4, 0x91400021,
	  0x91508c21 }, /* add x1, x1, #0x423, lsl #12 */
	{ R_AARCH64_TLSDESC_ADR_PAGE21, 4, 0x90000000, 0xd2a00840 }, /* movz x0, #0x42, lsl #16 */
	{ R_AARCH64_TLSDESC_LD64_LO12, 4, 0xf9400001, 0xf2868c00 },  /* movk x0, #0x3460 */
	{ R_AARCH64_TLSDESC_ADD_LO12, 4, 0x91000000, 0xd503201f },   /* nop */
	{ R_AARCH64_TLSDESC_CALL, 4, 0xd63f0020, 0xd503201f },	     /* nop */
};

/* <elf.h> lacks the names of Power10's. A prefix is the low half of its instruction. */
static const struct patch ppc64_patches[] = {
	{ R_PPC64_NONE, 0, 0, 0 },
	{ R_PPC64_ADDR64, 8, 0x77, 0x423460 },
	{ R_PPC64_REL32, 4, 0, 0x21470 },
	{ R_PPC64_TOC, 8, 0, 0x508010 },
	{ R_PPC64_REL24, 4, 0x48000001, 0x48021471 },	       /* bl .+0x21470 */
	{ R_PPC64_REL14, 4, 0x41820000, 0x41821470 },	       /* beq .+0x1470 */
	{ R_PPC64_REL16_HA, 4, 0x3c4c0000, 0x3c4c0002 },       /* addis r2,r12,2 */
	{ R_PPC64_TOC16_HA, 4, 0x3d220000, 0x3d22fff2 },       /* addis r9,r2,-14 */
	{ R_PPC64_TOC16_LO, 4, 0x39290000, 0x3929b460 },       /* addi r9,r9,-0x4ba0 */
	{ R_PPC64_TOC16_LO_DS, 4, 0xe9290002, 0xe929b462 },    /* lwa r9,-0x4ba0(r9) */
	{ R_PPC64_TOC16, 4, 0x81220000, 0x81200000 },	       /* out of reach: lwz r9,0(0) */
	{ R_PPC64_GOT16_DS, 4, 0xe9220000, 0xe9229a28 },       /* ld r9,-0x65d8(r2) */
	{ R_PPC64_ADDR16_HI, 4, 0x65290000, 0x65290042 },      /* oris r9,r9,0x42 */
	{ R_PPC64_ADDR16_HIGHER, 4, 0x6129ffff, 0x61290000 },  /* ori r9,r9,0 */
	{ R_PPC64_ADDR16_HIGHEST, 4, 0x3d20ffff, 0x3d200000 }, /* lis r9,0 */
	{ 132, 8, 0x3920000006100000, 0x3920147006100002 },    /* PCREL34: pla r9,0x21470 */
	{ 133, 8, 0xe520000004100000, 0xe520fa380410000f },    /* GOT_PCREL34: pld r9,0xffa38 */
	{ R_PPC64_GOT_TLSGD16_HA, 4, 0x3c620000, 0x3c6d0042 }, /* addis r3,r13,0x42 */
	{ R_PPC64_GOT_TLSGD16, 4, 0x38620000, 0x386d0000 },    /* out of reach: addi r3,r13,0 */
	{ R_PPC64_GOT_TLSLD16_HA, 4, 0x3c620000, 0x3c6d0000 }, /* addis r3,r13,0 */
	{ 148, 8, 0x3860000006100000, 0x386d346006000042 },    /* TLSGD: paddi r3,r13,0x423460 */
	{ R_PPC64_TLSGD, 4, 0x48000001, 0x60000000 },	       /* nop */
	{ R_PPC64_REL24, 4, 0x60000000, 0x60000000 }, /* which its second relocation leaves */
};

static void assert_patch(relocate_fn *relocate, struct static_reloc reloc,
			 const struct patch *patch)
{
	uint8_t place[9];
	uint64_t after;

	reloc.type = patch->type;
	memset(place, UNTOUCHED, sizeof(place));
	bytes_store(place, patch->size, false, patch->before);
	if (patch->size)
		ck_assert(!relocate(&reloc, place, patch->size - 1));
	ck_assert(relocate(&reloc, place, patch->size));
	after = bytes_load(place, patch->size, false);
	ck_assert_msg(after == patch->after,
		      "type %" PRIu32 ": expected %#" PRIx64 ", got %#" PRIx64, patch->type,
		      patch->after, after);
	ck_assert_uint_eq(place[patch->size], UNTOUCHED);
}

START_TEST(patches_as_a_linker_would)
{
	struct static_reloc without_addend = addresses;

	without_addend.has_addend = false;
	for (size_t i = 0; i < ARRAY_SIZE(x86_64_patches); i++)
		assert_patch(x86_64_relocate, addresses, &x86_64_patches[i]);
	for (size_t i = 0; i < ARRAY_SIZE(i386_patches); i++)
		assert_patch(i386_relocate, without_addend, &i386_patches[i]);
	for (size_t i = 0; i < ARRAY_SIZE(arm64_patches); i++)
		assert_patch(arm64_relocate, addresses, &arm64_patches[i]);
	for (size_t i = 0; i < ARRAY_SIZE(ppc64_patches); i++)
		assert_patch(ppc64_relocate, addresses, &ppc64_patches[i]);
}
END_TEST

START_TEST(negative_values_keep_their_sign)
{
	struct static_reloc below = { .has_addend = true, .addend = -0x20 };

	/* tbz w1, #0, .-0x20 and movn x1, #0x1f */
	assert_patch(arm64_relocate, below,
		     &(struct patch){ R_AARCH64_TSTBR14, 4, 0x36000001, 0x3607ff01 });
	assert_patch(arm64_relocate, below,
		     &(struct patch){ R_AARCH64_MOVW_SABS_G0, 4, 0xd2800001, 0x928003e1 });
	/* Zero is not negative: movz x1, #0 */
	assert_patch(arm64_relocate, (struct static_reloc){},
		     &(struct patch){ R_AARCH64_MOVW_SABS_G0, 4, 0x92800001, 0xd2800001 });
}
END_TEST

START_TEST(arm64_counts_in_pages_of_4_kib)
{
	struct static_reloc near = {
		.symbol = 0x2000, .place = 0x1000, .got = 0x1100, .got_entry = 0x2a28
	};

	/* adrp x1, .+0x1000 and ldr x1, [x1, #0x1a28] */
	assert_patch(arm64_relocate, near,
		     &(struct patch){ R_AARCH64_ADR_PREL_PG_HI21, 4, 0x90000001, 0xb0000001 });
	assert_patch(arm64_relocate, near,
		     &(struct patch){ R_AARCH64_LD64_GOTPAGE_LO15, 4, 0xf9400021, 0xf94d1421 });
}
END_TEST

START_TEST(ppc64_takes_the_right_bits_of_a_value)
{
	static const struct {
		uint64_t value;
		struct patch patch;
	} rows[] = {
		{ 0x1122334455667788, { R_PPC64_ADDR16_HIGHER, 4, 0x61290000, 0x61293344 } },
		{ 0x1122334455667788, { R_PPC64_ADDR16_HIGHEST, 4, 0x3d200000, 0x3d201122 } },
		{ 0x7fff, { R_PPC64_TPREL16, 4, 0x892d0000, 0x892d7fff } }, /* lbz r9,0x7fff(r13) */
		{ 0x8000, { R_PPC64_TPREL16, 4, 0x892d0000, 0x89200000 } }, /* out of reach */
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++)
		assert_patch(ppc64_relocate, (struct static_reloc){ .symbol = rows[i].value },
			     &rows[i].patch);
}
END_TEST

static void assert_refused(relocate_fn *relocate, uint32_t type)
{
	struct static_reloc reloc = addresses;
	uint8_t place[8] = {};

	reloc.type = type;
	ck_assert(!relocate(&reloc, place, sizeof(place)));
	ck_assert_uint_eq(bytes_load(place, sizeof(place), false), 0);
}

/* With bit 11 of the value set, so that the upper part must round. */
static const struct patch riscv_patches[] = {
	{ R_RISCV_NONE, 0, 0, 0 },
	{ R_RISCV_RELAX, 0, 0, 0 },
	{ R_RISCV_ALIGN, 0, 0, 0 },
	{ R_RISCV_TPREL_ADD, 0, 0, 0 },
	{ R_RISCV_64, 8, 0x77, 0x423860 },
	{ R_RISCV_32_PCREL, 4, 0, 0x21870 },
	{ R_RISCV_ADD32, 4, 1, 0x423861 },
	{ R_RISCV_SUB16, 2, 0x3868, 8 },
	{ R_RISCV_JAL, 4, 0x000000ef, 0x071210ef },			 /* jal .+0x21870 */
	{ R_RISCV_CALL_PLT, 8, 0x000080e700000097, 0x870080e700022097 }, /* auipc; jalr -0x790 */
	{ R_RISCV_PCREL_HI20, 4, 0x00000517, 0x00022517 },		 /* auipc a0, 0x22 */
	{ R_RISCV_GOT_HI20, 4, 0x00000517, 0x00100517 },		 /* auipc a0, 0x100 */
	{ R_RISCV_HI20, 4, 0x00000537, 0x00424537 },			 /* lui a0, 0x424 */
	{ R_RISCV_LO12_I, 4, 0x00050513, 0x86050513 },			 /* addi a0, a0, -0x7a0 */
	{ R_RISCV_TPREL_LO12_S, 4, 0x00b53023, 0x86b53023 },		 /* sd a1, -0x7a0(a0) */
};

START_TEST(riscv_patches_as_a_linker_would)
{
	struct static_reloc far = addresses, near = { .symbol = 0x470 };

	far.addend = 0x410;
	for (size_t i = 0; i < ARRAY_SIZE(riscv_patches); i++)
		assert_patch(riscv_relocate, far, &riscv_patches[i]);
	assert_patch(riscv_relocate, near,
		     &(struct patch){ R_RISCV_BRANCH, 4, 0x00b50063, 0x46b50863 });
	assert_patch(riscv_relocate, near, &(struct patch){ R_RISCV_RVC_JUMP, 2, 0xa001, 0xa985 });
	near.place = 0x400;
	assert_patch(riscv_relocate, near,
		     &(struct patch){ R_RISCV_RVC_BRANCH, 2, 0xc101, 0xc925 });
	assert_refused(riscv_relocate, R_RISCV_COPY);
}
END_TEST

START_TEST(riscv_low_part_comes_from_its_auipc)
{
	struct static_reloc auipc = addresses;
	struct static_reloc low = { .symbol = auipc.place,
				    .place = auipc.place + 8,
				    .partner = &auipc };
	uint8_t place[4] = {};

	ck_assert(riscv_has_partner(R_RISCV_PCREL_LO12_I));
	ck_assert(riscv_has_partner(R_RISCV_PCREL_LO12_S));
	ck_assert(!riscv_has_partner(R_RISCV_LO12_I));
	auipc.type = R_RISCV_PCREL_HI20;
	auipc.addend = 0x410;
	assert_patch(riscv_relocate, low,
		     &(struct patch){ R_RISCV_PCREL_LO12_S, 4, 0x00b53023, 0x86b53823 });
	auipc.type = R_RISCV_GOT_HI20;
	assert_patch(riscv_relocate, low,
		     &(struct patch){ R_RISCV_PCREL_LO12_I, 4, 0x00053503, 0xa3853503 });
	auipc.type = R_RISCV_TLS_GD_HI20;
	assert_patch(riscv_relocate, low,
		     &(struct patch){ R_RISCV_PCREL_LO12_I, 4, 0x00050513, 0xa3850513 });
	low.addend = 8;
	assert_patch(riscv_relocate, low,
		     &(struct patch){ R_RISCV_PCREL_LO12_I, 4, 0x00050513, 0xa4050513 });
	auipc.type = R_RISCV_COPY;
	low.type = R_RISCV_PCREL_LO12_I;
	ck_assert(!riscv_relocate(&low, place, sizeof(place)));
	assert_refused(riscv_relocate, R_RISCV_PCREL_LO12_I);
}
END_TEST

START_TEST(dynamic_types_of_riscv_are_classified)
{
	ck_assert_int_eq(riscv_dynamic_reloc(R_RISCV_RELATIVE), DYNAMIC_RELATIVE);
	ck_assert_int_eq(riscv_dynamic_reloc(R_RISCV_64), DYNAMIC_SYMBOL);
	ck_assert_int_eq(riscv_dynamic_reloc(R_RISCV_JUMP_SLOT), DYNAMIC_SYMBOL);
	ck_assert_int_eq(riscv_dynamic_reloc(R_RISCV_TLS_DTPMOD64), DYNAMIC_TLS_MODULE);
	ck_assert_int_eq(riscv_dynamic_reloc(R_RISCV_TLS_DTPREL64), DYNAMIC_TLS_OFFSET);
	ck_assert_int_eq(riscv_dynamic_reloc(R_RISCV_TLS_TPREL64), DYNAMIC_TLS_FROM_TP);
	ck_assert_int_eq(riscv_dynamic_reloc(12 /* TLSDESC */), DYNAMIC_TLS_DESCRIPTOR);
	ck_assert_int_eq(riscv_dynamic_reloc(R_RISCV_IRELATIVE), DYNAMIC_OTHER);
}
END_TEST

START_TEST(unknown_types_change_nothing)
{
	assert_refused(x86_64_relocate, R_X86_64_COPY);
	assert_refused(x86_64_relocate, UINT32_MAX);
	assert_refused(i386_relocate, R_386_COPY);
	assert_refused(i386_relocate, UINT32_MAX);
	assert_refused(arm64_relocate, R_AARCH64_COPY);
	assert_refused(ppc64_relocate, R_PPC64_COPY);
}
END_TEST

START_TEST(dynamic_types_are_classified)
{
	static const struct {
		enum dynamic_reloc kind;
		uint32_t x86_64, x86_32, arm64;
	} types[] = {
		{ DYNAMIC_RELATIVE, R_X86_64_RELATIVE, R_386_RELATIVE, R_AARCH64_RELATIVE },
		{ DYNAMIC_SYMBOL, R_X86_64_64, R_386_32, R_AARCH64_ABS64 },
		{ DYNAMIC_SYMBOL, R_X86_64_GLOB_DAT, R_386_GLOB_DAT, R_AARCH64_GLOB_DAT },
		{ DYNAMIC_SYMBOL, R_X86_64_JUMP_SLOT, R_386_JMP_SLOT, R_AARCH64_JUMP_SLOT },
		{ DYNAMIC_TLS_MODULE, R_X86_64_DTPMOD64, R_386_TLS_DTPMOD32, R_AARCH64_TLS_DTPMOD },
		{ DYNAMIC_TLS_OFFSET, R_X86_64_DTPOFF64, R_386_TLS_DTPOFF32, R_AARCH64_TLS_DTPREL },
		{ DYNAMIC_TLS_FROM_TP, R_X86_64_TPOFF64, R_386_TLS_TPOFF, R_AARCH64_TLS_TPREL },
		{ DYNAMIC_TLS_DESCRIPTOR, R_X86_64_TLSDESC, R_386_TLS_DESC, R_AARCH64_TLSDESC },
		{ DYNAMIC_OTHER, R_X86_64_IRELATIVE, R_386_IRELATIVE, R_AARCH64_IRELATIVE },
	};

	for (size_t i = 0; i < ARRAY_SIZE(types); i++) {
		ck_assert_int_eq(x86_64_dynamic_reloc(types[i].x86_64), types[i].kind);
		ck_assert_int_eq(i386_dynamic_reloc(types[i].x86_32), types[i].kind);
		ck_assert_int_eq(arm64_dynamic_reloc(types[i].arm64), types[i].kind);
	}
}
END_TEST

START_TEST(dynamic_types_of_ppc64_are_classified)
{
	ck_assert_int_eq(ppc64_dynamic_reloc(R_PPC64_RELATIVE), DYNAMIC_RELATIVE);
	ck_assert_int_eq(ppc64_dynamic_reloc(R_PPC64_ADDR64), DYNAMIC_SYMBOL);
	ck_assert_int_eq(ppc64_dynamic_reloc(R_PPC64_GLOB_DAT), DYNAMIC_SYMBOL);
	ck_assert_int_eq(ppc64_dynamic_reloc(R_PPC64_JMP_SLOT), DYNAMIC_SYMBOL);
	ck_assert_int_eq(ppc64_dynamic_reloc(R_PPC64_DTPMOD64), DYNAMIC_TLS_MODULE);
	ck_assert_int_eq(ppc64_dynamic_reloc(R_PPC64_DTPREL64), DYNAMIC_TLS_OFFSET);
	ck_assert_int_eq(ppc64_dynamic_reloc(R_PPC64_TPREL64), DYNAMIC_TLS_FROM_TP);
	ck_assert_int_eq(ppc64_dynamic_reloc(R_PPC64_IRELATIVE), DYNAMIC_OTHER);
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_test(tcase, patches_as_a_linker_would);
	tcase_add_test(tcase, negative_values_keep_their_sign);
	tcase_add_test(tcase, arm64_counts_in_pages_of_4_kib);
	tcase_add_test(tcase, ppc64_takes_the_right_bits_of_a_value);
	tcase_add_test(tcase, riscv_patches_as_a_linker_would);
	tcase_add_test(tcase, riscv_low_part_comes_from_its_auipc);
	tcase_add_test(tcase, dynamic_types_of_riscv_are_classified);
	tcase_add_test(tcase, unknown_types_change_nothing);
	tcase_add_test(tcase, dynamic_types_are_classified);
	tcase_add_test(tcase, dynamic_types_of_ppc64_are_classified);
}
