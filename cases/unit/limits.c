// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* What is cyclic or past a limit gets a reason or an error, and costs the rest nothing. */
#include <errno.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cases/unit/support/objects.h"
#include "lib/elf/image.h"
#include "util/bytes.h"

static const struct {
	const char *function, *row;
} answers[] = {
	{ "deepest_struct", "load 4 typed pointer struct nest+0 first\n" },
	{ "too_deep_struct", "type-limit" },
	{ "too_wide_union", "type-limit" },
	{ "copy_of_wide_struct", "load 8 typed pointer struct outer+0 before wide\n" },
	{ "most_typedefs", "load 4 typed pointer struct named+0 value\n" },
	{ "too_many_typedefs", "void-pointer" },
	{ "longest_expression", "load 4 typed pointer struct named+0 value\n" },
	{ "too_long_expression", "no-location" },
	{ "deepest_namespace", "load 4 typed pointer struct pair+0 first\n" },
	{ "too_deep_namespace", "no-debug-info" },
	{ "deepest_block", "load 4 typed pointer struct pair+0 first\n" },
	{ "too_deep_block", "no-location" },
	{ "many_rounds", "load 8 typed pointer struct link+0 next\n" },
	{ "too_many_rounds", "work-limit" },
	{ "cyclic_struct", "type-limit" },
	{ "cyclic_union", "type-limit" },
	{ "cyclic_typedef", "void-pointer" },
	{ "cyclic_array", "outside-type" },
	{ "cyclic_origins", "no-location" },
	{ "plain", "load 4 typed pointer struct pair+0 first\n" },
};

static int write_row_or_reason(const struct dws_access *access, void *context)
{
	return access->reason ? fputs(access->reason, context) < 0 : write_access(access, context);
}

START_TEST(a_limit_costs_one_answer)
{
	struct dws_object *object cleanup_object = open_fixture(FIXTURE("limits"), NULL);

	for (size_t i = 0; i < ARRAY_SIZE(answers); i++) {
		uint64_t pc = function_named(object, answers[i].function).address;
		char row[128] = "";
		FILE *out = fmemopen(row, sizeof(row) - 1, "w");
		int result =
			dws_types_range(object, pc, pc + 1, NULL, write_row_or_reason, out, NULL);

		fclose(out);
		ck_assert_msg(!result && !strcmp(row, answers[i].row), "%s: %d %s",
			      answers[i].function, result, row);
	}
}
END_TEST

START_TEST(a_long_chain_of_pointers_is_no_limit)
{
	struct dws_object *object cleanup_object = open_fixture(FIXTURE("chain"), NULL);
	char *top cleanup_free = function_rows(object, "from_top");
	char *below cleanup_free = function_rows(object, "from_below");

	ck_assert_ptr_nonnull(strstr(top, " typed pointer high3+0 value\n"));
	ck_assert_ptr_nonnull(strstr(below, " typed pointer lowxd2+0 value\n"));
}
END_TEST

START_TEST(a_copy_lists_128_members)
{
	struct dws_object *object cleanup_object = open_fixture(FIXTURE("limits"), NULL);
	char *rows cleanup_free = function_rows(object, "copy_of_many_members");
	char expected[512] = "load 32 typed pointer struct bits+0", *end = strchr(expected, '\0');

	for (int bit = 0; bit < 128; bit++)
		end += sprintf(end, " %c%c", 'a' + bit / 16, 'a' + bit % 16);
	*end = '\n';
	ck_assert_str_eq(rows, expected);
}
END_TEST

START_TEST(an_address_is_in_256_inlined_calls)
{
	uint64_t pc = symbol_value(FIXTURE("limits"), "too_many_inlined_calls");
	const char *const *names;
	struct dws_files *files;
	struct dws_maps *maps;
	size_t count;

	ck_assert_int_eq(dws_files_new(NULL, &files), 0);
	ck_assert_int_eq(dws_maps_new(files, &maps), 0);
	load_file(maps, FIXTURE("limits"), 0);
	ck_assert_int_eq(dws_maps_inlined(maps, pc, &names, &count), 0);
	ck_assert_uint_eq(count, 256);
	dws_maps_free(maps);
	dws_files_free(files);
}
END_TEST

START_TEST(a_frame_without_end_is_not_followed)
{
	struct dws_object *object cleanup_object = open_fixture(FIXTURE("limits"), NULL);
	char *rows cleanup_free = function_rows(object, "endless_frame");

	ck_assert_str_eq(rows, "load 4 typed pointer struct pair+0 first\n");
}
END_TEST

START_TEST(the_name_of_a_cyclic_pointer_ends)
{
	struct dws_object *object cleanup_object = open_fixture(FIXTURE("limits"), NULL);
	struct dws_variable variable = { .size = sizeof(variable) };
	uint64_t pc = function_named(object, "cyclic_pointer").address;

	ck_assert_int_eq(dws_object_register_variable(object, pc, 0, &variable), 0);
	ck_assert_int_eq(strncmp(dws_type_name(variable.type), "... ***", 7), 0);
}
END_TEST

static int count_row(const struct dws_access *access, void *context)
{
	(void)access;
	++*(size_t *)context;
	return 0;
}

static size_t rows_with_text_at(uint64_t address)
{
	struct copy copy cleanup_copy = copy_of(FIXTURE("limits"));
	Elf *elf = elf_memory((char *)copy.bytes, copy.size);
	struct dws_object *object cleanup_object = NULL;
	size_t at = elf_ndxscn(elf_section_named(elf, ".text")) * sizeof(Elf64_Shdr), count = 0;

	elf_end(elf);
	at += bytes_load(copy.bytes + offsetof(Elf64_Ehdr, e_shoff), 8, false);
	bytes_store(copy.bytes + at + offsetof(Elf64_Shdr, sh_addr), 8, false, address);
	object = open_fixture(save_copy(&copy, copy.size), NULL);
	ck_assert_int_eq(dws_types_all(object, NULL, count_row, &count, NULL), 0);
	return count;
}

/* The code starts with a load. */
START_TEST(code_ends_before_addresses_wrap)
{
	ck_assert_uint_eq(rows_with_text_at(-UINT64_C(4100)), 1);
	ck_assert_uint_eq(rows_with_text_at(-UINT64_C(20)), 0);
}
END_TEST

/* f<A<int, int>, A<A<int, int>, A<int, int>>, ...>: each argument is twice the one before. */
static char *demangle_doubling(unsigned int times)
{
	static const char digits[] = "123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ";
	char name[512] = "_Z1fI1AIiiE", *plain;

	for (unsigned int i = 0; i < times; i++)
		sprintf(name + strlen(name), "S0_IS%c_S%c_E", digits[i], digits[i]);
	sprintf(name + strlen(name), "Evv");
	ck_assert(demangle(name, &plain));
	return plain;
}

START_TEST(a_name_that_explodes_stays_mangled)
{
	char *small cleanup_free = demangle_doubling(1),
		    *large cleanup_free = demangle_doubling(35);

	ck_assert_pstr_eq(small, "f<A<int, int>, A<A<int, int>, A<int, int> > >");
	ck_assert_ptr_null(large);
}
END_TEST

/* The tests of files that name others work in a folder of their own. */
static char folder[32];

static void make_folder(void)
{
	elf_version(EV_CURRENT);
	snprintf(folder, sizeof(folder), "/tmp/dwarfscope links XXXXXX");
	ck_assert_ptr_nonnull(mkdtemp(folder));
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
	(void)status, (void)type, (void)place;
	return remove(path);
}

static void remove_folder(void)
{
	nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

/* Until the next call. */
static const char *in_folder(const char *name)
{
	static char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/%s", folder, name);
	return path;
}

static void put(struct copy *copy, const char *name)
{
	ck_assert_int_eq(rename(save_copy(copy, copy->size), in_folder(name)), 0);
}

static void put_fixture(const char *path, const char *name)
{
	struct copy copy cleanup_copy = copy_of(path);

	put(&copy, name);
}

/* Has the compressed section claim 512 MiB. */
static void put_bomb(const char *path, const char *section, const char *name)
{
	struct copy copy cleanup_copy = copy_of(path);
	Elf *elf = elf_memory((char *)copy.bytes, copy.size);
	GElf_Shdr header;

	ck_assert(gelf_getshdr(elf_section_named(elf, section), &header));
	elf_end(elf);
	if (header.sh_flags & SHF_COMPRESSED)
		bytes_store(copy.bytes + header.sh_offset + sizeof(long), sizeof(long),
			    copy.bytes[EI_DATA] == ELFDATA2MSB, 512 << 20);
	else
		bytes_store(copy.bytes + header.sh_offset + strlen("ZLIB"), 8, true, 512 << 20);
	put(&copy, name);
}

static void assert_program_refused(int code, const char *cause)
{
	assert_refused(in_folder("program"), code, cause);
}

START_TEST(a_section_that_inflates_too_far_is_refused)
{
	put_bomb(SHOP("zlib"), ".debug_info", "program");
	assert_program_refused(-EFBIG, "would decompress to over 256 MiB");
	put_bomb(SHOP("zlib-gnu"), ".zdebug_info", "program");
	assert_program_refused(-EFBIG, "would decompress to over 256 MiB");
	put_fixture(SHOP("debuglink"), "program");
	put_bomb(SHOP("debuglink.debug"), ".debug_info", "debuglink.debug");
	assert_program_refused(-EFBIG, "debuglink.debug: would decompress");
}
END_TEST

/* libdwfl would decompress it, whatever its size. */
START_TEST(no_link_leads_to_bzip2)
{
	struct copy copy cleanup_copy = copy_of(SHOP("debuglink.debug"));

	memcpy(copy.bytes, "BZh9", sizeof("BZh9"));
	put(&copy, "debuglink.debug");
	put_fixture(SHOP("debuglink"), "program");
	assert_program_refused(-ENOEXEC, "debuglink.debug: not an ELF file");
}
END_TEST

START_TEST(no_link_leads_to_a_fifo)
{
	static const char *const links[][2] = {
		{ SHOP("debuglink"), "debuglink.debug" },
		{ SHOP("debuglink"), ".debug/debuglink.debug" },
		{ SHOP("stripped"), "program.debug" },
		{ SHOP("dwz-shared"), "dwz-shared.common" },
	};

	ck_assert_int_eq(mkdir(in_folder(".debug"), 0700), 0);
	for (size_t i = 0; i < ARRAY_SIZE(links); i++) {
		put_fixture(links[i][0], "program");
		ck_assert_int_eq(mkfifo(in_folder(links[i][1]), 0600), 0);
		assert_program_refused(-ENOEXEC, ": not a regular file");
		unlink(in_folder(links[i][1]));
	}
}
END_TEST

static void keep_warning(const char *message, void *context)
{
	snprintf(context, sizeof(struct dws_error), "%s", message);
}

/* Through a symbolic link, libdw looks beside the file itself. */
START_TEST(a_fifo_for_a_dwo_file_is_a_warning)
{
	char warning[sizeof(struct dws_error)] = "";
	struct dws_object_options options = { .size = sizeof(options),
					      .warn = keep_warning,
					      .context = warning };
	struct dws_object *object cleanup_object = NULL;
	char *rows cleanup_free = NULL;

	put_fixture(SHOP("split"), "program");
	ck_assert_int_eq(mkfifo(in_folder("split-shop.dwo"), 0600), 0);
	ck_assert_int_eq(mkdir(in_folder("bin"), 0700), 0);
	ck_assert_int_eq(symlink("../program", in_folder("bin/program")), 0);
	object = open_fixture(in_folder("bin/program"), &options);
	rows = function_rows(object, "next_count");
	ck_assert_msg(strstr(rows, "unknown") && !strstr(rows, "typed"), "%s", rows);
	ck_assert_msg(strstr(warning, "split-shop.dwo: not a regular file"), "%s", warning);
}
END_TEST

START_TEST(cyclic_links_end)
{
	put_fixture(SHOP("debuglink"), "program");
	put_fixture(SHOP("debuglink"), "debuglink.debug");
	assert_program_refused(-ENOEXEC, "cannot read the debug info");
	put_fixture(SHOP("dwz-shared"), "program");
	put_fixture(SHOP("dwz-shared"), "dwz-shared.common");
	assert_program_refused(-ENOEXEC, "dwz-shared.common needs a dwz file itself");
}
END_TEST

START_TEST(a_debuglink_stays_in_its_folder)
{
	struct copy copy cleanup_copy = copy_of(SHOP("debuglink"));
	char *link = memmem(copy.bytes, copy.size, "debuglink.debug", sizeof("debuglink.debug"));

	ck_assert_ptr_nonnull(link);
	link[0] = link[1] = '.';
	link[2] = '/';
	put(&copy, "program");
	assert_program_refused(-ENOEXEC, "leaves the folder");
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_checked_fixture(tcase, make_folder, remove_folder);
	tcase_add_test(tcase, a_limit_costs_one_answer);
	tcase_add_test(tcase, a_long_chain_of_pointers_is_no_limit);
	tcase_add_test(tcase, a_copy_lists_128_members);
	tcase_add_test(tcase, an_address_is_in_256_inlined_calls);
	tcase_add_test(tcase, a_frame_without_end_is_not_followed);
	tcase_add_test(tcase, the_name_of_a_cyclic_pointer_ends);
	tcase_add_test(tcase, code_ends_before_addresses_wrap);
	tcase_add_test(tcase, a_name_that_explodes_stays_mangled);
	tcase_add_test(tcase, a_section_that_inflates_too_far_is_refused);
	tcase_add_test(tcase, no_link_leads_to_bzip2);
	tcase_add_test(tcase, no_link_leads_to_a_fifo);
	tcase_add_test(tcase, a_fifo_for_a_dwo_file_is_a_warning);
	tcase_add_test(tcase, cyclic_links_end);
	tcase_add_test(tcase, a_debuglink_stays_in_its_folder);
}
