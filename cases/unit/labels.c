// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Hand-written code (fixtures/labels.S): what its labels name, and where its stacks end. */
#include <errno.h>

#include "cases/unit/support/failing_alloc.h"
#include "cases/unit/support/made_stack.h"
#include "lib/maps/maps.h"
#include "lib/elf/image.h"

#define STRIPPED FIXTURE("labels_stripped/arm64")
#define MINI FIXTURE("mini/arm64")
#define OTHER_BIAS UINT64_C(0x10000000)

static uint64_t entry_of(const char *path)
{
	size_t size;
	cleanup_free char *bytes = file_contents(path, &size);

	return bytes_load((uint8_t *)bytes + offsetof(Elf64_Ehdr, e_entry), 8, false);
}

static const char *name_at(uint64_t address)
{
	struct dws_location location = { .size = sizeof(location) };

	ck_assert_int_eq(dws_maps_locate(scene.maps, address, &location), 0);
	return location.symbol ?: "-";
}

static const struct {
	unsigned int piece, offset;
	const char *whole, *stripped;
} places[] = {
	{ 0, 0, "_start", "_start" },
	{ 0, 4, "start_user", "_start" },
	{ 0, 16, "start_user", "-" },
	{ 1, 0, "marker", "marker" },
	{ 1, 4, "after_marker", "-" },
	{ 2, 0, "at_marker", "-" },
	{ 3, 4, "looping", "looping" },
	{ 3, 8, "looping", "looping" },
	{ 3, 20, "looping", "looping" },
	{ 3, 24, "helper", "-" },
	{ 4, 0, "described", "described" },
	{ 4, 4, "second_entry", "second_entry" },
	{ 4, 12, "-", "-" },
	{ 5, 4, "enclosing", "enclosing" },
	{ 5, 8, "-", "-" },
	{ 6, 0, "-", "-" },
	{ 6, 4, "-", "-" },
	{ 7, 4, "nasm", "-" },
	{ 11, 80, "crowded", "crowded" },
};

START_TEST(a_label_names_only_its_own_code)
{
	const uint64_t stripped = OTHER_BIAS + entry_of(STRIPPED);
	struct image image;

	start_in("labels", ARM64, "_start");
	ck_assert_int_eq(image_open(&image, scene.path, NULL, NULL, false, NULL), 0);
	load_file(scene.maps, STRIPPED, OTHER_BIAS);
	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		const uint64_t offset = 32 * places[i].piece + places[i].offset;
		const struct symbol *in_types =
			image_function_at(&image, at("_start", offset) - BIAS);

		ck_assert_str_eq(name_at(at("_start", offset)), places[i].whole);
		ck_assert_str_eq(in_types ? in_types->name : "-", places[i].whole);
		ck_assert_str_eq(name_at(stripped + offset), places[i].stripped);
	}
	image_close(&image);
}
END_TEST

static const char *returning_to(uint64_t address)
{
	set_reg("x30", address);
	return unwound();
}

START_TEST(knows_the_code_that_starts_a_stack)
{
	start_in("labels", ARM64, "fibre");
	ck_assert_str_eq(returning_to(at("start_user", 8)), "=fibre start_user /outermost");
	ck_assert_str_eq(returning_to(at("_start", 9 * 32 + 4)), "=fibre ? /outermost");
	ck_assert_str_eq(returning_to(at("_start", 9 * 32 + 12)), "=fibre =? /outermost");
	ck_assert_str_eq(returning_to(at("_start", 9 * 32 + 24)), "=fibre ? /no_cfi");
	ck_assert_str_eq(returning_to(0), "=fibre /outermost");
	set_reg("pc", at("called", 0));
	ck_assert_str_eq(returning_to(0), "=called /bad_frame");
	set_reg("pc", at("start_user", 0));
	ck_assert_str_eq(unwound(), "=start_user /outermost");
}
END_TEST

START_TEST(reads_the_code_where_wrong_cfi_finds_zero)
{
	start_in("labels", ARM64, "fibre");
	set_slot(0, 0);
	ck_assert_str_eq(returning_to(at("misdescribed", 8)), "=fibre misdescribed /stack_end");
	set_slot(1, at("start_user", 8));
	ck_assert_str_eq(unwound(), "=fibre misdescribed ~start_user /outermost");
}
END_TEST

/* A sample in the first byte of leaf, which calls_leaf called. */
static void start_in_mini(void)
{
	uint64_t moved, pc;
	struct insn insn;

	start_in("debug_frame", ARM64, "leaf");
	unwound();
	for (pc = at("calls_leaf", 0), insn.flow = FLOW_NEXT; insn.flow != FLOW_CALL; pc += 4)
		ck_assert(file_decode(maps_window(scene.maps, pc)->file, pc - BIAS, &insn));
	moved = OTHER_BIAS + entry_of(MINI) - at("leaf", 0);
	load_file(scene.maps, MINI, OTHER_BIAS);
	set_reg("pc", at("leaf", 0) + moved);
	set_reg("x30", pc + moved);
}

START_TEST(takes_symbols_and_cfi_from_mini_debug_info)
{
	uint64_t pc;

	start_in_mini();
	scene.options.flags = DWS_UNWIND_CFI_ONLY;
	ck_assert_str_eq(unwound(), "=leaf calls_leaf /stack_end");
	/* The last function is only in .dynsym. */
	for (pc = scene.last.address; strcmp(name_at(pc), "exported") != 0; pc += 4)
		ck_assert_uint_lt(pc - scene.last.address, 4096);
}
END_TEST

START_TEST(does_without_damaged_mini_debug_info)
{
	struct mapped_file *file;
	Elf_Data *packed;

	start_in_mini();
	file = maps_window(scene.maps, OTHER_BIAS + entry_of(MINI))->file;
	ck_assert_int_eq(file_read(file, scene.files), 0);
	/* The file is mapped privately, so this changes only what the library sees. */
	packed = elf_rawdata(elf_section_named(file->elf.handle, ".gnu_debugdata"), NULL);
	((uint8_t *)packed->d_buf)[packed->d_size / 2] ^= 1;
	ck_assert_str_eq(unwound(), "=? ~? /stack_end");
}
END_TEST

START_TEST(survives_each_failed_allocation)
{
	const uint64_t address = BIAS + entry_of(_i ? MINI : STRIPPED);
	struct dws_location location = { .size = sizeof(location) };
	int result = -ENOMEM;

	ck_assert_int_eq(dws_files_new(NULL, &scene.files), 0);
	ck_assert_int_eq(dws_maps_new(scene.files, &scene.maps), 0);
	load_file(scene.maps, _i ? MINI : STRIPPED, BIAS);
	for (unsigned long nth = 1; result; nth++) {
		fail_small_allocation(nth);
		result = dws_maps_locate(scene.maps, address, &location);
		ck_assert_int_eq(allocation_failed() ? -ENOMEM : 0, result);
	}
	ck_assert_str_eq(location.symbol, _i ? "leaf" : "_start");
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_checked_fixture(tcase, NULL, tear_down);
	tcase_add_test(tcase, a_label_names_only_its_own_code);
	tcase_add_test(tcase, knows_the_code_that_starts_a_stack);
	tcase_add_test(tcase, reads_the_code_where_wrong_cfi_finds_zero);
	tcase_add_test(tcase, takes_symbols_and_cfi_from_mini_debug_info);
	tcase_add_test(tcase, does_without_damaged_mini_debug_info);
	tcase_add_loop_test(tcase, survives_each_failed_allocation, 0, 2);
}
