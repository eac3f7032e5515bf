// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* A source line is the innermost one in the user's own code, in reports and in stacks. */
#include <inttypes.h>

#include "cases/unit/support/sampled.h"
#include "lib/object/own_code.h"
#include "lib/report/report.h"

#define WHERE FIXTURE("where/x86_64")
#define KERNEL_IMAGE FIXTURE("where/vmlinux")
#define CHAIN \
	" touch_left stl_tree.h:783 find stl_map.h:32 step tree.h:22 descend main.c:12 walk main.c:42"

static const struct {
	const char *path;
	enum source_owner owner;
} paths[] = {
	{ "/home/me/app/main.c", OWNER_USER },
	{ "src/library/shelf/src/book.rs", OWNER_USER },
	{ "/usr/src/app/main.c", OWNER_USER },
	{ "/home/me/registry/src/main.rs", OWNER_USER },
	{ "/home/me/app/include/app.h", OWNER_INCLUDE },
	{ "include/linux/list.h", OWNER_INCLUDE },
	{ "/usr/include/x86_64-linux-gnu/bits/string_fortified.h", OWNER_SYSTEM },
	{ "/opt/sysroot/usr/include/stdlib.h", OWNER_SYSTEM },
	{ "/usr/aarch64-linux-gnu/include/stdlib.h", OWNER_SYSTEM },
	{ "/usr/bin/../lib/gcc/x86_64-linux-gnu/12/../../../../include/c++/12/vector",
	  OWNER_SYSTEM },
	{ "/usr/lib/llvm-19/bin/../include/c++/v1/__tree", OWNER_SYSTEM },
	{ "/usr/lib/llvm-19/lib/clang/19/include/emmintrin.h", OWNER_SYSTEM },
	{ "/rustc/59807616e/library/core/src/ptr/mod.rs", OWNER_SYSTEM },
	{ "/rust/deps/hashbrown-0.15.2/src/raw/mod.rs", OWNER_SYSTEM },
	{ "/home/me/.rustup/toolchains/stable/lib/rustlib/src/rust/library/core/src/cmp.rs",
	  OWNER_SYSTEM },
	{ "/home/me/.cargo/registry/src/index-1949cf8c/memchr-2.7.4/src/lib.rs", OWNER_PACKAGE },
	{ "/home/me/.cargo/git/checkouts/slab-0a1b/9c8d/src/lib.rs", OWNER_PACKAGE },
};

START_TEST(a_path_tells_its_owner)
{
	for (size_t i = 0; i < ARRAY_SIZE(paths); i++)
		ck_assert_msg(owner_of_path(paths[i].path) == paths[i].owner,
			      "%s has the owner %d, not %d", paths[i].path,
			      owner_of_path(paths[i].path), paths[i].owner);
}
END_TEST

/* Innermost first: the user's, a package's or the system's line, or ? for none. */
static const struct {
	const char *owners;
	size_t own;
} choices[] = {
	{ "u", 0 },   { "usu", 0 }, { "ssuu", 2 }, { "spu", 2 }, { "spps", 1 },
	{ "sss", 2 }, { "?uu", 1 }, { "s?u", 2 },  { "ss?", 1 }, { "??", 0 },
};

static size_t own_among(const char *owners)
{
	static const struct line_file files[] = { { .owner = OWNER_USER },
						  { .owner = OWNER_PACKAGE },
						  { .owner = OWNER_SYSTEM } };
	const char *letters = "ups";
	struct source_line lines[4] = {};
	const struct inline_chain chain = { .lines = lines, .count = strlen(owners) - 1 };

	for (size_t i = 0; owners[i]; i++)
		if (owners[i] != '?')
			lines[i].file = &files[strchr(letters, owners[i]) - letters];
	return (size_t)(own_line(&chain, false) - lines);
}

START_TEST(the_nearest_owner_has_the_line)
{
	for (size_t i = 0; i < ARRAY_SIZE(choices); i++)
		ck_assert_str_eq(text_of("%s %zu", choices[i].owners, own_among(choices[i].owners)),
				 text_of("%s %zu", choices[i].owners, choices[i].own));
}
END_TEST

static void sample_at(const char *label, bool kernel)
{
	uint64_t address =
		kernel ? symbol_value(KERNEL_IMAGE, label) : BIAS + symbol_value(WHERE, label);

	add_sample(.misc = kernel ? KERNEL : USER, .ip = address);
}

static void map_where(bool kernel)
{
	uint64_t text = symbol_value(KERNEL_IMAGE, "_text");

	reading.vmlinux = KERNEL_IMAGE;
	if (kernel)
		writer_mmap(&writer, KERNEL, text - 4096, 8192, text, "[kernel.kallsyms]_text",
			    NULL);
	else
		ck_assert(writer_map_elf(&writer, install(WHERE, "root/where"), "/where", BIAS,
					 NULL));
}

static const char *row_text(const struct dws_row *row)
{
	const char *text = text_of("%s:%u at %zu of", row->file, row->line, row->chain->own);

	for (size_t i = 0; i < row->chain->count; i++)
		text = text_of("%s %s %s:%" PRIu64, text, row->chain->at[i]->function,
			       basename(row->chain->at[i]->file), row->chain->at[i]->line);
	return text;
}

static const char *first_row(uint64_t flags, bool reads_units)
{
	const struct dws_report_options options = { sizeof(options), .no_shift = true,
						    .cache = scratch("cache/analyses"),
						    .flags = flags };
	const struct dws_report_query query = { sizeof(query), .keys = DWS_KEY_SRCLINE };
	struct dws_report *report;
	const struct dws_rows *rows;
	const char *text;

	ck_assert_int_eq(dws_report_new(open_recording(scratch("data")), &options, &report, NULL),
			 0);
	ck_assert_int_eq(dws_report_table(report, &query, &rows), 0);
	ck_assert_uint_eq(rows->count, 1);
	ck_assert_int_eq(report->files.at[0]->object->has_units, reads_units);
	text = row_text(rows->at[0]);
	dws_report_free(report);
	return text;
}

static const struct {
	const char *label;
	bool kernel;
	const char *row;
} places[] = {
	{ "at_left", false, "/src/include/tree.h:22 at 2 of" CHAIN },
	{ "at_left", true, "/src/main.c:12 at 3 of" CHAIN },
	{ "after_key", false, "/src/main.c:54 at 0 of leaf main.c:54" },
	{ "at_key", false,
	  "/usr/include/c++/12/bits/stl_map.h:62 at 1 of touch_key other.h:8 library_function stl_map.h:62" },
};

START_TEST(a_row_has_the_own_line_with_and_without_the_cache)
{
	map_where(places[_i].kernel);
	sample_at(places[_i].label, places[_i].kernel);
	ck_assert(writer_save(&writer, scratch("data")));
	ck_assert_str_eq(first_row(DWS_REPORT_NO_TYPES, true), places[_i].row);
	ck_assert_str_eq(first_row(0, true), places[_i].row);
	/* A file that cannot be decoded gets no entry in the cache. */
	ck_assert_str_eq(first_row(0, !X86_DECODER), places[_i].row);
}
END_TEST

static int add_frame(const struct dws_site *frame, void *context)
{
	const char **text = context;

	*text = text_of("%s %s %s:%u", *text, frame->symbol, basename(frame->file), frame->line);
	return 0;
}

static const char *frames_of(struct dws_recording *recording, bool inlined)
{
	const struct dws_stack_options options = { sizeof(options), inlined,
						   .flags = DWS_STACK_LINES };
	const char *text = "", *stop;

	ck_assert_int_eq(dws_recording_stack(recording, &options, add_frame, &text, &stop, NULL),
			 0);
	return text;
}

START_TEST(frames_have_lines)
{
	const struct dws_stack_options unknown = { sizeof(unknown), .flags = DWS_STACK_LINES << 1 };
	struct dws_recording *recording;
	const char *stop;

	map_where(_i);
	sample_at("at_left", _i);
	recording = open_recording(save_recording());
	next_sample(recording);
	ck_assert_str_eq(frames_of(recording, true), CHAIN);
	ck_assert_str_eq(frames_of(recording, false), _i ? " walk main.c:12" : " walk tree.h:22");
	ck_assert_int_eq(dws_recording_stack(recording, &unknown, add_frame, NULL, &stop, NULL),
			 -EINVAL);
}
END_TEST

/* Each call is its depth, name, file and line, and then its ranges. */
static const struct {
	const char *bytes;
	size_t size;
	uint32_t depth; /* at address 4 */
} packings[] = {
	{ "\1\0\1\1\10\4\0"
	  "\2\0\1\1\2\4\0",
	  14, 2 },
	{ "\1\0\1\1\10\4\0"
	  "\3\0\1\1\2\4\0",
	  14, 1 },
	{ "\1\0\1\1\10\4\0"
	  "\2\1\1\1\2\4\0",
	  14, 1 },
	{ "\1\0\1\1\1\20\1\7", 8, 1 },
	{ "\1\0\1", 3, 0 },
};

START_TEST(packed_calls_end_where_they_are_damaged)
{
	struct inline_name name = { .raw = "f" };
	const struct inline_names names = { .all = { &name, 1, 1 } };
	struct arena arena cleanup(arena_free) = {};
	const struct packed_calls packed = { (const uint8_t *)packings[_i].bytes,
					     packings[_i].size };
	const struct inline_call *call = innermost_call(inlines_unpack(packed, &names, &arena), 4);

	ck_assert_uint_eq(call ? call->depth : 0, packings[_i].depth);
}
END_TEST

UNIT_SUITE(tcase)
{
	use_recordings(tcase);
	tcase_add_test(tcase, a_path_tells_its_owner);
	tcase_add_test(tcase, the_nearest_owner_has_the_line);
	tcase_add_loop_test(tcase, a_row_has_the_own_line_with_and_without_the_cache, 0,
			    ARRAY_SIZE(places));
	tcase_add_loop_test(tcase, frames_have_lines, 0, 2);
	tcase_add_loop_test(tcase, packed_calls_end_where_they_are_damaged, 0,
			    ARRAY_SIZE(packings));
}
