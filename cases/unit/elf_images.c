// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* How a file's headers, sections and relocations become an image. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "cases/unit/support/elf_draft.h"
#include "cases/unit/support/failing_alloc.h"
#include "lib/elf/idioms.h"
#include "lib/elf/interface.h"
#include "lib/elf/unplace.h"

START_TEST(sections_are_told_apart_by_flags_and_names)
{
	struct image image cleanup_image;
	char text[256];
	FILE *out = fmemopen(text, sizeof(text), "w");

	draft_open(&image,
		   &(struct elf_draft){
			   .sections = { { .name = ".init.text", DRAFT_CODE, 0x1000, 32 },
					 { .name = ".data", DRAFT_DATA, 0x1010, 8 },
					 { .name = ".data.rel.ro.local", DRAFT_DATA, 0x1020, 8 },
					 { .name = ".rodata.str", DRAFT_DATA, 0x1030, 8 },
					 { .name = ".data..percpu..hot", DRAFT_DATA, 0x1040, 8 },
					 { .name = ".tdata", DRAFT_DATA | SHF_TLS, 0x1050, 8 },
					 { .name = ".empty", DRAFT_DATA, 0x1060, 0 } } });
	vec_for_each(section, &image.sections)
		fprintf(out, "%s %" PRIu64 "%s%s;", section->name, section->size,
			section->constant ? " constant" : "", section->percpu ? " percpu" : "");
	fclose(out);
	ck_assert_str_eq(text, ".init.text 16 constant;.data 8;.data.rel.ro.local 8 constant;"
			       ".rodata.str 8 constant;.data..percpu..hot 8 percpu;");
}
END_TEST

START_TEST(the_headers_tell_what_a_file_has)
{
	const struct elf_draft draft = { .sections = { { _i ? ".zdebug_info" : ".comment",
							 .size = 4 } },
					 .dynamic = !_i,
					 .without_unit = true,
					 .segment = { _i ? PT_INTERP : PT_NULL, .p_memsz = 8 } };
	struct elf_file file cleanup_file;

	ck_assert_int_eq(elf_file_open(&file, draft_write("file", &draft), false, NULL, NULL), 0);
	ck_assert_int_eq(file.has_symbols, _i);
	ck_assert_int_eq(file.has_debug_info, _i);
	ck_assert_int_eq(file.has_interpreter, _i);
	ck_assert_uint_eq(file.exidx.memory_size, 0);
}
END_TEST

START_TEST(no_section_may_reach_past_the_end)
{
	static const struct {
		int before_end, size, entry_size, result;
	} rows[] = {
		{ 0, 0, 64, 0 },	{ 2, 2, 64, 0 },	{ -1, 0, 64, -ENOEXEC },
		{ 2, 3, 64, -ENOEXEC }, { 2, 2, 65, -ENOEXEC },
	};
	struct copy copy cleanup_copy = copy_of(draft_write(
		"file", &(struct elf_draft){ .sections = { { ".comment", .size = 4 } } }));
	struct image image cleanup_image;

	draft_section_header(&copy, 1)->sh_offset = copy.size - rows[_i].before_end;
	draft_section_header(&copy, 1)->sh_size = rows[_i].size;
	((Elf64_Ehdr *)copy.bytes)->e_shentsize = rows[_i].entry_size;
	ck_assert_int_eq(image_open(&image, save_copy(&copy, copy.size), NULL, "", false, NULL),
			 rows[_i].result);
}
END_TEST

static int64_t number_at(const struct image *image, uint64_t address, unsigned int size)
{
	uint64_t value = 0;

	return image_read(image, address, size, &value) ? (int64_t)value : -1;
}

START_TEST(a_read_stays_within_its_section)
{
	static const uint32_t nops[] = { 0xd503201f, 0xd503201f, 0xd503201f };
	struct image image cleanup_image;
	struct insn insn;

	draft_open(&image,
		   &(struct elf_draft){
			   .sections = { { .name = ".text", DRAFT_CODE, 0x1000, 10, nops } } });
	ck_assert_int_eq(number_at(&image, 0x1008, 2), 0x201f);
	ck_assert_int_eq(number_at(&image, 0x1008, 3), -1);
	ck_assert_int_eq(number_at(&image, 0x1000, 9), -1);
	ck_assert_int_eq(image_decode(&image, 0x1004, &insn), true);
	ck_assert_int_eq(image_decode(&image, 0x1008, &insn), false);
}
END_TEST

/* On arm64 the block follows a control block of 16 bytes. */
START_TEST(the_tls_block_is_aligned)
{
	struct image image cleanup_image;

	draft_open(&image, &(struct elf_draft){
				   .segment = { PT_TLS, .p_memsz = 4, .p_align = 64ULL * _i } });
	ck_assert_uint_eq(image.tls_start, _i ? 64 : 16);
}
END_TEST

START_TEST(only_a_linked_file_defers_its_debug_info)
{
	const char *path = draft_write("file", &(struct elf_draft){ .type = _i ? ET_DYN : ET_REL });
	struct image image cleanup_image;

	ck_assert_int_eq(image_open(&image, path, NULL, "", true, NULL), 0);
	ck_assert_int_eq(image.deferred, _i);
	ck_assert_int_eq(image_finish(&image, NULL), 0);
	ck_assert_int_eq(image.deferred, false);
}
END_TEST

START_TEST(units_in_section_groups_are_refused)
{
	static const char *const names[] = { ".debug_macro", ".debug_info", ".debug_types" };
	const struct elf_draft draft = { ET_REL,
					 .sections = { { .name = names[_i], SHF_GROUP, 0, 4 } } };
	struct image image cleanup_image;

	ck_assert_int_eq(image_open(&image, draft_write("file", &draft), NULL, "", false, NULL),
			 _i ? -ENOTSUP : 0);
}
END_TEST

#define WORD_OF(offset, symbol, addend) { offset, ELF64_R_INFO(symbol, R_AARCH64_ABS64), addend }

/* The last three have no symbol, or no room. */
static const Elf64_Rela words[] = { WORD_OF(0, 1, 1),  WORD_OF(8, 2, 0),  WORD_OF(16, 3, 0),
				    WORD_OF(24, 4, 0), WORD_OF(32, 5, 9), WORD_OF(40, 2, 0),
				    WORD_OF(44, 2, 0) };
static const struct elf_draft unlinked = {
	ET_REL,
	.sections = { { .name = ".data", DRAFT_DATA, 0, 44 },
		      { .name = ".bss", DRAFT_DATA, 0, 0x20000, .type = SHT_NOBITS },
		      { .name = ".rela.data", 0, 0, sizeof(words), words, SHT_RELA, 4, 1 } },
	.symbols =
		"O own 1 8 4; N absolute 0xfff1 77 0; N _GLOBAL_OFFSET_TABLE_ 0 0 0; N far 0 0 0;",
};

START_TEST(a_relocatable_file_is_linked_in_memory)
{
	const struct section *data, *bss, *got;
	struct image image cleanup_image;
	uint64_t far;

	draft_open(&image, &unlinked);
	data = image_section_named(&image, ".data");
	bss = image_section_named(&image, ".bss");
	got = image_section_named(&image, ".got");
	far = symbol_named(&image.symbols, "far")->address;
	ck_assert_int_eq(number_at(&image, data->address, 8), data->address + 9);
	ck_assert_int_eq(number_at(&image, data->address + 8, 8), 0x77);
	ck_assert_int_eq(number_at(&image, data->address + 16, 8), got->address);
	ck_assert_int_eq(number_at(&image, data->address + 24, 8), far);
	ck_assert_int_eq(number_at(&image, data->address + 32, 8), 9);
	ck_assert_int_eq(number_at(&image, data->address + 40, 4), 0);
	/* The GOT has a word for each symbol, and lies between the sections and the imports. */
	ck_assert_uint_eq(got->size, 40);
	ck_assert_int_eq(number_at(&image, got->address + 32, 8), far);
	ck_assert_uint_ge(got->address, bss->address + bss->size);
	ck_assert_uint_ge(far, got->address + got->size);
	ck_assert_uint_eq(far % IMPORT_SPACING, 0);
	ck_assert_uint_lt(far, UINT32_MAX);
}
END_TEST

/* The second table is not loaded: `ld --emit-relocs` leaves such tables behind. */
static const struct elf_draft linked = {
	.sections = { { .name = ".data", DRAFT_DATA, 0, 16 },
		      { .name = ".rela.dyn", SHF_ALLOC, 0x100, sizeof(*words), words, SHT_RELA, 4 },
		      { .name = ".rela.data", 0, 0, sizeof(*words), words + 1, SHT_RELA, 4, 1 } },
	.symbols = "N far 0 0 0;",
	.dynamic = true,
};

START_TEST(a_linked_file_has_the_words_that_the_loader_fills)
{
	struct image image cleanup_image;

	draft_open(&image, &linked);
	ck_assert_uint_eq(image.words.count, 1);
	ck_assert_uint_eq(image_word_at(&image, 0)->value, image.imports + 1);
}
END_TEST

START_TEST(an_image_is_whole_or_out_of_memory)
{
	static const struct elf_draft marked = {
		.arm = true,
		.sections = { { .name = ".text", DRAFT_CODE, 0x1000, 8 } },
		.symbols = "n $d 1 1000 0;"
	};
	const char *path = draft_write("file", _i == 2 ? &marked : _i ? &linked : &unlinked);
	int result = -ENOMEM;

	for (unsigned long nth = 1; result; nth++) {
		struct image image cleanup_image;

		fail_small_allocation(nth);
		result = image_open(&image, path, NULL, "", false, NULL);
		ck_assert_int_eq(allocation_failed() ? -ENOMEM : 0, result);
	}
}
END_TEST

/* Bit n of the loop's index gives section n an address, as the script for kernel modules does. */
START_TEST(the_sections_of_a_module_do_not_overlap)
{
	struct image image cleanup_image;

	draft_open(
		&image,
		&(struct elf_draft){
			ET_REL, .arm = _i & 8,
			.sections = { { .name = ".text", DRAFT_CODE, _i & 1 ? 0x10010 : 0, 64 },
				      { .name = ".data", DRAFT_DATA, _i & 2 ? 0x10020 : 0, 64 },
				      { .name = ".more", DRAFT_DATA, _i & 4 ? 0x10030 : 0, 64 } },
			.symbols = "F f 1 4 4; O d 2 4 4; O m 3 4 4;" });
	ck_assert_uint_eq(image.symbols.count, 3);
	vec_for_each(symbol, &image.symbols) {
		const struct section *section = image_section_at(&image, symbol->address);

		ck_assert_ptr_nonnull(section);
		ck_assert_uint_eq(section->size, 64);
		ck_assert_uint_eq(section->address + 4, symbol->address);
		ck_assert_uint_lt(section->address, 0x100000);
	}
}
END_TEST

START_TEST(only_a_relocatable_file_with_addresses_is_copied)
{
	static const struct elf_draft drafts[] = {
		{ ET_REL, .sections = { { .name = ".text", DRAFT_CODE, 0x1000, 8 } } },
		{ ET_REL, .arm = true, .sections = { { .name = ".text", DRAFT_CODE, 0x1000, 8 } } },
		{ ET_REL, .sections = { { .name = ".text", DRAFT_CODE, 0, 8 } } },
		{ ET_DYN, .sections = { { .name = ".text", DRAFT_CODE, 0x1000, 8 } } },
	};
	const int fd = open(draft_write("file", &drafts[_i]), O_RDONLY);
	struct elf_file file cleanup_file;
	GElf_Shdr header;
	int result;

	draft_free_descriptor_zero();
	result = unplace_sections(fd);
	ck_assert_int_eq(result, _i < 2 ? 0 : fd);
	ck_assert_int_eq(elf_file_adopt(&file, "file", result, NULL), 0);
	ck_assert_ptr_nonnull(next_loaded_section(file.handle, NULL, &header));
	ck_assert_uint_eq(header.sh_addr, _i == 3 ? 0x1000 : 0);
	ck_assert_uint_eq(header.sh_size, 8);
}
END_TEST

START_TEST(a_debug_file_must_have_the_same_sections)
{
	static const struct elf_draft drafts[] = {
		{ ET_REL, .sections = { { .name = ".text", DRAFT_CODE, 0, 8 } } },
		{ ET_REL, .sections = { { .name = ".data", DRAFT_DATA, 0, 8 } } },
		{ ET_REL, .sections = { { .name = ".text", DRAFT_CODE, 0, 8 },
					{ .name = ".fini", DRAFT_CODE, 0, 8 } } },
	};
	const int fd = open(draft_write("debug", &drafts[_i]), O_RDONLY);
	struct image image cleanup_image;

	draft_open(&image, drafts);
	ck_assert_int_eq(has_same_sections(image.elf, fd), !_i);
	close(fd);
}
END_TEST

/* A C++ class's members are imported under the class's key. Only C's stripped libraries hold no
 * C++. */
static const struct {
	const char *symbols;
	bool is_library, has_debug_info;
	const char *interface;
} interfaces[] = {
	{ "N _ZTVN2ns3boxIiEE 0 0 0; F _ZN2ns3boxIiE4sizeEv 0 0 0; F _Z1fv 0 0 0; F puts 0 0 0;",
	  true, false, "4 imports, 0 exports, 2 members, C++" },
	{ "F _open 1 0 4; f _Z6hiddenv 1 0 4;", true, false, "0 imports, 1 exports, 0 members" },
	{ "", true, true, "0 imports, 0 exports, 0 members, C++" },
	{ "", false, false, "0 imports, 0 exports, 0 members, C++" },
};

START_TEST(an_interface_has_the_global_symbols)
{
	const Elf64_Dyn entries[] = { { .d_tag = interfaces[_i].is_library ? DT_SONAME : DT_NULL },
				      {} };
	const struct elf_draft draft = {
		.sections = { { .name = ".dynamic",
				0,
				0,
				sizeof(entries),
				entries,
				SHT_DYNAMIC,
				3 } },
		.symbols = interfaces[_i].symbols,
		.dynamic = true,
		.without_unit = !interfaces[_i].has_debug_info,
	};
	struct elf_file file cleanup_file;
	struct interface interface = {};
	bool done = false;
	char text[64];

	ck_assert_int_eq(elf_file_open(&file, draft_write("file", &draft), false, NULL, NULL), 0);
	for (unsigned long nth = 1; !done; nth++) {
		interface_free(&interface);
		interface = (struct interface){};
		fail_allocation(nth);
		done = interface_read(&interface, &file);
		ck_assert_int_eq(!allocation_failed(), done);
	}
	snprintf(text, sizeof(text), "%zu imports, %zu exports, %zu members%s",
		 (size_t)interface.imports.count, (size_t)interface.exports.count,
		 interface.members.count, interface.may_hold_cxx ? ", C++" : "");
	ck_assert_str_eq(text, interfaces[_i].interface);
	vec_for_each(member, &interface.members)
		ck_assert_uint_eq(member->owner, class_key("ns::box<long>"));
	interface_free(&interface);
}
END_TEST

START_TEST(a_stub_is_followed_only_through_plain_sums_to_a_jump)
{
	const struct op constant = { .kind = OP_SUM,
				     .dst = 1,
				     .sum = { .base = REG_NONE, .index = REG_NONE } };
	const struct op indexed = { .kind = OP_SUM, .dst = 2, .sum = { .base = 1, .index = 3 } };
	const struct insn call = { .flow = FLOW_CALL, .target_reg = 1 };
	struct stub_trace trace;

	stub_trace_start(&trace, arch_by_name("arm64"), 0, 0);
	ck_assert_int_eq(stub_trace_op(&trace, &constant), true);
	ck_assert_int_eq(stub_trace_op(&trace, &indexed), false);
	ck_assert_int_eq(stub_trace_target(&trace, &call).kind, STUB_UNKNOWN);
}
END_TEST

UNIT_SUITE(tcase)
{
	use_drafts(tcase);
	tcase_add_test(tcase, sections_are_told_apart_by_flags_and_names);
	tcase_add_loop_test(tcase, the_headers_tell_what_a_file_has, 0, 2);
	tcase_add_loop_test(tcase, no_section_may_reach_past_the_end, 0, 5);
	tcase_add_test(tcase, a_read_stays_within_its_section);
	tcase_add_loop_test(tcase, the_tls_block_is_aligned, 0, 2);
	tcase_add_loop_test(tcase, only_a_linked_file_defers_its_debug_info, 0, 2);
	tcase_add_loop_test(tcase, units_in_section_groups_are_refused, 0, 3);
	tcase_add_test(tcase, a_relocatable_file_is_linked_in_memory);
	tcase_add_test(tcase, a_linked_file_has_the_words_that_the_loader_fills);
	tcase_add_loop_test(tcase, an_image_is_whole_or_out_of_memory, 0, 3);
	tcase_add_loop_test(tcase, the_sections_of_a_module_do_not_overlap, 0, 16);
	tcase_add_loop_test(tcase, only_a_relocatable_file_with_addresses_is_copied, 0, 4);
	tcase_add_loop_test(tcase, a_debug_file_must_have_the_same_sections, 0, 3);
	tcase_add_loop_test(tcase, an_interface_has_the_global_symbols, 0, ARRAY_SIZE(interfaces));
	tcase_add_test(tcase, a_stub_is_followed_only_through_plain_sums_to_a_jump);
}
