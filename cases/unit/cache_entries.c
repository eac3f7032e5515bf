// SPDX-License-Identifier: LGPL-2.1 OR BSD-2-Clause
/* Which records a cache entry may hold, when it is saved and loaded, and what a trim keeps. */
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cases/unit/support/failing_alloc.h"
#include "cases/unit/support/objects.h"
#include "cases/unit/support/recorded.h"
#include "lib/cache/cache.h"
#include "lib/cache/folder.h"
#include "lib/cache/format.h"

#define SUBJECT FIXTURE("profiled/new")
#define cleanup_digests cleanup(close_digests)

static struct digests empty_digests(const char *path)
{
	struct digests digests;

	digests_open(&digests, open_fixture(path, NULL), false);
	return digests;
}

static void close_digests(struct digests *digests)
{
	struct dws_object *object = digests->object;

	digests_close(digests);
	dws_object_close(object);
}

/* Appends @numbers to @bytes, reads them all, and frees them. */
static bool are_valid(byte_vec bytes, struct writer_words numbers)
{
	struct digests digests cleanup_digests = empty_digests(SUBJECT);
	bool valid;

	vec_for_each(number, &numbers)
		ck_assert(append_uleb128(&bytes, *number));
	valid = records_read(&digests, (struct reader){ .at = bytes.at, .left = bytes.count });
	vec_free(&bytes);
	return valid;
}

#define TEXT(letter) 1, (letter), 0
#define INTEGER ENTRY_TYPE, TYPE_INTEGER, 4, 0, 1, 1, 1, TEXT('i'), 0
#define RANGE(start, size) ENTRY_LINE_UNIT, 0, 0, ENTRY_LINE_RANGE, (start), (size), 0
#define UNTYPED(...) ENTRY_VERDICT, 0, DWS_ACCESS_LOAD, 4, __VA_ARGS__, 0, 0
#define DIGEST(key) ENTRY_DIGEST, (key), 1, 16, 8, 0, 0
#define POINT(pc, status, to_end) ENTRY_POINT, (pc), (status), 0, (to_end), PRECEDING_NONE

START_TEST(records_must_be_well_formed)
{
	const struct writer_words valid[] = {
		WORDS(RANGE(16, UINT64_MAX - 16)),
		WORDS(UNTYPED(TEXT('a')), 0),
		WORDS(INTEGER, UNTYPED(TEXT('a')), 1, 0, 0, TEXT('m')),
		WORDS(DIGEST(1), DIGEST(2), POINT(16, POINT_ANSWERED, 1)),
		WORDS(ENTRY_POINT, 16, POINT_OUTSIDE_CODE, ENTRY_ALIAS, 1, 0),
	};
	const struct writer_words invalid[] = {
		WORDS(ENTRY_ALIAS + 1, 0, 0),
		WORDS(RANGE(16, UINT64_MAX - 15)),
		WORDS(UNTYPED(TEXT('\033')), 0),
		WORDS(UNTYPED(0), 0),
		WORDS(INTEGER, UNTYPED(TEXT('a')), 1, 0, 0, 0),
		WORDS(DIGEST(1), DIGEST(1)),
		WORDS(ENTRY_DIGEST, 1, 0, 0, 0),
		WORDS(DIGEST(1), POINT(16, POINT_ANSWERED, 0)),
		WORDS(DIGEST(1), POINT(16, POINT_WAITING, 1)),
		WORDS(DIGEST(1), POINT(16, POINT_ANSWERED, 1), POINT(16, POINT_ANSWERED, 1)),
	};

	for (size_t i = 0; i < ARRAY_SIZE(valid); i++)
		ck_assert_msg(are_valid((byte_vec){}, valid[i]), "list %zu is refused", i);
	for (size_t i = 0; i < ARRAY_SIZE(invalid); i++)
		ck_assert_msg(!are_valid((byte_vec){}, invalid[i]), "list %zu is taken", i);
}
END_TEST

/* Writes a verdict whose holder, or else whose second reading, has @depth types below its own. */
static bool write_nested(unsigned int depth, bool as_holder, byte_vec *bytes)
{
	struct digests digests cleanup_digests = empty_digests(SUBJECT);
	struct type *types = arena_new(&digests.arena, struct type, depth + 1);
	struct member *members = arena_new(&digests.arena, struct member, depth + 1);
	struct verdict *verdict =
		arena_alloc(&digests.arena, 1, sizeof(*verdict) + 2 * sizeof(*verdict->readings));
	const struct digest_access access = { 16, verdict };
	const struct range part = { 16, 24 };

	types[0] = (struct type){ .kind = TYPE_INTEGER, .name = "int", .id = 1 };
	for (unsigned int i = 1; i <= depth; i++) {
		members[i].type = &types[i - 1];
		types[i] = (struct type){ .kind = i % 2 ? TYPE_STRUCT : TYPE_POINTER,
					  .member_count = i % 2,
					  .members = &members[i],
					  .target = &types[i - 1],
					  .name = "t",
					  .id = i + 1 };
	}
	verdict->reading_count = 2;
	verdict->readings[0] = verdict->readings[1] =
		(struct verdict_reading){ &(struct type){ .name = "void", .id = UINT32_MAX }, 0,
					  "" };
	*(as_holder ? &verdict->holder : &verdict->readings[1]) =
		(struct verdict_reading){ &types[depth], 0, "" };
	*digest_of(&digests, 1) =
		(struct digest){ 1, .parts = { &part, 1 }, .accesses = { &access, 1 },
				 .calls = { (const uint8_t *)"", 1 } };
	return records_write(&digests, bytes);
}

START_TEST(the_deepest_type_that_is_written_can_be_read)
{
	const uint64_t deepest = ENTRY_MAX_DEPTH; /* its number, after that of void */
	byte_vec bytes[3] = {};

	ck_assert_int_eq(write_nested(ENTRY_MAX_DEPTH - 1, _i, &bytes[0]), true);
	ck_assert_int_eq(are_valid(bytes[0], WORDS(INTEGER)), true);
	ck_assert_int_eq(write_nested(ENTRY_MAX_DEPTH - 1, _i, &bytes[1]), true);
	ck_assert_int_eq(are_valid(bytes[1], WORDS(ENTRY_TYPE, TYPE_POINTER, 8, 0, 1, 1, 1,
						   TEXT('*'), deepest, 0)),
			 false);
	ck_assert_int_eq(write_nested(ENTRY_MAX_DEPTH, _i, &bytes[2]), false);
	vec_free(&bytes[2]);
}
END_TEST

static struct digests analysed(const char *path, const char *function)
{
	struct digests digests = empty_digests(path);

	digests.stored = true;
	ck_assert_ptr_nonnull(point_of(&digests, symbol_value(path, function)));
	ck_assert_int_eq(points_start(&digests, NULL), 0);
	ck_assert(answer_points((struct digests *[]){ &digests }, 1, 1, false));
	return digests;
}

static const char *entry_of(const struct digests *digests)
{
	struct cache_key key;

	ck_assert(cache_key_of(&digests->object->image, &key));
	return scratch(text_of("cache/%016" PRIx64 ENTRY_SUFFIX, key.name));
}

/* Whatever the outcome, what is analysed afterwards must be fit for the cache. */
static bool loads(const char *folder)
{
	struct digests digests cleanup_digests = empty_digests(SUBJECT);
	bool loaded = cache_load(folder, &digests);

	ck_assert_uint_eq(digests.points.count, loaded);
	ck_assert_int_eq(digests.stored, true);
	return loaded;
}

static bool saves_again(const char *folder, struct digests *digests)
{
	digests->changed = true;
	return cache_save(folder, digests);
}

START_TEST(only_a_whole_entry_is_loaded)
{
	struct digests digests cleanup_digests = analysed(SUBJECT, "scalar");
	const char *folder = scratch("cache"), *entry;
	struct stat status;

	ck_assert_int_eq(loads(folder), false);
	entry = entry_of(&digests);
	ck_assert_int_eq(loads(folder), false);
	ck_assert_int_eq(cache_save(folder, &digests), true);
	ck_assert_int_eq(cache_save(folder, &digests), false);
	ck_assert_int_eq(loads(folder), true);
	ck_assert_int_eq(stat(entry, &status), 0);
	ck_assert_int_eq(truncate(entry, status.st_size - 1), 0);
	ck_assert_int_eq(loads(folder), false);
	ck_assert_int_eq(truncate(entry, sizeof(struct entry_header) - 1), 0);
	ck_assert_int_eq(loads(folder), false);
	ck_assert_int_eq(unlink(entry), 0);
	ck_assert_int_eq(mkdir(entry, 0700), 0);
	ck_assert_int_eq(saves_again(folder, &digests), false);
}
END_TEST

START_TEST(split_debug_info_is_not_saved)
{
	struct digests digests cleanup_digests = analysed(SHOP("split"), "next_count");

	ck_assert_int_eq(cache_save(scratch("cache"), &digests), false);
}
END_TEST

START_TEST(an_entry_may_just_reach_the_limit_on_file_sizes)
{
	struct digests digests cleanup_digests = analysed(SUBJECT, "scalar");
	const char *folder = scratch("cache");
	struct rlimit usual;
	struct stat status;

	ck_assert_int_eq(cache_save(folder, &digests), true);
	ck_assert_int_eq(stat(entry_of(&digests), &status), 0);
	ck_assert_int_eq(getrlimit(RLIMIT_FSIZE, &usual), 0);
	for (rlim_t lacking = 0; lacking <= 1; lacking++) {
		struct rlimit limit = { (rlim_t)status.st_size - lacking, usual.rlim_max };
		bool saved = !setrlimit(RLIMIT_FSIZE, &limit) && saves_again(folder, &digests);

		setrlimit(RLIMIT_FSIZE, &usual);
		ck_assert_int_eq(saved, !lacking);
	}
}
END_TEST

/* The path of the scratch folder @name, with enough slashes to have @length bytes. */
static const char *padded(const char *name, int length)
{
	const char *folder = scratch(name);
	char *path = (char *)text_of("%*s", length, folder);

	memset(path, '/', (size_t)length - strlen(folder));
	return path;
}

START_TEST(a_path_that_is_too_long_is_not_cut_short)
{
	struct digests digests cleanup_digests = analysed(SUBJECT, "scalar");
	const int longest = PATH_MAX - (int)sizeof("/0123456789abcdef" ENTRY_SUFFIX);
	const int draft = (int)strlen(".XXXXXX");

	ck_assert_int_eq(folder_make(scratch("cache")), true);
	ck_assert_int_eq(saves_again(padded("cache", longest - draft + 1), &digests), false);
	ck_assert_int_eq(saves_again(padded("cache", longest - draft), &digests), true);
	ck_assert_int_eq(loads(padded("cache", longest)), true);
	ck_assert_int_eq(folder_make(padded("news", PATH_MAX)), false);
	ck_assert_int_eq(access(scratch("new"), F_OK), -1);
	ck_assert_int_eq(folder_make(text_of("%s/below", write_text("file", ""))), false);
}
END_TEST

/* The entries go from the latest to the oldest. */
static const struct {
	const char *name;
	off_t size;
	struct timespec used;
	bool stays;
} files[] = {
	{ "0000000000000001.analysis", CACHE_MAX_BYTES / 2, { 3, 0 }, true },
	{ "0000000000000002.analysis", CACHE_MAX_BYTES / 2 - 1, { 2, 900 }, true },
	{ "0000000000000003.analysis.abcdef", 2, { 2, 800 }, false },
	{ "0000000000000004.analysis", 1, { 2, 700 }, true },
	{ "0000000000000005.analysis", 1, { 1, 999 }, false },
	{ "0000000000000006.notebook", 1, { 1, 0 }, true },
	{ "000000000000000x.analysis", 1, { 1, 0 }, true },
};

/* Without the memory to list all entries, a trim cannot tell the oldest, and removes none. */
START_TEST(a_trim_keeps_the_latest_entries_that_fit)
{
	const char *folder = scratch("cache");
	bool failed;

	for (size_t i = 0; i < ARRAY_SIZE(files); i++) {
		const char *path = write_text(text_of("cache/%s", files[i].name), "");
		const struct timespec times[] = { files[i].used, files[i].used };

		ck_assert_int_eq(truncate(path, files[i].size), 0);
		ck_assert_int_eq(utimensat(AT_FDCWD, path, times, 0), 0);
	}
	fail_allocation(_i);
	cache_trim(folder);
	failed = allocation_failed();
	for (size_t i = 0; i < ARRAY_SIZE(files); i++) {
		bool stays = !access(text_of("%s/%s", folder, files[i].name), F_OK);

		ck_assert_msg(stays == (files[i].stays || failed), "%s: %d", files[i].name, stays);
	}
}
END_TEST

UNIT_SUITE(tcase)
{
	use_recordings(tcase);
	tcase_add_test(tcase, records_must_be_well_formed);
	tcase_add_loop_test(tcase, the_deepest_type_that_is_written_can_be_read, 0, 2);
	tcase_add_test(tcase, only_a_whole_entry_is_loaded);
	tcase_add_test(tcase, split_debug_info_is_not_saved);
	tcase_add_test(tcase, an_entry_may_just_reach_the_limit_on_file_sizes);
	tcase_add_test(tcase, a_path_that_is_too_long_is_not_cut_short);
	tcase_add_loop_test(tcase, a_trim_keeps_the_latest_entries_that_fit, 0, 2);
}
