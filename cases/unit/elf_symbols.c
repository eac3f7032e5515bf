// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Which symbols count, what code a label names, and which instruction set that code is in. */
#include <inttypes.h>
#include <stdio.h>

#include "arch/arm/code.h"
#include "cases/unit/support/elf_draft.h"
#include "cases/unit/support/failing_alloc.h"
#include "lib/elf/code_map.h"

/* Each symbol is "NAME@ADDRESS+SIZE". */
static const char *listed(const symbol_vec *symbols)
{
	static char text[256];
	FILE *out = fmemopen(text, sizeof(text), "w");

	vec_for_each(symbol, symbols)
		fprintf(out, "%s%s@%" PRIx64 "+%" PRIu64, ftell(out) ? " " : "", symbol->name,
			symbol->address, symbol->size);
	fclose(out);
	return symbols->count ? text : "";
}

START_TEST(the_linkers_boundaries_are_known_by_name)
{
	static const char *const boundaries[] = {
		"_stext",	    "etext",	      "_sinittext",
		"_einittext",	    "__start_x",      "__stop_x",
		"__irq_text_start", "entry_text_end", "_text_end",
	};
	static const char *const others[] = { "_", "_s", "__set", "_text_ends", "my_text_end" };

	for (size_t i = 0; i < ARRAY_SIZE(boundaries); i++)
		ck_assert_msg(is_boundary_name(boundaries[i]), "%s", boundaries[i]);
	for (size_t i = 0; i < ARRAY_SIZE(others); i++)
		ck_assert_msg(!is_boundary_name(others[i]), "%s", others[i]);
}
END_TEST

START_TEST(a_mangled_name_is_known_by_its_start)
{
	static const char *const mangled[] = { "_Z1f", "_RNvC1a1b", "_GLOBAL__I_f" };
	static const char *const plain[] = { "aZ", "_a", "_GLOBAL", "_Get" };

	for (size_t i = 0; i < ARRAY_SIZE(mangled); i++)
		ck_assert_msg(may_be_mangled(mangled[i]), "%s", mangled[i]);
	for (size_t i = 0; i < ARRAY_SIZE(plain); i++)
		ck_assert_msg(!may_be_mangled(plain[i]), "%s", plain[i]);
}
END_TEST

START_TEST(a_demangled_name_has_at_most_64_kib)
{
	const int length = 65536 + _i;
	char *name cleanup_free = NULL, *plain cleanup_free = NULL;

	ck_assert_int_gt(asprintf(&name, "_ZN%dx%0*d17h0123456789abcdefE", length, length - 1, 0),
			 0);
	ck_assert_int_eq(demangle(name, &plain), true);
	ck_assert_uint_eq(strlen(plain ?: ""), _i ? 0 : length);
}
END_TEST

static const struct elf_draft of_every_kind = {
	.sections = { { .name = ".text", DRAFT_CODE, 0x1000, 32 },
		      { .name = ".data", DRAFT_DATA, 0x2000, 32 },
		      { .name = ".comment", 0, 0, 32 } },
	.symbols =
		"n first 1 1000 0; o table 1 1005 4; f in_data 2 2000 0; n sized 2 2008 4;"
		"n mark 2 200c 0; o variable 2 2010 4; t thread 1 8 4; n .Label 1 1010 0;"
		"n $x 1 1010 0; s section 1 1010 0; p file.c 1 1010 0; o note 3 4 4;"
		"F absolute 0xfff1 77 0; F common 0xfff2 8 8; F undefined 0 0 0; F last@V1 1 1018 4;",
};

START_TEST(only_names_of_loaded_things_are_symbols)
{
	struct image image cleanup_image;

	draft_open(&image, &of_every_kind);
	ck_assert_str_eq(listed(&image.symbols),
			 "first@1000+0 table@1005+4 last@1018+4 in_data@2000+0 "
			 "sized@2008+4 mark@200c+0 variable@2010+4");
	ck_assert_str_eq(listed(&image.tls_symbols), "thread@8+4");
	ck_assert_uint_eq(module_symbol(image.module, "first"), 0x1000);
	ck_assert_uint_eq(module_symbol(image.module, "last@V1"), 0x1018);
	ck_assert_uint_eq(module_symbol(image.module, "absolute"), 0x77);
	ck_assert_uint_eq(module_symbol(image.module, "missing"), 0);
	ck_assert_uint_eq(module_symbol(image.module, ""), 0);
}
END_TEST

START_TEST(code_has_functions_and_whatever_lies_among_them)
{
	struct image image cleanup_image;
	symbol_vec read = {}, added = {};

	draft_open(&image, &of_every_kind);
	ck_assert(symbols_read(image.module, SYMBOLS_OF_CODE, 0, &image.arena, &read, NULL));
	ck_assert_str_eq(listed(&read),
			 "first@1000+0 table@1005+4 last@1018+4 in_data@2000+0 sized@2008+4");
	fail_allocation(1);
	ck_assert(!symbols_add_code(image.elf, 0, 0, &image.arena, &added));
	ck_assert(allocation_failed());
	ck_assert(symbols_add_code(image.elf, 0x100, 0, &image.arena, &added));
	ck_assert_uint_eq(symbol_named(&added, "first")->address, 0x1100);
	vec_free(&read);
	vec_free(&added);
}
END_TEST

START_TEST(the_name_with_fewest_underscores_is_shown)
{
	struct image image cleanup_image;

	draft_open(&image,
		   &(struct elf_draft){
			   .sections = { { .name = ".text", DRAFT_CODE, 0x1000, 8 } },
			   .symbols = "F __write 1 1000 4; F write 1 1000 4; F _write 1 1000 4;"
				      "F _____x 1 1004 4; F ______x 1 1004 4;" });
	ck_assert_str_eq(image_symbol_at(&image, 0x1000)->name, "write");
	ck_assert_str_eq(image_symbol_at(&image, 0x1004)->name, "_____x");
}
END_TEST

START_TEST(a_symbol_is_found_behind_its_labels)
{
	static struct symbol all[1026] = { { .size = 2000 } };
	const symbol_vec symbols = { .at = all, .count = ARRAY_SIZE(all) },
			 only_labels = { .at = all + 1, .count = 5 };

	for (size_t i = 0; i < ARRAY_SIZE(all); i++)
		all[i].address = i;
	ck_assert_ptr_eq(symbol_at(&symbols, 15), all);
	ck_assert_ptr_null(symbol_at(&symbols, 16));
	ck_assert_ptr_eq(symbol_around_labels(&symbols, 1024), all);
	ck_assert_ptr_null(symbol_around_labels(&symbols, 1025));
	ck_assert_ptr_null(symbol_around_labels(&only_labels, 3));
}
END_TEST

/* Instructions of arm64. A distance counts instructions. */
#define NOP 0xd503201f
#define LDR 0xf9400020
#define RET 0xd65f03c0
#define BR 0xd61f0000
#define B(distance) (0x14000000 | ((distance) & 0x3ffffff))
#define BL(distance) (0x80000000 | B(distance))
#define CBZ(distance) (0xb4000000 | ((distance) & 0x7ffff) << 5)

/* Without local symbols a file counts as stripped. */
#define F "F f 1 1000 0;"
#define LOCAL "o local 2 808 4;"
#define SIZED "F sized 2 800 4;"

/* Section 1 has the code, 2 has data at 0x800, and 3 has four bytes of code after section 1. */
static const struct {
	const char *symbols, *labels;
	uint32_t code[7];
	uint32_t fde_start, fde_size;
	bool dynamic;
} labelled[] = {
	/* In a stripped file, a label names the code that control reaches from it. */
	{ F, "f@1000+8", .code = { LDR, RET, LDR } },
	{ F, "f@1000+4", .code = { BR, LDR } },
	{ F, "f@1000+16", .code = { CBZ(2), RET, LDR, RET, LDR } },
	{ F, "f@1000+20", .code = { CBZ(4), CBZ(1), RET, LDR, RET, LDR } },
	{ F, "f@1000+8", .code = { CBZ(3), RET, LDR } },
	{ F, "f@1000+20", .code = { B(3), LDR, RET, LDR, RET, LDR } },
	{ F, "f@1000+4", .code = { B(1), LDR, RET } },
	{ F, "f@1000+4", .code = { B(2), NOP, RET } },
	{ F, "f@1000+4", .code = { B(2), LDR } },
	{ F, "f@1000+4", .code = { BL(3), NOP, LDR, LDR } },
	{ F, "f@1000+8", .code = { BL(3), RET, LDR, RET } },
	/* A routine takes in the local labels of its branches and loops, but not those that it
	   calls. */
	{ F "n a 1 1008 0;", "f@1000+16", .code = { CBZ(2), RET, LDR, RET } },
	{ F "n a 1 1004 0;", "f@1000+16", .code = { LDR, LDR, CBZ(-1), RET } },
	{ F "n a 1 1004 0;", "f@1000+8", .code = { LDR, B(0) } },
	{ F "n a 1 1004 0; n b 1 1008 0;", "f@1000+16", .code = { LDR, LDR, CBZ(-1), CBZ(-1) } },
	{ F "n a 1 1004 0; n b 1 1008 0;", "f@1000+16", .code = { CBZ(1), LDR, LDR, CBZ(-1) } },
	{ F "n a 1 1004 0;", "f@1000+4 a@1004+8", .code = { LDR, LDR, RET } },
	{ F "n a 1 1008 0;", "f@1000+8 a@1008+4", .code = { B(2), LDR, RET } },
	{ F "n a 1 1008 0;", "f@1000+8 a@1008+4", .code = { BL(2), CBZ(1), RET } },
	{ F "n a 1 1004 0;", "f@1000+4 a@1004+12", .code = { LDR, LDR, BL(-1), RET } },
	{ F "n a 1 1004 0;", "f@1000+4 a@1004+8", .code = { CBZ(2), LDR, RET } },
	{ F "n a 1 1004 0;", "f@1000+4 a@1004+8", .code = { CBZ(-4), LDR, RET } },
	{ F "f a 1 1004 0;", "f@1000+4 a@1004+4", .code = { CBZ(1), RET } },
	{ F LOCAL "N a 1 1004 0;", "f@1000+4 a@1004+4", .code = { CBZ(1), RET } },
	{ "n r 1 1000 0; n a 1 1004 0;", "r@1000+4 a@1004+4", .code = { CBZ(1), RET } },
	/* It also takes in a label named after it, if that follows at once in its section. */
	{ "n r 1 1000 0; n r.x 1 1004 0;", "r@1000+8", .code = { RET, RET } },
	{ F "n fx 1 1004 0;", "f@1000+4 fx@1004+4", .code = { RET, RET } },
	{ F "n g.x 1 1004 0;", "f@1000+4 g.x@1004+4", .code = { RET, RET } },
	{ F "f s 1 1004 4; n f.x 1 1008 0;", "f@1000+4 f.x@1008+4", .code = { RET, RET, RET } },
	{ F "n f.x 3 1004 0;", "f@1000+4 f.x@1004+4", .code = { RET } },
	{ F "n in_data 2 800 0; n alias 1 1000 0;", "f@1000+4", .code = { RET } },
	/* A label ends where an FDE starts or ends. */
	{ "n a 1 1000 0; n b 1 1008 0;", "a@1000+4 b@1008+4", .code = { LDR, LDR, LDR, LDR },
	  0x1004, 8 },
	{ "n a 1 1000 0; n b 1 1004 0;", "a@1000+4 b@1004+8", .code = { LDR, LDR, LDR }, 0x1000,
	  4 },
	/* Where functions have lost their symbols, a label inside an FDE is only a marker. */
	{ SIZED "N m 1 1004 0;", "", .code = { LDR, LDR, LDR }, 0x1000, 8 },
	{ "N m 1 1004 0;", "", .code = { LDR, LDR, LDR }, 0x1000, 8, .dynamic = true },
	{ "N m 1 1004 0;", "m@1004+4", .code = { LDR, LDR, LDR }, 0x1000, 8 },
	{ "O data 2 800 4; N m 1 1004 0;", "m@1004+4", .code = { LDR, LDR, LDR }, 0x1000, 8 },
	{ SIZED LOCAL "N m 1 1004 0;", "m@1004+4", .code = { LDR, LDR, LDR }, 0x1000, 8 },
};

START_TEST(a_label_names_the_code_that_belongs_to_it)
{
	/* A CIE without augmentation, then an FDE with absolute addresses. */
	const uint32_t frames[] = {
		12, 0, 0x78010001, 30, 20, 20, labelled[_i].fde_start, 0, labelled[_i].fde_size,
		0,  0
	};
	struct image image cleanup_image;
	size_t size = 0;

	while (labelled[_i].code[size / 4])
		size += 4;
	draft_open(&image,
		   &(struct elf_draft){ .sections = { { .name = ".text",
							DRAFT_CODE,
							0x1000,
							size,
							labelled[_i].code },
						      { .name = ".data", DRAFT_DATA, 0x800, 16 },
						      { .name = ".fini",
							DRAFT_CODE,
							0x1000 + size,
							4,
							labelled[_i].code },
						      { .name = ".eh_frame",
							SHF_ALLOC,
							0x2000,
							sizeof(frames),
							frames } },
					.symbols = labelled[_i].symbols,
					.dynamic = labelled[_i].dynamic });
	ck_assert_str_eq(listed(&image.labels), labelled[_i].labels);
}
END_TEST

/* Four loads in A32, and then in Thumb a load, a return and more loads. */
static const uint32_t mixed[24] = { 0xe5910000, 0xe5910000, 0xe5910000, 0xe5910000,
				    0x47706808, 0x68086808, 0x68086808, 0x68086808 };

static void open_mixed(struct image *image, const char *symbols)
{
	draft_open(image, &(struct elf_draft){
				  .arm = true,
				  .sections = { { .name = ".text", DRAFT_CODE, 0x1000, 32, mixed },
						{ .name = ".comment", 0, 0, 64 } },
				  .symbols = symbols });
}

/* A "?" means that no mapping symbol vouches for the run. */
static const struct {
	const char *symbols;
	uint64_t pc;
	const char *run;
} runs[] = {
	{ "n $t 1 1000 0; n $d 1 1008 0;", 0x1000, "thumb to 1008" },
	{ "n $t 1 1000 0; n $d 1 1008 0;", 0x1008, "data to 1020" },
	{ "n $t 1 1000 0; n $d 2 1008 0;", 0x1008, "thumb to 1020" },
	{ "F f 1 1000 8; n $t 1 1000 0;", 0x1000, "thumb to 1020" },
	{ "n $t 1 1000 0; F f 1 1008 8;", 0x1008, "a32? to 1020" },
	{ "n $t 1 1000 0; F f 1 1009 8;", 0x1008, "thumb to 1020" },
	{ "n $t 1 1000 0; O o 1 1008 8;", 0x1008, "thumb to 1020" },
	{ "", 0x1004, "a32? to 1020" },
	{ "", 0x1010, "thumb? to 1020" },
	{ "n $d 1 1014 0;", 0x100c, "a32? to 1014" },
};

START_TEST(marks_then_symbols_then_bytes_tell_the_mode)
{
	struct image image cleanup_image;
	struct code_run run;
	char text[32];

	open_mixed(&image, runs[_i].symbols);
	run = code_run_at(&image, image.sections.at, runs[_i].pc, 0x1020);
	snprintf(text, sizeof(text), "%s%s to %" PRIx64,
		 run.mode == MODE_DATA	? "data" :
		 run.mode == MODE_THUMB ? "thumb" :
					  "a32",
		 run.may_hide_data ? "?" : "", run.end);
	ck_assert_str_eq(text, runs[_i].run);
	ck_assert_uint_eq(code_mode_at(&image, runs[_i].pc), run.mode);
}
END_TEST

START_TEST(a_label_without_a_type_has_the_mode_of_its_bytes)
{
	struct image image cleanup_image;

	open_mixed(&image, "N thumb 1 1010 0;");
	ck_assert_str_eq(listed(&image.labels), "thumb@1010+4");
}
END_TEST

/* Before linking, a mark at the end of a section has the address of the next section. */
START_TEST(a_mark_holds_only_in_its_own_section)
{
	struct image image cleanup_image;
	const struct section *second;

	draft_open(&image, &(struct elf_draft){
				   ET_REL, .arm = true,
				   .sections = { { .name = ".text", DRAFT_CODE, 0, 16, mixed },
						 { .name = ".fini", DRAFT_CODE, 0, 16, mixed } },
				   .symbols = "n $d 1 10 0; n $t 2 8 0;" });
	second = image_section_named(&image, ".fini");
	ck_assert_uint_eq(second->address, image_section_named(&image, ".text")->address + 16);
	ck_assert_uint_eq(code_mode_at(&image, second->address), MODE_A32);
	ck_assert_uint_eq(code_mode_at(&image, second->address + 8), MODE_THUMB);
}
END_TEST

START_TEST(a_label_may_be_at_address_zero)
{
	static const uint32_t code[] = { LDR, RET, LDR };
	struct image image cleanup_image;

	draft_open(&image,
		   &(struct elf_draft){
			   .sections = { { .name = ".text", DRAFT_CODE, 0, sizeof(code), code } },
			   .symbols = "N reset 1 0 0;" });
	ck_assert_str_eq(listed(&image.labels), "reset@0+8");
}
END_TEST

UNIT_SUITE(tcase)
{
	use_drafts(tcase);
	tcase_add_test(tcase, the_linkers_boundaries_are_known_by_name);
	tcase_add_test(tcase, a_mangled_name_is_known_by_its_start);
	tcase_add_loop_test(tcase, a_demangled_name_has_at_most_64_kib, 0, 2);
	tcase_add_test(tcase, only_names_of_loaded_things_are_symbols);
	tcase_add_test(tcase, code_has_functions_and_whatever_lies_among_them);
	tcase_add_test(tcase, the_name_with_fewest_underscores_is_shown);
	tcase_add_test(tcase, a_symbol_is_found_behind_its_labels);
	tcase_add_loop_test(tcase, a_label_names_the_code_that_belongs_to_it, 0,
			    ARRAY_SIZE(labelled));
	tcase_add_loop_test(tcase, marks_then_symbols_then_bytes_tell_the_mode, 0,
			    ARRAY_SIZE(runs));
	tcase_add_test(tcase, a_label_without_a_type_has_the_mode_of_its_bytes);
	tcase_add_test(tcase, a_mark_holds_only_in_its_own_section);
	tcase_add_test(tcase, a_label_may_be_at_address_zero);
}
