// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Address spaces: overlapping mappings, load biases, symbols, and files that cannot be used. */
#include <elf.h>
#include <elfutils/libdwelf.h>
#include <errno.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cases/unit/support/failing_alloc.h"
#include "cases/unit/support/loader.h"
#include "cases/unit/unit.h"
#include "util/bytes.h"
#include "util/macros.h"

#define FRAMES FIXTURE("frames/x86_64")
#define STRIPPED FIXTURE("frames/stripped")
#define BIAS 0x7f1234560000

static struct dws_files *files;
static struct dws_maps *maps;
static struct dws_location location;
static char folder[32], last_warning[1024];
static int warnings;

static void keep_warning(const char *message, void *context)
{
	snprintf(last_warning, sizeof(last_warning), "%s", message);
	++*(int *)context;
}

static void set_up(void)
{
	struct dws_files_options options = { sizeof(options), folder, keep_warning, &warnings };

	warnings = 0;
	location.size = sizeof(location);
	ck_assert(mkdtemp(strcpy(folder, "/tmp/maps XXXXXX")));
	ck_assert_int_eq(dws_files_new(&options, &files), 0);
	ck_assert_int_eq(dws_maps_new(files, &maps), 0);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *where)
{
	(void)status, (void)type, (void)where;
	return remove(path);
}

static void tear_down(void)
{
	dws_maps_free(maps);
	dws_files_free(files);
	ck_assert_int_eq(nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS), 0);
}

/* The result lasts until the next call. */
static const char *scratch(const char *name)
{
	static char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/%s", folder, name);
	return path;
}

static const char *copy_to_scratch(const char *from, const char *name)
{
	size_t size;
	cleanup_free char *bytes = file_contents(from, &size);
	FILE *file = fopen(scratch(name), "wb");

	ck_assert_ptr_nonnull(file);
	ck_assert_uint_eq(fwrite(bytes, 1, size, file), size);
	ck_assert_int_eq(fclose(file), 0);
	return scratch(name);
}

static int add(uint64_t start, uint64_t length, uint64_t offset, const char *path)
{
	struct dws_mapping mapping = { sizeof(mapping), start, length, offset, path, NULL, 0, 0 };

	return dws_maps_add(maps, &mapping, NULL);
}

static void add_image(uint64_t start, const void *image, size_t size)
{
	struct dws_mapping mapping = {
		sizeof(mapping), start, 0x1000, 0, "[vdso]", image, size, 0
	};

	ck_assert_int_eq(dws_maps_add(maps, &mapping, NULL), 0);
}

/* "-" where nothing is mapped. */
static const char *object_at(struct dws_maps *space, uint64_t address)
{
	return dws_maps_locate(space, address, &location) == -ENOENT ? "-" : location.object;
}

/* "-" outside any function. */
static const char *symbol_at(uint64_t address)
{
	ck_assert_int_eq(dws_maps_locate(maps, address, &location), 0);
	if (!location.symbol)
		ck_assert_uint_eq(location.symbol_offset, 0);
	return location.symbol ? location.symbol : "-";
}

START_TEST(later_mappings_win)
{
	static const struct {
		uint64_t start, length;
		const char *path, *then;
	} steps[] = {
		{ 1, 8, "[a]", "-aaaaaaaa-" }, { 4, 2, "[b]", "-aaabbaaa-" },
		{ 3, 2, "[c]", "-aaccbaaa-" }, { 5, 1, "[d]", "-aaccdaaa-" },
		{ 8, 2, "[e]", "-aaccdaaee" }, { 2, 5, "[f]", "-afffffaee" },
		{ 0, 1, "[g]", "gafffffaee" }, { 0, 10, "[h]", "hhhhhhhhhh" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(steps); i++) {
		char seen[11] = "";

		ck_assert_int_eq(add(steps[i].start, steps[i].length, 0, steps[i].path), 0);
		for (uint64_t address = 0; address < 10; address++)
			seen[address] = *object_at(maps, address) == '-' ? '-' : location.object[1];
		ck_assert_str_eq(seen, steps[i].then);
	}
	ck_assert_int_eq(warnings, 0);
}
END_TEST

START_TEST(a_split_mapping_keeps_its_offsets)
{
	uint64_t plain = BIAS + symbol_value(FRAMES, "plain");

	load_file(maps, FRAMES, BIAS);
	ck_assert_int_eq(add(plain, 4, 0, NULL), 0);
	ck_assert_str_eq(symbol_at(plain - 1), "leaf");
	ck_assert_str_eq(object_at(maps, plain), "//anon");
	ck_assert_str_eq(symbol_at(plain + 4), "plain");
	ck_assert_uint_eq(location.symbol_offset, 4);
}
END_TEST

START_TEST(checks_arguments)
{
	struct dws_mapping mapping = { .size = sizeof(mapping), .start = 0x1000, .path = "lib" };
	struct dws_files_options no_size = {};
	struct dws_files *other;
	struct dws_error error;

	ck_assert_int_eq(dws_maps_add(maps, &mapping, &error), -EINVAL);
	ck_assert_str_eq(error.message, "lib: cannot be mapped at 0x1000 for 0 bytes");
	mapping.flags = BIT_ULL(40);
	ck_assert_int_eq(dws_maps_add(maps, &mapping, &error), -EINVAL);
	ck_assert_ptr_nonnull(strstr(error.message, "flags"));
	mapping.size = 0;
	ck_assert_int_eq(dws_maps_add(maps, &mapping, NULL), -EINVAL);
	ck_assert_int_eq(add(UINT64_MAX, 2, 0, NULL), -EINVAL);
	ck_assert_int_eq(add(UINT64_MAX, 1, 0, "[top]"), 0);
	ck_assert_str_eq(object_at(maps, UINT64_MAX), "[top]");
	location.size = 0;
	ck_assert_int_eq(dws_maps_locate(maps, 0, &location), -EINVAL);
	ck_assert_int_eq(dws_files_new(&no_size, &other), -EINVAL);
	dws_files_free(other);
	dws_maps_free(NULL);
}
END_TEST

START_TEST(a_copy_goes_its_own_way)
{
	struct dws_maps *child;

	ck_assert_int_eq(add(0x1000, 0x1000, 0, "[old]"), 0);
	ck_assert_int_eq(dws_maps_copy(maps, &child), 0);
	ck_assert_int_eq(add(0x1000, 0x1000, 0, "[new]"), 0);
	ck_assert_str_eq(object_at(child, 0x1000), "[old]");
	ck_assert_str_eq(object_at(maps, 0x1000), "[new]");
	dws_maps_free(child);
}
END_TEST

/* lld linked it: the mapping of its code starts at offset 0, like that of its headers. */
START_TEST(bias_comes_from_the_matching_segment)
{
	uint64_t leaf = symbol_value(FRAMES, "leaf");

	ck_assert_uint_eq(leaf / 0x1000, 1);
	ck_assert_int_eq(add(BIAS + 0x1000, 0xf000, 0, FRAMES), 0);
	load_file(maps, FRAMES, 0x10000);
	ck_assert_str_eq(symbol_at(BIAS + leaf), "leaf");
	ck_assert_uint_eq(location.elf_address, leaf);
	ck_assert_str_eq(location.object, FRAMES);
	ck_assert_str_eq(symbol_at(0x10000 + leaf), "leaf");
	ck_assert_int_eq(dws_maps_locate(maps, BIAS + 0xffff, &location), -ENOEXEC);
}
END_TEST

static const struct {
	const char *label;
	uint64_t offset;
	const char *symbol;
} symbols[] = {
	{ "leaf", 15, "leaf" },		{ "sigreturn", 7, "sigreturn" },
	{ "sigreturn", 8, "-" },	{ "aliased", 3, "aliased" },
	{ "twin_z", 0, "twin_y" },	{ "_ZN5space8functionEi", 0, "space::function" },
	{ "nested", 0, "nested" },	{ "nested", 16, "enclosing" },
	{ "sizeless", 15, "sizeless" }, { "table", 0, "-" },
};

START_TEST(names_address)
{
	load_file(maps, FRAMES, BIAS);
	ck_assert_str_eq(
		symbol_at(BIAS + symbol_value(FRAMES, symbols[_i].label) + symbols[_i].offset),
		symbols[_i].symbol);
}
END_TEST

START_TEST(names_no_stub_without_a_decoder)
{
	load_file(maps, FIXTURE("frames/ppc32"), 0x100000);
	ck_assert_str_eq(symbol_at(0x100000 + symbol_value(FIXTURE("frames/ppc32"), "table")), "-");
}
END_TEST

static void expect_unusable(uint64_t address, const char *why)
{
	int before = warnings;

	for (int i = 0; i < 2; i++)
		ck_assert_int_eq(dws_maps_locate(maps, address, &location), -ENOEXEC);
	ck_assert_int_eq(warnings, before + 1);
	ck_assert_msg(strstr(last_warning, location.object) && strstr(last_warning, why), "%s",
		      last_warning);
}

START_TEST(opens_only_regular_files)
{
	ck_assert_int_eq(mkfifo(scratch("fifo"), 0600), 0);
	ck_assert_int_eq(add(1, 1, 0, scratch("fifo")), 0);
	ck_assert_int_eq(add(2, 1, 0, "/dev/zero"), 0);
	ck_assert_int_eq(add(3, 1, 0, folder), 0);
	for (uint64_t address = 1; address <= 3; address++)
		expect_unusable(address, "not a regular file");
	ck_assert_int_eq(add(4, 1, 0, scratch("gone (deleted)")), 0);
	ck_assert_int_eq(add(5, 1, 0, FIXTURE("perf_regs/x86")), 0);
	expect_unusable(4, "No such file");
	expect_unusable(5, "not an ELF file");
}
END_TEST

static const struct {
	size_t offset, size;
	uint64_t value;
	const char *why;
} damage[] = {
	{ offsetof(Elf64_Ehdr, e_type), 2, ET_REL, "not a program" },
	{ offsetof(Elf64_Ehdr, e_machine), 2, EM_VAX, "unknown machine 75" },
	{ offsetof(Elf64_Ehdr, e_phnum), 2, 0, "no loadable segment" },
	{ sizeof(Elf64_Ehdr) + sizeof(Elf64_Phdr) + offsetof(Elf64_Phdr, p_filesz), 8, UINT64_MAX,
	  "truncated" },
	{ sizeof(Elf64_Ehdr) + sizeof(Elf64_Phdr) + offsetof(Elf64_Phdr, p_offset), 8, UINT64_MAX,
	  "truncated" },
};

START_TEST(refuses_damaged_file)
{
	size_t size;
	cleanup_free char *image = file_contents(FRAMES, &size);

	bytes_store((uint8_t *)image + damage[_i].offset, damage[_i].size, false, damage[_i].value);
	add_image(0x1000, image, size);
	expect_unusable(0x1000, damage[_i].why);
}
END_TEST

START_TEST(a_segment_may_reach_the_end_of_its_file)
{
	const size_t field =
		sizeof(Elf64_Ehdr) + sizeof(Elf64_Phdr) + offsetof(Elf64_Phdr, p_filesz);
	size_t size;
	cleanup_free char *image = file_contents(FRAMES, &size);

	/* The first loadable segment starts at offset 0. */
	bytes_store((uint8_t *)image + field, 8, false, size);
	add_image(0x1000, image, size);
	ck_assert_str_eq(symbol_at(0x1000), "-");
	bytes_store((uint8_t *)image + field, 8, false, size + 1);
	add_image(0x2000, image, size);
	expect_unusable(0x2000, "truncated");
}
END_TEST

START_TEST(images_of_one_name_stay_apart)
{
	uint64_t leaf = symbol_value(FRAMES, "leaf") % 0x1000;
	size_t size;
	cleanup_free char *image = file_contents(FRAMES, &size);

	add_image(0x1000, image, size);
	add_image(0x2000, image, 10);
	image[0] = 0;
	add_image(0x3000, image, size);
	ck_assert_str_eq(symbol_at(0x1000 + leaf), "leaf");
	expect_unusable(0x2000, "not an ELF file");
	expect_unusable(0x3000, "not an ELF file");
}
END_TEST

static const char *hidden_name(void)
{
	load_file(maps, copy_to_scratch(STRIPPED, "stripped"), BIAS);
	return symbol_at(BIAS + symbol_value(STRIPPED ".whole", "hidden_function") + 1);
}

START_TEST(follows_debuglink)
{
	ck_assert_int_eq(mkfifo(scratch("stripped.debug"), 0600), 0);
	ck_assert_int_eq(mkdir(scratch(".debug"), 0700), 0);
	copy_to_scratch(STRIPPED ".debug", ".debug/stripped.debug");
	ck_assert_str_eq(hidden_name(), "hidden_function");
}
END_TEST

START_TEST(follows_debuglink_into_the_debug_path)
{
	ck_assert_int_eq(mkdir(scratch("bin"), 0700), 0);
	copy_to_scratch(STRIPPED ".debug", "stripped.debug");
	load_file(maps, copy_to_scratch(STRIPPED, "bin/stripped"), BIAS);
	ck_assert_str_eq(symbol_at(BIAS + symbol_value(STRIPPED ".whole", "hidden_function")),
			 "hidden_function");
}
END_TEST

START_TEST(ignores_debug_file_of_another_build)
{
	copy_to_scratch(FRAMES, "stripped.debug");
	ck_assert_str_eq(hidden_name(), "-");
}
END_TEST

START_TEST(finds_debug_file_by_build_id)
{
	size_t size;
	cleanup_free char *image = file_contents(STRIPPED, &size);
	Elf *elf = elf_memory(image, size);
	char name[128] = ".build-id", *end = name + strlen(name);
	const uint8_t *id;
	ssize_t length = dwelf_elf_gnu_build_id(elf, (const void **)&id);

	for (ssize_t i = 0; i < length; i++) {
		if (i <= 1)
			ck_assert_int_eq(mkdir(scratch(name), 0700), 0);
		end += sprintf(end, "%s%02x", i > 1 ? "" : "/", id[i]);
	}
	elf_end(elf);
	sprintf(end, ".debug");
	copy_to_scratch(STRIPPED ".debug", name);
	/* Something else has looked for the debug file before the symbols do. */
	if (_i) {
		const char *const *list;

		load_file(maps, copy_to_scratch(STRIPPED, "stripped"), BIAS);
		ck_assert_int_eq(dws_maps_inlined(maps, BIAS, &list, &size), 0);
		ck_assert_uint_eq(size, 0);
		ck_assert_str_eq(
			symbol_at(BIAS + symbol_value(STRIPPED ".whole", "hidden_function")),
			"hidden_function");
	} else {
		ck_assert_str_eq(hidden_name(), "hidden_function");
	}
}
END_TEST

static int locate_in_copy(const struct dws_mapping *mapping, uint64_t address)
{
	struct dws_maps *space = NULL, *copy = NULL;
	struct dws_files *set;
	int result = dws_files_new(NULL, &set);

	result = result ?: dws_maps_new(set, &space);
	result = result ?: dws_maps_add(space, mapping, NULL);
	result = result ?: dws_maps_copy(space, &copy);
	result = result ?: dws_maps_locate(copy, address, &location);
	dws_maps_free(copy);
	dws_maps_free(space);
	dws_files_free(set);
	return result;
}

START_TEST(survives_each_failed_allocation)
{
	uint64_t leaf = symbol_value(FRAMES, "leaf");
	struct dws_mapping mapping = { sizeof(mapping), 0x1000, 0x1000, 0, "[vdso]", NULL, 0, 0 };
	cleanup_free char *image = file_contents(FRAMES, &mapping.image_size);
	unsigned long nth = 0;
	int result;

	mapping.image = image;
	do {
		fail_small_allocation(++nth);
		result = locate_in_copy(&mapping, leaf);
		ck_assert_int_eq(allocation_failed() ? -ENOMEM : 0, result);
	} while (result);
	ck_assert_uint_gt(nth, 10);
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_checked_fixture(tcase, set_up, tear_down);
	tcase_add_test(tcase, later_mappings_win);
	tcase_add_test(tcase, a_split_mapping_keeps_its_offsets);
	tcase_add_test(tcase, checks_arguments);
	tcase_add_test(tcase, a_copy_goes_its_own_way);
	tcase_add_test(tcase, bias_comes_from_the_matching_segment);
	tcase_add_loop_test(tcase, names_address, 0, ARRAY_SIZE(symbols));
	tcase_add_test(tcase, names_no_stub_without_a_decoder);
	tcase_add_test(tcase, opens_only_regular_files);
	tcase_add_loop_test(tcase, refuses_damaged_file, 0, ARRAY_SIZE(damage));
	tcase_add_test(tcase, a_segment_may_reach_the_end_of_its_file);
	tcase_add_test(tcase, images_of_one_name_stay_apart);
	tcase_add_test(tcase, follows_debuglink);
	tcase_add_test(tcase, follows_debuglink_into_the_debug_path);
	tcase_add_test(tcase, ignores_debug_file_of_another_build);
	tcase_add_loop_test(tcase, finds_debug_file_by_build_id, 0, 2);
	tcase_add_test(tcase, survives_each_failed_allocation);
}
