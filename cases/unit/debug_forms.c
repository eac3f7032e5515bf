// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Every form of debug info gives the answers of the plain build, or an error that says why not. */
#include <elf.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cases/unit/support/objects.h"
#include "lib/elf/image.h"
#include "util/bytes.h"

static const char *const functions[] = {
	"next_count",  "set_key",	"read_price",  "read_window",
	"read_scalar", "read_anywhere", "count_visit", "audit",
};

static const char *const forms[] = {
	SHOP("dwarf4"),	    SHOP("zlib"),
	SHOP("zlib-gnu"),   SHOP("debuglink"),
	SHOP("dwz"),	    SHOP("dwz-shared"),
	SHOP("split"),	    SHOP("split-dwarf4"),
	SHOP("type-units"), SHOP("type-units-dwarf4"),
	SHOP("lto"),	    SHOP("relocatable"),
};

static char *plain_rows[ARRAY_SIZE(functions)];

/* Once for all tests: an emulated machine is slow. */
static void read_plain(void)
{
	struct dws_object *plain cleanup_object = open_fixture(SHOP("plain"), NULL);

	for (size_t i = 0; i < ARRAY_SIZE(functions); i++)
		plain_rows[i] = function_rows(plain, functions[i]);
}

static void forget_plain(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(functions); i++)
		free(plain_rows[i]);
}

static void assert_same_answers(const char *path, const struct dws_object_options *options)
{
	struct dws_object *other cleanup_object = open_fixture(path, options);
	const char *file = "";
	unsigned int line;

	for (size_t i = 0; i < ARRAY_SIZE(functions); i++) {
		const char *expected = plain_rows[i];
		char *actual cleanup_free = function_rows(other, functions[i]);

		ck_assert_str_ne(expected, "");
		ck_assert_msg(!strcmp(actual, expected), "%s: %s gives\n%sand not\n%s", path,
			      functions[i], actual, expected);
	}
	ck_assert_msg(!dws_object_line(other, function_named(other, "audit").address, &file, &line),
		      "%s has no lines", path);
	ck_assert_str_eq(basename(file), "shop_audit.c");
}

START_TEST(each_form_gives_the_same_answers)
{
	assert_same_answers(forms[_i], NULL);
}
END_TEST

START_TEST(a_build_id_leads_to_the_debug_file)
{
	char *folder cleanup_free = realpath(SHOP("debug"), NULL);
	struct dws_object_options options = { .size = sizeof(options), .debug_path = folder };

	assert_same_answers(SHOP("stripped"), &options);
	options.debug_path = "/nonexistent:" SHOP("debug");
	assert_same_answers(SHOP("stripped"), &options);
}
END_TEST

START_TEST(zstd_is_read)
{
	assert_same_answers(SHOP("zstd"), NULL);
}
END_TEST

/* Changes the last byte of a section that zlib compressed, which is of its checksum. */
static const char *save_with_damage(struct copy *copy, const char *section)
{
	Elf *elf = elf_memory((char *)copy->bytes, copy->size);
	GElf_Shdr header;

	ck_assert(gelf_getshdr(elf_section_named(elf, section), &header));
	ck_assert(header.sh_flags & SHF_COMPRESSED);
	elf_end(elf);
	copy->bytes[header.sh_offset + header.sh_size - 1] ^= 1;
	return save_copy(copy, copy->size);
}

START_TEST(damaged_compressed_debug_info_is_refused)
{
	struct copy copy cleanup_copy = copy_of(SHOP("zlib"));

	assert_refused(save_with_damage(&copy, ".debug_info"), -ENOTSUP, "damaged");
}
END_TEST

START_TEST(damaged_compressed_lines_cost_only_the_lines)
{
	struct copy copy cleanup_copy = copy_of(SHOP("zlib"));
	struct dws_object *object cleanup_object =
		open_fixture(save_with_damage(&copy, ".debug_line"), NULL);
	char *rows cleanup_free = function_rows(object, functions[0]);
	uint64_t pc = function_named(object, functions[0]).address;
	const char *file;
	unsigned int line;

	ck_assert_str_eq(rows, plain_rows[0]);
	ck_assert_int_eq(dws_object_line(object, pc, &file, &line), -ENOENT);
	ck_assert_int_eq(dws_object_line(object, pc, &file, &line), -ENOENT);
}
END_TEST

START_TEST(what_is_no_elf_file_is_refused)
{
	struct copy copy cleanup_copy = copy_of(SHOP("plain"));

	assert_refused(SHOP("absent"), -ENOENT, "No such file");
	assert_refused(save_copy(&copy, 0), -ENOEXEC, "ELF");
	copy.bytes[0] = '#';
	assert_refused(save_copy(&copy, copy.size), -ENOEXEC, "not an ELF");
}
END_TEST

START_TEST(only_regular_files_are_read)
{
	struct copy fifo cleanup_copy = copy_of(SHOP("plain"));

	assert_refused(SHOP("debug"), -ENOEXEC, "not a regular file");
	unlink(save_copy(&fifo, 0));
	ck_assert_int_eq(mkfifo(fifo.path, 0600), 0);
	assert_refused(fifo.path, -ENOEXEC, "not a regular file");
}
END_TEST

START_TEST(a_truncated_file_is_refused)
{
	struct copy copy cleanup_copy = copy_of(SHOP("plain"));
	const size_t sizes[] = { sizeof(Elf64_Ehdr), 4096, copy.size / 2, copy.size - 1 };

	for (size_t i = 0; i < ARRAY_SIZE(sizes); i++)
		assert_refused(save_copy(&copy, sizes[i]), -ENOEXEC, "truncated");
}
END_TEST

START_TEST(an_unknown_machine_is_refused)
{
	struct copy copy cleanup_copy = copy_of(SHOP("plain"));

	set_machine(&copy, EM_VAX);
	assert_refused(save_copy(&copy, copy.size), -ENOTSUP, "machine");
}
END_TEST

/* Gives an address to the first section that has all of @flags. */
static const char *save_with_address(struct copy *copy, uint32_t flags, uint32_t address)
{
	const ElfW(Ehdr) *header = (const ElfW(Ehdr) *)copy->bytes;
	ElfW(Shdr) *section = (ElfW(Shdr) *)(copy->bytes + header->e_shoff);

	while ((section->sh_flags & flags) != flags || !section->sh_size)
		section++;
	section->sh_addr = address;
	return save_copy(copy, copy->size);
}

/* As a kernel module's .data has. This one would lie on the code. */
START_TEST(a_relocatable_section_may_have_an_address)
{
	struct copy data cleanup_copy = copy_of(SHOP("relocatable"));
	struct copy first cleanup_copy = copy_of(SHOP("relocatable"));

	assert_same_answers(save_with_address(&data, SHF_ALLOC | SHF_WRITE, 0x10040), NULL);
	assert_same_answers(save_with_address(&first, SHF_ALLOC, 0x40), NULL);
}
END_TEST

START_TEST(big_endian_ppc64_is_not_decoded)
{
	struct copy copy cleanup_copy = copy_of(FIXTURE("profiled/s390x"));
	struct dws_object *object cleanup_object = NULL;
	struct dws_error error = {};

	bytes_store(copy.bytes + offsetof(Elf64_Ehdr, e_machine), 2, true, EM_PPC64);
	object = open_fixture(save_copy(&copy, copy.size), NULL);
	ck_assert_int_eq(dws_types_all(object, NULL, write_access, stdout, &error), -ENOTSUP);
	ck_assert_ptr_nonnull(strstr(error.message, "no decoder for big-endian ppc64"));
}
END_TEST

/* A copy in another folder has lost the files that lie beside the original. */
START_TEST(missing_debug_info_is_named)
{
	struct copy linked cleanup_copy = copy_of(SHOP("debuglink"));
	struct copy shared cleanup_copy = copy_of(SHOP("dwz-shared"));

	assert_refused(SHOP("stripped"), -ENODATA, "no debug info");
	assert_refused(save_copy(&linked, linked.size), -ENODATA, "no debug info");
	assert_refused(save_copy(&shared, shared.size), -ENODATA, "dwz-shared.common");
}
END_TEST

static void keep_warning(const char *message, void *context)
{
	fprintf(context, "%s\n", message);
}

/* The skeleton units name the build's folder, which an installed collection has left behind. */
static struct dws_object *open_beside_audit_dwo(struct copy *copy, const char *folder,
						const struct dws_object_options *options)
{
	char program[PATH_MAX], dwo[PATH_MAX], target[PATH_MAX];

	snprintf(program, sizeof(program), "%s/split", folder);
	snprintf(dwo, sizeof(dwo), "%s/split-shop_audit.dwo", folder);
	ck_assert_ptr_nonnull(realpath(SHOP("split-shop_audit.dwo"), target));
	ck_assert_int_eq(symlink(target, dwo), 0);
	ck_assert_int_eq(rename(save_copy(copy, copy->size), program), 0);
	return open_fixture(program, options);
}

static void remove_split_folder(const char *folder)
{
	int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);

	unlinkat(fd, "split", 0);
	unlinkat(fd, "split-shop_audit.dwo", 0);
	close(fd);
	rmdir(folder);
}

START_TEST(a_missing_dwo_file_is_a_warning)
{
	struct copy copy cleanup_copy = copy_of(SHOP("split"));
	char *name = memmem(copy.bytes, copy.size, "shop.dwo", strlen("shop.dwo"));
	char warnings[1024] = "";
	FILE *log = fmemopen(warnings, sizeof(warnings) - 1, "w");
	struct dws_object_options options = { .size = sizeof(options),
					      .warn = keep_warning,
					      .context = log };
	struct dws_object *object;
	char folder[] = "/tmp/dwarfscope split XXXXXX";
	char *lost, *kept;

	ck_assert_ptr_nonnull(name);
	ck_assert_ptr_nonnull(log);
	ck_assert_ptr_nonnull(mkdtemp(folder));
	*name = 'c';
	object = open_beside_audit_dwo(&copy, folder, &options);
	lost = function_rows(object, "next_count");
	kept = function_rows(object, "audit");
	dws_object_close(object);
	remove_split_folder(folder);
	fclose(log);
	ck_assert_msg(strstr(warnings, "chop.dwo"), "warnings: %s", warnings);
	ck_assert_msg(strstr(lost, "unknown") && !strstr(lost, "typed"), "%s", lost);
	ck_assert_msg(strstr(kept, "struct shop+0 initial"), "%s", kept);
	free(lost);
	free(kept);
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_unchecked_fixture(tcase, read_plain, forget_plain);
	tcase_add_loop_test(tcase, each_form_gives_the_same_answers, 0, ARRAY_SIZE(forms));
	tcase_add_test(tcase, a_build_id_leads_to_the_debug_file);
	tcase_add_test(tcase, zstd_is_read);
	tcase_add_test(tcase, damaged_compressed_debug_info_is_refused);
	tcase_add_test(tcase, damaged_compressed_lines_cost_only_the_lines);
	tcase_add_test(tcase, what_is_no_elf_file_is_refused);
	tcase_add_test(tcase, only_regular_files_are_read);
	tcase_add_test(tcase, a_truncated_file_is_refused);
	tcase_add_test(tcase, an_unknown_machine_is_refused);
	tcase_add_test(tcase, a_relocatable_section_may_have_an_address);
	tcase_add_test(tcase, big_endian_ppc64_is_not_decoded);
	tcase_add_test(tcase, missing_debug_info_is_named);
	tcase_add_test(tcase, a_missing_dwo_file_is_a_warning);
}
