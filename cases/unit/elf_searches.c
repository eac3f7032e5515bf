// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* The searches for the files that a binary names: its libraries, debug file and split units. */
#include <dwarf.h>
#include <errno.h>
#include <fcntl.h>
#include <libdeflate.h>
#include <stdio.h>
#include <unistd.h>

#include "cases/unit/support/elf_draft.h"
#include "cases/unit/support/failing_alloc.h"
#include "lib/dwarf/peers.h"
#include "lib/dwarf/unit.h"
#include "lib/elf/debug_search.h"
#include "lib/elf/linked.h"
#include "lib/elf/needed.h"

struct dynamic_entry {
	int64_t tag;
	const char *text;
	unsigned int repeats; /* how many more times it occurs */
};

static const char *write_dynamic(const char *name, const struct dynamic_entry *entries)
{
	static Elf64_Dyn table[1030];
	size_t count = 0, used = 1;
	char text[128] = "";

	for (; entries->text; used += sprintf(text + used, "%s", entries->text) + 1, entries++)
		for (unsigned int i = 0; i <= entries->repeats; i++)
			table[count++] = (Elf64_Dyn){ entries->tag, { used } };
	return draft_write(
		name, &(struct elf_draft){
			      .sections = { { .name = ".dynstr", 0, 0, used, text, SHT_STRTAB },
					    { .name = ".dynamic",
					      0,
					      0,
					      count * sizeof(*table),
					      table,
					      SHT_DYNAMIC,
					      1 } } });
}

/* Writes a system's tree. Each library's name occurs nowhere else, so the host has none of them. */
static void write_system(void)
{
	static const char *const libraries[] = { "usr/lib/dws-usual", "one/dws-1",
						 "two/dws-2",	      "three/dws-3",
						 "old/dws-moved",     "new/dws-moved",
						 "old/dws-below" };

	for (size_t i = 0; i < ARRAY_SIZE(libraries); i++)
		draft_write(libraries[i], &(struct elf_draft){});
	write_dynamic("usr/lib/dws-outer",
		      (struct dynamic_entry[]){ { DT_NEEDED, .text = "dws-below" },
						{ DT_NEEDED, .text = "dws-outer" },
						{} });
	write_text("etc/ld.so.conf.d/1.conf", "/one # the first\n");
	write_text("etc/ld.so.conf.d/2.conf", "/two");
	write_text("etc/ld.so.conf", "# /old\n/three\n");
	draft_write("usr/lib/dws-packed", &(struct elf_draft){});
	draft_compress("usr/lib/dws-packed");
}

struct found_libraries {
	size_t root_length;
	char text[256];
	bool lacks_memory;
};

static bool note_library(void *context, const struct elf_file *library)
{
	struct found_libraries *found = context;
	const size_t used = strlen(found->text);

	snprintf(found->text + used, sizeof(found->text) - used, "%s;",
		 library->path + found->root_length);
	return !found->lacks_memory;
}

static const struct {
	const char *found;
	struct dynamic_entry entries[5];
} programs[] = {
	{ "one/dws-1;two/dws-2;three/dws-3;usr/lib/dws-usual;",
	  { { DT_NEEDED, .text = "dws-1" },
	    { DT_NEEDED, .text = "dws-2" },
	    { DT_NEEDED, .text = "dws-3" },
	    { DT_NEEDED, .text = "dws-usual" } } },
	/* DT_RPATH also serves the libraries below, unless DT_RUNPATH overrides it. */
	{ "usr/lib/dws-outer;old/dws-below;",
	  { { DT_NEEDED, .text = "dws-outer" }, { DT_RPATH, .text = "/old" } } },
	{ "usr/lib/dws-outer;new/dws-moved;",
	  { { DT_NEEDED, .text = "dws-outer" },
	    { DT_NEEDED, .text = "dws-moved" },
	    { DT_RPATH, .text = "/old" },
	    { DT_RUNPATH, .text = "/new" } } },
	/* The loader reads no compressed file, and nothing after DT_NULL. */
	{ "",
	  { { DT_NEEDED, .text = "dws-packed" },
	    { DT_NULL, .text = "" },
	    { DT_NEEDED, .text = "dws-1" } } },
	/* A file's first 1024 needs are followed. */
	{ "one/dws-1;two/dws-2;",
	  { { DT_NEEDED, .text = "dws-1", 1022 },
	    { DT_NEEDED, .text = "dws-2" },
	    { DT_NEEDED, .text = "dws-3" } } },
};

static void open_program(struct elf_file *file, size_t number)
{
	write_system();
	ck_assert_int_eq(elf_file_open(file, write_dynamic("usr/bin/app", programs[number].entries),
				       false, NULL, NULL),
			 0);
}

START_TEST(libraries_are_found_in_the_programs_own_tree)
{
	struct found_libraries found = { .root_length = strlen(scratch("")) };
	struct elf_file file cleanup_file;

	open_program(&file, _i);
	draft_free_descriptor_zero();
	ck_assert_int_eq(needed_libraries(&file, NULL, note_library, &found), 0);
	ck_assert_str_eq(found.text, programs[_i].found);
}
END_TEST

START_TEST(the_search_fails_only_for_a_shortage)
{
	const size_t root_length = strlen(scratch(""));
	struct found_libraries starved = { .lacks_memory = true };
	struct elf_file file cleanup_file;
	uint64_t value;
	int result = -ENOMEM;

	open_program(&file, 0);
	ck_assert_int_eq(dynamic_number(&file, DT_NEEDED, &value), true);
	ck_assert_uint_eq(value, 1);
	for (unsigned long nth = 1; result; nth++) {
		struct found_libraries found = { .root_length = root_length };

		fail_allocation(nth);
		result = needed_libraries(&file, NULL, note_library, &found);
		ck_assert_int_eq(allocation_failed() ? -ENOMEM : 0, result);
	}
	ck_assert_int_eq(needed_libraries(&file, NULL, note_library, &starved), -ENOMEM);
	unlink(file.path);
	ck_assert_int_eq(needed_libraries(&file, NULL, note_library, &starved), 0);
}
END_TEST

START_TEST(a_linked_file_is_checked_wherever_libdw_looks)
{
	const struct elf_draft leads_on = { .sections = { { ".gnu_debugaltlink", .size = 4 } } };
	const char *real = draft_write("real/app", &(struct elf_draft){}), *link = scratch("app");

	ck_assert_int_eq(symlink(real, link), 0);
	write_text("real/text", "not ELF");
	ck_assert_int_eq(check_dwz_file(link, "text", NULL), -ENOEXEC);
	ck_assert_int_eq(check_dwz_file(real, scratch("real/text"), NULL), -ENOEXEC);
	ck_assert_int_eq(check_dwz_file(link, "missing", NULL), 0);
	ck_assert_int_eq(check_dwz_file(link, NULL, NULL), 0);
	/* A debug file may need a dwz file, but a dwz file may not. */
	draft_write("real/chained", &leads_on);
	ck_assert_int_eq(check_debug_file(real, "chained", NULL), 0);
	ck_assert_int_eq(check_dwz_file(real, "chained", NULL), -ENOEXEC);
}
END_TEST

/* A skeleton unit of DWARF 5, whose split part is x.dwo. */
static const uint8_t skeleton[] = { 23,	 0,   0,   0,	5,   0, DW_UT_skeleton,
				    8,	 0,   0,   0,	0,   1, 2,
				    3,	 4,   5,   6,	7,   8, 1,
				    'x', '.', 'd', 'w', 'o', 0 };
static const uint8_t skeleton_specs[] = {
	1, DW_TAG_skeleton_unit, DW_CHILDREN_no, DW_AT_dwo_name, DW_FORM_string, 0, 0, 0
};
static const struct elf_draft split = {
	.sections = { { .name = ".debug_info", 0, 0, sizeof(skeleton), skeleton },
		      { .name = ".debug_abbrev", 0, 0, sizeof(skeleton_specs), skeleton_specs } },
	.without_unit = true,
};

static const char *why_not_split(struct image *image)
{
	static struct dws_error why;
	Dwarf_Die unit;

	why = (struct dws_error){};
	ck_assert_ptr_nonnull(dwarf_offdie(image->dwarf, 20, &unit));
	explain_split_file(image, &unit, &why);
	return basename(why.message);
}

START_TEST(a_missing_split_file_is_explained)
{
	const bool reads_packages = strverscmp(dwfl_version(NULL), "0.191") >= 0;
	struct image image cleanup_image;

	draft_open(&image, &split);
	ck_assert_str_eq(why_not_split(&image), "it was not found");
	draft_write("image.dwp", &(struct elf_draft){});
	ck_assert_str_eq(why_not_split(&image),
			 reads_packages ? "image.dwp is of another build" :
					  "libdw reads .dwp packages only from 0.191 on");
	draft_write("x.dwo", &(struct elf_draft){});
	ck_assert_str_eq(why_not_split(&image), "x.dwo is of another build");
	draft_compress("x.dwo");
	ck_assert_str_eq(why_not_split(&image), "x.dwo is of another build");
}
END_TEST

/* Writes a file of the debug file's type, whose debuglink names that file. */
static const char *write_stripped(const struct elf_draft *debug, uint64_t flags)
{
	struct copy copy cleanup_copy = copy_of(draft_write("app.dbg", debug));
	const struct {
		char name[8];
		uint32_t crc;
	} link = { "app.dbg", libdeflate_crc32(0, copy.bytes, copy.size) };

	return draft_write(
		"app",
		&(struct elf_draft){
			debug->type,
			.sections = { { ".text", flags, 0, 8 },
				      { .name = ".gnu_debuglink", 0, 0, sizeof(link), &link } },
			.dynamic = true, .without_unit = true });
}

START_TEST(an_image_knows_the_file_that_has_its_skeletons)
{
	static const char *const holders[] = { "none", "app", "app.dbg" };
	const char *path = _i == 2 ? write_stripped(&split, DRAFT_CODE) :
				     draft_write("app", _i ? &split : &(struct elf_draft){});

	for (int defer = 0; defer < 2; defer++) {
		const char *before = (draft_free_descriptor_zero(), open_descriptors());
		struct image image cleanup_image;

		ck_assert_int_eq(image_open(&image, path, NULL, "", defer, NULL), 0);
		ck_assert_int_eq(image_finish(&image, NULL), 0);
		ck_assert_str_eq(basename(image.skeletons.path ?: "none"), holders[_i]);
		ck_assert_str_eq(open_descriptors(), before);
	}
}
END_TEST

START_TEST(a_modules_debug_file_must_match_its_sections)
{
	const struct elf_draft debug = { ET_REL,
					 .sections = { { .name = ".text", DRAFT_CODE, 0x10, 8 } } };
	const char *path = write_stripped(&debug, _i ? DRAFT_DATA : DRAFT_CODE);
	const char *before = open_descriptors();
	struct dws_error error = {};
	struct image image;

	ck_assert_int_eq(image_open(&image, path, NULL, "", false, &error), _i ? -ENOEXEC : 0);
	ck_assert_str_eq(basename(error.message), _i ? "app.dbg has other sections" : "");
	image_close(&image);
	ck_assert_str_eq(open_descriptors(), before);
}
END_TEST

/* Writes a file with a build id. Unless it is a debug file, it has no debug info. */
static const char *write_built(const char *name, uint16_t type, bool is_debug_file)
{
	static const uint32_t note[] = { 4, 4, NT_GNU_BUILD_ID, 0x554e47, 0x44332211 };
	const struct elf_draft draft = {
		type,
		.sections = { { .name = ".note", 0, 0, sizeof(note), note, SHT_NOTE },
			      { .name = ".text",
				DRAFT_CODE,
				type == ET_REL && is_debug_file ? 16 : 0,
				8 } },
		.without_unit = !is_debug_file,
	};
	struct copy copy cleanup_copy = copy_of(draft_write(name, &draft));

	draft_section_header(&copy, 1)->sh_addralign = 4;
	return write_file(name, copy.bytes, copy.size);
}

#define BY_BUILD_ID "debug/.build-id/11/223344.debug"

/* The name of the debug file that the search takes, or the end of its reason for taking none. */
static const char *search_for(const char *path)
{
	struct elf_file file cleanup_file, found cleanup_file;
	static struct dws_error why;

	ck_assert_int_eq(elf_file_open(&file, path, false, NULL, NULL), 0);
	if (debug_search(&file, scratch("debug"), DEBUG_INFO, &found, &why))
		snprintf(why.message, sizeof(why.message), "%s", found.path);
	return basename(why.message);
}

START_TEST(the_likeliest_file_gives_the_reason)
{
	const char *app = write_built("app", ET_DYN, false);

	scratch("debug/app/");
	ck_assert_str_eq(search_for(app), "");
	write_text("debug/app.debug", "text");
	ck_assert_str_eq(search_for(app), "app.debug: damaged, or not an ELF file");
	write_built("app.debug", ET_DYN, true);
	draft_compress("app.debug");
	ck_assert_str_eq(search_for(app), "app.debug is compressed as a whole; decompress it");
	/* A link that leads to itself is no file, although it is tried first. */
	ck_assert_int_eq(symlink("223344.debug", scratch(BY_BUILD_ID)), 0);
	ck_assert_str_eq(search_for(app), "app.debug is compressed as a whole; decompress it");
	unlink(scratch(BY_BUILD_ID));
	ck_assert_int_eq(symlink(write_built("real", ET_DYN, true), scratch(BY_BUILD_ID)), 0);
	ck_assert_str_eq(search_for(app), "real");
}
END_TEST

START_TEST(a_debug_file_may_be_compressed_as_a_whole)
{
	const uint16_t type = _i ? ET_REL : ET_DYN;
	const char *app = write_built("app", type, false);
	struct image image cleanup_image;
	struct dws_error error;

	unsetenv("DEBUGINFOD_URLS");
	write_built(BY_BUILD_ID, type, true);
	draft_compress(BY_BUILD_ID);
	ck_assert_msg(!image_open(&image, app, NULL, scratch("debug"), false, &error), "%s",
		      error.message);
	ck_assert_ptr_nonnull(image.dwarf);
	/* libdwfl reads a compressed file into memory, so a later change to it does no harm. */
	if (type == ET_DYN)
		ck_assert_uint_eq(image.files.count, 1);
}
END_TEST

START_TEST(a_likely_name_alone_is_no_debug_file)
{
	const char *app = draft_write("app", &(struct elf_draft){ .without_unit = true });
	struct image image cleanup_image;

	write_text("app.debug", "text");
	draft_free_descriptor_zero();
	ck_assert_int_eq(image_open(&image, app, NULL, "", false, NULL), -ENODATA);
}
END_TEST

START_TEST(unreadable_debug_info_has_libdws_reason)
{
	const struct elf_draft draft = { .sections = { { .name = ".debug_info", 0, 0, 0 } },
					 .without_unit = true };
	const char *prefix = text_of("%s: cannot read the debug info in it: ", scratch("app"));
	struct image image cleanup_image;
	struct dws_error error;

	ck_assert_int_eq(image_open(&image, draft_write("app", &draft), NULL, "", false, &error),
			 -ENOEXEC);
	ck_assert_str_eq(text_of("%.*s", (int)strlen(prefix), error.message), prefix);
	/* The reason is in libdw's words, which may differ between its versions. */
	ck_assert_str_ne(error.message + strlen(prefix), "");
}
END_TEST

START_TEST(a_descriptor_is_taken_back_once)
{
	const int fd = open(draft_write("app", &(struct elf_draft){}), O_RDONLY);
	Elf *elf = elf_begin(fd, ELF_C_READ_MMAP, NULL);
	struct lent lent = lend(fd), none = { .fd = fd };

	lent_take_back(&none, elf);
	lent_take_back(&lent, NULL);
	ck_assert_int_eq(fcntl(fd, F_GETFD), 0);
	lent_take_back(&lent, elf);
	ck_assert_int_eq(fcntl(fd, F_GETFD), -1);
	ck_assert_int_eq(lent.open, false);
	elf_end(elf);
	lent_end(&lent);
}
END_TEST

START_TEST(a_unit_without_its_split_file_cannot_be_read)
{
	for (int is_text = 0; is_text < 2; is_text++) {
		struct image image cleanup_image;
		Dwarf_Die outline, die;
		struct unit_reader unit;
		struct index index;
		struct debug debug;

		if (is_text)
			write_text("x.dwo", "text");
		draft_open(&image, &split);
		index_open(&index, &image);
		ck_assert_int_eq(debug_open(&debug, &index, true), true);
		ck_assert_int_eq(index_list_units(&index), true);
		ck_assert_int_eq(debug_unit_die(&debug, 0, &outline, &die), false);
		ck_assert_int_eq(unit_borrow(&debug, 0, &unit), false);
		debug_close(&debug);
		index_close(&index);
	}
}
END_TEST

START_TEST(a_dwz_file_is_watched_and_holds_no_descriptor)
{
	const char *before = open_descriptors();
	struct image image;

	ck_assert_int_eq(image_open(&image, SHOP("dwz-shared"), NULL, "", false, NULL), 0);
	ck_assert_uint_eq(image.files.count, 2);
	ck_assert_str_eq(open_descriptors(), before);
	image_close(&image);
	ck_assert_str_eq(open_descriptors(), before);
}
END_TEST

/* libdw would inflate this section, although nothing reads it. */
START_TEST(a_debug_files_sections_are_inflated_on_demand)
{
	static const Elf64_Chdr header = { ELFCOMPRESS_ZLIB, 0, 64, 1 };
	const struct elf_draft debug = { .sections = { { .name = ".debug_aranges",
							 SHF_COMPRESSED,
							 0,
							 sizeof(header),
							 &header,
							 SHT_PROGBITS } } };
	struct image image cleanup_image;

	ck_assert_int_eq(
		image_open(&image, write_stripped(&debug, DRAFT_CODE), NULL, "", false, NULL), 0);
	ck_assert_uint_eq(image.packed.count, 1);
}
END_TEST

START_TEST(another_thread_opens_its_own_handles)
{
	const char *const paths[] = { SHOP("dwz-shared"), draft_write("app", &split) };

	for (size_t i = 0; i < ARRAY_SIZE(paths); i++) {
		struct image image cleanup_image;
		struct index index;
		struct debug debug;

		ck_assert_int_eq(image_open(&image, paths[i], NULL, "", false, NULL), 0);
		index_open(&index, &image);
		draft_free_descriptor_zero();
		ck_assert_int_eq(debug_open(&debug, &index, false), true);
		ck_assert_ptr_ne(debug.dwarf, image.dwarf);
		ck_assert_ptr_nonnull(i ? (void *)debug.own_elf : debug.alt);
		debug_close(&debug);
		index_close(&index);
	}
}
END_TEST

static struct peer_use *add_peer(struct peers *peers, const char *name, bool arm)
{
	struct elf_file file cleanup_file;

	ck_assert_int_eq(elf_file_open(&file, draft_write(name, &(struct elf_draft){ .arm = arm }),
				       false, NULL, NULL),
			 0);
	peers_add(peers, file.path, &file.identity, "");
	return &peers->uses.at[peers->uses.count - 1];
}

START_TEST(a_peer_is_opened_in_steps_if_it_can_serve)
{
	struct image image cleanup_image;
	struct peer_pool pool;
	struct peers peers = { &image, .pool = &pool };
	struct peer_use *use;

	draft_open(&image, &(struct elf_draft){});
	peer_pool_open(&pool);
	use = add_peer(&peers, "alike", false);
	ck_assert_int_eq(use->consulted, false);
	ck_assert_int_eq(peer_outline(&peers, use)->deferred, true);
	ck_assert_ptr_nonnull(peer_debug(&peers, use));
	ck_assert_ptr_null(peer_debug(&peers, add_peer(&peers, "foreign", true)));
	use = add_peer(&peers, "deleted", false);
	unlink(use->peer->path);
	ck_assert_ptr_null(peer_outline(&peers, use));
	ck_assert_int_eq(pool.had_shortage, false);
	use = add_peer(&peers, "starved", false);
	fail_allocation(1);
	peer_outline(&peers, use);
	ck_assert_int_eq(allocation_failed(), true);
	ck_assert_int_eq(pool.had_shortage, true);
	peers_close(&peers);
	peer_pool_close(&pool);
}
END_TEST

UNIT_SUITE(tcase)
{
	use_drafts(tcase);
	tcase_add_loop_test(tcase, libraries_are_found_in_the_programs_own_tree, 0,
			    ARRAY_SIZE(programs));
	tcase_add_test(tcase, the_search_fails_only_for_a_shortage);
	tcase_add_test(tcase, a_linked_file_is_checked_wherever_libdw_looks);
	tcase_add_test(tcase, a_missing_split_file_is_explained);
	tcase_add_loop_test(tcase, an_image_knows_the_file_that_has_its_skeletons, 0, 3);
	tcase_add_loop_test(tcase, a_modules_debug_file_must_match_its_sections, 0, 2);
	tcase_add_test(tcase, the_likeliest_file_gives_the_reason);
	tcase_add_loop_test(tcase, a_debug_file_may_be_compressed_as_a_whole, 0, 2);
	tcase_add_test(tcase, a_likely_name_alone_is_no_debug_file);
	tcase_add_test(tcase, unreadable_debug_info_has_libdws_reason);
	tcase_add_test(tcase, a_descriptor_is_taken_back_once);
	tcase_add_test(tcase, a_unit_without_its_split_file_cannot_be_read);
	tcase_add_test(tcase, a_dwz_file_is_watched_and_holds_no_descriptor);
	tcase_add_test(tcase, a_debug_files_sections_are_inflated_on_demand);
	tcase_add_test(tcase, another_thread_opens_its_own_handles);
	tcase_add_test(tcase, a_peer_is_opened_in_steps_if_it_can_serve);
}
