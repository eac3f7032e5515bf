// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Files that are compressed as a whole or hold another are read, up to one limit for all layers. */
#include <errno.h>
#include <fcntl.h>
#include <link.h>
#include <string.h>
#include <unistd.h>

#include "cases/unit/support/objects.h"
#include "cases/unit/support/packed.h"
#include "lib/elf/image.h"
#include "lib/files/unpack.h"

#define ALWAYS_ALLOWED (256 << 20)

/* Fixtures have our own class and byte order. */
static ElfW(Shdr) * header_of(struct copy *copy, const char *section)
{
	Elf *elf = (elf_version(EV_CURRENT), elf_memory((char *)copy->bytes, copy->size));
	size_t number = elf_ndxscn(elf_section_named(elf, section));

	elf_end(elf);
	ck_assert_uint_ne(number, 0);
	return (ElfW(Shdr) *)(copy->bytes + ((ElfW(Ehdr) *)copy->bytes)->e_shoff) + number;
}

/* A program whose line table, which is not read, claims @size bytes. */
static struct copy claiming(size_t size)
{
	struct copy copy = copy_of(SHOP("zlib"));
	ElfW(Shdr) *header = header_of(&copy, ".debug_line");

	ck_assert(header->sh_flags & SHF_COMPRESSED);
	((ElfW(Chdr) *)(copy.bytes + header->sh_offset))->ch_size = size;
	return copy;
}

/* Turns a section whose name is as long into .gnu_debugdata. */
static void add_mini_debug_info(struct copy *copy, const struct copy *inner)
{
	static const char name[] = ".gnu_debugdata";
	size_t start = copy->size;
	ElfW(Shdr) * header;

	append_packed(copy, inner, XZ);
	header = header_of(copy, ".debug_aranges");
	header->sh_flags = 0;
	header->sh_offset = start;
	header->sh_size = copy->size - start;
	memcpy(copy->bytes + header_of(copy, ".shstrtab")->sh_offset + header->sh_name, name,
	       sizeof(name));
}

static void assert_read(struct copy *copy)
{
	struct dws_object *object cleanup_object = open_fixture(save_copy(copy, copy->size), NULL);
	struct dws_object *plain cleanup_object = open_fixture(SHOP("zlib"), NULL);
	char *rows cleanup_free = function_rows(object, "next_count");
	char *expected cleanup_free = function_rows(plain, "next_count");

	ck_assert_ptr_nonnull(strstr(rows, "typed"));
	ck_assert_str_eq(rows, expected);
}

static void assert_too_far(struct copy *copy)
{
	assert_refused(save_copy(copy, copy->size), -EFBIG, "would decompress to over 256 MiB");
}

START_TEST(a_stream_ends_at_its_end_or_the_limit)
{
	static const struct {
		uint64_t room, left;
		size_t first;
		int result;
	} tries[] = {
		{ 32768, 0, 0, 0 },
		{ 32767, 16383, 0, -EFBIG },
		{ 32768, 32768, 1, -ENOEXEC },
	};
	struct copy zeros cleanup_copy = { .bytes = calloc(1, 16384), .size = 16384 };
	struct copy packed cleanup_copy = {};
	int null = open("/dev/null", O_WRONLY);
	uint64_t room;

	append_packed(&packed, &zeros, _i);
	append_packed(&packed, &zeros, _i);
	for (size_t i = 0; i < ARRAY_SIZE(tries); i++) {
		room = tries[i].room;
		ck_assert_int_eq(unpack_stream(packed.bytes + tries[i].first,
					       packed.size - tries[i].first, &room, null),
				 tries[i].result);
		ck_assert_uint_eq(room, tries[i].left);
	}
	ck_assert_int_eq(unpack_stream(packed.bytes, packed.size - 1, &room, null), -EBADMSG);
	close(null);
	room = UINT64_MAX;
	ck_assert_int_eq(unpack_stream(packed.bytes, packed.size, &room, -1), -ENOMEM);
}
END_TEST

START_TEST(a_compressed_file_gives_the_same_rows)
{
	struct copy plain cleanup_copy = copy_of(SHOP("zlib"));
	struct copy packed cleanup_copy = {};

	append_packed(&packed, &plain, _i);
	assert_read(&packed);
	assert_refused(save_copy(&packed, packed.size - 1), -ENOEXEC, "damaged compressed file");
}
END_TEST

START_TEST(a_compressed_file_must_hold_an_elf_file)
{
	struct copy plain cleanup_copy = copy_of(SHOP("zlib"));
	struct copy once cleanup_copy = {}, twice cleanup_copy = {};

	append_packed(&once, &plain, GZIP);
	append_packed(&twice, &once, GZIP);
	assert_refused(save_copy(&twice, twice.size), -ENOEXEC, "not an ELF file");
}
END_TEST

START_TEST(the_size_on_disk_sets_the_limit)
{
	struct copy model cleanup_copy = claiming(0);
	struct copy plain cleanup_copy = claiming(ALWAYS_ALLOWED + 56 * model.size);
	struct copy packed cleanup_copy = {};

	assert_read(&plain);
	append_packed(&packed, &plain, XZ);
	assert_too_far(&packed);
}
END_TEST

START_TEST(mini_debug_info_counts_with_its_sections)
{
	struct copy small cleanup_copy = claiming(ALWAYS_ALLOWED / 4);
	struct copy large cleanup_copy = claiming(ALWAYS_ALLOWED);
	struct copy zeros cleanup_copy = { .bytes = calloc(128, large.size),
					   .size = 128 * large.size };
	struct copy fitting cleanup_copy = claiming(ALWAYS_ALLOWED / 2);
	struct copy nested cleanup_copy = claiming(ALWAYS_ALLOWED / 2);

	add_mini_debug_info(&fitting, &small);
	assert_read(&fitting);
	add_mini_debug_info(&nested, &large);
	assert_too_far(&nested);
	add_mini_debug_info(&large, &zeros);
	assert_too_far(&large);
}
END_TEST

UNIT_SUITE(tcase)
{
	tcase_add_loop_test(tcase, a_stream_ends_at_its_end_or_the_limit, 0, PACKER_COUNT);
	tcase_add_loop_test(tcase, a_compressed_file_gives_the_same_rows, 0, PACKER_COUNT);
	tcase_add_test(tcase, a_compressed_file_must_hold_an_elf_file);
	tcase_add_test(tcase, the_size_on_disk_sets_the_limit);
	tcase_add_test(tcase, mini_debug_info_counts_with_its_sections);
}
