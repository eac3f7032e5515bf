// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* What a file may cost in memory and descriptors, and when it counts as the same file. */
#include <errno.h>
#include <fcntl.h>
#include <libdeflate.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "cases/unit/support/elf_draft.h"
#include "cases/unit/support/failing_alloc.h"
#include "lib/elf/unplace.h"
#include "lib/files/expansion.h"
#include "lib/files/formats.h"
#include "lib/files/places.h"
#include "lib/files/unpack.h"
#include "util/bytes.h"

#define MIB ((size_t)1 << 20)

static void open_file(struct elf_file *file, const char *path)
{
	ck_assert_int_eq(elf_file_open(file, path, false, NULL, NULL), 0);
}

/* Writes a file whose .debug_info and .debug_loclists are @size bytes of a hole, after "text". */
static const char *write_large(size_t size, uint32_t type, uint64_t flags)
{
	struct copy copy cleanup_copy = copy_of(draft_write(
		"large",
		&(struct elf_draft){ .sections = { { .name = ".debug_info", 0, 0, 4, "text" },
						   { .name = ".debug_loclists", 0, 0, 4, "text" } },
				     .without_unit = true }));
	const char *path;

	for (size_t number = 1; number <= 2; number++) {
		draft_section_header(&copy, number)->sh_size = size;
		draft_section_header(&copy, number)->sh_type = type;
		draft_section_header(&copy, number)->sh_flags = flags;
	}
	path = write_file("large", copy.bytes, copy.size);
	ck_assert_int_eq(truncate(path, size + MIB), 0);
	return path;
}

static uint8_t *contents_of(const struct elf_file *file, size_t number)
{
	return elf_getdata(elf_getscn(file->handle, number), NULL)->d_buf;
}

/* The cases are a section that is too small, absent or compressed, and a mapping that fails. */
START_TEST(only_large_plain_sections_get_their_own_mapping)
{
	const char *path = write_large(16 * MIB - (_i == 0), _i == 1 ? SHT_NOBITS : SHT_PROGBITS,
				       _i == 2 ? SHF_COMPRESSED : 0);
	const int fd = open(path, O_RDONLY);
	Elf *elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
	struct passing passing = {};

	passing_map(&passing, elf, _i == 3 ? -1 : fd);
	for (size_t i = 0; i < PASSING_SECTIONS; i++)
		ck_assert_ptr_null(passing.maps[i].start);
	elf_end(elf);
	close(fd);
}
END_TEST

/* A page that was given back loses what was written to it, and is read from the file again. */
START_TEST(pages_are_given_back_after_16_mib)
{
	const size_t page = getpagesize(), visit = 64 << 10;
	struct elf_file file cleanup_file;
	struct passing passing = {};
	uint8_t *bytes, *first_page;
	size_t tally = 0;

	open_file(&file, write_large(16 * MIB, SHT_PROGBITS, 0));
	passing_map(&passing, file.handle, file.fd);
	bytes = contents_of(&file, 1 + _i);
	first_page = bytes - (uintptr_t)bytes % page;
	ck_assert_mem_eq(bytes, "text", 4);
	ck_assert_int_eq(
		mprotect(first_page, bytes + 16 * MIB - first_page, PROT_READ | PROT_WRITE), 0);
	for (int round = 0; round < 2; round++) {
		bytes[0] = bytes[16 * MIB - 1] = '!';
		passing_visit(&passing, &tally, 8 * MIB - visit);
		passing_visit(&passing, &tally, 8 * MIB - visit - round);
		ck_assert_int_eq(bytes[0], round ? '!' : 't');
		ck_assert_int_eq(bytes[16 * MIB - 1], round ? '!' : 0);
	}
	passing_unmap(&passing);
	ck_assert_int_eq(msync(first_page, page, MS_ASYNC), -1);
	ck_assert_ptr_null(passing.maps[0].start);
}
END_TEST

#define PLAIN_SIZE 0x8000

struct compressed {
	Elf64_Chdr header;
	uint8_t stream[PLAIN_SIZE + 256];
};

static uint8_t plain[PLAIN_SIZE];

/* Returns the size of the section. Its bytes are noise, so that they still fill several pages. */
static size_t compress_noise(struct compressed *section)
{
	struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(1);
	uint32_t state = 1;
	size_t size;

	for (size_t i = 0; i < PLAIN_SIZE; i++)
		plain[i] = (state = state * 1664525 + 1013904223) >> 24;
	section->header = (Elf64_Chdr){ ELFCOMPRESS_ZLIB, 0, PLAIN_SIZE, 1 };
	size = libdeflate_zlib_compress(compressor, plain, PLAIN_SIZE, section->stream,
					sizeof(section->stream));
	libdeflate_free_compressor(compressor);
	return sizeof(section->header) + size;
}

/* Each section is P for plain, Z for zeros, or C if it is still compressed. */
static const char *states_of(const struct elf_file *file, size_t count)
{
	static const uint8_t zeros[PLAIN_SIZE];
	static char states[DRAFT_SECTIONS + 1];

	for (size_t i = 0; i < count; i++) {
		const Elf_Data *raw = elf_rawdata(elf_getscn(file->handle, i + 1), NULL);

		states[i] = raw->d_size != PLAIN_SIZE		   ? 'C' :
			    !memcmp(raw->d_buf, plain, PLAIN_SIZE) ? 'P' :
			    !memcmp(raw->d_buf, zeros, PLAIN_SIZE) ? 'Z' :
								     '?';
	}
	states[count] = '\0';
	return states;
}

START_TEST(a_section_is_inflated_only_when_it_is_needed)
{
	static const char *const names[] = { ".other",	       ".debug_unknown",
					     ".debug_aranges", ".debug_gnu_pubtypes",
					     ".debug_line",    ".debug_str",
					     ".debug_loc",     ".debug_damaged" };
	static struct compressed good, unknown, damaged;
	const size_t size = compress_noise(&good), count = ARRAY_SIZE(names);
	struct elf_file file cleanup_file;
	struct elf_draft draft = {};
	packed_vec sections = {};
	uint8_t *end;

	unknown = damaged = good;
	unknown.header.ch_type = 9;
	damaged.stream[100] ^= 1;
	for (size_t i = 0; i < count; i++)
		draft.sections[i] = (struct draft_section){ .name = names[i],
							    SHF_COMPRESSED,
							    0,
							    size,
							    i == 1 ? &unknown :
							    i == 7 ? &damaged :
								     &good,
							    SHT_PROGBITS };
	open_file(&file, draft_write("file", &draft));
	fail_allocation(1);
	ck_assert(!inflate_sections(&sections, file.handle, _i));
	ck_assert(allocation_failed());
	ck_assert(inflate_sections(&sections, file.handle, _i));
	ck_assert_str_eq(states_of(&file, count), _i ? "CCZZZZZZ" : "CCZZZPPC");
	inflate_section(&sections, elf_getscn(file.handle, 6));
	ck_assert_str_eq(states_of(&file, count), _i ? "CCZZZPZZ" : "CCZZZPPC");
	ck_assert_int_eq(inflate_deferred(&sections), !_i);
	inflate_lines(&sections);
	ck_assert_str_eq(states_of(&file, count), _i ? "CCZZPPPZ" : "CCZZPPPC");
	ck_assert_ptr_eq(contents_of(&file, 6), sections.at[3].bytes);
	end = contents_of(&file, 6) + PLAIN_SIZE;
	ck_assert_int_eq(*end, 0);
	inflate_release(&sections);
	/* msync() takes only the start of a page, and gives ENOMEM if that is not mapped. */
	ck_assert_int_eq(msync(end - (uintptr_t)end % getpagesize(), 1, MS_ASYNC), -1);
	ck_assert_int_eq(errno, ENOMEM);
}
END_TEST

/* A page of anonymous memory that was given back reads as zeros. */
START_TEST(only_the_pages_of_compressed_bytes_are_given_back)
{
	static struct compressed section;
	const size_t size = compress_noise(&section), page = getpagesize();
	struct copy copy cleanup_copy = copy_of(draft_write(
		"file", &(struct elf_draft){
				.sections = { { .name = ".debug_str",
						SHF_COMPRESSED,
						0,
						size,
						&section,
						SHT_PROGBITS },
					      { .name = ".comment", 0, 0, PLAIN_SIZE, plain } } }));
	char *bytes =
		mmap(NULL, copy.size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	const size_t start = draft_section_header(&copy, 1)->sh_offset;
	struct elf_file file;
	packed_vec sections = {};

	ck_assert_int_eq(elf_file_in_memory(&file, "", memcpy(bytes, copy.bytes, copy.size),
					    copy.size, NULL),
			 0);
	ck_assert(inflate_sections(&sections, file.handle, false));
	for (size_t at = page; at + page <= start + size; at += page)
		memset(copy.bytes + at, 0, page);
	ck_assert_int_eq(memcmp(bytes, copy.bytes, start + size + PLAIN_SIZE), 0);
	elf_file_close(&file);
	inflate_release(&sections);
	munmap(bytes, copy.size);
}
END_TEST

/* A section of GNU's older format starts with "ZLIB" and its plain size. */
START_TEST(the_limit_is_256_mib_and_64_times_the_file)
{
	static const struct {
		size_t size;
		uint64_t excess;
		bool too_far;
	} rows[] = {
		{ 12, 0, false }, { 12, 1, true }, { 12, BIT_ULL(56), true }, { 11, 1, false }
	};
	uint8_t header[12] = "ZLIB";
	const struct elf_draft draft = {
		.sections = { { .name = ".zdebug_str", 0, 0, rows[_i].size, header } }
	};
	struct copy copy cleanup_copy = copy_of(draft_write("file", &draft));
	struct elf_file file cleanup_file;

	bytes_store(header + 4, 8, true, 256 * MIB + 64 * copy.size + rows[_i].excess);
	open_file(&file, draft_write("file", &draft));
	ck_assert_int_eq(file.inflates_too_far, rows[_i].too_far);
}
END_TEST

static bool is_open(int fd)
{
	return fcntl(fd, F_GETFD) >= 0;
}

START_TEST(descriptor_zero_is_like_any_other)
{
	const char *other = draft_write("other", &(struct elf_draft){});
	struct copy inner cleanup_copy = copy_of(draft_compress("other"));
	const char *path = draft_write(
		"file",
		&(struct elf_draft){
			.sections = {
				{ .name = ".gnu_debugdata", 0, 0, inner.size, inner.bytes } } });
	const char *archive = write_file("archive", "!<arch>\n", 8);
	struct elf_file file cleanup_file;
	struct stamp stamp;
	const int fd = open(path, O_RDONLY);

	open_file(&file, path);
	draft_free_descriptor_zero();
	ck_assert_int_eq(unpack_opened(fd, path, NULL), fd);
	ck_assert_int_eq(is_open(0), false);
	close(fd);
	ck_assert_int_eq(open_mini_debug_info(file.handle, elf_getscn(file.handle, 1)), 0);
	ck_assert_int_eq(lend(0).open, true);
	close(0);
	ck_assert_int_eq(refuse_archives(archive, NULL), -ENOTDIR);
	ck_assert_int_eq(open_expected(archive, true, NULL, &stamp, NULL), -ENOEXEC);
	ck_assert_int_eq(is_open(0), false);
	ck_assert_int_eq(open_expected(other, false, &file.identity, &stamp, NULL), -ESTALE);
	ck_assert_int_eq(is_open(0), false);
}
END_TEST

static const char *write_build(const char *name, uint32_t id_size, uint32_t id)
{
	const uint32_t note[] = { 4, id_size, NT_GNU_BUILD_ID, 0x554e47, id };
	struct copy copy cleanup_copy = copy_of(
		draft_write(name, &(struct elf_draft){ .sections = { { .name = ".note",
								       SHF_ALLOC,
								       0,
								       id_size ? sizeof(note) : 0,
								       note,
								       SHT_NOTE } } }));

	draft_section_header(&copy, 1)->sh_addralign = 4;
	return write_file(name, copy.bytes, copy.size);
}

static struct identity identity_of(const char *path)
{
	struct elf_file file cleanup_file;

	open_file(&file, path);
	return file.identity;
}

START_TEST(a_build_id_vouches_for_a_copy)
{
	const struct identity first = identity_of(write_build("first", 1, 7));
	const struct identity second = identity_of(write_build("second", 1, 7));
	const struct identity other = identity_of(write_build("other", 1, 8));
	struct stamp stamp;

	ck_assert_uint_eq(identity_of(write_build("none", 0, 0)).build, 0);
	ck_assert_int_eq(same_identity(&first, &second), true);
	ck_assert_int_eq(same_identity(&first, &other), false);
	draft_free_descriptor_zero();
	ck_assert_int_eq(open_expected(scratch("second"), false, &first, &stamp, NULL), 0);
}
END_TEST

START_TEST(without_a_build_id_the_stamp_decides)
{
	static const struct {
		struct stamp stamp;
		bool same;
	} rows[] = {
		{ {}, true },
		{ { .inode = 1 }, false },
		{ { .born = 1 }, false },
		{ { .size = 1 }, false },
		{ { .modified = 1 }, false },
		{ { .changed = 1 }, false },
		/* link() and chmod() advance the ctime too. */
		{ { .changed = 1, .links = 1 }, true },
		{ { .changed = 1, .mode = 1 }, true },
	};

	for (size_t i = 0; i < ARRAY_SIZE(rows); i++)
		ck_assert_msg(same_identity(&(struct identity){},
					    &(struct identity){ .stamp = rows[i].stamp }) ==
				      rows[i].same,
			      "row %zu", i);
}
END_TEST

START_TEST(only_a_shorter_file_without_its_headers_was_cut_short)
{
	const char *path = draft_write("file", &(struct elf_draft){});
	struct stamp stamp = identity_of(path).stamp;

	draft_free_descriptor_zero();
	stamp.size++;
	ck_assert_int_eq(stamp_check(&stamp, path, NULL), -ESTALE);
	ck_assert_int_eq(truncate(path, 100), 0);
	ck_assert_int_eq(stamp_check(&stamp, path, NULL), -EIO);
	stamp.size = 100;
	stamp.modified = 1;
	ck_assert_int_eq(stamp_check(&stamp, path, NULL), -ESTALE);
}
END_TEST

START_TEST(the_clock_counts_nanoseconds)
{
	struct timespec before;

	clock_gettime(CLOCK_MONOTONIC, &before);
	ck_assert_uint_ge(clock_now(CLOCK_MONOTONIC), before.tv_sec * SECOND + before.tv_nsec);
}
END_TEST

START_TEST(a_path_by_build_id_must_fit)
{
	static const uint8_t id[64];
	const int longest = PATH_MAX - sizeof("/.build-id/00/00");
	char path[PATH_MAX], folder[PATH_MAX];

	ck_assert_int_eq(build_id_path(path, "", id, sizeof(id), ""), true);
	snprintf(folder, sizeof(folder), "%*s", longest, "");
	ck_assert_int_eq(build_id_path(path, folder, id, 2, ""), true);
	ck_assert_int_eq(build_id_path(path, folder, id, 2, "x"), false);
}
END_TEST

START_TEST(a_signature_alone_tells_a_format)
{
	ck_assert_int_eq(format_of((const uint8_t *)ELFMAG, SELFMAG)->kind, FILE_ELF);
	ck_assert_ptr_null(format_of((const uint8_t *)ELFMAG, SELFMAG - 1));
	ck_assert_int_eq(is_packed((const uint8_t *)"\x1f\x8b", 2), true);
	ck_assert_int_eq(is_packed((const uint8_t *)"\x1f\x8b", 1), false);
}
END_TEST

/* A size that no memory can have is damage. A smaller one that cannot be mapped is a shortage. */
START_TEST(a_vast_section_is_left_compressed)
{
	for (uint64_t size = SIZE_MAX / 2; size <= SIZE_MAX / 2 + 1; size++) {
		const Elf64_Chdr header = { ELFCOMPRESS_ZLIB, 0, size, 1 };
		const struct elf_draft draft = { .sections = { { .name = ".debug_str",
								 SHF_COMPRESSED,
								 0,
								 sizeof(header),
								 &header,
								 SHT_PROGBITS } } };
		struct elf_file file cleanup_file;
		packed_vec sections = {};

		open_file(&file, draft_write("file", &draft));
		ck_assert_int_eq(inflate_sections(&sections, file.handle, false),
				 size > SIZE_MAX / 2);
		ck_assert_str_eq(states_of(&file, 1), "C");
		inflate_release(&sections);
	}
}
END_TEST

START_TEST(a_copy_that_cannot_be_written_is_an_error)
{
	const struct elf_draft module = { ET_REL,
					  .sections = { { .name = ".text", DRAFT_CODE, 16, 8 } } };
	const int fd = open(draft_write("module", &module), O_RDONLY);
	struct copy packed cleanup_copy =
		copy_of((draft_write("packed", &module), draft_compress("packed")));
	const int out = creat(scratch("out"), 0600);
	const sighandler_t handler = signal(SIGXFSZ, SIG_IGN);
	uint64_t room = MIB;
	struct rlimit usual;
	int unplaced, unpacked;

	getrlimit(RLIMIT_FSIZE, &usual);
	setrlimit(RLIMIT_FSIZE, &(struct rlimit){ 100, usual.rlim_max });
	unplaced = unplace_sections(fd);
	unpacked = unpack_stream(packed.bytes, packed.size, &room, out);
	setrlimit(RLIMIT_FSIZE, &usual);
	signal(SIGXFSZ, handler);
	ck_assert_int_eq(unplaced, -ENOMEM);
	ck_assert_int_eq(unpacked, -ENOSPC);
	ck_assert_int_eq(lend(out).open, false);
	close(out);
}
END_TEST

UNIT_SUITE(tcase)
{
	use_drafts(tcase);
	tcase_add_loop_test(tcase, only_large_plain_sections_get_their_own_mapping, 0, 4);
	tcase_add_loop_test(tcase, pages_are_given_back_after_16_mib, 0, 2);
	tcase_add_loop_test(tcase, a_section_is_inflated_only_when_it_is_needed, 0, 2);
	tcase_add_test(tcase, only_the_pages_of_compressed_bytes_are_given_back);
	tcase_add_loop_test(tcase, the_limit_is_256_mib_and_64_times_the_file, 0, 4);
	tcase_add_test(tcase, descriptor_zero_is_like_any_other);
	tcase_add_test(tcase, a_build_id_vouches_for_a_copy);
	tcase_add_test(tcase, without_a_build_id_the_stamp_decides);
	tcase_add_test(tcase, only_a_shorter_file_without_its_headers_was_cut_short);
	tcase_add_test(tcase, the_clock_counts_nanoseconds);
	tcase_add_test(tcase, a_path_by_build_id_must_fit);
	tcase_add_test(tcase, a_signature_alone_tells_a_format);
	tcase_add_test(tcase, a_vast_section_is_left_compressed);
	tcase_add_test(tcase, a_copy_that_cannot_be_written_is_an_error);
}
